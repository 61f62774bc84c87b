"""Smooth atoms that nearly depend on each other, under weights that round-off can swallow."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from sclib.coding import lasso, omp
from sclib.manifolds import Oblique
from sclib.penalties import L1, ElasticNet, KSparse, LpPower, NonNegativeL1

pytestmark = pytest.mark.filterwarnings("ignore:Round-off", "ignore:.*upper estimate")


def bumps(d, p, sharpness):
    distances = np.linspace(0, 1, p) - np.linspace(0, 1, d)[:, None]
    return Oblique(p, d).normalise(np.exp(-sharpness * distances**2))


def random_problem(rng, largest):
    p, d = rng.integers(2, largest, size=2)
    X = np.vstack([np.eye(p)[rng.integers(p, size=3)], Oblique(p, 3).random(rng)])
    return 10 ** rng.uniform(-3, 3) * X, bumps(d, p, 10 ** rng.uniform(-2, 1.5))


def assert_no_worse_than_zero(X, D, codes, penalties):
    zero_costs = (X**2).sum(axis=1) / 2
    assert (codes.cost <= zero_costs * (1 + 1e-12)).all()
    # A cost is only as exact as the sum of a long code's terms.
    noise = 1e-14 * np.abs(codes.values).sum(axis=1) * np.sqrt(zero_costs) + 1e-9 * zero_costs
    costs = ((X - codes.values @ D) ** 2).sum(axis=1) / 2 + penalties
    assert (np.abs(costs - codes.cost) <= noise).all()


def test_a_tiny_weight_does_no_worse_than_a_larger_one():
    D = bumps(24, 12, 2)
    assert (lasso(np.eye(12), D, 1e-9).cost < lasso(np.eye(12), D, 1e-6).cost).all()


@pytest.mark.parametrize("seed", range(4))
def test_the_lasso_and_the_pursuit(seed):
    rng = np.random.default_rng(seed)
    for _ in range(40):
        X, D = random_problem(rng, 40)
        weight = rng.choice([0, 10 ** rng.uniform(-18, -5)], p=[0.2, 0.8])
        ridge = rng.choice([0, 10 ** rng.uniform(-30, -8)])
        codes = lasso(X, D, weight, ridge=ridge, positive=bool(rng.integers(2)))
        penalties = (weight * np.abs(codes.values) + ridge * codes.values**2).sum(axis=1)
        assert_no_worse_than_zero(X, D, codes, penalties)
        assert (codes.duality_gap >= 0).all()
        assert_no_worse_than_zero(X, D, omp(X, D, rule=rng.choice(["correlation", "residual"])), 0)


@pytest.mark.parametrize(
    "penalty",
    [
        L1(1e-10),
        NonNegativeL1(1e-10),
        ElasticNet(1e-12, 1e-20),
        LpPower(1e-10, 1.5, 2),
        LpPower(1e-10, 0.5, 1),
        KSparse(2, 1e-9),
    ],
    ids=repr,
)
def test_each_penalty(rng, penalty):
    for _ in range(4):
        X, D = random_problem(rng, 7)
        codes = penalty.best_codes(X, D)
        assert_no_worse_than_zero(X, D, codes, penalty(codes.values))


def test_a_ruined_attempt_neither_wins_nor_certifies(monkeypatch):
    def ruined(self, signals, values, cost, gap):
        values[:] = 1e100
        cost[:] = [8e138, np.nan]
        gap[:] = [1e130, np.nan]

    monkeypatch.setattr("sclib.coding._lasso._ActiveSet.__call__", ruined)
    codes = lasso([[1, 0], [0, 2]], np.eye(2), 0.1)
    assert not codes.values.any()
    assert_allclose([codes.cost, codes.duality_gap], [[0.5, 2]] * 2)
