"""One colour language, in light and dark. The window is rebuilt when the theme changes."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QPalette
from PySide6.QtWidgets import QApplication

from nnstudio.ui.colour_arrays import Colours, channels_of, gradient
from nnstudio.ui.icons import coloured_icon

NEGATIVE, POSITIVE = "#1f78c1", "#f08a1d"
# Okabe and Ito's colour-blind-safe set, then more that stay apart from it.
SERIES = (
    *("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9"),
    *("#8d6cd0", "#8c8c3a", "#9c6644", "#7d8b99"),
)
_ON_DARK = {"#0072b2": "#4aa3e8", "#009e73": "#22c197", "#56b4e9": "#b3e0f7"}
# The colours of verdicts. Each carries white type.
GREEN, BLUE, PURPLE = "#008a65", "#0072b2", "#a35cb5"
OCHRE, VERMILION, RED = "#a67c00", "#d55e00", "#c1272d"
UNDECIDED = "#79828d"


@dataclass(frozen=True)
class Theme:
    window: str = "#f1f3f6"
    paper: str = "#ffffff"
    ink: str = "#1d2733"
    muted: str = "#5f6b7a"
    line: str = "#d3d9e0"
    zero: str = "#f3f1ee"  # the middle of the blue to orange scale
    accent: str = "#1769aa"
    error: str = "#b3261e"
    scale: float = 1.0  # of type and lines

    @cached_property
    def scale_table(self) -> Colours:
        """255 colours, from most negative to most positive."""
        return gradient(channels_of(NEGATIVE, self.zero, POSITIVE), np.linspace(0, 1, 255))

    def colours(self, values: ArrayLike, limit: float = 1.0) -> Colours:
        """Blue at -limit to orange at +limit."""
        places = np.clip(np.multiply(values, 127 / (limit or 1.0)) + 127.5, 0, 254)
        return self.scale_table.take(places.astype(np.uint8))

    def colour(self, value: float, limit: float = 1.0) -> QColor:
        place = min(max(value * 127 / (limit or 1.0) + 127.5, 0), 254)
        return QColor.fromRgba(int(self.scale_table[int(place)]))


LIGHT = Theme()
DARK = Theme("#1b2027", "#242b34", "#e8ecf1", "#a2adbb", "#3d4753", "#343b45", "#4d9fe0", "#c9453d")
_current = LIGHT
_POINTS = 9.0
_DPI = 96  # at which the window's sizes in pixels suit its type


def theme() -> Theme:
    return _current


def series_colour(index: int) -> str:
    colour = SERIES[index % len(SERIES)]
    return _ON_DARK.get(colour, colour) if _current.paper == DARK.paper else colour


def ink_on(background: QColor) -> QColor:
    luminance = 0.3 * background.redF() + 0.59 * background.greenF() + 0.11 * background.blueF()
    return QColor(LIGHT.ink if luminance > 0.57 else "#ffffff")


def font(relative: float = 1.0, bold: bool = False) -> QFont:
    return QFont(_font(_current.scale * relative, bold))


@lru_cache(64)
def _font(scale: float, bold: bool) -> QFont:
    """Its copies share the typeface that Qt has looked up."""
    chosen = QFont(QApplication.font())
    chosen.setPointSizeF(_POINTS * _point_scale() * scale)
    chosen.setBold(bold)
    return chosen


def control_scale() -> float:
    """Tabs and settings are for the presenter, so they grow less than what the class reads."""
    return max(1.0, 0.78 * _current.scale)


def control_font(bold: bool = False) -> QFont:
    return font(control_scale() / _current.scale, bold)


def fixed_font(relative: float = 1.0) -> QFont:
    chosen = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
    chosen.setPointSizeF(font(relative).pointSizeF())
    return chosen


def _point_scale() -> float:
    """macOS counts 72 dots an inch, so a point is a quarter smaller there."""
    screen = QApplication.primaryScreen()
    return max(1.0, _DPI / screen.logicalDotsPerInchY()) if screen else 1.0


def usual_points(chosen: QFont) -> float:
    """Its size as most systems count it, for spacing that follows the type."""
    return chosen.pointSizeF() / _point_scale()


def icon(name: str, colour: str | None = None) -> QIcon:
    """One of the Material Design icons, such as "play". `packaging/add_icons.py` adds more."""
    return coloured_icon(name, colour or _current.ink, _current.line)


@contextmanager
def print_theme() -> Iterator[None]:
    """For widgets that are built, painted and dropped before the window next paints."""
    global _current
    earlier, _current = _current, LIGHT
    try:
        yield
    finally:
        _current = earlier


def palette_of(chosen: Theme) -> QPalette:
    role, palette = QPalette.ColorRole, QPalette(QColor(chosen.window), QColor(chosen.window))
    for roles, colour in [
        ((role.Base, role.Button, role.ToolTipBase), chosen.paper),
        ((role.WindowText, role.Text, role.ButtonText, role.ToolTipText), chosen.ink),
        ((role.Highlight, role.Link, role.Accent), chosen.accent),
        ((role.AlternateBase,), chosen.window),
        ((role.PlaceholderText,), chosen.muted),
        ((role.HighlightedText,), "#ffffff"),
        ((role.Mid,), chosen.line),
    ]:
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(UNDECIDED))
    return palette


def apply_theme(chosen: Theme) -> None:
    """Fusion with explicit palettes, since some desktops ignore a requested colour scheme."""
    global _current
    _current = chosen
    _font.cache_clear()
    if QApplication.style().name() != "fusion":
        QApplication.setStyle("Fusion")
    QApplication.setPalette(palette_of(chosen))
    QApplication.setFont(font())
