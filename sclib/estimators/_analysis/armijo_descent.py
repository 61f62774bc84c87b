"""The solver "averaged_armijo": ``sclib.optim.geometric_sgd``, compiled a run at a time."""

from functools import partial

import numpy as np

from ... import _kernels
from ..._arrays import Array
from ..._numerics.analysis_cost import CompiledCost, TrainingCost
from ...optim import AveragedArmijo, Result, RunningMeanStop
from .._learner import Report
from .batches import Batches


def armijo_descent(
    cost: TrainingCost,
    start: list[Array],
    batches: Batches,
    max_iter: int,
    rule: AveragedArmijo,
    stop: RunningMeanStop,
    report: Report,
) -> Result:
    """``report`` gets a function that returns the current factors."""
    armijo = _kernels.armijo
    compiled = CompiledCost(cost, start[0].dtype, kept=batches.size)
    points = compiled.layout.points(5, start)
    factors = partial(compiled.layout.factors, points[0])
    search = (rule.step_size, rule.shrink, rule.decrease, rule.window, rule.max_shrinks)
    rules = armijo.Rules(*search, stop.tol, stop.window)
    log = np.empty((armijo.TOTAL_COST + 1, 0))
    done = 0
    ending = armijo.OUT_OF_BATCHES
    for signals, rows in batches.runs(max_iter):
        if log.shape[1] < done + len(rows):  # max_iter may be far more than the run will need
            log = np.hstack([log, np.empty((len(log), done + len(rows)))])
        before = done
        done, ending = armijo.descend(compiled.on(signals), rules, points, rows, log, done)
        for iteration in range(before + 1, done + 1):
            report(iteration, factors)
        if ending != armijo.OUT_OF_BATCHES:
            break
    if ending == armijo.NOT_FINITE:
        value = log[armijo.COST, done]
        raise ValueError(f"The cost is {value} at iteration {done + 1}: try another start.")
    history = {
        "cost": log[armijo.COST, :done].copy(),
        "running_mean": log[armijo.RUNNING_MEAN, :done].copy(),
        "reached": log[armijo.REACHED, :done].copy(),
        "step": log[armijo.STEP, :done].copy(),
        "trials": log[armijo.TRIALS, :done].astype(int),
    }
    has_converged = ending == armijo.CONVERGED
    return Result(factors(), "converged" if has_converged else "out of batches", history)
