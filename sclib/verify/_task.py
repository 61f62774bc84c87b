"""The check cell of a coding exercise."""

import traceback
from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._failure import CheckFailed
from ._numeric import ROUND_OFF, real_numbers

Answer = Callable[..., Any]

_NO_RESULT = "The function returns None."
_RAISED = "It raised"
_MOST_ENTRIES_SHOWN = 6


class _Unwritten(Exception):
    """The answer returned ``None``, as a function does whose body is still ``...``."""


@dataclass(frozen=True, eq=False)
class _Case:
    text: str
    call: Callable[[Answer], ArrayLike]
    expected: NDArray
    tolerance: float

    def fault(self, answer: Answer) -> str | None:
        def on_copies(*arguments: Any, **keywords: Any) -> Any:
            # Later cells, and later attempts, need the notebook's arrays as they were.
            result = answer(*deepcopy(arguments), **deepcopy(keywords))
            if result is None:
                raise _Unwritten
            return result

        try:
            found = real_numbers("The result", self.call(on_copies))
        except _Unwritten:
            return _NO_RESULT
        except CheckFailed as error:
            return f"{error}."
        except Exception as error:
            return f"{_RAISED} {type(error).__name__}{_place(error, answer)}: {error}"
        return self._difference(found)

    def _difference(self, found: NDArray) -> str | None:
        if found.shape != self.expected.shape:
            return f"Expected the shape {self.expected.shape}, but got {found.shape}."
        largest = np.abs(self.expected).max(where=np.isfinite(self.expected), initial=0)
        close = np.isclose(found, self.expected, rtol=0, atol=self.tolerance * largest + ROUND_OFF)
        if close.all():
            return None
        if found.size <= _MOST_ENTRIES_SHOWN:
            return f"Expected {_short(self.expected)}, but got {_short(found)}."
        first = tuple(np.argwhere(~close)[0].tolist())
        return (
            f"Entry {list(first)} should be {self.expected[first]:.9g}, but is {found[first]:.9g}."
        )


def _place(error: Exception, answer: Answer) -> str:
    """Name the last line that ran in the cell, or the file, that defines the answer."""
    home = getattr(getattr(answer, "__code__", None), "co_filename", None)
    frames = [one for one in traceback.extract_tb(error.__traceback__) if one.filename == home]
    return f" in line {frames[-1].lineno}, `{frames[-1].line}`" if frames else ""


def _without_repeated_errors(faults: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """One slip often crashes every case, each time with other shapes in its message."""
    kept: dict[object, tuple[str, str]] = {}
    for position, (text, fault) in enumerate(faults):
        cause = fault.split(": ")[0] if fault.startswith(_RAISED) else position
        kept.setdefault(cause, (text, fault))
    return list(kept.values())


def _short(values: NDArray) -> str:
    formatter: Any = {"float_kind": "{:.9g}".format}
    return " ".join(np.array2string(values, formatter=formatter).split())


class Task:
    """Cases that tell a student whether a function is right.

    >>> from sclib.verify import Task
    >>> task = Task()
    >>> task.expect("A positive number.", lambda f: f(2), 2)
    >>> task.expect("A negative number.", lambda f: f(-3), 3)
    >>> task.mark(lambda x: x)
    Not yet: 1 of 2 cases pass.
      A negative number. Expected 3, but got -3.
    >>> task.score(lambda x: x)
    0.5
    >>> task.confirm(abs, mistake=lambda x: x)
    Right: 2 of 2 cases pass.
    The mistake is caught by this case: A negative number.
    """

    def __init__(self) -> None:
        self._cases: list[_Case] = []

    def expect(
        self,
        text: str,
        call: Callable[[Answer], ArrayLike],
        expected: ArrayLike,
        *,
        tolerance: float = 1e-6,
    ) -> None:
        """Add a case: given the student's function, ``call`` must return ``expected``.

        ``text`` is shown if it does not, so it can be a hint. An entry may be off by
        ``tolerance`` times the largest finite expected entry, plus 1e-9.
        """
        if not callable(call):
            raise ValueError(f"call is {call!r}; pass a function, such as lambda f: f(2)")
        if not 0 <= tolerance < 1:
            raise ValueError(f"tolerance is {tolerance!r}; pass a number in [0, 1)")
        numbers = real_numbers("expected", expected).copy()
        if np.isnan(numbers).any():
            raise ValueError("expected contains NaN, which no answer could match; pass numbers")
        self._cases.append(_Case(text, call, numbers, tolerance))

    def mark(self, answer: Answer) -> None:
        """Print which cases ``answer`` fails. A wrong or crashing answer raises nothing."""
        print(self._verdict(self._faults(answer)))

    def score(self, answer: Answer) -> float:
        """Return the share of the cases that ``answer`` passes, for partial credit."""
        return 1 - len(self._faults(answer)) / len(self._cases)

    def confirm(self, answer: Answer, *, mistake: Answer | None = None) -> None:
        """Raise ``CheckFailed`` unless ``answer`` passes every case and ``mistake`` fails one."""
        faults = self._faults(answer)
        if faults:
            raise CheckFailed(self._verdict(faults))
        print(self._verdict(faults))
        if mistake is not None:
            caught = self._faults(mistake)
            if not caught:
                raise CheckFailed("the mistake passes every case, so the cases show too little")
            print(f"The mistake is caught by this case: {caught[0][0]}")

    def _faults(self, answer: Answer) -> list[tuple[str, str]]:
        if not self._cases:
            raise CheckFailed("the task has no cases: add some with expect")
        return [(case.text, fault) for case in self._cases if (fault := case.fault(answer))]

    def _verdict(self, faults: list[tuple[str, str]]) -> str:
        total = len(self._cases)
        if [fault for _, fault in faults] == [_NO_RESULT] * total:
            return "Not written yet: the function returns None."
        score = f"{'Not yet' if faults else 'Right'}: {total - len(faults)} of {total} cases pass."
        lines = [f"  {text} {fault}" for text, fault in _without_repeated_errors(faults)]
        return "\n".join([score, *lines])
