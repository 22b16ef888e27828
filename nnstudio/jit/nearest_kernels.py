"""The nearest centre to each point, for a block of points at a time.

A block holds its points input by input, so that each lane of a vector follows one point. Distances
are sums of squared differences, which keep a tie exact and lose nothing far from the origin.
"""

from typing import Any

import numpy as np
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from nnstudio.core.arrays import Floats, Integers
from nnstudio.jit.decorators import kernel, lean_kernel
from nnstudio.jit.vectors import LANES, Sum, Vector, array_of

_VECTORS = 4
BLOCK = _VECTORS * LANES  # points


@intrinsic
def _compare_pair(
    _context: Any, blocks: Any, block: Any, centres: Any, i: Any, j: Any, found: Any, ranks: Any
) -> Any:
    """Let centres i and j challenge those `found` so far. Its rows are the least square, that
    centre's number and, with two `ranks`, the same for the runner-up. The two may be the same."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        _, block, _, i, j, _, ranks = arguments
        points, table, best = (
            array_of(context, builder, signature.args[k], arguments[k]) for k in (0, 2, 5)
        )
        whole, real = block.type, context.get_value_type(types.float64)
        inputs = builder.extract_value(table.shape, 1)

        def broadcast(number: Any) -> Vector:
            return Vector.broadcast(builder, number, LANES)

        def at(array: Any, row: Any, width: Any, column: Any) -> Any:
            return builder.gep(array.data, [builder.add(builder.mul(row, width), column)])

        sums = [[Sum(broadcast(real(0))) for _ in range(_VECTORS)] for _ in (i, j)]
        with cgutils.for_range(builder, inputs) as loop:
            row = builder.add(builder.mul(block, inputs), loop.index)
            pair = [broadcast(builder.load(at(table, c, inputs, loop.index))) for c in (i, j)]
            for v in range(_VECTORS):
                x = Vector.load(builder, at(points, row, whole(BLOCK), whole(v * LANES)), LANES)
                for w, squares in zip(pair, sums, strict=True):
                    gap = x - w
                    squares[v].add_product(gap, gap)

        def challenge(entry: list[Any], v: int, count: int) -> None:
            closer = None
            for rank in range(count):
                places = [
                    at(best, whole(2 * rank + k), whole(BLOCK), whole(v * LANES)) for k in (0, 1)
                ]
                held = [Vector.load(builder, place, LANES).value for place in places]
                nearer = builder.fcmp_ordered("<", entry[0], held[0])
                closer = nearer if closer is None else builder.or_(closer, nearer)
                for k, place in enumerate(places):
                    Vector(builder, builder.select(closer, entry[k], held[k])).store(place)
                    entry[k] = builder.select(closer, held[k], entry[k])

        numbers = [broadcast(builder.sitofp(centre, real)).value for centre in (i, j)]
        first, second = (
            [[square.total.value, number] for square in squares]
            for squares, number in zip(sums, numbers, strict=True)
        )
        with builder.if_else(builder.icmp_signed("==", ranks, whole(1))) as (one_rank, two_ranks):
            with one_rank:  # only the nearer of the pair need challenge
                for v, (a, b) in enumerate(zip(first, second, strict=True)):
                    nearer = builder.fcmp_ordered("<", b[0], a[0])
                    challenge([builder.select(nearer, b[k], a[k]) for k in (0, 1)], v, 1)
            with two_ranks:
                for v, entry in enumerate(first):
                    challenge(entry, v, 2)
                with builder.if_then(builder.icmp_signed(">", j, i), likely=True):
                    for v, entry in enumerate(second):
                        challenge(entry, v, 2)
        return context.get_dummy_value()

    whole = types.int64
    return types.void(blocks, whole, centres, whole, whole, found, whole), emit


@kernel
def find_nearest(blocks: Floats, centres: Floats, winners: Integers, squares: Floats) -> None:
    """`winners` has a row for the nearest centres, and may have one for the second nearest."""
    found, (ranks, count) = np.empty((4, BLOCK)), winners.shape
    for block in range(len(blocks)):
        for k in range(BLOCK):
            found[0, k] = found[2, k] = np.inf
            found[1, k] = found[3, k] = 0.0
        for i in range(0, len(centres), 2):
            _compare_pair(blocks, block, centres, i, min(i + 1, len(centres) - 1), found, ranks)
        first = block * BLOCK
        for k in range(min(BLOCK, count - first)):
            point = np.uint64(first + k)
            squares[point], winners[0, point] = found[0, k], int(found[1, k])
            if ranks > 1:
                winners[1, point] = int(found[3, k])


@lean_kernel
def add_to_winners(points: Floats, winners: Integers, sums: Floats, hits: Integers) -> None:
    for point in range(len(points)):
        winner = np.uint64(winners[point])
        hits[winner] += 1
        for j in range(points.shape[1]):
            sums[winner, j] += points[point, j]
