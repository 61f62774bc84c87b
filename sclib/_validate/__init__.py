"""The input contract: each function returns a clean value or raises a ValueError that helps.

A message names the argument, its value and the remedy.
"""

from .arrays import (
    Array,
    array,
    blocks,
    depth,
    factors,
    labels,
    matrix,
    no_labels,
    no_mask,
    no_overflow,
    precision,
    sample_weights,
    signals,
)
from .memory import fits_in_memory
from .parameters import (
    Scalar,
    Seed,
    callback,
    concrete,
    count,
    count_or_symbol,
    counts,
    exact,
    exact_positive,
    failure_chance,
    finite,
    fraction,
    generator,
    nonnegative,
    nonnegative_or_symbol,
    offers,
    one_of,
    positive,
    positive_or_symbol,
    refuse,
    threads,
)
from .rows import already_orthonormal, already_unit, directions, unit_rows, within
