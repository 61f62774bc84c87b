"""One line on standard error, the first time that a process has to wait for the compiler."""

import logging
import multiprocessing
import os
from typing import Any

from numba.core import event

_MESSAGE = "sclib is compiling its kernels. That takes some seconds, and later runs will load them."


class _Notice(event.Listener):
    is_given = False

    def on_start(self, started: Any) -> None:
        module = started.data["dispatcher"].py_func.__module__ or ""
        if self.is_given or not module.startswith(f"{__package__}."):
            return
        self.is_given = True
        is_worker = multiprocessing.parent_process() is not None
        if not (is_worker or os.environ.get("SCLIB_QUIET")):
            logging.getLogger("sclib").warning(_MESSAGE)

    def on_end(self, ended: Any) -> None:
        """Numba asks for both methods."""


def announce_compiling() -> None:
    event.register("numba:compile", _Notice())
