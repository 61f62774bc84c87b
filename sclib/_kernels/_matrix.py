"""A view of a matrix for the vector kernels. It owns nothing, and no function checks an index.

Numba takes long to compile the slices of its own arrays, and counts references to each.
"""

from collections.abc import Callable
from copy import copy as shallow_copy
from typing import Any, NamedTuple

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from ._lanes import INT32, STRIP, Lanes, as_lanes


class Matrix(NamedTuple):
    """Entry (i, j) is data[i * down + j * across]. Only where ``across`` is 1 can lanes be read."""

    data: Any
    rows: int
    columns: int
    down: int
    across: int


class Emitter:
    """Emits the instructions that reach into one Matrix, from inside an intrinsic."""

    def __init__(self, builder: Any, matrix: Any) -> None:
        self._builder = builder
        fields = cgutils.unpack_tuple(builder, matrix)
        self.data, self.rows, self.columns, self.down, self.across = fields

    def address(self, row: Any, column: Any) -> Any:
        builder = self._builder
        offset = builder.add(builder.mul(row, self.down), builder.mul(column, self.across))
        return builder.gep(self.data, [offset])

    def slab(self, index: Any) -> "Emitter":
        """Return the matrix of the same shape that lies so many times its height further down."""
        lower = shallow_copy(self)
        lower.data = self.address(self._builder.mul(index, self.rows), index.type(0))
        return lower

    def load(self, row: Any, column: Any, vector: Any) -> Any:
        return self._builder.load(self._address_of_lanes(row, column, vector), align=1)

    def store(self, row: Any, column: Any, value: Any) -> None:
        self._builder.store(value, self._address_of_lanes(row, column, value.type), align=1)

    def _address_of_lanes(self, row: Any, column: Any, vector: Any) -> Any:
        builder = self._builder
        start = builder.gep(self.data, [builder.mul(row, self.down)])
        return builder.bitcast(builder.gep(start, [column]), vector.as_pointer())


def dtype_of(matrix: Any) -> Any:
    return matrix[0].dtype


def _pack(context: Any, builder: Any, signature: Any, *fields: Any) -> Any:
    return context.make_tuple(builder, signature.return_type, fields)


_INDEX = types.intp


@intrinsic
def view(_: Any, array: Any) -> Any:
    """Return a contiguous array as a Matrix: its last axis across, and all the others down."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        given = context.make_array(array)(context, builder, arguments[0])
        *others, columns = cgutils.unpack_tuple(builder, given.shape)
        rows = one = columns.type(1)
        for length in others:
            rows = builder.mul(rows, length)
        return _pack(context, builder, signature, given.data, rows, columns, columns, one)

    kind = types.NamedTuple([types.CPointer(array.dtype), *[_INDEX] * 4], Matrix)
    return (kind(array), emit) if array.layout == "C" else None


@intrinsic
def part(_: Any, matrix: Any, row: Any, column: Any, rows: Any, columns: Any) -> Any:
    """Return matrix[row : row + rows, column : column + columns]."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        whole = Emitter(builder, arguments[0])
        corner = whole.address(*arguments[1:3])
        return _pack(context, builder, signature, corner, *arguments[3:], whole.down, whole.across)

    return matrix(matrix, *[_INDEX] * 4), emit


@intrinsic
def row(_: Any, matrix: Any, index: Any) -> Any:
    """Return matrix[index : index + 1]."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        whole = Emitter(builder, arguments[0])
        index = arguments[1]
        start = whole.address(index, index.type(0))
        shape = (index.type(1), whole.columns)
        return _pack(context, builder, signature, start, *shape, whole.down, whole.across)

    return matrix(matrix, _INDEX), emit


@intrinsic
def carve(_: Any, matrix: Any, start: Any, rows: Any, columns: Any) -> Any:
    """Return matrix.flat[start : start + rows * columns] of a contiguous one, in that shape."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        whole, start, rows, columns = arguments
        corner = builder.gep(Emitter(builder, whole).data, [start])
        return _pack(context, builder, signature, corner, rows, columns, columns, columns.type(1))

    return matrix(matrix, *[_INDEX] * 3), emit


@intrinsic
def transposed(_: Any, matrix: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data, rows, columns, down, across = cgutils.unpack_tuple(builder, arguments[0])
        return _pack(context, builder, signature, data, columns, rows, across, down)

    return matrix(matrix), emit


@intrinsic
def lane_count(_: Any, matrix: Any) -> Any:
    """Return how many of its entries fill a register."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return context.get_constant(_INDEX, Lanes(dtype_of(matrix)).count)

    return _INDEX(matrix), emit


@intrinsic
def constant(_: Any, like: Any, number: Any) -> Any:
    """Return the number in every lane, in the dtype of the matrix ``like``."""
    lanes = Lanes(dtype_of(like))

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return as_lanes(context, builder, arguments[1], number, lanes)

    return lanes(like, number), emit


def _reader(kind_of_result: Callable[[Any], Any]) -> Any:
    @intrinsic
    def read(_: Any, matrix: Any, row: Any, column: Any) -> Any:
        result = kind_of_result(dtype_of(matrix))

        def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            source = Emitter(builder, arguments[0])
            _, row, column = arguments
            if isinstance(result, Lanes):
                return source.load(row, column, context.get_value_type(result))
            return builder.load(source.address(row, column))

        return result(matrix, _INDEX, _INDEX), emit

    return read


# Each reads from matrix[row, column] on: a register, a strip, or one number.
load = _reader(Lanes)
load_strip = _reader(lambda dtype: Lanes(dtype, STRIP))
entry = _reader(lambda dtype: dtype)


@intrinsic
def store(_: Any, matrix: Any, row: Any, column: Any, value: Any) -> Any:
    """Write a number to matrix[row, column], or lanes to it and the entries on its right."""
    dtype = dtype_of(matrix)
    kind = Lanes(dtype, value.count) if isinstance(value, Lanes) else dtype

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        target = Emitter(builder, arguments[0])
        if isinstance(kind, Lanes):
            target.store(*arguments[1:])
        else:
            builder.store(arguments[3], target.address(*arguments[1:3]))

    return types.void(matrix, _INDEX, _INDEX, kind), emit


@intrinsic
def copy(_: Any, source: Any, target: Any) -> Any:
    """Copy a contiguous matrix to the beginning of another."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        origin, destination = (Emitter(builder, matrix) for matrix in arguments)
        size = builder.mul(origin.rows, origin.columns)
        itemsize = dtype_of(source).bitwidth // 8
        cgutils.raw_memcpy(builder, destination.data, origin.data, size, itemsize)

    return types.void(source, source), emit


@intrinsic
def clear(_: Any, matrix: Any) -> Any:
    """Fill a contiguous matrix with zeros."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        target = Emitter(builder, arguments[0])
        itemsize = target.rows.type(dtype_of(matrix).bitwidth // 8)
        size = builder.mul(builder.mul(target.rows, target.columns), itemsize)
        cgutils.memset(builder, target.data, size, 0)

    return types.void(matrix), emit


@intrinsic
def prefetch(_: Any, matrix: Any, row: Any, column: Any) -> Any:
    """Start to bring matrix[row, column] into the cache, without waiting for it."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        pointer = cgutils.voidptr_t
        kind = ir.FunctionType(ir.VoidType(), [pointer, INT32, INT32, INT32])
        hint = builder.module.declare_intrinsic("llvm.prefetch", [pointer], kind)
        address = builder.bitcast(Emitter(builder, arguments[0]).address(*arguments[1:]), pointer)
        for_reading = INT32(0)
        second_level = INT32(2)
        is_data = INT32(1)
        builder.call(hint, [address, for_reading, second_level, is_data])

    return types.void(matrix, _INDEX, _INDEX), emit
