"""Putting new rows to the network, by sliders, by drawing, from the clipboard or from a file."""

from collections.abc import Callable, Hashable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QApplication, QHBoxLayout, QScrollArea, QWidget

from nnstudio.core.arrays import Floats
from nnstudio.core.asking import AskedAnswers
from nnstudio.core.blocks import Content
from nnstudio.core.dataset import Dataset
from nnstudio.core.limits import MAX_MAGNITUDE
from nnstudio.core.messages import InputError, Joined, Message, tr
from nnstudio.core.parameters import Choice, Number, Parameter
from nnstudio.core.symbols import short
from nnstudio.core.table import Table
from nnstudio.core.values import same
from nnstudio.core.work import Work
from nnstudio.files.columns import InputColumn, RowsToAnswer
from nnstudio.files.sheet import Reading
from nnstudio.files.source import Source, open_source, text_source
from nnstudio.project.project import Project
from nnstudio.runtime.player import Snapshot
from nnstudio.ui.asked_rows import asked_rows
from nnstudio.ui.files.asking import choose_files
from nnstudio.ui.live_view import Frame, LiveView
from nnstudio.ui.printing import tiles_figure
from nnstudio.ui.task import BackgroundTask
from nnstudio.ui.theme import theme
from nnstudio.ui.widgets.bars import Bars, NamedBar
from nnstudio.ui.widgets.controls import button, column, described, label, polish
from nnstudio.ui.widgets.drawing_pad import DrawingPad
from nnstudio.ui.widgets.form import Form
from nnstudio.ui.widgets.picture_sheet import Tile
from nnstudio.ui.widgets.pixel_grid import PixelGrid
from nnstudio.ui.widgets.shortening import shortened
from nnstudio.ui.widgets.text_table import Lazy, TextTable

_MOST_SLIDERS, _LISTED_COLUMNS = 64, 30
_PRINTED_COLUMNS = 10
_FEW_ROWS = 3


class AskView(LiveView):
    title = Message("Ask")
    interval = 0.1

    def build(self) -> QWidget:
        self.asked = asked_rows(self.studio)
        self.asked.sent.connect(self._answer_again)
        self.inputs: Form | None = None
        self.pad: DrawingPad | None = None
        self._formed: Dataset | None = None
        self._shape: tuple[int, int] | None = None
        self._reading = BackgroundTask(self)
        self._reading.finished.connect(self._take)
        self._reading.refused.connect(lambda message: self.studio.complain(message, self))
        self.bar.add(
            button(tr("Add a row"), tr("Add a row."), self._repeat, "table-row-plus-after"),
            button(tr("Paste rows"), tr("Answer the rows on the clipboard."), self.paste),
            button(tr("Open rows…"), tr("Answer the rows of a file."), self._choose_file),
            button(tr("Clear"), tr("Forget these rows."), self._clear),
        )
        self._area = QScrollArea(widgetResizable=True)
        self._area.setFrameShape(QScrollArea.Shape.NoFrame)
        self._area.viewport().setAutoFillBackground(False)
        self.answer, self.meaning = label(bold=True, wrap=True), label(muted=True, wrap=True)
        self.bars, self.caution = Bars(), label(wrap=True)
        self.rebuilt = described(PixelGrid(), tr("Reconstruction"), tr("Reconstruction"))
        self.rebuilt.hide()
        parts = self.answer, self.meaning, self.bars, self.rebuilt, self.caution
        answer = column(*parts, spacing=2, shares=(0, 0, 1, 1))
        sides = QHBoxLayout(chosen_row := QWidget())
        sides.setContentsMargins(8, 2, 8, 2)
        sides.setSpacing(14)
        sides.addWidget(self._area, 6)
        sides.addWidget(answer, 5)
        self.rows = described(TextTable(), tr("Rows"), tr("Click a row to see its answer above."))
        self.rows.chosen.connect(self._choose)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)  # after a click here, Paste gives it rows
        self._long_list = False
        self._parts = column(chosen_row, self.rows, shares=(1, 1))
        return self._parts

    def tall(self, project: Project) -> bool:
        return self._long_list

    def _fit_list(self, count: int) -> None:
        if (long_list := self.asked.given and count > _FEW_ROWS) != self._long_list:
            self._long_list = long_list
            self._parts.layout().setStretch(1, 2 if long_list else 1)  # type: ignore[union-attr]
            self.tall_changed.emit()

    def sources(self, frame: Frame) -> tuple[Any, ...]:
        """All that `example` depends on."""
        raise NotImplementedError

    def example(self, frame: Frame) -> tuple[Dataset, Floats]:
        """The data that names the inputs, and the rows on show until the user gives some."""
        raise NotImplementedError

    def picture_shape(self, frame: Frame) -> tuple[int, int] | None:
        raise NotImplementedError

    @staticmethod
    def read(frame: Frame, source: Source, reading: Reading) -> Floats:
        """On another thread."""
        raise NotImplementedError

    def replaces_rows(self, frame: Frame) -> bool:
        """Whether rows that are read take the place of the user's earlier ones."""
        return False

    @staticmethod
    def answering(frame: Frame, data: Dataset, rows: Floats, chosen: int) -> Work[AskedAnswers]:
        """On another thread."""
        raise NotImplementedError

    def colours(self, answers: Any) -> tuple[Sequence[str], Sequence[str]]:
        """Of the classes, and of the bars."""
        raise NotImplementedError

    def paste(self) -> None:
        text = QApplication.clipboard().text()
        self._read(lambda: [RowsToAnswer(text_source(text))])

    def draw(self, snapshot: Snapshot) -> None:
        if not same(sources := self.sources(snapshot.frame), self.asked.sources):
            self.asked.follow(*self.example(snapshot.frame))
        self.asked.sources = sources
        data, shape = self.asked.data, self.picture_shape(snapshot.frame)
        assert data
        if data is not self._formed or shape != self._shape:
            self._formed, self._shape = data, shape
            self._build_inputs(data)
        if sent := self.asked.waiting:
            self.asked.waiting = None
            self._read(lambda: [sent])
        row = self.asked.rows[self.asked.chosen]
        if self.pad and shape:
            self.pad.show_values(row, shape[1], data.input_span)
        for index, each in enumerate(self.asked.columns if self.inputs else ()):
            self.inputs.set_value(str(index), each.value(row))  # type: ignore[union-attr]
        super().draw(snapshot)

    def suspend(self) -> None:
        super().suspend()
        self.asked.show_answers(None)

    def computing_options(self) -> Any:
        return self.asked.data, self.asked.rows, self.asked.chosen

    @classmethod
    def compute(cls, frame: Frame, options: Any) -> Work[tuple[Dataset, AskedAnswers, Message]]:
        answers = yield from cls.answering(frame, *options)
        return options[0], answers, answers.caution()

    def show_result(self, frame: Frame, result: tuple[Dataset, AskedAnswers, Message]) -> None:
        asked, answers, caution = result
        if asked is not self.asked.data:
            return
        pixels, span = answers.picture() if self.pad else None, answers.data.input_span
        self.bars.setVisible(pixels is None)
        self.rebuilt.setVisible(pixels is not None)
        if pixels is not None and self.pad:
            self.rebuilt.show_values(np.nan_to_num(pixels).clip(*span), self.pad.columns, span)
        self.answer.setText(answers.headline().translated())
        self.meaning.setText(answers.meaning().translated())
        of_classes, of_bars = self.colours(answers)
        bars = zip(answers.bars(), of_bars, strict=True)
        self.bars.show_bars([NamedBar(*bar, colour) for bar, colour in bars])
        self.caution.setText(caution.translated())
        self._list(answers, of_classes)
        self.asked.show_answers(answers)

    def _list(self, answers: AskedAnswers, colours: Sequence[str]) -> None:
        """Each row's number, its answer and its inputs. A list of pixels would tell nothing."""
        count, columns = len(answers.rows), [] if self.pad else self.asked.columns[:_LISTED_COLUMNS]

        def texts(row: int) -> list[str]:
            cells = (each.value(answers.rows[row]) for each in columns)
            inputs = (cell if isinstance(cell, str) else short(cell, 6) for cell in cells)
            return [shortened(str(self.asked.name(row))), *answers.listed_answer(row), *inputs]

        def colour(row: int) -> str:
            return theme().muted if (k := answers.class_of(row)) is None else colours[k]

        headers = [
            self.asked.names_header,
            *answers.listed_headers(),
            *(each.name for each in columns),
        ]
        marks = () if answers.data.labels is None else Lazy(count, colour)
        self.rows.setVisible(count > 1)
        self._fit_list(count)
        self.rows.show_rows(headers, Lazy(count, texts), marks, coloured=1)
        if answers.chosen != self.rows.contents.marked:
            self.rows.scrollTo(self.rows.model().index(answers.chosen, 0))
        self.rows.mark(answers.chosen)

    def report_caption(self) -> str:
        return tr("The network's answers for new inputs")

    def report_notes(self) -> str:
        return self.caution.text()

    def report_content(self, size: QSize) -> list[Content]:
        """Drawings are shown above their answers. Other rows are in the table."""
        if not (self.shown and (shape := self._shape)):
            return []
        answers = self.shown[1][1]
        limit = max(map(abs, answers.data.input_span))

        def tile(row: int) -> Tile:
            k = answers.class_of(row)
            name = str(row + 1) if k is None else f"{row + 1}: {answers.data.class_labels[k]}"
            return Tile(answers.rows[row].reshape(shape), name, limit)

        return tiles_figure(len(answers.rows), tile, size.width())

    def table(self) -> Table | None:
        return self._beside_rows(_MOST_SLIDERS)

    def printed_table(self) -> Table | None:
        return self._beside_rows(_PRINTED_COLUMNS)

    def _beside_rows(self, most_columns: int) -> Table | None:
        """Each answer after its row's name, and after its inputs unless those are too many."""
        if not self.shown:
            return None
        answers, columns = self.shown[1][1], self.asked.columns
        columns = [] if self.pad or len(columns) > most_columns else columns
        table, count = answers.table(), len(answers.rows)
        first = self.asked.names_header or tr("Pattern")
        headers = [first, *(each.name for each in columns), *table.headers]
        worded = self.asked.names or any(each.categories for each in columns)
        if isinstance(table.rows, np.ndarray) and not worded:  # an array is written much faster
            inputs = answers.rows[:, [each.first for each in columns]]
            return Table(headers, np.column_stack([np.arange(1, count + 1), inputs, table.rows]))
        names = list(map(self.asked.name, range(count)))

        def cells(row: int) -> list[Any]:
            inputs = (each.value(answers.rows[row]) for each in columns)
            return [names[row], *inputs, *table.rows[row]]

        return Table(headers, Lazy(count, cells))

    def _build_inputs(self, data: Dataset) -> None:
        columns = self.asked.columns
        self.pad = DrawingPad() if self._shape else None
        if self.pad:
            self.pad.drawn.connect(self._on_drawn)
            erase = button(tr("Erase"), tr("Erase the whole drawing."), self.pad.erase)
            self.inputs, content = None, column(self.pad, erase)
            content.layout().setAlignment(erase, Qt.AlignmentFlag.AlignHCenter)  # type: ignore[union-attr]
        elif len(columns) > _MOST_SLIDERS:
            text = tr("There are too many inputs for sliders. Paste rows, or open a file of them.")
            self.inputs, content = None, column(label(text, muted=True, wrap=True))
        else:
            inputs = {str(k): _parameter(each, data) for k, each in enumerate(columns)}
            self.inputs = Form(inputs, digits=_longest_number(data))
            self.inputs.edited.connect(self._on_input)
            content = column(self.inputs.widget)
        if not self.pad:
            content.layout().addStretch()  # type: ignore[union-attr]
        self._area.setWidget(content)
        content.setAutoFillBackground(False)
        polish(content)

    def _on_input(self, name: str, value: Any, source: QWidget, _gesture: Hashable) -> None:
        assert self.inputs
        try:
            value = self.inputs.parameters[name].checked(value)
            self.asked.set_cell(self.asked.columns[int(name)], value)
        except InputError as error:
            self.studio.complain(error.message, source)
        self._answer_again()

    def _on_drawn(self, pixels: Floats) -> None:
        self.asked.set_row(pixels)
        self._answer_again()

    def _choose(self, row: int) -> None:
        self.asked.chosen = min(row, len(self.asked.rows) - 1)
        self._answer_again()

    def _repeat(self) -> None:
        self.asked.repeat()
        self._answer_again()

    def _clear(self) -> None:
        self.asked.clear()
        self._answer_again()

    def _choose_file(self) -> None:
        def read(paths: list[Path]) -> None:
            self._read(lambda: [RowsToAnswer(open_source(path)) for path in paths])

        choose_files(self, tr("Open rows"), [], read)

    def _read(self, files: Callable[[], list[RowsToAnswer]]) -> None:
        assert self.studio.snapshot
        frame = self.studio.snapshot.frame
        data, afresh, read = self.asked.data, self.replaces_rows(frame), self.read
        assert data

        def named(file: RowsToAnswer) -> tuple[Floats, str, list[str]]:
            rows = read(frame, file.source, file.reading)
            return (rows, "", []) if afresh else (rows, *file.names(data))

        self._reading.call(lambda: (data, list(map(named, files())), afresh))

    def _take(self, read: tuple[Dataset, list[tuple[Floats, str, list[str]]], bool]) -> None:
        for rows, header, names in read[1] if read[0] is self.asked.data else ():
            self.asked.add(rows, read[2], header, names)
        self._answer_again()

    def _answer_again(self) -> None:
        self.asked.edited.emit()
        self._drawn_at = 0.0
        self._on_advanced()


def typical_row(data: Dataset) -> Floats:
    first = data.inputs.std(axis=1).argmax() if data.tiling else 0  # not a blank block
    return data.inputs[first : first + 1]


def _longest_number(data: Dataset) -> int:
    """In characters, as a field writes it. Most have a sign, a point and six digits at most."""
    return max(8, *(len(short(float(value), 6)) for value in data.inputs[:20, :200].flat))


def _parameter(each: InputColumn, data: Dataset) -> Parameter:
    name = Joined(shortened(each.name))
    if each.categories:
        options: dict[str, Message] = {text: Joined(text) for text in each.categories}
        return Choice(name, Message("One of the values that the data has."), options=options)
    values = data.inputs[:, each.first]
    low, high = float(values.min()), float(values.max())
    return Number(
        name,
        Message("In the data it runs from {low} to {high}.", low=short(low), high=short(high)),
        low=-MAX_MAGNITUDE,
        high=MAX_MAGNITUDE,
        slider=(low, high) if high > low else None,
    )
