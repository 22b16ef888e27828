"""What a trainer adapts as it goes, and what it did in the last epoch."""

from typing import Any

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from nnstudio.core.arrays import Floats
from nnstudio.core.messages import Message, tr
from nnstudio.core.table import Table
from nnstudio.core.work import Work
from nnstudio.families.layered.analysis.trainer_steps import LastSearch, last_search
from nnstudio.families.layered.number_text import number_text
from nnstudio.families.layered.ui.parts import Frame, LiveView, thinned
from nnstudio.families.layered.ui.scales import fit_logarithmic, logarithm, round_up
from nnstudio.project.project import Project
from nnstudio.ui.theme import series_colour, theme
from nnstudio.ui.turns import take_turn
from nnstudio.ui.view import Place
from nnstudio.ui.widgets.controls import row
from nnstudio.ui.widgets.plot import Plot


class StepsView(LiveView):
    key = "trainer-steps"
    title = Message("Step sizes")
    help = Message(
        "What the trainer adapts, after each epoch. Beside it is the last epoch: the steps that "
        "were tried, or each weight's own value."
    )
    place = Place.LOWER
    interval = 0.2

    def build(self) -> QWidget:
        self.plot, self.last = Plot(), Plot()
        self.extremes = [self.plot.curve(theme().muted, 1, opacity=0.7) for _ in range(2)]
        self.middle = self.plot.curve(series_colour(0))
        self.latest = self.plot.dots(series_colour(0), 7)
        self.before = self.last.curve(theme().muted, 1, dashed=True)
        self.line = self.last.curve(series_colour(0))
        self.tried = self.last.dots(series_colour(1), 7)
        self.beyond = self.last.dots(theme().muted, 7)
        self.taken = self.last.dots(series_colour(2), 10)
        self.each = self.last.dots(series_colour(0), 5)
        self._later = QTimer(self, singleShot=True)
        self._later.timeout.connect(self._show_last)
        return self.titled(row(self.plot, self.last))

    def obstacle(self, project: Project) -> Message | None:
        if project.learning.trainer.adapts:
            return None
        return Message("This trainer adapts nothing as it goes. Choose another, such as Rprop.")

    @staticmethod
    def compute(frame: Frame, options: Any) -> Work[Any]:
        state, trainer = frame.state, frame.setup.trainer
        search = (yield from last_search(frame.task, state)) if "trials" in state else None
        return (
            frame.history.adapted_to(frame.epoch, values := trainer.adapted(state)),
            values,
            search,
        )

    def show_result(self, frame: Frame, result: Any) -> None:
        (rows, values, _), name = result, _name(frame)
        epochs, logs, several = rows[:, 0], logarithm(rows[:, 1:]), len(values) > 1
        self.middle.setData(epochs, logs[:, 1])
        self.latest.setData(epochs[-1:], logs[-1:, 1])
        for curve, column in zip(self.extremes, (0, 2), strict=True):
            curve.setData(epochs, logs[:, column])
            curve.setVisible(several)
        keys = [(tr("median"), series_colour(0)), (tr("least and greatest"), theme().muted)]
        self.plot.legend(keys if several else [])
        self.plot.label(tr("Epoch"), name)
        end = round_up(frame.epoch)
        self.plot.set_range(x=(-end / 80, end * 1.025))
        fit_logarithmic(self.plot, logs)
        self.last.setVisible(several or "trials" in frame.state)
        self._show_last()

    @property
    def busy(self) -> bool:
        return self._later.isActive() or super().busy

    def _show_last(self) -> None:
        if self.studio.playback.running and (early := take_turn()):  # one plot to a frame
            self._later.start(round(1000 * early) + 1)
            return
        assert self.shown
        frame, (_, values, search) = self.shown
        name, several = _name(frame), len(values) > 1
        for item in (self.before, self.line, self.tried, self.beyond, self.taken, self.each):
            item.setData([], [])
        if several:
            self._show_each(values, name)
        else:
            self._show_search(search, name, "direction" in frame.state, frame)

    def _show_each(self, values: Floats, name: str) -> None:
        places = thinned(np.flatnonzero(values > 0))
        self.each.setData(places + 1, logs := logarithm(values[places]))
        self.last.legend([(tr("each weight now"), series_colour(0))])
        self.last.label(tr("Weight, from the first layer on"), name)
        self.last.set_range(x=(0, len(values) + 1))
        self.last.getAxis("bottom").setTicks(None)
        fit_logarithmic(self.last, logs)

    def _show_search(self, search: LastSearch | None, name: str, along: bool, frame: Frame) -> None:
        keys = [(tr("tried"), series_colour(1)), (tr("taken"), series_colour(2))]
        self.last.label(
            name, tr("E with the penalty") if frame.setup.trainer.decay else tr("Error E")
        )
        if search is None:
            self.last.legend(keys)
            return
        errors = np.concatenate([search.tried[:, 1], search.curve[:, 1], [search.start]])
        low = float(np.nanmin(errors))
        # Failed trials can be far higher. They are drawn along the top.
        fall = search.start - low or 1e-6 * search.start or 1.0
        top = min(float(np.nanmax(errors)), search.start + 6 * fall)
        warp = (lambda x: x) if along else logarithm
        within = search.tried[:, 1] <= top
        self.last.legend(keys + [(tr("above the plot"), theme().muted)] * (not within.all()))
        drawn = {self.tried: search.tried[within], self.beyond: search.tried[~within]}
        for dots, rows in (*drawn.items(), (self.taken, search.taken)):
            dots.setData(warp(rows[:, 0]), np.fmin(rows[:, 1], top))
        self.line.setData(search.curve[:, 0], np.fmin(search.curve[:, 1], top + 10 * fall))
        x = warp(np.append(search.tried[:, 0], search.curve[:, 0]))
        left, right = (0.0, 1.05 * x.max()) if along else (x.min() - 0.7, x.max() + 0.7)
        self.before.setData([left, right], [search.start] * 2)
        marked = np.linspace(0, right, 4)[:3] if along else x[:: 1 + len(x) // 4]
        marked = [float(f"{at:.1g}") for at in marked] if along else marked
        ticks = [(at, number_text(at if along else 10.0**at, 2)) for at in marked]
        self.last.getAxis("bottom").setTicks([ticks])
        fit_logarithmic(self.last, None)
        self.last.set_range((left, right), (low - 0.15 * fall, top + 0.15 * fall))

    def table(self) -> Table | None:
        if not self.shown:
            return None
        frame, (rows, values, _) = self.shown
        if len(values) == 1:
            return Table([tr("Epoch"), _name(frame)], rows[:, :2])
        return Table([tr("Epoch"), tr("Least"), tr("Median"), tr("Greatest")], rows)

    def report_caption(self) -> str:
        trainer = self.studio.project.learning.trainer
        name = (trainer.adapts or self.title).translated()
        return tr(
            "{trainer}: “{name}” after each epoch.", trainer=trainer.label.translated(), name=name
        )


def _name(frame: Frame) -> str:
    return (frame.setup.trainer.adapts or StepsView.title).translated()
