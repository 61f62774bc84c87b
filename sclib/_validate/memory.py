"""Refusing what cannot fit, before the operating system ends the process for trying."""

from decimal import Decimal
from functools import cache

import psutil


@cache
def machine_memory() -> int:
    return psutil.virtual_memory().total


def fits_in_memory(request: str, floats: int, remedy: str) -> None:
    """``floats`` counts the entries of eight bytes that the request would hold at once."""
    if 8 * floats > machine_memory():
        raise ValueError(
            f"{request} needs about {Decimal(8 * floats) / 10**9:,.3g} GB, and the limit is "
            f"this machine's {machine_memory() / 10**9:.3g} GB of memory: {remedy}."
        )
