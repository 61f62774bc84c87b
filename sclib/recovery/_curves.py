"""Outcomes side by side: one row for each run, on a common grid of iterations."""

from collections.abc import Iterable, Sequence
from dataclasses import fields
from typing import Any

import numpy as np

from .. import _validate as check
from .._validate import Array
from ._trial import Outcome, Trial

MEASURES = ("distance", "loss gap")


def select(outcomes: Iterable[Outcome], **settings: Any) -> list[Outcome]:
    """Return the outcomes whose trials have these settings, such as ``learner="separable"``.

    A setting is a field of :class:`Trial`, or ``learner``. If no trial matches, it raises a
    ``ValueError``.

    Examples
    --------
    >>> from sclib.recovery import Trial, select, sweep
    >>> outcomes = sweep([Trial(n=n, max_iter=5, seed=s) for n in (100, 200) for s in (0, 1)])
    >>> [outcome.trial.n for outcome in select(outcomes, seed=1)]
    [100, 200]
    """
    listed = list(outcomes) if isinstance(outcomes, Iterable) else [outcomes]
    if not all(isinstance(outcome, Outcome) for outcome in listed):
        raise check.refuse("outcomes", outcomes, "pass the list that sweep or load returned")
    for name in settings:
        check.one_of("setting", name, ["learner", *(field.name for field in fields(Trial))])
    chosen = [
        outcome
        for outcome in listed
        if all(np.array_equal(getattr(outcome.trial, k), v) for k, v in settings.items())
    ]
    if not chosen:
        raise ValueError(f"outcomes has no trial with {settings}: pass some that have.")
    return chosen


def curves(outcomes: Sequence[Outcome], measure: str = "distance") -> tuple[Array, Array]:
    """Return the iterations, and a row of values for each run. A run that stopped keeps its last.

    The "loss gap" is |loss on a mini-batch - the truth's loss on all signals|.
    """
    check.one_of("measure", measure, MEASURES)
    if len({outcome.trial.checkpoints for outcome in outcomes}) > 1:
        raise ValueError("outcomes have different checkpoints: pass trials that share them.")
    end = max(outcome.iterations[-1] for outcome in outcomes)
    grid = np.unique(np.minimum([0, *outcomes[0].trial.checkpoints, end], end))
    rows = []
    for outcome in outcomes:
        gaps = np.abs(np.subtract(outcome.losses, outcome.truth_loss))
        values = np.array(outcome.distances) if measure == "distance" else gaps
        rows.append(values[np.searchsorted(outcome.iterations, grid, side="right") - 1])
    return grid, np.array(rows)
