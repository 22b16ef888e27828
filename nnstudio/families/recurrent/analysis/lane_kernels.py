"""Arithmetic on rows of lanes, in which each lane belongs to a run of its own.

The hottest formulas are spelt out in vectors of WIDTH lanes. The compiler would neither keep
a sum in registers nor interleave several tanh, and a map would take twice as long.
"""

from typing import Any

from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from nnstudio.core.activations import LOGISTIC, TANH
from nnstudio.core.arrays import Floats
from nnstudio.jit.activation_kernels import activate, slope
from nnstudio.jit.decorators import lean_inlined, lean_kernel
from nnstudio.jit.elementary_kernels import tanh_and_slope
from nnstudio.jit.vectors import LANES, Sum, Vector, array_of

WIDTH = 4 * LANES  # more would not fit the registers. A row needs room for a multiple of it


def _lanes_from(context: Any, builder: Any, signature: Any, arguments: Any) -> list[Any]:
    """Pointers into the rows among the arguments, at the lane that the last argument gives."""
    return [
        builder.gep(array_of(context, builder, kind, row).data, [arguments[-1]])
        for kind, row in zip(signature.args[:-1], arguments[:-1], strict=True)
    ]


@intrinsic
def _tanh_from(_context: Any, gain: Any, u: Any, y: Any, _first: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        *inputs, y = _lanes_from(context, builder, signature, arguments)
        gain, u = (Vector.load(builder, row, WIDTH) for row in inputs)
        tanh_and_slope(gain * u)[0].store(y)

    return types.void(gain, u, y, types.int64), emit


@intrinsic
def _linearised_tanh_from(
    _context: Any, gain: Any, u: Any, du: Any, y: Any, dy: Any, _first: Any
) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        gain, u, du, y, dy = _lanes_from(context, builder, signature, arguments)

        def times_gain(row: Any) -> Vector:
            return Vector.load(builder, gain, WIDTH) * Vector.load(builder, row, WIDTH)

        tanh, sech2 = tanh_and_slope(times_gain(u))
        tanh.store(y)
        (sech2 * times_gain(du)).store(dy)

    return types.void(gain, u, du, y, dy, types.int64), emit


def _summed(builder: Any, weights: list[Any], rows: Any, bases: Any, first: Any) -> list[Vector]:
    """A sum over the rows for each line of `weights`. They share each reading of a row."""
    stride = cgutils.unpack_tuple(builder, rows.strides)[0]
    sums = [Sum(Vector.broadcast(builder, base, WIDTH)) for base in bases]
    with cgutils.for_range(builder, weights[0].nitems) as loop:
        row = cgutils.pointer_add(builder, rows.data, builder.mul(loop.index, stride))
        x = Vector.load(builder, builder.gep(row, [first]), WIDTH)
        for line, running in zip(weights, sums, strict=True):
            weight = builder.load(builder.gep(line.data, [loop.index]))
            running.add_product(Vector.broadcast(builder, weight, WIDTH), x)
    return [running.total for running in sums]


@intrinsic
def _sums_from(_context: Any, weights: Any, rows: Any, totals: Any, bases: Any, _first: Any) -> Any:
    """`weights`, `totals` and `bases` are tuples."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        def arrays(place: int) -> list[Any]:
            values = cgutils.unpack_tuple(builder, arguments[place])
            return [array_of(context, builder, signature.args[place].dtype, v) for v in values]

        rows, first = array_of(context, builder, signature.args[1], arguments[1]), arguments[-1]
        sums = _summed(builder, arrays(0), rows, cgutils.unpack_tuple(builder, arguments[3]), first)
        for row, total in zip(arrays(2), sums, strict=True):
            total.store(builder.gep(row.data, [first]))

    return types.void(weights, rows, totals, bases, types.int64), emit


@intrinsic
def _step_from(
    _context: Any, weights: Any, rates: Any, h: Any, start: Any, end: Any, _first: Any
) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        line, rows = (array_of(context, builder, signature.args[k], arguments[k]) for k in (0, 1))
        h, start, end = _lanes_from(context, builder, signature, arguments)[2:]
        zero = context.get_constant(types.float64, 0)
        (mean_rate,) = _summed(builder, [line], rows, [zero], arguments[-1])
        h, start = (Vector.load(builder, row, WIDTH) for row in (h, start))
        h.multiply_add(mean_rate, start).store(end)

    return types.void(weights, rates, h, start, end, types.int64), emit


@lean_inlined
def step_along(
    weights: Floats, rates: Floats, h: Floats, start: Floats, end: Floats, lanes: int
) -> None:
    """end = start + h sum_j weights[j] rates[j]."""
    for first in range(0, lanes, WIDTH):
        _step_from(weights, rates, h, start, end, first)


@lean_inlined
def weighted_sums(weights: Any, rows: Floats, bases: Any, totals: Any, lanes: int) -> None:
    """totals[k] = bases[k] + sum_j weights[k][j] rows[j], for tuples of one or two."""
    for first in range(0, lanes, WIDTH):
        _sums_from(weights, rows, totals, bases, first)


@lean_kernel
def outputs(code: int, gain: Floats, u: Floats, y: Floats, lanes: int) -> None:
    """y = f(g u). A loop with no choice inside it vectorises."""
    if code == TANH:
        for first in range(0, lanes, WIDTH):
            _tanh_from(gain, u, y, first)
    elif code == LOGISTIC:
        for lane in range(lanes):
            y[lane] = activate(LOGISTIC, gain[lane] * u[lane])
    else:
        for lane in range(lanes):
            y[lane] = activate(code, gain[lane] * u[lane])


@lean_kernel
def linearised(
    code: int, gain: Floats, u: Floats, du: Floats, y: Floats, dy: Floats, lanes: int
) -> None:
    """y = f(g u), and dy = g f'(g u) du."""
    if code == TANH:
        for first in range(0, lanes, WIDTH):
            _linearised_tanh_from(gain, u, du, y, dy, first)
    elif code == LOGISTIC:
        for lane in range(lanes):
            z, dz = gain[lane] * u[lane], gain[lane] * du[lane]
            y[lane], dy[lane] = activate(LOGISTIC, z), slope(LOGISTIC, z) * dz
    else:
        for lane in range(lanes):
            z, dz = gain[lane] * u[lane], gain[lane] * du[lane]
            y[lane], dy[lane] = activate(code, z), slope(code, z) * dz
