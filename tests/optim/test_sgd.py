import numpy as np
import pytest
from numpy.testing import assert_allclose

from sclib.manifolds import Oblique
from sclib.optim import AveragedArmijo, RunningMeanStop, geometric_sgd

SPHERE, NEVER = Oblique(p=4, d=1), RunningMeanStop(tol=0)


class Rayleigh:
    """w A w^T, where the batch is the symmetric matrix A."""

    def value(self, w, batch):
        return (w @ batch @ w.T).item()

    def value_and_gradient(self, w, batch):
        return self.value(w, batch), 2 * w @ batch


def test_it_finds_the_least_eigenvector(rng):
    batches, stop = [np.diag([3.0, 1, 2, 4])] * 5000, RunningMeanStop(tol=1e-4, window=20)
    result = geometric_sgd(Rayleigh(), SPHERE, [[1, 1, 1, 1]], batches, AveragedArmijo(0.1), stop)
    assert result.reason == "converged"
    assert_allclose(np.abs(result.w), [[0, 1, 0, 0]], atol=1e-6)
    means = result.history["running_mean"]
    assert [stop.fires(means[:i]) for i in range(1, len(means) + 1)].index(True) == len(means) - 1


def test_each_step_follows_its_own_gradient_and_window(rng):
    batches = [a @ a.T for a in rng.standard_normal((60, 4, 4))]
    path, rule = [SPHERE.random(rng)], AveragedArmijo(0.5, window=5, decrease=0.1)
    result = geometric_sgd(
        Rayleigh(), SPHERE, path[0], batches, rule, NEVER, lambda _, w: path.append(w)
    )
    history, value = result.history, Rayleigh().value
    assert result.reason == "out of batches" and len(path) == 61
    assert 0 < np.count_nonzero(history["step"]) < 60
    assert_allclose(history["cost"], list(map(value, path, batches)))
    assert_allclose(history["reached"], list(map(value, path[1:], batches)))
    assert_allclose(history["running_mean"], np.cumsum(history["cost"]) / np.arange(1, 61))
    for i, (w, size) in enumerate(zip(path, history["step"], strict=False)):
        g = 2 * (w @ batches[i] - history["cost"][i] * w)
        speed = np.linalg.norm(g)
        assert_allclose(path[i + 1], w * np.cos(size * speed) - g / speed * np.sin(size * speed))
        if i and size:
            reference = history["reached"][max(i - 5, 0) : i].mean()
            assert history["reached"][i] <= reference - 0.1 * size * speed**2


def test_a_cost_that_is_not_finite_raises():
    with pytest.raises(ValueError, match="cost is nan"):
        batch = np.full((4, 4), np.nan)
        geometric_sgd(Rayleigh(), SPHERE, np.ones((1, 4)), [batch], AveragedArmijo(), NEVER)
