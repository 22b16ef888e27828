"""A workspace on screen: its settings, and its views in up to four panes."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QHBoxLayout, QMenu, QSplitter, QWidget

from nnstudio.model.project import Layout
from nnstudio.ui.shell.pane import Pane
from nnstudio.ui.shell.settings_column import SettingsColumn
from nnstudio.ui.studio import Studio
from nnstudio.ui.view import Place, View
from nnstudio.ui.widgets.controls import polish
from nnstudio.ui.workspace import Workspace


class Page(QWidget):
    actions_wanted = Signal(QMenu, View)

    def __init__(self, studio: Studio, workspace: Workspace) -> None:
        super().__init__()
        self._studio, self.workspace = studio, workspace
        self.enlarged: Place | None = None
        self.settings = SettingsColumn(studio, workspace)
        self.panes = {place: self._pane(place) for place in Place}
        self._sides = [
            _split(Qt.Orientation.Vertical, {self.panes[upper]: 64, self.panes[lower]: 36})
            for upper, lower in [(Place.EDITOR, Place.EXPLAIN), (Place.MAIN, Place.LOWER)]
        ]
        layout = QHBoxLayout(self)
        layout.setContentsMargins(6, 0, 6, 0)
        layout.setSpacing(0)
        layout.addWidget(self.settings)
        layout.addWidget(
            _split(Qt.Orientation.Horizontal, {self._sides[0]: 46, self._sides[1]: 54}), 1
        )
        polish(self)

    def follow(self) -> None:
        project = self._studio.project
        kinds = self.workspace.open_views(project)
        by_place = {place: [kind for kind in kinds if kind.place == place] for place in Place}
        if self.enlarged and not by_place[self.enlarged]:
            self.enlarged = None
        for place, pane in self.panes.items():
            pane.show_views(by_place[place], project.layout.front)
            pane.setVisible(bool(by_place[place]) and self.enlarged in (None, place))
        for side in self._sides:
            side.setVisible(not (side.widget(0).isHidden() and side.widget(1).isHidden()))  # type: ignore[union-attr]

    def show_view(self, key: str) -> View:
        """Open a view and bring it to the front."""
        place = next(kind.place for kind in self.workspace.views if kind.key == key)
        if self.enlarged:
            self.enlarged = place
        self._lay_out(self.workspace.showing(self._studio.project, key))
        return self.panes[place].views[key]

    def close_view(self, key: str) -> None:
        self._lay_out(self.workspace.without(self._studio.project, key))

    def enlarge(self, place: Place | None) -> None:
        """Show one pane alone; again, or with None, show them all."""
        self.enlarged = None if place == self.enlarged else place
        self.follow()

    def list_views(self, menu: QMenu, place: Place | None = None) -> None:
        """An entry for each view, which opens it or closes it."""
        shown = self.workspace.open_views(self._studio.project)
        for each in [place] if place else Place:
            menu.addSeparator()
            for kind in (kind for kind in self.workspace.views if kind.place == each):
                action = menu.addAction(kind.title.translated(), partial(self._toggle, kind))
                action.setCheckable(True)
                action.setChecked(kind in shown)
                action.setToolTip(kind.help.translated())
        menu.setToolTipsVisible(True)

    def _toggle(self, kind: type[View]) -> None:
        if isinstance(self.panes[kind.place].front, kind):
            self.close_view(kind.key)
        else:
            self.show_view(kind.key)

    def _lay_out(self, layout: Layout) -> None:
        self._studio.document.show(self._studio.project.replace(layout=layout))

    def _pane(self, place: Place) -> Pane:
        pane = Pane(self._studio)
        pane.chosen.connect(self.show_view)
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
