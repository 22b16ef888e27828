"""The present step of a lesson, beside the views."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QImage, QPalette, QResizeEvent, QShowEvent
from PySide6.QtWidgets import (
    QFrame,
    QHBoxLayout,
    QPushButton,
    QSizePolicy,
    QTextEdit,
    QVBoxLayout,
    QWidget,
)

from nnstudio.core.blocks import Picture
from nnstudio.core.messages import tr
from nnstudio.project.lesson import Lesson, Step
from nnstudio.teaching.lesson_writing import TOUR_KEY
from nnstudio.ui.lessons.formulas import typesetting_ahead
from nnstudio.ui.lessons.markdown import PICTURE_LINES, MarkdownDocument
from nnstudio.ui.lessons.pictures import decoded
from nnstudio.ui.lessons.step_answer import StepAnswer
from nnstudio.ui.studio import Studio
from nnstudio.ui.task import BackgroundTask
from nnstudio.ui.theme import POSITIVE, font, theme
from nnstudio.ui.widgets.controls import button, column, described, label, polish
from nnstudio.ui.widgets.dialog import pop_up_menu
from nnstudio.ui.widgets.plot import tinted

_SIZES = (1.3, 1.2, 1.1, 1.0, 0.9)  # of the type, tried in turn until the text fits


class StepText(QTextEdit):
    """The text, the question and, once it is revealed, the answer."""

    laid_out = Signal()

    def __init__(self) -> None:
        super().__init__(readOnly=True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setMinimumHeight(60)
        self.page: MarkdownDocument | None = None
        self._parts = ("", "", "")
        self._answered = False
        self._laid_out_for = QSize()
        self._pictures: dict[str, Picture] = {}
        self._images: dict[str, QImage] = {}

    def show_step(self, step: Step, answered: bool, pictures: Mapping[str, Picture]) -> None:
        # The controls for answering hold the answer's place until it is revealed.
        answer = "" if step.expects and not answered else step.answer.strip()
        parts = step.text.strip(), step.question.strip(), answer
        used = {name: each for name, each in pictures.items() if f"({name})" in "".join(parts)}
        if (parts, answered, used) != (self._parts, self._answered, self._pictures):
            if used != self._pictures:
                images = {name: decoded(picture) for name, picture in used.items()}
                self._images = {name: each for name, each in images.items() if not each.isNull()}
            self._parts, self._answered, self._pictures = parts, answered, used
            self._lay_out()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self.page is None or self.size() != self._laid_out_for:
            self._lay_out()

    def _lay_out(self) -> None:
        if not self.isVisible():
            self.page = None
            return
        self._laid_out_for = self.size()
        # Sized with the answer in, so that the type does not jump when it is revealed.
        fits = [(size, PICTURE_LINES) for size in _SIZES]
        if self._images:  # a picture shrinks before it pushes the question out of sight
            fits[-1:] = (1.0, 9), (1.0, 7), (_SIZES[-1], 6)
        for size, lines in fits:
            page = self._document(size, lines, self.width(), True)
            if page.size().height() <= self.height():
                break
        scrolls = page.size().height() > self.height()
        if scrolls or not self._answered:
            width = self.width() - scrolls * self.verticalScrollBar().sizeHint().width()
            page = self._document(size, lines, width, self._answered)
        earlier = self.document()
        if isinstance(earlier, MarkdownDocument):
            earlier.deleteLater()  # PySide would keep it for as long as this widget
        self.setDocument(page)
        self.page = page
        self.laid_out.emit()
        if self._answered and self._parts[1]:
            self.verticalScrollBar().setValue(self.verticalScrollBar().maximum())

    def showEvent(self, event: QShowEvent) -> None:
        if self.page is None:
            self._lay_out()

    def _document(self, size: float, lines: int, width: int, answered: bool) -> MarkdownDocument:
        page = MarkdownDocument(font(size), width, self.devicePixelRatioF(), self._images, lines)
        text, question, answer = self._parts
        page.add(text)
        if question:
            page.add(question, tinted(theme().accent, 0.14))
            if answered and answer:
                page.add(answer, tinted(POSITIVE, 0.14))
        return page


class _StepBody(QWidget):
    """The text may use all the height that the answer's controls leave. They follow its end."""

    def __init__(self, text: StepText, answering: StepAnswer) -> None:
        super().__init__()
        self._text, self._answering = text, answering
        for child in (text, answering):
            child.setParent(self)
        self.setMinimumHeight(text.minimumHeight())
        text.laid_out.connect(self._place_controls)
        answering.reshaped.connect(self._share_height)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._share_height()

    def _share_height(self) -> None:
        height = min(self._answering.wanted_height(self.width()), round(0.6 * self.height()))
        self._answering.resize(self.width(), height)
        self._text.setGeometry(0, 0, self.width(), self.height() - height)
        self._place_controls()

    def _place_controls(self) -> None:
        end = self._text.page.size().height() if self._text.page else 0
        self._answering.move(0, min(round(end), self._text.height()))


class LessonPanel(QFrame):
    step_chosen = Signal(int)
    lessons_wanted = Signal()
    own_file_wanted = Signal()
    end_wanted = Signal()

    def __init__(self, studio: Studio) -> None:
        super().__init__()
        self._index = 0
        self._ahead, self._coming = BackgroundTask(self), ""
        self.setAutoFillBackground(True)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.setAccessibleName(tr("Lesson"))
        self.lesson_title, self.title = label(muted=True, wrap=True), label(wrap=True)
        self.title.setFont(font(1.4 / theme().scale ** 0.3, bold=True))
        for heading in (self.lesson_title, self.title):  # a long word must not widen the panel
            heading.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.text = described(StepText(), tr("Text of the step"), "")
        self.answering = StepAnswer(studio)
        self.back = button(
            tr("Previous step"),
            tr("Go to the previous step (Page Up)."),
            lambda: self.step_chosen.emit(self._index - 1),
            "chevron-left",
        )
        self.count = button("", tr("Go to any step."), self._list_steps)
        self.count.setAccessibleName(tr("Steps"))
        self.count.setAutoRaise(True)
        self.next = button(
            tr("Next step"),
            tr("Go to the next step (Page Down)."),
            lambda: self.step_chosen.emit(self._index + 1),
            "chevron-right",
        )
        self.scene = button(
            tr("Set up this step"),
            tr("Restore the network and the views that this step describes."),
            lambda: self.step_chosen.emit(self._index),
        )
        self._after_tour = column(
            *(
                described(QPushButton(text), text, tip)
                for text, tip in [
                    (tr("Choose a lesson…"), tr("Open the gallery of lessons.")),
                    (tr("Use my own file…"), tr("Import a table, a matrix or a picture.")),
                    (tr("Close the tour"), tr("Show all the settings and views.")),
                ]
            ),
            spacing=6,
        )
        signals = self.lessons_wanted, self.own_file_wanted, self.end_wanted
        for choice, signal in zip(self._after_tour.findChildren(QPushButton), signals, strict=True):
            choice.setFont(font(1.2))
            choice.clicked.connect(signal)
        footer = QHBoxLayout()
        footer.setSpacing(0)
        footer.addWidget(self.scene)
        footer.addStretch()
        for widget in (self.back, self.count, self.next):
            footer.addWidget(widget)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(12, 8, 10, 6)
        layout.setSpacing(3)
        layout.addWidget(self.lesson_title)
        layout.addWidget(self.title)
        layout.addSpacing(2)
        layout.addWidget(_StepBody(self.text, self.answering), 1)
        layout.addWidget(self._after_tour)
        layout.addLayout(footer)
        polish(self)

    def sizeHint(self) -> QSize:
        return QSize(round(340 * theme().scale ** 0.6), 200)

    def show_step(self, lesson: Lesson, index: int, answered: bool) -> None:
        step, self._lesson, self._index = lesson.steps[index], lesson, index
        self.lesson_title.setText(lesson.title)
        self.title.setText(step.title)
        self.answering.show_step(step, index, answered)
        self.text.show_step(step, answered, lesson.pictures)
        self.count.setText(f"{index + 1} / {len(lesson.steps)}")
        self.back.setEnabled(index > 0)
        self.next.setEnabled(index + 1 < len(lesson.steps))
        self._after_tour.setVisible(lesson.built_in == TOUR_KEY and not self.next.isEnabled())
        self.scene.setEnabled(step.scene is not None)
        steps = lesson.steps[index : index + 2]
        coming = "\n\n".join(f"{each.text}\n\n{each.question}\n\n{each.answer}" for each in steps)
        if coming != self._coming and "$" in coming:
            self._coming = coming
            self._ahead.start(partial(typesetting_ahead, coming))

    def _list_steps(self) -> None:
        menu = pop_up_menu(self)
        for index, step in enumerate(self._lesson.steps):
            title = f"{index + 1}. {step.title}".replace("&", "&&")
            menu.addAction(title, partial(self.step_chosen.emit, index))
        menu.popup(self.count.mapToGlobal(self.count.rect().bottomLeft()))
