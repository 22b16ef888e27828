"""The inner loops of a presentation, spelt out in vector instructions.

The weights lie in blocks of neurons, input by input, so that each lane follows one neuron.
"""

from typing import Any

from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from nnstudio.jit.nearest_kernels import BLOCK
from nnstudio.jit.vectors import LANES, Sum, Vector, array_of

_OFFSETS = range(0, BLOCK, LANES)


def _lesser(builder: Any, first: Any, second: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", first, second), first, second)


def _least(builder: Any, values: list[Any]) -> Any:
    while len(values) > 1:
        values = [_lesser(builder, a, b) for a, b in zip(values[::2], values[1::2], strict=True)]
    return values[0]


def _least_lane(builder: Any, vector: Any, whole: Any) -> Any:
    return _least(builder, [builder.extract_element(vector, whole(k)) for k in range(LANES)])


@intrinsic
def move_and_compete(
    _context: Any, weights: Any, pulls: Any, squares: Any, rows: Any, row: Any, following: Any
) -> Any:
    """w += pull (x − w) for the pattern in `row`. The same pass gives `squares`, the squared
    distances to the `following` one, and returns the first neuron with the least of them."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        w, pull, square, x = (
            array_of(context, builder, signature.args[k], arguments[k]) for k in range(4)
        )
        whole, real = arguments[4].type, context.get_value_type(types.float64)
        blocks, inputs = (builder.extract_value(w.shape, k) for k in range(2))

        def broadcast(number: Any) -> Vector:
            return Vector.broadcast(builder, number, LANES)

        def at(array: Any, line: Any, offset: int) -> Any:
            place = builder.add(builder.mul(line, whole(BLOCK)), whole(offset))
            return builder.gep(array.data, [place])

        def keep_least(slot: Any, values: list[Any]) -> None:
            builder.store(_lesser(builder, _least(builder, values), builder.load(slot)), slot)

        far = broadcast(real(float("inf"))).value
        least, first = (cgutils.alloca_once_value(builder, far) for _ in range(2))
        starts = [builder.mul(each, inputs) for each in arguments[4:]]
        with cgutils.for_range(builder, blocks) as block:
            shares = [Vector.load(builder, at(pull, block.index, v), LANES) for v in _OFFSETS]
            sums = [Sum(broadcast(real(0))) for _ in _OFFSETS]
            with cgutils.for_range(builder, inputs) as j:
                now, then = (
                    broadcast(builder.load(builder.gep(x.data, [builder.add(start, j.index)])))
                    for start in starts
                )
                line = builder.add(builder.mul(block.index, inputs), j.index)
                for v, share, total in zip(_OFFSETS, shares, sums, strict=True):
                    old = Vector.load(builder, at(w, line, v), LANES)
                    new = share.multiply_add(now - old, old)
                    new.store(at(w, line, v))
                    gap = then - new
                    total.add_product(gap, gap)
            for v, total in zip(_OFFSETS, sums, strict=True):
                total.total.store(at(square, block.index, v))
            keep_least(least, [total.total.value for total in sums])

        best = broadcast(_least_lane(builder, builder.load(least), whole)).value
        with cgutils.for_range(builder, blocks) as block:
            base = broadcast(builder.sitofp(builder.mul(block.index, whole(BLOCK)), real))
            found = []
            for v in _OFFSETS:
                numbers = base + Vector(builder, far.type([float(v + k) for k in range(LANES)]))
                held = Vector.load(builder, at(square, block.index, v), LANES).value
                found.append(
                    builder.select(builder.fcmp_unordered("<=", held, best), numbers.value, far)
                )
            keep_least(first, found)
        return builder.fptosi(_least_lane(builder, builder.load(first), whole), whole)

    return types.int64(weights, pulls, squares, rows, types.int64, types.int64), emit


@intrinsic
def scaled_copy(
    _context: Any, target: Any, to: Any, source: Any, start: Any, factor: Any, count: Any
) -> Any:
    """target[to:][:count] = factor source[start:][:count], and up to a vector's length more."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        _, to, _, start, factor, count = arguments
        out, given = (array_of(context, builder, signature.args[k], arguments[k]) for k in (0, 2))
        scale, whole = Vector.broadcast(builder, factor, LANES), to.type
        with cgutils.for_range_slice(builder, whole(0), count, whole(LANES)) as (k, _):
            part = Vector.load(builder, builder.gep(given.data, [builder.add(start, k)]), LANES)
            (scale * part).store(builder.gep(out.data, [builder.add(to, k)]))
        return context.get_dummy_value()

    whole = types.int64
    return types.void(target, whole, source, whole, types.float64, whole), emit
