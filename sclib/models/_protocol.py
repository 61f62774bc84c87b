"""What every model provides."""

from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

from numpy.typing import ArrayLike

from .. import _validate as check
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
    """A model that takes labels also has ``q``, their length, and ``label_radius``.

    One that can use the covariance of the signals also has ``covariance_bound``.
    """

    @property
    def p(self) -> Any: ...
    @property
    def radius(self) -> Any: ...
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


def require_model(model: object) -> None:
    remedy = "pass one of sclib.models, or a learner's .model()"
    check.offers("model", model, ["_search_space"], remedy)


def checked_labels(model: Model, name: str, value: ArrayLike | None, n: int) -> Any:
    if hasattr(model, "q"):
        return check.labels(name, value, n, model.q)
    check.no_labels(name, value)
    return None
