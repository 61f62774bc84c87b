import itertools

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.linalg import hadamard

from sclib import coding
from sclib.coding import lasso
from sclib.manifolds import Oblique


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


@pytest.mark.parametrize("weight", [0.3, 0.01])
@pytest.mark.parametrize("kind", ["random", "repeated", "dependent", "near", "two bases", "zero"])
def test_hard_dictionaries_are_solved_exactly(rng, kind, weight):
    base = Oblique(p=8, d=6).random(rng)
    D = {
        "random": Oblique(p=8, d=30).random(rng),
        "repeated": np.vstack([base, base, -base]),
        "dependent": np.vstack([base, base[:3] + base[3:], (base[:3] + base[3:]) / 2]),
        "near": np.vstack([base + s * rng.standard_normal((6, 8)) for s in (0, 1e-6, 1e-11)]),
        "two bases": np.vstack([np.eye(8), hadamard(8) / np.sqrt(8)]),
        "zero": np.vstack([base, np.zeros(8)]),
    }[kind]
    X = np.vstack([rng.standard_normal((600, 8)), rng.integers(-1, 2, (600, 8)), np.zeros(8)])
    codes = lasso(X, D, weight)
    assert textbook_gap(X, D, weight, codes.values).max() < 1e-9
    assert codes.duality_gap.max() < 1e-9


def test_the_reported_gap_exposes_a_wrong_code(rng):
    X, D, wrong = (rng.standard_normal(shape) for shape in [(6, 3), (5, 3), (6, 5)])
    assert_allclose(coding._certify(X, D, 0.2, wrong)[1], textbook_gap(X, D, 0.2, wrong))


@pytest.mark.parametrize("scale", [1e-8, 1e8])
def test_codes_scale_with_the_signal(rng, scale):
    X, D = rng.standard_normal((20, 4)), rng.standard_normal((7, 4))
    assert_allclose(lasso(scale * X, D, scale * 0.1).values / scale, lasso(X, D, 0.1).values)


def test_odd_arrays_give_the_clean_result(rng):
    X, D = rng.integers(-5, 5, (9, 4)), rng.integers(-5, 5, (6, 4))
    clean, frozen = lasso(X.astype(float), D.astype(float), 1).values, X.astype(float)
    frozen.flags.writeable = False
    for odd in [X, X.tolist(), np.float32(X), np.asfortranarray(frozen), frozen]:
        assert_array_equal(lasso(odd, D, 1).values, clean)


@pytest.mark.parametrize(
    ("X", "weight", "message"),
    [
        ([[1, np.nan]], 1, "X contains NaN"),
        ([[1, 2, 3]], 1, "X has shape"),
        ([1, 2], 1, "X has shape"),
        (np.empty((0, 2)), 1, "X is empty"),
        ([[1j, 0]], 1, "real numbers"),
        ([["1", "2"]], 1, "real numbers"),
        ([[1, 2], [3]], 1, "real numbers"),
        (np.ma.masked_equal([[1, 2]], 2), 1, "masked"),
        ([[1, 2]], -1, "weight=-1"),
    ],
)
def test_refusals(X, weight, message):
    with pytest.raises(ValueError, match=message):
        lasso(X, np.eye(2), weight)
