"""Threads that leave results alone: one for BLAS, and a pool for independent jobs.

A matrix product rounds differently on different numbers of threads, and a long descent
amplifies the difference. Our matrices are too small to gain much from more.
"""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cache

import scipy.linalg  # noqa: F401  (loads the BLAS that Numba calls, so that it is found)
from threadpoolctl import ThreadpoolController

_controller = cache(ThreadpoolController)
_lock = threading.Lock()
_limit = ExitStack()
_users = 0


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """The limit is process-wide, so the first user sets it and the last restores it."""
    global _users
    with _lock:
        if _users == 0:
            _limit.enter_context(_controller().limit(limits=1, user_api="blas"))
        _users += 1
    try:
        yield
    finally:
        with _lock:
            _users -= 1
            if _users == 0:
                _limit.close()


def share_out(job: Callable[[int], None], indices: range, threads: int) -> None:
    """Call ``job`` on each index. After an error or Ctrl-C, no further job is started."""
    waiting, taking, stop = iter(indices), threading.Lock(), threading.Event()

    def take() -> int | None:
        with taking:
            return None if stop.is_set() else next(waiting, None)

    def work() -> None:
        try:
            for index in iter(take, None):
                job(index)
        finally:
            stop.set()

    # The pool lives for this call only, so that a later fork finds no threads.
    with ThreadPoolExecutor(threads) as pool:
        helpers = [pool.submit(work) for _ in range(min(threads, len(indices)) - 1)]
        work()
    for helper in helpers:
        helper.result()
