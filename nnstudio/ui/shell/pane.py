"""One of the four places for views: tabs, each built when it first comes to the front."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QPalette, QResizeEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QStackedWidget, QTabBar, QVBoxLayout

from nnstudio.core.messages import tr
from nnstudio.ui.studio import Studio
from nnstudio.ui.theme import control_font, font, theme
from nnstudio.ui.view import View
from nnstudio.ui.widgets.controls import button, label


class Pane(QFrame):
    chosen = Signal(str)
    enlarge_wanted = Signal()
    views_wanted = Signal()
    actions_wanted = Signal()

    def __init__(self, studio: Studio) -> None:
        super().__init__()
        self._studio = studio
        self._kinds: Sequence[type[View]] = ()
        self.views: dict[str, View] = {}
        self.setAutoFillBackground(True)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.tabs = QTabBar(drawBase=False, expanding=False, elideMode=Qt.TextElideMode.ElideNone)
        self.tabs.setAccessibleName(tr("Views"))
        self.tabs.setFont(control_font())
        self.tabs.setUsesScrollButtons(False)
        self.tabs.setMinimumWidth(1)
        self.tabs.setStyleSheet(
            f"QTabBar::tab {{ padding: 5px 8px; color: {theme().muted}; border: none;"
            " border-bottom: 2px solid transparent }"
            f"QTabBar::tab:selected {{ color: {theme().ink}; border-color: {theme().accent} }}"
            f"QTabBar::tab:hover, QTabBar::tab:focus {{ color: {theme().accent} }}"
        )
        self.tabs.currentChanged.connect(lambda index: self.chosen.emit(self._kinds[index].key))
        self.more = button(
            tr("More views"), tr("Open or close views."), self.views_wanted.emit, "plus"
        )
        self.more.setFont(control_font())
        self.actions_button = button(
            tr("This view"),
            tr("Export this view, and more."),
            self.actions_wanted.emit,
            "dots-horizontal",
        )
        self.enlarge = button(
            tr("Enlarge"),
            tr("Enlarge this view, or bring the others back."),
            self.enlarge_wanted.emit,
            "arrow-expand",
        )
        header = QHBoxLayout()
        header.setContentsMargins(2, 0, 2, 0)
        header.setSpacing(0)
        header.addWidget(self.tabs, 1)
        for widget in (self.more, self.actions_button, self.enlarge):
            header.addWidget(widget)
        self._stack = QStackedWidget()
        self.curtain = label(tr("Hidden until you reveal the answer."), muted=True, wrap=True)
        self.curtain.setFont(font(1.2))
        self.curtain.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.curtain.hide()
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addLayout(header)
        layout.addWidget(self._stack, 1)
        layout.addWidget(self.curtain, 1)
        self.setMinimumSize(160, 110)

    @property
    def front(self) -> View | None:
        view = self._stack.currentWidget()
        return view if isinstance(view, View) and self._kinds else None

    def cover(self, covered: bool) -> None:
        self._stack.setVisible(not covered)
        self.curtain.setVisible(covered)

    def show_views(
        self, kinds: Sequence[type[View]], front: Sequence[str], marks: Sequence[str] = ()
    ) -> None:
        """`marks` are the keys that enlarge the views, shown on their tabs."""
        self.tabs.blockSignals(True)
        if kinds != self._kinds:
            self._kinds = kinds
            while self.tabs.count():
                self.tabs.removeTab(0)
            for kind in kinds:
                index = self.tabs.addTab("")
                self.tabs.setTabToolTip(index, kind.help.translated())
        for index, kind in enumerate(kinds):
            title = " ".join([*marks[index : index + 1], kind.title.translated()])
            if self.tabs.tabText(index) != title:
                self.tabs.setTabText(index, title)
        keys = [kind.key for kind in kinds]
        if keys:
            key = next((key for key in front if key in keys), keys[0])
            if key not in self.views:
                self.views[key] = kinds[keys.index(key)](self._studio)
                self._stack.addWidget(self.views[key])
            self.tabs.setCurrentIndex(keys.index(key))
            self._stack.setCurrentWidget(self.views[key])
        self.tabs.blockSignals(False)
        self._fit_tabs()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_tabs()

    def _fit_tabs(self) -> None:
        """Tabs that do not fit wait in the menu, whose button counts them."""
        tabs, metrics, front = self.tabs, self.tabs.fontMetrics(), self.tabs.currentIndex()
        widths = [metrics.horizontalAdvance(tabs.tabText(k)) + 18 for k in range(tabs.count())]
        room = self.width() - 3 * self.enlarge.sizeHint().width() - 4
        if sum(widths) > room:
            room -= metrics.horizontalAdvance("00")
        shown = list(range(len(widths)))
        while len(shown) > 1 and sum(widths[k] for k in shown) > room:
            shown.pop(-2 if shown[-1] == front else -1)
        tabs.blockSignals(True)
        for index in range(len(widths)):
            if tabs.isTabVisible(index) != (index in shown):
                tabs.setTabVisible(index, index in shown)
                tabs.setIconSize(tabs.iconSize())  # Qt lays the tabs out again only on such a call
        tabs.blockSignals(False)
        left_out, styles = len(widths) - len(shown), Qt.ToolButtonStyle
        self.more.setText(f"+{left_out}" if left_out else self.more.accessibleName())
        self.more.setToolButtonStyle(
            styles.ToolButtonTextOnly if left_out else styles.ToolButtonIconOnly
        )
