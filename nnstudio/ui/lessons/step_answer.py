"""Where a lesson's question is answered."""

from PySide6.QtCore import QEvent, QObject, Signal
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QVBoxLayout, QWidget

from nnstudio.core.questions import Question
from nnstudio.project.lesson import Step
from nnstudio.teaching.checking import posed
from nnstudio.ui.answers.block_list import scrolling
from nnstudio.ui.answers.form import AnswerForm, show_outcome
from nnstudio.ui.studio import Studio
from nnstudio.ui.task import cancel_tasks
from nnstudio.ui.widgets.controls import label


class StepAnswer(QWidget):
    """The controls give way to the step's own answer, once the student is right or gives up."""

    solved = Signal()
    reshaped = Signal()

    def __init__(self, studio: Studio) -> None:
        super().__init__()
        self._studio = studio
        self._asked: tuple[int, Step] | None = None
        self.form: AnswerForm | None = None
        self._area = scrolling()
        self._area.setBackgroundRole(QPalette.ColorRole.Base)
        self._area.setMinimumHeight(1)
        self.praise = label(wrap=True)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self._area)
        layout.addWidget(self.praise)
        self.hide()

    def show_step(self, step: Step, index: int, answered: bool) -> None:
        asking = bool(step.asks and step.expects and not answered)
        if self._asked == (index, step) and asking != self._area.isHidden():
            return
        if self._asked != (index, step) or asking:
            self._asked = index, step
            self.praise.hide()
            self._ask(step if asking else None)
        self._area.setVisible(asking)
        self.setVisible(asking or not self.praise.isHidden())
        self.reshaped.emit()

    def wanted_height(self, width: int) -> int:
        shown = self.form if not self._area.isHidden() else self.praise
        width -= self._area.verticalScrollBar().sizeHint().width()  # or one could never go away
        return 0 if self.isHidden() or not shown else shown.heightForWidth(width) + 2

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            self.reshaped.emit()
        return False

    def _ask(self, step: Step | None) -> None:
        cancel_tasks(self)
        if earlier := self._area.takeWidget():
            earlier.deleteLater()
        self.form = None
        if step and step.expects:
            question = Question("", step.expects, (), intermediates=step.intermediates)
            given = step.scene.setup if step.scene else self._studio.project.setup
            self.form = AnswerForm(posed(question, True), self._studio, given)
            self.form.checked.connect(self._on_checked)
            self.form.installEventFilter(self)
            self._area.setWidget(self.form)

    def _on_checked(self, right: bool) -> None:
        if right and self.form:
            show_outcome(self.praise, self.form.outcome.text().removeprefix("✓ "), True)
            if centre := self.window().centralWidget():  # type: ignore[attr-defined]
                centre.setFocus()  # so that the keys work the run again
            self.solved.emit()
