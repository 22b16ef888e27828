import os
import subprocess
import sys
import threading

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QMessageBox

import nnstudio as nn
from nnstudio.core.messages import Message
from nnstudio.ui.files import session
from nnstudio.ui.files.autosave import Copy, recovery_folder
from nnstudio.ui.files.failures import FailureDialog, Failures, log_file
from nnstudio.ui.files.file_menu import FileMenu
from tests.journeys.dialogs import answer, pick, shown


def edit(user, seed=7):
    user.studio.edit(Message("Seed"), lambda project: project.replace(seed=seed))


def copies():
    return sorted(nn.load(file).seed for file in recovery_folder().glob("*.nnstudio"))


def test_save_and_open_again(user, tmp_path):
    edit(user)
    saved = user.project
    assert user.window.isWindowModified()
    user.press("Ctrl+S")
    pick(user, tmp_path / "Ćwiczenie 1.2")
    assert not user.window.isWindowModified()
    assert user.window.windowTitle().startswith("Ćwiczenie 1.2")
    user.press("Ctrl+N")
    assert user.project != saved
    user.menu("file", "Open recent", "Ćwiczenie 1.2.nnstudio")
    assert user.project == saved


def test_a_number_that_is_still_being_typed_is_saved(user, tmp_path):
    path = tmp_path / "lab.nnstudio"
    nn.save(user.project, path)
    user.window.feature(FileMenu).open(path)
    field = user.control("Seed", QLineEdit)
    field.setFocus()
    field.selectAll()
    QTest.keyClicks(field, "42")
    user.press("Ctrl+S")
    assert nn.load(path).seed == 42


def test_unsaved_changes_are_asked_about(user, tmp_path):
    edit(user)
    user.menu("file", "New")
    assert "Save the changes" in answer(user, "Cancel")
    assert not user.window.close()
    answer(user, "Save")
    shown(user, QFileDialog).reject()
    assert user.window.isVisible()
    assert user.project.seed == 7
    user.menu("file", "New")
    answer(user, "Save")
    pick(user, tmp_path / "kept")
    assert (nn.load(tmp_path / "kept.nnstudio").seed, user.project.seed) == (7, 0)
    edit(user)
    user.menu("file", "Quit")
    answer(user, "Do not save")
    assert not user.window.isVisible()
    assert not list(recovery_folder().iterdir())


def test_a_failed_save_says_so_and_keeps_the_window(user, tmp_path):
    path = tmp_path / "lab.nnstudio"
    nn.save(nn.Project(seed=1), path)
    user.window.feature(FileMenu).open(path)
    path.chmod(0o444)
    edit(user)
    user.window.close()
    answer(user, "Save")
    assert "earlier file is unchanged" in answer(user, "Save elsewhere…")
    assert user.window.isVisible()
    pick(user, tmp_path / "other")
    assert (nn.load(path).seed, nn.load(tmp_path / "other.nnstudio").seed) == (1, 7)
    assert not user.window.isVisible()


def test_another_windows_save_is_not_quietly_replaced(user, tmp_path):
    path = tmp_path / "lab.nnstudio"
    nn.save(nn.Project(seed=1), path)
    os.utime(path, (1e9, 1e9))
    user.window.feature(FileMenu).open(path)
    nn.save(nn.Project(seed=2), path)
    edit(user)
    user.press("Ctrl+S")
    assert nn.load(path).seed == 2
    assert "has changed “lab.nnstudio”" in answer(user, "Replace")
    edit(user, 8)
    user.press("Ctrl+S")
    assert nn.load(path).seed == 8


def test_a_damaged_project_leaves_the_open_one(user, tmp_path):
    (tmp_path / "lab.nnstudio").write_bytes(b"PK\3\4 and no more")
    edit(user)
    user.press("Ctrl+O")
    pick(user, tmp_path / "lab.nnstudio")
    assert "damaged" in user.notice
    assert user.project.seed == 7
    assert not shown(user, QMessageBox)


def test_autosave_follows_the_unsaved_work(user):
    edit(user)
    user.wait(lambda: copies() == [7])
    assert not Copy.abandoned()  # a living window's copy is not up for recovery
    user.press("Ctrl+Z")
    assert not list(recovery_folder().iterdir())


DOOMED = """
import sys
from pathlib import Path
from PySide6.QtWidgets import QApplication
import nnstudio as nn
from nnstudio.ui.document import Document
from nnstudio.ui.files.autosave import Autosave
from nnstudio.ui.playback import Playback

application = QApplication()
for seed, path in (1, Path(sys.argv[1])), (2, None):
    playback = Playback(application)
    document = Document(nn.Project(), playback, application)
    document.open(nn.Project(seed=seed), path, modified=True)
    Autosave(document, playback, application).write_now()
print("copied", flush=True)
sys.stdin.read()
"""


def test_the_work_of_a_killed_process_comes_back(user, tmp_path):
    command = [sys.executable, "-c", DOOMED, tmp_path / "lab.nnstudio"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdout.readline().strip() == b"copied"
        session.offer_recovery(user.window)
        assert not shown(user)
        process.kill()
    session.offer_recovery(user.window)
    user.click("Later", shown(user))
    session.offer_recovery(user.window)
    user.click("Restore", shown(user))
    other = session._further_windows.pop()
    documents = {w.studio.project.seed: w.studio.document for w in (user.window, other)}
    assert (documents[1].path, documents[2].path) == (tmp_path / "lab.nnstudio", None)
    assert all(document.modified for document in documents.values())
    assert copies() == [1, 2]
    other.studio.document.open(nn.Project())
    assert other.close()
    other.deleteLater()
    assert copies() == [user.project.seed]


def test_abandoned_work_can_be_discarded(user):
    copy = Copy(recovery_folder() / "old.nnstudio")
    copy.claim()
    copy.write(nn.Project(), None, "")
    copy.release()
    session.offer_recovery(user.window)
    user.click("Discard", shown(user))
    answer(user, "Discard")
    assert not list(recovery_folder().iterdir())


def fail(*_):
    raise ZeroDivisionError("<b>on purpose</b>")


@pytest.mark.parametrize("where", ["window", "simulation", "thread"])
def test_an_unexpected_error_pauses_logs_and_leaves_the_project_savable(
    user, tmp_path, monkeypatch, where
):
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    monkeypatch.setattr(threading, "excepthook", threading.excepthook)
    Failures().install()
    edit(user)
    user.studio.playback.run()
    user.wait(lambda: user.studio.playback.running)
    if where == "window":
        user.window.add_action("help", "Fail", fail).trigger()
    elif where == "simulation":
        user.studio.playback.send(fail)
    else:
        threading.Thread(target=fail).start()
    user.wait(lambda: shown(user, FailureDialog))
    user.settle()
    assert not user.studio.playback.running
    assert "ZeroDivisionError: <b>on purpose</b>" in log_file().read_text()
    assert copies() == [7]
    user.click("Copy details", shown(user, FailureDialog))
    assert "ZeroDivisionError: <b>on purpose</b>" in QApplication.clipboard().text()
    user.click("Save project", shown(user, FailureDialog))
    pick(user, tmp_path / "rescued")
    assert nn.load(tmp_path / "rescued.nnstudio") == user.studio.document.saved_project()
    assert nn.load(tmp_path / "rescued.nnstudio").seed == 7
    user.click("Close", shown(user, FailureDialog))
    user.studio.playback.run()
    user.wait(lambda: user.studio.playback.running)
