"""The one way in which kernels are compiled."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

import numba
from numba.extending import intrinsic, register_jitable

from ._notice import announce_compiling

Function = TypeVar("Function", bound=Callable[..., Any])

# Reordering lets sums vectorise. The other fast-math flags would assume away infinities.
_OPTIONS = {
    "nogil": True,
    "error_model": "numpy",
    "fastmath": {"reassoc", "contract"},
    "no_cfunc_wrapper": True,
}

announce_compiling()


def kernel(function: Function) -> Function:
    """Compile on first call, and cache on disk if that is possible."""
    dispatcher = numba.njit(**_OPTIONS)(function)
    # There may be nowhere to write, or the private parts of Numba that the cache uses may have
    # changed. Numba's own cache is never switched on, so the kernel is then left with none.
    with suppress(Exception):
        from ._cache import KernelCache

        dispatcher._cache = KernelCache(function)
    return dispatcher


def helper(function: Function) -> Function:
    """Let kernels call a function that allocates nothing. It is stored as a part of them.

    Without an entry from Python, or counts of references, it compiles far sooner than a kernel.
    """
    return register_jitable(_nrt=False, forceinline=True, **_OPTIONS)(function)


def inlined(function: Function) -> Function:
    """Paste a short function into its callers. Each level of calls compiles all below it again."""
    return numba.njit(inline="always")(function)


@intrinsic
def compile_once(_: Any) -> Any:
    """Call this in a large helper. LLVM then will not copy it into each of its callers."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.function.attributes.discard("alwaysinline")
        builder.function.attributes.add("noinline")

    return numba.types.void(), emit


@intrinsic
def keep_small(_: Any) -> Any:
    """Call this in a helper whose loops are too short to gain from being unrolled."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.function.attributes.add("optsize")

    return numba.types.void(), emit
