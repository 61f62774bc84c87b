"""Runs of geometric SGD under the averaged Armijo rule, for an analysis operator.

This is ``sclib.optim.geometric_sgd`` with its two rules, and a test holds the two equal. It saves
one step: the regularisers at an accepted trial are those of the next iteration.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._compile import helper, kernel
from ._matrix import Matrix, copy, entry, part, store, view
from ._mean_loss import mean_loss
from ._regularisers import regularise
from ._spheres import follow_geodesic, make_tangent
from .training import Problem

# The rows of the log, which has a column for each iteration.
COST, RUNNING_MEAN, REACHED, STEP, TRIALS, TOTAL_COST = range(6)
# How a run ends.
OUT_OF_BATCHES, CONVERGED, NOT_FINITE = range(3)


class Rules(NamedTuple):
    """The fields of ``AveragedArmijo`` and of ``RunningMeanStop``."""

    step_size: float
    shrink: float
    decrease: float
    window: int
    max_shrinks: int
    tol: float
    stop_window: int


@helper
def _mean_before(log: Matrix, row: int, end: int, window: int) -> float:
    count = min(window, end)
    result = 0.0
    for k in range(end - count, end):
        result += log.data[row * log.down + k]
    return result / count


@kernel
def descend(
    problem: Problem, rules: Rules, points: NDArray, batches: NDArray, history: NDArray, done: int
) -> tuple[int, int]:
    """Take a step for each row of ``batches``. Return the iterations so far, and the ending.

    ``points`` holds the operator, and then room for four more.
    """
    _, nu, rank_weight, coherence_weight, _, batch, _, _ = problem
    plan = view(problem.plan)
    signals = view(problem.signals)
    stages = view(problem.stages)
    room = view(problem.room)
    log = view(history)
    _, p, width = points.shape
    w = part(view(points), 0, 0, p, width)
    trial = part(w, p, 0, p, width)
    gradient = part(w, 2 * p, 0, p, width)
    push = part(w, 3 * p, 0, p, width)  # the gradient of the regularisers alone
    trial_push = part(w, 4 * p, 0, p, width)
    no_gradient = part(w, 0, 0, 0, 0)
    count, n = batches.shape
    same_signals = part(view(batches), 0, 0, 1, 0)

    penalty = regularise(w, plan, rank_weight, coherence_weight, room, push)
    for index in range(count):
        chosen = part(view(batches), index, 0, 1, n)
        half = n // 2 if index + 1 < count else 0
        coming = part(chosen, 1, 0, 1, half)
        copy(push, gradient)
        cost = penalty + mean_loss(w, plan, nu, signals, chosen, n, coming, batch, stages, gradient)
        store(log, COST, done, cost)
        if not abs(cost) < np.inf:
            return done, NOT_FINITE
        squared_gradient = make_tangent(w, gradient)

        reference = _mean_before(log, REACHED, done, rules.window) if done else cost
        store(log, STEP, done, 0)
        store(log, REACHED, done, cost)
        size = rules.step_size
        for trials in range(1, rules.max_shrinks + 2):
            store(log, TRIALS, done, trials)
            follow_geodesic(w, gradient, -size, trial)
            trial_penalty = regularise(trial, plan, rank_weight, coherence_weight, room, trial_push)
            loss = mean_loss(
                trial,
                plan,
                nu,
                signals,
                same_signals,
                n,
                part(chosen, 1, half, 1, half),
                batch,
                stages,
                no_gradient,
            )
            if trial_penalty + loss <= reference - rules.decrease * size * squared_gradient:
                store(log, STEP, done, size)
                store(log, REACHED, done, trial_penalty + loss)
                copy(trial, w)
                copy(trial_push, push)
                penalty = trial_penalty
                break
            if cost - 2 * size * squared_gradient > reference:
                break
            size *= rules.shrink

        total_cost = cost + entry(log, TOTAL_COST, done - 1) if done else cost
        running_mean = total_cost / (done + 1)
        store(log, TOTAL_COST, done, total_cost)
        store(log, RUNNING_MEAN, done, running_mean)
        done += 1
        if rules.tol > 0 and done >= rules.stop_window:
            recent = _mean_before(log, RUNNING_MEAN, done, rules.stop_window)
            if abs(running_mean - recent) <= rules.tol * abs(recent):
                return done, CONVERGED
    return done, OUT_OF_BATCHES
