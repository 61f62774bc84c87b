from functools import reduce

import numpy as np
import pytest
from numpy.testing import assert_allclose

from sclib.models import Analysis

SHAPES = [[(19, 5)], [(4, 3), (7, 5)], [(3, 2), (4, 3), (5, 4)]]


def twin_losses(factors, X, nu):
    return np.log1p(nu * (X @ reduce(np.kron, factors).T) ** 2).sum(axis=1)


def twin_cost(factors, X):
    total = twin_losses(factors, X, 20).mean()
    for w in factors:
        d, p = w.shape
        total -= 3 * np.linalg.slogdet(w.T @ w / d).logabsdet / (p * np.log(p))
        total -= 0.7 * np.log(1 - np.triu(w @ w.T, 1) ** 2).sum()
    return total


@pytest.mark.parametrize("shapes", SHAPES)
@pytest.mark.parametrize("scale", [0, 1e-8, 1, 255, 1e8, 1e100])
def test_losses_against_the_kronecker_matrix(rng, shapes, scale):
    model = Analysis(shapes, nu=20)
    w, X = model.manifold.random(rng), scale * rng.standard_normal((1100, model.p))
    assert_allclose(model.losses(w, X), twin_losses(w, X, 20), rtol=1e-10)


def test_one_factor_may_come_bare_or_as_lists(rng):
    model, X = Analysis([(4, 3)]), rng.standard_normal((5, 3))
    [w] = model.manifold.random(rng)
    for form in [w, [w], (w,), w.tolist(), [w.tolist()], np.asfortranarray(w), w[None]]:
        assert_allclose(model.losses(form, X), twin_losses([w], X, 500))


@pytest.mark.parametrize("shapes", SHAPES)
def test_training_cost_and_its_gradient_against_numpy(rng, shapes):
    model = Analysis(shapes, nu=20)
    cost, w = model.training_cost(3, 0.7), model.manifold.random(rng)
    X, direction = rng.standard_normal((30, model.p)), model.manifold.random(rng)
    value, gradients = cost.value_and_gradient(w, X)
    assert value == pytest.approx(twin_cost(w, X)) == cost.value(w, X)
    for index, gradient in enumerate(gradients):
        ahead, behind = (
            twin_cost([*w[:index], w[index] + step * direction[index], *w[index + 1 :]], X)
            for step in (1e-7, -1e-7)
        )
        assert (gradient * direction[index]).sum() == pytest.approx((ahead - behind) / 2e-7, 1e-4)


def test_float32_does_not_overflow_on_pixels(rng):
    model = Analysis([(8, 3), (8, 4)], nu=20)
    w, X = model.manifold.random(rng), 255 * rng.random((50, 12))
    value, gradients = model.training_cost(3, 0.7).value_and_gradient(w, np.float32(X))
    assert value == pytest.approx(twin_cost(w, X), rel=1e-4)
    assert gradients[0].dtype == np.float32


@pytest.mark.parametrize(("shape", "remedy"), [((2, 3), "rank_weight=0"), ((2, 1), "coherence_")])
def test_a_regulariser_that_must_be_infinite_is_refused(shape, remedy):
    with pytest.raises(ValueError, match=remedy):
        Analysis([shape]).training_cost(1, 1)
