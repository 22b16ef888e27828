"""Many round marks of several colours, painted quickly."""

from functools import lru_cache

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPaintEngine, QPainter, QPixmap

from nnstudio.core.arrays import Floats
from nnstudio.ui.colour_arrays import Colours
from nnstudio.ui.theme import theme
from nnstudio.ui.widgets.chart import stroke
from nnstudio.ui.widgets.plot import pixel_ratio


def _disc(painter: QPainter, x: float, y: float, size: float, colour: int, rim: int) -> None:
    painter.setPen(
        stroke(QColor.fromRgba(rim), size / 7 / theme().scale) if rim else Qt.PenStyle.NoPen
    )
    painter.setBrush(QColor.fromRgba(colour))
    painter.drawEllipse(QPointF(x, y), size / 2, size / 2)


@lru_cache(32)
def _stamps(size: float, colours: tuple[int, ...], rim: int) -> QPixmap:
    """A disc of each colour, in a row of squares."""
    side = int(1.15 * size) + 3
    stamps = QPixmap(side * len(colours), side)
    stamps.fill(Qt.GlobalColor.transparent)
    with QPainter(stamps) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for k, colour in enumerate(colours):
            _disc(painter, (k + 0.5) * side, side / 2, size, colour, rim)
    return stamps


def draw_discs(
    painter: QPainter,
    places: Floats,
    colours: Colours | int,
    size: float,
    rim: str = "",
    palette: Colours | None = None,
) -> None:
    """On screen they are stamped in one call. A sorted `palette` of all the colours that there can
    be saves making new stamps as the colours in use change."""
    seen = np.flatnonzero(np.maximum(abs(places[:, 0]), abs(places[:, 1])) < 1e5)
    places, each = places[seen], np.broadcast_to(colours, len(places))[seen]
    size, edge = round(size * theme().scale, 1), QColor(rim).rgba() if rim else 0
    enlarged = abs(painter.worldTransform().m11() - 1) > 1e-6
    if enlarged or painter.paintEngine().type() != QPaintEngine.Type.Raster:
        for (x, y), colour in zip(places.tolist(), each.tolist(), strict=True):
            _disc(painter, x, y, size, colour, edge)
    elif len(places):
        ratio, palette = pixel_ratio(painter), np.unique(each) if palette is None else palette
        stamps = _stamps(size * ratio, tuple(palette.tolist()), edge)
        fragments = pg.Qt.internals.PrimitiveArray(QPainter.PixmapFragment, 10)
        fragments.resize(len(places))
        table, side = fragments.ndarray(), stamps.height()
        table[:, :2], table[:, 2] = places, side * np.searchsorted(palette, each)
        table[:, 3:] = 0, side, side, 1 / ratio, 1 / ratio, 0, 1
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.drawPixmapFragments(*fragments.drawargs(), stamps)  # type: ignore[call-arg]
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
