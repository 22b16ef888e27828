"""Whole pictures side by side, each as large as the room allows, with words under it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from nnstudio.ui.theme import font, theme

_GAP = 8


class Captioned(NamedTuple):
    pixels: np.ndarray  # bytes, in height × width × channels
    title: str = ""
    note: str = ""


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

    def boxes(self) -> list[QRect]:
        """Where each picture lies, without its words."""
        count, (height, width) = len(self.pictures), self.pictures[0].pixels.shape[:2]
        words = 2 * self.fontMetrics().height() + _GAP

        def zoom(across: int) -> float:
            wide = (self.width() - _GAP) / across - _GAP
            return min(
                wide / width, ((self.height() - _GAP) / -(-count // across) - words) / height
            )

        across = max(range(count, 0, -1), key=zoom)
        width, height = (max(1, int(side * zoom(across))) for side in (width, height))
        top = (self.height() + _GAP - -(-count // across) * (height + words)) // 2
        left = (self.width() + _GAP - across * (width + _GAP)) // 2
        places = (divmod(index, across) for index in range(count))
        return [
            QRect(left + column * (width + _GAP), top + row * (height + words), width, height)
            for row, column in places
        ]

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme().paper))
            boxes = self.boxes() if self.pictures else []
            for picture, image, box in zip(self.pictures, self._images, boxes, strict=True):
                smooth = box.width() < 2 * image.width()
                painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, smooth)
                painter.drawImage(box, image)
                self._write(painter, box, 0, picture.title, theme().ink)
                self._write(painter, box, 1, picture.note, theme().muted)

    def _write(self, painter: QPainter, box: QRect, line: int, text: str, colour: str) -> None:
        height, width = self.fontMetrics().height(), box.width() + _GAP - 2
        painter.setFont(font(1 if self.fontMetrics().horizontalAdvance(text) < width else 0.85))
        painter.setPen(QColor(colour))
        painter.drawText(
            QRect(box.left() - _GAP // 2, box.bottom() + 3 + line * height, width, height),
            Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextSingleLine,
            painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, width),
        )


def _image(pixels: np.ndarray) -> QImage:
    rows = np.ascontiguousarray(pixels)
    height, width, channels = rows.shape
    kind = QImage.Format.Format_RGB888 if channels == 3 else QImage.Format.Format_Grayscale8
    return QImage(rows.data, width, height, width * channels, kind).copy()
