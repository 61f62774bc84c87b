import time
import tracemalloc

import numpy as np


def seconds(function):
    start = time.perf_counter()
    function()
    return time.perf_counter() - start


def working_bytes(function):
    """The peak of memory, beyond the input and the result, as tracemalloc sees it."""
    tracemalloc.start()
    result = function()
    kept, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    del result
    return peak - kept


def in_turns(functions, rounds):
    """Return (rounds, functions) times. Taking turns cancels a drift of the machine in a ratio."""
    for function in functions:
        function()
    return np.array([[seconds(function) for function in functions] for _ in range(rounds)])
