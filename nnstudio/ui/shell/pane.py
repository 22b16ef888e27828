"""One of the four places for views: tabs, each built when it first comes to the front."""

from collections.abc import Sequence

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QPalette, QResizeEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QTabBar, QVBoxLayout

from nnstudio.core.messages import tr
from nnstudio.ui.studio import Studio
from nnstudio.ui.theme import control_font, font, theme
from nnstudio.ui.view import View
from nnstudio.ui.widgets.controls import Slot, button, label

_LEAST = QSize(160, 110)


class Pane(QFrame):
    chosen = Signal(str)
    enlarge_wanted = Signal()
    views_wanted = Signal()
    actions_wanted = Signal()
    tall_changed = Signal()

    def __init__(self, studio: Studio) -> None:
        super().__init__()
        self._studio = studio
        self._titles: dict[type[View], str] = {}  # of the open views
        self._kinds: Sequence[type[View]] = ()  # those whose tabs fit
        self.kind: type[View] | None = None  # in front, though it may not be built yet
        self.folded = False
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
        self.tabs.tabBarClicked.connect(self._on_clicked)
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
        self._slot = Slot()
        self.curtain = label(tr("Hidden until you reveal the answer."), muted=True, wrap=True)
        self.curtain.setFont(font(1.2))
        self.curtain.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.curtain.hide()
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addLayout(header)
        layout.addWidget(self._slot, 1)
        layout.addWidget(self.curtain, 1)
        self.setMinimumSize(_LEAST)

    @property
    def front(self) -> View | None:
        """It is built now, if it still waits for that."""
        self.build_front()
        return self.built_front

    @property
    def built_front(self) -> View | None:
        return self.views.get(self.kind.key) if self.kind else None

    def build_front(self) -> None:
        if (kind := self.kind) and not self.built_front:
            self.views[kind.key] = view = kind(self._studio)
            view.tall_changed.connect(self.tall_changed)
            self._slot.hold(view)

    def cover(self, covered: bool) -> None:
        self._slot.setVisible(not (covered or self.folded))
        self.curtain.setVisible(covered and not self.folded)

    def fold(self, folded: bool) -> None:
        """Keep only the height of the tabs. Call `cover` next."""
        self.folded, header = folded, self.enlarge.sizeHint().height() + 4
        self.setMinimumHeight(header if folded else _LEAST.height())
        self.setMaximumHeight(header if folded else 10**6)

    def show_views(
        self, kinds: Sequence[type[View]], front: Sequence[str], marks: Sequence[str] = ()
    ) -> None:
        """`marks` are the keys that enlarge the views, shown on their tabs."""
        self._titles = {
            kind: " ".join([*marks[index : index + 1], kind.title.translated()])
            for index, kind in enumerate(kinds)
        }
        by_key = {kind.key: kind for kind in kinds}
        self.kind = next((by_key[key] for key in (*front, *by_key) if key in by_key), None)
        self._slot.hold(self.built_front)
        self._fit_tabs()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_tabs()

    def _fit_tabs(self) -> None:
        """Tabs that do not fit wait in the menu, whose button counts them."""
        tabs, metrics, front = self.tabs, self.tabs.fontMetrics(), self.kind
        widths = {kind: metrics.horizontalAdvance(t) + 18 for kind, t in self._titles.items()}
        room = self.width() - 3 * self.enlarge.sizeHint().width() - 4
        if sum(widths.values()) > room:
            room -= metrics.horizontalAdvance("00")
        shown = list(widths)
        while len(shown) > 1 and sum(map(widths.__getitem__, shown)) > room:
            shown.pop(-2 if shown[-1] is front else -1)
        tabs.blockSignals(True)
        if shown != self._kinds:
            self._kinds = shown
            while tabs.count():
                tabs.removeTab(0)
            for kind in shown:
                tabs.setTabToolTip(tabs.addTab(""), kind.help.translated())
        for index, kind in enumerate(shown):
            if tabs.tabText(index) != self._titles[kind]:
                tabs.setTabText(index, self._titles[kind])
            if kind is front:
                tabs.setCurrentIndex(index)
        tabs.blockSignals(False)
        left_out, styles = len(widths) - len(shown), Qt.ToolButtonStyle
        self.more.setText(f"+{left_out}" if left_out else self.more.accessibleName())
        self.more.setToolButtonStyle(
            styles.ToolButtonTextOnly if left_out else styles.ToolButtonIconOnly
        )

    def _on_clicked(self, index: int) -> None:
        """A click on the tab in front opens a folded pane, or gives a tall view its room again."""
        if index >= 0 and index == self.tabs.currentIndex():
            self.chosen.emit(self._kinds[index].key)
