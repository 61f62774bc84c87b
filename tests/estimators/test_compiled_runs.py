"""The compiled runs of both solvers, against the Python loops that a reader can follow."""

from itertools import islice

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from sclib._arrays import map_parts
from sclib.estimators import AnalysisOperatorLearner
from sclib.estimators._analysis import batches
from sclib.estimators._analysis.adam_descent import AdamDescent
from sclib.estimators._analysis.armijo_descent import armijo_descent
from sclib.estimators._analysis.sample import Chosen, Sample
from sclib.manifolds import Oblique
from sclib.models import Analysis
from sclib.optim import AveragedArmijo, RunningMeanStop, geometric_sgd

each_layout = pytest.mark.parametrize("shapes", [[(9, 6)], [(3, 2), (4, 3)]])


@pytest.fixture
def X(rng):
    return Oblique(p=6, d=300).random(rng)


@pytest.fixture(autouse=True)
def short_runs(monkeypatch):
    monkeypatch.setattr(batches, "_ENTRIES_PER_RUN", 7 * 70 * 6)


def batches_of(X, count):
    pieces = batches.shuffled_rows(len(X), 70, np.random.default_rng(0))
    return [X[rows] for rows in islice((rows for piece in pieces for rows in piece), count)]


@each_layout
def test_the_thesis_solver_is_geometric_sgd(rng, X, shapes):
    model = Analysis(shapes, nu=20)
    start = model.manifold.random(rng)
    rules = AveragedArmijo(0.025), RunningMeanStop(0)
    cost = model.training_cost(3, 1e-4)
    plain = geometric_sgd(cost, model.manifold, start, batches_of(X, 60), *rules)
    settings = {"nu": 20, "rank_weight": 3, "batch_size": 70, "max_iter": 60, "tol": 0}
    fitted = AnalysisOperatorLearner(shapes, solver="averaged_armijo", init=start, **settings)
    fitted.set_params(random_state=0).fit(X)
    assert_allclose(fitted.factors_[0], plain.w[0], atol=1e-9)
    assert fitted.history_.keys() == plain.history.keys()
    for key, values in plain.history.items():
        assert_allclose(fitted.history_[key], values, strict=True)


@each_layout
@pytest.mark.parametrize("step_size", [1, 0.002])
def test_also_where_searches_shrink_or_fail_and_the_stopping_rule_fires(rng, X, shapes, step_size):
    model = Analysis(shapes, nu=20)
    start = model.manifold.random(rng)
    cost = model.training_cost(3, 0.1)
    rules = AveragedArmijo(step_size, 0.5, 0.1, window=4, max_shrinks=3), RunningMeanStop(5e-4, 10)
    plain = geometric_sgd(cost, model.manifold, start, batches_of(X, 500), *rules)
    source = batches.Batches(Sample(X), 70, shapes, np.random.default_rng(0), one_by_one=False)
    compiled = armijo_descent(cost, start, source, 500, *rules, lambda *_: None)
    assert compiled.reason == plain.reason == "converged"
    for key, values in plain.history.items():
        assert_allclose(compiled.history[key], values)
    failed = plain.history["step"] == 0
    if step_size == 1:
        assert plain.history["trials"][~failed].max() > 1
    else:  # some searches are given up early
        assert plain.history["trials"][failed].min() < 4


@each_layout
def test_the_default_solver_descends_by_adam(rng, X, shapes):
    model = Analysis(shapes, nu=20)
    cost = model.training_cost(3, 0.1)
    w = model.manifold.random(rng)
    rows = rng.integers(300, size=(12, 70))
    angles = np.geomspace(0.2, 0.01, 12)
    descent = AdamDescent(cost, w)
    costs = [descent.run(Chosen(X, rows[part]), angles[part]) for part in (slice(5), slice(5, 12))]

    means = map_parts(np.zeros_like, w)
    squares = [0] * len(w)
    for step, found in enumerate(np.concatenate(costs), start=1):
        value, euclidean = cost.value_and_gradient(w, X[rows[step - 1]])
        assert found == pytest.approx(value)
        directions = []
        for i, gradient in enumerate(model.manifold.tangent(w, euclidean)):
            means[i] = (means[i] + gradient) / 2
            squares[i] = 0.99 * squares[i] + 0.01 * (gradient**2).sum(axis=1, keepdims=True)
            directions.append(means[i] / (1 - 0.5**step) / np.sqrt(squares[i] / (1 - 0.99**step)))
        w = model.manifold.geodesic(w, directions, -angles[step - 1])
    assert_allclose(descent.factors()[0], w[0], atol=1e-9)
    assert_allclose(descent.costs(Chosen(X, rows[:2])), [cost.value(w, X[r]) for r in rows[:2]])


def test_a_start_of_infinite_cost_falls_back_with_half_the_angle(rng, X):
    cost = Analysis([(9, 6)]).training_cost(3, 0.1)
    good = [Oblique(6, 9).random(rng)]
    bad = [good[0][[0] * 9]]
    run = Chosen(X, np.arange(300)[None])
    direct = AdamDescent(cost, good)
    fallen = AdamDescent(cost, bad, fallback=good)
    assert fallen.run(run, np.array([0.2])) == direct.run(run, np.array([0.1]))
    assert_array_equal(fallen.factors(), direct.factors())
    with pytest.raises(ValueError, match="another start"):
        AdamDescent(cost, bad).run(run, np.array([0.2]))


@each_layout
@pytest.mark.parametrize("solver", ["exchange", "averaged_armijo"])
def test_neither_a_callback_nor_the_layout_of_the_data_changes_a_bit(X, shapes, solver):
    def fit(signals, **watching):
        settings = {"solver": solver, "batch_size": 70, "max_iter": 40, "tol": 0, "random_state": 0}
        return AnalysisOperatorLearner(shapes, **settings, **watching).fit(signals).components_

    assert_array_equal(fit(X, callback=lambda *_: None), fit(X))
    assert_array_equal(fit(np.asfortranarray(X)), fit(X))
