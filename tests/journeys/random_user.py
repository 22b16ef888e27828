"""A user who works every control of the window at random.

python -m tests.journeys.random_user ACTIONS [SEED] prints each fault, and memory as it goes.
"""

import ctypes
import faulthandler
import gc
import os
import random
import shutil
import sys
import tempfile
import time
import traceback
from collections import deque
from contextlib import ExitStack
from pathlib import Path
from unittest import mock

from PySide6.QtCore import QEvent, QPoint, Qt, QTimer
from PySide6.QtGui import QDesktopServices, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractScrollArea,
    QAbstractSlider,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QLineEdit,
    QMenu,
    QMessageBox,
    QTabBar,
)
from shiboken6 import isValid

import nnstudio as nn
from nnstudio.content.examples import four_regimes
from nnstudio.core.messages import Message
from nnstudio.project.encoding import ValueEncoder
from nnstudio.runtime.player import Player
from nnstudio.runtime.warm_up import fill_cache
from nnstudio.ui.assembly import new_window
from nnstudio.ui.files import pictures
from nnstudio.ui.files.file_menu import FileMenu
from nnstudio.ui.language import apply_language
from nnstudio.ui.startup.memory import share_one_heap
from nnstudio.ui.theme import LIGHT, apply_theme
from tests.driver import LEFT, Driver
from tests.isolation import move_home

SAMPLES = Path(__file__).parents[2] / "resources" / "samples"
TYPED = [
    "0",
    "1",
    "2",
    "3",
    "5",
    "12",
    "-1",
    "0,5",
    "1/3",
    "0.01",
    "1e-9",
    "1e99",
    "",
    "<b>Żя",
    "1 2",
]
PASTED = ["[0 1; 2 0]", "[1 2; 2 1]", "0,5", "1\t2\n3\t4\n5\t7", "#.#\n.#.", "a;b\n1;x\n2;y", "?"]
SHORTCUTS = ["Space"] * 3 + ["Right", "Left", "Home", "Ctrl+Z", "Ctrl+Z", "Ctrl+Y", "Ctrl+S"]
KEYS = ["Up", "Down", "Left", "Right", "Return", "Del", "Esc", "Tab", "3", "Ctrl+C", "Ctrl+V"]
CONTROLS = (QAbstractButton, QComboBox, QLineEdit, QAbstractSlider, QTabBar)
HANG = 120  # seconds for one action: long enough to wait for a kernel that is being compiled


class RandomUser:
    def __init__(self, folder, seed):
        self.folder, self.random = Path(folder), random.Random(seed)
        self.faults, self.slowest = {}, (0.0, "")
        self.recent = deque(maxlen=6)
        shutil.copytree(SAMPLES, self.folder / "samples")
        self._open_window()

    def work(self, actions, report=lambda count: None):
        # A dialog or a menu that runs a loop of its own would wait for ever.
        impatience = QTimer(interval=300)
        impatience.timeout.connect(self._leave_inner_loop)
        with ExitStack() as stack:
            stack.enter_context(mock.patch.object(QDesktopServices, "openUrl", return_value=True))
            stack.enter_context(mock.patch.object(sys, "excepthook", self._note_fault))
            stack.callback(faulthandler.cancel_dump_traceback_later)
            stack.callback(impatience.stop)
            for count in range(1, actions + 1):
                faulthandler.dump_traceback_later(HANG, exit=True, file=sys.__stderr__)
                impatience.start()
                began = time.thread_time()
                try:
                    self._act()
                except Exception:
                    self._note_fault(*sys.exc_info())
                impatience.stop()
                QTest.qWait(self.random.choice((0, 0, 5, 20)))
                QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
                self.slowest = max(self.slowest, (time.thread_time() - began, self.recent[-1]))
                if not self.window.isVisible():
                    self._drop_window()
                    self._open_window()
                if count % 100 == 0:
                    gc.collect()
                report(count)

    def leave(self):
        for dialog in self._visible(self.window, QDialog):
            dialog.reject()
        self.window.feature(FileMenu).close_without_saving()
        assert not self.window.isVisible()
        self._drop_window()
        apply_language("en")
        apply_theme(LIGHT)

    def _open_window(self):
        self.window = new_window(four_regimes())
        self.window.show()
        self.hands = Driver(self.window, None)
        self.hands.activate()

    def _drop_window(self):
        self.window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def _note_fault(self, kind, error, trace):
        details = "".join(traceback.format_exception(kind, error, trace))
        place = traceback.format_tb(trace)[-1]
        self.faults.setdefault(place, f"After {list(self.recent)}:\n{details}")

    def _leave_inner_loop(self):
        inner = QApplication.activePopupWidget() or QApplication.activeModalWidget()
        if inner and QApplication.instance().thread().loopLevel() > 0:
            inner.close()

    def _visible(self, root, *kinds):
        found = (widget for kind in kinds for widget in root.findChildren(kind))
        return [widget for widget in found if widget.isVisible() and widget.isEnabled()]

    def _act(self):
        if isinstance(popup := QApplication.activePopupWidget(), QMenu):
            entry = self._pick_entry(popup)
            popup.hide()
            return entry and entry.trigger()
        if popup:
            return popup.close()
        if dialogs := self._visible(self.window, QDialog):
            return self._answer(dialogs[-1])
        self.hands.activate()
        weights = {
            self._use_control: 36,
            self._touch_canvas: 20,
            self._press_shortcut: 16,
            self._switch_view: 10,
            self._use_menu: 9,
            self._import: 3,
            self._switch_workspace: 2,
            self._read_view: 3,
            self._save_and_compare: 2,
            self._replace_and_undo: 2,
            self._resize: 0.5,
            self._close: 0.5,
        }
        act = self.random.choices(list(weights), list(weights.values()))[0]
        self.recent.append(act.__name__)
        return act()

    def _did(self, what):
        self.recent[-1] = str(what)

    def _answer(self, dialog):
        self.recent.append(f"answer {type(dialog).__name__}")
        if isinstance(dialog, QFileDialog):
            saving = dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave
            files = sorted(path for path in self.folder.rglob("*.*") if "home" not in path.parts)
            path = (
                self.folder / f"file{self.random.randrange(3)}"
                if saving
                else self.random.choice(files)
            )
            dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
            dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
            dialog.accept() if self.random.random() < 0.9 else dialog.reject()
        elif isinstance(dialog, QMessageBox):
            self.random.choice(dialog.buttons()).click()
        elif self.random.random() < 0.6:
            self._use_control(dialog)
        else:
            QTest.qWait(30)
            if isValid(dialog):
                QTest.keyClick(
                    dialog, self.random.choice([Qt.Key.Key_Return] * 2 + [Qt.Key.Key_Escape])
                )

    def _use_control(self, within=None):
        if not (controls := self._visible(within or self.window, *CONTROLS)):
            return
        control = self.random.choice(controls)
        name = control.accessibleName() or type(control).__name__
        self._did(name)
        if isinstance(control, QAbstractButton):
            control.click()
        elif isinstance(control, QLineEdit):
            text = self.random.choice(TYPED)
            self._did(f"{name} = {text!r}")
            control.setFocus()
            control.selectAll()
            QTest.keyClick(control, Qt.Key.Key_Backspace)
            self.hands.keys(control, text)
        elif isinstance(control, QAbstractSlider):
            control.setSliderDown(True)
            control.setSliderPosition(self.random.randint(control.minimum(), control.maximum()))
            control.setSliderDown(False)
        elif control.count():
            index = self.random.randrange(control.count())
            if isinstance(control, QComboBox) and not control.itemText(index):
                return  # a separator, which no user can choose
            self._did(f"{name} = option {index}")
            control.setCurrentIndex(index)
            if isinstance(control, QComboBox):
                control.activated.emit(index)

    def _front_view(self):
        panes = self.window.page.panes.values()
        views = [pane.front for pane in panes if pane.front and pane.front.showing]
        return self.random.choice(views) if views else None

    def _touch_canvas(self):
        if not (view := self._front_view()):
            return

        def spot(widget):
            return QPoint(
                *(self.random.randrange(max(1, side)) for side in widget.size().toTuple())
            )

        surface = view.canvas.childAt(spot(view.canvas)) or view.canvas
        if isinstance(surface, QAbstractScrollArea):
            surface = surface.viewport()
        gesture = self.random.choice(("point", "click", "click", "double-click", "drag", "key"))
        self._did(f"{gesture} in {view.key}")
        QTest.mouseMove(surface, at := spot(surface))
        if gesture == "drag":
            self.hands.drag(surface, at, spot(surface))
        elif gesture == "double-click":
            QTest.mouseDClick(surface, LEFT, pos=at)
            QTest.mouseRelease(surface, LEFT, pos=at)
        elif gesture != "point":
            self.hands.click_at(surface, at)
        if gesture == "key" and not QApplication.activeModalWidget():
            QApplication.clipboard().setText(self.random.choice(PASTED))
            keys = self.random.choice(KEYS)
            self._did(f"{keys} in {view.key}")
            QTest.keySequence(self.window.focusWidget() or self.window, QKeySequence(keys))

    def _press_shortcut(self):
        self._did(keys := self.random.choice(SHORTCUTS))
        self.hands.press(keys)

    def _switch_view(self):
        kinds = [
            kind for kind in self.window.page.workspace.views if kind.offered(self.hands.project)
        ]
        self._did(key := self.random.choice(kinds).key)
        self.window.page.show_view(key)

    def _switch_workspace(self):
        project = self.window.studio.project
        other = "learning" if project.workspace == "recurrent" else "recurrent"
        self.window.studio.document.show(project.replace(workspace=other))

    def _pick_entry(self, menu):
        while True:
            menu.aboutToShow.emit()
            entries = [entry for entry in menu.actions() if entry.text() and entry.isEnabled()]
            if not entries:
                return None
            entry = self.random.choice(entries)
            self._did(entry.text())
            if not (menu := QMenu.menuInAction(entry)):
                return entry

    def _use_menu(self):
        menus = [QMenu.menuInAction(entry) for entry in self.window.menuBar().actions()]
        if entry := self._pick_entry(self.random.choice([menus[0], *menus])):
            entry.trigger()

    def _import(self):
        self._did(path := self.random.choice(sorted((self.folder / "samples").iterdir())))
        self.window.feature(FileMenu).open(path)

    def _read_view(self):
        if view := self._front_view():
            self._did(f"export {view.key}")
            pictures.image(view.canvas, 1)
            if (table := view.table()) and table.headers and len(table.rows):
                assert len(table.rows[0]) == len(table.headers), view.key

    def _save_and_compare(self):
        run = self._paused_run()
        project = self.window.studio.document.saved_project()
        nn.save(project, self.folder / "check.nnstudio")
        loaded = nn.load(self.folder / "check.nnstudio")
        # A view's options come back with lists for tuples, which the view converts again.
        plain = {name: getattr(project, name) for name in ("layout", "report", "lesson")}
        assert loaded.replace(**plain) == project
        for name, value in plain.items():
            assert ValueEncoder().encode(getattr(loaded, name)) == ValueEncoder().encode(value)
        if run and run.end:
            reopened = Player(loaded, loaded.runs[loaded.workspace]).recorded()
            assert (reopened.present, reopened.end) == (run.present, run.end)

    def _replace_and_undo(self):
        studio = self.window.studio
        if run := self._paused_run():
            other = studio.project.replace(seed=studio.project.seed ^ 1)
            studio.document.commit(other, Message("Seed"))
            self._paused_run()
            studio.document.undo()
            back = self._paused_run()
            assert not back or (back.present, back.marks, back.end) == (
                run.present,
                run.marks,
                run.end,
            )

    def _paused_run(self):
        """None if a long seek is under way, or if the weights are still being stored."""
        studio = self.window.studio
        studio.playback.pause()
        for _ in range(200):
            QTest.qWait(5)
            if studio.playback.current and studio.project.setup.ready:
                return studio.playback.runs.get(studio.project.workspace)
        return None

    def _resize(self):
        self.window.resize(*self.random.choice([(1366, 768), (1024, 600), (1920, 1080)]))

    def _close(self):
        self.window.close()


def main(actions, seed=0):
    import psutil

    def report(count):
        if count % 500 == 0:
            if sys.platform == "linux":  # so that freed memory is not counted
                ctypes.CDLL(None).malloc_trim(0)
            memory = psutil.Process().memory_info().rss / 1e6
            widgets, objects = len(QApplication.allWidgets()), len(gc.get_objects())
            print(
                f"{count} actions: {memory:.0f} MB, {widgets} widgets, {objects} objects",
                flush=True,
            )
            for place in user.faults.keys() - printed:
                print(user.faults[place], flush=True)
            printed.update(user.faults)

    share_one_heap()
    with tempfile.TemporaryDirectory() as folder:
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
        move_home(f"{folder}/home")
        _application = QApplication()
        apply_theme(LIGHT)
        gc.disable()
        fill_cache()  # so that loading a kernel on its first use does not look like a leak
        user, printed = RandomUser(folder, seed), set()
        user.work(actions, report)
        user.leave()
    print(f"{len(user.faults)} faults. Slowest: {user.slowest[1]}, {user.slowest[0]:.2f} s")
    return bool(user.faults)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
