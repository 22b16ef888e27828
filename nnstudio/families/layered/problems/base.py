"""A setup's data, split and scaled for training, and results brought back to its own units."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.random import Generator

from nnstudio.core.activations import ACTIVATIONS
from nnstudio.core.arrays import Floats, Integers
from nnstudio.core.dataset import Dataset, Series
from nnstudio.core.engine import Verdict
from nnstudio.core.messages import Message, Plural
from nnstudio.core.scale import Scale, standardising
from nnstudio.core.table import Table
from nnstudio.families.layered.number_text import number_text
from nnstudio.families.layered.objective import PatternPass
from nnstudio.families.layered.scaling import Scaling
from nnstudio.families.layered.setup import LearningSetup, Preparation
from nnstudio.files.columns import InputColumn
from nnstudio.files.sheet import Reading
from nnstudio.files.source import Source

ROUNDING = 1e-10  # of the targets' range: a smaller error is written as 0
TEST_SHARE = 0.25  # where there is enough data to split
D = TypeVar("D", Dataset, Series)


class Problem(ABC, Generic[D]):
    """`data` is the user's. `training`, `validation` and `test` are what the network sees."""

    data: D
    training: D
    validation: D | None = None
    test: D | None = None
    training_rows: Integers
    validation_rows: Integers = np.arange(0)
    test_rows: Integers
    steps_ahead = 1  # of a series' forecast
    input_scale = target_scale = Scale()

    @abstractmethod
    def __init__(self, setup: LearningSetup, seed: int) -> None: ...

    @staticmethod
    def sources(setup: LearningSetup, seed: int) -> tuple[object, ...]:
        """All that a problem depends on."""
        design = setup.design if isinstance(setup.data, Series) else setup.design.output
        return setup.data, setup.preparation, design, setup.sizes[0], seed

    @staticmethod
    @abstractmethod
    def suited_preparation(data: D) -> Preparation: ...

    @staticmethod
    @abstractmethod
    def variant(data: D, rng: Generator) -> D:
        """Other data of the same kind, for another student."""

    @staticmethod
    @abstractmethod
    def printed_headers(data: D) -> list[str]:
        """The columns of its `rows`, as the formulas name them."""

    @property
    def fills(self) -> dict[int, float]:
        """For each input that has gaps, the number that stands in them."""
        return {}

    def input_columns(self, setup: LearningSetup) -> list[InputColumn]:
        """What a row for the network holds, in the user's terms."""
        names = setup.design.input_names(self.data)
        return [InputColumn(name, index, []) for index, name in enumerate(names)]

    def scaling(self, network: Any) -> Scaling:
        return Scaling(network, self.input_scale, self.target_scale)

    @abstractmethod
    def results(self, network: Any) -> "Results": ...

    def summary(self, results: "Results") -> Message:
        """The scores in a sentence, for the verdict."""
        return results.summary()

    def reviewed(self, verdict: Verdict, results: "Results", ended: bool) -> Verdict:
        """With what the results show of the network's use, which training does not."""
        return verdict

    @abstractmethod
    def baseline(self) -> Floats:
        """Outputs for every row that take no learning, in the user's units."""

    @abstractmethod
    def baseline_words(self) -> Message: ...

    @abstractmethod
    def answers(self, network: Any, source: Source, reading: Reading) -> Table:
        """For the rows of a file, with both in the user's units."""

    @abstractmethod
    def pattern_words(self, pattern: PatternPass) -> str:
        """Where in the user's data a pattern of the training part is, as rich text."""


@dataclass(frozen=True, eq=False)
class Results:
    """A network's answers for every row of the data, in the user's units.

    For a series, `outputs` is one step ahead, and `free` runs free from the start of the training
    part and afresh from the start of the test. Both are NaN before the first prediction.
    """

    problem: Problem[Any]
    outputs: Floats
    free: Floats | None = None
    lag: int = 0  # the rows before the first prediction
    chosen: Integers | None = None  # the classes, where the outputs alone do not tell them

    @property
    def targets(self) -> Floats:
        return self.problem.data.targets

    @property
    def labels(self) -> Integers | None:
        return self.problem.data.labels

    @cached_property
    def answers(self) -> Integers:
        """The class that the network gives each pattern."""
        if self.chosen is not None:
            return self.chosen
        return chosen_classes(self.outputs, self.problem.data.off)

    def rows(self, test: bool) -> Integers:
        return self.problem.test_rows if test else self.problem.training_rows

    def accuracy(self, test: bool = False) -> float | None:
        """The share of patterns answered rightly. None unless the targets are on and off."""
        rows = self.rows(test)
        return self.accuracy_of(rows) if self.problem.data.binary and len(rows) else None

    def accuracy_of(self, rows: Integers) -> float:
        data = self.problem.data
        if data.labels is not None:
            return float((self.answers == data.labels)[rows].mean())
        agree = (self.outputs > (1 + data.off) / 2) == (data.targets == 1)
        return float(agree[rows].all(axis=1).mean())

    def rmse(self, test: bool = False, free: bool = False) -> float | None:
        outputs = self.free if free else self.outputs
        if outputs is None or not len(self.rows(test)):
            return None
        misses = (outputs - self.targets)[self.rows(test)]
        rmse = root_mean_square(misses[~np.isnan(misses)])
        return rmse if np.isfinite(rmse) else None

    def confusion(self, test: bool = False) -> Integers:
        """Counts, with a row for each true class and a column for each answer."""
        return self.confusion_of(self.rows(test))

    def confusion_of(self, rows: Integers) -> Integers:
        assert self.labels is not None
        size = max(2, self.outputs.shape[1])
        pairs = self.labels[rows] * size + self.answers[rows]
        return np.bincount(pairs, minlength=size * size).reshape(size, size)

    def figures(self) -> dict[str, float]:
        """Scores that only this kind of problem has."""
        return {}

    def summary(self) -> Message:
        training, test = self.accuracy(), self.accuracy(test=True)
        if training is not None:
            if test is None:
                return Message("{training:.1%} of the answers are right.", training=training)
            return Message(
                "The answers are {training:.1%} right in training, and {test:.1%} in the test.",
                training=training,
                test=test,
            )
        tested = bool(len(self.rows(True)))
        rounding = ROUNDING * float(np.ptp(self.targets))

        def written(test: bool, free: bool = False) -> str:
            rmse = self.rmse(test, free)
            return "∞" if rmse is None else number_text(rmse * (rmse > rounding), 3)

        if self.free is not None:
            scores = {"step": written(tested), "free": written(tested, free=True)}
            return forecast_scores(scores, tested, self.problem.steps_ahead)
        facts = {"training": written(False), "test": written(True)}
        if tested:
            return Message("RMSE is {training} in training, {test} in the test.", **facts)
        return Message("RMSE is {training}.", **facts)


def forecast_scores(rmse: dict[str, str], tested: bool, steps_ahead: int) -> Message:
    if steps_ahead == 1:
        if tested:
            return Message(
                "RMSE in the test is {step} one step ahead, {free} running free.", **rmse
            )
        return Message("RMSE is {step} one step ahead, {free} running free.", **rmse)
    if tested:
        return Plural(
            "RMSE in the test is {step} for {n} step ahead, {free} running free.",
            "RMSE in the test is {step} for {n} steps ahead, {free} running free.",
            steps_ahead,
            **rmse,
        )
    return Plural(
        "RMSE is {step} for {n} step ahead, {free} running free.",
        "RMSE is {step} for {n} steps ahead, {free} running free.",
        steps_ahead,
        **rmse,
    )


def root_mean_square(values: Floats) -> float:
    largest = float(np.abs(values).max(initial=1e-300))  # the squares themselves might overflow
    if not values.size or not np.isfinite(largest):
        return np.nan
    return largest * float(np.sqrt(np.mean((values / largest) ** 2)))


def chosen_classes(outputs: Floats, off: float) -> Integers:
    if outputs.shape[1] > 1:
        return outputs.argmax(axis=1)
    return (outputs[:, 0] > (1 + off) / 2).astype(np.int64)


def output_scale(values: Floats, output: str) -> Scale:
    """A bounded output gets targets in the middle 80% of its range."""
    kind = ACTIVATIONS[output]
    if np.isinf(kind.low):
        return standardising(values)
    width = min(kind.high, 1.0) - kind.low
    span = np.ptp(values, axis=0)
    unit = np.where(span > 0, span, 1.0) / (0.8 * width)
    return Scale(values.min(axis=0) - (kind.low + 0.1 * width) * unit, unit)
