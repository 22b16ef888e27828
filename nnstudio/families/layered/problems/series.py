"""A series, split in time and scaled."""

import html
from typing import Any, cast

import numpy as np
from numpy.random import Generator

from nnstudio.core.arrays import Floats
from nnstudio.core.dataset import Series
from nnstudio.core.engine import Verdict
from nnstudio.core.formulas import number
from nnstudio.core.messages import InputError, Message, Plural, tr
from nnstudio.core.table import Table
from nnstudio.families.layered.defaults import ENOUGH_TO_SPLIT, VALIDATION_SHARE
from nnstudio.families.layered.objective import PatternPass
from nnstudio.families.layered.problems.base import (
    TEST_SHARE,
    Problem,
    Results,
    output_scale,
    standardising,
)
from nnstudio.families.layered.problems.forecast_verdict import filter_summary, with_forecast
from nnstudio.families.layered.scaling import Scale, Scaling
from nnstudio.families.layered.setup import LearningSetup, Preparation
from nnstudio.families.layered.temporal.forecasting import forecast
from nnstudio.families.layered.temporal.objective import Stretch
from nnstudio.files.columns import named_columns
from nnstudio.files.datasets import series_from
from nnstudio.files.roles import Role, series_roles
from nnstudio.files.sheet import Reading
from nnstudio.files.source import Source

_ENOUGH_TO_VALIDATE = 200  # values. In a shorter series, the latest are too precious to hold back


class SeriesProblem(Problem[Series]):
    """Training comes first in time, then any validation, and then any test."""

    def __init__(self, setup: LearningSetup, seed: int) -> None:
        data = self.data = cast(Series, setup.data)
        count = setup.training_count
        tested = count + setup.validation_count
        parts = np.split(np.arange(len(data)), [count, tested])
        self.training_rows, self.validation_rows, self.test_rows = parts
        self.filters = setup.taps == setup.sizes[0]  # it is given the input alone
        self._driven = bool(setup.taps)
        if setup.preparation.scaled:
            self.target_scale = output_scale(data.values[:count], setup.design.output)
            if data.drive is not None:
                self.input_scale = standardising(data.drive[:count])
        self.training = self.scaled(data, slice(count))
        if count < tested:
            self.validation = self._stretch(setup, count, tested)
        if tested < len(data):
            self.test = self._stretch(setup, tested, len(data))

    def _stretch(self, setup: LearningSetup, first: int, end: int) -> Series:
        """It starts from the last values of the part before."""
        lag = max(setup.taps - 1, setup.sizes[0] - setup.taps)
        return self.scaled(self.data, slice(first - lag, end))

    def scaled(self, series: Series, part: slice) -> Series:
        drive = None if series.drive is None else self.input_scale.applied(series.drive[part])
        return Stretch(self.target_scale.applied(series.values[part]), drive=drive)

    @staticmethod
    def suited_preparation(data: Series) -> Preparation:
        return Preparation(
            TEST_SHARE if len(data) >= ENOUGH_TO_SPLIT else 0.0,
            scaled=True,
            validation_share=VALIDATION_SHARE if len(data) >= _ENOUGH_TO_VALIDATE else 0.0,
        )

    @staticmethod
    def variant(data: Series, rng: Generator) -> Series:
        """It keeps the end, so that a test stays a test."""
        return data.part(slice(int(rng.integers(min(len(data) // 3, len(data) - 3) + 1)), None))

    @staticmethod
    def printed_headers(data: Series) -> list[str]:
        return ["t", "y"] if data.drive is None else ["t", "x", "y"]

    def scaling(self, network: Any) -> Scaling:
        """The neuron hears the input's values, and then earlier outputs."""
        driving = self.input_scale.columns(network.taps)
        earlier = self.target_scale.columns(len(network.feedback_weights))
        return Scaling(network, Scale(*np.hstack([driving, earlier])), self.target_scale)

    def results(self, network: Any) -> Results:
        one_step, free = (self._forecast(network, free)[:, None] for free in (False, True))
        return Results(self, one_step, free, network.lag)

    def baseline(self) -> Floats:
        unknown = np.full(self.steps_ahead, np.nan)
        return np.append(unknown, self.data.values[: -self.steps_ahead])[:, None]

    @property
    def ahead_words(self) -> Message:
        """What the forecast from the true past is called."""
        if self.steps_ahead == 1:
            return Message("one step ahead")
        return Plural("{n} step ahead", "{n} steps ahead", self.steps_ahead)

    def summary(self, results: Results) -> Message:
        return filter_summary(results) if self.filters else results.summary()

    def reviewed(self, verdict: Verdict, results: Results, ended: bool) -> Verdict:
        return verdict if self.filters else with_forecast(verdict, results, ended, self._driven)

    def baseline_words(self) -> Message:
        return Message("These scores are for one step ahead. The baseline repeats the last value.")

    def _forecast(self, neuron: Any, free: bool) -> Floats:
        parts = [part for part in (self.training, self.validation, self.test) if part is not None]
        outputs = [forecast(neuron, part, free)[neuron.lag :] for part in parts]
        return self.target_scale.undone(np.concatenate([np.full(neuron.lag, np.nan), *outputs]))

    def ahead(self, neuron: Any, count: int) -> Floats:
        """Rows of a time and a value, after the last sample."""
        values = forecast(neuron, self.scaled(self.data, slice(None)), ahead=count)
        times = self.data.rows(len(self.data) + count)[len(self.data) :, 0]
        return np.column_stack([times, self.target_scale.undone(values)])

    def other_stretch(self, network: Any, source: Source, reading: Reading) -> Series:
        """A file's series, with an input only if the network takes one."""
        sheet, data = source.sheet(reading).upright(), self.data
        roles = list(series_roles(sheet))
        names = {Role.TARGET: data.value_name, Role.INPUT: data.drive_name * bool(network.taps)}
        for role, name in names.items():
            if name and any(sheet.headers):
                roles = [Role.IGNORE if each == role else each for each in roles]
                roles[named_columns(sheet, [name])[0]] = role
        series = series_from(sheet, roles)
        if not network.taps:  # or a network with a context would take it for its own
            series = series.replace(drive=None)
        elif series.drive is None:
            raise InputError("The network needs an input x, but the series has none.")
        return series

    def answers(self, network: Any, source: Source, reading: Reading) -> Table:
        """The file is another stretch of the series, whose first values start the neuron."""
        series = self.other_stretch(network, source, reading)
        network.check_fit(series)
        scaled = self.scaled(series, slice(None))
        outputs = [
            self.target_scale.undone(forecast(network, scaled, free)) for free in (False, True)
        ]
        rows = np.column_stack([series.times, *outputs])
        rows[: network.lag, 1:] = np.nan
        return Table([series.headers[0], self.ahead_words.translated(), tr("running free")], rows)

    def pattern_words(self, pattern: PatternPass) -> str:
        name = html.escape(self.data.index_name or "t")
        return f"{name} = {number(self.data.times[pattern.row])}:"
