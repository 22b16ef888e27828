"""A widget, such as a view's canvas, as a picture."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from PySide6.QtCore import QBuffer, QPoint
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QGraphicsView, QWidget

from nnstudio.ui.theme import theme

PRINT_SCALE = 2.0  # pixels for each one on an ordinary screen


def image(canvas: QWidget, scale: float = PRINT_SCALE) -> QImage:
    picture = QImage(canvas.size() * scale, QImage.Format.Format_RGB32)
    picture.setDevicePixelRatio(scale)
    picture.fill(QColor(theme().paper))
    with QPainter(picture) as painter:
        paint_widget(canvas, painter)
    picture.setDevicePixelRatio(1)
    for set_density in (picture.setDotsPerMeterX, picture.setDotsPerMeterY):
        set_density(round(96 * scale / 0.0254))  # so that a document shows it at its own size
    return picture


def png(canvas: QWidget, scale: float = PRINT_SCALE) -> bytes:
    return png_of(image(canvas, scale))


def png_of(picture: QImage) -> bytes:
    buffer = QBuffer()
    picture.save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def svg(canvas: QWidget, title: str = "") -> bytes:
    buffer, drawing = QBuffer(), QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
    drawing.setOutputDevice(buffer)
    drawing.setResolution(canvas.logicalDpiX())
    drawing.setSize(canvas.size())
    drawing.setViewBox(canvas.rect())
    drawing.setTitle(title)
    drawing.setDescription("NN Studio")
    with QPainter(drawing) as painter:
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)  # or else it is JPEG
        painter.fillRect(canvas.rect(), QColor(theme().paper))
        paint_widget(canvas, painter)
    return bytes(buffer.data().data())


def rgb(picture: QImage) -> np.ndarray:
    """Rows of red, green and blue."""
    plain = picture.convertToFormat(QImage.Format.Format_RGBX8888)
    pixels = np.frombuffer(plain.constBits(), np.uint8)
    return pixels.reshape(plain.height(), plain.width(), 4)[..., :3].copy()


def paint_widget(canvas: QWidget, painter: QPainter) -> None:
    with _exporting(canvas, painter):
        QWidget.render(canvas, painter, QPoint(), renderFlags=QWidget.RenderFlag.DrawChildren)


@contextmanager
def _exporting(canvas: QWidget, painter: QPainter) -> Iterator[None]:
    """Plots then draw their items afresh, and not from pictures kept for the screen."""
    plots = [canvas] if isinstance(canvas, QGraphicsView) else canvas.findChildren(QGraphicsView)
    items = [item for plot in plots for item in plot.items() if hasattr(item, "setExportMode")]
    caches = [plot.cacheMode() for plot in plots]
    for plot in plots:
        plot.setCacheMode(QGraphicsView.CacheModeFlag.CacheNone)
    for item in items:
        item.setExportMode(True, {"antialias": True, "painter": painter, "resolutionScale": 1.0})
    try:
        yield
    finally:
        for item in items:
            item.setExportMode(False)
        for plot, cache in zip(plots, caches, strict=True):
            plot.setCacheMode(cache)
