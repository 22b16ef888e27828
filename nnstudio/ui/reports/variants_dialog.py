"""Makes numbered exercises from the open project, and their answer key."""

import os
from dataclasses import replace
from itertools import chain, count
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from msgspec.structs import asdict
from PySide6.QtWidgets import QGridLayout, QLineEdit, QPlainTextEdit, QProgressBar, QTabBar, QWidget

from nnstudio.core.blocks import Block
from nnstudio.core.messages import InputError, Message, tr
from nnstudio.core.parameters import Choice, Flag, parameters
from nnstudio.core.questions import OTHER_NETWORK
from nnstudio.files.documents.writing import FORMATS, write_document
from nnstudio.project.file import SUFFIX, save
from nnstudio.teaching.assignments import key_project, student_project
from nnstudio.teaching.exercises import (
    Exercise,
    answer_key,
    exercise_sheets,
    making_exercises,
    obstacles,
    topics,
)
from nnstudio.teaching.variants import Variants, variable_parts
from nnstudio.ui.answers.goal_editor import GoalEditor
from nnstudio.ui.files.asking import choose_target
from nnstudio.ui.reports.preview import DocumentPreview
from nnstudio.ui.studio import Studio
from nnstudio.ui.task import BackgroundTask
from nnstudio.ui.widgets.controls import button, column, described, label, row
from nnstudio.ui.widgets.dialog import Dialog
from nnstudio.ui.widgets.form import Form
from nnstudio.ui.widgets.notice import notify


class VariantsDialog(Dialog):
    """The preview is of the first variant. All of them are made when they are saved."""

    def __init__(self, studio: Studio, parent: QWidget) -> None:
        super().__init__(parent, tr("Exercise variants"))
        self._studio, self._project = studio, studio.project
        self._obstacles, parts = obstacles(self._project), variable_parts(self._project)
        setup = self._project.setup
        apt = [t for t in topics(self._project) if self._obstacles.get(t.key) != OTHER_NETWORK]
        unusual = (t.key for t in apt if t.key not in self._obstacles and not t.usual(setup))
        self._plan = Variants(varied=parts[0], left_out=(*self._obstacles, *unusual))
        self._asked = {
            topic.key: Flag(topic.label, topic.help or topic.label) for topic in apt if topic.label
        }
        self._first: list[Exercise] = []
        self.resize(1020, 660)
        declared = parameters(Variants)
        choice = declared["varied"]
        assert isinstance(choice, Choice)
        options = {part: choice.options[part] for part in parts}
        declared = declared | {"varied": replace(choice, options=options)}
        order = ["count", "varied", "chosen", *declared]
        drawn = {name: declared[name] for name in order if name != "self_check"}
        self.form = Form(drawn | self._asked | {"self_check": declared["self_check"]})
        self.goal = GoalEditor(self._project.workspace)
        self.goal.edited.connect(self._edit_goal)
        self.form.edited.connect(self._edit)
        self.title = QLineEdit(placeholderText=tr("Exercise"), maxLength=200)
        described(self.title, tr("Title"), tr("The heading of every sheet."))
        self.task = QPlainTextEdit(tabChangesFocus=True)
        self.task.setPlaceholderText(tr("Your own instructions, printed on every sheet"))
        described(self.task, tr("Instructions"), self.task.placeholderText())
        self.tabs = described(
            QTabBar(expanding=False, drawBase=False), tr("Preview"), tr("The first variant.")
        )
        self.tabs.addTab(tr("Exercise"))
        self.tabs.addTab(tr("Answer key"))
        self.preview, self.progress = DocumentPreview(), QProgressBar()
        for changed in (self.title.textChanged, self.task.textChanged, self.tabs.currentChanged):
            changed.connect(self._show)
        self._sampling, self._making, self._writing = (
            BackgroundTask(self),
            BackgroundTask(self),
            BackgroundTask(self),
        )
        self._sampling.finished.connect(self._take_sample)
        self._sampling.refused.connect(self._refuse)
        self._making.progressed.connect(self.progress.setValue)
        self._making.finished.connect(self._write)
        self._making.refused.connect(self._refuse)
        self._writing.finished.connect(self._tell)
        self._writing.refused.connect(self._refuse)
        self._lay_out()
        self._set_working(False)
        self._follow()

    def _lay_out(self) -> None:
        tip = tr("Write the sheets, a project for each variant, and the answer key.")
        self._save = button(tr("Save…"), tip, self._choose)
        close = button(tr("Close"), tr("Close without saving."), self.reject)
        self._inputs = column(
            self.form.widget, self.goal, row(label(tr("Title")), self.title), self.task, spacing=8
        )
        grid = QGridLayout(self)
        grid.addWidget(self._inputs, 0, 0)
        grid.addWidget(column(self.tabs, self.preview, spacing=0), 0, 1)
        grid.addWidget(row(self.progress, QWidget(), self._save, close, stretch=1), 1, 0, 1, 2)
        grid.setColumnStretch(0, 2)
        grid.setColumnStretch(1, 5)

    def done(self, result: int) -> None:
        if self._writing.busy:  # the files are being written, and the user must hear how it went
            return
        self._sampling.cancel()
        self._making.cancel()
        super().done(result)

    def _edit(self, name: str, value: Any, control: QWidget) -> None:
        if name in self._asked:
            others = (key for key in self._plan.left_out if key != name)
            name, value = "left_out", (*others, *([] if value else [name]))
        try:
            self._plan = self._plan.replace(**{name: value})
        except InputError as error:
            notify(error.message, control)
        self._follow()

    def _edit_goal(self) -> None:
        self._edit("goal", self.goal.goal(), self.goal)

    def _follow(self) -> None:
        asked = {key: key not in self._plan.left_out for key in self._asked}
        self.form.show_value(SimpleNamespace(**asdict(self._plan), **asked))
        for name in self._asked.keys() & self._obstacles.keys():
            self.form.controls[name].setEnabled(False)
            self.form.controls[name].setToolTip(self._obstacles[name].translated())
        if "start" not in variable_parts(self._project):
            self.form.set_shown("starts", False)
        project, plan = self._project, self._plan.replace(count=1)
        self._sampling.start(lambda: making_exercises(project, plan))

    def _take_sample(self, exercises: list[Exercise]) -> None:
        self._first = exercises
        self._show()

    def _show(self) -> None:
        if self._first:
            self.preview.show_blocks(self._documents(self._first)[self.tabs.currentIndex()])

    def _title(self) -> str:
        return self.title.text().strip() or tr("Exercise")

    def _documents(self, exercises: list[Exercise]) -> tuple[list[Block], list[Block]]:
        title = self._title()
        sheets = exercise_sheets(exercises, title, self.task.toPlainText())
        return sheets, answer_key(exercises, title, self._plan)

    def _choose(self) -> None:
        self._save.setFocus()  # which commits a number that is still being typed
        choose_target(self, tr("Save the answer key"), tr("Answer key"), FORMATS, self._make)

    def _make(self, key: Path) -> None:
        self._key, project, plan = key, self._project, self._plan
        self.progress.setRange(0, plan.count)
        self.progress.setValue(0)
        self._set_working(True)
        self._making.start(lambda: making_exercises(project, plan))

    def _set_working(self, working: bool) -> None:
        self.progress.setVisible(working)
        self._save.setEnabled(not working)
        self._inputs.setEnabled(not working)

    def _refuse(self, message: Message) -> None:
        self._set_working(False)
        notify(message, self._save)

    def _write(self, exercises: list[Exercise]) -> None:
        sheets, key = self._documents(exercises)
        target, title, task = self._key, self._title(), self.task.toPlainText()
        self_check = self._plan.self_check

        def write() -> tuple[Path, Path]:
            key_file = _unused(target.with_suffix(SUFFIX), SUFFIX)
            save(key_project(exercises, title), key_file)
            folder = _new_folder(target.with_name(tr("For students")))
            for number, exercise in enumerate(exercises, 1):
                digits = str(number).zfill(len(str(len(exercises))))
                project = student_project(exercise, number, title, task, self_check)
                save(project, folder / (tr("Variant {number}", number=digits) + SUFFIX))
            write_document(sheets, folder / (tr("Exercises") + target.suffix))
            write_document(key, target)
            return folder, key_file

        self.progress.setRange(0, 0)
        self._writing.call(write)

    def _tell(self, written: tuple[Path, Path]) -> None:
        folder, key_file = written
        self.accept()
        self._studio.inform(
            Message(
                "The answer key is “{key}”. Beside it, the folder “{folder}” holds the sheets and "
                "the projects to hand out. Keep “{file}” to mark them with.",
                file=key_file.name,
                key=self._key.name,
                folder=folder.name,
            )
        )


def _unused(wanted: Path, suffix: str = "") -> Path:
    """Two sets of variants must not mix, nor one's key replace another's, or a project."""
    stem = wanted.name.removesuffix(suffix)
    others = (wanted.with_name(f"{stem} {number}{suffix}") for number in count(2))
    return next(path for path in chain([wanted], others) if not os.path.lexists(path))


def _new_folder(wanted: Path) -> Path:
    folder = _unused(wanted)
    try:
        folder.mkdir()
    except OSError:
        raise InputError("No folder can be made there. Choose another place.") from None
    return folder
