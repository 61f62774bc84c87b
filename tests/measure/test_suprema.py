import itertools

import numpy as np
import pytest

from sclib import measure, symbols
from sclib._numerics.weighted_loss import WeightedLoss
from sclib.manifolds import Oblique
from sclib.models import PCA, Analysis, Dictionary, Supervised
from sclib.penalties import L1, ElasticNet

ANGLES = np.linspace(0, np.pi, 4001)
CIRCLE = np.column_stack([np.cos(ANGLES), np.sin(ANGLES)])
# Each model on the plane, with the losses of its extreme members as a function of their responses.
PLANAR = [
    (Analysis([(3, 2)], nu=20), lambda t: 3 * np.log1p(20 * t**2)),
    (Dictionary(2, 1, L1(0.3)), lambda t: 0.5 - 0.5 * np.maximum(np.abs(t) - 0.3, 0) ** 2),
]

BEYOND_THE_RADIUS = pytest.mark.filterwarnings("ignore:A signal has length")


@pytest.mark.parametrize(("model", "loss"), PLANAR)
def test_gap_against_a_grid(rng, model, loss):
    X, fresh = Oblique(2, 15).random(rng), Oblique(2, 150).random(rng)
    on_grid = np.abs(loss(X @ CIRCLE.T).mean(axis=0) - loss(fresh @ CIRCLE.T).mean(axis=0)).max()
    gap = measure.uniform_gap(model, X, fresh, rng)
    assert gap.value == pytest.approx(on_grid, rel=1e-4)
    assert gap.kind == "lower"
    at_w = model.losses(gap.w, X).mean() - model.losses(gap.w, fresh).mean()
    assert gap.value == pytest.approx(abs(at_w))


@pytest.mark.parametrize("shapes", [[(5, 6)], [(3, 2), (4, 3)]])
@pytest.mark.parametrize("ones", [2, 8])
def test_gap_of_either_sign_on_a_two_point_law(rng, shapes, ones):
    X, fresh = np.zeros((10, 6)), np.zeros((100, 6))
    X[:ones, 0] = fresh[:50, 0] = 1
    model = Analysis(shapes)
    gap = measure.uniform_gap(model, X, fresh, rng)
    assert gap.value == pytest.approx(model.d * np.log(501) * 0.3, rel=1e-6)


@pytest.mark.slow
def test_rademacher_against_every_pattern_of_signs(rng):
    (model, loss), X = PLANAR[0], Oblique(2, 7).random(rng)
    signs = np.array(list(itertools.product([-1, 1], repeat=7)))
    exact = (signs @ loss(X @ CIRCLE.T)).max(axis=1).mean() / 7
    estimate = measure.rademacher(model, X, rng, pairs=60, restarts=2)
    low, high = estimate.interval
    assert low < estimate.value < high
    assert abs(estimate.value - exact) < high - low < 0.25 * exact


@BEYOND_THE_RADIUS
def test_the_gap_of_pca_against_a_grid(rng):
    X, fresh = rng.standard_normal((15, 2)), rng.standard_normal((150, 2))
    on_grid = np.abs(((X @ CIRCLE.T) ** 2).mean(axis=0) - ((fresh @ CIRCLE.T) ** 2).mean(axis=0))
    gap = measure.uniform_gap(PCA(2, 1), X, fresh, rng)
    assert (gap.value, gap.kind) == (pytest.approx(on_grid.max() / 2, rel=1e-6), "exact")


@pytest.mark.parametrize("d", [1, 3, 6])
@pytest.mark.parametrize("stretch", [0.3, 3])  # so that either sign of the gap wins
@BEYOND_THE_RADIUS
def test_the_ascent_meets_the_closed_form_from_below(rng, d, stretch):
    X, fresh = stretch * rng.standard_normal((20, 7)), rng.standard_normal((200, 7))
    exact, found = (measure.uniform_gap(PCA(7, d), X, fresh, rng, ascent=a) for a in (False, True))
    assert found.kind == "lower" and 0.9999 < found.value / exact.value <= 1 + 1e-12
    for gap in (exact, found):
        np.testing.assert_allclose(gap.w @ gap.w.T, np.eye(d), atol=1e-12)


def test_rademacher_of_pca_has_exact_suprema(rng):
    X, signs = Oblique(2, 7).random(rng), np.array(list(itertools.product([-1, 1], repeat=7)))
    exact = (signs @ (X @ CIRCLE.T) ** 2).max(axis=1).mean() / 14
    estimate = measure.rademacher(PCA(2, 1), X, rng, pairs=400)
    low, high = estimate.interval
    assert estimate.kind == "exact" and abs(estimate.value - exact) < high - low < 0.1 * exact


@pytest.mark.slow
def test_labelled_measurements_against_a_grid(rng):
    model = Supervised(2, 1, 1, ElasticNet(0.1, 0.25), label_radius=1)
    X, y = Oblique(2, 66).random(rng), rng.uniform(-1, 1, 66)
    responses = X @ np.vstack([CIRCLE, -CIRCLE]).T
    losses = (y[:, None] - (responses - np.clip(responses, -0.1, 0.1)) / 1.5) ** 2
    gap = measure.uniform_gap(model, X[:6], X[6:], rng, y=y[:6], y_fresh=y[6:])
    on_grid = np.abs(losses[:6].mean(axis=0) - losses[6:].mean(axis=0)).max()
    assert gap.value == pytest.approx(on_grid, rel=1e-4)
    signs = np.array(list(itertools.product([-1, 1], repeat=6)))
    exact = (signs @ losses[:6]).max(axis=1).mean() / 6
    estimate = measure.rademacher(model, X[:6], rng, y=y[:6], pairs=12, restarts=2)
    assert abs(estimate.value - exact) < np.ptp(estimate.interval) < exact
    with pytest.raises(ValueError, match="y_fresh=None"):
        measure.uniform_gap(model, X[:6], X[6:], rng, y=y[:6])
    with pytest.raises(ValueError, match="y has shape"):
        measure.uniform_gap(model, X[:6], X[6:], rng, y=y[6:], y_fresh=y[:6])


@pytest.mark.parametrize(
    "model", [Dictionary(200, 4, L1(0.5)), Supervised(200, 4, 1, ElasticNet(0.5, 0.1), 1)]
)
def test_the_search_leaves_a_start_at_which_every_code_is_zero(rng, model):
    X = Oblique(200, 110).random(rng)
    y = {"y": np.ones(10), "y_fresh": np.ones(100)} if isinstance(model, Supervised) else {}
    w = [X[:4], np.full((1, 4), 0.5)] if y else X[:4]
    losses = model.losses(w, X, y=np.ones(110) if y else None)
    found = measure.uniform_gap(model, X[:10], X[10:], rng, restarts=2, **y).value
    assert found > 0.9 * abs(losses[:10].mean() - losses[10:].mean()) > 0.01


@BEYOND_THE_RADIUS
def test_a_seed_fixes_the_result(rng):
    X, model = rng.standard_normal((33, 4)), Dictionary(4, 5, L1(0.1))
    first, second = (measure.uniform_gap(model, X[:3], X[3:], 5, restarts=1) for _ in range(2))
    assert first.value == second.value


def test_a_small_fresh_sample_warns(rng):
    with pytest.warns(UserWarning, match="at least 50"):
        measure.uniform_gap(PLANAR[0][0], CIRCLE[:5], CIRCLE[:49], rng, restarts=1)


def test_refusals(rng):
    model = PLANAR[0][0]
    with pytest.raises(ValueError, match="X_fresh has shape"):
        measure.uniform_gap(model, CIRCLE[:5], np.ones((50, 3)), rng)
    with pytest.raises(ValueError, match="unsupervised"):
        measure.rademacher(model, CIRCLE[:5], rng, y=np.ones(5))
    with pytest.raises(ValueError, match=r"learner's .model\(\)"):
        measure.rademacher(L1(1), CIRCLE[:5], rng)
    with pytest.raises(ValueError, match="formulas only"):
        measure.rademacher(PCA(2, symbols.d), CIRCLE[:5], rng)
    with pytest.raises(ValueError, match="pairs=1"):
        measure.rademacher(model, CIRCLE[:5], rng, pairs=1)


def test_four_estimates_of_a_weighted_loss_have_its_exact_mean(rng):
    model = Supervised(3, 2, 1, ElasticNet(0.1, 0.1), label_radius=1)
    X = Oblique(3, 20_103).random(rng)
    weights = np.append(np.full(100, 1 / 100), np.full(20_003, -1 / 20_003))
    function = WeightedLoss(model.loss_and_gradient, X, X[:, :1], weights)
    w = model.manifold.random(rng)
    values, gradients = zip(*(function.estimate(w) for _ in range(4)), strict=True)
    assert function.can_estimate and np.ptp(values) > 1e-5
    assert np.mean(values) == pytest.approx(function(w)[0])
    assert np.mean([atoms for atoms, _ in gradients], axis=0) == pytest.approx(function(w)[1][0])


def test_a_search_by_estimates_finds_the_best_single_atom_in_the_plane(rng):
    model = Dictionary(2, 1, L1(0.1))
    X, X_fresh = np.split(Oblique(2, 20_050).random(rng), [50])
    angles = np.linspace(0, np.pi, 500)
    atoms = np.array([np.cos(angles), np.sin(angles)])
    gains = [
        (np.maximum(np.abs(one @ atoms) - 0.1, 0) ** 2).mean(axis=0) / 2 for one in (X, X_fresh)
    ]
    found = measure.uniform_gap(model, X, X_fresh, rng, restarts=1).value
    assert found == pytest.approx(np.abs(gains[0] - gains[1]).max(), rel=1e-3)
