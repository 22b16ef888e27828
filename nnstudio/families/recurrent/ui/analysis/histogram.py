"""The states that a stochastic run has visited, against the exact laws."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated, Any

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from nnstudio.core.messages import Message, Plural, tr
from nnstudio.core.table import Table
from nnstudio.core.values import Value
from nnstudio.families.recurrent.analysis.distributions import Histogram, Tally
from nnstudio.families.recurrent.analysis.notation import state_text, states_of
from nnstudio.families.recurrent.analysis.settings import SWEEPS
from nnstudio.families.recurrent.ui.analysis.study import NetworkStudy
from nnstudio.project.project import Project
from nnstudio.runtime.player import Snapshot
from nnstudio.ui.study import Computation
from nnstudio.ui.task import BackgroundTask
from nnstudio.ui.theme import series_colour, theme
from nnstudio.ui.widgets.chart import Chart, draw_segments, mixed, stroke

_BARS = 32
_TICK_STEPS = [digit * 10.0**power for power in range(-6, 1) for digit in (1, 2, 5)]
_NAMED = 4  # neurons; the states of more are drawn as columns of pixels
_LAWS = {"gibbs": Message("Gibbs"), "peretto": Message("Peretto")}


class HistogramOptions(Value, frozen=True):
    sweeps: Annotated[
        int | None,
        replace(
            SWEEPS,
            help=Message(
                "How many sweeps to count. If it is empty, the sweeps of the current run are "
                "counted."
            ),
            blank=Message("as the run goes"),
        ),
    ] = None


@dataclass(frozen=True)
class _Counted:
    tally: Any
    histogram: Histogram
    progress: float = 1.0


def _counting(tally: Any, sweeps: int) -> Computation:
    for _ in tally.counting(sweeps):
        yield _Counted(tally, tally.histogram(), tally.sweeps / sweeps)
    return _Counted(tally, tally.histogram())


class HistogramView(NetworkStudy):
    key = "histogram"
    title = Message("State histogram")
    help = Message(
        "How often stochastic neurons visit each state, against the exact distributions."
    )
    Options = HistogramOptions
    reported_options = ("sweeps",)

    @staticmethod
    def compute(sweeps: int | None, *run: Any) -> Computation:
        return _counting(Tally(*run), sweeps or 0)

    def sources(self, project: Project) -> tuple[Any, ...]:
        setup = project.recurrent
        run = setup.network, setup.start, setup.dynamics, project.seed, setup.annealing
        return self.options.sweeps, *run

    def picture(self) -> QWidget:
        self.plot = Chart()
        self.bars = self.plot.layer(self._paint)
        self.plot.clicked.connect(self._on_click)
        self.plot.hovered.connect(self._on_hover)
        self._follower = BackgroundTask(self)
        self._follower.progressed.connect(self._on_counted)
        self._follower.finished.connect(self._on_counted)
        self.codes = np.empty(0, int)
        self._shown: Histogram | None = None
        return self.plot

    def clear(self) -> None:
        self._follower.cancel()
        self._shown = None
        self.bars.repaint()

    def suspend(self) -> None:
        self._follower.cancel()
        super().suspend()

    def draw(self, snapshot: Snapshot) -> None:
        """The seed fixes the run, so a copy of it is counted up to the live one's time."""
        if self.result is None or self.options.sweeps or self._follower.busy:
            return
        if (sweeps := int(snapshot.frame.time + 1e-9)) != self.result.histogram.sweeps:
            self._follower.start(partial(_counting, self.result.tally, sweeps))

    def _on_counted(self, counted: _Counted) -> None:
        if self.result is not None and counted.tally is self.result.tally:
            self.result = counted
            self.present(counted)
        if self.studio.snapshot:
            self.draw(self.studio.snapshot)

    def present(self, counted: _Counted) -> None:
        self._shown = histogram = counted.histogram
        network, laws = histogram.network, histogram.laws
        self.codes = codes = histogram.likeliest(_BARS)
        tallest = max(shares.max() for shares in (histogram.frequencies, *laws.values())) or 1
        top, named = 1.06 * 1.2 ** np.ceil(np.log(tallest) / np.log(1.2)), network.size <= _NAMED
        self.plot.set_range((-0.6, len(codes) - 0.4), (0 if named else -0.3 * top, top))
        names = [state_text(network, state) for state in states_of(network, codes)] * named
        self.plot.getAxis("bottom").setTicks([list(enumerate(names))])
        step = next(step for step in _TICK_STEPS if top / step < 7)
        self.plot.getAxis("left").setTicks([[(k * step, f"{k * step:.3g}") for k in range(7)]])
        whole = len(codes) == len(histogram.frequencies)
        states = tr("State") if whole else tr("The {count} likeliest states", count=len(codes))
        self.plot.label(states, tr("Share of the sweeps"))
        keys = [("■", mixed(series_colour(0), 0.6).name(), tr("Visited"))]
        if laws:
            keys.append(("━", theme().ink, _LAWS["gibbs"].translated()))
            keys.append(("○", series_colour(4), _LAWS["peretto"].translated()))
        self.legend.show_keys(keys)
        self.summarise(" ".join(self._sentences(histogram)))
        self.bars.repaint()

    def _sentences(self, histogram: Histogram) -> list[str]:
        promise, snapshot = histogram.guarantee.message.translated(), self.studio.snapshot
        if not histogram.sweeps:
            return [promise, tr("Run the network, or type a number of sweeps.")]
        sentences = [promise, Plural("{n} sweep.", "{n} sweeps.", n=histogram.sweeps).translated()]
        if snapshot and snapshot.marks and not self.options.sweeps:
            sentences.append(tr("They are counted afresh, with the present settings."))
        if histogram.laws:
            gaps = {name: histogram.distance(name) for name in _LAWS}
            sentences.append(
                tr(
                    "The counts differ from the Gibbs distribution by {gibbs:.1%}, and from the "
                    "Peretto distribution by {peretto:.1%}.",
                    **gaps,
                )
            )
        return sentences

    def report_caption(self) -> str:
        return tr("How often each state is visited, against the exact distribution")

    def tabulate(self, counted: _Counted) -> Table:
        histogram, codes = counted.histogram, counted.histogram.likeliest(4096)
        names = [state_text(histogram.network, s) for s in states_of(histogram.network, codes)]
        columns = [
            shares[codes].tolist() for shares in (histogram.frequencies, *histogram.laws.values())
        ]
        headers = [
            tr("State"),
            tr("Visited"),
            *(_LAWS[name].translated() for name in histogram.laws),
        ]
        return Table(headers, list(zip(names, *columns, strict=True)))

    def _paint(self, painter: QPainter) -> None:
        if (histogram := self._shown) is None:
            return
        places, pixels = np.arange(len(self.codes)), self.plot.pixels

        def across(heights: Any, half: float) -> np.ndarray:
            heights = np.broadcast_to(heights, places.shape)
            return pixels(
                np.stack([[places - half, heights], [places + half, heights]]).transpose(2, 0, 1)
            )

        def fill(tops: Any, bottoms: Any, colours: Any) -> None:
            for top, bottom, colour in zip(
                across(tops, 0.36), across(bottoms, 0.36), colours, strict=True
            ):
                painter.fillRect(QRectF(QPointF(*top[0]), QPointF(*bottom[1])), colour)

        fill(histogram.frequencies[self.codes], 0.0, [mixed(series_colour(0), 0.6)] * len(places))
        if (size := histogram.network.size) > _NAMED:
            height = self.plot.box.viewRange()[1][0] / (size + 1)
            for i, outputs in enumerate(states_of(histogram.network, self.codes).T):
                fill((i + 0.55) * height, (i + 1.45) * height, list(map(theme().colour, outputs)))
        if histogram.laws:
            gibbs, peretto = (histogram.laws[name][self.codes] for name in _LAWS)
            draw_segments(painter, across(gibbs, 0.44), stroke(theme().ink, 2.4))
            painter.setPen(stroke(series_colour(4), 2))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            for centre in across(peretto, 0.0)[:, 0]:
                painter.drawEllipse(QPointF(*centre), 4 * theme().scale, 4 * theme().scale)

    def _code_at(self, place: Any) -> int | None:
        if self.result is None or place is None or not 0 <= round(place[0]) < len(self.codes):
            return None
        return int(self.codes[round(place[0])])

    def _on_click(self, x: float, y: float) -> None:
        if (code := self._code_at((x, y))) is not None:
            self.start_from(states_of(self.result.histogram.network, code))

    def _on_hover(self, place: Any) -> None:
        if (code := self._code_at(place)) is None:
            self.remark(None)
            return
        histogram = self.result.histogram
        shares = {Message("Visited"): histogram.frequencies}
        shares |= {_LAWS[name]: law for name, law in histogram.laws.items()}
        values = ", ".join(f"{name.translated()} {each[code]:.4f}" for name, each in shares.items())
        self.remark(
            f"{state_text(histogram.network, states_of(histogram.network, code))}: {values}"
        )
