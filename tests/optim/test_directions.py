"""Each descent moves the right way, by the right amount."""

from math import cos, log, sin

import numpy as np
import pytest
from numpy.testing import assert_allclose

from sclib.estimators._analysis.adam_descent import AdamDescent
from sclib.estimators._analysis.sample import Chosen
from sclib.estimators._task_driven.labels import Labels
from sclib.estimators._task_driven.predictor import Predictor
from sclib.manifolds import Oblique
from sclib.models import Analysis


def test_adam_turns_downhill_by_the_angle():
    descent = AdamDescent(Analysis([(1, 2)], nu=1).training_cost(0, 0), [np.array([[1.0, 0.0]])])
    [cost] = descent.run(Chosen(np.array([[1.0, 1.0]]), np.array([[0]])), np.array([0.3]))
    assert cost == pytest.approx(log(2))
    assert_allclose(descent.factors(), [[[cos(0.3), -sin(0.3)]]])


def test_adam_goes_on_where_it_stopped(rng):
    cost = Analysis([(3, 2)], nu=1).training_cost(0, 0)
    start = [Oblique(p=2, d=3).random(rng)]
    X = rng.standard_normal((4, 2))
    rows = np.arange(4)[:, None]
    at_once = AdamDescent(cost, start)
    at_once.run(Chosen(X, rows), np.full(4, 0.1))
    in_two_runs = AdamDescent(cost, start)
    for half in np.split(rows, 2):
        in_two_runs.run(Chosen(X, half), np.full(2, 0.1))
    assert_allclose(in_two_runs.factors(), at_once.factors())


def test_adam_takes_back_a_step_that_merges_two_filters():
    cost = Analysis([(2, 2)], nu=1).training_cost(0, 1e-6)
    start = np.array([[cos(0.3), sin(0.3)], [cos(0.3), -sin(0.3)]])
    descent = AdamDescent(cost, [start])
    batches = Chosen(np.array([[0.0, 1.0]]), np.array([[0], [0]]))
    first, second = descent.run(batches, np.array([0.3, 0.1]))
    assert second == pytest.approx(first)


@pytest.mark.parametrize("part", ["atoms", "decoder", "scale", "intercept"])
def test_the_first_supervised_step_is_the_steepest_descent_of_each_row(part, rng):
    X, y, angle = rng.standard_normal((40, 3)), rng.standard_normal((40, 2)), 1e-6
    labels = Labels(y, len(y), scale=None, intercept=None)
    state = Predictor(Oblique(p=3, d=4).random(rng), labels, weight=0.1, ridge=0.2, n_jobs=None)
    y, state.intercept = labels.take(np.arange(len(y))), np.array([0.4, -0.7])
    before, cost = getattr(state, part).copy(), state.cost(X, y)

    slope = np.empty_like(before)
    for at in np.ndindex(before.shape):
        getattr(state, part)[at] += 1e-7
        slope[at] = (state.cost(X, y) - cost) / 1e-7
        getattr(state, part)[at] = before[at]
    if before.ndim == 2:
        slope -= (slope * before).sum(axis=1, keepdims=True) * before
        downhill = -slope / np.linalg.norm(slope, axis=1, keepdims=True)
    else:  # a scale moves relative to itself, and an intercept to the spread of its labels
        downhill = -np.sign(slope) * (before if part == "scale" else y.std(axis=0))

    assert state.update(X, y, angle) == pytest.approx(cost)
    assert_allclose((getattr(state, part) - before) / angle, downhill, atol=1e-4)
