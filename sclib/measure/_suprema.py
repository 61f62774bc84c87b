"""The uniform gap and the Rademacher complexity, which are suprema over a model's class."""

import warnings
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from .. import _validate as check
from .._arrays import Array, longest_signal
from .._scalars import Seed
from .._threads import one_blas_thread
from ..models import Model
from ._intervals import student_interval

_FRESH_PER_SIGNAL = 10


@dataclass(frozen=True, eq=False)
class Gap:
    """A difference of mean loss, the parameter ``w`` that has it, and the kind of estimate.

    Examples
    --------
    The two samples lie on different axes, and a component along either tells them apart:

    >>> from sclib.measure import Gap, uniform_gap
    >>> from sclib.models import PCA
    >>> gap: Gap = uniform_gap(PCA(p=2, d=1), [[1, 0]], [[0, 0.5]] * 10, rng=0)
    >>> round(gap.value, 9), abs(gap.w).round(9), gap.kind
    (0.5, array([[0., 1.]]), 'exact')
    """

    value: float
    w: Any
    kind: Literal["exact", "lower"]


@dataclass(frozen=True)
class Complexity:
    """A Monte Carlo mean, its 95% confidence interval, and the kind of estimate.

    Examples
    --------
    >>> import numpy as np
    >>> from sclib.measure import Complexity, rademacher
    >>> from sclib.models import PCA
    >>> found: Complexity = rademacher(PCA(p=4, d=1), np.eye(4), rng=0, pairs=100)
    >>> low, high = found.interval
    >>> low < 7 / 64 < high, found.kind  # it is 1/8, unless all four signs agree
    (True, 'exact')
    """

    value: float
    interval: tuple[float, float]
    kind: Literal["exact", "lower"]


def uniform_gap(
    model: Model,
    X: ArrayLike,
    X_fresh: ArrayLike,
    rng: Seed,
    *,
    y: ArrayLike | None = None,
    y_fresh: ArrayLike | None = None,
    restarts: int | None = None,
    ascent: bool = False,
) -> Gap:
    """Search the model's class for the largest difference of mean loss between two samples.

    ``X_fresh`` stands in for the law of the signals. The search fits its noise too, which
    inflates the gap by about ``sqrt(1 + len(X) / len(X_fresh))``; so it warns unless ``X_fresh``
    is at least ten times as large as X. The model's radius plays no part in the search. It warns if
    the data leave it, since the model's bounds then say nothing about the result.

    Parameters
    ----------
    model : Model
        It needs a ``block_loss_and_gradient``, unless it can ``maximise_exactly``.
    X, X_fresh : (n, p) and (m, p) arrays
    rng : Generator or seed
    y, y_fresh : (n, q) and (m, q) arrays, optional
        Labels, if the model takes any.
    restarts : int, optional
        Random starts for each sign of the difference. Each costs up to 100 passes over both
        samples. The default is 8 for an analysis operator, and falls to 1 for a large dictionary.
    ascent : bool
        Search even where there is a closed form, to see how near the search comes. That of PCA
        takes the eigenvectors of a (p, p) matrix.

    Returns
    -------
    Gap

    Examples
    --------
    A component along the second axis has the mean loss 1/2 on X, and 1/4 on the fresh signals:

    >>> from sclib.measure import uniform_gap
    >>> from sclib.models import PCA
    >>> X = [[1, 0], [1, 0]]
    >>> X_fresh = [[1, 0], [0, 1]] * 10
    >>> round(uniform_gap(PCA(p=2, d=1), X, X_fresh, rng=0).value, 9)
    0.25
    """
    search = _Search(model, restarts, ascent, rng)
    sample = check.matrix("X", X, (None, model.p))
    fresh = check.matrix("X_fresh", X_fresh, (None, model.p))
    n = len(sample)
    m = len(fresh)
    labels = check.labels_for(model, "y", y, n)
    fresh_labels = check.labels_for(model, "y_fresh", y_fresh, m)
    if m < _FRESH_PER_SIGNAL * n:
        warnings.warn(
            f"X_fresh has {m} signals, so its own noise inflates the gap: "
            f"pass at least {_FRESH_PER_SIGNAL * n}, ten times as many as X.",
            stacklevel=2,
        )
    signals = np.concatenate([sample, fresh])
    all_labels = None if y is None else np.concatenate([labels, fresh_labels])
    _warn_beyond_radii(model, signals, all_labels)
    weights = np.concatenate([np.full(n, 1 / n), np.full(m, -1 / m)])
    found = [search.supremum(signals, all_labels, sign * weights) for sign in (1, -1)]
    best = max(found, key=lambda gap: gap.value)
    return Gap(abs(best.value), best.w, best.kind)


def rademacher(
    model: Model,
    X: ArrayLike,
    rng: Seed,
    *,
    y: ArrayLike | None = None,
    pairs: int = 10,
    restarts: int | None = None,
) -> Complexity:
    """Estimate the mean, over random signs s, of the largest mean of ``s_i * loss(w, x_i)``.

    Each draw of the signs is paired with its negative, which cancels the noise from the part of
    the loss that does not depend on w. The interval is Student's, over ``pairs`` such pairs; it
    accounts for the signs, not for what the ascent misses. See ``uniform_gap`` for the rest.

    Returns
    -------
    Complexity

    Examples
    --------
    On one signal, the largest signed loss is 1/2 for the sign +1, and 0 for the other:

    >>> from sclib.measure import rademacher
    >>> from sclib.models import PCA
    >>> round(rademacher(PCA(p=2, d=1), [[1, 0]], rng=0).value, 9)
    0.25
    """
    search = _Search(model, restarts, False, rng)
    signals = check.matrix("X", X, (None, model.p))
    labels = check.labels_for(model, "y", y, len(signals))
    pairs = check.count("pairs", pairs, minimum=2)
    request = f"Drawing {pairs:,} pairs of signs for {len(signals):,} signals"
    check.fits_in_memory(request, 2 * pairs * len(signals), "lower pairs")
    _warn_beyond_radii(model, signals, labels)
    draws = np.zeros(pairs)
    for pair, signs in enumerate(search.rng.choice([-1, 1], size=(pairs, len(signals)))):
        for side in (1, -1):
            found = search.supremum(signals, labels, side * signs / len(signals))
            draws[pair] += found.value / 2
    low, high = student_interval(draws).tolist()
    return Complexity(float(draws.mean()), (low, high), found.kind)


def _warn_beyond_radii(model: Model, signals: Array, labels: Array | None) -> None:
    check.warn_beyond("A signal", longest_signal(signals), "radius", model.radius)
    if labels is not None:
        check.warn_beyond("A label", longest_signal(labels), "label_radius", model.label_radius)


class _Search:
    def __init__(self, model: Model, restarts: int | None, ascent: bool, rng: Seed) -> None:
        check.model(model)
        self.model = model
        self.ascent = ascent
        self.rng = check.generator("rng", rng)
        self.restarts = None if restarts is None else check.count("restarts", restarts)

    @one_blas_thread()
    def supremum(self, signals: Array, labels: Array | None, weights: Array) -> Gap:
        """Find the largest weighted sum of losses."""
        w = None if self.ascent else self.model.maximise_exactly(signals, labels, weights)
        kind: Literal["exact", "lower"] = "lower" if w is None else "exact"
        if w is None:
            w = self.model.maximise_by_ascent(signals, labels, weights, self.rng, self.restarts)
        return Gap(float(weights @ self.model.losses(w, signals, y=labels)), w, kind)
