"""Random orders, made a piece at a time."""

from numpy.typing import NDArray

from ._compile import kernel


@kernel
def shuffle_on(order: NDArray, start: int, uniforms: NDArray) -> None:
    """Continue a Fisher-Yates shuffle from ``start``, by one place for each uniform number."""
    for step in range(len(uniforms)):
        here = start + step
        there = here + int(uniforms[step] * (len(order) - here))
        order[here], order[there] = order[there], order[here]
