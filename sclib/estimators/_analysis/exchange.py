"""The solver "exchange": annealed descent, and then trials of one new filter at a time.

Descent tends to lose the filters that lie nearly in the span of the others, since the rank
regulariser repels rows from there. *Scouts*, which are rows that descend without it, find just
those. Each later round puts a scout in the place of a suspect row, lets all rows settle, and keeps
the result if its cost on the training data is lower. Chapter 16 shows each step.
"""

import math
from collections.abc import Callable
from dataclasses import replace
from itertools import cycle

import numpy as np

from ..._arrays import Array
from ..._numerics.analysis_cost import TrainingCost
from ...manifolds import Oblique
from ...optim import Result
from .._learner import Report
from . import swaps
from .adam_descent import AdamDescent
from .batches import Batches

# Angles in radians, as (fraction of the round, angle), interpolated geometrically.
_FIRST_ANGLES = [(0.0, 0.25), (0.6, 0.1), (1.0, 0.002)]
_LATER_ANGLES = [(0.0, 0.1), (1.0, 0.002)]
_FIRST_ROUND = 1000  # iterations
_LATER_ROUND = 500
_USUAL_LENGTH = 49  # of a filter; a longer one needs smaller angles, and a longer first round
_IDLE_CYCLES = 2  # through the ways to pick a row, without a gain, before the search ends
_FINAL_TOL_FACTOR = 10  # tol is so much wider at max_iter: on real data small gains never cease
_SCOUT_COHERENCE = 0.05  # spreads the scouts over more valleys
_MOST_DOUBLINGS = 6  # many short filters must be alike, whatever the weight
_N_SCORE_OPERATOR = 100_000  # signals on which two operators are compared
_N_SCORE_ROWS = 10_000  # and single rows
_SCORED_AT_ONCE = 4096


class Exchange:
    """One run from the factors ``start``. ``w`` is the best operator so far.

    If it may ``raise_rank_weight``, it doubles that after a round that leaves two filters alike.
    """

    def __init__(
        self,
        cost: TrainingCost,
        batches: Batches,
        start: list[Array],
        rng: np.random.Generator,
        raise_rank_weight: bool,
    ) -> None:
        self._doublings_left = _MOST_DOUBLINGS if raise_rank_weight else 0
        self._cost = cost
        self._batches = batches
        self._sample = batches.sample
        self._rng = rng
        self.w = start
        self._least = math.inf
        # Several factors have few rows and seldom lose one, so their rounds only anneal again.
        self._scouting = len(cost.shapes) == 1 and min(start[0].shape) > 1
        self._scouts = start[0][:0]
        self._scout_losses = np.zeros(0)
        self._drawn_rows: Array | None = None
        self._history: dict[str, list[float]] = {"cost": [], "step": [], "round": []}

    def run(self, max_iter: int, tol: float, report: Report) -> Result:
        """``report`` gets a function that returns the current factors."""
        row_pickers = [None, swaps.costliest, swaps.most_repeated] if self._scouting else [None]
        turns = cycle(row_pickers)
        patience = _IDLE_CYCLES * len(row_pickers)
        excess = max(max(p for _, p in self._cost.shapes) / _USUAL_LENGTH, 1)
        affordable = max_iter - (patience + 1) * _LATER_ROUND
        first_round = max(min(round(_FIRST_ROUND * excess**2), affordable), _FIRST_ROUND)
        rounds = 1 + max(max_iter - first_round, 0) // _LATER_ROUND
        gains = []
        for number in range(rounds):
            last = number == rounds - 1
            knots, length = (
                (_LATER_ANGLES, _LATER_ROUND) if number else (_FIRST_ANGLES, first_round)
            )
            if last:  # it takes what is left, so that no round is too short to settle
                length = max_iter - len(self._history["cost"])
            pick_row = next(turns) if number else None
            start = self.w if pick_row is None else self._swapped(pick_row)
            scouts = self._new_scouts() if number and not last else None
            # A round is too short for long scouts to repair a repeated filter, so none may form.
            cost = self._repelling_cost() if excess > 1 and not (number or last) else self._cost
            descent = AdamDescent(cost, start, None if start is self.w else self.w)
            end = self._descend(descent, scouts, _angles(knots, length) / math.sqrt(excess), report)
            self._history["round"] += [number] * length

            if rounds == 1:
                self.w = end
            else:
                gains.append(self._keep_if_better(end))
            report(len(self._history["cost"]), lambda: self.w)
            if self._doublings_left and swaps.has_alike_rows(self.w[0]) and not last:
                self._double_rank_weight()
                continue
            allowed = tol * abs(self._least) * (_FINAL_TOL_FACTOR if last else 1)
            if tol > 0 and len(gains) > patience and max(gains[-patience:]) <= allowed:
                return Result(self.w, "converged", self._arrays())
        return Result(self.w, "out of batches", self._arrays())

    def _descend(
        self, descent: AdamDescent, scouts: AdamDescent | None, angles: Array, report: Report
    ) -> list[Array]:
        """One round. Its last step is reported later, when the round has been scored."""
        costs = self._history["cost"]
        last = len(costs) + len(angles)
        ahead = angles
        for run in self._batches.runs(len(angles)):
            now = ahead[: len(run.rows)]
            ahead = ahead[len(now) :]
            costs += descent.run(run, now).tolist()
            if scouts is not None:
                scouts.run(run, now)
            for iteration in range(len(costs) - len(now) + 1, min(len(costs) + 1, last)):
                report(iteration, descent.factors)
        self._history["step"] += angles.tolist()
        if scouts is not None:
            self._keep_scouts(*scouts.factors())
        return descent.factors()

    def _repelling_cost(self) -> TrainingCost:
        weight = max(self._cost.coherence_weight, _SCOUT_COHERENCE)
        return replace(self._cost, coherence_weight=weight) if self._scouting else self._cost

    def _double_rank_weight(self) -> None:
        self._doublings_left -= 1
        self._cost = replace(self._cost, rank_weight=2 * self._cost.rank_weight)
        self._least = math.inf

    def _arrays(self) -> dict[str, Array]:
        return {key: np.array(values) for key, values in self._history.items()}

    def _scoring_rows(self) -> Array:
        if self._drawn_rows is None:
            n = len(self._sample)
            self._drawn_rows = self._rng.choice(n, min(n, _N_SCORE_OPERATOR), replace=False)
        return self._drawn_rows

    def _signals_for_rows(self) -> Array:
        return self._sample.take(self._scoring_rows()[:_N_SCORE_ROWS])

    def _keep_if_better(self, w: list[Array]) -> float:
        """Return by how much ``w`` lowers the least cost so far, always on the same signals."""
        rows = self._scoring_rows()
        standing = AdamDescent(self._cost, w)
        total = 0.0
        for first in range(0, len(rows), _SCORED_AT_ONCE):
            batch = self._sample.choose(rows[None, first : first + _SCORED_AT_ONCE])
            total += batch.rows.size * standing.costs(batch).item()
        gain = self._least - total / len(rows)
        if gain > 0:
            self.w = w
            self._least = total / len(rows)
        return gain

    def _new_scouts(self) -> AdamDescent | None:
        if not self._scouting:
            return None
        [(d, p)] = self._cost.shapes
        cost = replace(self._cost, rank_weight=0.0, coherence_weight=_SCOUT_COHERENCE)
        return AdamDescent(cost, [Oblique(p, d).random(self._rng).astype(self._sample.dtype)])

    def _keep_scouts(self, scouts: Array) -> None:
        losses = swaps.loss_of_each_row(scouts, self._signals_for_rows(), self._cost.nu)
        self._scouts = np.vstack([self._scouts, scouts])
        self._scout_losses = np.append(self._scout_losses, losses)

    def _swapped(self, pick_row: Callable[[Array, Array, float], int]) -> list[Array]:
        w = self.w[0].copy()
        row = pick_row(w, self._signals_for_rows(), self._cost.nu)
        w[row] = swaps.best_candidate(self._cost, w, row, self._scouts, self._scout_losses)
        return [w]


def _angles(knots: list[tuple[float, float]], length: int) -> Array:
    fractions, angles = np.transpose(knots)
    return np.exp(np.interp(np.linspace(0, 1, length), fractions, np.log(angles)))
