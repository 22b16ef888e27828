"""Material Design icons in any colour, drawn from their outlines so that no font is installed."""

from functools import cache
from pathlib import Path

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QIcon, QIconEngine, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from nnstudio import content

FOLDER = Path(content.__file__).with_name("icons")
_SHARE = 0.875  # of the button's icon size


@cache
def coloured_icon(name: str, colour: str, disabled: str) -> QIcon:
    file = FOLDER / f"{name}.svg"
    if not file.exists():
        raise LookupError(f"No such icon. Add it with: python packaging/add_icons.py {name}")
    outline = file.read_text("utf-8")
    return QIcon(_Engine(_filled(outline, colour), _filled(outline, disabled)))


def _filled(outline: str, colour: str) -> QSvgRenderer:
    return QSvgRenderer(outline.replace("<svg ", f'<svg fill="{QColor(colour).name()}" ').encode())


class _Engine(QIconEngine):
    """Draws at the size that is asked for, so an icon is sharp on every screen."""

    def __init__(self, enabled: QSvgRenderer, disabled: QSvgRenderer) -> None:
        super().__init__()
        self._enabled, self._disabled = enabled, disabled

    def clone(self) -> QIconEngine:
        return _Engine(self._enabled, self._disabled)

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        side = round(_SHARE * min(rect.width(), rect.height()))
        left, top = rect.x() + (rect.width() - side) // 2, rect.y() + (rect.height() - side) // 2
        drawing = self._disabled if mode == QIcon.Mode.Disabled else self._enabled
        drawing.render(painter, QRectF(left, top, side, side))

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        picture = QPixmap(size)
        picture.fill(Qt.GlobalColor.transparent)
        with QPainter(picture) as painter:
            self.paint(painter, picture.rect(), mode, state)
        return picture
