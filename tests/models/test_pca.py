import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from sclib import measure
from sclib.models import PCA


def distances(D, X):
    return ((X - np.linalg.lstsq(D.T, X.T)[0].T @ D) ** 2).sum(axis=1) / 2


def test_the_loss_depends_only_on_the_span(rng):
    X, D = rng.standard_normal((2500, 6)), rng.standard_normal((3, 6))
    assert_allclose(PCA(6, 3).losses(D, X), distances(D, X))
    assert_allclose(PCA(6, 3).losses(D * [[1e-200], [1], [1e200]], X), distances(D, X))
    assert_allclose(PCA(6, 3).losses([D[0], 2 * D[0], 0 * D[0]], X), distances(D[:1], X))
    assert_allclose(PCA(6, 3).losses(0 * D, X), (X**2).sum(axis=1) / 2)


def test_the_gradient_off_the_manifold(rng):
    X, (D, move) = rng.standard_normal((2500, 6)), rng.standard_normal((2, 3, 6))
    slope = (distances(D + 1e-6 * move, X) - distances(D - 1e-6 * move, X)).mean() / 2e-6
    assert np.vdot(PCA(6, 3).loss_and_gradient(D, X)[1], move) == pytest.approx(slope, rel=1e-6)


def test_a_small_residual_survives_a_large_offset():
    X = np.array([[1e6, 1e-3]], dtype=np.float32)
    assert PCA(2, 1).losses([[1, 0]], X)[0] == pytest.approx(5e-7, rel=1e-6)


def test_the_gap_of_float32_data_with_a_large_offset(rng):
    """The mean is the same in both samples, so the offset cancels from the gap exactly."""
    spreads = np.float32([[0, 3, 0], [0, 0, 1]])
    X, fresh = (np.vstack([one, -one] * k) for one, k in [(spreads[:1], 1), (spreads[1:], 10)])
    gap = measure.uniform_gap(PCA(3, 1), X + np.float32(1e5), fresh + np.float32(1e5), rng)
    assert gap.value == pytest.approx(9 / 2, abs=1e-4)  # along the third axis, X alone loses
    assert_allclose(np.abs(gap.w), [[0, 0, 1]], atol=1e-4)


def test_all_the_components_leave_no_gap(rng):
    X, model = rng.standard_normal((55, 3)), PCA(3, 3)
    assert measure.uniform_gap(model, X[:5], X[5:], rng).value < 1e-25
    assert model.subgaussian_bound(1)(10) == 0
    assert all((bound(10) > 0) == (key != "best") for key, bound in PCA(1, 1).bounds().items())


def test_bounds_grow_with_the_square_of_the_radius():
    unit, wide = PCA(7, 3).bounds(), PCA(7, 3, radius=5).bounds()
    assert [wide[key](400) for key in unit] == pytest.approx([25 * b(400) for b in unit.values()])


@pytest.mark.parametrize("delta", [0.5, 0.05, 1e-12])
def test_the_subgaussian_bound_against_an_exact_quantile(delta):
    """For |x|^2 exponential with mean 3, along one axis, the gap is half a centred gamma mean."""
    sizes, bound = np.array([1, 10, 1000, 10**6]), PCA(2, 1, radius=9).subgaussian_bound(3)
    quantiles = 1.5 * (stats.gamma.isf(delta / 2, sizes) / sizes - 1)
    assert np.all((quantiles < bound(sizes, delta)) & (bound(sizes, delta) < 15 * quantiles))
    assert bound.trivial == np.inf


def test_overflow_is_refused(rng):
    with pytest.raises(ValueError, match="overflow"):
        PCA(2, 1).losses([[1, 0]], [[0, 1e200]])
    with pytest.raises(ValueError, match="overflow"):
        measure.uniform_gap(PCA(2, 1), [[0, 1e200]], np.ones((10, 2)), rng)
