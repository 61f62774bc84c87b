import numpy as np
import pytest

from sclib.recovery import Trial


@pytest.fixture
def trials():
    """Six quick trials on a 6 x 4 truth."""
    truth = np.kron([[1, 0], [0, 1], [1, 1]], [[3, 4], [-4, 3]])
    small = {"truth": truth, "n": 300, "cosparsity": 2, "batch_size": 20, "max_iter": 30}
    return [
        Trial(shapes=shapes, seed=seed, checkpoints=[10, 20], rank_weight=5, **small)
        for seed in range(3)
        for shapes in ([(3, 2), (2, 2)], [(6, 4)])
    ]
