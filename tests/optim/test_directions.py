"""Each descent and ascent moves the right way, by the right amount."""

from math import cos, inf, sin

import numpy as np
import pytest
from numpy.testing import assert_allclose

from sclib.estimators._labels import Labels
from sclib.estimators._predictor import Predictor
from sclib.manifolds import Oblique, Product
from sclib.optim import AveragedArmijo, RunningMeanStop, _ascent
from sclib.optim._adam_descent import AdamDescent


class Height:
    """The second coordinate of a point on the circle. Below the floor the cost is infinite."""

    def __init__(self, floor=-inf):
        self.floor = floor

    def value_and_gradient(self, w, batch):
        return w[0, 1] if w[0, 1] > self.floor else inf, np.array([[0.0, 1.0]])


def test_adam_turns_downhill_by_the_angle():
    descent = AdamDescent(Height(), np.array([[1.0, 0.0]]))
    assert descent.step(None, 0.3) == 0
    assert_allclose(descent.w, [[cos(0.3), -sin(0.3)]])


def test_adam_takes_back_a_step_that_lands_on_an_infinite_cost():
    descent = AdamDescent(Height(floor=-0.2), np.array([[1.0, 0.0]]))
    descent.step(None, 0.3)
    assert descent.step(None, 0.3) == 0
    assert_allclose(descent.w, [[cos(0.15), -sin(0.15)]])


def test_the_ascent_against_a_numpy_twin(rng):
    A, angles = np.diag([1.0, 2, 5]), np.array([0.3, 0.2, 1.5, 1.5, 0.1])
    start, visited = Oblique(p=3, d=1).random(rng), []

    def function(parts):
        [[w]] = parts
        visited.append(w)
        return w @ A @ w - 9, [2 * (A @ w)[None]]  # every value is negative

    value, [[best]] = _ascent._climb(function, Product([Oblique(3, 1)]), list, [start], angles)
    path, velocity = [start[0]], np.zeros(3)
    for angle in angles[:-1]:
        w = path[-1]
        velocity = (np.eye(3) - np.outer(w, w)) @ (_ascent._MOMENTUM * velocity + 2 * A @ w)
        path.append(w * cos(angle) + velocity / np.linalg.norm(velocity) * sin(angle))
    heights = [w @ A @ w - 9 for w in path]
    assert_allclose(visited, path)
    assert value == pytest.approx(max(heights))
    assert_allclose(best, path[np.argmax(heights)])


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


def test_the_default_rules_are_those_of_chapter_15():
    assert AveragedArmijo() == AveragedArmijo(
        step_size=0.025, shrink=0.9, decrease=1e-4, window=2000, max_shrinks=40
    )
    assert RunningMeanStop() == RunningMeanStop(tol=5e-5, window=200)
