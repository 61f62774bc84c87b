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
    """Make a function that covers some columns of a product with tiles of this size."""

    @intrinsic
    def cover(
        _: Any, left: Any, right: Any, out: Any, slabs: Any, add: Any, first: Any, end: Any
    ) -> Any:
        """Do what ``multiply`` does, for the columns from ``first`` to ``end``."""
        lanes = Lanes(dtype_of(out))

        def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
            left, right, out = (Emitter(builder, matrix) for matrix in arguments[:3])
            slabs, add, first, end = arguments[3:]
            index = first.type
            vector = context.get_value_type(lanes)
            down = (index(0), left.rows, index(height))
            across = (first, end, index(registers * lanes.count))
            with cgutils.for_range_slice(builder, *down) as (row, _):
                rows = _rows_from(builder, row, height, left.rows)
                with cgutils.for_range(builder, slabs) as slab:
                    matrices = (left, right.slab(slab.index), out.slab(slab.index))
                    with cgutils.for_range_slice(builder, *across) as (column, _):
                        steps = (index(k * lanes.count) for k in range(registers))
                        columns = [builder.add(column, step) for step in steps]
                        _emit_product(builder, *matrices, rows, columns, vector, add)

        return types.void(out, out, out, _INDEX, types.boolean, _INDEX, _INDEX), emit

    return cover


def _emit_product(
    builder: Any,
    left: Emitter,
    right: Emitter,
    out: Emitter,
    rows: list[Any],
    columns: list[Any],
    vector: Any,
    add: Any,
) -> None:
    sums = {place: _zero_variable(builder, vector) for place in product(rows, columns)}
    with builder.if_then(add):
        for place, variable in sums.items():
            builder.store(out.load(*place, vector), variable)
    with cgutils.for_range(builder, left.columns) as loop:
        lines = {j: right.load(loop.index, j, vector) for j in columns}
        for i in rows:
            factor = spread(builder, builder.load(left.address(i, loop.index)), vector.count)
            for j, line in lines.items():
                _add_product(builder, sums[i, j], factor, line)
    for place, variable in sums.items():
        out.store(*place, builder.load(variable))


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


@intrinsic
def transposing_tile(_: Any, signals: Any, chosen: Any, block: Any, first: Any) -> Any:
    """Copy as many chosen signals as there are lanes into the block's columns, from ``first`` on.

    It takes four entries of each at a time, so it needs that many. The last four may overlap.
    """
    count = Lanes(dtype_of(block)).count
    four_lanes = Lanes(dtype_of(block), 4)

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        signals, chosen, block = (Emitter(builder, matrix) for matrix in arguments[:3])
        first = arguments[3]
        index = first.type
        four = context.get_value_type(four_lanes)
        places = (builder.gep(chosen.data, [builder.add(first, index(k))]) for k in range(count))
        rows = [builder.load(place) for place in places]
        last = builder.sub(signals.columns, index(4))
        with cgutils.for_range_slice(builder, index(0), signals.columns, index(4)) as (start, _):
            entry = _smaller(builder, start, last)
            pieces = [signals.load(row, entry, four) for row in rows]
            while len(pieces) > 4:
                whole = range(2 * pieces[0].type.count)
                pieces = [shuffle(builder, whole, *pair) for pair in _pairs(pieces)]
            for _ in range(2):  # dealing the lanes out in two, twice, deals them out in four
                dealt = [_evens_and_odds(builder, *pair) for pair in _pairs(pieces)]
                pieces = [evens for evens, _ in dealt] + [odds for _, odds in dealt]
            for step, piece in enumerate(pieces):
                block.store(builder.add(entry, index(step)), first, piece)

    return types.void(block, chosen, block, _INDEX), emit


def _smaller(builder: Any, left: Any, right: Any) -> Any:
    return builder.select(builder.icmp_signed("<", left, right), left, right)


def _pairs(vectors: list[Any]) -> list[tuple[Any, Any]]:
    """An odd one out pairs with itself."""
    return list(zip(vectors[::2], vectors[1::2] + vectors[-1:], strict=False))


def _evens_and_odds(builder: Any, left: Any, right: Any) -> list[Any]:
    return [shuffle(builder, range(start, 2 * left.type.count, 2), left, right) for start in (0, 1)]


def _rows_from(builder: Any, first: Any, count: int, end: Any) -> list[Any]:
    last = builder.sub(end, end.type(1))
    rows = [builder.add(first, first.type(step)) for step in range(count)]
    return [_smaller(builder, row, last) for row in rows]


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
        vectors = [builder.fadd(*_evens_and_odds(builder, *pair)) for pair in _pairs(vectors)]
    return [builder.extract_element(vectors[k // count], INT32(k % count)) for k in range(wanted)]
