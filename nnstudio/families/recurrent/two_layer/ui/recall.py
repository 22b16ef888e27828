"""A recall as it goes: the two layers, MAXNET's bars, and the table of steps."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QLayout, QVBoxLayout, QWidget

from nnstudio.core.arrays import Floats
from nnstudio.core.messages import Message, tr
from nnstudio.core.symbols import short
from nnstudio.core.table import Table
from nnstudio.families.recurrent.two_layer import edits
from nnstudio.families.recurrent.two_layer.frames import HammingFrame, PairFrame
from nnstudio.families.recurrent.two_layer.patterns import LayerPatterns
from nnstudio.families.recurrent.two_layer.ui.bar_chart import BarChart
from nnstudio.families.recurrent.two_layer.ui.base import MemoryView
from nnstudio.families.recurrent.two_layer.ui.settings import SET_CUE
from nnstudio.runtime.player import Snapshot
from nnstudio.ui.studio import Studio
from nnstudio.ui.theme import font, series_colour, theme
from nnstudio.ui.view import Place
from nnstudio.ui.widgets.chart import stroke
from nnstudio.ui.widgets.controls import column, described, label, row
from nnstudio.ui.widgets.drawing_pad import DrawingPad
from nnstudio.ui.widgets.number_table import Cells, NumberTable
from nnstudio.ui.widgets.picture_sheet import PictureSheet, Tile
from nnstudio.ui.widgets.pixel_grid import PixelGrid
from nnstudio.ui.widgets.text_table import TextTable


def _space_picture(layout: QLayout | None) -> None:
    assert layout
    layout.setContentsMargins(4, 6, 4, 2)
    layout.setSpacing(4)


class LayerPicture(QWidget):
    """A layer under its title. Drawing on it makes it the cue."""

    def __init__(self, studio: Studio, side: str, name: str) -> None:
        super().__init__()
        self._studio, self._side, self._stroke = studio, side, object()
        self.heading, self.reading = label(bold=True, wrap=True), label()
        self.reading.setFont(font(1.2))
        self.pad = described(DrawingPad(), name, tr("Draw here to make this the cue."))
        self.pad.drawn.connect(self._draw)
        self.pad.released.connect(self._end_stroke)
        self.pad.hovered.connect(self._point)
        layout = QVBoxLayout(self)
        _space_picture(layout)
        for widget in (self.heading, self.pad, self.reading):
            layout.addWidget(widget, int(widget is self.pad))
        for text in (self.heading, self.reading):
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)

    def show_state(self, heading: str, layer: LayerPatterns, state: Floats) -> None:
        self.heading.setText(heading)
        self.reading.setText(layer.reading(state))
        self.pad.show_values(state, layer.grid[1])

    def _draw(self, pixels: Floats) -> None:
        side = self._side
        self._studio.edit_setup(
            SET_CUE, lambda setup: edits.drawn_cue(setup, pixels, side), self, self._stroke
        )

    def _end_stroke(self) -> None:
        self._stroke = object()

    def _point(self, cell: int | None) -> None:
        self._studio.point(None if cell is None else (self._side, cell))


class MemoryLayersView(MemoryView):
    key = "two-layers"
    title = Message("Layers")
    help = Message("The two layers, which update in turn. Draw on either to make it the cue.")
    networks = ("bidirectional",)

    def build(self) -> QWidget:
        self._names = {"left": tr("Left layer a"), "right": tr("Right layer b")}
        self.layers = {s: LayerPicture(self.studio, s, name) for s, name in self._names.items()}
        self.arrow = label()
        self.arrow.setFont(font(1.5))
        self.arrow.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.arrow.setFixedWidth(round(48 * theme().scale))
        canvas = QWidget()
        layout = QHBoxLayout(canvas)
        for widget in (self.layers["left"], self.arrow, self.layers["right"]):
            layout.addWidget(widget, int(widget is not self.arrow))
        return canvas

    def draw(self, snapshot: Snapshot) -> None:
        frame: PairFrame = snapshot.frame
        updated = frame.recall.updated(frame.position) if frame.position else ""
        self.arrow.setText({"right": "Mᵀ\n→", "left": "M\n←"}.get(updated, "M\n↔"))
        for side, picture in self.layers.items():
            name = self._names[side]
            name = tr("{layer} (cue)", layer=name) if side == frame.recall.side else name
            flipped = frame.changed(frame.position) if side == updated else np.empty(0, int)
            picture.pad.marks = [("", stroke(theme().ink, 1.5), flipped)]
            picture.show_state(name, frame.setup.layer(side), frame.state(side))

    def report_caption(self) -> str:
        return tr("The two layers of the bidirectional memory.")

    def table(self) -> Table | None:
        return self.frame and self.frame.steps()


class FilmView(MemoryView):
    key = "pair-pictures"
    title = Message("Each tick")
    help = Message("Both layers, side by side, at the start and after each tick.")
    place = Place.LOWER
    networks = ("bidirectional",)

    def build(self) -> QWidget:
        self.sheet = self.titled(PictureSheet())
        return self.sheet

    def draw(self, snapshot: Snapshot) -> None:
        frame: PairFrame = snapshot.frame
        self.sheet.show_tiles(
            frame.position + 1, lambda k: Tile(frame.abreast(k), tr("tick {tick}", tick=k))
        )

    def report_caption(self) -> str:
        return self.help.translated()


class MaxnetView(MemoryView):
    key = "maxnet"
    title = Message("MAXNET")
    help = Message("Each pattern's count of shared pixels, which falls until one is left.")
    networks = ("hamming",)

    def build(self) -> QWidget:
        self.cue = LayerPicture(self.studio, "left", tr("Cue"))
        self.winner = described(PixelGrid(), tr("Winner"), tr("The pattern that has won."))
        self.outcome = label(bold=True)
        self.outcome.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.chart = self.titled(BarChart(tr("Pattern"), tr("Output")))
        self.chart.hovered.connect(self._point)
        self.chart.legend(
            [(tr("Shared pixels"), theme().line), (tr("Output now"), series_colour(0))]
        )
        won = column(self.outcome, self.winner, shares=(0, 1))
        _space_picture(won.layout())
        pictures = column(self.cue, won, shares=(1, 1))
        pictures.setFixedWidth(round(140 * theme().scale))
        return row(pictures, self.chart, stretch=1)

    def draw(self, snapshot: Snapshot) -> None:
        frame: HammingFrame = snapshot.frame
        layer, winners = frame.setup.patterns, frame.winners
        self.cue.show_state(tr("Cue"), layer, frame.cue)
        self.cue.reading.setVisible(layer.form != "pictures")
        self.outcome.setText(tr("A tie") if len(winners) > 1 else tr("Winner"))
        # Tied patterns are laid over each other, so the pixels that would decide are blank.
        picture = layer.pixels[winners].mean(axis=0) if winners else np.zeros(layer.size)
        self.winner.show_values(picture, layer.grid[1])
        counts = frame.recall.scores * bool(frame.position)
        series = [(counts, theme().line), (frame.outputs, series_colour(0))]
        self.chart.show_bars(layer.names, series, layer.size, abreast=False)

    def _point(self, place: tuple[float, float] | None) -> None:
        self.studio.point(place and ("maxnet", round(place[0])))

    def report_caption(self) -> str:
        return tr("The cue, the pixels that it shares with each pattern, and MAXNET's outputs.")

    def table(self) -> Table | None:
        if not (frame := self.frame):
            return None
        counts = frame.recall.scores * bool(frame.position)
        rows = zip(frame.setup.patterns.names, counts, frame.outputs, strict=True)
        return Table([tr("Pattern"), tr("Shared pixels"), tr("Output")], list(map(list, rows)))


class TicksView(MemoryView):
    key = "pair-ticks"
    title = Message("Table of ticks")
    help = Message("Both layers and the energy after each tick.")
    place = Place.LOWER
    networks = ("bidirectional",)

    def build(self) -> QWidget:
        self.rows = self.titled(TextTable())
        return self.rows

    def draw(self, snapshot: Snapshot) -> None:
        table = snapshot.frame.steps()
        rows = [[cell if isinstance(cell, str) else short(cell) for cell in r] for r in table.rows]
        self.rows.show_rows(table.headers, rows, coloured=-1)

    def report_caption(self) -> str:
        return self.help.translated()

    def table(self) -> Table | None:
        return self.frame and self.frame.steps()


class IterationsView(MemoryView):
    key = "maxnet-iterations"
    title = Message("Iterations")
    help = Message("MAXNET's outputs after each iteration. Row 0 counts the shared pixels.")
    place = Place.LOWER
    networks = ("hamming",)

    def build(self) -> QWidget:
        self.cells = self.titled(NumberTable())
        return self.cells

    def draw(self, snapshot: Snapshot) -> None:
        frame: HammingFrame = snapshot.frame
        outputs, layer = frame.recall.outputs, frame.setup.patterns
        self.cells.show_cells(
            Cells(
                frame.position,
                layer.count,
                lambda k, i: float(outputs[k, i]),
                lambda k, i: layer.size if outputs[k, i] else None,
                str,
                layer.names.__getitem__,
                lambda k, i: True,
                digits=4,
            )
        )
        self.cells.scrollToBottom()

    def report_caption(self) -> str:
        return self.help.translated()

    def table(self) -> Table | None:
        return self.frame and self.frame.steps()
