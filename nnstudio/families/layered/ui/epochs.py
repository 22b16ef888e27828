"""The weights, the outputs and the error of each epoch, as a table to hand in."""

from collections.abc import Iterator
from typing import Any

from PySide6.QtWidgets import QWidget

from nnstudio.core.activations import ACTIVATIONS
from nnstudio.core.dataset import Dataset
from nnstudio.core.engine import Checkpoint
from nnstudio.core.messages import Message, tr
from nnstudio.core.table import Table
from nnstudio.families.layered.analysis.epoch_table import (
    MOST_OUTPUTS,
    MOST_WEIGHTS,
    EpochTable,
    epoch_table,
)
from nnstudio.families.layered.names import is_width, weight_name
from nnstudio.families.layered.network import weight_count
from nnstudio.families.layered.number_text import number_text
from nnstudio.families.layered.setup import LearningSetup
from nnstudio.families.layered.ui.parts import Frame, LiveView
from nnstudio.project.project import Project
from nnstudio.runtime.player import Snapshot
from nnstudio.ui.widgets.controls import column, note
from nnstudio.ui.widgets.text_table import Lazy, TextTable

Cell = float | str | None
_GROUP = 4  # digits between spaces, which keep a long row of outputs countable


class EpochsView(LiveView):
    key = "epochs"
    title = Message("Epochs")
    help = Message(
        "A row for each epoch, with its error, its weights and their outputs. In a long run, "
        "drag the timeline back to see each of the first 500."
    )
    interval = 0.25
    _checkpoint: Checkpoint  # of the frame that is next to be shown

    def build(self) -> QWidget:
        self.rows = self.titled(TextTable())
        self.caption = note(muted=True)
        return column(self.rows, self.caption, spacing=0)

    def obstacle(self, project: Project) -> Message | None:
        if weight_count(project.learning.sizes) - _fixed(project.learning) <= MOST_WEIGHTS:
            return None
        return Message(
            "This table is for networks of at most {limit} weights. Make the network smaller, "
            "or open Error.",
            limit=MOST_WEIGHTS,
        )

    def draw(self, snapshot: Snapshot) -> None:
        self._checkpoint = snapshot.run.present
        super().draw(snapshot)

    def computing_options(self) -> Checkpoint:
        return self._checkpoint

    @staticmethod
    def compute(frame: Frame, options: Any) -> Any:
        return epoch_table(frame, checkpoint=options)

    def show_result(self, frame: Frame, found: EpochTable) -> None:
        columns = _Columns(frame, found, compact=True)
        texts = Lazy(len(found.epochs), lambda k: [*map(_text, columns.row(k))])
        self.rows.show_rows(columns.headers(), texts)
        self.caption.setText(" ".join(_notes(frame, found)))

    def report_caption(self) -> str:
        return tr("The error, the weights and the outputs after each epoch")

    def table(self) -> Table | None:
        return _Columns(*self.shown, compact=False).table() if self.shown else None

    def printed_table(self) -> Table | None:
        return _Columns(*self.shown, compact=True).table() if self.shown else None


class _Columns:
    """If `compact`, outputs that are 0 and 1 share one cell, so that a row fits a page."""

    def __init__(self, frame: Frame, found: EpochTable, compact: bool) -> None:
        self._frame, self._found = frame, found
        self._counts = frame.setup.trainer.counts_mistakes
        self._joined = compact and frame.setup.design.output == "step"

    def table(self) -> Table:
        return Table(self.headers(), [self.row(k) for k in range(len(self._found.epochs))])

    def headers(self) -> list[str]:
        setup, found = self._frame.setup, self._found
        names = [tr("Epoch"), tr("Mistakes") if self._counts else "E"]
        names += [
            weight_name(setup, index) for index in range(_fixed(setup), found.weights.shape[1])
        ]
        if found.outputs is None:
            return names
        if self._joined:
            return [*names, tr("Outputs")]
        neurons = setup.design.output_names(setup.data) if setup.sizes[-1] > 1 else ["y"]
        rows = self._frame.problem.training_rows
        return names + [f"{neuron}({row + 1})" for row in rows for neuron in neurons]

    def row(self, k: int) -> list[Cell]:
        found = self._found
        epoch, error = int(found.epochs[k]), found.errors[k].item()
        if self._counts:
            error = round(error) if epoch else None  # before the first epoch none were made
        cells: list[Cell] = [epoch, error, *found.weights[k, _fixed(self._frame.setup) :].tolist()]
        if found.outputs is None:
            return cells
        outputs = found.outputs[k]
        if not self._joined:
            return cells + outputs.ravel().tolist()
        digits = "".join(str(int(y)) for y in outputs.ravel())
        size = outputs.shape[1] if outputs.shape[1] > 1 else _GROUP
        return [*cells, " ".join(digits[at : at + size] for at in range(0, len(digits), size))]


def _fixed(setup: LearningSetup) -> int:
    """The centres and widths, which lead the weights and are not learnt."""
    return weight_count(setup.sizes[:2]) * is_width(setup, 0)


def _text(cell: Cell) -> str:
    return number_text(cell, 6) if isinstance(cell, int | float) else cell or ""


def _notes(frame: Frame, found: EpochTable) -> Iterator[str]:
    setup, history = frame.setup, frame.history
    yield tr("Each row has the weights at the end of its epoch, and epoch 0 is the start.")
    if found.outputs is not None:
        yield tr("The outputs are those of these weights, in the order of the data's rows.")
        if setup.design.output == "stochastic":
            yield tr("For a stochastic neuron, the mean output is given.")
        if history.marks and ACTIVATIONS[setup.design.output].has_gain:
            yield tr("The settings changed on the way: all the outputs use the present gain.")
    elif isinstance(setup.data, Dataset):
        yield tr("The outputs are left out, since there are over {limit}.", limit=MOST_OUTPUTS)
    if setup.trainer.counts_mistakes:
        yield tr("The mistakes are those made during the epoch, while the weights were changing.")
    if setup.preparation.scaled:
        yield tr("The numbers are for the scaled data.")
    if history.path_stride > 1:
        yield tr(
            "The run is long, so only one epoch in {stride} is kept.", stride=history.path_stride
        )
