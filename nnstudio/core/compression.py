"""A picture as data to learn from, and how well a network has compressed it."""

import math
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from nnstudio.core.arrays import Floats, checked_array, frozen
from nnstudio.core.blocks import Description
from nnstudio.core.dataset import Dataset
from nnstudio.core.messages import InputError, Message
from nnstudio.core.tiling import USUAL_BLOCK, Tiling, check_picture_shape
from nnstudio.core.values import Value, same

MAX_KEPT = 24
_WHITE = 255
_BITS = 8  # of a pixel's channel, and so of every stored number


def picture_data(pixels: ArrayLike, block: int = USUAL_BLOCK, name: str = "") -> Dataset:
    """The blocks of a picture, without targets. Its pixels are bytes, or run from 0 to 1."""
    try:
        given = np.asarray(pixels)
    except ValueError:  # ragged rows
        given = np.empty(0)
    given = given[..., None] if given.ndim == 2 else given
    check_picture_shape(given.shape)
    picture = checked_array(given.reshape(len(given), -1), Message("Picture"), 2)
    picture = picture / _WHITE if given.dtype == np.uint8 else picture
    if picture.min() < 0 or picture.max() > 1:
        raise InputError("A picture's pixels must run from 0 to 1, or be bytes.")
    tiling = Tiling(given.shape[0], given.shape[1], given.shape[2], block)
    blocks = tiling.cut(picture.reshape(given.shape))
    return Dataset(blocks, name=name, picture_shape=tiling.pattern_shape, tiling=tiling)


def picture_of(data: Dataset, patterns: Floats | None = None) -> np.ndarray:
    """In bytes: the data's own picture, or the one that these patterns make in its place."""
    if data.tiling is None:
        raise InputError("This data is not a picture.")
    levels = np.nan_to_num((data.inputs if patterns is None else patterns) * _WHITE, copy=False)
    levels = levels.clip(0, _WHITE, out=levels).round(out=levels).astype(np.uint8)
    return frozen(np.ascontiguousarray(data.tiling.joined(levels)))


def with_block(data: Dataset, block: int) -> Dataset:
    """The same picture in blocks of another size."""
    assert data.tiling
    return picture_data(data.tiling.joined(data.inputs).clip(0, 1), block, data.name)


def psnr(original: ArrayLike, rebuilt: ArrayLike, peak: float = _WHITE) -> float:
    """The peak signal-to-noise ratio, 10 log₁₀(peak² / mean squared error), in decibels."""
    misses = np.subtract(original, rebuilt, dtype=np.float64).ravel()
    error = float(misses @ misses) / misses.size
    return 20 * math.log10(peak) - 10 * math.log10(error) if error else math.inf


def compression_ratio(data: Dataset, code_bits: float, shared_numbers: int) -> float:
    """The original's bits over those of every pattern's code and the numbers that decode them."""
    numbers = math.prod(data.tiling.shape) if data.tiling else data.inputs.size
    return _BITS * numbers / (len(data) * code_bits + _BITS * shared_numbers)


def layer_ratio(data: Dataset, code_size: int, decoder_weights: int) -> float:
    """Each pattern is stored as the outputs of so many neurons."""
    return compression_ratio(data, _BITS * code_size, decoder_weights)


def codebook_ratio(data: Dataset, entries: int) -> float:
    """Each pattern is stored as the number of one entry, in whole bits."""
    return compression_ratio(data, (entries - 1).bit_length(), entries * data.inputs.shape[1])


class Compression(Value, frozen=True):
    """A picture, and what one network makes of it. Both are bytes."""

    method: str  # results of one method make one curve
    size: int  # its neurons
    ratio: float
    original: np.ndarray
    rebuilt: np.ndarray
    description: Description = Description()  # of the network, once it is kept
    picture_name: str = ""  # likewise

    def _validate(self) -> None:
        for field in ("original", "rebuilt"):
            self._set(field, _checked_bytes(getattr(self, field)))
        if self.original.shape != self.rebuilt.shape or not 0 < self.ratio < math.inf:
            raise InputError("A kept picture needs its original's size, and a ratio above zero.")

    @classmethod
    def of(
        cls, method: str, size: int, ratio: float, data: Dataset, patterns: Floats
    ) -> "Compression":
        """`patterns` are the network's versions of the data's blocks."""
        made = cls(method, size, ratio, picture_of(data), picture_of(data, patterns))
        made.psnr  # noqa: B018 (worked out here, off the window's thread)
        return made

    @cached_property
    def psnr(self) -> float:
        return psnr(self.original, self.rebuilt)


def with_kept(kept: tuple[Compression, ...], new: Compression) -> tuple[Compression, ...]:
    """It takes the place of a result of the same method, size and ratio on the same picture."""

    def trial(each: Compression) -> tuple[Any, ...]:
        return each.method, each.size, each.ratio, each.original

    others = tuple(each for each in kept if not same(trial(each), trial(new)))
    if len(others) >= MAX_KEPT:
        raise InputError("At most {limit} pictures can be kept. Remove one first.", limit=MAX_KEPT)
    return (*others, new)


def comparable(kept: tuple[Compression, ...]) -> list[Compression]:
    """Those of the picture that was kept last."""
    return [each for each in kept if same(each.original, kept[-1].original)]


def _checked_bytes(picture: Any) -> np.ndarray:
    picture = np.asarray(picture)
    check_picture_shape(picture.shape)
    if picture.dtype.kind not in "iu" or picture.min() < 0 or picture.max() > _WHITE:
        raise InputError("A picture's pixels must run from 0 to 1, or be bytes.")
    shareable = picture.dtype == np.uint8 and not picture.flags.writeable
    return picture if shareable else frozen(picture.astype(np.uint8))
