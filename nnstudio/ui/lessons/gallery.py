"""The built-in lessons, as cards with thumbnails."""

from PySide6.QtCore import QPoint, QRect, QSize, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPaintEvent, QPen, QPixmap
from PySide6.QtWidgets import QAbstractButton, QHBoxLayout, QScrollArea, QVBoxLayout, QWidget

from nnstudio.core.messages import tr
from nnstudio.teaching.gallery import CHAPTERS, thumbnail_path
from nnstudio.teaching.lesson_writing import BuiltInLesson
from nnstudio.ui.lessons.formulas import typesetter
from nnstudio.ui.task import BackgroundTask
from nnstudio.ui.theme import LIGHT, font, theme
from nnstudio.ui.widgets.controls import Bar, column, described, label
from nnstudio.ui.widgets.dialog import Dialog

THUMBNAIL = QSize(146, 92)  # on screen; the files are twice as fine
_MARGIN = 4
_CARD_WIDTH, _SHRINK = 128, 0.8  # at which all the chapters are in sight on a projector
_SHARED_ROW = 7  # cards: short chapters stand side by side


class Card(QAbstractButton):
    def __init__(self, lesson: BuiltInLesson) -> None:
        super().__init__()
        self.setText(lesson.title.translated())
        described(self, self.text(), lesson.summary.translated())
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self._picture = QPixmap(thumbnail_path(lesson.key))
        self._width, size = round(_CARD_WIDTH * theme().scale), THUMBNAIL * _SHRINK * theme().scale
        self._frame = QRect(QPoint(_MARGIN + (self._width - size.width()) // 2, _MARGIN), size)

    def sizeHint(self) -> QSize:
        width = self._width
        caption = self.fontMetrics().boundingRect(
            0, 0, width, 1000, Qt.TextFlag.TextWordWrap, self.text()
        )
        lines = max(caption.height(), 2 * self.fontMetrics().height())
        return QSize(width + 2 * _MARGIN, self._frame.bottom() + lines + 2 * _MARGIN)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, marked = theme(), self.underMouse() or self.hasFocus()
        with QPainter(self) as painter:
            painter.setRenderHints(
                QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
            )
            painter.setPen(QPen(QColor(colours.accent if marked else colours.line), 1 + marked))
            painter.setBrush(QColor(colours.paper))
            painter.drawRoundedRect(self.rect().toRectF().adjusted(1, 1, -1, -1), 6, 6)
            painter.fillRect(self._frame, QColor(LIGHT.paper))
            painter.drawPixmap(self._frame, self._picture)
            painter.setPen(QColor(colours.accent if marked else colours.ink))
            caption = self.rect().adjusted(_MARGIN, self._frame.bottom() + 2, -_MARGIN, -_MARGIN)
            flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
            painter.drawText(caption, flags, self.text())


class Gallery(Dialog):
    chosen = Signal(str)

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, tr("Lessons"))
        self._loading = BackgroundTask(self)
        content = QWidget()
        chapters = QVBoxLayout(content)
        chapters.setSpacing(4)
        chapters.setContentsMargins(9, 4, 9, 0)
        in_row = _SHARED_ROW
        for title, lessons in CHAPTERS.items():
            heading, cards = label(title.translated()), Bar(margin=0)
            heading.setFont(font(1.1, bold=True))
            for lesson in lessons:
                cards.add(card := Card(lesson))
                card.clicked.connect(lambda _=False, key=lesson.key: self._choose(key))
            if (in_row := in_row + len(lessons)) > _SHARED_ROW:
                chapters.addLayout(line := QHBoxLayout())
                in_row = len(lessons)
            line.addWidget(column(heading, cards, spacing=2), len(lessons) + 1)
        chapters.addStretch()
        area = QScrollArea(widgetResizable=True)
        area.setFrameShape(QScrollArea.Shape.NoFrame)
        area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        area.setWidget(content)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(area)
        layout.addWidget(buttons := self.close_box())
        buttons.setContentsMargins(9, 4, 9, 6)
        self.resize((QSize(1322, 716) * theme().scale).boundedTo(parent.size() - QSize(24, 50)))

    def open(self) -> None:
        super().open()
        self._loading.call(typesetter)  # imported while the user chooses

    def done(self, result: int) -> None:
        self._loading.cancel()  # so that a closing window waits for it
        super().done(result)

    def _choose(self, key: str) -> None:
        self.accept()
        self.chosen.emit(key)
