"""The import dialog's questions: what is predicted, what becomes of gaps, and the grid."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import (
    QButtonGroup,
    QCheckBox,
    QComboBox,
    QPushButton,
    QRadioButton,
    QSpinBox,
    QVBoxLayout,
    QWidget,
)

from nnstudio.core.limits import MAX_BLOCK_SIDE, MAX_NEURONS
from nnstudio.core.messages import Plural, tr
from nnstudio.core.tiling import BLOCK, USUAL_BLOCK
from nnstudio.files.gaps import DROP, FILL, KEEP
from nnstudio.files.imports import Choices, ImportPreview
from nnstudio.files.kinds import Kind
from nnstudio.ui.theme import font
from nnstudio.ui.widgets.controls import Bar, described, label

_LEADING = 1.15  # the size of type of what the preview leads with
_NAME_LETTERS = 40


def _box(name: str, tip: str) -> QComboBox:
    box = described(QComboBox(), name, tip)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
    box.setMaxVisibleItems(20)
    return box


def _heading(text: str) -> QWidget:
    heading, leading = label(text), font(_LEADING)
    leading.setBold(True)
    heading.setFont(leading)
    return heading


def _radio(group: QButtonGroup, name: str, tip: str, action: Callable[[], None]) -> QRadioButton:
    button = described(QRadioButton(name), name, tip)
    button.clicked.connect(lambda _: action())
    group.addButton(button)
    return button


def _check(group: QButtonGroup, chosen: QRadioButton | None) -> None:
    group.setExclusive(False)  # or the last one could not be cleared
    for button in group.buttons():
        button.setChecked(button is chosen)
    group.setExclusive(True)


class TargetBar(QWidget):
    column_chosen = Signal(int)
    classes_chosen = Signal(bool)

    def __init__(self) -> None:
        super().__init__()
        tip = tr(
            "The column that the network will learn. You can also click its name in the table."
        )
        self.column = _box(tr("Predict"), tip)
        self.column.setFont(font(_LEADING))
        self.column.activated.connect(self.column_chosen)
        self._group = QButtonGroup(self)
        self._classes, self._numbers = (
            _radio(self._group, name, tip, partial(self.classes_chosen.emit, classes))
            for name, tip, classes in (
                (tr("Classes"), tr("The network names the class of each row."), True),
                (tr("Numbers"), tr("The network gives a number for each row."), False),
            )
        )
        self.words = label(wrap=True)
        self.words.setMargin(2)
        bar = Bar(margin=2)
        bar.add(_heading(tr("Predict")), self.column, self._classes, self._numbers)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 4, 0, 0)
        layout.setSpacing(2)
        layout.addWidget(bar)
        layout.addWidget(self.words)

    def show_preview(self, preview: ImportPreview) -> None:
        sheet, targets = preview.sheet, preview.targets
        predicts = preview.predicts and preview.kind in (Kind.DATASET, Kind.SERIES, Kind.TEST)
        self.setVisible(bool(sheet) and predicts)
        if not sheet or self.isHidden():
            return
        names = [
            sheet.header(column)[:_NAME_LETTERS] or tr("Column {number}", number=number)
            for column, number in enumerate(sheet.columns)
        ]
        several = ", ".join(names[column] for column in targets[:4]) + ", …" * (len(targets) > 4)
        self.column.clear()
        self.column.setPlaceholderText(several or tr("Choose a column"))
        self.column.addItems(names)
        self.column.setCurrentIndex(targets[0] if len(targets) == 1 else -1)
        needed = self.column.fontMetrics().horizontalAdvance(self.column.placeholderText())
        self.column.setMinimumWidth(needed + 48)
        for button in (self._classes, self._numbers):
            button.setVisible(preview.kind == Kind.DATASET and len(targets) == 1)
        self._numbers.setEnabled(preview.may_be_numbers)
        _check(self._group, self._classes if preview.classes else self._numbers)
        self.words.setText(preview.target_words.translated())
        self.words.setVisible(bool(self.words.text()))


class GapBar(Bar):
    missing_chosen = Signal(str)
    left_out = Signal(list)

    def __init__(self) -> None:
        super().__init__(margin=2)
        self._count, self._group = label(bold=True), QButtonGroup(self)
        self.answers = {
            answer: _radio(self._group, name, tip, partial(self.missing_chosen.emit, answer))
            for answer, name, tip in (
                (DROP, tr("Drop incomplete rows"), tr("Use only the rows that are complete.")),
                (FILL, tr("Fill the gaps"), tr("Keep the rows, with likely values in the gaps.")),
                (KEEP, tr("Keep as a name"), tr("These cells are names, and not gaps.")),
            )
        }
        self._columns: list[int] = []
        tip = tr("More than half of its cells are gaps.")
        self._leave = described(QPushButton(autoDefault=False), tr("Leave out the column"), tip)
        self._leave.clicked.connect(lambda: self.left_out.emit(self._columns))
        self.add(self._count, *self.answers.values(), self._leave)

    def show_preview(self, preview: ImportPreview, choices: Choices) -> None:
        gaps = preview.gaps
        self.setVisible(bool(gaps))
        if not gaps:
            return
        count = Plural("{n} row has a gap", "{n} rows have gaps", len(gaps.rows()))
        self._count.setText(count.translated())
        names = gaps.possible_names
        self.answers[KEEP].setVisible(bool(names))
        self.answers[KEEP].setText(tr("Keep “{text}” as a name", text=", ".join(names[:3])))
        _check(self._group, self.answers.get(choices.missing or ""))
        self._columns = gaps.mostly_empty[:1]
        self._leave.setVisible(bool(self._columns))
        for column in self._columns:
            text = tr("Leave out column {name}", name=gaps.sheet.title(column))
            self._leave.setText(text.replace("&", "&&"))


class BlockBar(Bar):
    chosen = Signal(int, bool)  # the blocks' side, and whether to make the picture grey

    def __init__(self) -> None:
        super().__init__(margin=2)
        title = BLOCK.label.translated()
        side = QSpinBox(minimum=int(BLOCK.low), maximum=MAX_BLOCK_SIDE, value=USUAL_BLOCK)
        self.side = described(side, title, BLOCK.help.translated())
        self.side.setKeyboardTracking(False)
        self._grey = described(QCheckBox(tr("Grey")), tr("Grey"), tr("Leave out the colours."))
        self.side.valueChanged.connect(self._choose)
        self._grey.toggled.connect(self._choose)
        self.add(_heading(title), self.side, self._grey)

    def show_preview(self, preview: ImportPreview) -> None:
        self.setVisible(preview.kind == Kind.PICTURE)
        self._grey.setVisible(preview.coloured)

    def _choose(self) -> None:
        self.chosen.emit(self.side.value(), self._grey.isChecked())


class GridBar(Bar):
    grid_chosen = Signal(tuple)

    def __init__(self) -> None:
        super().__init__(margin=2)
        self._preview = ImportPreview()
        self.offered = _box(tr("Grid"), tr("The ways in which the file's pixels make pictures."))
        self.offered.setFont(font(_LEADING))
        self.offered.setPlaceholderText(tr("Choose a grid"))
        self.offered.activated.connect(self._choose_offered)
        self.sides = [
            described(
                QSpinBox(minimum=1, maximum=MAX_NEURONS),
                name,
                tr("The size of the patterns' grid."),
            )
            for name in (tr("Rows"), tr("Columns"))
        ]
        for side, box in enumerate(self.sides):
            box.setKeyboardTracking(False)
            box.valueChanged.connect(partial(self._choose_side, side))
        self.add(_heading(tr("Grid")), self.offered, self.sides[0], label("×"), self.sides[1])

    def show_preview(self, preview: ImportPreview) -> None:
        self._preview = preview
        self.setVisible(preview.kind == Kind.PATTERNS)
        self.offered.setVisible(bool(preview.grids))
        self.offered.clear()
        for grid, count in preview.grids.items():
            text = Plural(
                "{n} picture of {rows} × {columns}",
                "{n} pictures of {rows} × {columns}",
                count,
                rows=grid[0],
                columns=grid[1],
            )
            self.offered.addItem(text.translated())
            if grid == preview.grid:
                self.offered.setCurrentIndex(self.offered.count() - 1)
        for box, length in zip(self.sides, preview.grid or (1, 1), strict=True):
            box.blockSignals(True)
            box.setValue(length)
            box.blockSignals(False)

    def _choose_offered(self, index: int) -> None:
        self.grid_chosen.emit(list(self._preview.grids)[index])

    def _choose_side(self, side: int, length: int) -> None:
        grid = [box.value() for box in self.sides]
        size = self._preview.pixels
        stacking = grid[1] == size and (side == 1 or length != 1) and size <= 32
        if size and size <= MAX_NEURONS and size % length == 0 and not stacking:
            grid[1 - side] = size // length  # the other side follows
        self.grid_chosen.emit(tuple(grid))
