"""Time what people wait for, against an earlier commit: `waiting.py [COMMIT [JOB ...]]`.

The two versions take turns, each run in a process of its own. A row gives the median of the ratios.
"""

import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from timing import seconds

ROOT = Path(__file__).parents[2]
FIRST_RELEASE = "4a21abb"
AVX2 = {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": "+avx,+avx2,+fma,+bmi,+bmi2,+popcnt"}


def on_sphere(n, p):
    signals = np.random.default_rng(0).standard_normal((n, p))
    return signals / np.linalg.norm(signals, axis=1, keepdims=True)


def least_seconds(function, repeats):
    return min(seconds(function) for _ in range(repeats))


def first_fit():
    from sclib.estimators import AnalysisOperatorLearner

    learner = AnalysisOperatorLearner([(64, 49)], max_iter=1500, tol=0, random_state=0)
    return [seconds(partial(learner.fit, on_sphere(2000, 49)))]


def bound(flags):
    command = [sys.executable, "-m", "sclib", "bound", *flags.split()]
    return [seconds(partial(subprocess.run, command, stdout=subprocess.DEVNULL, check=True))]


def gap_search():
    from sclib import measure, models, penalties

    model = models.Dictionary(49, 64, penalties.L1(0.1))
    X, X_fresh = np.split(on_sphere(110_000, 49), [10_000])
    measure.uniform_gap(model, X[:2], X_fresh[:20], rng=0)
    gaps = []
    time = seconds(lambda: gaps.append(measure.uniform_gap(model, X, X_fresh, rng=0).value))
    return [time, *gaps]


def iterations(*shapes):
    from sclib.datasets import cosparse_signals
    from sclib.estimators import AnalysisOperatorLearner
    from sclib.recovery import shipped_truth

    X = np.float32(cosparse_signals(shipped_truth("separable"), 500_000, 15, 0.05, rng=0))
    settings = {"solver": "averaged_armijo", "max_iter": 1000, "tol": 0, "random_state": 0}
    return [least_seconds(partial(AnalysisOperatorLearner(shapes, **settings).fit, X), 8)]


def one_more_atom():
    from sclib.coding import lasso

    X, D = np.split(on_sphere(2000 + 4097, 64), [2000])
    fewer, more = (least_seconds(partial(lasso, X, D[:d], 0.15), 3) for d in (4096, 4097))
    return [more / fewer]


#: Each job, its number of turns, and what it adds to the environment.
JOBS = {
    "first-fit": (first_fit, 3, {}),
    "bound-gap": (partial(bound, "dictionary --p 64 --d 128 --n 100000"), 9, {}),
    "bound-size": (partial(bound, "analysis --p 49 --d 64 --eta 10"), 9, {}),
    "64x49": (partial(iterations, (64, 49)), 5, {}),
    "8x7": (partial(iterations, (8, 7), (8, 7)), 5, {}),
    "64x49-avx2": (partial(iterations, (64, 49)), 5, AVX2),
    "8x7-avx2": (partial(iterations, (8, 7), (8, 7)), 5, AVX2),
    "4097-over-4096": (one_more_atom, 3, {}),
    "gap-search": (gap_search, 1, {}),
}


def run_job(name, library, scratch):
    cache = tempfile.mkdtemp(dir=scratch) if name == "first-fit" else scratch / "cache"
    env = os.environ | JOBS[name][2] | {"OPENBLAS_NUM_THREADS": "1", "SCLIB_QUIET": "1"}
    env |= {"PYTHONPATH": str(library), "NUMBA_CACHE_DIR": str(cache)}
    env |= {"PYTHONPYCACHEPREFIX": str(scratch / "bytecode"), "PYTHONDONTWRITEBYTECODE": ""}
    command = [sys.executable, Path(__file__).resolve(), "--job", name]
    return list(map(float, subprocess.check_output(command, env=env, cwd=scratch).split()))


def compare(commit=FIRST_RELEASE, *names):
    print(f"| Job | {commit} | Now | Ratio |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        earlier = scratch / "earlier"
        earlier.mkdir()
        archive = subprocess.check_output(["git", "archive", commit, "sclib"], cwd=ROOT)
        subprocess.run(["tar", "-x"], input=archive, cwd=earlier, check=True)
        for name in names or JOBS:
            turns = range(JOBS[name][1])
            runs = np.array(
                [[run_job(name, one, scratch) for one in (earlier, ROOT)] for _ in turns]
            )
            ratios = np.median(runs[:, 1] / runs[:, 0], axis=0)
            for then, now, ratio in zip(*np.median(runs, axis=0), ratios, strict=True):
                print(f"| {name} | {then:.4g} | {now:.4g} | {ratio:.2f} |", flush=True)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--job"]:
        print(*JOBS[sys.argv[2]][0]())
    else:
        compare(*sys.argv[1:])
