"""Whole pictures side by side, each as large as the room allows, with words under it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QFontMetrics, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from nnstudio.ui.theme import font, theme

_GAP = 8
_TYPE_SIZES = (1.0, 0.85, 0.7, 0.55)
_SMALLEST_TYPE = 0.8
_NEARLY = 0.8  # of the largest picture that any type leaves room for


class Captioned(NamedTuple):
    pixels: np.ndarray  # bytes, in height × width × channels
    title: str = ""
    note: str = ""


class Arrangement(NamedTuple):
    across: int
    size: float  # of the type
    captions: list[list[tuple[str, str]]]
    zoom: float
    column: int  # the width that a picture and its words have
    words: int  # their height
    fits: bool  # whether no words are cut short


class PictureRow(QWidget):
    """The pictures have one shape. They wrap where that shows them larger."""

    def __init__(self) -> None:
        super().__init__()
        self.pictures: list[Captioned] = []
        self._images: list[QImage] = []
        self.setMinimumSize(120, 80)

    def show_pictures(self, pictures: Sequence[Captioned]) -> None:
        self.pictures = list(pictures)
        self._images = [_image(each.pixels) for each in pictures]
        self.update()

    def arrangement(self) -> Arrangement:
        """The largest type whose words all fit, unless smaller type shows much larger pictures."""
        sizes = [size for size in _TYPE_SIZES if size * theme().scale >= _SMALLEST_TYPE]
        tried = [
            self._arranged(across, size, wrapped)
            for size in sizes
            for wrapped in (False, True)
            for across in range(len(self.pictures), 0, -1)
        ]
        fitting = [each for each in tried if each.fits and each.zoom > 0] or tried
        enough = _NEARLY * max(each.zoom for each in fitting)
        size = max((each.size for each in fitting if each.zoom >= enough), default=sizes[-1])
        return max((each for each in fitting if each.size == size), key=lambda each: each.zoom)

    def _arranged(self, across: int, size: float, wrapped: bool) -> Arrangement:
        (height, width), metrics = self.pictures[0].pixels.shape[:2], QFontMetrics(font(size))
        captions = [_lines(each, wrapped) for each in self.pictures]
        widest = max(metrics.horizontalAdvance(text) for lines in captions for text, _ in lines)
        words = max(map(len, captions)) * metrics.height() + _GAP
        room = (self.width() - _GAP) // across - _GAP
        rows = -(-len(captions) // across)
        zoom = min(room / width, ((self.height() - _GAP) // rows - words) / height)
        column = min(room, max(widest, int(zoom * width))) + _GAP
        return Arrangement(across, size, captions, zoom, column, words, widest <= room)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme().paper))
            if not self.pictures:
                return
            laid = self.arrangement()
            painter.setFont(font(laid.size))
            height, width = (max(1, int(n * laid.zoom)) for n in self.pictures[0].pixels.shape[:2])
            rows, pitch = -(-len(self.pictures) // laid.across), height + laid.words
            top = (self.height() + _GAP - rows * pitch) // 2
            left = (self.width() - laid.across * laid.column) // 2
            smooth = width < 2 * self._images[0].width()
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, smooth)
            for index, (image, lines) in enumerate(zip(self._images, laid.captions, strict=True)):
                row, column = divmod(index, laid.across)
                x, y = left + column * laid.column, top + row * pitch
                painter.drawImage(QRect(x + (laid.column - width) // 2, y, width, height), image)
                _write(painter, x, y + height + 2, laid.column, lines)


def _lines(picture: Captioned, wrapped: bool) -> list[tuple[str, str]]:
    """Each with its colour. Words are broken only after a comma."""
    return [
        (line, colour)
        for text, colour in ((picture.title, theme().ink), (picture.note, theme().muted))
        for line in (text.replace(", ", ",\n", 1) if wrapped else text).split("\n")
    ]


def _write(painter: QPainter, x: int, y: int, width: int, lines: list[tuple[str, str]]) -> None:
    metrics = painter.fontMetrics()
    for index, (text, colour) in enumerate(lines):
        painter.setPen(QColor(colour))
        painter.drawText(
            QRect(x, y + index * metrics.height(), width, metrics.height()),
            Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextSingleLine,
            metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, width),
        )


def _image(pixels: np.ndarray) -> QImage:
    rows = np.ascontiguousarray(pixels)
    height, width, channels = rows.shape
    kind = QImage.Format.Format_RGB888 if channels == 3 else QImage.Format.Format_Grayscale8
    return QImage(rows.data, width, height, width * channels, kind).copy()
