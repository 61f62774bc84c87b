import os
import tracemalloc

import numpy as np
import pytest
from threadpoolctl import ThreadpoolController

# Otherwise what a process prints would depend on the state of the cache.
os.environ["SCLIB_QUIET"] = "1"


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture(scope="session")
def blas_threads():
    """Read how many threads the BLAS libraries may use."""
    pools = ThreadpoolController().select(user_api="blas")
    return lambda: {pool["num_threads"] for pool in pools.info()}


@pytest.fixture
def peak_memory():
    """The most bytes that a call holds at once, NumPy's arrays included."""

    def measure(function, *arguments):
        tracemalloc.start()
        try:
            function(*arguments)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    return measure
