"""A picture cut into square blocks, one pattern each, and put together again."""

from typing import Annotated

import numpy as np

from nnstudio.core.arrays import Floats, frozen
from nnstudio.core.limits import MAX_BLOCK_SIDE, MAX_PICTURE_SIDE
from nnstudio.core.messages import InputError, Message
from nnstudio.core.parameters import Number
from nnstudio.core.values import Value

USUAL_BLOCK = 8
BLOCK = Number(
    Message("Block size"),
    Message("The picture is cut into squares with this many pixels a side. Each is one pattern."),
    low=2,
    high=MAX_BLOCK_SIDE,
    whole=True,
)


class Tiling(Value, frozen=True):
    """A picture is an array of height × width × channels, from 0 (black) to 1 (white).

    Blocks are numbered row by row. A pattern reads its block row by row too, and in colour each of
    its rows holds the red pixels, then the green and then the blue. Blocks that overhang the
    picture repeat its edge.
    """

    height: int
    width: int
    channels: int = 1  # 3 for colour
    block: Annotated[int, BLOCK] = USUAL_BLOCK

    def _validate(self) -> None:
        check_picture_shape(self.shape)

    @property
    def shape(self) -> tuple[int, int, int]:
        return self.height, self.width, self.channels

    @property
    def grid(self) -> tuple[int, int]:
        """The rows and columns of blocks."""
        return -(-self.height // self.block), -(-self.width // self.block)

    @property
    def table_shape(self) -> tuple[int, int]:
        """The number of patterns, and of inputs."""
        return self.grid[0] * self.grid[1], self.channels * self.block**2

    @property
    def pattern_shape(self) -> tuple[int, int]:
        return self.block, self.channels * self.block

    def cut(self, picture: Floats) -> Floats:
        (rows, columns), side = self.grid, self.block
        overhang = (0, rows * side - self.height), (0, columns * side - self.width), (0, 0)
        blocks = np.pad(picture, overhang, "edge").reshape(rows, side, columns, side, -1)
        return frozen(blocks.transpose(0, 2, 1, 4, 3).reshape(self.table_shape))

    def joined(self, patterns: np.ndarray) -> np.ndarray:
        (rows, columns), side = self.grid, self.block
        blocks = patterns.reshape(rows, columns, side, self.channels, side)
        picture = blocks.transpose(0, 2, 1, 4, 3).reshape(rows * side, columns * side, -1)
        return picture[: self.height, : self.width]


def check_picture_shape(shape: tuple[int, ...]) -> None:
    if len(shape) != 3 or shape[2] not in (1, 3) or min(shape) < 1:
        raise InputError("A picture is rows of pixels, each one grey level or three colours.")
    if max(shape) > MAX_PICTURE_SIDE:
        raise InputError(
            "The picture is {width} × {height} pixels, and the limit is {limit} a side.",
            width=shape[1],
            height=shape[0],
            limit=MAX_PICTURE_SIDE,
        )
