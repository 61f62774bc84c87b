"""The yardstick: one iteration of geometric SGD in lean float64 NumPy.

An iteration gathers a batch, takes the cost and its gradient from one forward pass, follows the
geodesic, and takes one trial cost. The large arrays are allocated once and worked on in place.
"""

import math

import numpy as np

NU, RANK_WEIGHT, COHERENCE_WEIGHT, STEP = 500.0, 150.0, 1e-4, 0.025


def regulariser(w, with_gradient):
    d, p = w.shape
    gram, cosines = w.T @ w, w @ w.T
    np.fill_diagonal(cosines, 0)
    sines, weight = 1 - cosines * cosines, RANK_WEIGHT / (p * math.log(p))
    value = -weight * (np.linalg.slogdet(gram).logabsdet - p * math.log(d))
    value -= COHERENCE_WEIGHT * np.log(sines).sum() / 2
    if not with_gradient:
        return value, 0
    return value, 2 * (COHERENCE_WEIGHT * (cosines / sines) @ w - weight * w @ np.linalg.inv(gram))


class Cost:
    """Each mode product is one matrix product, which moves the last axis to the front."""

    def __init__(self, shapes, batch_size):
        size, self.stages = batch_size * math.prod(p for _, p in shapes), []
        for d, p in reversed(shapes):
            self.stages.append(np.empty((d, size // p)))
            size = size // p * d
        self.terms, self.logs = np.empty_like(self.stages[-1]), np.empty_like(self.stages[-1])
        self.returns = [np.empty(stage.size) for stage in self.stages[:-1]]

    def value(self, factors, batch):
        return self._loss(factors, batch) + sum(regulariser(w, False)[0] for w in factors)

    def value_and_gradient(self, factors, batch):
        value, gradients = self._loss(factors, batch), []
        slopes = np.divide(self.stages[-1], self.terms, out=self.terms)
        inputs, returns = [batch, *self.stages[:-1]], list(self.returns)
        for w in factors:
            slopes, (penalty, push) = slopes.reshape(len(w), -1), regulariser(w, True)
            fibres = inputs.pop().reshape(-1, w.shape[1])
            gradients.append(slopes @ fibres * (2 * NU / len(batch)) + push)
            value += penalty
            if returns:
                slopes = np.matmul(slopes.T, w, out=returns.pop().reshape(fibres.shape))
        return value, gradients

    def _loss(self, factors, batch):
        stage = batch
        for w, out in zip(reversed(factors), self.stages, strict=True):
            stage = np.matmul(w, stage.reshape(-1, w.shape[1]).T, out=out)
        np.square(stage, out=self.terms)
        self.terms *= NU
        self.terms += 1
        return np.log(self.terms, out=self.logs).sum() / len(batch)


def step(w, gradient):
    tangent = gradient - (gradient * w).sum(axis=1, keepdims=True) * w
    speed = np.linalg.norm(tangent, axis=1, keepdims=True)
    moved = w * np.cos(STEP * speed) - tangent * (np.sin(STEP * speed) / speed)
    return moved / np.linalg.norm(moved, axis=1, keepdims=True)


def descend(factors, X, batches):
    """Return the last factors and the trial costs. ``batches`` holds row numbers of X."""
    cost = Cost([w.shape for w in factors], batches.shape[1])
    batch, reached = np.empty((batches.shape[1], X.shape[1])), []
    for rows in batches:
        np.take(X, rows, axis=0, out=batch, mode="clip")
        factors = list(map(step, factors, cost.value_and_gradient(factors, batch)[1]))
        reached.append(cost.value(factors, batch))
    return factors, np.array(reached)
