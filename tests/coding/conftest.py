import numpy as np
import pytest
from scipy.linalg import hadamard

from sclib.manifolds import Oblique


@pytest.fixture(params=["random", "repeated", "dependent", "near", "two bases", "zero"])
def hard(request, rng):
    """Signals, many with tied correlations, and a dictionary that is awkward in the named way."""
    base = Oblique(p=8, d=6).random(rng)
    D = {
        "random": Oblique(p=8, d=30).random(rng),
        "repeated": np.vstack([base, base, -base]),
        "dependent": np.vstack([base, base[:3] + base[3:], (base[:3] + base[3:]) / 2]),
        "near": np.vstack([base + s * rng.standard_normal((6, 8)) for s in (0, 1e-6, 1e-11)]),
        "two bases": np.vstack([np.eye(8), hadamard(8) / np.sqrt(8)]),
        "zero": np.vstack([base, np.zeros(8)]),
    }[request.param]
    X = np.vstack([rng.standard_normal((600, 8)), rng.integers(-1, 2, (600, 8)), np.zeros(8)])
    return X, D
