"""Filters that repeat, or that respond to no signal: the default avoids them, and a fit warns."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.linalg import null_space
from skimage import data
from sklearn.datasets import load_sample_image
from sklearn.exceptions import ConvergenceWarning

from sclib.datasets import cosparse_signals, image_patches
from sclib.estimators import AnalysisOperatorLearner
from sclib.estimators._analysis.null_space import span_and_null_space
from sclib.manifolds import Oblique
from sclib.penalties import rank_penalty
from sclib.recovery import distance


def largest_cosine(W):
    return np.abs(np.triu(W @ W.T, 1)).max()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("size", "d"), [(3, 12), (4, 16), pytest.param(7, 64, marks=pytest.mark.slow)]
)
def test_on_a_photograph_the_default_has_neither(size, d):
    X = np.float32(image_patches([load_sample_image("china.jpg")], size, 8000, rng=0))
    W = AnalysisOperatorLearner([(d, size**2)], random_state=0).fit(X).components_
    assert largest_cosine(W) < 0.95
    assert np.abs(W.sum(axis=1)).max() / size < 0.45
    assert_allclose(np.linalg.norm(W, axis=1), 1, rtol=1e-6)
    assert np.linalg.cond(W) < 20 and rank_penalty(W) < 2


def test_an_explicit_weight_keeps_its_cost_and_warns_of_both():
    X = image_patches([data.camera()], 3, 2000, rng=0)
    with pytest.warns(ConvergenceWarning) as caught:
        learner = AnalysisOperatorLearner([(12, 9)], rank_weight=0.1, max_iter=1000, tol=0)
        W = learner.set_params(random_state=0).fit(X).components_
    constant = np.count_nonzero(np.abs(W.sum(axis=1)) / 3 > 0.99)
    repeats, silent = (str(warning.message) for warning in caught)
    assert constant > 1 and f"{constant} of the 12 respond to no training signal" in silent
    assert "Raise rank_weight" in repeats


def test_a_repeated_row_of_one_factor_repeats_many_filters(rng):
    start = [np.array([[1, 0], [1, 0.01], [0, 1]]), np.eye(3)]
    learner = AnalysisOperatorLearner([(3, 2), (3, 3)], init=start, max_iter=1, tol=0)
    learner.set_params(solver="averaged_armijo", step_size=1e-9)
    with pytest.warns(ConvergenceWarning, match="3 of the 9 copy another"):
        learner.fit(Oblique(6, 50).random(rng))


@pytest.mark.filterwarnings("error")
def test_an_operator_hidden_in_a_subspace_is_found(rng):
    basis = np.linalg.qr(rng.standard_normal((6, 5))).Q.T
    truth = Oblique(5, 6).normalise(null_space(np.ones((1, 6))))  # the corners of a simplex
    X = cosparse_signals(truth, 3000, 2, 0.01, rng) @ basis
    seen = []
    learner = AnalysisOperatorLearner(random_state=0, callback=lambda _, w: seen.append(w[0]))
    in_span = learner.fit(X).components_ @ basis.T
    assert np.linalg.norm(in_span, axis=1).min() > 0.89
    assert distance(truth, Oblique(5, 6).normalise(in_span)) < 0.01
    assert_array_equal(seen[-1], learner.components_)


@pytest.mark.parametrize("scale", [1e-100, 1, 1e100])
def test_a_direction_that_one_signal_uses_is_not_in_the_null_space(rng, scale):
    X = rng.standard_normal((10_000, 4)) * [1, 1, 0, 0]
    X[1, 2] = 1  # between two signals of the probe
    span, silent = span_and_null_space(scale * X)
    assert_allclose(np.abs(silent), [[0, 0, 0, 1]], atol=1e-9)
    assert_allclose(span.T @ span, np.diag([1, 1, 1, 0]), atol=1e-9)
