"""What both coders must satisfy."""

from functools import partial

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from threadpoolctl import threadpool_limits

from sclib.coding import lasso, omp

each_coder = pytest.mark.parametrize("coder", [partial(lasso, weight=1), partial(omp, n_nonzero=3)])


@each_coder
def test_threads_do_not_change_a_bit(coder, rng):
    X, D = rng.standard_normal((1001, 49)), rng.standard_normal((90, 49)) / 7
    with threadpool_limits(1):
        alone = coder(X, D)
    for n_jobs in (2, 5, -1):
        with threadpool_limits(2):
            shared = coder(X, D, n_jobs=n_jobs)
        assert_array_equal(shared.values, alone.values)
        assert_array_equal(shared.cost, alone.cost)


@each_coder
@pytest.mark.parametrize("dtype", [np.float64, np.float32, np.int8])
def test_working_memory_does_not_grow_with_n(coder, dtype, rng, peak_memory):
    X, D = rng.integers(-2, 3, (40_000, 100)).astype(dtype), rng.standard_normal((5, 100))
    result_per_signal = sum(
        part.nbytes for part in vars(coder(X[:1], D)).values() if part is not None
    )
    few, many = (peak_memory(coder, X[:n], D) - n * result_per_signal for n in (5000, 40_000))
    assert many < few + 10_000


@each_coder
@pytest.mark.parametrize(
    ("X", "message"),
    [
        (np.append(np.zeros((50_000, 2)), [[np.nan, 0]], axis=0), r"X\[50000, 0\] is nan"),
        (np.append(np.zeros((50_000, 2)), [[0, -np.inf]], axis=0), r"X\[50000, 1\] is -inf"),
        (np.ones(2), "X has shape"),
        ([[1e200, 1e200]], "overflow"),
    ],
)
def test_bad_signals_are_refused(coder, X, message):
    with pytest.raises(ValueError, match=message):
        coder(X, [[1, 0]])
