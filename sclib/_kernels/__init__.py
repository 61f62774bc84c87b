"""Numba kernels. They check nothing: each sits behind a validating function.

Their disk cache is stamped with the sources in this folder, so they import no other part of sclib.
A module is imported when it is first named, as in ``_kernels.lasso``, so that whoever only wants a
bound never waits for Numba.
"""

from importlib import import_module
from importlib.util import find_spec
from typing import Any

from ._forks import importing
from ._stamp import note_sources

# The first kernel is defined only once Numba is imported. An upgrade may come in between.
note_sources()


def __getattr__(name: str) -> Any:
    if find_spec(f"{__name__}.{name}") is None:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    with importing:
        return import_module(f".{name}", __name__)
