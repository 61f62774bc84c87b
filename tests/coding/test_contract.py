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
def test_odd_arrays_give_the_clean_result(coder, rng):
    X, D = rng.integers(-5, 5, (9, 4)), rng.integers(-5, 5, (6, 4))
    clean, frozen = coder(X.astype(float), D.astype(float)).values, X.astype(float)
    frozen.flags.writeable = False
    strided = np.repeat(frozen, 2, axis=1)[:, ::2]
    for odd in [X, X.tolist(), np.float32(X), np.asfortranarray(frozen), frozen, strided]:
        assert_array_equal(coder(odd, D).values, clean)


@each_coder
@pytest.mark.parametrize(
    ("X", "message"),
    [
        ([[1, np.nan]], "X contains NaN"),
        (np.append(np.zeros((50_000, 2)), [[np.nan, 0]], axis=0), "X contains NaN"),
        (np.append(np.zeros((50_000, 2)), [[-np.inf, 0]], axis=0), "X contains NaN"),
        ([[1, 2, 3]], "X has shape"),
        (np.ones(2), "X has shape"),
        (np.empty((0, 2)), "X is empty"),
        (np.array([[1j, 0]]), "real numbers"),
        ([["1", "2"]], "real numbers"),
        ([[1, 2], [3]], "real numbers"),
        (np.ma.masked_equal([[1, 2]], 2), "masked"),
        ([[1e200, 1e200]], "overflow"),
    ],
)
def test_bad_signals_are_refused(coder, X, message):
    with pytest.raises(ValueError, match=message):
        coder(X, [[1, 0]])


@each_coder
@pytest.mark.parametrize("n_jobs", [0, 1.5, "2"])
def test_bad_thread_counts_are_refused(coder, n_jobs):
    with pytest.raises(ValueError, match="n_jobs="):
        coder([[1, 2]], np.eye(2), n_jobs=n_jobs)
