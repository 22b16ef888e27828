"""What the editors of stored patterns share: the grid's size, and the chosen pattern."""

from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QApplication, QHBoxLayout, QLineEdit, QVBoxLayout, QWidget

from nnstudio.core.arrays import Floats
from nnstudio.core.limits import MAX_NEURONS
from nnstudio.core.messages import InputError, Message, tr
from nnstudio.core.parameters import Number
from nnstudio.ui.studio import Studio
from nnstudio.ui.theme import control_font
from nnstudio.ui.widgets.controls import button, described, label, row
from nnstudio.ui.widgets.drawing_pad import DrawingPad
from nnstudio.ui.widgets.number_field import NumberField

_SIDE = Number(
    Message("Grid"),
    Message("The rows and columns of a picture."),
    low=1,
    high=MAX_NEURONS,
    whole=True,
)


def count_field(studio: Studio, number: Number, take: Callable[[], None]) -> NumberField:
    field = described(NumberField(True, 3), number.label.translated(), number.help.translated())
    field.setFixedWidth(field.sizeHint().width())
    field.committed.connect(lambda: take())
    field.refused.connect(lambda message: studio.complain(message, field))
    return field


class GridSize(QWidget):
    """Rows × columns. The two numbers are one edit, made when the user is done with both."""

    chosen = Signal(int, int)

    def __init__(self, studio: Studio) -> None:
        super().__init__()
        self._studio, self._grid = studio, (1, 1)
        self.sides = [count_field(studio, _SIDE, self._take) for _ in range(2)]
        for field in self.sides:
            field.left.connect(self._take)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(4)
        for widget in (label(_SIDE.label.translated()), self.sides[0], label("×"), self.sides[1]):
            layout.addWidget(widget)

    def show_grid(self, grid: tuple[int, int]) -> None:
        self._grid = grid
        for field, side in zip(self.sides, grid, strict=True):
            field.set_value(side)

    def _take(self) -> None:
        typed = tuple(field.value() for field in self.sides)
        within = QApplication.focusWidget() in self.sides
        if typed == self._grid or (within and not any(field.entered for field in self.sides)):
            return
        try:
            self.chosen.emit(*map(_SIDE.checked, typed))
        except InputError as error:
            self._studio.complain(error.message, self)
        self.show_grid(self._grid)  # the old one, if the new one was refused


class ChosenPattern(QWidget):
    """A pad to draw on, above the pattern's name and Delete."""

    drawn = Signal(object, object)  # the pixels, and a gesture that makes a stroke one step of Undo
    renamed = Signal(str)
    deleted = Signal()

    def __init__(self, deleting: str) -> None:
        super().__init__()
        self._stroke = object()
        self.pad = DrawingPad()
        self.pad.drawn.connect(self._on_drawn)
        self.pad.released.connect(self._end_stroke)
        self.name = described(QLineEdit(), tr("Name"), tr("The chosen pattern's name."))
        self.name.editingFinished.connect(self._on_named)
        naming = row(
            self.name,
            button(tr("Delete"), deleting, self.deleted.emit, "delete-outline"),
            stretch=0,
        )
        naming.setFont(control_font())
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self.pad)
        layout.addWidget(naming)

    def show_pattern(self, name: str, pixels: Floats, columns: int) -> None:
        self.pad.show_values(pixels, columns)
        self.name.setText(name)

    def _on_drawn(self, pixels: Floats) -> None:
        self.drawn.emit(pixels, self._stroke)

    def _end_stroke(self) -> None:
        self._stroke = object()

    def _on_named(self) -> None:
        if self.name.isModified():
            self.renamed.emit(self.name.text())
