"""The errors, the rate and the radius as training goes on."""

import numpy as np
from PySide6.QtWidgets import QSizePolicy, QWidget

from nnstudio.core.arrays import Floats
from nnstudio.core.messages import Message, tr
from nnstudio.core.symbols import printed
from nnstudio.core.table import Table
from nnstudio.families.competitive.measures import (
    MISTAKES,
    QUANTISATION,
    TEST_MISTAKES,
    TOPOGRAPHIC,
)
from nnstudio.project.project import Project
from nnstudio.runtime.player import Snapshot
from nnstudio.ui.theme import series_colour
from nnstudio.ui.view import Place, View
from nnstudio.ui.widgets.controls import row
from nnstudio.ui.widgets.plot import Plot

_NAMES = {
    QUANTISATION: Message("Quantisation error"),
    TOPOGRAPHIC: Message("Topographic error"),
    MISTAKES: Message("Training mistakes"),
    TEST_MISTAKES: Message("Test mistakes"),
}
_MOST_POINTS = 200


class _TwoPlots(View):
    """Side by side, since they have different units. The net keeps its whole side."""

    place = Place.EDITOR
    interval = 0.08

    def build(self) -> QWidget:
        self.plots = [self.titled(Plot(tr("Epoch"))) for _ in range(2)]
        self._table: Table | None = None
        for plot in self.plots:
            plot.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        return row(*self.plots)

    def table(self) -> Table | None:
        return self._table

    def report_caption(self) -> str:
        return self.help.translated()


class OrganisingErrorView(_TwoPlots):
    key = "competitive-errors"
    title = Message("Error")
    help = Message(
        "The quantisation error is the mean distance from a pattern to its winner. The "
        "topographic error is the share of patterns whose two nearest neurons are not neighbours."
    )
    always_reported = True

    def build(self) -> QWidget:
        canvas = super().build()
        self._curves = {
            k: (
                self.plots[k > 0].curve(series_colour(colour)),
                self.plots[k > 0].dots(series_colour(colour), 7),
            )
            for k, colour in zip(_NAMES, (0, 2, 0, 1), strict=True)
        }
        self._drawn: tuple[object, ...] = (None, None)
        return canvas

    def draw(self, snapshot: Snapshot) -> None:
        errors, setup = snapshot.frame.errors, snapshot.frame.setup
        if errors is self._drawn[0] and setup is self._drawn[1]:
            return
        self._drawn, epochs = (errors, setup), np.arange(len(errors))
        known = [k for k in _NAMES if np.isfinite(errors[-1, k])]
        drawn = np.unique(np.linspace(0, len(errors) - 1, _MOST_POINTS).round().astype(int))
        keys: list[list[tuple[str, str]]] = [[], []]
        for (k, (curve, dot)), colour in zip(self._curves.items(), (0, 2, 0, 1), strict=True):
            values = errors[drawn, k] * (100 if k else 1)
            shown = np.isfinite(values)
            curve.setData(drawn[shown], values[shown])
            dot.setData(drawn[shown][-1:], values[shown][-1:])
            if k in known:
                last = f"{values[-1]:.1f}%" if k else printed(values[-1], 3)
                keys[k > 0].append((f"{_NAMES[k].translated()} {last}", series_colour(colour)))
        last_epoch = max(5, len(errors) - 1) if setup.is_k_means else setup.epochs
        highest = errors[:, QUANTISATION].max(), 100 * np.nanmax(errors[:, 1:], initial=0.01)
        for plot, own, top in zip(self.plots, keys, highest, strict=True):
            plot.setVisible(bool(own))
            plot.legend(own)
            plot.set_range((0, 1.03 * max(last_epoch, len(errors) - 1)), (0, 1.08 * top or 1))
        self.plots[0].label(tr("Epoch"), tr("Distance"))
        self.plots[1].label(tr("Epoch"), tr("% of patterns"))
        headers = [tr("Epoch"), *(_NAMES[k].translated() for k in known)]
        self._table = Table(headers, np.column_stack([epochs, errors[:, known]]))

    def report_caption(self) -> str:
        return tr("The errors after each epoch.")


class ScheduleCurvesView(_TwoPlots):
    key = "schedule-curves"
    title = Message("Rate and radius")
    help = Message("The rate and the radius over the whole run. The dots mark the current step.")

    def build(self) -> QWidget:
        canvas = super().build()
        self._marks = [
            (p.curve(series_colour(k)), p.dots(series_colour(k), 9))
            for k, p in enumerate(self.plots)
        ]
        return canvas

    def obstacle(self, project: Project) -> Message | None:
        if project.competitive.is_k_means:
            return Message("k-means has no rate and no radius.")
        return None

    def draw(self, snapshot: Snapshot) -> None:
        frame, setup = snapshot.frame, snapshot.frame.setup
        steps, count = frame.problem.task.steps, setup.epoch_steps
        times = np.unique(np.linspace(0, steps - 1, 41).round())
        columns: dict[str, Floats] = {tr("Epoch"): times / count}
        titles = {"rate": tr("Learning rate"), "radius": tr("Radius")}
        for k, (name, title) in enumerate(titles.items()):
            plot, (curve, dot), now = self.plots[k], self._marks[k], frame.scheduled(name)
            plot.setVisible(hasattr(setup.rule, name))
            if hasattr(setup.rule, name):
                values = columns[title] = setup.rule.scheduled(name, times, steps)
                curve.setData(times / count, values)
                dot.setData([max(0, frame.position - 1) / count], [now])
                plot.label(tr("Epoch"), title)
                plot.set_range((0, 1.03 * setup.epochs), (0, 1.08 * values.max()))
        self._table = Table(list(columns), np.column_stack(list(columns.values())))
