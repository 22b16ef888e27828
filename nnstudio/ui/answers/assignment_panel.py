"""A variant's questions, beside the views. The answers are edits of the project."""

from collections.abc import Callable, Hashable
from functools import partial

from PySide6.QtWidgets import QLineEdit, QVBoxLayout, QWidget

from nnstudio.core.blocks import Heading
from nnstudio.core.messages import Message, tr
from nnstudio.project.assignment import MAX_NAME, Assignment, Response
from nnstudio.project.project import Project
from nnstudio.ui.answers.block_list import block_list, page_of, paragraph, scrolling
from nnstudio.ui.answers.form import AnswerForm
from nnstudio.ui.reports.preview import DocumentPreview
from nnstudio.ui.studio import Studio
from nnstudio.ui.theme import theme
from nnstudio.ui.widgets.controls import Bar, button, described, label, polish
from nnstudio.ui.widgets.dialog import Dialog


class AssignmentPanel(QWidget):
    def __init__(self, studio: Studio, assignment: Assignment) -> None:
        super().__init__()
        self._studio, self._assignment = studio, assignment
        self.setAccessibleName(tr("Questions"))
        self.setFixedWidth(round(330 * theme().scale))
        self.student = QLineEdit(placeholderText=tr("Your name"), maxLength=MAX_NAME)
        described(self.student, tr("Your name"), tr("It goes into the table of marks."))
        self.student.textEdited.connect(self._sign)
        self.progress, tools = label(muted=True, wrap=True), Bar(margin=0)
        tools.add(
            button(tr("Show the sheet"), tr("The variant's numbers and rules."), self._show_sheet),
            button(
                tr("Reset the settings"),
                tr("Put the network back as it was handed out. Your answers stay."),
                self._reset,
            ),
        )
        self._title = tr(
            "{title}: variant {number}", title=assignment.title, number=assignment.variant
        )
        widgets = [paragraph(self._title, 1.3, bold=True), self.student]
        widgets += [paragraph(assignment.task)] if assignment.task else []
        widgets.append(tools)
        self.forms: list[AnswerForm] = []
        for index, question in enumerate(assignment.questions):
            form = AnswerForm(question, studio, assignment.setup)
            form.setAccessibleName(tr("Question {number}", number=index + 1))
            form.edited.connect(partial(_answer, studio, index))
            self.forms.append(form)
            widgets.append(paragraph(f"{index + 1}. {question.prompt}", bold=True))
            widgets += [block_list(question.given), form] if question.given else [form]
        area = scrolling()
        area.setWidget(page_of(*widgets))
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 6, 0)
        layout.addWidget(area, 1)
        layout.addWidget(self.progress)
        polish(self)

    def show_answers(self, assignment: Assignment) -> None:
        if self.student.text() != assignment.student:
            self.student.setText(assignment.student)
        for form, question in zip(self.forms, assignment.questions, strict=True):
            form.show_response(question.response)
        self.progress.setText(
            tr(
                "Answered: {done} of {count}. Save this project, and hand it in.",
                done=sum(question.response.whole for question in assignment.questions),
                count=len(assignment.questions),
            )
        )

    def _sign(self, name: str) -> None:
        _edit(self._studio, lambda assignment: assignment.replace(student=name), "student")

    def _reset(self) -> None:
        given = self._assignment
        project = self._studio.project.with_setup(given.setup, seed=given.seed)
        self._studio.playback.pause()
        label, runs = Message("Reset the settings"), {project.workspace: None}
        self._studio.document.commit(project, label, runs=runs)

    def _show_sheet(self) -> None:
        """It stays open beside the window, to work from."""
        dialog, page = Dialog(self.window(), self._title), DocumentPreview()
        page.show_blocks([Heading(self._title), *self._assignment.sheet])
        layout = QVBoxLayout(dialog)
        layout.addWidget(page)
        layout.addWidget(dialog.close_box())
        dialog.resize(740, 560)
        dialog.show()


def _answer(studio: Studio, index: int, response: Response) -> None:
    typing = None if response.setup else ("answer", index)
    _edit(studio, lambda assignment: assignment.answering(index, response), typing)


def _edit(studio: Studio, change: Callable[[Assignment], Assignment], gesture: Hashable) -> None:
    def changed(project: Project) -> Project:
        assert project.assignment
        return project.replace(assignment=change(project.assignment))

    studio.edit(Message("Answer a question"), changed, gesture=gesture)
