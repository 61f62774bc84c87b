"""Time the coders and the dictionary learner against SPAMS and scikit-learn: `make bench`."""

import platform
import warnings
from functools import partial
from importlib.metadata import version

import numpy as np
import spams
from photos import photos
from sklearn.decomposition import MiniBatchDictionaryLearning, sparse_encode
from threadpoolctl import threadpool_limits
from timing import in_turns, seconds, working_bytes

from sclib.coding import lasso, omp
from sclib.datasets import image_patches
from sclib.estimators import DictionaryLearner

WEIGHT, NONZERO, ROUNDS = 0.15, 8, 15
LADDER = np.geomspace(25_600, 409_600, 17)  # signals that a learner may see


def race(task, ours, theirs, scikit_seconds, rounds=ROUNDS):
    times = in_turns([ours, theirs], rounds)
    low, middle, high = np.quantile(times[:, 0] / times[:, 1], [0.25, 0.5, 0.75])
    peer = np.median(times[:, 1])
    third = f"{scikit_seconds / peer:.0f}" if scikit_seconds else "-"
    print(
        f"| {task} | {middle:.2f} ({low:.2f} to {high:.2f}) | {third} | {peer:.2f} s |", flush=True
    )


def cost(X, D, codes, weight):
    return (((X - codes @ D) ** 2).sum(axis=1) / 2 + weight * np.abs(codes).sum(axis=1)).mean()


def race_coders(X, D):
    ours = partial(lasso, X, D, WEIGHT)
    theirs = partial(spams.lasso, X.T, D=D.T, lambda1=WEIGHT, numThreads=1)
    assert np.isclose(ours().cost.mean(), cost(X, D, theirs().T.toarray(), WEIGHT), rtol=1e-8)
    race("Lasso", ours, theirs, seconds(partial(sparse_encode, X, D, alpha=WEIGHT)))

    theirs = partial(spams.omp, X.T, D.T, L=NONZERO, numThreads=1)
    ours = partial(omp, X, D, NONZERO, rule="residual")
    assert np.isclose(ours().cost.mean(), cost(X, D, theirs().T.toarray(), 0), rtol=1e-6)
    race("OMP, residual rule", ours, theirs, None)
    scikit = seconds(partial(sparse_encode, X, D, algorithm="omp", n_nonzero_coefs=NONZERO))
    race("OMP, correlation rule", partial(omp, X, D, NONZERO), theirs, scikit)


def race_learners(X, held_out, start):
    def ours(size, steps):
        settings = {"init": start, "batch_size": size, "max_iter": steps, "random_state": 0}
        return DictionaryLearner(weight=WEIGHT, tol=0, **settings).fit(X).components_

    def theirs(size, steps):
        settings = {"D": start.T, "batchsize": size, "iter": steps, "verbose": False}
        return spams.trainDL(X.T, lambda1=WEIGHT, numThreads=1, **settings).T

    def held_out_cost(D):
        return lasso(held_out, D, WEIGHT).cost.mean()

    def shortest_run(learn, size):
        runs = (partial(learn, size, round(signals / size)) for signals in LADDER)
        return next((run for run in runs if held_out_cost(run()) <= target), None)

    def scikit():
        """Return the time to the target, without that spent on scoring."""
        settings = {"dict_init": start.copy(), "fit_algorithm": "cd", "random_state": 0}
        learner, spent = MiniBatchDictionaryLearning(len(start), alpha=WEIGHT, **settings), 0
        for step in range(1, round(LADDER[-1] / 256) + 1):
            spent += seconds(partial(learner.partial_fit, X[step * 256 % len(X) :][:256]))
            if step % 20 == 0 and held_out_cost(learner.components_) <= target:
                return spent
        return np.inf

    target = held_out_cost(theirs(512, 200)) * (1 + 1e-9)
    # SPAMS runs at whichever batch size suits it best, and the others at their defaults.
    best = min(filter(None, (shortest_run(theirs, size) for size in (128, 256, 512))), key=seconds)
    task = f"Learning, to a cost of {target:.4f}"
    race(task, shortest_run(ours, 256), best, scikit(), rounds=7)


def working_memory(call, X):
    return f"{working_bytes(partial(call, X)) / 2**20:.1f} MiB"


def main():
    patches = image_patches(photos(), 8, 200_000, rng=0)
    patches = patches[patches.any(axis=1)]
    X, held_out = patches[:51_200], patches[-10_000:]
    D = (
        DictionaryLearner(256, weight=WEIGHT, max_iter=400, tol=0, random_state=0)
        .fit(X)
        .components_
    )

    packages = ["spams-bin", "scikit-learn", "numba", "numpy"]
    print(platform.machine(), *(f"{name} {version(name)}" for name in packages), sep=", ")
    print("\n| Time over SPAMS's | sclib (quartiles) | scikit-learn | SPAMS's time |")
    print("|---|---|---|---|")
    race_coders(held_out, D)
    race_learners(X, held_out, X[:128])

    print("\n| Working memory | n = 15,000 | n = 150,000 |\n|---|---|---|")
    for task, call in {
        "Lasso": lambda X: lasso(X, D, WEIGHT),
        "OMP": lambda X: omp(X, D, NONZERO),
        "Learning": DictionaryLearner(128, weight=WEIGHT, max_iter=50, tol=0).fit,
    }.items():
        few, many = (working_memory(call, patches[:n]) for n in (15_000, 150_000))
        print(f"| {task} | {few} | {many} |")


if __name__ == "__main__":
    warnings.filterwarnings("ignore", module="sklearn")
    with threadpool_limits(1):
        main()
