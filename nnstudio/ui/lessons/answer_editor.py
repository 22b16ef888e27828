"""What a lesson's question expects, as its author types it."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QPlainTextEdit, QVBoxLayout, QWidget

from nnstudio.core.answers import Answer, Goal, Intermediate
from nnstudio.core.messages import InputError, Message, tr
from nnstudio.project.lesson import Step
from nnstudio.teaching import answer_text
from nnstudio.teaching.checking import blank_for
from nnstudio.ui.answers.goal_editor import GoalEditor
from nnstudio.ui.widgets.controls import button, described, label, row
from nnstudio.ui.widgets.dialog import Dialog
from nnstudio.ui.widgets.notice import notify

KINDS = {
    "": Message("Not checked, only revealed"),
    "number": Message("A number"),
    "vector": Message("Several numbers"),
    "state": Message("A state"),
    "matrix": Message("A matrix"),
    "choice": Message("A choice"),
    "goal": Message("A goal to reach"),
}
_ADVICE = {
    "number": Message("Type a number, such as 0.5 or 1/3."),
    "vector": Message("Type the numbers with spaces between them."),
    "state": Message("Type each neuron's output, such as 1 -1 1 or 0 1 1."),
    "matrix": Message("Type or paste the matrix, a row to a line."),
    "choice": Message("Type an option on each line, with * before the right one."),
    "goal": Message("The student changes the settings until the run meets these conditions."),
}


def kind_of(step: Step) -> str:
    return blank_for(step.expects).kind if step.expects else ""


class AnswerEditor(Dialog):
    chosen = Signal(object, object)  # the answer or None, and the intermediate results

    def __init__(self, parent: QWidget, step: Step, family: str) -> None:
        super().__init__(parent, tr("The checked answer"))
        self.resize(460, 400)
        self._step = step
        self.kind = described(QComboBox(), tr("Kind of answer"), tr("What the student enters."))
        for key, words in KINDS.items():
            self.kind.addItem(words.translated(), key)
        self.kind.setCurrentIndex(self.kind.findData(kind_of(step) or "number"))
        self.kind.activated.connect(self._fit)
        self.advice = label(muted=True, wrap=True)
        self.answer = described(QPlainTextEdit(tabChangesFocus=True), tr("Right answer"), "")
        self.answer.setPlainText(answer_text.written(step.expects))
        self.goal = GoalEditor(family, step.expects if isinstance(step.expects, Goal) else None)
        tip = tr("Intermediate results, if any: one to a line, such as u = 0.3775")
        self._working_advice = label(tip, muted=True, wrap=True)
        self.working = described(
            QPlainTextEdit(tabChangesFocus=True), tr("Intermediate results"), tip
        )
        self.working.setPlainText(answer_text.written_working(step.intermediates))
        keep = button(tr("Keep this answer"), tr("Students are checked against it."), self._keep)
        cancel = button(tr("Cancel"), tr("Close without saving."), self.reject)
        layout = QVBoxLayout(self)
        for widget in (self.kind, self.advice, self.answer, self.goal):
            layout.addWidget(widget)
        layout.addWidget(self._working_advice)
        layout.addWidget(self.working)
        layout.addStretch()
        layout.addWidget(row(QWidget(), keep, cancel, stretch=0))
        self._fit()

    def _fit(self) -> None:
        kind = self.kind.currentData()
        self.advice.setText(_ADVICE[kind].translated() if kind else "")
        self.answer.setToolTip(self.advice.text())
        self.answer.setVisible(kind not in ("", "goal"))
        self.goal.setVisible(kind == "goal")
        for widget in (self._working_advice, self.working):
            widget.setVisible(kind not in ("", "goal", "choice"))

    def _keep(self) -> None:
        try:
            answer, working = self._answer(), self._intermediates()
        except InputError as error:
            notify(error.message, self.answer if self.answer.isVisible() else self.kind)
            return
        self.chosen.emit(answer, working)
        self.accept()

    def _answer(self) -> Answer | None:
        kind, text, step = self.kind.currentData(), self.answer.toPlainText(), self._step
        if kind == "goal":
            if goal := self.goal.goal():
                return goal
            raise InputError("A goal needs a condition.")
        if (kind, text) == (kind_of(step), answer_text.written(step.expects)):
            return step.expects  # with the names and the digits that the text leaves out
        return answer_text.read(kind, text) if kind else None

    def _intermediates(self) -> tuple[Intermediate, ...]:
        text, earlier = self.working.toPlainText(), self._step.intermediates
        if self.working.isHidden():
            return ()
        unchanged = text == answer_text.written_working(earlier)
        return earlier if unchanged else answer_text.read_working(text)
