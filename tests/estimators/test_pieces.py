"""``partial_fit`` on a stream whose pieces differ."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.datasets import load_digits
from sklearn.decomposition import MiniBatchDictionaryLearning

from sclib.coding import lasso
from sclib.estimators import DictionaryLearner, load, save
from sclib.estimators._dictionary.online import OnlineDictionary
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


@pytest.mark.parametrize("rows", [16, 256])
def test_a_stream_that_does_not_change_forgets_as_quickly_as_a_fit(rng, rows):
    truth = Oblique(16, 24).random(rng)
    X = (rng.standard_normal((6144, 24)) * (rng.random((6144, 24)) < 0.1)) @ truth
    start = Oblique(16, 24).random(rng)
    learner = DictionaryLearner(init=start)
    plain = OnlineDictionary(start.copy())
    for piece in X.reshape(-1, rows, 16):
        learner.partial_fit(piece)
        plain.update(piece, 0.1, None)
    assert_allclose(learner.components_, plain.atoms, atol=1e-6)


def test_a_change_that_leaves_the_second_moments_alone(rng):
    bases = np.eye(8), np.linalg.qr(rng.standard_normal((8, 8))).Q
    pieces = [basis[rng.integers(8, size=2000)] for basis in bases]
    peer = MiniBatchDictionaryLearning(16, alpha=0.1, random_state=0)
    assert loss_after(DictionaryLearner(16, random_state=0), pieces) < loss_after(peer, pieces)


def test_a_fit_is_remembered_and_so_is_all_that_was_saved(rng, tmp_path):
    first, second, *later = signed_axes(rng, 0.01)
    learner = DictionaryLearner(16, random_state=rng).fit(first).partial_fit(second)
    save(learner, tmp_path / "stream.npz")
    loaded = load(tmp_path / "stream.npz")
    assert loss_after(loaded, later) == loss_after(learner, later)
    assert -loaded.score(np.vstack([first, second, *later])) < 0.1


def test_handing_over_gives_the_sums_of_the_changed_codes(rng):
    codes = rng.standard_normal((9, 4))
    X = rng.standard_normal((9, 3))
    gram, target = codes.T @ codes, codes.T @ X
    _hand_over(gram, target, 1, 3, -0.8)
    codes[:, 3] -= 0.8 * codes[:, 1]
    codes[:, 1] = 0
    assert_allclose(np.hstack([gram, target]), codes.T @ np.hstack([codes, X]))
