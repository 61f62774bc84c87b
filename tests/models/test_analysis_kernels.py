"""The vector kernels against NumPy, at sizes that leave every kind of remainder."""

from functools import reduce

import numpy as np
import pytest
from numpy.testing import assert_allclose

from sclib.models import Analysis

SHAPES = [
    [(1, 1)],
    [(37, 33)],
    [(70, 6)],
    [(9, 7), (3, 3)],
    [(20, 17), (2, 2)],
    [(2, 2), (1, 1), (6, 5), (3, 2)],
]


def twin(factors, X):
    W = reduce(np.kron, factors)
    responses, gradients = X @ W.T, []
    value = np.log1p(20 * responses**2).sum() / len(X)
    whole = (40 * responses / (1 + 20 * responses**2)).T @ X / len(X)
    for index, w in enumerate(factors):
        (d, p), cosines = w.shape, w @ w.T * (1 - np.eye(len(w)))
        units = np.eye(d * p).reshape(-1, d, p)
        moved = (reduce(np.kron, [*factors[:index], e, *factors[index + 1 :]]) for e in units)
        gradient = np.reshape([np.vdot(whole, change) for change in moved], (d, p))
        value -= 0.35 * np.log(1 - cosines**2).sum()
        gradient += 1.4 * (cosines / (1 - cosines**2)) @ w
        if p > 1:
            value -= 3 * np.linalg.slogdet(w.T @ w / d).logabsdet / (p * np.log(p))
            gradient -= 6 * np.linalg.pinv(w).T / (p * np.log(p))
        gradients.append(gradient)
    return value, gradients


def compare(shapes, n, dtype, scale, rng):
    model, tolerance = Analysis(shapes, nu=20), 2e-3 if dtype == np.float32 else 1e-9
    # Nearly orthonormal columns keep float32's own round-off out of the comparison.
    w = model.manifold.normalise([np.linalg.qr(rng.standard_normal(s)).Q for s in shapes])
    w, X = [f.astype(dtype) for f in w], (scale * rng.standard_normal((n, model.p))).astype(dtype)
    cost = model.training_cost(3, 0.7)
    value, gradients = cost.value_and_gradient(w, X)
    expected, slopes = twin([f.astype(float) for f in w], X.astype(float))
    assert_allclose([value, cost.value(w, X)], expected, rtol=tolerance / 20, atol=1e-6)
    if scale < 1000:  # beyond that, the few responses near zero decide the gradient
        for ours, theirs in zip(gradients, slopes, strict=True):
            assert_allclose(ours, theirs, atol=tolerance * np.abs(theirs).max())


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("n", [1, 18, 129, 703])
@pytest.mark.parametrize("shapes", SHAPES)
def test_cost_and_gradient(rng, shapes, n, dtype):
    compare(shapes, n, dtype, 0.3, rng)


@pytest.mark.parametrize(
    ("dtype", "scale"), [(np.float32, 1e4), (np.float32, 1e25), (np.float64, 1e90)]
)
def test_products_that_overflow(rng, dtype, scale):
    compare([(9, 7), (3, 3)], 200, dtype, scale, rng)
