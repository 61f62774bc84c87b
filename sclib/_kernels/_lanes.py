"""A Numba type for one register of floats, whose arithmetic acts on all its *lanes* at once.

A number beside such a value stands for that number in every lane. These are LLVM's portable
vectors: it splits them to fit the CPU at hand, so the kernels name no instruction set.
"""

import operator
from collections.abc import Callable, Sequence
from typing import Any

from llvmlite import binding, ir
from numba import config, types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable


def _compiles_for_avx512() -> bool:
    if config.CPU_FEATURES is not None:
        return "+avx512f" in config.CPU_FEATURES
    try:
        host_features = binding.get_host_cpu_features()
    except RuntimeError:  # LLVM cannot tell on every platform
        return False
    return bool(config.ENABLE_AVX and host_features.get("avx512f"))


REGISTER = 64 if _compiles_for_avx512() else 32  # bytes
STRIP = 4 * REGISTER // 8  # entries of float64: enough registers to keep the multipliers busy
INT32 = ir.IntType(32)
FUSABLE = ["contract"]  # lets a product and a sum become one instruction


class Lanes(types.Type):
    def __init__(self, dtype: Any, count: int | None = None) -> None:
        self.dtype = dtype
        self.count = count or 8 * REGISTER // dtype.bitwidth
        super().__init__(f"{self.count} lanes of {dtype}")


@register_model(Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        element = manager.lookup(lanes.dtype).get_value_type()
        super().__init__(manager, lanes, ir.VectorType(element, lanes.count))


def shuffle(builder: Any, lanes: Sequence[int], left: Any, right: Any = None) -> Any:
    order = ir.Constant(ir.VectorType(INT32, len(lanes)), list(lanes))
    return builder.shuffle_vector(left, left if right is None else right, order)


def spread(builder: Any, number: Any, count: int) -> Any:
    empty = ir.VectorType(number.type, count)(ir.Undefined)
    return shuffle(builder, [0] * count, builder.insert_element(empty, number, INT32(0)))


def as_lanes(context: Any, builder: Any, value: Any, kind: Any, lanes: Lanes) -> Any:
    if kind == lanes:
        return value
    return spread(builder, context.cast(builder, value, kind, lanes.dtype), lanes.count)


@intrinsic
def zero_strip(_: Any) -> Any:
    lanes = Lanes(types.float64, STRIP)
    return lanes(), lambda context, *_: context.get_value_type(lanes)(None)


@intrinsic
def split(_: Any, lanes: Any) -> Any:
    """Return m in [1, 2) and e with lanes = m * 2**e, for finite lanes well above zero."""
    digits, bias = (23, 127) if lanes.dtype == types.float32 else (52, 1023)

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        floats = arguments[0].type
        integer = ir.IntType(lanes.dtype.bitwidth)
        integers = ir.VectorType(integer, lanes.count)
        bits = builder.bitcast(arguments[0], integers)
        shift = integers([digits] * lanes.count)
        exponent = builder.sub(builder.lshr(bits, shift), integers([bias] * lanes.count))
        fraction = builder.and_(bits, integers([2**digits - 1] * lanes.count))
        mantissa = builder.or_(fraction, integers([bias << digits] * lanes.count))
        parts = [builder.bitcast(mantissa, floats), builder.sitofp(exponent, floats)]
        return context.make_tuple(builder, signature.return_type, parts)

    return types.UniTuple(lanes, 2)(lanes), emit


@intrinsic
def tagged(_: Any, scores: Any, first: Any, mask: Any) -> Any:
    """Overwrite the last bits of each float64 with ``mask`` less its index, counted from first."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        values, first, mask = arguments
        integers = ir.VectorType(mask.type, scores.count)
        steps = integers(list(range(scores.count)))
        indices = builder.add(spread(builder, first, scores.count), steps)
        filled = builder.or_(builder.bitcast(values, integers), spread(builder, mask, scores.count))
        return builder.bitcast(builder.sub(filled, indices), values.type)

    return scores(scores, types.int64, types.int64), emit


Combine = Callable[[Any, Any, Any], Any]


def _arithmetic(instruction: str) -> Combine:
    return lambda builder, left, right: getattr(builder, instruction)(left, right, flags=FUSABLE)


def _larger(builder: Any, left: Any, right: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", left, right), left, right)


def _reduction(combine: Combine) -> Any:
    @intrinsic
    def reduce_lanes(_: Any, lanes: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            [vector] = arguments
            count = lanes.count
            while count := count // 2:
                halves = (shuffle(builder, range(at, at + count), vector) for at in (0, count))
                vector = combine(builder, *halves)
            return builder.extract_element(vector, INT32(0))

        return lanes.dtype(lanes), emit

    return reduce_lanes


# Each makes one number of all the lanes.
total = _reduction(_arithmetic("fadd"))
product = _reduction(_arithmetic("fmul"))
largest = _reduction(_larger)


def _function(name: str) -> Any:
    @intrinsic
    def apply(_: Any, lanes: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            vector = arguments[0].type
            in_full = f"llvm.{name}.v{lanes.count}f{lanes.dtype.bitwidth}"
            kind = ir.FunctionType(vector, [vector])
            function = cgutils.get_or_insert_function(builder.module, kind, in_full)
            return builder.call(function, arguments)

        return lanes(lanes), emit

    return apply


sqrt = _function("sqrt")
sin = _function("sin")
cos = _function("cos")


def maximum(left: Any, right: Any) -> Any:
    """Return the larger in each lane, or ``right`` if either is NaN."""
    return left if left > right else right


def _define(symbol: Callable[..., Any], combine: Combine) -> None:
    @type_callable(symbol)
    def _(context: Any) -> Any:
        def result(left: Any, right: Any) -> Any:
            kinds = {kind for kind in (left, right) if not isinstance(kind, types.Number)}
            lanes = kinds.pop() if len(kinds) == 1 else None
            return lanes if isinstance(lanes, Lanes) else None

        return result

    @lower_builtin(symbol, Lanes, Lanes)
    @lower_builtin(symbol, Lanes, types.Number)
    @lower_builtin(symbol, types.Number, Lanes)
    def _(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pairs = zip(arguments, signature.args, strict=True)
        both = [as_lanes(context, builder, *pair, signature.return_type) for pair in pairs]
        return combine(builder, *both)


_define(operator.add, _arithmetic("fadd"))
_define(operator.iadd, _arithmetic("fadd"))
_define(operator.sub, _arithmetic("fsub"))
_define(operator.mul, _arithmetic("fmul"))
_define(operator.truediv, _arithmetic("fdiv"))
_define(maximum, _larger)
