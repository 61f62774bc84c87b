"""Ridge regression, as a dictionary and a decoder: what a fit must match to be worth keeping."""

import numpy as np
from sklearn.linear_model import RidgeCV

from ..._arrays import Array, directions
from ...manifolds import Oblique
from .._learner import typical_length
from .labels import Labels
from .predictor import SCALE_OF_A_CONSTANT, Predictor

_FAINT_WEIGHT = 1e-6  # of the least spread of a feature; the codes are then linear in the signal
_ROUND_OFF = 1e-12
_PENALTIES = np.logspace(-6, 3, 19)  # for each signal, on features of variance one


def linear_predictor(
    signals: Array, targets: Array, labels: Labels, like: Predictor, rng: np.random.Generator
) -> Predictor:
    """``targets`` are the signals' labels. The result has as many atoms as ``like``."""
    d, p = like.atoms.shape
    spreads = signals.std(axis=0)
    varies = spreads > _ROUND_OFF * np.abs(signals).max(axis=0)
    slopes = np.zeros((targets.shape[1], p))
    if varies.any():
        slopes[:, varies] = _ridge_slopes(signals[:, varies], targets)
    # The first atoms span the slopes. Those beyond a basis can be anything.
    atoms = Oblique(p, d).random(rng)
    spanning = np.linalg.svd(slopes, full_matrices=False).Vh
    atoms[:p] = np.linalg.qr(np.vstack([spanning, atoms])[: min(d, p)].T).Q.T
    length = typical_length(signals) or 1
    weight = float(max(_FAINT_WEIGHT * spreads[varies].min(initial=length), _ROUND_OFF * length))
    linear = Predictor(atoms, labels, weight, like.ridge, like.n_jobs)

    to_codes = np.linalg.solve(atoms @ atoms.T + 2 * like.ridge * np.eye(d), atoms).T
    decoder = np.linalg.lstsq(to_codes, slopes.T)[0].T
    is_used = decoder.any(axis=1)
    linear.scale[:] = SCALE_OF_A_CONSTANT
    linear.decoder[is_used], linear.scale[is_used] = directions(decoder[is_used])
    linear.intercept = -linear.errors(signals, targets).mean(axis=0)
    return linear


def _ridge_slopes(signals: Array, targets: Array) -> Array:
    """Leave-one-out errors choose the penalty, and whether to standardise each feature."""
    own = signals.std(axis=0)
    common = np.sqrt(np.mean(own**2))
    penalties = len(signals) * _PENALTIES
    fits = [(RidgeCV(penalties).fit(signals / unit, targets), unit) for unit in (common, own)]
    ridge, unit = max(fits, key=lambda fit: fit[0].best_score_)
    return np.atleast_2d(ridge.coef_) / unit
