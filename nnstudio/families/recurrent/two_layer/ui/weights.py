"""The weights as a table, and the step that they are used in."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtWidgets import QWidget

from nnstudio.core.arrays import Floats
from nnstudio.core.messages import Message, tr
from nnstudio.core.symbols import indexed
from nnstudio.core.table import Table
from nnstudio.families.recurrent.two_layer.frames import BoltzmannFrame, HammingFrame, PairFrame
from nnstudio.families.recurrent.two_layer.ui.base import MemoryView
from nnstudio.families.recurrent.two_layer.worked import paragraphs
from nnstudio.runtime.player import Snapshot
from nnstudio.ui.explain import Explanation
from nnstudio.ui.view import Place
from nnstudio.ui.widgets.controls import column, note
from nnstudio.ui.widgets.number_table import Cells, NumberTable


def weight_table(
    frame: PairFrame | HammingFrame | BoltzmannFrame,
) -> tuple[Floats, Sequence[str], Sequence[str], str]:
    """The numbers, the names of their rows and columns, and what they are."""

    def names(letter: str, count: int) -> list[str]:
        return [indexed(letter, k) for k in range(count)]

    layer = frame.setup.patterns
    if isinstance(frame, PairFrame):
        m, caption = frame.memory.weights, tr("The matrix M: the sum of a bᵀ over the pairs.")
        return m, names("a", len(m)), names("b", m.shape[1]), caption
    if isinstance(frame, HammingFrame):
        weights = np.column_stack([frame.memory.weights, np.full(layer.count, frame.memory.bias)])
        caption = tr("The first layer: each weight is half a pixel, and the bias b is N/2.")
        return weights, layer.names, [*names("x", layer.size), "b"], caption
    machine = frame.machine
    weights = np.column_stack([machine.weights, machine.hidden_bias])
    return (
        np.vstack([weights, [*machine.visible_bias, 0]]),
        [*names("h", machine.hidden), "b"],
        [*names("v", machine.visible), "c"],
        tr("The weights W, the hidden biases c and the visible biases b."),
    )


class MemoryWeightsView(MemoryView):
    key = "memory-weights"
    title = Message("Matrix")
    help = Message("The weights, which come from the patterns.")
    place = Place.EDITOR
    interval = 0.1

    def build(self) -> QWidget:
        self.cells, self.caption = self.titled(NumberTable()), note(muted=True)
        self.cells.hovered.connect(self.studio.point)
        self._source: object = None
        return column(self.cells, self.caption, shares=(1,))

    def draw(self, snapshot: Snapshot) -> None:
        frame = snapshot.frame
        source = frame.machine if frame.setup.trains else frame.setup
        if source is self._source:
            return
        self._source = source
        weights, rows, columns, caption = weight_table(frame)
        limit = 1.0 if isinstance(frame, HammingFrame) else float(abs(weights).max())
        self.caption.setText(caption)
        self.cells.show_cells(
            Cells(
                len(rows),
                len(columns),
                lambda i, j: round(float(weights[i, j]), 3),
                lambda i, j: limit,
                rows.__getitem__,
                columns.__getitem__,
                lambda i, j: True,
            )
        )

    def report_caption(self) -> str:
        return self.caption.text()

    def table(self) -> Table | None:
        if not self.frame:
            return None
        weights, rows, columns, _ = weight_table(self.frame)
        return Table(
            ["", *columns], [[n, *row] for n, row in zip(rows, weights.tolist(), strict=True)]
        )


class MemoryExplainView(MemoryView, Explanation):
    key = "memory-explain"

    def draw(self, snapshot: Snapshot) -> None:
        self.text.show_paragraphs(paragraphs(snapshot.frame, self.studio.target))
