"""A workspace on screen: its settings, and its views in up to four panes."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QHBoxLayout, QMenu, QSizePolicy, QSplitter, QVBoxLayout, QWidget

from nnstudio.project.layout import Layout
from nnstudio.ui.shell.explain_fit import ExplainFit
from nnstudio.ui.shell.pane import Pane
from nnstudio.ui.shell.settings_column import SettingsColumn
from nnstudio.ui.studio import Studio
from nnstudio.ui.view import Place, View
from nnstudio.ui.widgets.controls import polish
from nnstudio.ui.workspace import Workspace, workspaces

VIEW_KEYS = tuple("1234567890QWERTYUIOP")  # they enlarge the views, in the order of the tabs
_SETTINGS_SHARE = 0.42  # of the height, at most, under a lesson
# The first pane's share of a side, in percent.
_EDITOR, _ABREAST = 62, 55
_BETWEEN_PARTS_MS = 4
_PROJECTED = 50  # in a lesson's large type, Explain needs more
_PRESENTED_MAIN = 53


class Page(QWidget):
    actions_wanted = Signal(QMenu, View)

    def __init__(self, studio: Studio, workspace: Workspace) -> None:
        super().__init__()
        self._studio, self.workspace = studio, workspace
        self.enlarged: Place | None = None
        self.settings = SettingsColumn(studio, workspace)
        self._guide: QWidget | None = None
        self._presenting, self._settings_wanted = False, True
        self._hidden = False, False  # the outcome, and hints of it
        self._shares = 0, 0
        self._next_turn = QTimer(self, singleShot=True, interval=0)  # the present one may be long
        self._next_part = QTimer(self, singleShot=True, interval=_BETWEEN_PARTS_MS)
        self._next_turn.timeout.connect(self._next_part.start)
        self._next_part.timeout.connect(self._build_next_part)
        self._margin = QWidget()
        self._margin.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Preferred)
        self._column = QVBoxLayout(self._margin)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(0)
        self._column.addWidget(self.settings)
        self.panes = {place: self._pane(place) for place in Place}
        self._sides = [
            _split(Qt.Orientation.Vertical, {self.panes[upper]: 64, self.panes[lower]: 36})
            for upper, lower in [(Place.EDITOR, Place.EXPLAIN), (Place.MAIN, Place.LOWER)]
        ]
        self._explain_fit = ExplainFit(self._sides[0], self.panes[Place.EXPLAIN])
        layout = QHBoxLayout(self)
        layout.setContentsMargins(6, 0, 6, 0)
        layout.setSpacing(0)
        layout.addWidget(self._margin)
        layout.addWidget(
            _split(Qt.Orientation.Horizontal, {self._sides[0]: 46, self._sides[1]: 54}), 1
        )
        polish(self)
        studio.advanced.connect(self._on_advanced)

    def follow(self) -> None:
        project = self._studio.project
        self.settings.follow()
        kinds = self.workspace.open_views(project)
        by_place = {place: [kind for kind in kinds if kind.place == place] for place in Place}
        if self.enlarged and not by_place[self.enlarged]:
            self.enlarged = None
        self._numbered = [kind for place in Place for kind in by_place[place]]
        marks = VIEW_KEYS if self._presenting else ()
        for place, pane in self.panes.items():
            pane.show_views(by_place[place], project.layout.front, marks)
            marks = marks[len(by_place[place]) :]
            pane.setVisible(bool(by_place[place]) and self.enlarged in (None, place))
        self._build_parts()
        for place, pane in self.panes.items():
            if pane.built_front:
                # In large type the lower plot needs its controls' room, until it is enlarged.
                cramped = self._presenting and place == Place.LOWER != self.enlarged
                pane.built_front.bar.setVisible(self._settings_wanted and not cramped)
        for side in self._sides:
            side.setVisible(not (side.widget(0).isHidden() and side.widget(1).isHidden()))  # type: ignore[union-attr]
        alone = any(side.isHidden() for side in self._sides)  # then its two panes stand abreast
        for side in self._sides:
            side.setOrientation(Qt.Orientation.Horizontal if alone else Qt.Orientation.Vertical)
        projected = self._presenting and project.lesson is not None
        main = _PRESENTED_MAIN if self._presenting else self.workspace.main_share
        stacked = _PROJECTED if projected else _EDITOR, main
        shares = (_ABREAST, _ABREAST) if alone else stacked
        if (folded := not alone and self._main_needs_height()) != self.panes[Place.LOWER].folded:
            self.panes[Place.LOWER].fold(folded)
            self._sides[1].setSizes([100 * shares[1], 100 * (100 - shares[1])])
        if shares != self._shares:
            self._shares = shares
            for side, share in zip(self._sides, shares, strict=True):
                side.setSizes([100 * share, 100 * (100 - share)])
        self._explain_fit.follow(1 - stacked[0] / 100)
        self._cover()
        self._fit_margin()

    @property
    def building(self) -> bool:
        """Whether some of its settings or views are still to appear."""
        return self._next_turn.isActive() or self._next_part.isActive()

    def _unbuilt_parts(self) -> list[Callable[[], None]]:
        panes = self.panes.values()
        views = [pane.build_front for pane in panes if pane.kind and not pane.built_front]
        return views + [partial(self.settings.build, each) for each in self.settings.unbuilt]

    def _build_parts(self) -> None:
        """On screen each has a turn of the event loop to itself, so the window never freezes."""
        on_screen = (stack := self.parentWidget()) is not None and stack.isVisible()
        for build in self._unbuilt_parts():
            if not on_screen:
                build()
            elif not self.building:
                self._next_turn.start()

    def _build_next_part(self) -> None:
        if workspaces()[self._studio.project.workspace] is self.workspace:
            for build in self._unbuilt_parts()[:1]:
                build()
            self.follow()

    def set_guide(self, guide: QWidget | None) -> None:
        """Put a lesson's panel above the settings. The window's pages share one."""
        if guide and guide.parentWidget() is not self._margin:
            self._column.insertWidget(0, guide, 1)
        for widget in {guide, self._guide}:
            if widget:
                widget.setVisible(widget is guide)
        self._guide = guide
        self._fit_margin()

    def present(self, settings: bool) -> None:
        """Mark the tabs, and give an enlarged view the whole page. `settings` include views'."""
        if (True, settings) != (self._presenting, self._settings_wanted):
            self._presenting, self._settings_wanted = True, settings
            self.follow()

    def enlarge_numbered(self, index: int) -> None:
        if index < len(self._numbered):
            kind = self._numbered[index]
            again = self.enlarged == kind.place and self.panes[kind.place].kind is kind
            self.enlarged = None if again else kind.place
            self.show_view(kind.key)

    def enlarge_pointed(self) -> None:
        """The pane under the pointer, or else the main one."""
        pointed = (place for place, pane in self.panes.items() if pane.underMouse())
        self.enlarge(self.enlarged or next(pointed, Place.MAIN))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_margin()

    def show_view(self, key: str) -> View:
        """Open a view and bring it to the front."""
        place = next(kind.place for kind in self.workspace.views if kind.key == key)
        if self.enlarged:
            self.enlarged = place
        self._lay_out(self.workspace.showing(self._studio.project, key))
        if not self.panes[place].built_front:
            self.panes[place].build_front()
            self.follow()
        view = self.panes[place].views[key]
        if hasattr(view, "paste") and not self.panes[place].tabs.hasFocus():
            view.setFocus()  # so that Paste goes to it
        return view

    def close_view(self, key: str) -> None:
        self._lay_out(self.workspace.without(self._studio.project, key))

    def enlarge(self, place: Place | None) -> None:
        """Show one pane alone; again, or with None, show them all."""
        self.enlarged = None if place == self.enlarged else place
        self.follow()

    def list_views(self, menu: QMenu, place: Place | None = None) -> None:
        """An entry for each view, which opens it or closes it."""
        shown = self.workspace.open_views(self._studio.project)
        project = self._studio.project
        tabs = {k.key: k for k in self.workspace.views if k.offered(project) and not k.shares_tab}
        offered = (tabs | {kind.tab(): kind for kind in shown}).values()
        for each in [place] if place else Place:
            menu.addSeparator()
            for kind in (kind for kind in offered if kind.place == each):
                action = menu.addAction(kind.title.translated(), partial(self._toggle, kind))
                action.setCheckable(True)
                action.setChecked(kind in shown)
                action.setToolTip(kind.help.translated())
        menu.setToolTipsVisible(True)

    def _main_needs_height(self) -> bool:
        """A tall view folds the pane under it, unless that was chosen later, or by a lesson."""
        project, main = self._studio.project, self.panes[Place.MAIN].built_front
        lower = self.panes[Place.LOWER].kind
        if not (main and lower and main.tall(project)) or project.lesson:
            return False
        return (
            next((k for k in project.layout.front if k in (main.key, lower.key)), "") != lower.key
        )

    def _fit_margin(self) -> None:
        guided, settings = (
            self._guide is not None,
            self._settings_wanted and not self.settings.empty,
        )
        self._column.setContentsMargins(0, 0, 6 * guided, 0)
        self.settings.setMaximumHeight(round(_SETTINGS_SHARE * self.height()) if guided else 10**6)
        self.settings.setVisible(settings)
        self._margin.setVisible((guided or settings) and not (self._presenting and self.enlarged))

    def _on_advanced(self) -> None:
        if self._hidden != (self._studio.prediction.veiled, self._studio.prediction.asking):
            self._cover()

    def _cover(self) -> None:
        prediction = self._studio.prediction
        self._hidden = outcome, hints = prediction.veiled, prediction.asking
        for pane in self.panes.values():
            view = pane.kind or View
            pane.cover((outcome and view.shows_outcome) or (hints and view.hints_outcome))

    def _toggle(self, kind: type[View]) -> None:
        pane = self.panes[kind.place]
        if pane.kind is kind and not pane.folded:
            self.close_view(kind.key)
        else:
            self.show_view(kind.key)

    def _lay_out(self, layout: Layout) -> None:
        self._studio.document.show(self._studio.project.replace(layout=layout))

    def _pane(self, place: Place) -> Pane:
        pane = Pane(self._studio)
        pane.chosen.connect(self.show_view)
        pane.tall_changed.connect(self.follow, Qt.ConnectionType.QueuedConnection)
        pane.enlarge_wanted.connect(lambda: self.enlarge(place))
        pane.views_wanted.connect(lambda: _pop_up(pane.more, partial(self.list_views, place=place)))
        pane.actions_wanted.connect(
            lambda: _pop_up(pane.actions_button, lambda m: self.actions_wanted.emit(m, pane.front))
        )
        return pane


def _pop_up(anchor: QWidget, fill: Callable[[QMenu], None]) -> None:
    menu = QMenu(anchor)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    fill(menu)
    menu.popup(anchor.mapToGlobal(anchor.rect().bottomLeft()))


def _split(orientation: Qt.Orientation, shares: dict[QWidget, int]) -> QSplitter:
    splitter = QSplitter(orientation, childrenCollapsible=False, handleWidth=6)
    for widget in shares:
        splitter.addWidget(widget)
    splitter.setSizes([100 * share for share in shares.values()])
    return splitter
