"""Kinds of argument: for each, the odd forms that mean the same, and the values to refuse."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from scipy.sparse import csr_array


@dataclass
class Kind:
    clean: object
    alike: tuple = ()
    bad: tuple = ()
    #: Whether a message should quote a bad value.
    quoted: bool = True

    def odd_forms(self, folder):
        """Yield a label, an odd value, and the plain value whose result it must give."""
        for value in self.alike:
            yield repr(value), value, self.clean

    def bad_values(self):
        return {repr(value): value for value in self.bad}


_NO_NUMBERS = (np.nan, np.inf, "1", 1j, True, [1, 1, 1, 1, 1, 1, 1j])


def count(value, least=1):
    widths = [np.min_scalar_type(value).type, np.int32, np.int64, np.uint64, float, np.array]
    return Kind(value, tuple(kind(value) for kind in widths), (least - 1, 1.5, *_NO_NUMBERS))


def real(value, *bad):
    assert float(np.float32(value)) == value
    alike = np.float32(value), np.float64(value), Fraction(value), np.array(value)
    return Kind(value, alike, (*bad, *_NO_NUMBERS))


def positive(value):
    return real(value, 0, -1)


def nonnegative(value):
    return real(value, -1)


def chance(value=0.125):
    return real(value, 0, 1, -0.5)


def seed():
    return Kind(7, (np.uint8(7), np.int64(7)), (-1, 0.5, "7"))


def threads():
    return Kind(None, (1, np.int8(2), -1), (0, 1.5, "2"))


def choice(value):
    return Kind(value, (np.str_(value),), ("other", 3))


def thing(value, *bad):
    """An object of the library's, or a function."""
    return Kind(value, bad=(3, "other", *bad))


def flag(value):
    return Kind(value, (np.bool_(value),))


def whole_numbers(value, *bad):
    array = np.array(value)
    alike = np.uint8(array), np.int32(array), np.float32(array), array.tolist()
    return Kind(value, alike, (-array, array + 0.5, array * np.nan, "1", *bad), quoted=False)


def _mapped(array, folder):
    path = folder / f"{len(list(folder.iterdir()))}.npy"
    np.save(path, array)
    return np.load(path, mmap_mode="r")


def _read_only(array, _):
    array.flags.writeable = False
    return array


def _unaligned(array, _):
    return np.frombuffer(bytearray(b"." + array.tobytes()), offset=1).reshape(array.shape)


#: Each of these holds the same small integers as the array that it is made from.
FORMS = {
    "a list": lambda array, _: array.tolist(),
    "int8": lambda array, _: np.int8(array),
    "int64": lambda array, _: np.int64(array),
    "float16": lambda array, _: np.float16(array),
    "float32": lambda array, _: np.float32(array),
    "long double": lambda array, _: np.longdouble(array),
    "objects": lambda array, _: array.astype(object),
    "the other byte order": lambda array, _: array.astype(array.dtype.newbyteorder()),
    "Fortran order": lambda array, _: np.asfortranarray(array),
    "strided": lambda array, _: np.repeat(array, 2, axis=-1)[..., ::2],
    "reversed": lambda array, _: array[::-1].copy()[::-1],
    "unaligned": _unaligned,
    "read-only": _read_only,
    "memory-mapped": _mapped,
    "memory-mapped float32": lambda array, folder: _mapped(np.float32(array), folder),
}
#: And each of these holds other numbers, which a function may also refuse.
OTHER_NUMBERS = {
    "broadcast": lambda array, _: np.broadcast_to(array[:1], array.shape),
    "pixels": lambda array, _: np.uint8(np.abs(array) * 255 / np.abs(array).max()),
    "bool": lambda array, _: array > 0,
}


def _with_last(array, value):
    spoiled = array.copy()
    spoiled.flat[-1] = value
    return spoiled


FAULTS = {
    "NaN": lambda array: _with_last(array, np.nan),
    "NaN in float32": lambda array: np.float32(_with_last(array, np.nan)),
    "infinity": lambda array: _with_last(array, -np.inf),
    "empty": lambda array: array[:0],
    "complex": lambda array: array + 1j,
    "words": lambda array: np.full(array.shape, "one"),
    "ragged": lambda array: [*array.tolist(), [[1], [1, 2]]],
    "masked": lambda array: np.ma.masked_equal(array, array.flat[0]),
    "masked rows": lambda array: list(np.ma.masked_equal(array, array.flat[0])),
    "digits as objects": lambda array: np.full(array.shape, "1", object),
    "sparse": lambda array: csr_array(array.reshape(len(array), -1)),
    "more axes": lambda array: array[..., None, None, None],
    "a column short": lambda array: array[..., :-1],
    "not unit": lambda array: 2 * array,
}


class Data(Kind):
    """An array of integers, or with ``several`` a list of them. ``takes`` names harmless faults.

    ``keeps_float32`` says that the function is documented to compute float32 in float32.
    """

    def __init__(self, value, *, several=False, takes=(), unit=False, keeps_float32=False):
        self._several, self.keeps_float32 = several, keeps_float32
        self._takes = {*takes, *([] if unit else ["not unit"])}
        super().__init__(self._each(_plain, value), quoted=False)

    def _each(self, function, value, *more):
        return [function(one, *more) for one in value] if self._several else function(value, *more)

    def odd_forms(self, folder):
        for label, form in (FORMS | OTHER_NUMBERS).items():
            odd = self._each(form, self._each(_plain, self.clean), folder)
            yield label, odd, self._each(_plain, odd)

    def bad_values(self):
        faults = {label: fault for label, fault in FAULTS.items() if label not in self._takes}
        return {label: self._each(fault, self.clean) for label, fault in faults.items()}


def _plain(value):
    return np.array(value, dtype=np.float64, order="C")
