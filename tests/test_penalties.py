import numpy as np
import pytest

from sclib.manifolds import Oblique
from sclib.penalties import L1, LogSquare, coherence_penalty, rank_penalty


def test_l1():
    assert L1(0.5)([[1, -3], [0, 2]]).tolist() == [2, 1]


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
