"""One question's controls: the answer, the optional working, and whether it is right."""

from itertools import pairwise

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QAbstractButton, QLabel, QVBoxLayout, QWidget

from nnstudio.core.engine import Setup
from nnstudio.core.messages import Message, tr
from nnstudio.project.assignment import PosedQuestion, Response
from nnstudio.teaching.checking import Judgement, first_slip, judged
from nnstudio.teaching.goals import reaching
from nnstudio.ui.answers.fields import AnswerField, field_for
from nnstudio.ui.studio import Studio
from nnstudio.ui.task import BackgroundTask
from nnstudio.ui.theme import GREEN, VERMILION, theme
from nnstudio.ui.widgets.chart import mixed
from nnstudio.ui.widgets.controls import Bar, button, column, label, polish, row


def show_outcome(line: QLabel, text: str, right: bool | None) -> None:
    """None is for a remark that is neither."""
    colour = {True: GREEN, False: VERMILION, None: theme().accent}[right]
    line.setStyleSheet(
        f"QLabel {{ background: {mixed(colour, 0.16).name()}; border-left: 4px solid {colour};"
        " padding: 4px }"
    )
    line.setText({True: "✓ ", False: "✗ ", None: ""}[right] + text)
    line.show()


class AnswerForm(QWidget):
    """With no solution in the question it only takes the answer. A goal starts from `given`."""

    edited = Signal(object)  # the Response
    checked = Signal(bool)  # whether it is right

    def __init__(self, question: PosedQuestion, studio: Studio, given: Setup) -> None:
        super().__init__()
        self.question, self._studio, self._given = question, studio, given
        self._offered = Response()  # for a goal
        goal = question.blank.goal
        self.field = None if goal else field_for(question.blank)
        self.steps: list[AnswerField] = []  # made when the working is first opened
        self.outcome = label(wrap=True)
        self.outcome.setAccessibleName(tr("Outcome"))
        self._working, self.buttons = column(spacing=2), Bar(margin=0)
        self._run = BackgroundTask(self)
        self._run.finished.connect(self._take_run)
        if goal:
            tip = tr(
                "Run the present settings from the start, and see whether they reach the goal."
            )
            self.buttons.add(button(tr("Try these settings"), tip, self.check))
        elif question.solution:
            tip = tr("See whether your answer is right (Enter).")
            self.buttons.add(button(tr("Check"), tip, self.check))
        tip = tr("Type your intermediate results, to find the first one that is wrong.")
        self._unfold = button(tr("Add my working"), tip, self._open_working)
        self.buttons.add(self._unfold)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 2, 0, 2)
        layout.setSpacing(5)
        entry = label(question.entry, muted=True, wrap=True) if question.entry else None
        for widget in filter(None, (self._working, entry, self.field, self.buttons, self.outcome)):
            layout.addWidget(widget)
        self._unfold.setVisible(bool(question.working))
        self._working.hide()
        self.outcome.hide()
        if self.field:
            self._listen(self.field)
        self.show_response(question.response)
        polish(self)

    def response(self) -> Response:
        if not self.field:
            return self._offered
        working = tuple(step.cells() for step in self.steps)
        return Response(self.field.cells(), working if any(map(any, working)) else ())

    def show_response(self, response: Response) -> None:
        if response == self.response():
            return
        self._clear()
        self._offered = response
        if not self.field:
            self._run.cancel()
            if response.setup is not None:
                show_outcome(self.outcome, tr("Your settings are kept as the answer."), None)
            return
        self.field.show_cells(response.cells)
        if response.working:
            self._open_working()
        typed = dict(enumerate(response.working))
        for index, step in enumerate(self.steps):
            step.show_cells(typed.get(index, ()))

    def check(self) -> None:
        solution, goal = self.question.solution, self.question.blank.goal
        if goal:
            setup, seed, given = self._studio.project.setup, self._studio.project.seed, self._given
            self._offered = Response(setup=setup, seed=seed)
            self.edited.emit(self._offered)
            show_outcome(self.outcome, tr("Running…"), None)
            self._run.start(lambda: reaching(goal, given, setup, seed))
        elif solution:
            response = self.response()
            judgement = judged(solution, response)
            if not judgement.complete:  # the working can be checked before there is an answer
                judgement = first_slip(solution, response) or judgement
            advice = ""
            if judgement.complete and not judgement.right and self.question.working:
                self._open_working()
                if judgement.intermediate is None:
                    advice = tr("Type your working to find where it first goes wrong.")
                    if response.working and all(map(all, response.working)):
                        advice = tr("Your working is right, so the mistake is in the last step.")
            self._tell(judgement, advice)

    def _take_run(self, result: tuple[Judgement, str]) -> None:
        self._tell(*result)

    def _tell(self, judgement: Judgement, more: str) -> None:
        self._clear()
        place = self.field if judgement.intermediate is None else self.steps[judgement.intermediate]
        if place:
            place.mark(judgement.cell)
        text = f"{judgement.words.translated()} {more}".strip()
        show_outcome(self.outcome, text, judgement.right if judgement.complete else None)
        if judgement.complete:
            self.checked.emit(judgement.right)

    def _open_working(self) -> None:
        if self.steps or not self.question.working:
            return
        layout = self._working.layout()
        assert layout and self.field
        longest = max(self.fontMetrics().horizontalAdvance(b.name) for b in self.question.working)
        width = min(longest + 8, max(round(110 * theme().scale), self.width() // 3))
        for blank in self.question.working:
            step, name = field_for(blank), label(blank.name, muted=True, wrap=True)
            name.setFixedWidth(width)
            self.steps.append(self._listen(step))
            layout.addWidget(row(name, step, stretch=1))
        if not self.question.entry:
            layout.addWidget(label(tr("Your answer"), bold=True))
        self._working.show()
        self._unfold.hide()
        polish(self)
        boxes = [box for f in (*self.steps, self.field) for box in f.findChildren(QWidget)]
        tabbed = [box for box in boxes if box.focusPolicy() != Qt.FocusPolicy.NoFocus]
        for first, second in pairwise([*tabbed, *self.buttons.findChildren(QAbstractButton)]):
            QWidget.setTabOrder(first, second)

    def _listen(self, field: AnswerField) -> AnswerField:
        field.edited.connect(self._on_edited)
        field.entered.connect(self.check)
        field.refused.connect(self._refuse)
        return field

    def _on_edited(self) -> None:
        self._clear()
        self.edited.emit(self.response())

    def _refuse(self, message: Message) -> None:
        show_outcome(self.outcome, message.translated(), None)

    def _clear(self) -> None:
        self.outcome.hide()
        for field in filter(None, (self.field, *self.steps)):
            field.mark(None)
