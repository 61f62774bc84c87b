"""Time to a given distance H: the two solvers against Pymanopt's conjugate gradients."""

import time
from contextlib import suppress
from functools import reduce

import numpy as np
import pymanopt

from sclib._numerics.analysis_cost import CompiledCost
from sclib.estimators import AnalysisOperatorLearner
from sclib.models import Analysis
from sclib.recovery import distance

PATIENCE, STARTS = 10, 5  # seconds, and random starts
SUBSETS = (5_000, 20_000, 80_000)  # conjugate gradients need one fixed sample


class Finished(Exception):
    pass


class Stopwatch:
    """Notes when each level is first passed. It does not count the time spent on measuring."""

    def __init__(self, truth, levels):
        self.truth, self.levels = truth, np.array(levels)
        self.times, self.start = np.full(len(levels), np.inf), time.perf_counter()

    def look(self, factors):
        now = time.perf_counter()
        passed = distance(self.truth, reduce(np.kron, factors)) < self.levels
        self.times[passed] = np.minimum(self.times[passed], now - self.start)
        if passed.all() or now - self.start > PATIENCE:
            raise Finished
        self.start += time.perf_counter() - now


def ours(solver, start, X, watch, seed):
    def look(iteration, factors):
        if iteration % 10 == 0:
            watch.look(factors)

    settings = {"solver": solver, "init": start, "callback": look, "random_state": seed}
    AnalysisOperatorLearner([w.shape for w in start], **settings).fit(X)


def conjugate_gradients(size, start, X, watch, seed):
    """Pymanopt gets our compiled float32 cost, so that the methods differ and not the kernels."""
    cost = CompiledCost(Analysis([w.shape for w in start]).training_cost(150, 1e-4), np.float32)
    rows = np.vstack(start)  # the factors are equally large
    sample = np.arange(size)
    manifold = pymanopt.manifolds.Oblique(*rows.T.shape)  # unit columns

    @pymanopt.function.numpy(manifold)
    def value(point):
        return cost.evaluate(np.split(point.T, len(start)), X, sample, with_gradient=False)[0]

    @pymanopt.function.numpy(manifold)
    def gradient(point):
        factors = np.split(point.T, len(start))
        watch.look(factors)
        return np.vstack(cost.evaluate(factors, X, sample, with_gradient=True)[1]).T

    problem = pymanopt.Problem(manifold, value, euclidean_gradient=gradient)
    pymanopt.optimizers.ConjugateGradient(verbosity=0).run(problem, initial_point=rows.T)


def times(method, setting, shapes, truth, X, levels):
    """Return (starts, levels) times, infinite where a level was not reached."""
    found = []
    for seed in range(STARTS):
        start, watch = Analysis(shapes).manifold.random(seed), Stopwatch(truth, levels)
        with suppress(Finished):
            method(setting, start, X, watch, seed)
        found.append(watch.times)
    return np.array(found)


def entry(found):
    reached = np.isfinite(found).sum()
    return f"{np.median(found):.2f} s ({reached})" if 2 * reached > STARTS else f"- ({reached})"


def race(truth, X):
    print(f"\n| Median time (starts that arrive, of {STARTS}) | default | thesis's | Pymanopt |")
    print("|---|---|---|---|")
    for name, shapes, levels in [
        ("Two 8×7", [(8, 7), (8, 7)], (1, 0.1)),
        ("64×49", [(64, 49)], (3, 0.5)),
    ]:
        task = shapes, truth, X, levels
        solvers = [times(ours, solver, *task) for solver in ("auto", "averaged_armijo")]
        peers = [times(conjugate_gradients, size, *task) for size in SUBSETS]
        for index, level in enumerate(levels):
            columns = [peer[:, index] for peer in peers]
            best = min(columns, key=lambda found: (np.median(found), np.isinf(found).sum()))
            entries = [entry(found[:, index]) for found in solvers] + [entry(best)]
            print(f"| {name}, to H < {level} | {' | '.join(entries)} |", flush=True)
