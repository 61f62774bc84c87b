"""Arguments that are no arrays: numbers, symbols, names, seeds and objects."""

import math
import numbers
import reprlib
from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import Any

import numpy as np
import sympy as sp

from .._scalars import Scalar, Seed, exact

LARGEST_SAMPLE = 10**300  # floats end soon after it
NORMS = ("row", "operator", "frobenius")


def refuse(name: str, value: object, remedy: str) -> ValueError:
    return ValueError(f"{name}={reprlib.repr(value)} is not valid: {remedy}.")


def _is_finite_number(value: Any) -> bool:
    if isinstance(value, np.ndarray) and value.ndim == 0:
        value = value.item()
    if isinstance(value, bool) or not isinstance(value, numbers.Real | sp.Number):
        return False
    try:
        return math.isfinite(value)
    except OverflowError:
        return False


def count(name: str, value: Any, minimum: int = 1) -> int:
    if not _is_finite_number(value) or value != int(value) or value < minimum:
        raise refuse(name, value, f"pass a whole number of at least {minimum}")
    return int(value)


def counts(name: str, value: Any, remedy: str) -> tuple[int, ...]:
    """Read a list of one or more whole numbers, each at least 1."""
    listed = value if isinstance(value, Sequence) else np.asarray(value).tolist()
    if isinstance(listed, str) or not isinstance(listed, Sequence) or not listed:
        raise refuse(name, value, remedy)
    return tuple(count(name, entry) for entry in listed)


def n_jobs(name: str, value: Any) -> int:
    """Read n_jobs as scikit-learn does: None is 1, -1 is every core, -2 all but one."""
    if value is None:
        return 1
    if not _is_finite_number(value) or value != int(value) or value == 0:
        raise refuse(name, value, "pass a number of threads, -1 for all cores, or None for one")
    if value > 0:
        return int(value)
    from joblib import cpu_count  # slow to import, and a bound never needs it

    return max(cpu_count() + 1 + int(value), 1)


def positive(name: str, value: Any) -> float:
    if not _is_finite_number(value) or value <= 0:
        raise refuse(name, value, "pass a finite number above 0")
    return float(value)


def nonnegative(name: str, value: Any) -> float:
    if not _is_finite_number(value) or value < 0:
        raise refuse(name, value, "pass a finite number, 0 or above")
    return float(value)


def finite(name: str, value: Any) -> float:
    if not _is_finite_number(value):
        raise refuse(name, value, "pass a finite number")
    return float(value)


def fraction(name: str, value: Any) -> float:
    if not _is_finite_number(value) or not 0 < value < 1:
        raise refuse(name, value, "pass a number strictly between 0 and 1")
    return float(value)


def failure_chance(name: str, value: Any) -> float:
    if fraction(name, value) < 1e-300:
        raise refuse(name, value, "pass at least 1e-300, so that its reciprocal fits a float")
    return float(value)


def one_of(name: str, value: Any, choices: Sequence[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise refuse(name, value, f"choose from {', '.join(map(repr, choices))}")
    return value


def norm(value: Any) -> str:
    return one_of("norm", value, NORMS)


def flag(name: str, value: Any) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise refuse(name, value, "pass True or False")
    return bool(value)


def require_attributes(name: str, value: object, attributes: Sequence[str], remedy: str) -> None:
    """Require an instance, of any class, that has these attributes."""
    if isinstance(value, type):
        raise refuse(name, value, remedy)
    try:
        attrgetter(*attributes)(value)
    except AttributeError as missing:
        raise refuse(name, value, f"{remedy} ({missing})") from None


def fields(instance: object, **rules: Callable[[str, Any], Any]) -> None:
    """Replace each named field of a frozen dataclass by what its rule returns."""
    for name, rule in rules.items():
        object.__setattr__(instance, name, rule(name, getattr(instance, name)))


def function(name: str, value: Any, default: Any = None) -> Callable[..., Any]:
    chosen = default if value is None else value
    if not callable(chosen):
        raise refuse(name, value, "pass a function")
    return chosen


def callback(name: str, value: object) -> None:
    if value is not None and not callable(value):
        raise refuse(name, value, "pass a function of (iteration, w), or None")


def count_or_symbol(name: str, value: Any) -> Scalar:
    if isinstance(value, sp.Expr) and value.free_symbols:
        if not (value.is_positive and value.is_integer):
            raise refuse(name, value, "declare the symbol with positive=True, integer=True")
        return value
    return count(name, value)


def positive_or_symbol(name: str, value: Any) -> Scalar:
    if isinstance(value, sp.Expr):
        if not value.is_positive:
            raise refuse(name, value, "pass an expression that SymPy knows to be positive")
        return value
    return positive(name, value)


def nonnegative_or_symbol(name: str, value: Any) -> Scalar:
    if isinstance(value, sp.Expr):
        if not value.is_nonnegative:
            raise refuse(name, value, "pass an expression that SymPy knows to be 0 or above")
        return value
    return nonnegative(name, value)


def exact_positive(name: str, value: Any) -> sp.Expr:
    return exact(positive_or_symbol(name, value))


def concrete(name: str, value: Scalar) -> float:
    """Return a parameter as a float, for work on data, where a symbol will not do."""
    if isinstance(value, sp.Expr) and value.free_symbols:
        raise refuse(name, value, "symbols serve for formulas only; pass a number")
    return float(value)


def generator(name: str, seed: Seed) -> np.random.Generator:
    if isinstance(seed, np.random.RandomState):
        return np.random.default_rng(seed.randint(2**31 - 1, size=4))
    try:
        return np.random.default_rng(seed)
    except (TypeError, ValueError):
        raise refuse(name, seed, "pass a NumPy Generator, a seed of 0 or above, or None") from None
