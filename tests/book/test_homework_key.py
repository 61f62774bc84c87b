"""The key to the calculations is in closed form. Here the library, or a search, finds it again."""

from types import SimpleNamespace

import numpy as np
import pytest
from homework.problems import PROBLEMS, draw_problem
from scipy import optimize, stats

from sclib import measure, recovery
from sclib.coding import lasso
from sclib.manifolds import Oblique
from sclib.models import PCA, Analysis, Dictionary, KMeans, Supervised
from sclib.optim import AveragedArmijo
from sclib.penalties import L1, ElasticNet, KSparse
from sclib.symbols import delta, eps, n, r


def atoms(g, **more):
    return Dictionary(g.p, g.d, L1(g.lam), **more)


def candidate(model, name):
    return model.bounds()["best"].candidates[name]


def at_angles(*degrees):
    return np.column_stack([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])


def gap_of_counts(g):
    sample = np.repeat(np.eye(4), [g.k1, g.k2, g.k3, g.k4], axis=0)
    return measure.uniform_gap(PCA(4, 1), sample, np.eye(4), rng=0).value


def moved_product(g):
    def turned(rows, distance):
        start = np.tile([1.0, 0], (rows, 1))
        end = start.copy()
        end[0] = at_angles(np.degrees(2 * np.arcsin(distance / 2)))
        return start, end

    before, after = map(np.kron, turned(g.d1, g.a), turned(g.d2, g.b))
    return np.linalg.norm(before - after)


def first_coefficient(g):
    D = at_angles(0, np.degrees(np.arccos(g.c)))
    x = np.linalg.solve(D, [g.z1, g.z2])
    assert np.linalg.norm(x) <= 1
    return lasso([x], D, g.lam, ridge=g.rho).values[0, 0]


def determinant_ratio(g):
    before, after = at_angles(0, 0, g.tilt), at_angles(0, 0, g.tilt, 90)
    return np.linalg.det(after.T @ after) / np.linalg.det(before.T @ before)


def excess_of_turn(g):
    missed = at_angles(g.angle + 90)[0]
    return (missed**2 @ [g.large, g.small] - g.small) / 2


def best_step(g):
    def log_bound(log_step):
        return np.log(g.R**2 / (2 * np.exp(log_step) * g.t) + np.exp(log_step) * g.K**2 / 2)

    return np.exp(optimize.minimize_scalar(log_bound).x)


SECOND_WAY = {
    "1a": lambda g: Dictionary(3, 3, L1(g.lam)).losses(np.eye(3), [[g.x1, g.x2, g.x3]])[0],
    "1b": lambda g: stats.binom(g.n, 0.5).std() / 2 / g.n,
    "2b": lambda g: sum(pattern.bit_count() <= g.k for pattern in range(2**g.few)),
    "3a": best_step,
    "4b": lambda g: optimize.brentq(
        lambda size: 2 * g.N * np.exp(-2 * size * (g.eta / g.b) ** 2) - g.delta, 1, 1e9
    ),
    "5a": lambda g: next(k for k in range(2, 999) if abs(np.exp(1j * np.pi / k) - 1) <= g.fine),
    "6c": lambda g: (g.wide + g.high) * stats.norm.expect(lambda z: z, lb=0),
    "7b": lambda g: 2 * float(atoms(g).lipschitz("row").constant) * g.eps,
    "8c": lambda g: atoms(g).bounds()["mr"].sample_size(g.eta, g.delta),
    "9a": lambda g: Dictionary(9, g.d, ElasticNet(g.lam, g.rho), g.R).lipschitz("row").constant,
    "9c": lambda g: Dictionary(9, g.d, KSparse(2, (1 - g.mu) / 2), g.R).lipschitz("row").constant,
    "11a": gap_of_counts,
    "11b": lambda g: PCA(g.p, g.d).bounds()["hc"](g.n, g.delta),
    "11c": lambda g: PCA(g.p, g.d).bounds()["mr"].sample_size(g.eta, g.delta),
    "12a": lambda g: Analysis([(g.d, g.p)], g.nu, g.R).loss_range,
    "12b": lambda g: Analysis([(g.d, g.p)], g.nu, g.R).lipschitz("frobenius").constant,
    "12c": lambda g: g.d * Analysis([(1, g.p)], g.nu, g.R).bounds()["hc"](g.n, g.delta),
    "13b": moved_product,
    "13c": lambda g: Analysis([(g.d1, g.p1), (g.d2, g.p2)], g.nu).bounds()["hc"](g.n, g.delta),
    "14a": first_coefficient,
    "14b": lambda g: Supervised(4, 3, g.m, ElasticNet(g.lam, g.rho), label_radius=g.Y).loss_range,
    "15a": lambda g: Oblique(2, 1).geodesic([[1, 0]], [[0, -g.g2]], g.a)[0, 1],
    "15b": lambda g: Oblique(2, 1).normalise([[1, -g.a * g.g2]])[0, 1],
    "15c": lambda g: (
        AveragedArmijo(1, g.beta, 0.4321).search(lambda a: (1 - g.k * a) ** 2, 1, 2 * g.k, []).size
    ),
    "16a": lambda g: recovery.distance(np.eye(2), at_angles(g.first, g.second)),
    "16c": determinant_ratio,
    "17a": lambda g: candidate(Analysis([(g.d, g.p)], g.nu), "contraction")(g.n, g.delta),
    "17c": lambda g: candidate(Analysis([(g.d, g.p)], g.nu), "chain").expr.subs(
        {n: g.n, delta: g.delta, eps: g.eps, r: g.r}
    ),
    "18c": lambda g: candidate(PCA(g.p, g.d), "joint_moment")(g.n, g.delta),
    "19a": lambda g: np.log(g.N) - stats.entropy([g.m, *[1] * g.m]),
    "20a": excess_of_turn,
    "20c": lambda g: PCA(g.p, g.d).excess_lower_bound()(g.n),
    "21b": lambda g: KMeans(g.p, g.d, g.R).loss_range,
    "21c": lambda g: candidate(KMeans(g.p, g.d, g.R), "dimension_free").sample_size(g.eta, g.delta),
    "23b": lambda g: optimize.brentq(
        lambda weight: 2 * g.d * np.exp(-((weight / g.sigma) ** 2) / 2) - g.delta, 0, 1e3
    ),
}


@pytest.mark.parametrize("name", SECOND_WAY)
@pytest.mark.slow
def test_another_way_gives_the_key(name):
    for seed in range(3):
        problem = draw_problem(int(name[:-1]), seed)
        key = problem.parts["abc".index(name[-1])].value
        assert float(SECOND_WAY[name](SimpleNamespace(**problem.given))) == pytest.approx(key, 1e-4)


@pytest.mark.parametrize("chapter", range(1, 24))
def test_every_answer_is_a_plain_number_that_changes_with_the_seed(chapter):
    assert len(PROBLEMS) == 23
    drawn = [draw_problem(chapter, seed) for seed in range(200)]
    values = np.array([[part.value for part in problem.parts] for problem in drawn])
    assert np.isfinite(values).all() and (np.abs(values) > 1e-12).all()
    for answers in values.T:
        assert np.isclose(answers[:, None], answers, rtol=1e-3, atol=0).mean() < 0.1
    text = " ".join([drawn[0].text, *(part.text for part in drawn[0].parts)])
    assert all(f"@{name}" in text for name in drawn[0].given)
