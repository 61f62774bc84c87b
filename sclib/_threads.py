"""Threads that leave results alone: one for BLAS, and a pool for independent jobs.

A matrix product rounds differently on different numbers of threads, and a long descent
amplifies the difference. Our matrices are too small to gain much from more.
"""

import os
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from itertools import takewhile
from typing import Any

from threadpoolctl import ThreadpoolController

_lock = threading.Lock()
_importing = threading.Lock()  # a fork would leave the child with half a module
_users: set[int] = set()  # the threads that are inside `one_blas_thread`
_shared_settings: dict[Any, int] = {}  # what the last of them must put back


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Unlike ``threadpool_limits``, keep the limit until every overlapping fit has ended."""
    user = threading.get_ident()
    if user in _users:  # an inner call has nothing to undo, so Ctrl-C cannot catch it halfway
        yield
        return
    own_settings = {}
    try:
        with _lock:
            _users.add(user)
            for blas in _libraries():
                if (count := blas.get_num_threads() or 1) > 1:
                    own_settings[blas] = count
                    _set(blas, 1)
                    if _has_one_setting_for_all_threads(blas):
                        _shared_settings[blas] = own_settings.pop(blas)
        yield
    finally:
        with _lock:
            _users.discard(user)
            _restore(own_settings)
            if not _users:
                _restore(_shared_settings)


@cache
def _libraries() -> list[Any]:
    with _importing:
        import_module("scipy.linalg")  # loads SciPy's own BLAS, so that it is found
    return ThreadpoolController().select(user_api="blas").lib_controllers


@cache
def _has_one_setting_for_all_threads(blas: Any) -> bool:
    """Call this just after setting one thread. OpenBLAS usually has one setting, and MKL not."""
    with ThreadPoolExecutor(1) as fresh:
        return fresh.submit(blas.get_num_threads).result() == 1


def _set(blas: Any, count: int) -> None:
    # threadpoolctl 3.8 ignores all threads but the first that set OpenBLAS, until told to forget.
    forget_owner = getattr(blas, "clear_controlling_thread", lambda force: None)
    forget_owner(force=True)
    blas.set_num_threads(count)
    forget_owner(force=True)


def _restore(settings: dict[Any, int]) -> None:
    for blas, count in settings.items():
        if blas.get_num_threads() == 1:  # otherwise other code has made a newer setting
            _set(blas, count)
    settings.clear()


def _forget_other_threads() -> None:
    """A forked child has none of them, so they would never free the lock or lift the limit."""
    global _lock
    _lock = threading.Lock()
    _users.intersection_update({threading.get_ident()})
    if not _users:
        _restore(_shared_settings)


if os.name == "posix":
    os.register_at_fork(after_in_child=_forget_other_threads)
    os.register_at_fork(
        before=_importing.acquire,
        after_in_parent=_importing.release,
        after_in_child=_importing.release,
    )


def for_each_thread(make: Callable[[], Any]) -> Callable[[], Any]:
    """Return a function that gives each thread its own result of ``make``, made only once."""
    own = cache(lambda thread: make())
    return lambda: own(threading.get_ident())


def run_in_threads(job: Callable[[int], None], indices: range, threads: int) -> None:
    """Call ``job`` on each index. After an error or Ctrl-C, no further job is started.

    A thread takes a whole share, because a future for each index slows matching pursuit by a third.
    """
    threads = min(threads, len(indices))
    stopped = threading.Event()

    @one_blas_thread()
    def run_share(first: int) -> None:
        try:
            for index in takewhile(lambda _: not stopped.is_set(), indices[first::threads]):
                job(index)
        except BaseException:
            stopped.set()
            raise

    # The pool lives for this call only, so that a later fork finds no threads.
    with ThreadPoolExecutor(threads) as pool:
        try:
            helpers = pool.map(run_share, range(1, threads))
            run_share(0)
            list(helpers)
        finally:
            stopped.set()
