"""LaTeX formulas as pictures."""

import math
import re
import threading
from collections.abc import Generator
from functools import lru_cache
from types import ModuleType

from PySide6.QtCore import QByteArray, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontInfo, QFontMetricsF, QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from nnstudio.files.documents.equations import FORMULA, is_bounded

_SIZE = 20.0  # at which formulas are typeset, before they are scaled
_ENLARGED = 1.15  # the mathematical font looks small beside the window's
_TALLEST = 20  # lines
_TYPESETTING = threading.Lock()  # the typesetter reads its font from one open file


def typesetter() -> ModuleType:
    import ziamath  # slow to import

    ziamath.config.svg2 = False  # Qt draws no <symbol>
    return ziamath


@lru_cache(maxsize=512)
def _svg(latex: str, inline: bool) -> bytes | None:
    if not is_bounded(latex):
        return None
    try:
        with _TYPESETTING:
            return typesetter().Latex(latex, size=_SIZE, inline=inline).svg().encode()
    except Exception:  # the typesetter has no one kind of error for bad LaTeX
        return None


def typesetting_ahead(markdown: str) -> Generator[None, None, None]:
    """On another thread, so that `formula_image` then only has to paint this text's formulas."""
    for found in re.finditer(FORMULA, markdown, re.DOTALL):
        yield
        _svg((found["inline"] or found["display"]).strip(), bool(found["inline"]))


def formula_image(
    latex: str, inline: bool, font: QFont, colour: str, width: float, density: float
) -> QImage | None:
    """No wider than `width`; None if it cannot be typeset. Centre an inline one on its line."""
    if (svg := _svg(latex, inline)) is None:
        return None
    renderer = QSvgRenderer(QByteArray(svg))
    box = renderer.viewBoxF()  # its y is zero on the baseline
    if box.isEmpty() or max(-box.top(), box.bottom()) > _TALLEST * _SIZE:
        return None
    scale = min(_ENLARGED * QFontInfo(font).pixelSize() / _SIZE, width / box.width())
    top, height = 0.0, scale * box.height()
    if inline:
        middle = QFontMetricsF(font).xHeight() / 4  # above the baseline, as Qt centres pictures
        above, below = -scale * box.top() - middle, scale * box.bottom() + middle
        height = 2 * math.ceil(max(above, below, 1))
        top = height / 2 - above
    image = QImage(
        math.ceil(density * math.ceil(scale * box.width())),
        math.ceil(density * math.ceil(height)),
        QImage.Format.Format_ARGB32_Premultiplied,
    )
    if image.isNull():
        return None
    image.setDevicePixelRatio(density)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        renderer.render(painter, QRectF(0, top, scale * box.width(), scale * box.height()))
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceIn)
        painter.fillRect(image.rect(), QColor(colour))
    return image
