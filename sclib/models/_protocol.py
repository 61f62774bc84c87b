"""What every model provides."""

from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

from numpy.typing import ArrayLike

from .._validate import Array
from ..bounds import Bound, Lipschitz
from ..manifolds import Manifold
from ..optim._ascent import Enter, ValueAndGradient, Wake


class SearchSpace(NamedTuple):
    """A function of matrices with unit rows; ``lift`` turns its maximiser into a model's.

    ``enter`` moves a point into the model's class, or returns None if it cannot. ``solve``, where
    there is one, returns the model's maximiser in closed form. ``wake`` may improve a random start.
    """

    shapes: list[tuple[int, int]]
    value_and_gradient: ValueAndGradient
    lift: Callable[[list[Array]], Any]
    enter: Enter = list
    solve: Callable[[], Any] | None = None
    wake: Wake = lambda parts, rng: parts


class Model(Protocol):
    """A model that takes labels also has ``q``, their length."""

    @property
    def p(self) -> Any: ...
    @property
    def manifold(self) -> Manifold: ...
    def lipschitz(self, norm: str = "row") -> Lipschitz: ...
    def bounds(self) -> dict[str, Bound]: ...
    def losses(self, w: Any, X: ArrayLike, *, y: ArrayLike | None = None) -> Array: ...
    def loss_and_gradient(
        self, w: Any, X: ArrayLike, *, y: ArrayLike | None = None, weights: ArrayLike | None = None
    ) -> tuple[float, Any]: ...

    def _search_space(self, signals: Array, labels: Any, weights: Array) -> SearchSpace:
        """Where to look for the largest weighted sum of losses over validated signals."""
