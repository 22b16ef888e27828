"""Arithmetic on rows of lanes, in which each lane belongs to a run of its own.

The two hottest formulas are spelt out in vectors of WIDTH lanes. The compiler would neither keep
a sum in registers nor interleave several tanh, and a map would take twice as long.
"""

import math
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from nnstudio.core.activations import LOGISTIC, TANH
from nnstudio.core.arrays import Floats
from nnstudio.jit.activation_kernels import activate, slope
from nnstudio.jit.decorators import lean_inlined, lean_kernel

WIDTH = 32  # a row needs room for a multiple of this many lanes
_REALS, _BITS = ir.VectorType(ir.DoubleType(), WIDTH), ir.VectorType(ir.IntType(64), WIDTH)
_ROUNDER = 1.5 * 2.0**52 + 1023  # adding it leaves the nearest integer, biased, in the low bits


class _Vector:
    """WIDTH numbers in the code being generated, with Python's operators."""

    def __init__(self, builder: Any, value: Any) -> None:
        self.builder, self.value = builder, value

    def _with(self, instruction: str, other: "_Vector | float") -> "_Vector":
        value = other.value if isinstance(other, _Vector) else _REALS([float(other)] * WIDTH)
        emit = getattr(self.builder, instruction)
        return _Vector(self.builder, emit(self.value, value, flags=["contract"]))

    def __add__(self, other: "_Vector | float") -> "_Vector":
        return self._with("fadd", other)

    def __sub__(self, other: "_Vector | float") -> "_Vector":
        return self._with("fsub", other)

    def __mul__(self, other: "_Vector | float") -> "_Vector":
        return self._with("fmul", other)

    def reciprocal(self) -> "_Vector":
        return _Vector(self.builder, _REALS([1.0] * WIDTH))._with("fdiv", self)

    def at_most(self, limit: float) -> "_Vector":
        bound = _REALS([limit] * WIDTH)
        below = self.builder.fcmp_ordered("<", self.value, bound)
        return _Vector(self.builder, self.builder.select(below, self.value, bound))

    def bitwise(self, instruction: str, other: "_Vector | int") -> "_Vector":
        cast = self.builder.bitcast
        bits = cast(other.value, _BITS) if isinstance(other, _Vector) else _BITS([other] * WIDTH)
        result = getattr(self.builder, instruction)(cast(self.value, _BITS), bits)
        return _Vector(self.builder, cast(result, _REALS))


def _spread(builder: Any, number: Any) -> _Vector:
    one = builder.insert_element(_REALS(None), number, ir.IntType(32)(0))
    everywhere = ir.VectorType(ir.IntType(32), WIDTH)(None)
    return _Vector(builder, builder.shuffle_vector(one, one, everywhere))


def _place(builder: Any, row: Any, first: Any) -> Any:
    return builder.bitcast(builder.gep(row, [first]), _REALS.as_pointer())


def _read(builder: Any, row: Any, first: Any) -> _Vector:
    return _Vector(builder, builder.load(_place(builder, row, first), align=8))


def _arrays(context: Any, builder: Any, signature: Any, arguments: Any) -> list[Any]:
    return [
        context.make_array(kind)(context, builder, value)
        for kind, value in zip(signature.args, arguments, strict=True)
        if isinstance(kind, types.Array)
    ]


def _tanh_and_slope(z: _Vector) -> tuple[_Vector, _Vector]:
    """Both from one division: exp(-2|z|) = s (even + odd) / (even - odd), by Padé's [5/5]."""
    size = z.bitwise("and_", 2**63 - 1).at_most(354.0)
    rounded = size * (-2 / math.log(2)) + _ROUNDER
    r, s = (rounded - _ROUNDER) * (-math.log(2) / 2) - size, rounded.bitwise("shl", 52)
    r2 = r * r
    even, odd = (r2 * 15 + 420) * r2 + 945, ((r2 + 105) * r2 + 945) * r
    below, above = even - odd, s * (even + odd)
    share = (below + above).reciprocal()
    rise = (even - s * even) - (odd + s * odd)  # below - above would cancel near zero
    tanh = (rise * share).bitwise("or_", z.bitwise("and_", -(2**63)))
    return tanh, (below * above * 4) * (share * share)


@intrinsic
def _tanh_from(_context: Any, gain: Any, u: Any, y: Any, _first: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        gain, u, y = (array.data for array in _arrays(context, builder, signature, arguments))
        first = arguments[-1]
        tanh, _ = _tanh_and_slope(_read(builder, gain, first) * _read(builder, u, first))
        builder.store(tanh.value, _place(builder, y, first), align=8)

    return types.void(gain, u, y, types.int64), emit


@intrinsic
def _linearised_tanh_from(
    _context: Any, gain: Any, u: Any, du: Any, y: Any, dy: Any, _first: Any
) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        rows = [array.data for array in _arrays(context, builder, signature, arguments)]
        first = arguments[-1]
        tanh, slopes = _tanh_and_slope(
            _read(builder, rows[0], first) * _read(builder, rows[1], first)
        )
        builder.store(tanh.value, _place(builder, rows[3], first), align=8)
        moved = slopes * (_read(builder, rows[0], first) * _read(builder, rows[2], first))
        builder.store(moved.value, _place(builder, rows[4], first), align=8)

    return types.void(gain, u, du, y, dy, types.int64), emit


@intrinsic
def _sums_from(_context: Any, weights: Any, rows: Any, totals: Any, bases: Any, _first: Any) -> Any:
    """`weights`, `totals` and `bases` are tuples: their sums share each reading of a row."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        def arrays(place: int) -> list[Any]:
            array = context.make_array(signature.args[place].dtype)
            values = cgutils.unpack_tuple(builder, arguments[place])
            return [array(context, builder, value) for value in values]

        (rows,), first = _arrays(context, builder, signature, arguments), arguments[-1]
        weights, stride = arrays(0), cgutils.unpack_tuple(builder, rows.strides)[0]
        sums = [
            cgutils.alloca_once_value(builder, _spread(builder, base).value)
            for base in cgutils.unpack_tuple(builder, arguments[3])
        ]
        with cgutils.for_range(builder, weights[0].nitems) as loop:
            row = cgutils.pointer_add(builder, rows.data, builder.mul(loop.index, stride))
            x = _read(builder, row, first)
            for line, running in zip(weights, sums, strict=True):
                weight = _spread(builder, builder.load(builder.gep(line.data, [loop.index])))
                builder.store((_Vector(builder, builder.load(running)) + weight * x).value, running)
        for total, running in zip(arrays(2), sums, strict=True):
            builder.store(builder.load(running), _place(builder, total.data, first), align=8)

    return types.void(weights, rows, totals, bases, types.int64), emit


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
