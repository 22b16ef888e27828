"""The neurons' weights as pictures, and a picture rebuilt from them."""

import math
from typing import Any

import numpy as np
from PySide6.QtWidgets import QWidget

from nnstudio.core.compression import Compression, codebook_ratio
from nnstudio.core.messages import Message, tr
from nnstudio.core.table import Table
from nnstudio.core.work import Work
from nnstudio.families.competitive.frame import CompetitiveFrame
from nnstudio.families.competitive.ui.tables import weights_table
from nnstudio.project.project import Project
from nnstudio.ui.compression import CompressionPanel
from nnstudio.ui.live_view import LiveView
from nnstudio.ui.view import Place
from nnstudio.ui.widgets.picture_row import Captioned, PictureRow

_BETWEEN = 160  # the grey of the lines between the pictures


class PrototypePicturesView(LiveView):
    key = "prototype-pictures"
    title = Message("Pictures")
    help = Message("Each neuron's weights as a picture, row by row.")
    place = Place.EDITOR

    def build(self) -> QWidget:
        self.pictures = self.titled(PictureRow())
        return self.pictures

    def obstacle(self, project: Project) -> Message | None:
        if project.competitive.data.picture_shape:
            return None
        return Message("This view is for patterns that are pictures, such as the digits.")

    @staticmethod
    def compute(frame: CompetitiveFrame, options: Any) -> np.ndarray:
        """One picture in bytes, in which a map's neurons keep their places on the grid."""
        data, weights, count = frame.problem.data, frame.own_weights, len(frame.weights)
        assert data.picture_shape
        if data.tiling:
            side = data.tiling.block
            levels = weights.reshape(count, side, -1, side).transpose(0, 1, 3, 2)
        else:
            low, high = data.input_span
            levels = (high - weights.reshape(count, *data.picture_shape, 1)) / (high - low or 1)
        across = frame.setup.grid.columns if frame.setup.has_rows else math.ceil(count**0.5)
        edges = (0, -count % across), (1, 0), (1, 0), (0, 0)
        tiles = np.pad(
            (255 * levels.clip(0, 1)).round().astype(np.uint8), edges, constant_values=_BETWEEN
        )
        rows = tiles.reshape(-1, across, *tiles.shape[1:]).transpose(0, 2, 1, 3, 4)
        whole = rows.reshape(-1, across * tiles.shape[2], tiles.shape[3])
        return np.pad(whole, ((0, 1), (0, 1), (0, 0)), constant_values=_BETWEEN)

    def show_result(self, frame: CompetitiveFrame, picture: np.ndarray) -> None:
        self.pictures.show_pictures([Captioned(picture)])

    def table(self) -> Table:
        return weights_table(self.studio)

    def report_caption(self) -> str:
        return self.help.translated()


class CodebookView(LiveView):
    key = "codebook"
    title = Message("Compression")
    help = Message("The picture, and the same with each block replaced by its winner.")
    interval = 0.15
    always_reported = True

    def build(self) -> QWidget:
        self.panel = CompressionPanel(self)
        self.panel.setAccessibleName(tr("Compression"))
        return self.panel

    def obstacle(self, project: Project) -> Message | None:
        if project.competitive.data.tiling and not project.competitive.classifies:
            return None
        return Message("Choose the data “A picture”, or import your own with File > Import.")

    @staticmethod
    def compute(frame: CompetitiveFrame, options: Any) -> Work[Compression]:
        winners, data = (yield from frame.measuring()).found.winners, frame.problem.data
        count, method = len(frame.weights), frame.setup.rule.label.translated()
        return Compression.of(
            method, count, codebook_ratio(data, count), data, frame.own_weights[winners]
        )

    def show_result(self, frame: CompetitiveFrame, result: Compression) -> None:
        self.panel.show_result(result)

    def table(self) -> Table | None:
        return self.panel.table()

    def report_caption(self) -> str:
        return self.panel.report_caption()
