import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import orthogonal_mp

from sclib.coding import omp
from sclib.manifolds import Oblique

each_rule = pytest.mark.parametrize("rule", ["correlation", "residual"])


def refit(x, D, support):
    code = np.zeros(len(D))
    code[support] = np.linalg.lstsq(D[support].T, x)[0]
    return code


def pursuit(x, D, steps, rule):
    support, code = [], np.zeros(len(D))
    for _ in range(steps):
        if rule == "correlation":
            scores = np.abs(D @ (x - code @ D)) / np.linalg.norm(D, axis=1)
        else:
            scores = [-np.linalg.norm(x - refit(x, D, [*support, j]) @ D) for j in range(len(D))]
        support.append(np.argmax(scores))
        code = refit(x, D, support)
    return code


@each_rule
@pytest.mark.parametrize("coherence", [0, 30])
def test_against_a_numpy_twin(rng, rule, coherence):
    X = rng.standard_normal((15, 9))
    D = (rng.standard_normal((13, 9)) + coherence) * rng.uniform(0.1, 10, (13, 1))
    codes = omp(X, D, 6, rule=rule)
    assert_allclose(codes.values, [pursuit(x, D, 6, rule) for x in X])
    assert_allclose(codes.cost, ((X - codes.values @ D) ** 2).sum(axis=1) / 2)
    assert codes.duality_gap is None


def test_the_default_rule_is_scikit_learns(rng):
    X, D = rng.standard_normal((40, 9)), Oblique(p=9, d=13).random(rng)
    assert_allclose(omp(X, D, 4).values, orthogonal_mp(D.T, X.T, n_nonzero_coefs=4).T)
    assert_allclose(omp(X, D, max_residual=1.5).values, stopped_at(X, D, 1.5, "correlation"))
    assert not np.allclose(omp(X, D, 4).values, omp(X, D, 4, rule="residual").values)


def stopped_at(X, D, length, rule, most=9):
    paths = [np.zeros((len(X), len(D)))] + [
        omp(X, D, k, rule=rule).values for k in range(1, most + 1)
    ]
    done = np.linalg.norm(X - np.array(paths) @ D, axis=2) <= length
    done[-1] = True
    return np.array(paths)[done.argmax(axis=0), np.arange(len(X))]


@each_rule
def test_the_first_stopping_rule_that_is_met_wins(rng, rule):
    X, D = rng.standard_normal((200, 9)), Oblique(p=9, d=13).random(rng)
    both = omp(X, D, 2, max_residual=2, rule=rule).values
    assert_allclose(both, stopped_at(X, D, 2, rule, most=2))
    assert set(np.count_nonzero(both, axis=1)) == {0, 1, 2}


@each_rule
def test_without_a_stopping_rule_it_projects_on_the_span(hard, rule):
    X, D = hard
    codes = omp(X, D, rule=rule)
    residuals = X - codes.values @ D
    assert np.abs(residuals @ D.T).max() < 1e-14 * np.abs(codes.values).max() + 1e-9
    assert np.count_nonzero(codes.values, axis=1).max() <= np.linalg.matrix_rank(D)


@each_rule
def test_the_cost_is_that_of_the_code_on_very_coherent_atoms(rng, rule):
    D = np.exp(-(np.subtract.outer(np.linspace(0, 1, 192), np.linspace(0, 1, 64)) ** 2) / 0.05)
    X = rng.choice([-1, 1], (50, 64)) / 8
    codes = omp(X, D, 32, rule=rule)
    assert_allclose(codes.cost, ((X - codes.values @ D) ** 2).sum(axis=1) / 2, rtol=1e-6)
    assert (codes.cost < omp(X, D, 4, rule=rule).cost).all()


@each_rule
@pytest.mark.parametrize("scale", [1e-8, 1, 1e8])
def test_it_stops_once_the_fit_is_exact(rng, rule, scale):
    D, truth = Oblique(p=40, d=50).random(rng), np.zeros(50)
    truth[[3, 17]] = scale, -1e-9 * scale
    assert_allclose(omp([truth @ D], D, 10, rule=rule).values, [truth], rtol=1e-5)


@each_rule
def test_a_signal_whose_squares_underflow_is_coded_beside_others(rule):
    X = np.multiply.outer([1, 1e-200, 0], [3, 1, 2])
    assert_allclose(omp(X, np.eye(3), 2, rule=rule).values, X * [1, 0, 1])
    assert_allclose(omp(X[1:], np.eye(3), max_residual=3e-200).values, X[1:] * [1, 0, 0])
