"""An image file as data: a picture in blocks, for a network to compress."""

from collections.abc import Sequence

import numpy as np

from nnstudio.core.compression import picture_data
from nnstudio.core.dataset import Dataset
from nnstudio.core.limits import MAX_NEURONS
from nnstudio.core.messages import InputError, Message, Plural
from nnstudio.core.tiling import USUAL_BLOCK
from nnstudio.files.disk import PathLike
from nnstudio.files.imports import Choices, Importer, ImportPreview
from nnstudio.files.kinds import Kind
from nnstudio.files.pictures import Bitmap
from nnstudio.files.sheet import Reading
from nnstudio.files.source import Source, open_source

_LUMINANCE = np.array([0.299, 0.587, 0.114])


def read_picture(path: PathLike, block: int = USUAL_BLOCK, grey: bool = False) -> Dataset:
    """A picture larger than the limit is scaled down to it."""
    source = open_source(path)
    return _blocks(_bitmap(source), block, grey, source.name)


class PictureImporter(Importer):
    """A family that compresses pictures lists this among its `IMPORTERS`."""

    kind = Kind.PICTURE
    only_on_screen = True

    def recognises(self, source: Source, reading: Reading) -> bool:
        """A smaller image is more likely one pattern."""
        parts = source.parts.values()
        return any(isinstance(part, Bitmap) and part.ink.size > MAX_NEURONS for part in parts)

    def read(self, preview: ImportPreview, sources: Sequence[Source], choices: Choices) -> Dataset:
        bitmap = _bitmap(sources[0])
        height, width, channels = bitmap.shades.shape
        preview.coloured = channels > 1
        if bitmap.scaled_down:
            note = Message("It is scaled down to {width} × {height}.", width=width, height=height)
            preview.notes.append(note)
        return _blocks(bitmap, choices.block, choices.grey, sources[0].name)

    def summary(self, result: Dataset) -> Message:
        return Plural(
            "The picture makes {n} block of {inputs} numbers.",
            "The picture makes {n} blocks of {inputs} numbers.",
            len(result),
            inputs=result.inputs.shape[1],
        )


def _bitmap(source: Source) -> Bitmap:
    part = next(iter(source.parts.values()), None)
    if not isinstance(part, Bitmap):
        raise InputError("This file is not an image.")
    return part


def _blocks(bitmap: Bitmap, block: int, grey: bool, name: str) -> Dataset:
    shades = bitmap.shades
    if grey and shades.shape[2] > 1:
        shades = (shades @ _LUMINANCE).round().astype(np.uint8)
    return picture_data(shades, block, name)
