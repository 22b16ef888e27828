"""Telling the regimes apart: the power spectrum, and two runs that start a hair apart."""

from dataclasses import replace
from typing import Annotated, Any

import numpy as np
from PySide6.QtWidgets import QWidget

from nnstudio.core.messages import Message, tr
from nnstudio.core.symbols import exponent_text, indexed
from nnstudio.core.table import Table
from nnstudio.core.values import Value
from nnstudio.families.recurrent.analysis.settings import DURATION, GAP, SAMPLES, TRANSIENT
from nnstudio.families.recurrent.analysis.signatures import Spectrum, Twins, analysing, diverging
from nnstudio.families.recurrent.ui.analysis.study import NetworkStudy, neuron_number
from nnstudio.project.project import Project
from nnstudio.ui.study import Computation
from nnstudio.ui.theme import series_colour, theme
from nnstudio.ui.widgets.chart import Chart
from nnstudio.ui.widgets.controls import column

_FAINTEST, _CLOSEST = -14, -16  # powers of ten on show
_TWINS = ((series_colour(5), 4), (series_colour(4), 1.4))  # both show where they coincide


class SpectrumOptions(Value, frozen=True):
    neuron: Annotated[
        int, neuron_number(Message("Neuron"), Message("The neuron whose state is analysed."))
    ] = 1
    transient: Annotated[int, TRANSIENT] = 1000
    samples: Annotated[int, replace(SAMPLES, high=2**16)] = 4096


class _RunStudy(NetworkStudy):
    def neurons_needed(self) -> tuple[int, ...]:
        return (self.options.neuron,)

    def run_of(self, project: Project) -> tuple[Any, ...]:
        setup = project.recurrent
        return setup.network, setup.start, setup.dynamics, self.options.neuron - 1

    @property
    def continuous(self) -> bool:
        return self.studio.project.recurrent.continuous


class SpectrumView(_RunStudy):
    key = "spectrum"
    title = Message("Power spectrum")
    help = Message("A cycle has a few lines, quasi-periodic motion many, and chaos a broad band.")
    Options = SpectrumOptions
    reported_options = ("transient", "samples")

    @staticmethod
    def compute(*arguments: Any) -> Computation:
        return analysing(*arguments)

    def sources(self, project: Project) -> tuple[Any, ...]:
        return *self.run_of(project), self.options.transient, self.options.samples, project.seed

    def picture(self) -> QWidget:
        self.plot = Chart()
        self.curve = self.plot.curve(series_colour(0), 1.3)
        self.plot.powers_of_ten("left", _FAINTEST, 1)
        return self.plot

    def clear(self) -> None:
        self.curve.setData([], [])

    def present(self, spectrum: Spectrum) -> None:
        frequencies, peak = spectrum.frequencies, spectrum.peak
        heights = np.log10(np.maximum(spectrum.power, 10.0**_FAINTEST))
        self.curve.setData(frequencies[1:], heights[1:])  # the mean was taken out
        top = max(1, heights.max() + 0.5)
        self.plot.set_range((0, 1.01 * frequencies[-1]), (_FAINTEST - 0.4, top))
        self.plot.label(self._frequency(), tr("Power"))
        if not peak:
            self.summarise(tr("The neuron does not oscillate: there is no power at any frequency."))
            return
        sentence = tr(
            "Strongest at frequency {peak:.4g}, or period {period:.4g}.", peak=peak, period=1 / peak
        )
        self.summarise(f"{sentence} {self.help.translated()}")

    def report_caption(self) -> str:
        return tr("The power spectrum of the run")

    def tabulate(self, spectrum: Spectrum) -> Table:
        rows = np.column_stack([spectrum.frequencies, spectrum.power])
        return Table([self._frequency(), tr("Power")], rows)

    def _frequency(self) -> str:
        return tr("Cycles per time unit") if self.continuous else tr("Cycles per sweep")


class TwinOptions(Value, frozen=True):
    neuron: Annotated[
        int,
        neuron_number(
            Message("Neuron"),
            Message("The neuron whose start is shifted, and whose state is drawn."),
        ),
    ] = 1
    gap: Annotated[float, GAP] = 1e-9
    duration: Annotated[int, replace(DURATION, high=5000)] = 120


class TwinsView(_RunStudy):
    key = "twins"
    needs_height = True
    title = Message("Twin runs")
    help = Message(
        "Two runs that start very close together. They merge, keep their distance, or move apart."
    )
    Options = TwinOptions
    reported_options = ("gap",)

    @staticmethod
    def compute(*arguments: Any) -> Computation:
        return diverging(*arguments)

    def sources(self, project: Project) -> tuple[Any, ...]:
        assert self.form
        self.form.set_shown("gap", not project.recurrent.network.kind.discrete)
        return *self.run_of(project), self.options.gap, self.options.duration, project.seed

    def picture(self) -> QWidget:
        self.plot, self.below = Chart(), Chart()
        self.plot.getAxis("bottom").setStyle(showValues=False)
        self.curves = [self.plot.curve(*style) for style in _TWINS]
        self.distance = self.below.curve(theme().ink, 1.6)
        for plot in (self.plot, self.below):
            plot.clicked.connect(self._on_click)
        return column(self.plot, self.below, spacing=0, shares=(4, 5))

    def clear(self) -> None:
        for curve in (*self.curves, self.distance):
            curve.setData([], [])

    def present(self, twins: Twins) -> None:
        i, distance, rate = self.options.neuron - 1, twins.distance, twins.rate
        signals = twins.first[:, i], twins.second[:, i]
        for curve, signal in zip(self.curves, signals, strict=True):
            curve.setData(twins.times, signal)
        self.plot.fit(y=signals)
        if self.studio.project.recurrent.network.kind.discrete:
            self.distance.setData(twins.times, distance)
            self.below.set_range(y=(-0.05 * distance.max(), 1.1 * distance.max()))
            self.below.getAxis("left").setTicks(None)
        else:
            heights = np.log10(np.maximum(distance, 10.0**_CLOSEST))
            self.distance.setData(twins.times, heights)
            self.below.set_range(y=(_CLOSEST - 0.5, top := max(1.5, heights.max() + 0.5)))
            self.below.powers_of_ten("left", _CLOSEST, top)
        for plot in (self.plot, self.below):
            plot.set_range(x=(0, twins.times[-1]))
        self.plot.label("", indexed(self.studio.project.recurrent.state_letter, i))
        self.below.label(self._time(), tr("Distance"))
        names = tr("From the start"), tr("From a nearby start")
        self.legend.show_keys([("━", _TWINS[k][0], name) for k, name in enumerate(names)])
        sentences = [
            tr(
                "The distance goes from {first:.2g} to {last:.2g}.",
                first=distance[0],
                last=distance[-1],
            )
        ]
        if rate is not None:
            sentences.append(
                tr(
                    "Its logarithm has the slope {rate}, a rough value of the largest Lyapunov "
                    "exponent.",
                    rate=exponent_text(rate),
                )
            )
        self.summarise(" ".join(sentences))

    def report_caption(self) -> str:
        return tr("The distance between two runs from nearly the same start")

    def tabulate(self, twins: Twins) -> Table:
        i = self.options.neuron - 1
        return Table(
            [self._time(), tr("From the start"), tr("From a nearby start"), tr("Distance")],
            np.column_stack([twins.times, twins.first[:, i], twins.second[:, i], twins.distance]),
        )

    def _time(self) -> str:
        return tr("Time") if self.continuous else tr("Sweep")

    def _on_click(self, time: float, _y: float) -> None:
        if self.result is not None:
            self.start_from(self.result.first[np.abs(self.result.times - time).argmin()])
