"""`nnstudio report`: a project's report, written without a display."""

import gc
import os
import sys
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEventLoop, QObject, QTimer
from PySide6.QtWidgets import QApplication

from nnstudio.core.messages import tr
from nnstudio.core.work import finished
from nnstudio.families import FAMILIES
from nnstudio.files.documents.writing import check_suffix, write_document
from nnstudio.project.file import load
from nnstudio.project.project import Project
from nnstudio.project.report import Entry
from nnstudio.teaching.report_layout import report_blocks
from nnstudio.ui.language import apply_language, apply_saved_language
from nnstudio.ui.reports.capture import capture, run_entry, unseen
from nnstudio.ui.startup.desktop import place_settings
from nnstudio.ui.studio import Studio
from nnstudio.ui.task import join_cancelled_jobs
from nnstudio.ui.theme import LIGHT, apply_theme
from nnstudio.ui.view import Place, View
from nnstudio.ui.workspace import workspaces


def write_report(source: Path, target: Path, language: str | None = None) -> None:
    check_suffix(target)
    project = load(source)
    if QApplication.instance() is None:
        if sys.platform not in ("win32", "darwin"):  # there, the offscreen platform has no fonts
            os.environ["QT_QPA_PLATFORM"] = "offscreen"
        QApplication(sys.argv[:1])
        place_settings()
    apply_theme(LIGHT)
    apply_language(language) if language else apply_saved_language()
    report = project.report
    if not report.entries:
        report = report.replace(title=report.title or source.stem, entries=main_entries(project))
    write_document(report_blocks(report), target)


def main_entries(project: Project) -> list[Entry]:
    """The first step worked out, and the main views at the saved run or else at the outcome."""
    engine_type = FAMILIES[project.workspace].engine_type
    project = project.with_setup(finished(engine_type.preparing(project.setup)))
    saved = project.runs.get(project.workspace)
    root, collecting = QObject(), gc.isenabled()
    gc.disable()  # it could destroy Qt objects on the simulation thread
    studio = Studio(project, root)
    playback, kinds = studio.playback, _main_views(project)
    try:
        _wait(lambda: playback.idle)
        playback.send(lambda player: player.seek(player.timeline.first + engine_type.worked_steps))
        worked = [_entry(studio, kind) for kind in kinds if kind.place == Place.EXPLAIN]
        playback.take_up(studio.project, {project.workspace: saved})
        _wait(lambda: playback.idle)
        if not (saved and saved.position):
            playback.send(lambda player: player.seek(player.engine.outcome_position()))
        entries = [_entry(studio, kind) for kind in kinds if kind.place != Place.EXPLAIN]
        _wait(lambda: playback.idle)
        assert studio.snapshot
        outcome = run_entry(tr("Outcome"), studio.snapshot.project, studio.snapshot)
    finally:
        playback.close()
        join_cancelled_jobs()
        if collecting:
            gc.enable()
    return [
        outcome.replace(headed=False),
        *(entry.replace(verdict=None) for entry in entries + worked if entry),
    ]


def _main_views(project: Project) -> list[type[View]]:
    """The one in front in each pane, and those that every report has."""
    workspace = workspaces()[project.workspace]
    opened, kinds = workspace.open_views(project), []
    for place in (Place.MAIN, Place.LOWER, Place.EDITOR, Place.EXPLAIN):
        here = {kind.key: kind for kind in opened if kind.place == place}
        front = [key for key in (*project.layout.front, *here) if key in here][:1]
        always = [key for key, kind in here.items() if kind.always_reported]
        kinds += [here[key] for key in dict.fromkeys([*front, *always])]
    return kinds


def _entry(studio: Studio, kind: type[View]) -> Entry | None:
    _wait(lambda: studio.playback.idle)
    with unseen(kind, studio) as view:
        _wait(lambda: not view.busy)
        return capture(view, studio.snapshot).entry() if view.showing and studio.snapshot else None


def _wait(done: Callable[[], bool]) -> None:
    loop, timer = QEventLoop(), QTimer(interval=10)
    timer.timeout.connect(lambda: loop.quit() if done() else None)
    timer.start()
    loop.exec()
    timer.stop()
