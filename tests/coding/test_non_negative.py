"""Non-negative codes, against SciPy, scikit-learn and the optimality conditions."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import nnls
from sklearn.linear_model import Lasso

from sclib.coding import _lasso, lasso


@pytest.mark.parametrize(("p", "d"), [(12, 5), (5, 12), (3, 40)])
@pytest.mark.parametrize("scale", [1e-9, 1, 1e9])
def test_without_a_weight_it_is_scipys_nnls(p, d, scale, rng):
    X = scale * rng.standard_normal((200, p))
    for D in rng.standard_normal((d, p)), rng.uniform(size=(d, p)):
        codes = lasso(X, D, 0, positive=True)
        expected = [nnls(D.T, x)[1] ** 2 / 2 for x in X]
        assert_allclose(codes.cost, expected, atol=1e-12 * scale**2)
        assert codes.values.min() >= 0 and codes.duality_gap.max() < 1e-11 * scale**2


def test_with_a_weight_it_is_scikit_learns_positive_lasso(rng):
    X = rng.standard_normal((20, 9))
    D = rng.standard_normal((6, 9))
    theirs = Lasso(0.4 / 9, fit_intercept=False, positive=True, tol=1e-14, max_iter=10**5)
    assert_allclose(lasso(X, D, 0.4, positive=True).values, theirs.fit(D.T, X.T).coef_, atol=1e-9)


@pytest.mark.parametrize("weight", [0, 0.01, 0.3])
@pytest.mark.parametrize("ridge", [0, 0.2])
@pytest.mark.filterwarnings("error")
def test_hard_dictionaries_meet_the_optimality_conditions(hard, weight, ridge):
    X, D = hard
    codes = lasso(X, D, weight, ridge=ridge, positive=True)
    slopes = weight + 2 * ridge * codes.values - (X - codes.values @ D) @ D.T
    assert codes.values.min() >= 0 and slopes.min() > -1e-9
    assert np.abs(slopes[codes.values > 0]).max() < 1e-9
    assert codes.duality_gap.max() < 1e-9
    assert_array_equal(lasso(X, D, weight, ridge=ridge, positive=True, n_jobs=2).cost, codes.cost)


@pytest.mark.parametrize("weight", [0.0, 0.2])
def test_the_gap_covers_the_excess_of_a_wrong_code(weight, rng):
    X = rng.standard_normal((50, 6))
    D = rng.standard_normal((4, 6))
    right = lasso(X, D, weight, positive=True)
    kernel = _lasso._ActiveSet(D, 4, float(weight), 0.0, positive=True, by_qr=False)
    kernel._problem.lengths[0] = np.nan  # which bars this atom
    costs, gaps = np.empty((2, 50))
    kernel(X, np.zeros((50, 4)), costs, gaps)
    assert np.any(costs > right.cost + 0.01) and np.all(costs - gaps <= right.cost + 1e-12)


@pytest.mark.filterwarnings("error")
def test_an_exact_fit_by_many_atoms_raises_no_warning(rng):
    for d, p in [(20, 8)] * 20 + [(128, 64)] * 3:
        lasso(rng.standard_normal((200, p)), rng.standard_normal((d, p)), 0, positive=True)


@pytest.mark.filterwarnings("ignore:Round-off kept the lasso")
@pytest.mark.parametrize("smallest", [1e-4, 1e-6, 1e-9, 1e-11])
def test_nearly_dependent_atoms_of_any_sign_get_an_honest_gap(smallest, rng):
    """The best codes are then huge. They may be missed, but the gap must say so."""
    for d, p in [(3, 2), (4, 3), (6, 3), (20, 8)] * 25:
        left, _, right = np.linalg.svd(rng.standard_normal((d, p)), full_matrices=False)
        D = left * np.geomspace(1, smallest, p) @ right
        X = rng.standard_normal((10, p))
        codes = lasso(X, D, 0, positive=True)
        by_scipy = np.array([nnls(D.T, x, maxiter=10_000)[0] for x in X])
        their_cost = ((X - by_scipy @ D) ** 2).sum(axis=1) / 2
        assert np.all(codes.cost <= (X**2).sum(axis=1) / 2 * (1 + 1e-12))
        if smallest >= 1e-9:
            assert np.all(codes.cost - codes.duality_gap <= their_cost + 1e-6)
