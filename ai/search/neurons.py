"""The arithmetic of both networks, for a block of neurons at a time."""

from typing import Any

import numpy as np

from ai.search import compiled
from ai.search.arrays import Array

WIDTH = 32


def neurons(weights: Array, x: Array, bias: Array, least: float, out: Array) -> None:
    """`weights` has a row of WIDTH for each input. No output is below `least`."""
    out[:WIDTH] = np.maximum(bias[:WIDTH] + x[: len(weights)] @ weights, least)


def dot(x: Array, weights: Array) -> float:
    return float(x[:WIDTH] @ weights[:WIDTH])


# The same two in vector instructions, which numba does not find for itself. They make the
# value over three times as quick.
if not compiled.FAULT:
    from llvmlite import ir
    from numba import types
    from numba.core import cgutils
    from numba.extending import lower_builtin, type_callable

    _ROW, _ROWS, _FAST = types.float32[::1], types.float32[:, ::1], ("fast",)
    _BLOCK, _INDEX = ir.VectorType(ir.FloatType(), WIDTH), ir.IntType(32)

    def _load(builder: Any, address: Any) -> Any:
        return builder.load(builder.bitcast(address, _BLOCK.as_pointer()), align=4)

    def _spread(builder: Any, value: Any) -> Any:
        first = builder.insert_element(_BLOCK(None), value, _INDEX(0))
        return builder.shuffle_vector(first, first, ir.VectorType(_INDEX, WIDTH)(None))

    def _neurons(context: Any, builder: Any, signature: Any, values: Any) -> None:
        weights = context.make_array(_ROWS)(context, builder, values[0])
        x, bias, out = (context.make_array(_ROW)(context, builder, values[n]) for n in (1, 2, 4))
        total = cgutils.alloca_once_value(builder, _load(builder, bias.data))
        with cgutils.for_range(builder, builder.extract_value(weights.shape, 0)) as loop:
            start = builder.mul(loop.index, loop.index.type(WIDTH))
            row = _load(builder, builder.gep(weights.data, [start]))
            given = _spread(builder, builder.load(builder.gep(x.data, [loop.index])))
            more = builder.fmul(row, given, flags=_FAST)
            builder.store(builder.fadd(builder.load(total), more, flags=_FAST), total)
        level = builder.load(total)
        least = _spread(builder, builder.fptrunc(values[3], ir.FloatType()))
        level = builder.select(builder.fcmp_ordered(">", level, least), level, least)
        builder.store(level, builder.bitcast(out.data, _BLOCK.as_pointer()), align=4)

    def _dot(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        rows = (context.make_array(_ROW)(context, builder, value).data for value in values)
        kind = ir.FunctionType(ir.FloatType(), [ir.FloatType(), _BLOCK])
        add = cgutils.get_or_insert_function(builder.module, kind, _ADD_UP)
        products = builder.fmul(*(_load(builder, row) for row in rows), flags=_FAST)
        return builder.call(add, [ir.FloatType()(0), products], fastmath=_FAST)

    _ADD_UP = f"llvm.vector.reduce.fadd.v{WIDTH}f32"
    type_callable(neurons)(lambda context: lambda weights, x, bias, least, out: types.none)
    type_callable(dot)(lambda context: lambda x, weights: types.float32)
    lower_builtin(neurons, _ROWS, _ROW, _ROW, types.float64, _ROW)(_neurons)
    lower_builtin(dot, _ROW, _ROW)(_dot)
