"""The main window. Its widgets can be rebuilt at any time; the studio and the features last."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction, QCloseEvent, QKeySequence
from PySide6.QtWidgets import QHBoxLayout, QMainWindow, QMenu, QStackedWidget, QVBoxLayout, QWidget
from shiboken6 import isValid

from nnstudio.core.messages import Message, tr
from nnstudio.families import FAMILIES
from nnstudio.project.project import Project
from nnstudio.ui.garbage import collect_soon
from nnstudio.ui.shell.page import Page
from nnstudio.ui.shell.run_actions import RunActions
from nnstudio.ui.shell.transport import Transport
from nnstudio.ui.shell.verdict_line import VerdictLine
from nnstudio.ui.studio import Studio
from nnstudio.ui.task import cancel_tasks, join_cancelled_jobs
from nnstudio.ui.view import View
from nnstudio.ui.widgets.controls import finish_typing, polish
from nnstudio.ui.widgets.notice import notify
from nnstudio.ui.workspace import workspaces


class Feature(QObject):
    """A part of the application that lives as long as its window and adds to the menus."""

    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self.window, self.studio = window, window.studio

    def populate(self) -> None:
        """Add to `window.menus`. Called again whenever the window is rebuilt."""

    def follow(self) -> None:
        """The project has changed."""

    def add_view_actions(self, menu: QMenu, view: View) -> None:
        """Add to the menu of one view."""

    def may_close(self) -> bool:
        return True

    def close(self) -> None:
        """The window is closing."""


Kind = TypeVar("Kind", bound=Feature)


class Window(QMainWindow):
    def __init__(self, project: Project, features: Sequence[type[Feature]]) -> None:
        super().__init__()
        self.studio = Studio(project, self)
        self.menus: dict[str, QMenu] = {}
        self._closed = False
        self.feature_kinds = features
        self._features = [kind(self) for kind in features]
        for key in (key for key, family in FAMILIES.items() if family.has_services):
            for service in workspaces()[key].services:
                service(self.studio)
        self.resize(1366, 768)
        self.rebuild()
        self.studio.changed.connect(self._follow)
        self.studio.noticed.connect(self._notify)

    @property
    def page(self) -> Page:
        """The workspace on screen, built when it is first needed."""
        key = self.studio.project.workspace
        if key not in self._pages:
            page = self._pages[key] = Page(self.studio, workspaces()[key])
            page.actions_wanted.connect(self._add_view_actions)
            self._stack.addWidget(page)
        return self._pages[key]

    def feature(self, kind: type[Kind]) -> Kind:
        return next(feature for feature in self._features if isinstance(feature, kind))

    def add_feature(self, feature: Feature) -> None:
        self._features.append(feature)
        feature.populate()

    def add_action(
        self,
        menu: str,
        text: str,
        act: Callable[[], object],
        keys: QKeySequence.StandardKey | str | None = None,
    ) -> QAction:
        """A menu entry whose keys work even while the menu bar is hidden."""
        action = QAction(text, self._centre)
        if isinstance(keys, str):
            action.setShortcut(keys)
        elif keys:
            action.setShortcuts(keys)
        action.triggered.connect(finish_typing)
        action.triggered.connect(lambda: act())
        self.menus[menu].addAction(action)
        self._centre.addAction(action)
        return action

    def rebuild(self) -> None:
        """Make every widget afresh, in the present theme and language."""
        finish_typing()
        if earlier := self.takeCentralWidget():
            cancel_tasks(earlier)
            earlier.deleteLater()
        self._centre = QWidget(focusPolicy=Qt.FocusPolicy.ClickFocus)
        self._pages: dict[str, Page] = {}
        self._stack = QStackedWidget()
        actions = RunActions(self.studio, self._centre).by_name
        self.transport = Transport(self.studio, actions)
        self.verdict = VerdictLine(self.studio)
        self.middle = QHBoxLayout()  # a feature may put a panel beside the workspace
        self.middle.addWidget(self._stack, 1)
        layout = QVBoxLayout(self._centre)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self.transport)
        layout.addLayout(self.middle, 1)
        layout.addWidget(self.verdict)
        self.setCentralWidget(self._centre)
        self._build_menus()
        self.menus["run"].addActions(list(actions.values()))
        for feature in self._features:
            feature.populate()
        self._follow()
        polish(self._centre)
        self._centre.setFocus()

    def closeEvent(self, event: QCloseEvent) -> None:
        if self._closed:
            return
        if not all(feature.may_close() for feature in self._features):
            event.ignore()
            return
        self._closed = True
        for feature in self._features:
            feature.close()
        cancel_tasks(self)
        self.studio.playback.close()
        join_cancelled_jobs()

    def _build_menus(self) -> None:
        self.menuBar().clear()
        for menu in self.menus.values():
            menu.deleteLater()
        titles = {
            "file": tr("&File"),
            "edit": tr("&Edit"),
            "view": tr("&View"),
            "networks": tr("&Networks"),
            "run": tr("&Run"),
            "experiments": tr("E&xperiments"),
            "lessons": tr("&Lessons"),
            "help": tr("&Help"),
        }
        self.menus = {name: self.menuBar().addMenu(title) for name, title in titles.items()}

    def _follow(self) -> None:
        document, page = self.studio.document, self.page
        page.follow()
        self._stack.setCurrentWidget(page)
        collect_soon()
        name = document.path.stem if document.path else tr("Untitled")
        self.setWindowTitle(f"{name}[*] – NN Studio")
        self.setWindowModified(document.modified)
        self.verdict.notice.withdraw_error()
        for feature in self._features:
            feature.follow()

    def _notify(self, message: Message, source: QWidget | None, error: bool) -> None:
        usable = source is not None and isValid(source) and source.isVisible()
        notify(message, source if source and usable else self._centre, error)

    def _add_view_actions(self, menu: QMenu, view: View) -> None:
        for feature in self._features:
            feature.add_view_actions(menu, view)
        menu.addSeparator()
        menu.addAction(tr("Close this view"), lambda: self.page.close_view(view.key))
