"""Race: chosen trainers from the same first weights, as curves, paths and a table."""

import math
from dataclasses import replace
from typing import Annotated, Any

import numpy as np
from PySide6.QtWidgets import QStackedWidget, QToolButton, QWidget

from nnstudio.core.messages import Message, Plural, tr
from nnstudio.core.parameters import Choice, Number
from nnstudio.core.table import Table
from nnstudio.core.values import Value, same
from nnstudio.core.work import Work
from nnstudio.families.layered.analysis.pictures import Surface, contour_bands
from nnstudio.families.layered.analysis.race import (
    LABELS,
    SEEDS,
    Race,
    chosen_of,
    counts_answers,
    offered,
    race_surface,
    racing,
)
from nnstudio.families.layered.analysis.trials import PARTS, parts_in
from nnstudio.families.layered.names import weight_name
from nnstudio.families.layered.number_text import number_text
from nnstudio.families.layered.setup import LearningSetup
from nnstudio.families.layered.ui.error_surface import WeightAxes
from nnstudio.families.layered.ui.parts import chosen_pair
from nnstudio.families.layered.ui.scales import fit_logarithmic, logarithm, round_up
from nnstudio.project.project import Project
from nnstudio.ui.study import Study
from nnstudio.ui.task import BackgroundTask
from nnstudio.ui.theme import DARK, font, series_colour, theme
from nnstudio.ui.widgets.controls import button
from nnstudio.ui.widgets.dialog import TickMenu
from nnstudio.ui.widgets.plot import Plot, show_colours
from nnstudio.ui.widgets.text_table import TextTable

_SHOWN = Choice(
    Message("Show"),
    Message("How the trainers are compared."),
    options={
        "epochs": Message("E against epochs"),
        "time": Message("E against time"),
        "paths": Message("Paths on the error surface"),
        "table": Message("Table over seeds"),
    },
)
_RATE = Number(
    Message("Rate for all"),
    Message("One rate for each trainer that has one. If it is empty, each keeps its own."),
    positive=True,
    high=1e9,
    blank=Message("own"),
    applies=lambda options: options.shown != "paths",
)


class RaceView(Study):
    key = "race"
    reported_options = ("rate",)
    title = Message("Race")
    help = Message(
        "Runs several trainers from the same first weights. The trainer that is chosen in the "
        "settings keeps those settings, and the others get ones that suit the data. A click on a "
        "row of the table chooses that trainer."
    )
    compute = staticmethod(racing)

    class Options(Value, frozen=True):
        shown: Annotated[str, _SHOWN] = "epochs"
        rate: Annotated[float | None, _RATE] = None
        seeds: Annotated[int, replace(SEEDS, applies=lambda options: options.shown == "table")] = 10
        trainers: tuple[str, ...] = ()
        across: int = 0
        up: int = 1

    def picture(self) -> QWidget:
        self.plot, self.map, self.cells = Plot(), Plot(), TextTable()
        self.goal = self.plot.curve(theme().muted, 1, dashed=True, opacity=0.8)
        self.image = self.map.image()
        self.lines: dict[Plot, dict[str, Any]] = {self.plot: {}, self.map: {}}
        self.start = self.map.dots(theme().ink, 8)
        self.start.setZValue(1)  # above the paths, which are made when they are first drawn
        self.cells.setFont(font())
        self.cells.chosen.connect(self._take)
        self.menu = TickMenu(self)
        for key, name in LABELS.items():
            entry = self.menu.addAction(name.translated())
            entry.setCheckable(True)
            entry.setData(key)
        self.menu.triggered.connect(self._enter)
        self.chooser = button(tr("Trainers"), tr("Choose the trainers that race."), lambda: None)
        self.chooser.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.chooser.setMenu(self.menu)
        self.chooser.setText(f"{self.chooser.text()}  ")  # clear of the menu's arrow
        self.bar.add(self.chooser)
        self.axes = WeightAxes(self)
        self._mapping = BackgroundTask(self)
        self._mapping.finished.connect(self._show_surface)
        self._mapped: tuple[Any, ...] = ()
        self._tabled: tuple[Any, ...] = ()
        self._taken: tuple[LearningSetup, LearningSetup] | None = None
        self._stacked = QStackedWidget()
        for page in (self.plot, self.map, self.cells):
            self._stacked.addWidget(self.titled(page))
        return self._stacked

    def obstacle(self, project: Project) -> Message | None:
        if len(offered(project.learning)) > 1:
            return None
        return Message("This method has no trainers to race. Choose the method Backpropagation.")

    def tall(self, project: Project) -> bool:
        return self._saved_options().shown != "table"

    @classmethod
    def experiments(cls) -> dict[Message, dict[str, Any]]:
        return {Message("Race the trainers"): {}}

    def sources(self, project: Project) -> tuple[Any, ...]:
        setup, options = project.learning.replace(pinned=()), self.options
        if self._taken and self._taken[0] == setup:  # a click on a row leaves the race as it is
            setup = self._taken[1]
        self._basis = setup
        keys = tuple(chosen_of(setup, options.trainers))
        race = setup, keys, project.seed, options.rate
        # The other seeds are run only once the table is asked for, and are then kept.
        self._tabled = race if options.shown == "table" else self._tabled
        seeds = options.seeds if same(race, self._tabled) else 0
        return setup, keys, project.seed, seeds, options.rate

    def refresh(self, project: Project) -> None:
        super().refresh(project)
        setup = self._basis
        able, chosen = offered(setup), chosen_of(setup, self.options.trainers)
        for entry in self.menu.actions():
            entry.setVisible(entry.data() in able)
            entry.setChecked(entry.data() in chosen)
            entry.setEnabled(chosen != [entry.data()])
        count = len(setup.blank_network().flat)
        self._pair = chosen_pair(self.options, count)
        paths = self.options.shown == "paths"
        self.axes.offer(setup, self.options, count if paths and count > 2 else 0)
        self._stacked.setCurrentWidget(
            self.map if paths else self.cells if self.options.shown == "table" else self.plot
        )
        if self.result is not None:
            self.present(self.result)

    def suspend(self) -> None:
        super().suspend()
        self._mapping.cancel()
        self._mapped = ()

    def clear(self) -> None:
        for lines in self.lines.values():
            for line, end in lines.values():
                line.setData([], [])
                end.setData()
        self._mapping.cancel()
        self._mapped = ()
        self.start.setData()
        self.image.clear()
        self.cells.show_rows()
        self.legend.show_keys([])

    def present(self, result: Race) -> None:
        shown = self.options.shown
        keys = [("●", _colour(key), _name(key, result.setups[key])) for key in result.curves]
        self.legend.show_keys([] if shown == "table" else keys)
        if shown == "table":
            self._show_table(result)
        elif shown == "paths":
            self._show_paths(result)
        else:
            self._show_curves(result)
        notes = [reason.translated() for reason in result.refused.values()]
        rated = [_name(key, s) for key, s in result.setups.items() if s.trainer.rate is not None]
        if shown == "table" and rated:  # it has no legend to say so
            notes.append(tr("These have a learning rate η: {trainers}.", trainers=", ".join(rated)))
        if next(iter(result.setups.values())).trainer.loss != self._basis.trainer.loss:
            notes.append(tr("All use the squared loss, which Levenberg-Marquardt needs."))
        self.summarise(" ".join([self._words(result), *notes]))

    def _words(self, result: Race) -> str:
        if self.options.shown == "table":
            seeds = Plural(
                "Medians over {n} seed, which draws the first weights.",
                "Medians over {n} seeds, each of which draws new first weights.",
                n=len(result.finishes),
            ).translated()
            if counts_answers(self._basis):
                return f"{seeds} {tr('The errors are the shares of wrong answers.')}"
            return f"{seeds} {tr('The errors are RMSE.')}"
        if self.options.shown != "paths":
            return tr("The training error of each trainer, from the same first weights.")
        if result.curves[result.lowest].path.shape[1] <= 2:
            return tr("Each trainer's path from the same first weights. Darker is a lower E.")
        return tr(
            "Each trainer's path from the same first weights. Darker is a lower E, with the "
            "other weights as {trainer} left them.",
            trainer=LABELS[result.lowest].translated(),
        )

    def _draw(self, plot: Plot, points: dict[str, tuple[Any, Any]]) -> None:
        for key in (key for key in points if key not in self.lines[plot]):
            self.lines[plot][key] = plot.curve(_colour(key)), plot.dots(_colour(key), 8)
        for key, (line, end) in self.lines[plot].items():
            x, y = points.get(key, ([], []))
            line.setData(x, y)
            end.setData(x[-1:], y[-1:])

    def _show_curves(self, result: Race) -> None:
        """Trainers differ by powers of ten in epochs and in time, so both axes are logarithmic."""
        timed, goal = self.options.shown == "time", next(iter(result.setups.values())).stop.goal
        highest = 100 * max(curve.errors[0] for curve in result.curves.values())
        lowest = (goal or 1e-14 * highest) / 100
        points = {
            key: (
                logarithm(np.maximum(1000 * curve.seconds, 1e-3) if timed else curve.epochs)[1:],
                logarithm(np.clip(curve.errors, lowest, highest))[1:],
            )
            for key, curve in result.curves.items()
        }
        self._draw(self.plot, points)
        x, y = (np.concatenate(axis) for axis in zip(*points.values(), strict=True))
        left = math.floor(x.min(initial=0))
        right = left + math.log10(round_up(10 ** (x.max(initial=0) - left)))
        self.plot.set_range(x=(left - 0.03, right + 0.03 * (right - left + 1)))
        ticks = [(power, number_text(10.0**power)) for power in range(left, int(right) + 1)]
        self.plot.getAxis("bottom").setTicks([ticks])
        fit_logarithmic(self.plot, np.append(y, logarithm(np.array([highest / 100]))))
        self.goal.setData(*(([left, right], [math.log10(goal)] * 2) if goal else ([], [])))
        self.plot.label(tr("Time in milliseconds") if timed else tr("Epoch"), tr("Error E"))

    def _show_paths(self, result: Race) -> None:
        pair = self._pair
        if len(result.curves) < len(result.setups) or self._mapped == (id(result.curves), pair):
            return

        def mapping() -> Work[Any]:
            with np.errstate(all="ignore"):
                surface = yield from race_surface(result, pair)
                return result, pair, surface, contour_bands(surface.errors)

        self._mapped = id(result.curves), pair
        self._mapping.start(mapping)

    def _show_surface(self, found: tuple[Race, tuple[int, int], Surface, Any]) -> None:
        result, pair, surface, bands = found
        (left, right), (bottom, top) = surface.spans
        show_colours(self.image, _greys(bands), (left, bottom, right - left, top - bottom))
        reach = 1000 * max(map(abs, (left, right, bottom, top)))
        paths = {key: c.path[:, list(pair)].clip(-reach, reach) for key, c in result.curves.items()}
        self._draw(self.map, {key: (path[:, 0], path[:, 1]) for key, path in paths.items()})
        self.start.setData(*surface.path[:1].T)
        self.map.set_range(*surface.spans)
        self.map.label(*(weight_name(self._basis, index) for index in pair))

    def _standings(self, result: Race) -> tuple[list[str], list[list[Any]]]:
        setup = next(iter(result.setups.values()))
        parts, aims = parts_in([setup]), bool(setup.stop.goal)
        names = {"training": tr("Training"), "validation": tr("Validation"), "test": tr("Test")}
        headers = [tr("Trainer"), *[tr("Solved")] * aims, tr("Epochs"), tr("Time, ms")]
        rows = [
            [
                *(LABELS[key].translated(), *[each.reached] * aims),
                *(each.epochs, 1000 * each.seconds),
                *(each.scores[list(PARTS).index(part)] for part in parts),
            ]
            for key, each in result.medians().items()
        ]
        return [*headers, *(names[part] for part in parts)], rows

    def _written(self, result: Race) -> tuple[list[str], list[list[str]]]:
        headers, rows = self._standings(result)
        aims = int(tr("Solved") in headers)

        def error(value: float) -> str:
            if not math.isfinite(value):
                return "∞"
            return f"{value:.1%}" if counts_answers(self._basis) else number_text(value, 2)

        return headers, [
            [
                *(name, *(f"{share:.0%}" for share in numbers[:aims])),
                *(f"{numbers[aims]:.0f}", number_text(numbers[aims + 1], 2)),
                *map(error, numbers[aims + 2 :]),
            ]
            for name, *numbers in rows
        ]

    def _show_table(self, result: Race) -> None:
        self.cells.show_rows(*self._written(result), [_colour(key) for key in result.setups])

    def tabulate(self, result: Race) -> Table:
        if self.options.shown == "table":
            return Table(*self._standings(result))
        curves = [(LABELS[key].translated(), curve) for key, curve in result.curves.items()]
        if self.options.shown == "paths":
            names = [weight_name(self._basis, index) for index in self._pair]
            rows = [[name, *w[list(self._pair)]] for name, curve in curves for w in curve.path]
            return Table([tr("Trainer"), *names], rows)
        rows = [
            [name, epoch, 1000 * seconds, error]
            for name, curve in curves
            for epoch, seconds, error in zip(curve.epochs, curve.seconds, curve.errors, strict=True)
        ]
        return Table([tr("Trainer"), tr("Epoch"), tr("Time, ms"), tr("Error E")], rows)

    def report_caption(self) -> str:
        return tr(
            "A race of trainers: {shown}.", shown=_SHOWN.options[self.options.shown].translated()
        )

    def _enter(self) -> None:
        entries = (entry for entry in self.menu.actions() if entry.isChecked())
        self.set_options(trainers=tuple(entry.data() for entry in entries))

    def _take(self, row: int) -> None:
        if self.result is None:
            return
        chosen = list(self.result.setups.values())[row]
        self._taken = chosen, self._basis
        self.load(Message("Trainer"), lambda setup: chosen.replace(pinned=setup.pinned))


def _colour(key: str) -> str:
    return series_colour(list(LABELS).index(key))


def _name(key: str, setup: LearningSetup) -> str:
    name, rate = LABELS[key].translated(), setup.trainer.rate
    momentum = getattr(setup.trainer, "momentum", 0)
    more = f", μ = {number_text(momentum)}" if momentum else ""
    return name if rate is None else f"{name} (η = {number_text(rate)}{more})"


def _greys(bands: Any) -> Any:
    """The paths have the colours, so the surface has none."""
    top = 250 if theme().paper != DARK.paper else 120
    level = (top - 50 * (1 - bands)).astype(np.uint32)
    return 0xFF000000 | level << 16 | level << 8 | level
