"""A series, split in time and scaled."""

import html
from typing import cast

import numpy as np
from numpy.random import Generator

from nnstudio.core.arrays import Floats
from nnstudio.core.dataset import Series
from nnstudio.core.formulas import number
from nnstudio.core.messages import Message, tr
from nnstudio.core.table import Table
from nnstudio.families.layered.defaults import ENOUGH_TO_SPLIT
from nnstudio.families.layered.dynamic_neuron import DynamicNeuron
from nnstudio.families.layered.objective import PatternPass
from nnstudio.families.layered.problems.base import (
    TEST_SHARE,
    Problem,
    Results,
    output_scale,
    standardising,
)
from nnstudio.families.layered.scaling import Scale, Scaling
from nnstudio.families.layered.series_objective import forecast
from nnstudio.families.layered.setup import LearningSetup, Preparation
from nnstudio.files.columns import named_columns
from nnstudio.files.datasets import series_from
from nnstudio.files.roles import Role, series_roles
from nnstudio.files.sheet import Reading
from nnstudio.files.source import Source


class _Stretch(Series, frozen=True):
    """Part of a series that has been checked whole, and so may be as short as one value."""

    def _validate(self) -> None:
        pass


class SeriesProblem(Problem[Series]):
    def __init__(self, setup: LearningSetup, seed: int) -> None:
        data = self.data = cast(Series, setup.data)
        count = setup.training_count
        self.training_rows, self.test_rows = np.split(np.arange(len(data)), [count])
        if setup.preparation.scaled:
            self.target_scale = output_scale(data.values[:count], setup.design.output)
            if data.drive is not None:
                self.input_scale = standardising(data.drive[:count])
        self.training = self.scaled(data, slice(count))
        if count < len(data):  # the test starts from the last values of the training part
            lag = max(setup.taps - 1, setup.sizes[0] - setup.taps)
            self.test = self.scaled(data, slice(count - lag, None))

    def scaled(self, series: Series, part: slice) -> Series:
        drive = None if series.drive is None else self.input_scale.applied(series.drive[part])
        return _Stretch(self.target_scale.applied(series.values[part]), drive=drive)

    @staticmethod
    def suited_preparation(data: Series) -> Preparation:
        return Preparation(TEST_SHARE if len(data) >= ENOUGH_TO_SPLIT else 0.0, scaled=True)

    @staticmethod
    def variant(data: Series, rng: Generator) -> Series:
        """It keeps the end, so that a test stays a test."""
        return data.part(slice(int(rng.integers(min(len(data) // 3, len(data) - 3) + 1)), None))

    @staticmethod
    def printed_headers(data: Series) -> list[str]:
        return ["t", "y"] if data.drive is None else ["t", "x", "y"]

    def scaling(self, network: DynamicNeuron) -> Scaling:
        """The neuron hears the input's values, and then earlier outputs."""
        driving = self.input_scale.columns(network.taps)
        earlier = self.target_scale.columns(len(network.feedback_weights))
        return Scaling(network, Scale(*np.hstack([driving, earlier])), self.target_scale)

    def results(self, network: DynamicNeuron) -> Results:
        one_step, free = (self._forecast(network, free)[:, None] for free in (False, True))
        return Results(self, one_step, free, network.lag)

    def baseline(self) -> Floats:
        return np.append(np.nan, self.data.values[:-1])[:, None]

    def baseline_words(self) -> Message:
        return Message("These are one step ahead. The baseline repeats the last value.")

    def _forecast(self, neuron: DynamicNeuron, free: bool) -> Floats:
        parts = [part for part in (self.training, self.test) if part is not None]
        outputs = [forecast(neuron, part, free)[neuron.lag :] for part in parts]
        return self.target_scale.undone(np.concatenate([np.full(neuron.lag, np.nan), *outputs]))

    def ahead(self, neuron: DynamicNeuron, count: int) -> Floats:
        """Rows of a time and a value, after the last sample."""
        values = forecast(neuron, self.scaled(self.data, slice(None)), ahead=count)
        times = self.data.rows(len(self.data) + count)[len(self.data) :, 0]
        return np.column_stack([times, self.target_scale.undone(values)])

    def answers(self, network: DynamicNeuron, source: Source, reading: Reading) -> Table:
        """The file is another stretch of the series, whose first values start the neuron."""
        sheet, data = source.sheet(reading).upright(), self.data
        roles = list(series_roles(sheet))
        names = {Role.TARGET: data.value_name, Role.INPUT: data.drive_name * bool(network.taps)}
        for role, name in names.items():
            if name and any(sheet.headers):
                roles = [Role.IGNORE if each == role else each for each in roles]
                roles[named_columns(sheet, [name])[0]] = role
        series = series_from(sheet, roles)
        network.check_fit(series)
        scaled = self.scaled(series, slice(None))
        outputs = [
            self.target_scale.undone(forecast(network, scaled, free)) for free in (False, True)
        ]
        rows = np.column_stack([series.times, *outputs])
        rows[: network.lag, 1:] = np.nan
        return Table([series.headers[0], tr("one step ahead"), tr("running free")], rows)

    def pattern_words(self, pattern: PatternPass) -> str:
        name = html.escape(self.data.index_name or "t")
        return f"{name} = {number(self.data.times[pattern.row])}:"
