"""Typed letters as pictures."""

import unicodedata

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QTransform

from nnstudio.core.dot_font import DOT_FONT, DOT_GRID
from nnstudio.core.messages import InputError
from nnstudio.core.pixels import check_pattern_count
from nnstudio.ui.theme import font

_FINE = 8  # samples along each side of a pixel


def typed_letters(text: str) -> list[str]:
    letters = [letter for letter in unicodedata.normalize("NFC", text) if not letter.isspace()]
    if not letters:
        raise InputError("Type some letters first.")
    check_pattern_count(len(letters))
    return letters


def letter_pixels(letter: str, rows: int, columns: int) -> np.ndarray:
    """Row by row, whether each pixel has ink."""
    if (rows, columns) == DOT_GRID and letter in DOT_FONT:
        return DOT_FONT[letter].copy()
    face = font(bold=True)
    face.setPixelSize(200)
    outline = QPainterPath()
    outline.addText(0, 0, face, letter)
    ink = outline.boundingRect()
    if ink.isEmpty():
        raise InputError("The letter {letter!r} has no shape in this font.", letter=letter)
    box = QRectF(0, 0, max(ink.width(), 0.8 * ink.height()), max(ink.height(), 0.6 * ink.width()))
    box.moveCenter(ink.center())  # so that an I is not stretched into a slab
    image = QImage(columns * _FINE, rows * _FINE, QImage.Format.Format_Grayscale8)
    image.fill(0)
    stretch = QTransform.fromScale(image.width() / box.width(), image.height() / box.height())
    with QPainter(image) as painter:
        painter.setTransform(stretch.translate(-box.left(), -box.top()))
        painter.fillPath(outline, QColor(Qt.GlobalColor.white))
    samples = np.frombuffer(image.constBits(), np.uint8).reshape(rows, _FINE, columns, _FINE)
    return (samples.mean(axis=(1, 3)) > 135).ravel()
