"""The iteration of ``numpy_sgd`` in float32 JAX, as one jitted scan."""

import math

import jax
import jax.numpy as jnp
from numpy_sgd import COHERENCE_WEIGHT, NU, RANK_WEIGHT, STEP


def cost(factors, batch):
    stage, penalty = batch, 0
    for w in reversed(factors):
        d, p = w.shape
        stage = w @ stage.reshape(-1, p).T
        log_determinant = 2 * jnp.log(jnp.linalg.cholesky(w.T @ w / d).diagonal()).sum()
        penalty -= RANK_WEIGHT / (p * math.log(p)) * log_determinant
        penalty -= COHERENCE_WEIGHT * jnp.log(1 - jnp.triu(w @ w.T, 1) ** 2).sum()
    return jnp.log(1 + NU * stage**2).sum() / len(batch) + penalty


def step(w, gradient):
    tangent = gradient - (gradient * w).sum(axis=1, keepdims=True) * w
    speed = jnp.linalg.norm(tangent, axis=1, keepdims=True)
    moved = w * jnp.cos(STEP * speed) - tangent * (jnp.sin(STEP * speed) / speed)
    return moved / jnp.linalg.norm(moved, axis=1, keepdims=True)


@jax.jit
def descend(factors, X, batches):
    def iterate(factors, rows):
        batch = X[rows]
        factors = list(map(step, factors, jax.grad(cost)(factors, batch)))
        return factors, cost(factors, batch)

    return jax.lax.scan(iterate, factors, batches)
