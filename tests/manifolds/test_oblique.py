import numpy as np
import pytest
import sympy as sp
from numpy.testing import assert_allclose
from scipy.linalg import expm

from sclib.manifolds import Oblique, Product


def test_geodesic_is_a_rotation_of_each_row(rng):
    manifold = Oblique(p=5, d=3)
    w, vector = manifold.random(rng), rng.standard_normal((3, 5))
    tangent = manifold.tangent(w, vector)
    assert_allclose(tangent, vector - (w * vector).sum(axis=1, keepdims=True) * w)
    tangent[1] = 0
    pairs = zip(w, tangent, strict=True)
    rotated = [expm(-2.5 * (np.outer(g, x) - np.outer(x, g))) @ x for x, g in pairs]
    assert_allclose(manifold.geodesic(w, tangent, -2.5), rotated, atol=1e-12)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_round_off_does_not_accumulate(rng, dtype):
    manifold = Oblique(p=4, d=3)
    w = manifold.random(rng).astype(dtype)
    for _ in range(500):  # a radial gradient is what makes the errors grow
        w = manifold.geodesic(w, manifold.tangent(w, 5 * w + 0.1), -0.1)
    assert w.dtype == dtype
    assert_allclose(np.linalg.norm(w, axis=1), 1, atol=4 * np.finfo(dtype).eps)


def test_product_acts_on_each_factor(rng):
    first, second = Oblique(2, 3), Oblique(5, 4)
    product = Product([first, second])
    w = product.random(rng)
    tangent = product.tangent(w, product.random(rng))
    assert_allclose(product.geodesic(w, tangent, 0.3)[1], second.geodesic(w[1], tangent[1], 0.3))
    assert product.squared_length(w) == pytest.approx(3 + 4)
    assert product.gaussian_width() == 3 * sp.sqrt(2) + 4 * sp.sqrt(5)


def test_covers_depend_on_the_norm():
    product = Product([Oblique(2, 3), Oblique(5, 6)])
    assert (product.cover("row").C, product.cover("row").h) == (3, 36)
    assert (product.cover("frobenius").C, product.cover("frobenius").h) == (9, 36)
    assert Oblique(2, 4).cover("operator").C == 6  # equal rows attain the Frobenius norm
    assert Oblique(2, 4).cover("frobenius").log_size(0.5) == 8 * sp.log(12)


def test_normalise_survives_extreme_scales():
    rows = Oblique(2, 2).normalise([[3e200, 4e200], [3e-200, 4e-200]])
    assert_allclose(rows, [[0.6, 0.8]] * 2)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Oblique(0, 2), "p=0"),
        (lambda: Oblique(2, 2.5), "d=2.5"),
        (lambda: Oblique(2, 3).cover("spectral"), "norm='spectral'"),
        (lambda: Oblique(2, 3).cover("row").log_size(1.9), "eps=1.9"),
        (lambda: Oblique(2, 3).tangent([[1, 0]] * 3, np.ones((2, 3))), "vector has shape"),
        (lambda: Oblique(2, 2).normalise([[1, 0], [0, 0]]), "row 1 of w is zero"),
        (lambda: Product([]), "factors"),
        (lambda: Product([Oblique(2, 2)] * 2).normalise([np.eye(2)]), "list of 2"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(ValueError, match=message):
        call()
