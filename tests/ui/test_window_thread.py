"""A PDF is typeset on the window's thread, even for a background job that outlasts the window."""

import threading

import pytest
from PySide6.QtCore import QObject

from nnstudio.core.blocks import Heading, Words
from nnstudio.ui.reports import writing
from nnstudio.ui.task import BackgroundTask, join_cancelled_jobs


@pytest.mark.parametrize("quits", [False, True])
def test_a_background_export_makes_no_qobject_on_its_own_thread(
    qtbot, monkeypatch, tmp_path, quits
):
    threads, begun, typeset = set(), threading.Event(), writing._typeset

    def noting(*arguments):
        threads.add(threading.current_thread())
        return typeset(*arguments)

    def export():
        begun.set()
        writing.write_document([Heading("Lab"), *[Words("Text. " * 80)] * 40], tmp_path / "a.pdf")

    monkeypatch.setattr(writing, "_typeset", noting)
    task = BackgroundTask(owner := QObject())
    task.call(export)
    assert begun.wait(30) and task.parent() is owner
    if quits:
        task.cancel()
        join_cancelled_jobs()
    qtbot.waitUntil(lambda: not task.busy, timeout=30_000)
    assert threads == {threading.main_thread()}
    assert (tmp_path / "a.pdf").read_bytes().startswith(b"%PDF")
