"""Pictures in a lesson: taken from a file once, and kept in the project."""

from pathlib import Path

import numpy as np
from PySide6.QtCore import QBuffer, QByteArray, Qt
from PySide6.QtGui import QImage, QImageReader, QPainter

from nnstudio.core.blocks import Picture
from nnstudio.core.limits import MAX_IMAGE_PIXELS
from nnstudio.core.messages import InputError
from nnstudio.ui.files.pictures import png_of

LONGEST_SIDE = 1200  # pixels; a larger picture is scaled down


def read_picture(path: Path) -> Picture:
    reader = QImageReader(str(path))
    reader.setAutoTransform(True)
    reader.setDecideFormatFromContent(True)
    size = reader.size()
    drawing = bytes(reader.format().data()).startswith(b"svg")  # it could name other files
    if (
        drawing
        or size.width() * size.height() > MAX_IMAGE_PIXELS
        or (image := reader.read()).isNull()
    ):
        raise InputError(
            "“{name}” is not a PNG, JPEG or GIF picture of at most {limit} million pixels.",
            name=path.name,
            limit=MAX_IMAGE_PIXELS // 10**6,
        )
    if max(image.width(), image.height()) > LONGEST_SIDE:
        keep, smooth = (
            Qt.AspectRatioMode.KeepAspectRatio,
            Qt.TransformationMode.SmoothTransformation,
        )
        image = image.scaled(LONGEST_SIDE, LONGEST_SIDE, keep, smooth)
    return Picture(np.frombuffer(png_of(image), np.uint8), image.width(), image.height())


def decoded(picture: Picture) -> QImage:
    """On white, since a diagram's black lines would vanish in the dark theme. Null if damaged."""
    data = QBuffer()
    data.setData(QByteArray(picture.png.tobytes()))
    reader = QImageReader(data, b"png")
    size = reader.size()
    if max(size.width(), size.height()) > LONGEST_SIDE or (image := reader.read()).isNull():
        return QImage()
    paper = QImage(image.size(), QImage.Format.Format_RGB32)
    paper.fill(Qt.GlobalColor.white)
    with QPainter(paper) as painter:
        painter.drawImage(0, 0, image)
    return paper
