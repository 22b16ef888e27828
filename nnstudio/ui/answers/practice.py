"""Endless problems to work by hand."""

import secrets

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QGridLayout, QLineEdit, QListWidget, QListWidgetItem, QWidget

from nnstudio.core.messages import Message, tr
from nnstudio.project.project import Project
from nnstudio.teaching.checking import posed
from nnstudio.teaching.practice import PracticeProblem, problem_kinds
from nnstudio.ui.answers.block_list import block_list, page_of, paragraph, scrolling
from nnstudio.ui.answers.form import AnswerForm
from nnstudio.ui.studio import Studio
from nnstudio.ui.task import BackgroundTask
from nnstudio.ui.theme import font, theme
from nnstudio.ui.widgets.controls import button, column, described, label, row
from nnstudio.ui.widgets.dialog import Dialog

_SIZE = 1.15  # of the type


class PracticeDialog(Dialog):
    project_wanted = Signal(object)

    def __init__(self, studio: Studio, parent: QWidget, first: int = 0) -> None:
        super().__init__(parent, tr("Practice"))
        self.resize(1040, 660)
        self._studio, self.kinds = studio, problem_kinds()
        self.problem: PracticeProblem | None = None
        self.form: AnswerForm | None = None
        self.chosen = first
        self._results: list[bool] = []  # of each problem's first try
        self._tried = False
        self._drawing = BackgroundTask(self)
        self._drawing.finished.connect(self._show)
        self._drawing.refused.connect(self._refuse)
        self.list = described(QListWidget(), tr("Kinds of problem"), tr("Choose what to practise."))
        self.area, self.score = scrolling(), label(muted=True)
        self._reveal = button(
            tr("Show the solution"), tr("See every step worked out."), self._show_solution
        )
        self._open = button(
            tr("Open in the studio"), tr("Step through this problem's own network."), self._leave
        )
        buttons = row(
            self._reveal,
            self._open,
            QWidget(),
            button(tr("Next problem"), tr("Get another problem of this kind."), self.draw),
            button(tr("Close"), tr("Go back to the project."), self.reject),
            stretch=2,
        )
        grid = QGridLayout(self)
        grid.addWidget(self.list, 0, 0)
        grid.addWidget(self.area, 0, 1)
        grid.addWidget(self.score, 1, 0)
        grid.addWidget(buttons, 1, 1)
        grid.setColumnStretch(1, 1)
        self._list_kinds()

    def _list_kinds(self) -> None:
        self.list.setFixedWidth(round(290 * theme().scale))
        self.list.setWordWrap(True)
        self.list.setSpacing(2)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.currentItemChanged.connect(self._choose)
        items = []
        for index, kind in enumerate(self.kinds):
            if not index or kind.family.title != self.kinds[index - 1].family.title:
                heading = QListWidgetItem(kind.family.title.translated(), self.list)
                heading.setFlags(Qt.ItemFlag.NoItemFlags)
                heading.setFont(font(bold=True))
            items.append(QListWidgetItem(kind.practice.title.translated(), self.list))
            items[-1].setData(Qt.ItemDataRole.UserRole, index)
        self.list.setCurrentItem(items[self.chosen])

    def done(self, result: int) -> None:
        self._drawing.cancel()
        super().done(result)

    def draw(self) -> None:
        kind, number = self.kinds[self.chosen], secrets.randbits(32)
        self._set_ready(False)
        self._drawing.start(lambda: kind.drawing(number))

    def _choose(self, item: QListWidgetItem) -> None:
        self.chosen = item.data(Qt.ItemDataRole.UserRole)
        self.draw()

    def _set_ready(self, ready: bool) -> None:
        for widget in (self._reveal, self._open):
            widget.setEnabled(ready)

    def _show(self, problem: PracticeProblem) -> None:
        self.problem, self._tried, question = problem, False, problem.question
        self.form = AnswerForm(posed(question, True), self._studio, problem.setup)
        self.form.checked.connect(self._count)
        self._solution = column()
        page = page_of(
            paragraph(self.kinds[self.chosen].practice.title.translated(), 1.4, bold=True),
            block_list(problem.statement, _SIZE, self.area.width() - 40),
            paragraph(question.prompt, _SIZE, bold=True),
            self.form,
            self._solution,
        )
        self.area.setWidget(page)
        self._set_ready(True)
        if not self.list.hasFocus() and (box := self.form.findChild(QLineEdit)):
            box.setFocus()

    def _refuse(self, message: Message) -> None:
        self.problem = self.form = None
        self.area.setWidget(page_of(paragraph(message.translated())))

    def _count(self, right: bool) -> None:
        if not self._tried:
            self._tried = True
            self._results.append(right)
            counts = {"right": sum(self._results), "count": len(self._results)}
            self.score.setText(tr("Right at the first try: {right} of {count}", **counts))

    def _show_solution(self) -> None:
        assert self.problem
        self._count(False)
        self._reveal.setEnabled(False)
        layout = self._solution.layout()
        assert layout
        layout.addWidget(paragraph(tr("Solution"), _SIZE, bold=True))
        layout.addWidget(block_list(self.problem.question.working, _SIZE, self.area.width() - 40))
        self.area.verticalScrollBar().rangeChanged.connect(
            self._scroll_down, Qt.ConnectionType.SingleShotConnection
        )

    def _scroll_down(self) -> None:
        if self.problem and not self._reveal.isEnabled() and self._open.isEnabled():
            self.area.verticalScrollBar().setValue(self._solution.y())

    def _leave(self) -> None:
        assert self.problem
        project = Project(seed=self.problem.seed).with_setup(self.problem.setup)
        self.accept()
        self.project_wanted.emit(project)
