"""Time the analysis learner and its data against NumPy, JAX and Pymanopt: `make bench`."""

import math
import os
import platform
import warnings
from functools import partial, reduce
from importlib.metadata import version

if hasattr(os, "sched_setaffinity"):  # before JAX loads, which otherwise uses every core
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})

import jax
import jax_sgd
import numba
import numpy as np
import numpy_sgd
import time_to_recover
from threadpoolctl import threadpool_limits
from timing import in_turns

from sclib._arrays import aligned_zeros
from sclib._kernels._matrix import view
from sclib._kernels._products import multiply
from sclib.datasets import cosparse_signals
from sclib.estimators import AnalysisOperatorLearner
from sclib.models import Analysis
from sclib.recovery import shipped_truth

SIGNALS, ITERATIONS, BATCH, ROUNDS = 500_000, 1000, 500, 5
SHAPES = {
    "7×7: 64×49": [(64, 49)],
    "7×7: two 8×7": [(8, 7)] * 2,
    "5×5: 36×25": [(36, 25)],
    "5×5: two 6×5": [(6, 5)] * 2,
    "11×11: 144×121": [(144, 121)],
    "11×11: two 12×11": [(12, 11)] * 2,
    "4×4×4: three 5×4": [(5, 4)] * 3,
}


@numba.njit
def multiply_often(square, out, count):
    for _ in range(count):
        multiply(view(square), view(square), view(out), 1, False)


def multiplications(shapes):
    """For each signal in an iteration: two forward passes, and the gradient's products."""
    size, each = math.prod(p for _, p in shapes), []
    for d, p in shapes:
        each.append(size * d)
        size = size // p * d
    return 3 * sum(each) + sum(each[1:])


def race_iterations(name, shapes, rng):
    frames = [np.linalg.qr(rng.standard_normal(shape)).Q for shape in shapes]
    truth, model = reduce(np.kron, frames), Analysis(shapes)
    X = cosparse_signals(truth, SIGNALS, round(15 / 49 * model.p), 0.05, rng)
    single, start = np.float32(X), model.manifold.random(rng)
    batches = rng.integers(SIGNALS, size=(ITERATIONS, BATCH))
    on_device = jax.device_put(([np.float32(w) for w in start], single, np.int32(batches)))

    def learner(solver, **settings):
        common = {"init": start, "rank_weight": numpy_sgd.RANK_WEIGHT, "tol": 0, "random_state": 0}
        return AnalysisOperatorLearner(shapes, solver=solver, **common | settings)

    # All three must reach the same cost in their first step.
    cost = model.training_cost(numpy_sgd.RANK_WEIGHT, numpy_sgd.COHERENCE_WEIGHT)
    gradient = model.manifold.tangent(start, cost.value_and_gradient(start, X[batches[0]])[1])
    first = cost.value(model.manifold.geodesic(start, gradient, -numpy_sgd.STEP), X[batches[0]])
    others = numpy_sgd.descend(start, X, batches[:1])[1][0], jax_sgd.descend(*on_device)[1][0]
    assert np.allclose(others, first, rtol=1e-3)

    # Our product, in the first-level cache, is the fastest that we know: BLAS's is slower.
    square, out = aligned_zeros((2, 64, 64), np.float32)
    square += 1
    runs = [
        partial(numpy_sgd.descend, start, X, batches),
        lambda: jax.block_until_ready(jax_sgd.descend(*on_device)),
        partial(learner("averaged_armijo", max_iter=ITERATIONS).fit, single),
        partial(learner("auto", max_iter=ITERATIONS).fit, single),
        partial(multiply_often, square, out, 5000),
    ]
    times = in_turns(runs, ROUNDS)
    times[:, -1] *= ITERATIONS * BATCH * multiplications(shapes) / (5000 * 64**3)
    ratios = " | ".join(f"{ratio:.1f}" for ratio in np.median(times[:, :1] / times[:, 1:], axis=0))
    above_floor = np.median(times[:, 2] / times[:, -1])
    print(f"| {name} | {np.median(times[:, 0]):.2f} s | {ratios} | {above_floor:.1f} |", flush=True)


def signals_by_gram_solve(W, rng, block=2000):
    (d, p), gram, X = W.shape, W @ W.T + 1e-12 * np.eye(len(W)), np.empty((SIGNALS, W.shape[1]))
    for x in np.split(X, SIGNALS // block):
        rng.standard_normal(out=x)
        rows, shares = rng.random((block, d)).argpartition(15)[:, :15], np.zeros((block, d))
        responses = np.take_along_axis(x @ W.T, rows, axis=1)[..., None]
        solved = np.linalg.solve(gram[rows[:, :, None], rows[:, None, :]], responses)
        np.put_along_axis(shares, rows, solved[..., 0], axis=1)
        x -= shares @ W
        x /= np.linalg.norm(x, axis=1, keepdims=True)
        x += 0.05 * rng.standard_normal((block, p))
    return X


def race_generators(truth, rng):
    ours = partial(cosparse_signals, truth, SIGNALS, 15, 0.05, rng)
    times = in_turns([ours, partial(signals_by_gram_solve, truth, rng)], ROUNDS)
    ratio, theirs = np.median(times[:, 0] / times[:, 1]), np.median(times[:, 1])
    print(f"\n{SIGNALS:,} signals take {ratio:.2f} of a NumPy Gram solve's {theirs:.1f} s.")


def main():
    rng, packages = np.random.default_rng(0), ["jax", "pymanopt", "numba", "numpy"]
    print(platform.machine(), *(f"{name} {version(name)}" for name in packages), sep=", ")
    print(
        "\n| Speed over NumPy's | NumPy | JAX | thesis's | default | floor | thesis's over floor |"
    )
    print("|---|---|---|---|---|---|---|")
    for name, shapes in SHAPES.items():
        race_iterations(name, shapes, rng)
    truth = shipped_truth("separable")
    time_to_recover.race(truth, np.float32(cosparse_signals(truth, 200_000, 15, 0.05, 0)))
    race_generators(truth, rng)


if __name__ == "__main__":
    warnings.filterwarnings("ignore", "Filters")
    with threadpool_limits(1):
        main()
