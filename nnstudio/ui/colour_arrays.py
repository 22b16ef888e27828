"""Many colours at once, as an image holds them."""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PySide6.QtGui import QColor

from nnstudio.core.arrays import Floats

Colours = NDArray[np.uint32]  # as 0xAARRGGBB


def packed(channels: ArrayLike) -> Colours:
    """From red, green and blue between 0 and 1, along the last axis."""
    red, green, blue = np.moveaxis((255 * np.clip(channels, 0, 1)).round().astype(np.uint32), -1, 0)
    return (np.uint32(0xFF000000) | red << 16 | green << 8 | blue).astype(np.uint32)


def channels_of(*colours: str) -> Floats:
    return np.array([QColor(colour).getRgbF()[:3] for colour in colours])  # type: ignore[index]


def gradient(stops: Floats, shares: Floats) -> Colours:
    """The colours at these shares of the way through evenly spaced stops, given as channels."""
    places = np.linspace(0, 1, len(stops))
    return packed(np.stack([np.interp(shares, places, channel) for channel in stops.T], -1))
