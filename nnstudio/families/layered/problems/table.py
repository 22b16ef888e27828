"""A table of patterns, split at random and scaled."""

from functools import cached_property
from typing import cast

import numpy as np
from numpy.random import Generator

from nnstudio.core.activations import ACTIVATIONS
from nnstudio.core.arrays import Floats, Integers
from nnstudio.core.dataset import Dataset, columns_of
from nnstudio.core.messages import Message, tr
from nnstudio.core.similar import similar_numbers
from nnstudio.core.table import Table
from nnstudio.families.layered.arithmetic import vector_text
from nnstudio.families.layered.defaults import ENOUGH_TO_SPLIT
from nnstudio.families.layered.network import LayeredNetwork
from nnstudio.families.layered.objective import SPLIT_STREAM, PatternPass
from nnstudio.families.layered.problems.base import (
    TEST_SHARE,
    Problem,
    Results,
    chosen_classes,
    output_scale,
    standardising,
)
from nnstudio.families.layered.scaling import Scale
from nnstudio.families.layered.setup import LearningSetup, Preparation
from nnstudio.files.columns import inputs_for
from nnstudio.files.datasets import data_sheet
from nnstudio.files.sheet import Reading
from nnstudio.files.source import Source

_BY_HAND = 8  # rows of data


_SAMPLE = 0.8


class TableProblem(Problem[Dataset]):
    def __init__(self, setup: LearningSetup, seed: int) -> None:
        data = cast(Dataset, setup.data)
        scaled, output = setup.preparation.scaled, setup.design.output
        self.training_rows, self.test_rows = _split(data, setup.training_count, seed)
        data = self.data = data.filled_from(self.training_rows)
        if scaled:
            self.input_scale = standardising(data.inputs[self.training_rows])
        if setup.recodes_classes:
            self.target_scale = _class_scale(data.off, output)
        elif scaled:
            self.target_scale = output_scale(data.targets[self.training_rows], output)
        self.training = self._part(self.training_rows)
        if len(self.test_rows):
            self.test = self._part(self.test_rows)

    def _part(self, rows: Integers) -> Dataset:
        inputs, targets = self.data.inputs[rows], self.data.targets[rows]
        return Dataset(self.input_scale.applied(inputs), self.target_scale.applied(targets))

    @staticmethod
    def suited_preparation(data: Dataset) -> Preparation:
        measured = not np.isin(data.inputs, (-1, 0, 1)).all() or not data.binary
        split = len(data) >= ENOUGH_TO_SPLIT and (measured or len(data) > 256)
        return Preparation(TEST_SHARE if split else 0.0, scaled=measured)

    @staticmethod
    def variant(data: Dataset, rng: Generator) -> Dataset:
        """A sample of a long table. A short one gets new numbers, and so loses its name."""
        if len(data) > _BY_HAND:
            rows = rng.permutation(len(data))[: round(_SAMPLE * len(data))]
            return data.with_rows(data.rows()[rows])
        inputs, targets = data.inputs, data.targets
        if np.isin(inputs, (-1, 0, 1)).all():
            inputs = rng.permutation(inputs)
        else:
            inputs = (
                similar_numbers(inputs, rng)
                if inputs.min() < 0
                else np.abs(similar_numbers(inputs, rng))
            )
        if data.binary and targets.shape[1] == 1 and len(data) > 1:
            on = rng.permutation(len(data)) < rng.integers(1, len(data))
            targets = np.where(on, 1, data.off)
        return data.replace(inputs=inputs, targets=rng.permutation(targets), name="")

    @staticmethod
    def printed_headers(data: Dataset) -> list[str]:
        return data.headers

    @cached_property
    def input_means(self) -> Floats:
        return self.data.inputs[self.training_rows].mean(axis=0)

    @cached_property
    def input_ranges(self) -> tuple[Floats, Floats]:
        inputs = self.data.inputs[self.training_rows]
        return inputs.min(axis=0), inputs.max(axis=0)

    def outputs(self, network: LayeredNetwork, inputs: Floats) -> Floats:
        """From inputs in the user's units to outputs in them."""
        return self.scaling(network).answer(inputs)

    def results(self, network: LayeredNetwork) -> Results:
        return Results(self, self.outputs(network, self.data.inputs))

    def answers(self, network: LayeredNetwork, source: Source, reading: Reading) -> Table:
        return self.answer_table(self.outputs(network, read_rows(self.data, source, reading)))

    def answer_table(self, outputs: Floats) -> Table:
        data = self.data
        if data.labels is None:
            return Table(data.target_labels, outputs)
        unnamed = outputs.shape[1] == 1 and not data.classes
        names = (data.off, 1.0) if unnamed else data.class_labels
        chosen = zip(chosen_classes(outputs, data.off), outputs.tolist(), strict=True)
        return Table(["class", *data.target_labels], [[names[k], *row] for k, row in chosen])

    def pattern_words(self, pattern: PatternPass) -> str:
        row = tr("Row {row} of the data:", row=self.training_rows[pattern.row] + 1)
        return f"{row} <i>x</i> = {vector_text(pattern.outputs[0])},"


def read_rows(data: Dataset, source: Source, reading: Reading) -> Floats:
    """New rows, coded as the inputs of the data are."""
    return columns_of(inputs_for(data, data_sheet(source, reading)), Message("Inputs"))


def _split(data: Dataset, count: int, seed: int) -> tuple[Integers, Integers]:
    """Rows for training and for the test, with each class in both in proportion."""
    order = np.random.default_rng([seed, SPLIT_STREAM]).permutation(len(data))
    if data.labels is not None:
        order = order[np.argsort(data.labels[order], kind="stable")]
    tested, size = np.zeros(len(data), dtype=bool), len(data) - count
    tested[order[((np.arange(size) + 0.5) * len(data) / max(size, 1)).astype(int)]] = True
    return np.flatnonzero(~tested), np.flatnonzero(tested)


def _class_scale(off: float, output: str) -> Scale:
    low = ACTIVATIONS[output].low
    unit = (1 - off) / (1 - (off if np.isinf(low) else low))
    return Scale(1 - unit, unit)
