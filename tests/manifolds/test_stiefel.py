import numpy as np
import pytest
import sympy as sp
from numpy.testing import assert_allclose
from scipy import integrate, linalg, stats

from sclib.bounds import Lipschitz, hc
from sclib.manifolds import Oblique, Stiefel
from sclib.symbols import d, p


def test_normalise_is_the_polar_factor_at_any_scale(rng):
    rows = rng.standard_normal((3, 5))
    for scale in (1, 1e-300, 1e307):
        assert_allclose(Stiefel(5, 3).normalise(scale * rows), linalg.polar(rows)[0])


def test_random_points_are_uniform(rng):
    # On the sphere in R^3 a coordinate is uniform; an unsigned QR would fail this.
    points = np.array([Stiefel(3, 2).random(rng) for _ in range(1000)])
    for row in (0, 1):
        assert stats.kstest(points[:, row, row], stats.uniform(-1, 2).cdf).pvalue > 1e-4


@pytest.mark.parametrize(("columns", "rows"), [(2, 1), (5, 3), (4, 4)])
def test_tangent_is_an_orthogonal_projection_of_rank_h(rng, columns, rows):
    manifold = Stiefel(columns, rows)
    w = manifold.random(rng)
    basis = np.eye(rows * columns).reshape(-1, rows, columns)
    images = np.array([manifold.tangent(w, vector) for vector in basis])
    assert_allclose(images @ w.T, -w @ images.transpose(0, 2, 1), atol=1e-12)
    projector = images.reshape(len(basis), -1)
    assert_allclose(projector @ projector.T, projector, atol=1e-12)
    assert round(np.trace(projector)) == manifold.cover("row").h


def test_geodesic_solves_the_equation_of_free_motion(rng):
    manifold = Stiefel(5, 3)
    w = manifold.random(rng)
    velocity = manifold.tangent(w, rng.standard_normal((3, 5)))

    def motion(_, state):
        point, speed = state.reshape(2, 3, 5)
        return np.ravel([speed, -speed @ speed.T @ point])

    path = integrate.solve_ivp(motion, (0, -1.5), np.ravel([w, velocity]), rtol=1e-11, atol=1e-12)
    assert_allclose(manifold.geodesic(w, velocity, -1.5).ravel(), path.y[:15, -1], atol=1e-7)
    assert manifold.squared_length(w) == pytest.approx(3)


def test_one_row_moves_as_on_the_sphere(rng):
    w = Stiefel(4, 1).random(rng)
    velocity = Stiefel(4, 1).tangent(w, rng.standard_normal((1, 4)))
    assert_allclose(Stiefel(4, 1).geodesic(w, velocity, 9), Oblique(4, 1).geodesic(w, velocity, 9))


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_round_off_does_not_accumulate(rng, dtype):
    manifold = Stiefel(4, 3)
    w = manifold.random(rng).astype(dtype)
    for _ in range(300):
        w = manifold.geodesic(w, manifold.tangent(w, 5 * w + rng.standard_normal((3, 4))), -0.1)
    assert w.dtype == dtype
    assert_allclose(w @ w.T, np.eye(3), atol=16 * np.finfo(dtype).eps)


def test_covers():
    general = Stiefel(p, d).cover("operator")
    assert general.h.subs({p: 7, d: 4}) == Stiefel(7, 4).cover("row").h == 6 + 5 + 4 + 3
    assert Stiefel(7, 4).cover("frobenius").C == 2 * general.C
    assert Stiefel(1, 1).cover("row").log_size(1) >= sp.log(2)
    assert Stiefel(1, 1).cover("row").h == 1  # the least that the general HC bound allows
    bound = hc(0.5, Lipschitz(0.5, "operator"), Stiefel(3, 1))
    log_size = 2 * np.log(3 * np.pi * np.exp(np.pi) * 10)
    assert bound(100) == pytest.approx(0.5 * np.sqrt((log_size + np.log(40)) / 200) + 0.1)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Stiefel(2, 3), "d=3"),
        (lambda: Stiefel(p, p + 1), "at most p"),
        (lambda: Stiefel(0, 1), "p=0"),
        (lambda: Stiefel(p, 2).random(0), "p=p"),
        (lambda: Stiefel(3, 2).cover("nuclear"), "norm='nuclear'"),
        (lambda: Stiefel(3, 2).normalise([[1, 2, 3], [2, 4, 6]]), "rows of w are linearly"),
        (lambda: Stiefel(3, 2).normalise(np.zeros((2, 3))), "rows of w are linearly"),
        (lambda: Stiefel(3, 2).tangent(np.eye(2, 3), np.eye(3, 2)), "vector has shape"),
        (lambda: Stiefel(3, 2).geodesic(np.eye(2, 3), np.zeros((2, 3)), np.inf), "time=inf"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(ValueError, match=message):
        call()
