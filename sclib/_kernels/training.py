"""The cost of an analysis operator: mean loss plus regularisers. ``_kronecker`` has the layout."""

from typing import NamedTuple

from numpy.typing import NDArray

from ._compile import kernel
from ._matrix import part, view
from ._mean_loss import mean_loss
from ._regularisers import regularise


class Problem(NamedTuple):
    """The cost of an operator on some signals, and the room that the kernels need for it."""

    plan: NDArray
    nu: float
    rank_weight: float
    coherence_weight: float
    signals: NDArray
    batch: NDArray
    stages: NDArray
    room: NDArray


@kernel
def regularisers(
    w: NDArray,
    plan: NDArray,
    rank_weight: float,
    coherence_weight: float,
    room: NDArray,
    gradient: NDArray,
) -> float:
    return regularise(
        view(w), view(plan), rank_weight, coherence_weight, view(room), view(gradient)
    )


@kernel
def cost(
    problem: Problem, w: NDArray, rows: NDArray, gradient: NDArray, with_gradient: bool
) -> float:
    """Return the cost on signals[rows]. ``gradient`` is overwritten, even if it is not wanted."""
    _, nu, rank_weight, coherence_weight, _, batch, _, _ = problem
    plan = view(problem.plan)
    signals = view(problem.signals)
    stages = view(problem.stages)
    point = view(w)
    slopes = view(gradient)
    penalty = regularise(point, plan, rank_weight, coherence_weight, view(problem.room), slopes)
    wanted = part(slopes, 0, 0, slopes.rows if with_gradient else 0, slopes.columns)
    chosen = view(rows)
    none = part(chosen, 0, 0, 1, 0)
    n = len(rows)
    return penalty + mean_loss(point, plan, nu, signals, chosen, n, none, batch, stages, wanted)
