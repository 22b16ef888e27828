"""The controls in which an answer is entered. Each holds it as text, a cell for each number."""

from collections.abc import Sequence
from functools import partial
from itertools import zip_longest

import numpy as np
from PySide6.QtCore import QEvent, QLocale, QObject, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QApplication,
    QComboBox,
    QGridLayout,
    QLineEdit,
    QRadioButton,
    QTableWidget,
    QTableWidgetItem,
    QVBoxLayout,
    QWidget,
)

from nnstudio.core.grids import exact
from nnstudio.core.messages import InputError, tr
from nnstudio.core.numbers import number_or_none
from nnstudio.core.table import check_fit
from nnstudio.files.pasting import parse_pasted
from nnstudio.project.assignment import Blank
from nnstudio.ui.theme import font, ink_on, theme
from nnstudio.ui.widgets.controls import Bar, button, described, label, row
from nnstudio.ui.widgets.dialog import pop_up_menu

_MOST_BOXES = 64  # more numbers are entered in a table
_MOST_COLUMNS = 8
_MOST_BUTTONS, _LONGEST_BUTTON = 4, 44  # options, and the letters of one
_LONGEST_CELL = 60


class AnswerField(QWidget):
    edited = Signal()
    entered = Signal()  # by the Enter key
    refused = Signal(object)  # a Message

    def __init__(self, blank: Blank) -> None:
        super().__init__()
        self.blank = blank
        self.name = blank.name or tr("Your answer")
        self.rows = QVBoxLayout(self)
        self.rows.setContentsMargins(0, 0, 0, 0)

    def cells(self) -> tuple[str, ...]:
        raise NotImplementedError

    def show_cells(self, cells: Sequence[str]) -> None:
        """Cells from a file may be too few or too many."""
        fitted = tuple([*cells, *[""] * self.blank.size][: self.blank.size])
        if fitted != self.cells():
            self._fill(fitted)

    def mark(self, cell: int | None) -> None:
        """Point at a wrong cell, or at none."""

    def _fill(self, cells: Sequence[str]) -> None:
        raise NotImplementedError

    def cell_name(self, index: int) -> str:
        if self.blank.size == 1:
            return self.name
        place = np.unravel_index(index, self.blank.shape)
        return f"{self.name} {', '.join(str(k + 1) for k in place)}"

    def paste_block(self, index: int) -> bool:
        """A block from the clipboard, from that cell on. False if it holds a single entry."""
        text, shape = QApplication.clipboard().text().strip(), self.blank.shape
        single = len(text.split()) < 2 and not set(text) & set(";[(") and text.count(",") < 2
        if not shape or single or number_or_none(text.replace(",", ".")) is not None:
            return False
        cells = np.array(self.cells(), object).reshape(-1, shape[-1])
        try:
            block = parse_pasted(text, QLocale().decimalPoint())
            block = block.reshape(1, -1) if len(shape) == 1 else block
            top, left = (0, 0) if block.shape == cells.shape else divmod(index, shape[-1])
            check_fit(cells.shape, top, left, block)
        except InputError as error:
            self.refused.emit(error.message)
            return True
        texts = {value: exact(value) for value in set(block.ravel().tolist())}
        for i, values in enumerate(block.tolist(), top):
            cells[i, left : left + len(values)] = [texts[value] for value in values]
        self._fill(list(cells.flat))
        self.edited.emit()
        return True


class _Box(QLineEdit):
    def __init__(self, field: AnswerField, index: int, letters: int) -> None:
        super().__init__(maxLength=_LONGEST_CELL, alignment=Qt.AlignmentFlag.AlignCenter)
        self._index = index
        self.setFixedWidth(self.fontMetrics().horizontalAdvance("0" * letters) + 12)
        tip = tr("Type a number, such as 0.5 or 1/3.")
        described(self, field.cell_name(index), tip)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.setModified(False)
            self._field().entered.emit()
        elif not event.matches(QKeySequence.StandardKey.Paste):
            super().keyPressEvent(event)
        else:
            self._paste()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = pop_up_menu(self)
        menu.addAction(tr("Paste"), self._paste)
        menu.popup(event.globalPos())

    def _paste(self) -> None:
        if not self._field().paste_block(self._index):
            self.insert(QApplication.clipboard().text().strip())

    def _field(self) -> AnswerField:
        holder = self.parent()
        while not isinstance(holder, AnswerField):
            assert holder
            holder = holder.parent()
        return holder


class NumberBoxes(AnswerField):
    def __init__(self, blank: Blank) -> None:
        super().__init__(blank)
        matrix = blank.kind == "matrix"
        letters = 10 if blank.size == 1 else 7 if not matrix or blank.shape[1] < 4 else 5
        letters = 3 if matrix and blank.shape[1] > 5 else letters
        self.boxes = [_Box(self, index, letters) for index in range(blank.size)]
        for box in self.boxes:
            box.textEdited.connect(self.edited)
        self.rows.addWidget(self._grid() if matrix else self._line())

    def _line(self) -> QWidget:
        line = Bar(margin=0)
        labels = [label(name) for name in self.blank.labels]
        widest = max((each.sizeHint().width() for each in labels), default=0)
        for named, box in zip_longest(labels, self.boxes):
            if named:
                named.setMinimumWidth(widest)  # so that the boxes stand in columns
            line.add(row(named, box) if named else box)
        return line

    def _grid(self) -> QWidget:
        holder, (height, width) = QWidget(), self.blank.shape
        grid = QGridLayout(holder)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(2)
        for j, name in enumerate(self.blank.labels or _counted(width), 1):
            grid.addWidget(label(name, muted=True), 0, j, Qt.AlignmentFlag.AlignCenter)
        for i, name in enumerate(self.blank.row_labels or _counted(height), 1):
            grid.addWidget(label(f"{name} ", muted=True), i, 0)
        for index, box in enumerate(self.boxes):
            grid.addWidget(box, index // width + 1, index % width + 1)
        grid.setColumnStretch(width + 1, 1)
        return holder

    def cells(self) -> tuple[str, ...]:
        return tuple(box.text() for box in self.boxes)

    def mark(self, cell: int | None) -> None:
        for index, box in enumerate(self.boxes):
            style = f"QLineEdit {{ border: 2px solid {theme().error} }}" if index == cell else ""
            if style != box.styleSheet():
                box.setStyleSheet(style)

    def _fill(self, cells: Sequence[str]) -> None:
        for box, text in zip(self.boxes, cells, strict=True):
            box.setText(text)


class NumberSheet(AnswerField):
    """For more numbers than anyone would type: they are pasted."""

    def __init__(self, blank: Blank) -> None:
        super().__init__(blank)
        matrix = blank.kind == "matrix"
        height, self._width = blank.shape if matrix else (blank.size, 1)
        self.table = table = QTableWidget(height, self._width)
        described(table, self.name, tr("Type the numbers, or paste them all at once."))
        table.setVerticalHeaderLabels(list(blank.row_labels if matrix else blank.labels))
        table.setHorizontalHeaderLabels(list(blank.labels) if matrix else [""])
        table.horizontalHeader().setDefaultSectionSize(
            self.fontMetrics().horizontalAdvance("−0.0000") + 12
        )
        table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        table.setFixedHeight(round(220 * theme().scale))
        self._cells = [""] * blank.size  # reading them from the table at each edit is slow
        table.itemChanged.connect(self._take_item)
        table.addAction(tr("Paste")).triggered.connect(self._paste_here)
        table.installEventFilter(self)
        table.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.rows.addWidget(table)

    def cells(self) -> tuple[str, ...]:
        return tuple(self._cells)

    def mark(self, cell: int | None) -> None:
        if cell is not None:
            self.table.setCurrentCell(*divmod(cell, self._width))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Takes the paste key before the window can, which would import the numbers."""
        if not (isinstance(event, QKeyEvent) and event.matches(QKeySequence.StandardKey.Paste)):
            return False
        event.accept()
        if event.type() == QEvent.Type.KeyPress:
            self._paste_here()
        return True

    def _take_item(self, item: QTableWidgetItem) -> None:
        self._cells[item.row() * self._width + item.column()] = item.text()
        self.edited.emit()

    def _paste_here(self) -> None:
        index = max(0, self.table.currentRow() * self._width + self.table.currentColumn())
        if not self.paste_block(index):
            text = QApplication.clipboard().text().strip()[:_LONGEST_CELL]
            self.table.setItem(*divmod(index, self._width), QTableWidgetItem(text))

    def _fill(self, cells: Sequence[str]) -> None:
        with QSignalBlocker(self.table.model()):  # or each cell is announced and laid out
            for index, (text, old) in enumerate(zip(cells, self._cells, strict=True)):
                if text != old:
                    self.table.setItem(*divmod(index, self._width), QTableWidgetItem(text))
        self._cells = list(cells)
        self.table.viewport().update()


class StateButtons(AnswerField):
    """A click moves a neuron to its next state. In a picture, the others begin as background."""

    def __init__(self, blank: Blank) -> None:
        super().__init__(blank)
        self._states = {exact(level): level for level in sorted(blank.levels, reverse=True)}
        self._cells, self._marked = [""] * blank.size, -1
        tip = tr("Click to change this neuron's state.")
        self.buttons = [
            button(self.cell_name(k), tip, partial(self._advance, k)) for k in range(blank.size)
        ]
        holder, columns = QWidget(), blank.columns or _MOST_COLUMNS
        grid = QGridLayout(holder)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(1 if blank.columns else 3)
        side = round(theme().scale * (min(24, 200 / columns) if blank.columns else 32))
        names = blank.labels or _counted(blank.size)
        for index, each in enumerate(self.buttons):
            each.setFixedSize(side, side)
            each.setFont(font(bold=True))
            line, place = divmod(index, columns)
            grid.addWidget(each, 2 * line + 1, place)
            if not blank.columns:
                name = label(names[index], muted=True)
                grid.addWidget(name, 2 * line, place, Qt.AlignmentFlag.AlignCenter)
        grid.setColumnStretch(columns, 1)
        self.rows.addWidget(holder)
        self._paint()

    def cells(self) -> tuple[str, ...]:
        return tuple(self._cells)

    def mark(self, cell: int | None) -> None:
        self._marked = -1 if cell is None else cell
        self._paint()

    def _advance(self, index: int) -> None:
        states, now = list(self._states), self._cells[index]
        self._cells[index] = states[(states.index(now) + 1) % len(states) if now else 0]
        if self.blank.columns:
            self._cells = [cell or states[-1] for cell in self._cells]
        self._paint()
        self.edited.emit()

    def _fill(self, cells: Sequence[str]) -> None:
        self._cells = [cell if cell in self._states else "" for cell in cells]
        self._paint()

    def _paint(self) -> None:
        limit, signed = max(map(abs, self.blank.levels)), min(self.blank.levels) < 0
        for index, (each, cell) in enumerate(zip(self.buttons, self._cells, strict=True)):
            level = self._states.get(cell, 0)
            colour = theme().colour(level, limit)
            text = "+" * (signed and level > 0) + cell or "?"
            each.setText("" if self.blank.columns else text)
            edge = f"3px solid {theme().error}" if index == self._marked else ""
            style = (
                f"QToolButton {{ background: {colour.name()}; color: {ink_on(colour).name()};"
                f" border: {edge or f'1px solid {theme().line}'}; border-radius: 4px }}"
                f"QToolButton:focus {{ border: 2px solid {theme().ink} }}"
            )
            if style != each.styleSheet():
                each.setStyleSheet(style)


class ChoiceButtons(AnswerField):
    def __init__(self, blank: Blank) -> None:
        super().__init__(blank)
        self.buttons: dict[str, QRadioButton] = {}
        line = Bar(margin=0)
        for key, words in blank.options:
            option = self.buttons[key] = QRadioButton(words.replace("&", "&&"))
            described(option, words, tr("Choose this answer.")).clicked.connect(self.edited)
            line.add(option)
        self.rows.addWidget(line)
        side = 2 * round(6 * theme().scale)  # the style's own ring is lost on a dark panel
        line.setStyleSheet(
            f"QRadioButton::indicator {{ width: {side}px; height: {side}px;"
            f" border: 1px solid {theme().muted}; border-radius: {side // 2 + 1}px }}"
            f"QRadioButton::indicator:checked {{ background: {theme().accent} }}"
            f"QRadioButton::indicator:focus {{ border-color: {theme().accent} }}"
        )

    def cells(self) -> tuple[str, ...]:
        return (next((key for key, each in self.buttons.items() if each.isChecked()), ""),)

    def _fill(self, cells: Sequence[str]) -> None:
        for key, option in self.buttons.items():
            option.setAutoExclusive(False)  # or the last could not be cleared
            option.setChecked(key == cells[0])
            option.setAutoExclusive(True)


class ChoiceList(AnswerField):
    def __init__(self, blank: Blank) -> None:
        super().__init__(blank)
        self.box = described(QComboBox(), self.name, tr("Choose an answer."))
        self.box.setPlaceholderText(tr("Choose an answer."))
        self.box.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        for key, words in blank.options:
            self.box.addItem(words, key)
        self.box.activated.connect(self.edited)
        self.rows.addWidget(self.box)

    def cells(self) -> tuple[str, ...]:
        return (self.box.currentData() or "",)

    def _fill(self, cells: Sequence[str]) -> None:
        self.box.setCurrentIndex(self.box.findData(cells[0]))


def field_for(blank: Blank) -> AnswerField:
    """For anything but a goal."""
    if blank.kind == "choice":
        long = any(len(words) > _LONGEST_BUTTON for _, words in blank.options)
        few = len(blank.options) <= _MOST_BUTTONS
        return (ChoiceButtons if few and not long else ChoiceList)(blank)
    if blank.kind == "state" and blank.size <= 400 and len(blank.levels) <= 5:
        return StateButtons(blank)
    wide = blank.kind == "matrix" and blank.shape[1] > _MOST_COLUMNS
    return (NumberSheet if wide or blank.size > _MOST_BOXES else NumberBoxes)(blank)


def _counted(count: int) -> list[str]:
    return [str(k + 1) for k in range(count)]
