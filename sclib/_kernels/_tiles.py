"""The innermost loops of matrix products, which keep a *tile* of the result in registers.

They are emitted for LLVM directly, so that the size of a tile can follow the CPU. A tile that
overhangs its matrix repeats the last row.
"""

from itertools import product
from typing import Any

from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from ._lanes import FUSABLE, INT32, Lanes, shuffle, spread
from ._matrix import Emitter, dtype_of

_INDEX = types.intp


def product_tile(height: int, registers: int) -> Any:
    """Make a function for ``height`` rows of a product, and ``registers`` registers of each."""

    @intrinsic
    def tile(_: Any, left: Any, right: Any, out: Any, row: Any, column: Any, add: Any) -> Any:
        """From out[row, column] on, store left @ right, or ``add`` it to what is there."""
        lanes = Lanes(dtype_of(out))

        def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
            left, right, out = (Emitter(builder, matrix) for matrix in arguments[:3])
            row, column, add = arguments[3:]
            vector = context.get_value_type(lanes)
            rows = _rows_from(builder, row, height, left.rows)
            columns = [builder.add(column, column.type(k * lanes.count)) for k in range(registers)]
            sums = {place: _zero_variable(builder, vector) for place in product(rows, columns)}
            with builder.if_then(add):
                for place, variable in sums.items():
                    builder.store(out.load(*place, vector), variable)
            with cgutils.for_range(builder, left.columns) as loop:
                lines = {j: right.load(loop.index, j, vector) for j in columns}
                for i in rows:
                    factor = spread(builder, builder.load(left.address(i, loop.index)), lanes.count)
                    for j, line in lines.items():
                        _add_product(builder, sums[i, j], factor, line)
            for place, variable in sums.items():
                out.store(*place, builder.load(variable))

        return types.void(out, out, out, _INDEX, _INDEX, types.boolean), emit

    return tile


def overlap_tile(height: int, width: int) -> Any:
    """Make a function for ``height`` rows of one matrix against ``width`` rows of another."""

    @intrinsic
    def tile(_: Any, left: Any, right: Any, out: Any, row: Any, column: Any, count: Any) -> Any:
        """From out[row, column] on, add left[a] @ right[a].T for each of ``count`` slabs a.

        The slabs of ``left`` and of ``right`` lie one below the other.
        """
        lanes = Lanes(dtype_of(out))

        def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
            left, right, out = (Emitter(builder, matrix) for matrix in arguments[:3])
            row, column, count = arguments[3:]
            vector = context.get_value_type(lanes)
            rows = _rows_from(builder, row, height, out.rows)
            columns = _rows_from(builder, column, width, out.columns)
            sums = {place: _zero_variable(builder, vector) for place in product(rows, columns)}
            along = (row.type(0), left.columns, row.type(lanes.count))
            with cgutils.for_range(builder, count) as slab:
                left_top = builder.mul(slab.index, out.rows)
                right_top = builder.mul(slab.index, out.columns)
                with cgutils.for_range_slice(builder, *along) as (at, _):
                    lines = {j: right.load(builder.add(right_top, j), at, vector) for j in columns}
                    for i in rows:
                        own = left.load(builder.add(left_top, i), at, vector)
                        for j, line in lines.items():
                            _add_product(builder, sums[i, j], own, line)
            totals = _totals(builder, [builder.load(variable) for variable in sums.values()])
            # All are read before any is written, so that a repeated row is added only once.
            addresses = [out.address(*place) for place in sums]
            earlier = [builder.load(address) for address in addresses]
            for address, old, new in zip(addresses, earlier, totals, strict=True):
                builder.store(builder.fadd(old, new), address)

        return types.void(out, out, out, _INDEX, _INDEX, _INDEX), emit

    return tile


def _rows_from(builder: Any, first: Any, count: int, end: Any) -> list[Any]:
    last = builder.sub(end, end.type(1))
    rows = [builder.add(first, first.type(step)) for step in range(count)]
    return [builder.select(builder.icmp_signed("<", row, last), row, last) for row in rows]


def _zero_variable(builder: Any, vector: Any) -> Any:
    return cgutils.alloca_once_value(builder, vector(None))


def _add_product(builder: Any, variable: Any, left: Any, right: Any) -> None:
    term = builder.fmul(left, right, flags=FUSABLE)
    builder.store(builder.fadd(builder.load(variable), term, flags=FUSABLE), variable)


def _totals(builder: Any, vectors: list[Any]) -> list[Any]:
    """Sum the lanes of each vector. Adding neighbours in two at once takes the fewest steps."""
    wanted = len(vectors)
    count = vectors[0].type.count
    for _ in range(count.bit_length() - 1):
        padded = vectors + vectors[-1:] * (len(vectors) % 2)
        vectors = []
        for left, right in zip(padded[::2], padded[1::2], strict=True):
            evens = shuffle(builder, range(0, 2 * count, 2), left, right)
            odds = shuffle(builder, range(1, 2 * count, 2), left, right)
            vectors.append(builder.fadd(evens, odds))
    return [builder.extract_element(vectors[k // count], INT32(k % count)) for k in range(wanted)]
