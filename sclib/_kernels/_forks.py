"""A fork waits while another thread imports, compiles or loads a kernel.

Otherwise the child would inherit a lock without the thread that holds it, and its own first kernel
would wait for ever.
"""

import os
import sys
import threading
from typing import Any

importing = threading.RLock()
_held: list[Any] = []


def _take_locks() -> None:
    importing.acquire()
    _held.append(importing)
    # Numba may not be imported yet. Its lock is private, so it may also have moved.
    compiling = getattr(sys.modules.get("numba.core.compiler_lock"), "global_compiler_lock", None)
    if compiling is not None:
        compiling.acquire()
        _held.append(compiling)


def _free_locks() -> None:
    locks = _held[::-1]
    _held.clear()
    for lock in locks:
        lock.release()


if os.name == "posix":
    os.register_at_fork(before=_take_locks, after_in_parent=_free_locks, after_in_child=_free_locks)
