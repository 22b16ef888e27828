"""A grid of pixels to draw on."""

import numpy as np
from PySide6.QtCore import Signal

from nnstudio.core.arrays import with_entry
from nnstudio.core.messages import tr
from nnstudio.ui.widgets.controls import described
from nnstudio.ui.widgets.pixel_grid import PixelGrid


class DrawingPad(PixelGrid):
    """Ink is the top of its span, and paper the bottom. A stroke that begins on ink erases."""

    drawn = Signal(object)  # all the pixels

    def __init__(self) -> None:
        super().__init__()
        described(
            self, tr("Drawing"), tr("Click or drag to draw. Begin on a drawn pixel to erase.")
        )
        self._brush = 1.0
        self.pressed.connect(self._begin_stroke)
        self.dragged.connect(self._paint)

    def erase(self) -> None:
        self._take(np.full(len(self.values), self.span[0]))

    def _begin_stroke(self, cell: int) -> None:
        paper, ink = self.span
        self._brush = paper if self.values[cell] > (paper + ink) / 2 else ink
        self._paint(cell)

    def _paint(self, cell: int) -> None:
        self._take(with_entry(self.values, cell, self._brush))

    def _take(self, values: np.ndarray) -> None:
        self.show_values(values, self.columns, self.span)
        self.drawn.emit(values)
