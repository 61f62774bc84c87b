"""k-means (chapter 21). It uses public names only, so you can copy it to start a model."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy
import sympy as sp
from numpy.typing import NDArray

from sclib.bounds import Bound, Lipschitz, mr
from sclib.manifolds import Balls
from sclib.models import Model
from sclib.symbols import n


@dataclass(frozen=True)
class KMeans(Model):
    """The loss ``min_j |x - c_j|^2 / 2``, over d centres c_j in the ball of the radius.

    The centres are the rows of a (d, p) matrix, such as the ``cluster_centers_`` of scikit-learn's
    ``KMeans``. Its ``inertia_`` is twice the sum of these losses.

    Parameters
    ----------
    p, d : int
        The length of a signal and the number of centres.
    radius : float
        The bounds hold for every law of signals with ``|x| <= radius``. Declare it before seeing
        the sample.

    Examples
    --------
    >>> from sclib.models import KMeans
    >>> KMeans(p=2, d=2).losses([[1, 0], [0, 1]], [[1, 0], [0, 0.5]])
    array([0.   , 0.125])
    >>> round(KMeans(p=64, d=10).bounds()["best"](n=10**6), 4)
    0.0328
    """

    p: Any
    d: Any
    radius: Any = 1.0

    has_exact_losses = True

    def __post_init__(self) -> None:
        checked = Balls(self.p, self.d, self.radius)  # it refuses bad sizes, and turns 1e2 into 100
        vars(self).update(p=checked.p, d=checked.d, radius=checked.radius)

    @property
    def manifold(self) -> Balls:
        """The :class:`~sclib.manifolds.Balls` that hold the centres."""
        return Balls(self.p, self.d, self.radius)

    @property
    def loss_range(self) -> Any:
        """``2 radius^2``, the loss if every centre lies opposite the signal."""
        return 2 * self.radius * self.radius  # Claim: kmeans-constants

    def lipschitz(self, norm: str = "row") -> Lipschitz:
        """Return the constant ``2 radius``, which is the least possible in every norm."""
        return Lipschitz(2 * self.radius, norm)  # Claim: kmeans-constants

    def sharper_bounds(self) -> Iterator[Bound]:
        """Yield "net" and "chain", and "dimension_free", which does not depend on p."""
        yield from super().sharper_bounds()  # Claim: kmeans-bounds
        # A subclass may have changed the loss or the class, and the proof is for these two.
        same_loss = type(self).block_losses is KMeans.block_losses
        if same_loss and self.manifold == Balls(self.p, self.d, self.radius):
            # Claim: kmeans-dimension-free
            per_centre = (1 + 1 / sp.sqrt(8 * sp.pi)) * self.radius**2 / sp.sqrt(n)
            yield mr(self.loss_range, self.d * per_centre, name="dimension_free")

    def block_losses(self, w: NDArray, X: NDArray, y: None) -> NDArray:
        """Return half the squared distance of each signal from its nearest centre."""
        return scipy.spatial.distance.cdist(X, w, "sqeuclidean").min(axis=1) / 2

    def block_loss_and_gradient(
        self, w: NDArray, X: NDArray, y: None, weights: NDArray
    ) -> tuple[float, NDArray]:
        """Each signal acts on its nearest centre. Where two are nearest, the loss has a kink."""
        nearest = scipy.spatial.distance.cdist(X, w, "sqeuclidean").argmin(axis=1)
        offsets = w[nearest] - X
        gradient = np.zeros_like(w)
        np.add.at(gradient, nearest, weights[:, None] * offsets)
        return weights @ (offsets**2).sum(axis=1) / 2, gradient
