"""Works a real window with clicks and keys, as a user would."""

import re

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractScrollArea,
    QApplication,
    QComboBox,
    QLineEdit,
    QMenu,
    QSlider,
    QWidget,
)

from nnstudio.ui.files.pictures import rgb
from nnstudio.ui.shell.settings_section import SettingsSection
from nnstudio.ui.task import BackgroundTask
from nnstudio.ui.view import Place, View
from nnstudio.ui.widgets.notice import notice_of

PATIENCE = 60_000  # milliseconds: a cold kernel cache has to be filled
MAY_LIST_NOTHING = ("patterns", "state-graph", "centres")  # with no patterns, or no moves
LEFT = Qt.MouseButton.LeftButton
PLAIN = Qt.KeyboardModifier.NoModifier


class Driver:
    def __init__(self, window, qtbot):
        self.window, self.studio, self.qtbot = window, window.studio, qtbot

    @property
    def project(self):
        return self.studio.project

    @property
    def frame(self):
        return self.studio.snapshot.frame

    @property
    def verdict(self):
        return self.window.verdict.text()

    @property
    def notice(self):
        notice = notice_of(self.window)
        return notice.text() if notice.isVisible() else ""

    def wait(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE)

    def settle(self):
        """Wait until the run is paused or at rest, and no background work is left."""
        QApplication.processEvents()
        self.wait(
            lambda: (
                self.studio.playback.idle
                and not self.window.page.building
                and not any(task.busy for task in self.window.findChildren(BackgroundTask))
                and not any(view.busy for view in self.window.findChildren(View))
            )
        )

    def let_build(self):
        """New settings and views appear one at a time."""
        while self.window.page.building:
            QTest.qWait(1)

    def open(self, project):
        self.studio.document.open(project)
        self.settle()

    def view(self, key):
        """Bring a view to the front, through its tab or else the View menu."""
        kind = next(kind for kind in self.window.page.workspace.views if kind.key == key)
        pane, title = self.window.page.panes[kind.place], kind.title.translated()
        # In a presentation, a tab begins with the key that enlarges its view.
        titles = [re.sub(r"^\w ", "", pane.tabs.tabText(k)) for k in range(pane.tabs.count())]
        if title in titles and pane.isVisible():
            self.click_at(pane.tabs, pane.tabs.tabRect(titles.index(title)).center())
        else:
            self.menu("view", "Views", title)
        QApplication.processEvents()
        if (
            pane.front and pane.front.key != key and pane.front.tab() == kind.tab()
        ):  # it shares the tab
            self.click("Phase plane", pane.front)
            QApplication.processEvents()
        return pane.views[key]

    def views_that_draw(self, kinds):
        """The keys of those that show a picture and its numbers. The others must say why not."""
        drawing = []
        for kind in kinds:
            view = self.view(kind.key)
            self.settle()
            reasons = [each for each in (view.reason, getattr(view, "refusal", None)) if each]
            if any(reason.isVisible() and reason.text() for reason in reasons):
                continue
            picture = rgb(view.canvas.grab().toImage())
            assert view.showing and (picture != picture[0, 0]).any(), kind.key
            if kind.table is not View.table and kind.place != Place.EXPLAIN:
                assert len(view.table().rows) or kind.key in MAY_LIST_NOTHING, kind.key
            drawing.append(kind.key)
        return drawing

    def control(self, name, kind=QWidget, within=None):
        """The visible control with this accessible name. Its section is unfolded if need be."""
        self.let_build()
        named = [
            w for w in (within or self.window).findChildren(kind) if w.accessibleName() == name
        ]
        if not any(widget.isVisible() for widget in named):
            for section in self.window.page.findChildren(SettingsSection):
                if not section.unfolded and any(map(section.isAncestorOf, named)):
                    QTest.mouseClick(section.more, LEFT)
                    QApplication.processEvents()
        for widget in named:
            if widget.isVisible():
                return widget
        raise LookupError(f"no visible {kind.__name__} is named {name!r}")

    def click(self, name, within=None):
        button = self.control(name, QAbstractButton, within)
        QTest.mouseClick(button, LEFT, pos=QPointF(8, button.height() / 2).toPoint())
        self.let_build()

    def type(self, name, text, within=None):
        field = self.control(name, QLineEdit, within)
        field.setFocus()
        field.selectAll()
        self.keys(field, text)

    def keys(self, widget, text):
        """Type, in any alphabet, and press Enter."""
        for letter in str(text):
            QTest.sendKeyEvent(QTest.KeyAction.Click, widget, Qt.Key.Key_unknown, letter, PLAIN)
        QTest.keyClick(widget, Qt.Key.Key_Return)

    def choose(self, name, option, within=None):
        box = self.control(name, QComboBox, within)
        index = box.findText(option, Qt.MatchFlag.MatchStartsWith)
        assert index >= 0, f"{name} has no {option!r}"
        box.showPopup()
        box.view().setCurrentIndex(box.model().index(index, 0))
        QTest.keyClick(box.view(), Qt.Key.Key_Return)
        QApplication.processEvents()
        self.activate()
        self.let_build()

    def slide(self, name, value, within=None):
        """Drag a parameter's slider to a value."""
        slider = self.control(name, QSlider, within)
        slider.setSliderDown(True)
        slider.setSliderPosition(slider.notch(value))
        slider.setSliderDown(False)

    def press(self, keys):
        """A key or a shortcut, such as "Ctrl+Z"."""
        self.activate()
        QTest.keySequence(self.window.focusWidget() or self.window, QKeySequence(keys))
        self.let_build()

    def activate(self):
        if not self.window.isActiveWindow() and not QApplication.activeModalWidget():
            self.window.activateWindow()
            QTest.qWaitForWindowActive(self.window)

    def menu(self, menu, *path):
        """Choose an entry, by the start of its text at each level."""
        level = self.window.menus[menu] if isinstance(menu, str) else menu
        for text in path:
            level.aboutToShow.emit()
            entries = [entry for entry in level.actions() if entry.text().startswith(text)]
            entry = next((entry for entry in entries if entry.text() == text), entries[0])
            level = QMenu.menuInAction(entry)
        entry.trigger()
        self.let_build()

    def click_at(self, widget, point, modifiers=PLAIN):
        surface = widget.viewport() if isinstance(widget, QAbstractScrollArea) else widget
        QTest.mouseClick(surface, LEFT, modifiers, QPointF(point).toPoint())

    def click_plot(self, plot, x, y):
        point = plot.mapFromScene(plot.box.mapViewToScene(QPointF(x, y)))
        QTest.mouseMove(plot.viewport(), point)
        self.click_at(plot, point)

    def drag(self, widget, start, end):
        start, end = QPointF(start), QPointF(end)
        QTest.mousePress(widget, LEFT, PLAIN, start.toPoint())
        for share in (0.25, 0.5, 1):
            QTest.mouseMove(widget, (start + (end - start) * share).toPoint())
        QTest.mouseRelease(widget, LEFT, PLAIN, end.toPoint())

    def screenshot(self, path):
        self.let_build()
        QApplication.processEvents()
        self.window.grab().save(str(path))
