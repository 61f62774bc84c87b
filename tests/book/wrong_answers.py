"""Two answers to each coding task that a student might give, beside the chapter's own mistake."""

from itertools import product

import numpy as np
from scipy import stats
from scipy.optimize import linear_sum_assignment

#: For each task, a function that is right until it is given the name of a slip; and two slips.
TASKS = {}


def slips(*names):
    def register(function):
        TASKS[function.__name__] = function, names
        return function

    return register


@slips("uniform law", "repeats counted once")
def table_gap(table, law, sample, slip=""):
    risks = table.mean(axis=1) if slip == "uniform law" else table @ law
    columns = np.unique(sample) if slip == "repeats counted once" else sample
    return np.abs(table[:, columns].mean(axis=1) - risks).max()


@slips("not sorted", "ties merged")
def threshold_gap(sample, slip=""):
    points = {"not sorted": sample, "ties merged": np.unique(sample)}.get(slip, np.sort(sample))
    shares = np.arange(len(points) + 1) / len(points)
    return max(np.abs(shares[1:] - points).max(), np.abs(shares[:-1] - points).max())


@slips("the last iterate too", "gradient at the average")
def averaged_sgd(gradient, start, examples, step, slip=""):
    path = [start]
    for example in examples:
        where = np.mean(path, axis=0) if slip == "gradient at the average" else path[-1]
        path.append(path[-1] - step * gradient(where, example))
    return np.mean(path if slip == "the last iterate too" else path[:-1], axis=0)


@slips("only the extreme values", "only neighbouring values")
def least_influences(F, values, n, slip=""):
    values = [min(values), max(values)] if slip == "only the extreme values" else values
    table = np.reshape([F(x) for x in product(values, repeat=n)], [len(values)] * n)
    spread = np.diff if slip == "only neighbouring values" else np.ptp
    return [np.abs(spread(table, axis=i)).max() for i in range(n)]


@slips("roles exchanged", "mean of the rows")
def covering_radius(matrices, listed, slip=""):
    rows = np.linalg.norm(matrices[:, None] - listed, axis=-1)
    distances = rows.mean(axis=2) if slip == "mean of the rows" else rows.max(axis=2)
    return distances.min(axis=0 if slip == "roles exchanged" else 1).max()


@slips("absolute value", "without the last threshold")
def threshold_complexity(n, slip=""):
    walks = np.array([(0, *signs) for signs in product([-1, 1], repeat=n)]).cumsum(axis=1)
    walks = {"absolute value": np.abs(walks), "without the last threshold": walks[:, :-1]}.get(
        slip, walks
    )
    return walks.max(axis=1).mean() / n


@slips("one tail", "one too few")
def hc_sample_size(eta, delta, b, L, h, slip=""):
    u = np.log((1 if slip == "one tail" else 2) / delta)
    n = 1.0
    for _ in range(200):
        n = max(((b * np.sqrt((h * np.log(3 * n**0.5) + u) / 2) + 2 * L) / eta) ** 2, 1)
    return np.floor(n) if slip == "one too few" else np.ceil(n)


@slips("the risk for the ghost", "sums for means")
def ghost_gap(table, law, n, slip=""):
    samples = np.array(list(product(range(len(law)), repeat=n)))
    chances = law[samples].prod(axis=1)
    means = table.T[samples].mean(axis=1) * (n if slip == "sums for means" else 1)
    ghosts = np.tile(table @ law, (len(means), 1)) if slip == "the risk for the ghost" else means
    return chances @ (means[:, None] - ghosts).max(axis=2) @ chances


@slips("Euclidean norm", "entries clipped")
def lower_estimate(D, x, code, lam, slip=""):
    residual = x - code @ D
    size = np.linalg.norm(D @ residual, 2 if slip == "Euclidean norm" else np.inf)
    z = residual.clip(-lam, lam) if slip == "entries clipped" else residual / max(1, size / lam)
    return z @ x - z @ z / 2


@slips("repeats counted once", "lengths for their squares")
def least_scale(signals, slip=""):
    sizes = np.linalg.norm(signals, axis=1) ** (1 if slip == "lengths for their squares" else 2)
    sizes = (np.unique(sizes) if slip == "repeats counted once" else np.sort(sizes))[::-1]
    return np.max(sizes / np.maximum(1, np.log(len(signals) / np.arange(1, len(sizes) + 1))))


@slips("by size of the eigenvalues", "judged by what is kept")
def worst_components(E, d, slip=""):
    values, vectors = np.linalg.eigh(E)
    if slip == "by size of the eigenvalues":
        return vectors.T[np.argsort(np.abs(values))[:d]]
    if slip == "judged by what is kept":
        keep_lowest = -values[:d].sum() >= values[-d:].sum()
    else:
        keep_lowest = values[d:].sum() >= -values[:-d].sum()
    return vectors.T[:d] if keep_lowest else vectors.T[-d:]


@slips("tangent part", "no inner derivative")
def gap_gradient(W, X, X_fresh, nu, slip=""):
    def of_mean(signals):
        t = W @ signals.T
        inner = 2 * t * (1 if slip == "no inner derivative" else nu)
        return inner / (1 + nu * t**2) @ signals / len(signals)

    G = of_mean(X) - of_mean(X_fresh)
    return G - (G * W).sum(axis=1, keepdims=True) * W if slip == "tangent part" else G


@slips("a column of Vᵀ", "not of length one")
def nearest_separable(w, p1, p2, slip=""):
    left, sizes, right = np.linalg.svd(w.reshape(p1, p2))
    scale = sizes[0] if slip == "not of length one" else 1
    return scale * np.kron(left[:, 0], right[:, 0] if slip == "a column of Vᵀ" else right[0])


@slips("as if orthonormal", "solved on all atoms")
def code_from_signs(D, x, signs, weight, ridge, slip=""):
    J = np.full(len(D), True) if slip == "solved on all atoms" else signs != 0
    gram = np.eye(J.sum()) if slip == "as if orthonormal" else D[J] @ D[J].T
    code = np.zeros(len(D))
    code[J] = np.linalg.solve(gram + 2 * ridge * np.eye(J.sum()), D[J] @ x - weight * signs[J])
    return code * np.abs(signs)


@slips("arcsine", "chord for arc")
def velocity_towards(W, V, slip=""):
    cosines = (W * V).sum(axis=1, keepdims=True)
    across = V - cosines * W
    sines = np.linalg.norm(across, axis=1, keepdims=True)
    angles = {
        "arcsine": np.arcsin(sines.clip(0, 1)),
        "chord for arc": np.linalg.norm(V - W, axis=1, keepdims=True),
    }.get(slip, np.arctan2(sines, cosines))
    return across * angles / np.maximum(sines, 1e-12)


@slips("squared overlaps", "inverse permutation")
def lined_up(T, W, slip=""):
    overlaps = np.abs(T @ W.T) ** (2 if slip == "squared overlaps" else 1)
    _, order = linear_sum_assignment(overlaps, maximize=True)
    rows = W[np.argsort(order) if slip == "inverse permutation" else order]
    return np.where((T * rows).sum(axis=1, keepdims=True) < 0, -rows, rows)


@slips("links counted in pairs", "δ halved at each level")
def finite_chain(b, L, radii, log_sizes, n, delta, slip=""):
    if slip == "links counted in pairs":
        log_sizes = log_sizes + np.append(0, log_sizes[:-1])
    parts = 2.0 ** np.arange(1, len(radii) + 1) if slip == "δ halved at each level" else len(radii)
    prices = log_sizes + np.log(2 * parts / delta)
    return np.append(b, 2 * L * radii[:-1]) @ np.sqrt(prices / (2 * n)) + 2 * L * radii[-1]


@slips("Frobenius norm", "divided by n − 1")
def covariance_limit(X, R, delta, slip=""):
    moment = X.T @ X / (len(X) - (slip == "divided by n − 1"))
    norm = np.linalg.norm(moment, "fro" if slip == "Frobenius norm" else 2)
    a = R**2 * np.log(4 / delta) / (2 * len(X))
    return (np.sqrt(norm + a) + np.sqrt(a)) ** 2


@slips("laws exchanged", "unit rows assumed")
def normal_divergence(W, sigma, prior_variance, slip=""):
    variances = [sigma**2, prior_variance]
    own, other = variances[::-1] if slip == "laws exchanged" else variances
    squares = len(W) if slip == "unit rows assumed" else np.sum(W**2)
    return (W.size * (np.log(other / own) + own / other - 1) + squares / other) / 2


@slips("the eigengap for every pair", "signals not turned")
def pca_constant(X, d, slip=""):
    values, axes = np.linalg.eigh(X.T @ X / len(X))
    squares = (X[:, ::-1] if slip == "signals not turned" else X @ axes) ** 2
    distances = values[-d:, None] - values[:-d]
    if slip == "the eigengap for every pair":
        distances = distances.min()
    return np.sum(squares[:, -d:].T @ squares[:, :-d] / len(X) / distances)


@slips("nearest by inner product", "mean over the cluster")
def kmeans_gradient(w, X, weights, slip=""):
    distances = np.linalg.norm(X[:, None] - w, axis=2)
    nearest = (-X @ w.T if slip == "nearest by inner product" else distances).argmin(axis=1)
    gradient = np.zeros_like(w)
    counts = np.bincount(nearest)[nearest] if slip == "mean over the cluster" else 1
    np.add.at(gradient, nearest, (weights / counts)[:, None] * (w[nearest] - X))
    return gradient


@slips("population variance", "one degree of freedom too many")
def enough_patches(sizes, train, held_out, eta, slip=""):
    gaps = held_out - train
    repeats = gaps.shape[1]
    freedom = repeats if slip == "one degree of freedom too many" else repeats - 1
    errors = gaps.std(axis=1, ddof=int(slip != "population variance")) / np.sqrt(repeats)
    upper = gaps.mean(axis=1) + stats.t.isf(0.025, freedom) * errors
    return min(sizes[sizes > sizes[upper > eta].max(initial=0)], default=np.inf)


@slips("divided by the count", "weights transposed")
def average_patches(patches, weights, slip=""):
    rows, columns, height, width = patches.shape
    if slip == "weights transposed":
        weights = weights.T.reshape(rows, columns)
    total = np.zeros((rows + height - 1, columns + width - 1))
    divisor = np.zeros(total.shape)
    for i, j in np.ndindex(rows, columns):
        place = np.s_[i : i + height, j : j + width]
        total[place] += weights[i, j] * patches[i, j]
        divisor[place] += 1 if slip == "divided by the count" else weights[i, j]
    return total / divisor
