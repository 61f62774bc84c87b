"""Time and memory at the usual size and at ten times that, and the wait after Ctrl-C."""

import signal
import tempfile
import time
import warnings
from functools import partial
from pathlib import Path

import numpy as np
from photos import photos
from timing import seconds, working_bytes

from sclib import certify
from sclib.coding import lasso, omp
from sclib.datasets import image_patches
from sclib.estimators import AnalysisOperatorLearner, DictionaryLearner, TaskDrivenRegressor
from sclib.models import Analysis

SIGNALS, PATCHES, PIECE = 5_000_000, 100_000, 100_000
SEPARABLE, FIXED = [(8, 7), (8, 7)], {"tol": 0, "random_state": 0}


def write_patches(path, rng):
    stored = np.lib.format.open_memmap(path, "w+", np.float32, (SIGNALS, 49))
    for first in range(0, SIGNALS, PIECE):
        stored[first : first + PIECE] = image_patches(photos(), 7, PIECE, rng)
    stored.flush()


def fit(learner, batches, X):
    learner.set_params(max_iter=batches, **FIXED)
    return learner.fit(X, X[:, 24])  # the regressor predicts the middle pixel


def one_pass(learner, X):
    return fit(learner, len(X) // learner.batch_size, X)


def compare(task, function, X):
    """Print a row. The small size runs before and after the large, to cancel a drift."""
    small, large = partial(function, X[: len(X) // 10]), partial(function, X)
    function(X[:5000])
    before, slow, after = map(seconds, (small, large, small))
    quick, memory = (before + after) / 2, working_bytes(large) / 1e6
    print(f"| {task} | {quick:.2f} s | {slow:.2f} s | {slow / quick:.1f} | {memory:.0f} MB |")


def longest_wait(function, rng):
    waits = []
    signal.signal(signal.SIGALRM, signal.default_int_handler)
    for delay in rng.uniform(0.1, 2, 5):
        due = time.perf_counter() + delay
        try:
            signal.setitimer(signal.ITIMER_REAL, delay)
            while True:
                function()
        except KeyboardInterrupt:
            waits.append(time.perf_counter() - due)
    return max(waits)


def main(folder):
    rng = np.random.default_rng(0)
    write_patches(folder / "X.npy", rng)
    X, patches = np.load(folder / "X.npy", mmap_mode="r"), image_patches(photos(), 8, PATCHES, rng)
    learners = {
        "64×49 operator": AnalysisOperatorLearner([(64, 49)], rank_weight=500),
        "two 8×7 factors": AnalysisOperatorLearner(SEPARABLE),
        "64 atoms": DictionaryLearner(64, weight=0.15),
        "16 atoms, supervised": TaskDrivenRegressor(16, weight=0.15),
    }
    print(f"The file has {X.nbytes / 1e6:.0f} MB.\n")
    print("| Task | Usual size | Ten times | Ratio | Memory |\n|---|---|---|---|---|")
    for name, learner in learners.items():
        compare(f"One pass: {name}", partial(one_pass, learner), X)
        # A longer run of these has dearer iterations, so hold their number fixed as well.
        if isinstance(learner, AnalysisOperatorLearner):
            compare(f"10,000 batches: {name}", partial(fit, learner, 10_000), X)
    compare("`score` of two 8×7 factors", learners["two 8×7 factors"].score, X)
    compare("`certify.uniform` for them", partial(certify.uniform, Analysis(SEPARABLE)), X)
    D = DictionaryLearner(256, weight=0.15, max_iter=200, **FIXED).fit(patches).components_
    for name, coder in ("Lasso", partial(lasso, weight=0.15)), ("OMP", partial(omp, n_nonzero=8)):
        compare(name, partial(coder, D=D), patches)

    print("\nThe longest of five waits after Ctrl-C:")
    tasks = {name: partial(one_pass, learner, X) for name, learner in learners.items()}
    wide = image_patches(photos(), 32, 5000, rng)
    for name, learner in {
        "1,089×1,024 operator": AnalysisOperatorLearner([(1089, 1024)]),
        "2,048 atoms of length 1,024": DictionaryLearner(2048, weight=0.02),
        "2,048 atoms of length 1,024, supervised": TaskDrivenRegressor(2048, weight=0.02),
    }.items():
        tasks[name] = partial(one_pass, learner, wide)
    one_pass(learners["two 8×7 factors"], np.float64(X[:5000]))  # compiles for float64
    for name, task in tasks.items():
        print(f"{name}: {longest_wait(task, rng):.3f} s")


if __name__ == "__main__":
    warnings.filterwarnings("ignore", "Filters")
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
