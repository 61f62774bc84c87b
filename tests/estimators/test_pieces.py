"""``partial_fit`` on a stream whose pieces differ."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.datasets import load_digits
from sklearn.decomposition import MiniBatchDictionaryLearning

from sclib.coding import lasso
from sclib.estimators import DictionaryLearner
from sclib.estimators._dictionary.pieces import _hand_over
from sclib.manifolds import Oblique


def signed_axes(rng, noise):
    """Each of four pieces uses 4 of the 16 axes."""
    axes = [np.eye(16)[rng.integers(first, first + 4, 1000)] for first in (0, 4, 8, 12)]
    return [rng.choice([-1, 1], (1000, 1)) * X + noise * rng.normal(size=X.shape) for X in axes]


def loss_after(learner, pieces):
    for piece in pieces:
        learner.partial_fit(piece)
    return lasso(np.vstack(pieces), learner.components_, 0.1).cost.mean()


@pytest.mark.parametrize(("d", "positive"), [(16, False), (32, False), (32, True)])
def test_no_axis_is_forgotten(rng, d, positive):
    pieces = signed_axes(rng, 0)
    learner = DictionaryLearner(d, positive=positive, random_state=rng)
    loss_after(learner, pieces)
    assert -learner.score(np.vstack(pieces)) == pytest.approx(0.005 + 0.09, abs=1e-3)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("data", ["axes", "digits"])
def test_it_does_as_well_as_scikit_learn(rng, data):
    digits, shown = load_digits(return_X_y=True)
    digits = Oblique(64, len(digits)).normalise(digits)
    pieces = signed_axes(rng, 0.03) if data == "axes" else [digits[shown == k] for k in range(10)]
    peer = MiniBatchDictionaryLearning(32, alpha=0.1, random_state=0)
    assert loss_after(DictionaryLearner(32, random_state=0), pieces) < loss_after(peer, pieces)


def test_a_later_piece_against_a_numpy_twin(rng):
    X = Oblique(6, 400).random(rng)
    learner = DictionaryLearner(5, weight=0.2, batch_size=100, random_state=0).partial_fit(X[:200])
    D = learner.components_.copy()
    earlier = np.hstack([learner._state.gram, learner._state.target]) * 200 / 400
    own = []
    for count, batch in enumerate(np.split(X[200:], 2), start=1):
        codes = lasso(batch, D, 0.2).values
        own.append(codes.T @ np.hstack([codes, batch]))
        mean = np.average(own, axis=0, weights=np.arange(1, count + 1) ** 10)
        G, H = np.hsplit(earlier + count * mean / 11, [5])
        for j in range(5):
            D[j] = 0
            D[j] = H[j] - G[j] @ D
            D[j] /= np.linalg.norm(D[j])
    assert_allclose(learner.partial_fit(X[200:]).components_, D)


def test_handing_over_gives_the_sums_of_the_changed_codes(rng):
    codes = rng.standard_normal((9, 4))
    X = rng.standard_normal((9, 3))
    gram, target = codes.T @ codes, codes.T @ X
    _hand_over(gram, target, 1, 3, -0.8)
    codes[:, 3] -= 0.8 * codes[:, 1]
    codes[:, 1] = 0
    assert_allclose(np.hstack([gram, target]), codes.T @ np.hstack([codes, X]))
