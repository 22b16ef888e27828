"""A pyqtgraph plot that is themed, labelled and quick. Its ranges are set, never automatic."""

import html
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFontMetrics,
    QPaintEngine,
    QPainter,
    QPen,
    QPixmap,
    QResizeEvent,
    QTransform,
)
from PySide6.QtWidgets import QGraphicsScene, QGraphicsTextItem, QSizePolicy, QWidget

from nnstudio.ui.theme import font, theme
from nnstudio.ui.widgets.plot_frame import Axis, PlotFrame, elided
from nnstudio.ui.widgets.shortening import with_short_names

pg.setConfigOptions(imageAxisOrder="row-major")
_SHORT_TICK = 4  # characters
_MANY_DOTS = 800
_MOST_ROUND_CAPS = 300
_DENSE = 25  # heights of its plot that a curve travels
_LONGEST_KEY = 120  # characters: a pinned run's key lists its settings
_SIDE_SHARE = 0.4  # of the width, at most, for a legend beside the plot
_FEW_KEYS = 4  # if they need two lines, they are long, and would make a wide column
_CUT_KEY = 24  # the width of a longer one, in heights of a line


def pen(colour: str | QColor, width: float = 2, dashed: bool = False, opacity: float = 1) -> QPen:
    style = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
    return pg.mkPen(tinted(colour, opacity), width=width * theme().scale, style=style)


def tinted(colour: str | QColor, opacity: float) -> QColor:
    tint = QColor(colour)
    tint.setAlphaF(opacity)
    return tint


def pixel_ratio(painter: QPainter) -> float:
    """Of what is really painted on, which in an export is not the widget."""
    return painter.paintEngine().paintDevice().devicePixelRatioF()


class WholeViewItem(pg.GraphicsObject):
    """An item that may paint anywhere in the visible part of its plot."""

    def viewTransformChanged(self) -> None:
        pg.GraphicsObject.viewTransformChanged(self)  # a curve's own keeps the old `viewRect`
        self.prepareGeometryChange()

    def boundingRect(self) -> QRectF:
        return self.viewRect() or QRectF()


class _Curve(WholeViewItem, pg.PlotCurveItem):
    def setData(self, *values: Any, **options: Any) -> None:
        """Many curves stay empty, and cost nothing then."""
        if self.xData is None or len(self.xData) or options or any(map(len, values)):
            super().setData(*values, **options)

    def paint(self, painter: QPainter, *arguments: Any) -> None:
        if self.xData is None or not len(self.xData):
            return
        if (line := self.opts["pen"]) is None:
            super().paint(painter, *arguments)
            return
        # Square caps show as nubs at the corners of long segments, but round ones cost double.
        rounded = len(self.xData) <= _MOST_ROUND_CAPS and line.style() == Qt.PenStyle.SolidLine
        line.setCapStyle(Qt.PenCapStyle.RoundCap if rounded else Qt.PenCapStyle.SquareCap)
        width = line.widthF()
        # A cosmetic pen counts the device's pixels. Qt has a quick way to draw a line of one.
        line.setWidthF(1 if self._is_dense(painter) else width * pixel_ratio(painter))
        super().paint(painter, *arguments)
        line.setWidthF(width)

    def _is_dense(self, painter: QPainter) -> bool:
        """Whether, on screen, it goes up and down so often that its strokes merge."""
        view = self.viewRect()
        if len(self.yData) < _DENSE or not view or not isinstance(painter.device(), QWidget):
            return False
        travel = np.fmax(abs(self.yData[1:] - self.yData[:-1]), 0).sum()  # gaps count as nothing
        return bool(travel > _DENSE * abs(view.height()))


class Plot(pg.GraphicsView):
    clicked = Signal(float, float)

    def __init__(self, x: str = "", y: str = "", zoomable: bool = False) -> None:
        super().__init__(background=theme().paper)
        self.scene().setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)  # all items move
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.frame = PlotFrame()
        self.setCentralItem(self.frame)
        self.box = self.frame.box
        self.box.disableAutoRange()
        self.box.setMouseEnabled(zoomable, zoomable)
        self.frame.grid.setContentsMargins(4, 10, 14, 2)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setMinimumSize(120, 80)
        for side in ("bottom", "left"):
            axis = self.getAxis(side)
            axis.enableAutoSIPrefix(False)  # or else a new range is not drawn
            axis.setPen(pen(theme().muted, 1, opacity=0.6))
            axis.setTextPen(theme().muted)
            axis.setStyle(tickFont=font(0.9), maxTickLevel=0, tickLength=4)
            axis.setTickDensity(1.3 / theme().scale)
            axis.label.setFont(font())
        self.getAxis("bottom").setStyle(hideOverlappingLabels=12)  # the last may use the margin
        self._tick_length = _SHORT_TICK
        self._left_ticks: list[tuple[float, str]] | None = None
        self.getAxis("left").setWidth(56 * theme().scale)  # so that the picture does not jump
        self._labels: dict[str, str] = {}
        self._ranges: dict[str, tuple[float, float]] = {}
        self._entries: list[tuple[str, str]] = []
        self.side_legend = QGraphicsTextItem(self.frame)
        self.side_legend.setFont(font(0.9))
        self.side_legend.setDefaultTextColor(QColor(theme().ink))
        self.label(x, y)
        self.scene().sigMouseClicked.connect(self._on_click)

    def getAxis(self, side: str) -> Axis:
        return self.frame.axes[side]

    def showAxis(self, side: str, shown: bool = True) -> None:
        self.getAxis(side).show() if shown else self.getAxis(side).hide()

    def hideAxis(self, side: str) -> None:
        self.showAxis(side, False)

    def addItem(self, item: pg.GraphicsObject) -> None:
        self.box.addItem(item, ignoreBounds=True)

    def clear(self) -> None:
        for item in self.box.childGroup.childItems():
            self.box.removeItem(item)

    def label(self, x: str, y: str) -> None:
        """Plain text."""
        for side, text in (("bottom", x), ("left", y)):
            if self._labels.get(side) != text:
                self._labels[side] = self.getAxis(side).title = text
                self.getAxis(side).setLabel(html.escape(text), color=theme().ink)
                self.getAxis(side).resizeEvent()

    def curve(
        self, colour: str, width: float = 2, dashed: bool = False, opacity: float = 1
    ) -> pg.PlotCurveItem:
        curve = _Curve(pen=pen(colour, width, dashed, opacity), antialias=True)
        if not dashed:
            curve.setSegmentedLineMode("on")  # a wide antialiased path is thirty times slower
        self.addItem(curve)
        return curve

    def dots(self, colour: str, size: float = 6, opacity: float = 1) -> "Dots":
        dots = Dots(tinted(colour, opacity), size * theme().scale)
        self.addItem(dots)
        return dots

    def image(self) -> pg.ImageItem:
        """Behind everything else. Give it colours with `show_colours`."""
        image = pg.ImageItem()
        image.setZValue(-10)
        self.addItem(image)
        return image

    def legend(self, entries: Sequence[tuple[str, str]]) -> None:
        """Names and their colours, in a line above the plot, or in a column beside it."""
        if list(entries) != self._entries:
            self._entries = list(entries)
            self._wrap_legend()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        if self.__dict__.get("_entries"):  # pyqtgraph resizes while it is being built
            self._wrap_legend()
        super().resizeEvent(event)

    def _wrap_legend(self) -> None:
        """On one line, a long legend would push the plot out of its pane."""
        title, room = self.frame.title, self.width() - self.getAxis("left").width() - 24
        names = [_key(colour, _key_text(name, room)) for name, colour in self._entries]
        size = f"{font(0.95).pointSizeF()}pt"
        title.setVisible(bool(names))
        # Also with no names: a hidden title that kept its text would keep its width.
        title.setText("&nbsp;&nbsp; ".join(names), color=theme().ink, size=size)
        title.item.document().setDocumentMargin(1)
        title.item.setTextWidth(-1)
        wraps = bool(names) and title.item.boundingRect().width() > room
        if wraps:
            title.item.setTextWidth(max(room, 40))
        # A low, wide plot can better spare some of its width, but not much of it for two lines.
        beside = self._list_beside() if wraps and self.width() > 1.9 * self.height() else 0
        lines = round(title.item.boundingRect().height() / QFontMetrics(font(0.95)).height())
        if lines <= 2 and len(names) <= _FEW_KEYS:
            beside = 0
        self.side_legend.setVisible(bool(beside))
        if beside:
            title.setText("")
            title.item.setTextWidth(-1)
            title.hide()
        height = title.item.boundingRect().height() if names and not beside else 0
        top, bottom = (10, 2) if not height else (0, 1) if wraps else (3, 2)
        self.frame.grid.setContentsMargins(4, top, 14 + beside, bottom)
        title.setMaximumHeight(height)
        self.frame.grid.setRowFixedHeight(0, height)
        title.updateMin()
        title.resizeEvent(None)
        self.frame.grid.activate()
        self.frame.setGeometry(QRectF(self.rect()))

    def _list_beside(self) -> float:
        """Fill the legend's column, and give its width, or 0 if it is too tall."""
        legend, widest = self.side_legend, _SIDE_SHARE * self.width()
        legend.setTextWidth(-1)
        for cut in (False, True):
            metrics, rows = QFontMetrics(legend.font()), []
            for name, colour in self._entries:
                text = _whole_parts(name, metrics, widest - 20) if cut else with_short_names(name)
                rows.append(f"<tr><td>{_key(colour, '')}</td><td>{html.escape(text)}</td></tr>")
            legend.setHtml(f'<table cellspacing="0">{"".join(rows)}</table>')
            legend.setTextWidth(widest)
            width = legend.document().idealWidth()
            if legend.boundingRect().height() <= self.height() and width <= widest + 1:
                legend.setToolTip("<br>".join(html.escape(name) for name, _ in self._entries))
                legend.setPos(self.width() - width - 2, 2)
                return width
        return 0

    def set_range(self, x: Sequence[float] | None = None, y: Sequence[float] | None = None) -> None:
        """Costs nothing when the range is as it was."""
        wanted = {"xRange": x, "yRange": y}
        new = {axis: (float(r[0]), float(r[1])) for axis, r in wanted.items() if r is not None}
        if any(self._ranges.get(axis) != span for axis, span in new.items()):
            self._ranges |= new
            self.box.setRange(**new, padding=0)
            self._make_room_for_ticks()
            # Left until painting, each of these would ask for a second paint.
            self.frame.grid.activate()
            self.box.updateMatrix()

    def set_left_ticks(self, ticks: list[tuple[float, str]] | None) -> None:
        """Places and their labels, or None for the usual ones."""
        if ticks != self._left_ticks:
            self._left_ticks = ticks
            self.getAxis("left").setTicks(None if ticks is None else [ticks])
            self._make_room_for_ticks()
            self.frame.grid.activate()

    def _make_room_for_ticks(self) -> None:
        """Values in the user's units can be long, and would run into the axis title."""
        axis, (low, high) = self.getAxis("left"), self.box.viewRange()[1]
        if axis.logMode or not axis.style["showValues"]:
            return
        levels = axis.tickValues(low, high, max(self.height(), 100))[:1]
        texts = [text for step, ticks in levels for text in axis.tickStrings(ticks, 1, step)]
        if self._left_ticks is not None:  # a point is narrow, and 0.001 is too common to move for
            texts = [text.replace(".", "") for at, text in self._left_ticks if low <= at <= high]
        length = max([_SHORT_TICK, *map(len, texts)])
        if length > self._tick_length or length < self._tick_length - 1:
            self._tick_length = length
            axis.setWidth((56 + 7 * (length - _SHORT_TICK)) * theme().scale)

    def fit(self, x: ArrayLike | None = None, y: ArrayLike | None = None) -> None:
        """Show these values, moving an axis only when they leave it or fill little of it."""
        self.set_range(
            None if x is None else _roomy(x, self._ranges.get("xRange")),
            None if y is None else _roomy(y, self._ranges.get("yRange")),
        )

    def _on_click(self, event: Any) -> None:
        inside = self.box.sceneBoundingRect().contains(event.scenePos())
        if inside and event.button() == Qt.MouseButton.LeftButton:
            point = self.box.mapSceneToView(event.scenePos())
            self.clicked.emit(point.x(), point.y())


class Dots(WholeViewItem):
    """Round points of one colour and size: many times quicker than a scatter plot."""

    def __init__(self, colour: QColor, size: float) -> None:
        super().__init__()
        self.points = np.empty((0, 2))
        self.set_style(colour, size)

    def set_style(self, colour: QColor, size: float) -> None:
        self._colour, self._size = colour, size
        self._stamp: tuple[float, QPixmap] | None = None
        self._painted: object = None  # how the present points were last placed on the screen
        self._kept: QPixmap | None = None
        self.update()

    def setData(self, x: ArrayLike = (), y: ArrayLike = ()) -> None:
        points = np.column_stack([x, y]).astype(float)
        if not np.array_equal(points, self.points):
            self.points, self._painted = points, None
            self.update()

    def paint(self, painter: QPainter, *_: Any) -> None:
        if not len(self.points):
            return
        to_screen, scene = painter.worldTransform(), self.sceneTransform()
        zoom = abs(to_screen.m11() / scene.m11())  # above 1 when exported larger than on screen
        painter.resetTransform()
        if painter.paintEngine().type() != QPaintEngine.Type.Raster:
            self._draw(painter, self._places(to_screen).tolist(), self._size * zoom)
        elif len(self.points) < _MANY_DOTS or to_screen != scene:
            self._stamp_all(painter, to_screen, zoom)
        else:
            self._paint_many(painter, to_screen)

    def _paint_many(self, painter: QPainter, to_screen: QTransform) -> None:
        """Those that stand still, under a moving curve, are kept as a picture."""
        ratio, size = pixel_ratio(painter), self.getViewWidget().size()
        if self._painted != (to_screen, ratio, size):
            self._painted, self._kept = (to_screen, ratio, size), None
            self._stamp_all(painter, to_screen, 1)
            return
        if self._kept is None:
            self._kept = QPixmap(size * ratio)
            self._kept.setDevicePixelRatio(ratio)
            self._kept.fill(Qt.GlobalColor.transparent)
            with QPainter(self._kept) as keeper:
                self._stamp_all(keeper, to_screen, 1)
        painter.drawPixmap(0, 0, self._kept)

    def _places(self, onto: QTransform) -> np.ndarray:
        places = self.points * (onto.m11(), onto.m22()) + (onto.dx(), onto.dy())
        return places[np.maximum(abs(places[:, 0]), abs(places[:, 1])) < 1e5]

    def _stamp_all(self, painter: QPainter, to_screen: QTransform, zoom: float) -> None:
        places, ratio = self._places(to_screen), pixel_ratio(painter)
        stamp = self._stamped(self._size * zoom * ratio)
        fragments = pg.Qt.internals.PrimitiveArray(QPainter.PixmapFragment, 10)
        fragments.resize(len(places))
        table, side = fragments.ndarray(), stamp.width()
        table[:, :2], table[:, 2:] = places, (0, 0, side, side, 1 / ratio, 1 / ratio, 0, 1)
        if len(places):
            painter.drawPixmapFragments(*fragments.drawargs(), stamp)  # type: ignore[call-arg]

    def _stamped(self, size: float) -> QPixmap:
        if self._stamp is None or self._stamp[0] != size:
            side = int(size) + 2
            stamp = QPixmap(side, side)
            stamp.fill(Qt.GlobalColor.transparent)
            with QPainter(stamp) as painter:
                self._draw(painter, [(side / 2, side / 2)], size)
            self._stamp = size, stamp
        return self._stamp[1]

    def _draw(self, painter: QPainter, places: Sequence[Sequence[float]], size: float) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(self._colour)
        for x, y in places:
            painter.drawEllipse(QPointF(x, y), size / 2, size / 2)


def show_colours(image: pg.ImageItem, colours: np.ndarray, box: Sequence[float]) -> None:
    """`colours` come from `Theme.colours`, row 0 at the lowest y; `box` is x, y, width, height."""
    channels = np.ascontiguousarray(colours)[..., None].view(np.uint8)
    image.setImage(channels[..., [2, 1, 0, 3]], autoLevels=False, rect=tuple(box))


def _roomy(values: ArrayLike, span: tuple[float, float] | None) -> tuple[float, float]:
    finite = np.asarray(values, float)
    finite = finite[np.isfinite(finite)]
    if not finite.size:
        return span or (0.0, 1.0)
    low, high = float(finite.min()), float(finite.max())
    least = 0.02 * max(abs(low), abs(high)) or 1.0
    size = max(high - low, least)
    if span and span[0] <= low and high <= span[1] and size > 0.45 * (span[1] - span[0]):
        return span
    middle = (low + high) / 2
    return middle - 0.6 * size, middle + 0.6 * size


def _key(colour: str, text: str) -> str:
    return f'<span style="color:{colour}">●</span>&nbsp;{text}'


def _whole_parts(name: str, metrics: QFontMetrics, width: float) -> str:
    """As many words as fit."""
    words = name.split(" ")
    for count in range(len(words), 0, -1):
        text = " ".join(words[:count]).rstrip(",:") + "…" * (count < len(words))
        if metrics.horizontalAdvance(text) <= width:
            return text
    return elided(name, metrics, width)


def _key_text(name: str, room: float) -> str:
    """On one line if it fits, and short enough to leave the plot its room."""
    metrics = QFontMetrics(font(0.95))
    text = with_short_names(name)
    if len(name) > _LONGEST_KEY:
        text = _whole_parts(text, metrics, _CUT_KEY * metrics.height())
    if metrics.horizontalAdvance(f"● {text}") > room:  # or it would break within a word
        return html.escape(text)
    unbroken = html.escape(text).replace(" ", "&nbsp;")
    return unbroken.replace("…", "…\N{WORD JOINER}").replace("-", "-\N{WORD JOINER}")
