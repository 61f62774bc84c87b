import numpy as np
import pytest
from scipy.optimize import brentq

from sclib.manifolds import Oblique
from sclib.penalties import (
    L1,
    ElasticNet,
    KSparse,
    LogSquare,
    LpPower,
    coherence_penalty,
    rank_penalty,
)


def test_values():
    codes = [[3, -4, 0], [0, 2, 0], [0, 0, 0]]
    assert L1(0.5)(codes).tolist() == [3.5, 1, 0]
    assert ElasticNet(0.5, 2)(codes).tolist() == [53.5, 9, 0]
    assert LpPower(2, 2, 3)(codes) == pytest.approx([1000, 64, 0])
    assert LpPower(2, 0.5, 1)([1, -4]) == pytest.approx(18)
    assert LpPower(1, 5000, 1)([3, -4]) == pytest.approx(4)
    assert KSparse(1, 1)(codes).tolist() == [np.inf, 0, 0]


@pytest.mark.parametrize(
    "penalty",
    [L1(0.3), ElasticNet(0.3, 0), ElasticNet(0.3, 2)]
    + [LpPower(0.3, p, q) for p, q in [(0.5, 2), (1, 0.5), (3, 1), (1.2345678, 1 / 3)]],
)
def test_g_bar_is_the_largest_code_within_a_budget(penalty, rng):
    d = 12
    directions = np.vstack([np.eye(d)[0], np.ones(d), rng.standard_normal((30, d))])
    for t in (0.1, 3):
        longest = max(
            brentq(lambda s, a=a, t=t: penalty(s * a) - t, 0, 1e4, xtol=1e-14) * np.abs(a).sum()
            for a in directions
        )
        assert float(penalty.g_bar(t, d)) == pytest.approx(longest)
    assert penalty.g_bar(0, d) == 0


def test_g_bar_of_k_sparse():
    assert KSparse(3, 0.25).g_bar(0.5, 9) == 4
    assert KSparse(5, 0.2).g_bar(2.5, 9) == 10  # 0.2 is a little above 1/5 in binary


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: LpPower(1, 0, 1), "p=0"),
        (lambda: LpPower(1, 1, -2), "q=-2"),
        (lambda: ElasticNet(1, -1), "ridge=-1"),
        (lambda: KSparse(1.5, 0.1), "k=1.5"),
        (lambda: KSparse(2, 0), "kappa=0"),
        (lambda: KSparse(2, 0.51), "at most 1/k"),
        (lambda: L1(1).g_bar(-1, 3), "t=-1"),
        (lambda: L1(1).g_bar(1, 0), "d=0"),
    ],
)
def test_impossible_parameters(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize("weight", [0, -1, np.nan, np.inf, "1", None, True])
def test_l1_refuses_an_impossible_weight(weight):
    with pytest.raises(ValueError, match="weight="):
        L1(weight)


@pytest.mark.parametrize("nu", [0.01, 0.9, 1, 2.5, 500])
def test_log_square_constants_against_a_grid(nu):
    t = np.linspace(-1, 1, 200_001)
    values = np.log1p(nu * t**2)
    assert float(LogSquare(nu).height) == pytest.approx(values.max())
    assert float(LogSquare(nu).slope) == pytest.approx((np.diff(values) / np.diff(t)).max(), 1e-4)


def test_regularisers_against_spectra_and_angles(rng):
    w = Oblique(p=4, d=7).random(rng)
    singular = np.linalg.svd(w, compute_uv=False)
    assert rank_penalty(w) == pytest.approx(-np.log(singular**2 / 7).sum() / (4 * np.log(4)))
    angles = np.arccos((w @ w.T)[np.triu_indices(7, 1)])
    assert coherence_penalty(w) == pytest.approx(-2 * np.log(np.sin(angles)).sum())


def test_degenerate_operators(rng):
    w = Oblique(p=4, d=3).random(rng)
    assert rank_penalty(w) == rank_penalty(np.vstack([w, -w])) == np.inf
    assert coherence_penalty(np.vstack([w, -w[0]])) == np.inf
    assert rank_penalty([[1.0]]) == 0
