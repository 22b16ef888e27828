"""Labels, buttons and bars, made one way everywhere."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import TypeVar

from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtGui import QPalette, QResizeEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QApplication,
    QComboBox,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLayoutItem,
    QLineEdit,
    QTabBar,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from nnstudio.ui.theme import font, icon, theme
from nnstudio.ui.widgets.shortening import with_short_names

Widget = TypeVar("Widget", bound=QWidget)
_GAP = 5
_WIDEST_WORD, _WIDEST_LINE = 14, 46  # in heights of a line


class _Label(QLabel):
    """No text, however long, makes its window wider."""

    def setText(self, text: str) -> None:
        super().setText(with_short_names(text))

    def minimumSizeHint(self) -> QSize:
        hint = super().minimumSizeHint()
        lines = _WIDEST_WORD if self.wordWrap() else _WIDEST_LINE
        return QSize(min(hint.width(), lines * self.fontMetrics().height()), hint.height())


def label(text: str = "", *, muted: bool = False, bold: bool = False, wrap: bool = False) -> QLabel:
    """Always plain text, so that a user's names are never read as markup."""
    widget = _Label()
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setText(text)
    widget.setWordWrap(wrap)
    if muted:
        widget.setForegroundRole(QPalette.ColorRole.PlaceholderText)
    if bold:
        widget.setFont(font(bold=True))
    return widget


def note(*, muted: bool = False) -> QLabel:
    """The sentences above or below a view's picture."""
    widget = label(muted=muted, wrap=True)
    widget.setMargin(6)
    return widget


def described(widget: Widget, name: str, tip: str) -> Widget:
    widget.setAccessibleName(name)
    widget.setToolTip(tip)
    return widget


def button(text: str, tip: str, action: Callable[[], object], symbol: str = "") -> QToolButton:
    """With a `symbol`, the name of an icon, the text is only its accessible name."""
    widget = described(QToolButton(), text, tip)
    widget.setText(text.replace("&", "&&"))
    if symbol:
        widget.setIcon(icon(symbol))
        widget.setIconSize(QSize(18, 18) * theme().scale)
        widget.setAutoRaise(True)
    widget.pressed.connect(finish_typing)
    widget.clicked.connect(lambda: action())
    return widget


def row(*widgets: QWidget, stretch: int | None = None) -> QWidget:
    """Side by side; the one at index `stretch` takes the spare width."""
    holder = QWidget()
    layout = QHBoxLayout(holder)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(4)
    for index, widget in enumerate(widgets):
        layout.addWidget(widget, int(index == stretch))
    return holder


def column(*widgets: QWidget, spacing: int = 4, shares: Sequence[int] = ()) -> QWidget:
    """One above another; the first few divide the spare height by their `shares`."""
    holder = QWidget()
    layout = QVBoxLayout(holder)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(spacing)
    for widget in widgets:
        layout.addWidget(widget)
    for index, share in enumerate(shares):
        layout.setStretch(index, share)
    return holder


def finish_typing() -> None:
    """Enter what is typed but not yet entered, since buttons and menus take no focus from it."""
    field = QApplication.focusWidget()
    if isinstance(field, QLineEdit) and field.isModified():
        field.clearFocus()


def polish(root: QWidget) -> None:
    """A click must not take the focus, or Space and the arrows would stop working the run."""
    for kind in (QAbstractButton, QAbstractSlider, QComboBox, QTabBar):
        for control in root.findChildren(kind):
            if control.focusPolicy() != Qt.FocusPolicy.NoFocus:
                control.setFocusPolicy(Qt.FocusPolicy.TabFocus)


def put_in_tab_order(root: QWidget, place: QWidget) -> None:
    """Qt puts controls that are made late at the end. Move these to where `place` stands."""
    chain, widget = [place], root
    while root.isAncestorOf(widget):
        chain.append(widget)
        widget = widget.nextInFocusChain() or place
    # Those that take no focus move too, since one may be the place of still later controls.
    skipped = [each for each in chain if each.focusPolicy() == Qt.FocusPolicy.NoFocus]
    for each in skipped:
        each.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    for earlier, later in pairwise(each for each in chain if not each.focusProxy()):
        QWidget.setTabOrder(earlier, later)
    for each in skipped:
        each.setFocusPolicy(Qt.FocusPolicy.NoFocus)


class Slot(QWidget):
    """Gives one widget at a time its own size, so that no change in that lays out the window."""

    def __init__(self, held: QWidget | None = None) -> None:
        super().__init__()
        self._held: QWidget | None = None
        self.hold(held)

    def hold(self, widget: QWidget | None) -> None:
        """The earlier one is hidden, and stays a child."""
        earlier, self._held = self._held, widget
        if widget is earlier:
            return
        if earlier:
            if earlier.isAncestorOf(QApplication.focusWidget() or self):
                self.setFocus()  # or it would pass to whichever control comes next
            earlier.hide()
        if widget:
            if widget.parentWidget() is not self:
                widget.setParent(self)
            widget.setFixedSize(self.size())
            widget.show()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._held:
            self._held.setFixedSize(self.size())


class Bar(QWidget):
    """Controls in a line, which wraps where the pane is narrow or the language is long."""

    def __init__(self, margin: int = _GAP) -> None:
        super().__init__()
        self._flow = _FlowLayout(self, margin)

    def add(self, *widgets: QWidget) -> None:
        for widget in widgets:
            self._flow.addWidget(widget)


class _FlowLayout(QLayout):
    def __init__(self, parent: QWidget, margin: int) -> None:
        super().__init__(parent)
        self._items: list[QLayoutItem] = []
        self._margin = margin

    def addItem(self, item: QLayoutItem) -> None:
        self._items.append(item)

    def count(self) -> int:
        return len(self._items)

    def itemAt(self, index: int) -> QLayoutItem | None:
        return self._items[index] if 0 <= index < len(self._items) else None

    def takeAt(self, index: int) -> QLayoutItem | None:
        return self._items.pop(index) if 0 <= index < len(self._items) else None

    def expandingDirections(self) -> Qt.Orientation:
        return Qt.Orientation(0)

    def hasHeightForWidth(self) -> bool:
        return True

    def heightForWidth(self, width: int) -> int:
        bottoms = [place.bottom() + 1 for _, place in self._places(width)]
        return max(bottoms) + self._margin // 2 if bottoms else 0

    def sizeHint(self) -> QSize:
        return QSize(0, self.heightForWidth(self.geometry().width() or 10_000))

    def minimumSize(self) -> QSize:
        return QSize(0, 0)

    def setGeometry(self, rect: QRect) -> None:
        super().setGeometry(rect)
        for item, place in self._places(rect.width()):
            item.setGeometry(place.translated(rect.topLeft()))

    def _places(self, width: int) -> list[tuple[QLayoutItem, QRect]]:
        shown = [(item, item.sizeHint()) for item in self._items if not item.isEmpty()]
        height = max((size.height() for _, size in shown), default=0)
        places, x, y = [], self._margin, self._margin
        for item, size in shown:
            if x > self._margin and x + size.width() > width - self._margin:
                x, y = self._margin, y + height + _GAP - 1
            places.append((item, QRect(QPoint(x, y), QSize(size.width(), height))))
            x += size.width() + _GAP + 2
        return places
