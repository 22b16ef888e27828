"""A Boltzmann machine as it learns: its distribution, error, hidden weights and dreams."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtWidgets import QWidget

from nnstudio.core.arrays import Floats
from nnstudio.core.messages import Joined, Message, tr
from nnstudio.core.symbols import indexed, short
from nnstudio.core.table import Table
from nnstudio.core.work import Work
from nnstudio.families.recurrent.two_layer.boltzmann import (
    DREAM_STEPS,
    EXACT_HIDDEN,
    is_exact,
    not_exact,
)
from nnstudio.families.recurrent.two_layer.frames import BoltzmannFrame
from nnstudio.families.recurrent.two_layer.ui.bar_chart import BarChart
from nnstudio.families.recurrent.two_layer.ui.base import MemoryView
from nnstudio.project.project import Project
from nnstudio.runtime.player import Snapshot
from nnstudio.ui.task import BackgroundTask
from nnstudio.ui.theme import series_colour
from nnstudio.ui.view import Place
from nnstudio.ui.widgets.controls import column, note
from nnstudio.ui.widgets.picture_sheet import PictureSheet, Tile
from nnstudio.ui.widgets.plot import Plot

_DREAMS = 24


class BoltzmannView(MemoryView):
    networks = ("boltzmann",)

    def report_caption(self) -> str:
        return self.help.translated()


class DistributionView(BoltzmannView):
    key = "distribution"
    title = Message("Distribution")
    help = Message("How often each state comes in the data, and its probability in the machine.")
    interval = 0.03

    def build(self) -> QWidget:
        self.chart = self.titled(BarChart(tr("Visible state"), tr("Probability")))
        self.chart.legend([(tr("Data"), series_colour(0)), (tr("Machine"), series_colour(1))])
        return self.chart

    def obstacle(self, project: Project) -> Message | None:
        setup = project.memories
        if is_exact(setup.patterns.size, setup.hidden):
            return super().obstacle(project)
        advice = Message(
            "Use at most {count} hidden neurons, or open Generated states.", count=EXACT_HIDDEN
        )
        return Joined(not_exact(), advice)

    def draw(self, snapshot: Snapshot) -> None:
        found = snapshot.frame.comparison
        series = [(found.data, series_colour(0)), (found.model, series_colour(1))]
        top = np.ceil(5 * max(1.2 * found.data.max(), found.model.max())) / 5
        self.chart.show_bars(_state_names(snapshot.frame), series, min(top, 1))

    def table(self) -> Table | None:
        if not (frame := self.frame):
            return None
        rows = zip(_state_names(frame), frame.comparison.data, frame.comparison.model, strict=True)
        return Table([tr("Visible state"), tr("Data"), tr("Machine")], list(map(list, rows)))


def _state_names(frame: BoltzmannFrame) -> list[str]:
    return frame.comparison.names + [tr("others")] * frame.comparison.partial


class DivergenceView(BoltzmannView):
    key = "divergence"
    title = Message("Error")
    help = Message("The divergence of the machine from the data, or else its reconstruction error.")
    place = Place.LOWER
    interval = 0.03

    def build(self) -> QWidget:
        self.plot = self.titled(Plot())
        self.curve = self.plot.curve(series_colour(0))
        self._measure = ""
        return self.plot

    def draw(self, snapshot: Snapshot) -> None:
        frame: BoltzmannFrame = snapshot.frame
        epochs, errors = frame.curve.T
        self._measure = tr("Divergence") if frame.machine.exact else tr("Reconstruction error")
        self.plot.label(tr("Epoch"), self._measure)
        self.curve.setData(epochs, errors)
        self.plot.set_range((0, max(frame.setup.epochs, epochs[-1])), (0, 1.05 * errors.max() or 1))

    def report_caption(self) -> str:
        return tr("{measure}, epoch by epoch.", measure=self._measure)

    def table(self) -> Table | None:
        return self.frame and Table([tr("Epoch"), self._measure], self.frame.curve.tolist())


class _SheetView(BoltzmannView):
    """Pictures, with a line under them."""

    def build(self) -> QWidget:
        self.sheet, self.note = self.titled(PictureSheet()), note(muted=True)
        self.tiles: Sequence[Tile] = ()
        return column(self.sheet, self.note, shares=(1,))

    def show_tiles(self, tiles: Sequence[Tile], note: str) -> None:
        self.tiles = tiles
        self.sheet.show_tiles(len(tiles), tiles.__getitem__)
        self.note.setText(note)

    def report_notes(self) -> str:
        return self.note.text()

    def table(self) -> Table | None:
        if not self.tiles:
            return None
        headers = ["", *(indexed("v", i) for i in range(self.tiles[0].pixels.size))]
        return Table(
            headers, [[tile.caption, *tile.pixels.ravel().tolist()] for tile in self.tiles]
        )


class HiddenWeightsView(_SheetView):
    key = "hidden-pictures"
    title = Message("Hidden weights")
    help = Message("Each hidden neuron's weights, as a picture.")
    interval = 0.05

    def draw(self, snapshot: Snapshot) -> None:
        weights, grid = snapshot.frame.machine.weights, snapshot.frame.setup.patterns.grid
        limit = float(abs(weights).max())
        self.show_tiles(
            [Tile(row.reshape(grid), indexed("h", j), limit) for j, row in enumerate(weights)],
            tr(
                "The colours run from blue at −{limit} to orange at +{limit}.",
                limit=short(limit, 3),
            ),
        )


class DreamsView(_SheetView):
    key = "dreams"
    title = Message("Generated states")
    help = Message("The states that the machine reaches by itself, from random starts.")
    interval = 0.3

    def build(self) -> QWidget:
        self._task = BackgroundTask(self)
        self._task.finished.connect(self._show)
        self._dreamt: tuple[object, ...] = ()
        return super().build()

    def draw(self, snapshot: Snapshot) -> None:
        frame, seed = snapshot.frame, snapshot.project.seed
        sources = frame.machine, frame.setup.patterns, seed
        if sources != self._dreamt and not (snapshot.running and self._task.busy):
            self._dreamt = sources
            self._task.start(lambda: _dreaming(frame, seed))

    def printed_table(self) -> None:
        """The pictures say it all."""

    def suspend(self) -> None:
        self._task.cancel()
        self._dreamt = ()

    def _show(self, found: tuple[BoltzmannFrame, Floats]) -> None:
        layer, dreams = found[0].setup.patterns, found[1]
        places = [layer.place_of(dream) for dream in dreams]
        names = [tr("new") if k is None else layer.names[k] for k in places]
        note = tr(
            "Each is a random start after {steps} Gibbs steps. {known} of the {count} are "
            "patterns of the data.",
            steps=DREAM_STEPS,
            known=len(places) - places.count(None),
            count=len(places),
        )
        self.show_tiles(list(map(Tile, dreams.reshape(-1, *layer.grid), names)), note)


def _dreaming(frame: BoltzmannFrame, seed: int) -> Work[tuple[BoltzmannFrame, Floats]]:
    return frame, (yield from frame.machine.dreaming(_DREAMS, seed))
