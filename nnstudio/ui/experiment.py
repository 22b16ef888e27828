"""The plot of any experiment: means, their confidence intervals, and theory."""

from collections.abc import Callable
from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPolygonF
from PySide6.QtWidgets import QLineEdit, QWidget

from nnstudio.core.arrays import Floats
from nnstudio.core.blocks import Description
from nnstudio.core.messages import InputError, Message, Plural, label_text, tr
from nnstudio.core.numbers import parse_number
from nnstudio.core.symbols import short
from nnstudio.core.table import Table
from nnstudio.project.project import Project
from nnstudio.runtime.experiments import Experiment, Outcome
from nnstudio.ui.study import Computation, Study
from nnstudio.ui.theme import series_colour, theme
from nnstudio.ui.widgets.chart import Chart, draw_segments, stroke
from nnstudio.ui.widgets.controls import described, label, row

ExperimentCall = tuple[Callable[..., Experiment], dict[str, Any]]

_THEORY_STYLES = (("╌", Qt.PenStyle.DashLine), ("┈", Qt.PenStyle.DotLine))


class ExperimentStudy(Study):
    """Its options have `kind`, `repeats` and `values`; no values means the experiment's own."""

    hint = Message("Click a point to run such a trial.")
    needs_height = True

    @property
    def name(self) -> str:
        """Of the chosen experiment."""
        raise NotImplementedError

    def origin(self) -> str:
        """Where each trial's weights come from."""
        raise NotImplementedError

    def description(self, project: Project) -> Description:
        """The settings that the trials share."""
        raise NotImplementedError

    def design(self, project: Project) -> ExperimentCall:
        """The function that makes the experiment, and its arguments."""
        raise NotImplementedError

    def edit_for(self, outcome: Outcome, series: int, value: float) -> Callable[[Any], Any]:
        """The edit of the setup that makes the live run one like this point's trials."""
        raise NotImplementedError

    @staticmethod
    def compute(
        make: Callable[..., Experiment], arguments: tuple[Any, ...], repeats: int, seed: int
    ) -> Computation:
        return make(**dict(arguments)).running(repeats, seed)

    def sources(self, project: Project) -> tuple[Any, ...]:
        make, arguments = self.design(project)
        if not self.values.isModified():
            self.values.setText("; ".join(short(value, 6) for value in self.options.values))
            self.values.setCursorPosition(0)
        given = tuple(item for item in arguments.items() if item[1] is not None)
        return make, given, self.options.repeats, project.seed

    def set_options(self, **changes: Any) -> None:
        if changes.get("kind", self.options.kind) != self.options.kind:
            changes.setdefault("values", ())
        super().set_options(**changes)

    @classmethod
    def experiments(cls) -> dict[Message, dict[str, Any]]:
        return {Message("Vary a setting over many seeds"): {}}

    def picture(self) -> QWidget:
        self.plot = Chart()
        self.curves = self.plot.layer(self._paint)
        self.plot.clicked.connect(self._on_click)
        self.plot.hovered.connect(self._on_hover)
        tip = tr("The values to try, with spaces or semicolons between them.")
        self.values = described(QLineEdit(), tr("Values"), tip)
        self.values.editingFinished.connect(self._on_values)
        self.values_row = row(label(tr("Values")), self.values)
        self.bar.add(self.values_row)
        self._shown: Outcome | None = None
        return self.plot

    def clear(self) -> None:
        self._shown = None
        self.curves.repaint()
        self.legend.show_keys([])
        self.values.setPlaceholderText("")

    def present(self, outcome: Outcome) -> None:
        self._shown, design = outcome, outcome.experiment
        self._numbers = outcome.mean, outcome.low, outcome.high
        self.values.setPlaceholderText("; ".join(short(v) for v in outcome.values.tolist()))
        x = self._across(outcome.values)
        margin = 0.5 if design.options else 0.04 * np.ptp(x) or 1
        self.plot.set_range(x=(x.min() - margin, x.max() + margin))
        self.plot.getAxis("bottom").setTicks(None)
        if design.logarithmic and np.ptp(x) > 3 and outcome.values.all():
            self.plot.powers_of_ten("bottom", x.min(), x.max())
        elif design.logarithmic or design.options or len(x) <= 9:
            names = [_value_text(design, value) for value in outcome.values]
            self.plot.getAxis("bottom").setTicks([list(zip(x, names, strict=True))])
        heights = np.concatenate([np.ravel(self._numbers), *(t.y for t in design.theories), [0]])
        heights = heights[np.isfinite(heights)]
        low = min(0, np.min(outcome.mean, initial=0, where=np.isfinite(outcome.mean)))
        high = min(
            heights.max(), 2 * np.max(outcome.mean, initial=0, where=np.isfinite(outcome.mean))
        )
        high = 1 if design.bounds[1] == 1 and (high > 0.3 or design.yes_or_no) else high or 1
        if design.folds and np.isfinite(self._numbers).any():  # small differences decide
            low, high = np.nanmin(self._numbers), min(high, np.nanmax(self._numbers))
            room = 0.06 * (high - low) or 0.05
            self.plot.set_range(y=(low - room, high + room))
        else:
            self.plot.set_range(y=(low - 0.04 * high, 1.05 * high))
        self.plot.label(label_text(design.setting), label_text(design.measure))
        keys = [("●", _colour(design, k), label_text(name)) for k, name in enumerate(design.series)]
        for theory, (symbol, _) in zip(design.theories, _THEORY_STYLES, strict=False):
            keys.append((symbol * 2, theme().ink, theory.label.translated()))
        self.legend.show_keys(keys)
        count = Plural(
            "The mean of {n} seed, with its 95% confidence interval.",
            "The mean of {n} seeds, with its 95% confidence interval.",
            n=(seeds := round(outcome.progress * len(outcome.seeds))),
        )
        words = _fold_words(outcome) if design.folds else count.translated() * (seeds > 1)
        if self.form and not design.folds:
            self.form.set_shown("repeats", design.seeded)
        self.summarise(f"{words} {self.origin() * design.seeded} {_gaps(outcome)}".strip())
        self.curves.repaint()

    def report_caption(self) -> str:
        return self.name

    def printed_table(self) -> Table | None:
        return None if self.result is None else self.result.brief_table()

    def tabulate(self, outcome: Outcome) -> Table:
        return outcome.table()

    def _across(self, values: Floats) -> Floats:
        if not (self._shown and self._shown.experiment.logarithmic):
            return values
        tried = self._shown.values  # zero has a place of its own, before the least of the others
        return np.log10(np.where(values > 0, values, tried[tried > 0].min() / 10))

    def _paint(self, painter: QPainter) -> None:
        if (outcome := self._shown) is None:
            return
        order = np.argsort(outcome.values)
        best = outcome.best_point if outcome.experiment.folds else None
        x, radius = self._across(outcome.values)[order], 3.5 * theme().scale

        def pixels(x: Floats, y: Floats) -> Floats:
            return np.clip(self.plot.pixels(np.column_stack([x, y])), -1e4, 1e4)

        def line(points: Floats) -> QPolygonF:
            return QPolygonF([QPointF(*point) for point in points if np.isfinite(point).all()])

        for theory, (_, style) in zip(outcome.experiment.theories, _THEORY_STYLES, strict=False):
            pen = stroke(theme().ink, 1.5)
            pen.setStyle(style)
            painter.setPen(pen)
            painter.drawPolyline(line(pixels(self._across(theory.x), theory.y)))
        for k, numbers in enumerate(zip(*self._numbers, strict=True)):
            colour = _colour(outcome.experiment, k)
            aside = np.array(
                [(k - (len(self._numbers[0]) - 1) / 2) * radius, 0]
            )  # equals both show
            means, lows, highs = (pixels(x, each[order]) + aside for each in numbers)
            cap, known = np.array([radius, 0]), np.isfinite(lows + highs).all(axis=1)
            bars = [(lows, highs), (lows - cap, lows + cap), (highs - cap, highs + cap)]
            whiskers = np.concatenate([np.stack(bar, axis=1)[known] for bar in bars])
            draw_segments(painter, whiskers, stroke(colour, 1.2, 0.8))
            painter.setPen(stroke(colour, 2))
            if not outcome.experiment.options:  # nothing lies between two choices
                painter.drawPolyline(line(means))
            painter.setPen(stroke(theme().paper, 1))
            painter.setBrush(QColor(colour))
            for point in line(means).toList():
                painter.drawEllipse(point, radius + 0.7, radius + 0.7)
            if best and best[0] == k:
                painter.setPen(stroke(theme().ink, 1.5))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawEllipse(
                    QPointF(*means[order == best[1]][0]), 2.4 * radius, 2.4 * radius
                )

    def _point_at(self, place: Any) -> tuple[int, int] | None:
        """The series, and the place among the values."""
        if self.result is None or place is None:
            return None
        means = self._numbers[0]
        x = np.broadcast_to(self._across(self.result.values), means.shape)
        nearest = self.plot.nearest(np.column_stack([x.ravel(), means.ravel()]), place, 16)
        return None if nearest is None else divmod(nearest, means.shape[1])

    def _on_click(self, x: float, y: float) -> None:
        if point := self._point_at((x, y)):
            edit = self.edit_for(self.result, point[0], float(self.result.values[point[1]]))
            self.load(Message("Use the settings of this point"), edit)

    def _on_hover(self, place: Any) -> None:
        if (point := self._point_at(place)) is None:
            self.remark(None)
            return
        design, (mean, low, high) = self.result.experiment, (each[point] for each in self._numbers)
        interval = f" ({short(low, 3)} … {short(high, 3)})" if np.isfinite(low) else ""
        value = _value_text(design, self.result.values[point[1]])
        setting = f"{label_text(design.setting)}: {value}"
        self.remark(f"{setting}. {label_text(design.series[point[0]])}: {short(mean, 3)}{interval}")

    def _on_values(self) -> None:
        if not self.values.isModified():
            return
        self.values.setModified(False)
        words = self.values.text().replace(";", " ").replace(", ", " ").split()
        try:
            self.set_options(values=tuple(float(parse_number(word)) for word in words))
        except InputError as error:
            self.studio.complain(error.message, self.values)


def _colour(design: Experiment, series: int) -> str:
    return series_colour(design.colours[series] if design.colours else series)


def _value_text(design: Experiment, value: float) -> str:
    shown = design.shown(value)
    return shown if isinstance(shown, str) else short(shown)


def _gaps(outcome: Outcome) -> str:
    missing = outcome.progress == 1 and not outcome.counts.any(axis=0).all()
    return tr("Where a point is missing, no trial reached a result.") * missing


def _fold_words(outcome: Outcome) -> str:
    design, sentences = outcome.experiment, []
    if best := outcome.best_point:
        means = outcome.mean if design.series_compete else outcome.mean[-1]
        sentences.append(
            tr(
                "The best value of “{setting}” is {value}, with a held-out score of {score}.",
                setting=label_text(design.setting),
                value=_value_text(design, outcome.values[best[1]]),
                score=short(outcome.mean[best], 3),
            )
        )
        if design.series_compete:
            name = label_text(design.series[best[0]])
            sentences.append(tr("That point is on the curve “{name}”.", name=name))
        if ((outcome.low[best] <= means) & (means <= outcome.high[best])).sum() > 1:
            sentences.append(tr("Some other values score about as well."))
    spread = Plural(
        "Each point is the mean of {n} fold, with its standard deviation.",
        "Each point is the mean of {n} folds, with their standard deviation.",
        n=round(outcome.progress * design.folds),
    )
    return " ".join([*sentences, spread.translated()])
