"""The fields for each kind of formula, and the data that they make."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, ClassVar

import numpy as np
from PySide6.QtCore import QSettings, Signal
from PySide6.QtWidgets import QCheckBox, QGridLayout, QLabel, QWidget

from nnstudio.content import formula_data
from nnstudio.content.formula_data import GRID_POINTS, HIGH, LENGTH, LOW, NOISE, STEP
from nnstudio.core.arrays import Floats
from nnstudio.core.dataset import Data
from nnstudio.core.expressions.arithmetic import constant_value
from nnstudio.core.expressions.tree import FormulaError
from nnstudio.core.messages import InputError, Message, Plural, tr
from nnstudio.core.parameters import Number
from nnstudio.core.symbols import short
from nnstudio.ui.theme import font
from nnstudio.ui.widgets.controls import described, label
from nnstudio.ui.widgets.form import title_width
from nnstudio.ui.widgets.formula_field import FormulaField

_HALFWAY = "formula/function/halfway"


class FormulaPage(QWidget):
    """Its fields begin as they were when it was last used."""

    edited = Signal()

    key: ClassVar[str]
    title: ClassVar[Message]
    hint: ClassVar[Message]
    example: ClassVar[str]
    test_rows: Floats | None = None  # that go with the data that was last made

    def __init__(self) -> None:
        super().__init__()
        self.fields: dict[str, FormulaField] = {}
        self.grid = QGridLayout(self)
        self.grid.setContentsMargins(0, 0, 0, 0)
        self.grid.setSpacing(4)
        self.grid.setColumnMinimumWidth(0, title_width())
        for column in (1, 3):
            self.grid.setColumnStretch(column, 1)
        self.formula = self.field("formula", tr("Formula"), self.hint.translated(), self.example)
        self.formula.setFont(font(1.2))
        self.grid.addWidget(label(tr("Formula")), 0, 0)
        self.grid.addWidget(self.formula, 0, 1, 1, 3)
        self.grid.addWidget(label(self.hint.translated(), muted=True, wrap=True), 1, 1, 1, 3)
        self.fill()

    def fill(self) -> None:
        """Add the fields below the formula."""

    def make(self, seed: int) -> Data:
        raise NotImplementedError

    def summary(self, data: Data) -> Message:
        return Plural("The table has {n} row.", "The table has {n} rows.", len(data))

    def data(self, seed: int) -> Data:
        """A fault is marked in its field, and raised."""
        for field in self.fields.values():
            field.mark(None)
        try:
            return self.make(seed)
        except FormulaError as error:
            self.formula.mark(error.span)
            raise

    def remember(self) -> None:
        for name, field in self.fields.items():
            QSettings().setValue(f"formula/{self.key}/{name}", field.text())

    def field(self, name: str, title: str, tip: str, first: str) -> FormulaField:
        field = self.fields[name] = described(FormulaField(), title, tip)
        field.setText(str(QSettings().value(f"formula/{self.key}/{name}", first, str)))
        field.textChanged.connect(self.edited)
        return field

    def add_number(self, name: str, number: Number, first: str, row: int, side: int = 0) -> None:
        title, tip = number.label.translated(), number.help.translated()
        self.grid.addWidget(label(title), row, 2 * side)
        self.grid.addWidget(self.field(name, title, tip, first), row, 2 * side + 1)

    def number(self, name: str, number: Number) -> Any:
        text = self.fields[name].text()
        with self.blaming(name):
            if not text.strip():
                raise InputError("Type a number, such as 0.5 or 1/3.")
            return number.checked(constant_value(text))

    @property
    def is_noisy(self) -> bool:
        return "noise" in self.fields and bool(self.optional_number("noise", NOISE))

    def optional_number(self, name: str, number: Number) -> Any:
        return self.number(name, number) if self.fields[name].text().strip() else None

    @contextmanager
    def blaming(self, name: str) -> Iterator[None]:
        """A fault in here is this field's, and not the formula's."""
        field = self.fields[name]
        try:
            yield
        except InputError as error:
            field.mark(error.span if isinstance(error, FormulaError) else (0, len(field.text())))
            raise InputError(error.message) from None


class FunctionPage(FormulaPage):
    key = "function"
    title = Message("A function over a range")
    hint = Message("For example, sin(t^2 − 2t + 3), exp(−x) cos 3x or x^2 + y^2.")
    example = "sin(2x)"

    def fill(self) -> None:
        self._ranges: list[tuple[QLabel, FormulaField, QLabel, FormulaField]] = []
        for index in range(formula_data.MAX_VARIABLES):
            low = self.field(f"low{index}", "", LOW.help.translated(), "-3")
            high = self.field(f"high{index}", "", HIGH.help.translated(), "3")
            self._ranges.append((label(), low, label(tr("to")), high))
            for column, widget in enumerate(self._ranges[-1]):
                self.grid.addWidget(widget, 2 + index, column)
        row = 2 + formula_data.MAX_VARIABLES
        self.add_number("points", GRID_POINTS, "", row)
        self.add_number("step", STEP, "", row, side=1)
        self.add_number("noise", NOISE, "0", row + 1)
        title = tr("Test halfway between the points")
        tip = tr("The test part is the function's values between the grid's points, with no noise.")
        self.halfway = described(QCheckBox(title), title, tip)
        self.halfway.setChecked(bool(QSettings().value(_HALFWAY, False, bool)))
        self.halfway.clicked.connect(self.edited)
        self.grid.addWidget(self.halfway, row + 1, 2, 1, 2)
        # Each follows from the other, which is then shown in grey.
        self.fields["points"].textEdited.connect(self.fields["step"].clear)
        self.fields["step"].textEdited.connect(self.fields["points"].clear)
        self._show_ranges(("x",))

    def make(self, seed: int) -> Data:
        for name in ("points", "step"):
            self.fields[name].setPlaceholderText("")
        names = formula_data.parse_function(self.formula.text()).variables
        self._show_ranges(names)
        lows, highs = zip(*map(self._range, range(len(names)), names), strict=True)
        data = formula_data.function_data(
            self.formula.text(),
            lows,
            highs,
            step=self.optional_number("step", STEP),
            points=self.optional_number("points", GRID_POINTS),
            noise=self.optional_number("noise", NOISE) or 0,
            seed=seed,
        )
        axes = [np.unique(column) for column in data.inputs.T]
        counts, steps = {str(len(a)) for a in axes}, {short(a[1] - a[0]) for a in axes}
        for name, texts in (("points", counts), ("step", steps)):
            self.fields[name].setPlaceholderText(texts.pop() if len(texts) == 1 else "")
        self.test_rows = None
        if self.halfway.isChecked():
            self.test_rows = formula_data.halfway_rows(self.formula.text(), data)
        return data

    def remember(self) -> None:
        super().remember()
        QSettings().setValue(_HALFWAY, self.halfway.isChecked())

    def _range(self, index: int, name: str) -> tuple[float, float]:
        low, high = self.number(f"low{index}", LOW), self.number(f"high{index}", HIGH)
        with self.blaming(f"high{index}"):
            return formula_data.checked_range(name, low, high)

    def _show_ranges(self, names: tuple[str, ...]) -> None:
        for index, widgets in enumerate(self._ranges):
            for widget in widgets:
                widget.setVisible(index < len(names))
        for name, (title, low, _, high) in zip(names, self._ranges, strict=False):
            title.setText(tr("{name} from", name=name))
            low.setAccessibleName(title.text())
            high.setAccessibleName(tr("{name} to", name=name))


class SeriesPage(FormulaPage):
    key = "series"
    title = Message("A series in time")
    hint = Message("The time is k = 1, 2, 3 and so on. For example, 2.5 cos 0.35k.")
    example = "sin(0.3k) + 0.5 cos(k/7)"

    def fill(self) -> None:
        self.add_number("length", LENGTH, "200", 2)
        self.add_number("noise", NOISE, "0", 2, side=1)
        tip = tr("An input x that drives the series, or the noise that a filter is to cancel.")
        drive = self.field("drive", tr("Input x"), tip, "")
        drive.setPlaceholderText(tr("none"))
        self.grid.addWidget(label(tr("Input x")), 3, 0)
        self.grid.addWidget(drive, 3, 1, 1, 3)

    def make(self, seed: int) -> Data:
        length, noise = self.number("length", LENGTH), self.optional_number("noise", NOISE)
        series = formula_data.series_data(self.formula.text(), length, noise=noise or 0, seed=seed)
        if not (drive := self.fields["drive"].text().strip()):
            return series
        with self.blaming("drive"):
            return series.replace(drive=formula_data.series_data(drive, length).values)

    def summary(self, data: Data) -> Message:
        return Plural("A series of {n} value.", "A series of {n} values.", len(data))


class BooleanPage(FormulaPage):
    key = "boolean"
    title = Message("A Boolean function")
    hint = Message(
        "Use not, and, or, xor and ->, or the signs ¬ ∧ ∨ ⊕ →. "
        "You can also type the outputs row by row, such as 0110."
    )
    example = "(x1 or x2) and not x3"

    def make(self, seed: int) -> Data:
        return formula_data.truth_table(self.formula.text())


PAGES = (FunctionPage, SeriesPage, BooleanPage)
