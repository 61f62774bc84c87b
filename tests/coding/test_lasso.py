import itertools

import numpy as np
import pytest
from numpy.testing import assert_allclose

from sclib._numerics.least_squares import LeastSquares
from sclib.coding import _lasso, lasso


def enumerated_cost(x, D, weight):
    """Solve the optimality condition for every pattern of signs, and keep the cheapest."""
    costs = [x @ x / 2]
    for pattern in map(np.array, itertools.product([-1, 0, 1], repeat=len(D))):
        if pattern.any():
            atoms = D[pattern != 0]
            code = np.linalg.pinv(atoms @ atoms.T) @ (atoms @ x - weight * pattern[pattern != 0])
            costs.append(((x - code @ atoms) ** 2).sum() / 2 + weight * np.abs(code).sum())
    return min(costs)


def textbook_gap(X, D, weight, codes):
    residual = X - codes @ D
    dual = residual / np.maximum(np.abs(residual @ D.T).max(axis=1, keepdims=True) / weight, 1)
    primal = (residual**2).sum(axis=1) / 2 + weight * np.abs(codes).sum(axis=1)
    return primal - (dual * X - dual**2 / 2).sum(axis=1)


def test_cost_against_enumeration(rng):
    X, D = rng.standard_normal((6, 3)), rng.standard_normal((5, 3))
    assert_allclose(lasso(X, D, 0.2).cost, [enumerated_cost(x, D, 0.2) for x in X])


@pytest.mark.parametrize("weight", [0.3, 0.1, 0.03, 0.01])
@pytest.mark.parametrize("ridge", [0, 1e-15, 1e-6, 0.2])
def test_hard_dictionaries_are_solved_exactly(hard, weight, ridge):
    X, D = hard
    codes = lasso(X, D, weight, ridge=ridge)
    longer = np.hstack([D, np.sqrt(2 * ridge) * np.eye(len(D))])
    padded = np.pad(X, [(0, 0), (0, len(D))])
    cost = ((padded - codes.values @ longer) ** 2).sum(axis=1) / 2
    assert_allclose(codes.cost, cost + weight * np.abs(codes.values).sum(axis=1), rtol=1e-12)
    assert textbook_gap(padded, longer, weight, codes.values).max() < 1e-9
    assert codes.duality_gap.max() < 1e-9


@pytest.mark.parametrize(("stored", "by_qr"), [(0, True), (0, False), (2, False)])
def test_they_are_solved_without_the_whole_gram_matrix_too(hard, stored, by_qr):
    X, D = hard
    values, (cost, gap) = np.zeros((len(X), len(D))), np.empty((2, len(X)))
    kernel = _lasso._ActiveSet(D, stored, 0.01, 0.0, positive=False, by_qr=by_qr)
    kernel(np.array(X, float, order="C"), values, cost, gap)
    assert textbook_gap(X, D, 0.01, values).max() < 1e-9


def test_the_gram_matrix_stops_growing(rng, monkeypatch, peak_memory):
    monkeypatch.setattr(_lasso, "_GRAM_ENTRIES", 100**2)
    X, D = rng.standard_normal((3, 4)), rng.standard_normal((3000, 4))
    assert textbook_gap(X, D, 0.1, lasso(X, D, 0.1).values).max() < 1e-9
    assert peak_memory(lasso, X, D, 0.1) < 8 * 3000**2 / 10


@pytest.mark.parametrize("ridge", [0, 1e-22])
def test_a_dictionary_whose_gram_matrix_is_singular_in_floats(ridge):
    # The second entry is bought from the difference of two atoms that are 1e-7 apart.
    D, x, weight = np.array([[1, 5e-8], [1, -5e-8]]), np.array([0, 1]), 1e-8
    best = (1 - weight / 5e-8) / (5e-8 + ridge / 5e-8)
    assert_allclose(lasso([x], D, weight, ridge=ridge).values, [[best / 2, -best / 2]], rtol=1e-6)


def test_orthonormal_atoms_shrink_each_entry(rng):
    X = rng.standard_normal((5, 3))
    shrunk = np.sign(X) * np.maximum(np.abs(X) - 0.3, 0) / (1 + 2 * 0.25)
    assert_allclose(lasso(X, np.eye(3), 0.3, ridge=0.25).values, shrunk)


def test_a_ridge_shares_the_code_among_more_atoms_than_dimensions():
    assert_allclose(lasso([[2.0]], np.ones((4, 1)), 0.5, ridge=0.5).values, [[0.3] * 4])


@pytest.mark.parametrize("by_qr", [False, True])
def test_the_reported_gap_exposes_a_wrong_code(rng, by_qr):
    X, D = rng.standard_normal((6, 5)), rng.standard_normal((9, 5))
    kernel = _lasso._ActiveSet(D, 9, 0.2, 0.0, positive=False, by_qr=by_qr)
    kernel._problem.lengths[::2] = np.inf  # which bars these atoms
    wrong, (cost, gap) = np.zeros((6, 9)), np.empty((2, 6))
    kernel(X, wrong, cost, gap)
    assert gap.min() > 1e-3
    assert_allclose(gap, textbook_gap(X, D, 0.2, wrong))


def test_a_weight_lost_in_round_off_warns(rng):
    X, D = rng.standard_normal((20, 4)), rng.standard_normal((7, 4))
    with pytest.warns(RuntimeWarning, match="duality_gap"):
        lasso(X, D, 1e-18)


@pytest.mark.parametrize("ridge", [0, 1e-6, 0.2])
def test_a_zero_weight_is_least_squares(hard, ridge):
    X, D = hard
    longer = np.hstack([D, np.sqrt(2 * ridge) * np.eye(len(D))])
    padded = np.pad(X, [(0, 0), (0, len(D))])
    expected = np.linalg.lstsq(longer.T, padded.T)[0].T
    codes, least = lasso(X, D, 0, ridge=ridge), ((padded - expected @ longer) ** 2).sum(axis=1) / 2
    assert_allclose(codes.cost, least, atol=1e-9)
    assert codes.duality_gap.max() < 1e-9
    if ridge:  # which makes the code unique
        assert_allclose(codes.values, expected, atol=1e-8)


def test_under_a_zero_weight_copies_share_and_a_short_atom_counts():
    codes = lasso([[6, 1, 2]], [[1, 0, 0], [-1, 0, 0], [0, 1e-30, 0], [0, 0, 0]], 0)
    assert_allclose(codes.values, [[3, -3, 1e30, 0]], atol=1e-12)
    assert_allclose(codes.cost, 2)


@pytest.mark.parametrize("ridge", [1e-16, 1e-3, 1e16])
def test_ridge_regression_on_atoms_of_very_different_lengths(ridge):
    x, lengths = np.array([1, 2, 3]), np.array([1e-8, 1, 1e8])
    codes, shares = lasso([x], np.diag(lengths), 0, ridge=ridge), 1 / (lengths**2 + 2 * ridge)
    # Round-off is small in the norm that the cost gives to codes, not entry by entry.
    assert np.abs((codes.values - x * lengths * shares) / np.sqrt(shares)).max() < 1e-12
    assert_allclose(codes.cost, ridge * x**2 @ shares)


@pytest.mark.parametrize("ridge", [0, 0.3])
def test_under_a_zero_weight_the_gap_is_what_a_wrong_code_loses(ridge, rng):
    X, D = rng.standard_normal((6, 4)), rng.standard_normal((3, 4))
    spoiled, values, (cost, gap) = LeastSquares(D, ridge), np.zeros((6, 3)), np.empty((2, 6))
    spoiled.to_codes += rng.standard_normal((3, 3))
    spoiled(X, values, cost, gap)
    assert_allclose(gap, cost - lasso(X, D, 0, ridge=ridge).cost)
