"""One matrix product, C = keep S + scale A B, which does nearly all the work of training.

Its matrices are places in one flat array, and the rows of B, S and C are padded to a whole
number of vectors. The inner loop is spelt out in vector instructions, because the compiler does
not keep a tile of C in registers by itself.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from nnstudio.core.arrays import Floats
from nnstudio.jit.decorators import lean_inlined, lean_kernel
from nnstudio.jit.vectors import AVX512, LANES, Sum, Vector, array_of


def _keep_rolled(builder: Any) -> None:
    """For the loop that has just been written. Unrolled, a short sum would be mostly setting up."""
    module = builder.module
    loop = ir.MDValue(module, [], name=str(len(module.metadata)))
    loop.operands = loop, module.add_metadata(["llvm.loop.unroll.disable"])
    builder.function.blocks[-2].terminator.set_metadata("llvm.loop", loop)


def _tile(rows: int, vectors: int) -> Any:
    """The product for a tile of C of so many rows and vectors, at (`row`, `column`)."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        memory, matrices, factors, row, column, depth = arguments
        data = array_of(context, builder, signature.args[0], memory).data
        c, s, a, b, c_row, s_row, a_row, a_step, b_row = cgutils.unpack_tuple(builder, matrices)
        whole = row.type

        def broadcast(number: Any) -> Vector:
            return Vector.broadcast(builder, number, LANES)

        def place(start: Any, line: Any, stride: Any, offset: Any) -> Any:
            return builder.gep(
                data, [builder.add(builder.add(start, offset), builder.mul(line, stride))]
            )

        def vector_at(start: Any, line: Any, stride: Any, v: int) -> Any:
            return place(start, line, stride, builder.add(column, whole(v * LANES)))

        lines = [builder.add(row, whole(r)) for r in range(rows)]
        zero = broadcast(context.get_constant(types.float64, 0))
        sums = [[Sum(zero) for _ in range(vectors)] for _ in lines]
        with cgutils.for_range(builder, depth) as loop:
            k = loop.index
            b_k = [Vector.load(builder, vector_at(b, k, b_row, v), LANES) for v in range(vectors)]
            for line, line_sums in zip(lines, sums, strict=True):
                a_k = broadcast(builder.load(place(a, line, a_row, builder.mul(k, a_step))))
                for part, running in zip(b_k, line_sums, strict=True):
                    running.add_product(a_k, part)
        _keep_rolled(builder)
        keep, scale = map(broadcast, cgutils.unpack_tuple(builder, factors))
        for line, line_sums in zip(lines, sums, strict=True):
            for v, running in enumerate(line_sums):
                kept = keep * Vector.load(builder, vector_at(s, line, s_row, v), LANES)
                scale.multiply_add(running.total, kept).store(vector_at(c, line, c_row, v))
        return context.get_dummy_value()

    @intrinsic
    def tile(
        _context: Any, memory: Any, matrices: Any, factors: Any, i: Any, j: Any, k: Any
    ) -> Any:
        return types.void(memory, matrices, factors, types.int64, types.int64, types.int64), emit

    return tile


_WIDEST = 4 if AVX512 else 3  # vectors in a tile of four rows, whose sums must fit the registers
_tile_widest, _tile_4x2, _tile_4x1 = _tile(4, _WIDEST), _tile(4, 2), _tile(4, 1)
_tile_1x4, _tile_1x1 = _tile(1, 4), _tile(1, 1)
_BLOCK_ROWS, _BLOCK_DEPTH = 64, 128  # so that a column of tiles finds its part of B in the cache


@lean_kernel
def _tiled(
    memory: Floats,
    matrices: tuple[int, ...],
    factors: tuple[float, float],
    rows: int,
    columns: int,
    depth: int,
) -> None:
    """A block of a long sum is added to what the blocks before it have left in C."""
    c, s, a, b, c_row, s_row, a_row, a_step, b_row = matrices
    top = k = 0
    while top < rows:
        to, keep, scale = c + top * c_row, 1.0 if k else factors[0], factors[1]
        kept, kept_row = (to, c_row) if k else (s + top * s_row, s_row)
        left, right = a + top * a_row + k * a_step, b + k * b_row
        block = (to, kept, left, right, c_row, kept_row, a_row, a_step, b_row)
        height, length = min(_BLOCK_ROWS, rows - top), min(_BLOCK_DEPTH, depth - k)
        tiled, column = height - height % 4, 0
        while tiled and column < columns:
            wanted = (columns - column + LANES - 1) // LANES
            # A tile of one vector is slow, so none is left over if that can be helped.
            vectors = _WIDEST if wanted == _WIDEST or wanted > _WIDEST + 1 else min(wanted, 2)
            for row in range(0, tiled, 4):
                if vectors == _WIDEST:
                    _tile_widest(memory, block, (keep, scale), row, column, length)
                elif vectors == 2:
                    _tile_4x2(memory, block, (keep, scale), row, column, length)
                else:
                    _tile_4x1(memory, block, (keep, scale), row, column, length)
            column += vectors * LANES
        for row in range(tiled, height):
            column = 0
            while columns - column > 3 * LANES:
                _tile_1x4(memory, block, (keep, scale), row, column, length)
                column += 4 * LANES
            while column < columns:
                _tile_1x1(memory, block, (keep, scale), row, column, length)
                column += LANES
        top, k = (top, k + length) if k + length < depth else (top + height, 0)


@lean_inlined
def whole_tiles(rows: int) -> int:
    """Where A and C have room, spare rows that fill the last tile are quicker than single ones."""
    return rows if rows == 1 else (rows + 3) & -4


@lean_inlined
def product(
    memory: Floats,
    c: tuple[int, int],
    s: tuple[int, int],
    a: tuple[int, int, int],
    b: tuple[int, int],
    factors: tuple[float, float],
    shape: tuple[int, int, int],
) -> None:
    """Each matrix is its start and the distance between its rows; A also that between its columns.

    `factors` are keep and scale. `shape` is C's rows and columns, and the length of each sum.
    """
    matrices = (c[0], s[0], a[0], b[0], c[1], s[1], a[1], a[2], b[1])
    rows, columns, depth = shape
    if rows < 4 and columns <= 3 * LANES and depth <= _BLOCK_DEPTH:  # less work than a call
        for row in range(rows):
            for column in range(0, columns, LANES):
                _tile_1x1(memory, matrices, factors, row, column, depth)
    else:
        _tiled(memory, matrices, factors, rows, columns, depth)
