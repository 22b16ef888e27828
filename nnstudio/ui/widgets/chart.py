"""What the analysis views draw with."""

import html
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtCore import QEvent, QLineF, QPointF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QPaintEngine, QPainter, QPen
from PySide6.QtWidgets import QLabel

from nnstudio.core.arrays import Floats
from nnstudio.core.symbols import raised, short
from nnstudio.ui.theme import font, theme
from nnstudio.ui.widgets.plot import Plot, WholeViewItem, pixel_ratio, tinted
from nnstudio.ui.widgets.shortening import with_short_names

Key = tuple[str, str, str]  # a symbol, its colour and its meaning
_NEAR = 12  # pixels


class Legend(QLabel):
    """Wraps where the pane is narrow or the language is long."""

    def __init__(self) -> None:
        super().__init__(wordWrap=True, alignment=Qt.AlignmentFlag.AlignCenter)
        self.setTextFormat(Qt.TextFormat.RichText)
        self.setFont(font(0.95))
        self.setContentsMargins(6, 3, 6, 0)
        self.hide()

    def show_keys(self, keys: Sequence[Key]) -> None:
        def text(symbol: str, colour: str, meaning: str) -> str:
            words = html.escape(with_short_names(meaning)).replace("-", "&#8209;")
            if len(meaning) <= 32:  # a longer one may not fit a line, and would break in a word
                words = words.replace(" ", "&nbsp;")
            mark = f'<span style="color:{colour}">{symbol}</span>'
            return f"{mark}&nbsp;{words}&nbsp;&nbsp; " if meaning else mark

        self.setText("".join(text(*key) for key in keys))
        self.setVisible(bool(keys))


class Chart(Plot):
    """A plot that says where the pointer is, and has layers painted in pixels."""

    hovered = Signal(object)  # (x, y), or None

    def __init__(self, x: str = "", y: str = "", zoomable: bool = False) -> None:
        super().__init__(x, y, zoomable)
        self.frame.grid.setContentsMargins(4, 7, 14, 4)
        self.scene().sigMouseMoved.connect(self._on_move)

    def layer(self, paint: Callable[[QPainter], None]) -> "Layer":
        layer = Layer(paint)
        self.addItem(layer)
        return layer

    def pixels(self, points: ArrayLike) -> Floats:
        """Where points (x, y), in an array of any shape, lie in a layer."""
        onto = self.box.childGroup.sceneTransform()
        return np.multiply(points, (onto.m11(), onto.m22())) + np.array([onto.dx(), onto.dy()])

    def nearest(
        self, points: ArrayLike, place: Sequence[float], within: float = _NEAR
    ) -> int | None:
        if not np.size(points):
            return None
        gaps = np.linalg.norm(self.pixels(points) - self.pixels(place), axis=1)
        closest = int(np.where(np.isnan(gaps), np.inf, gaps).argmin())
        return closest if gaps[closest] <= within * theme().scale else None

    def powers_of_ten(self, side: str, low: float, high: float) -> None:
        """Label an axis on which logarithms are drawn."""
        every = max(1, int(np.ceil((high - low) / 6)))
        powers = range(int(np.ceil(low / every)) * every, int(np.floor(high)) + 1, every)
        names = [f"{10.0**k:g}" if abs(k) < 3 else "10" + raised(k) for k in powers]
        self.getAxis(side).setTicks([list(zip(powers, names, strict=True))])

    def leaveEvent(self, event: QEvent) -> None:
        super().leaveEvent(event)
        self.hovered.emit(None)

    def _on_move(self, position: QPointF) -> None:
        point = self.box.mapSceneToView(position)
        inside = self.box.sceneBoundingRect().contains(position)
        self.hovered.emit((point.x(), point.y()) if inside else None)


class Layer(WholeViewItem):
    """Painted once and kept as an image, so that a live run can move over it cheaply."""

    def __init__(self, paint: Callable[[QPainter], None]) -> None:
        super().__init__()
        self._paint = paint
        self._kept: tuple[Any, QImage] | None = None

    def repaint(self) -> None:
        self._kept = None
        self.update()

    def paint(self, painter: QPainter, *_: Any) -> None:
        onto = self.sceneTransform()
        painter.setWorldTransform(onto.inverted()[0] * painter.worldTransform())
        enlarged = abs(painter.worldTransform().m11() - 1) > 1e-6
        if enlarged or painter.paintEngine().type() != QPaintEngine.Type.Raster:
            self._paint_smoothly(painter)
            return
        ratio, size = pixel_ratio(painter), self.getViewWidget().size()
        if self._kept is None or self._kept[0] != (onto, ratio, size):
            image = QImage(size * ratio, QImage.Format.Format_ARGB32_Premultiplied)
            image.setDevicePixelRatio(ratio)
            image.fill(0)
            with QPainter(image) as keeper:
                self._paint_smoothly(keeper)
            self._kept = (onto, ratio, size), image
        painter.drawImage(0, 0, self._kept[1])

    def _paint_smoothly(self, painter: QPainter) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(font(0.9))
        self._paint(painter)


def stroke(colour: str | QColor, width: float = 1, opacity: float = 1) -> QPen:
    return QPen(tinted(colour, opacity), width * theme().scale, c=Qt.PenCapStyle.FlatCap)


def draw_segments(painter: QPainter, segments: Floats, pen: QPen) -> None:
    lines = pg.Qt.internals.PrimitiveArray(QLineF, 4)
    lines.resize(len(segments))
    lines.ndarray()[:] = np.clip(segments.reshape(-1, 4), -1e5, 1e5)
    painter.setPen(pen)
    if len(segments):
        painter.drawLines(*lines.drawargs())


def draw_specks(painter: QPainter, points: Floats, pen: QPen) -> None:
    specks = pg.Qt.internals.PrimitiveArray(QPointF, 2)
    specks.resize(len(points))
    specks.ndarray()[:] = np.clip(points, -1e5, 1e5)
    painter.setPen(pen)
    if len(points):
        painter.drawPoints(*specks.drawargs())


def barbs(tips: Floats, directions: Floats, length: float) -> Floats:
    """The two strokes of an arrowhead at each tip, for unit directions."""
    back, across = tips - length * directions, 0.45 * length * directions[:, ::-1] * (1, -1)
    return np.concatenate([np.stack([back + side * across, tips], axis=1) for side in (1, -1)])


def mixed(colour: str, share: float) -> QColor:
    """So much of a colour, and the rest paper."""
    ink, paper = (np.array(QColor(each).getRgb()) for each in (colour, theme().paper))
    return QColor(*(paper + share * (ink - paper)).round().astype(int).tolist())


def equation(symbol: str, value: float, digits: int = 4) -> str:
    return f"{symbol} = {short(float(value), digits)}"
