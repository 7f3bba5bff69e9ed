"""Two processor instructions for kernels, which numba has no public name for."""

from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic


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
