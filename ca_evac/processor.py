"""Quick ways to use the processor in kernels, which the compiler does not find by itself."""

from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

from ca_evac.arrays import Ints, f32, i64, u64
from ca_evac.jit import rule

LANES = 16
_AT_ONCE = 4  # bits listed before asking whether there are more, which is hard to predict


@rule
def list_bits(bits: int, first: int, places: Ints, count: int) -> int:
    """Append `first` + the place of each set bit to a list with one entry to spare."""
    left, end = u64(bits), u64(count)
    while True:
        for _ in range(_AT_ONCE):
            places[end] = u64(first) + lowest_bit(left)
            end += u64(left != 0)
            left &= left - u64(1)
        if not left:
            return i64(end)


@rule
def quick_exp(z: float) -> float:
    """A polynomial, which unlike math.exp stays in registers. Within 0.06% for |z| < 8."""
    t = max(f32(z), f32(-32)) * f32(1 / 16)
    e = f32(1) + t * (
        f32(1) + t * (f32(1 / 2) + t * (f32(1 / 6) + t * (f32(1 / 24) + t * f32(1 / 120))))
    )
    for _ in range(4):
        e *= e
    return e


@intrinsic
def lowest_bit(_: Any, bits: Any) -> Any:
    """The place of an integer's lowest set bit, or its width if it is 0."""

    def generate(_: Any, builder: Any, __: Any, values: Any) -> Any:
        return builder.cttz(values[0], cgutils.false_bit)

    return bits(bits), generate


@intrinsic
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """Start to fetch `array[index]` from memory. Nothing waits for it, and no index is wrong."""

    def generate(context: Any, builder: Any, _: Any, values: Any) -> None:
        given = context.make_array(array)(context, builder, values[0])
        stride = builder.extract_value(given.strides, 0)
        offset = builder.mul(context.cast(builder, values[1], index, numba.intp), stride)
        address = builder.gep(builder.bitcast(given.data, cgutils.voidptr_t), [offset])
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, *map(cgutils.int32_t, (0, 3, 1))])  # read, keep, data

    return numba.void(array, index), generate


@intrinsic
def in_circle(_: Any, xs: Any, ys: Any, start: Any, x: Any, y: Any, squared: Any) -> Any:
    """A bit for each of the LANES points from `start` on: whether it is that near to (x, y)."""

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        lanes = ir.VectorType(ir.FloatType(), LANES)

        def spread(number: Any) -> Any:
            one = builder.insert_element(lanes(None), number, cgutils.int32_t(0))
            return builder.shuffle_vector(one, one, ir.VectorType(cgutils.int32_t, LANES)(None))

        def square(array: Any, centre: Any) -> Any:
            first = _address(context, builder, xs, array, values[2])
            points = builder.load(builder.bitcast(first, lanes.as_pointer()), align=4)
            return builder.fmul(away := builder.fsub(points, spread(centre)), away)

        distances = builder.fadd(square(values[0], values[3]), square(values[1], values[4]))
        inside = builder.fcmp_ordered("<", distances, spread(values[5]))
        return builder.zext(builder.bitcast(inside, ir.IntType(LANES)), ir.IntType(64))

    return numba.int64(xs, ys, numba.int64, *[numba.float32] * 3), generate


@intrinsic
def count_up(_: Any, counters: Any, index: Any, expected: Any) -> Any:
    """Add 1 to a counter that threads share, if it is as `expected`, and say whether it was."""

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        counter = _address(context, builder, counters, *values[:2])
        raised = builder.add(values[2], ir.IntType(64)(1))
        outcome = builder.cmpxchg(counter, values[2], raised, "acq_rel", "acquire")
        return builder.extract_value(outcome, 1)

    return numba.boolean(counters, numba.int64, numba.int64), generate


@intrinsic
def count_now(_: Any, counters: Any, index: Any) -> Any:
    """Read such a counter. All that threads did before they counted it up can then be seen."""

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        return builder.load_atomic(_address(context, builder, counters, *values), "acquire", 8)

    return numba.int64(counters, numba.int64), generate


def _address(context: Any, builder: Any, kind: Any, array: Any, index: Any) -> Any:
    return builder.gep(context.make_array(kind)(context, builder, array).data, [index])
