"""The data beside what an autoencoder, or Hebbian neurons, rebuild of it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from PySide6.QtWidgets import QStackedWidget, QWidget

from nnstudio.core.arrays import Floats
from nnstudio.core.compression import Compression
from nnstudio.core.messages import Joined, Message, tr
from nnstudio.core.symbols import short
from nnstudio.core.table import Table
from nnstudio.families.layered.encoding.designs import Autoencoder
from nnstudio.families.layered.problems.encoding import EncodingResults
from nnstudio.families.layered.ui.parts import Frame, LiveView, table_of
from nnstudio.project.project import Project
from nnstudio.ui.compression import CompressionPanel
from nnstudio.ui.widgets.controls import column, note
from nnstudio.ui.widgets.picture_sheet import PictureSheet, Tile
from nnstudio.ui.widgets.text_table import TextTable

_ROWS, _COLUMNS = 50, 12  # of a table, that are listed


def needs_encoder(project: Project) -> Message | None:
    if project.learning.encodes:
        return None
    return Message("This view is for the methods “Autoencoder” and “Hebb, Oja, Sanger”.")


@dataclass(frozen=True, eq=False)
class _Rebuilt:
    patterns: Floats
    words: Message


class ReconstructionView(LiveView):
    key = "reconstruction"
    title = Message("Reconstruction")
    help = Message("The data beside what the network rebuilds from its codes.")
    interval = 0.12

    def build(self) -> QWidget:
        self.panel, self.sheet = CompressionPanel(self), self.titled(PictureSheet())
        self.listing, self.caption = self.titled(TextTable()), note()
        self.panel.setAccessibleName(self.title.translated())
        self._stack = QStackedWidget()
        for page in (self.panel, self.sheet, self.listing):
            self._stack.addWidget(page)
        return column(self.caption, self._stack, spacing=0)

    def obstacle(self, project: Project) -> Message | None:
        return needs_encoder(project)

    def refresh(self, project: Project) -> None:
        whole = table_of(project).tiling is not None
        self.panel.keep.setVisible(whole)
        self.caption.setVisible(not whole)

    @staticmethod
    def compute(frame: Frame, options: Any) -> Compression | _Rebuilt:
        results, setup, data = frame.results, frame.setup, table_of(frame)
        assert isinstance(results, EncodingResults)
        if not data.tiling:
            return _Rebuilt(results.outputs, results.compression_words())
        autoencoder = isinstance(setup.design, Autoencoder)
        method = tr("Autoencoder") if autoencoder else setup.trainer.label.translated()
        size = results.problem.design.code_size
        return Compression.of(method, size, results.ratio, data, results.outputs)

    def show_result(self, frame: Frame, result: Compression | _Rebuilt) -> None:
        data = table_of(frame)
        if isinstance(result, Compression):
            self.panel.show_result(result)
            self._stack.setCurrentWidget(self.panel)
            return
        self.caption.setText(_caption(result).translated())
        if shape := data.picture_shape:
            gap, limit = np.zeros((shape[0], 1)), max(map(abs, data.input_span))

            def tile(row: int) -> Tile:
                rebuilt = np.nan_to_num(result.patterns[row]).clip(*data.input_span)
                pair = data.inputs[row].reshape(shape), gap, rebuilt.reshape(shape)
                return Tile(np.hstack(pair), str(row + 1), limit)

            self.sheet.show_tiles(len(data), tile)
        else:
            pairs = np.dstack([part[:_ROWS, :_COLUMNS] for part in (data.inputs, result.patterns)])
            rows = [
                [str(number), *(f"{short(x, 3)} → {short(round(y, 6), 3)}" for x, y in row)]
                for number, row in enumerate(pairs.tolist(), 1)
            ]
            self.listing.show_rows([tr("Row"), *data.input_labels[:_COLUMNS]], rows)
        self._stack.setCurrentWidget(self.sheet if shape else self.listing)

    def table(self) -> Table | None:
        if not self.shown or isinstance(self.shown[1], Compression):
            return self.panel.table()
        data = table_of(self.shown[0])
        return Table(data.headers, np.hstack([data.inputs, self.shown[1].patterns]))

    def report_caption(self) -> str:
        if not self.shown or isinstance(self.shown[1], Compression):
            return self.panel.report_caption()
        return _caption(self.shown[1]).translated()


def _caption(result: _Rebuilt) -> Message:
    return Joined(Message("Each original has its reconstruction on its right."), result.words)
