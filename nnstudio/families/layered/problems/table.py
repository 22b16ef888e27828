"""A table of patterns, split at random and scaled."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, cast

import numpy as np
from numpy.random import Generator

from nnstudio.core.activations import ACTIVATIONS
from nnstudio.core.arrays import Floats, Integers
from nnstudio.core.dataset import Data, Dataset
from nnstudio.core.messages import InputError, Message, tr
from nnstudio.core.similar import similar_numbers
from nnstudio.core.table import Table
from nnstudio.families.layered.arithmetic import vector_text
from nnstudio.families.layered.defaults import (
    ENOUGH_TO_SPLIT,
    ENOUGH_TO_VALIDATE,
    VALIDATION_SHARE,
    classes_interleave,
)
from nnstudio.families.layered.layer_objective import inspecting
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
from nnstudio.files.columns import InputColumn, input_columns, read_rows
from nnstudio.files.sheet import Reading
from nnstudio.files.source import Source

_BY_HAND = 8  # rows of data


_SAMPLE = 0.8


class TableProblem(Problem[Dataset]):
    def __init__(self, setup: LearningSetup, seed: int) -> None:
        data = cast(Dataset, setup.examples)
        others, self.test_rows = split_off_test(setup.data, setup.preparation, seed)
        rest, self.validation_rows = _split(others, setup.validation_count)
        self.training_rows = np.sort(rest)
        self.data = data.filled_from(self.training_rows)
        self._choose_scales(setup)
        self.training = self._part(self.training_rows)
        if len(self.validation_rows):
            self.validation = self._part(self.validation_rows)
        if len(self.test_rows):
            self.test = self._part(self.test_rows)

    def _choose_scales(self, setup: LearningSetup) -> None:
        data, scaled, output = self.data, setup.preparation.scaled, setup.design.output
        if scaled:
            self.input_scale = standardising(data.inputs[self.training_rows])
        if setup.recodes_classes:
            self.target_scale = _class_scale(data.off, output)
        elif scaled:
            self.target_scale = output_scale(data.targets[self.training_rows], output)

    def _part(self, rows: Integers) -> Dataset:
        inputs, targets = self.data.inputs[rows], self.data.targets[rows]
        return Dataset(self.input_scale.applied(inputs), self.target_scale.applied(targets))

    @staticmethod
    def suited_preparation(data: Dataset) -> Preparation:
        measured = not np.isin(data.inputs, (-1, 0, 1)).all() or not data.binary
        split = len(data) >= ENOUGH_TO_SPLIT and (measured or len(data) > 256)
        # Interleaved classes are learnt long after the validation error has begun to rise.
        enough = split and len(data) >= ENOUGH_TO_VALIDATE
        validated = VALIDATION_SHARE if enough and not classes_interleave(data) else 0.0
        return Preparation(
            TEST_SHARE if split else 0.0, scaled=measured, validation_share=validated
        )

    @staticmethod
    def variant(data: Dataset, rng: Generator) -> Dataset:
        """A sample of a long table. A short one gets new numbers, and so loses its name."""
        if data.tiling:
            raise InputError("A picture cannot be varied. Vary the first weights.")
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

    @property
    def fills(self) -> dict[int, float]:
        return self.data.fills

    def input_columns(self, setup: LearningSetup) -> list[InputColumn]:
        return input_columns(self.data)

    def outputs(self, network: LayeredNetwork, inputs: Floats) -> Floats:
        """From inputs in the user's units to outputs in them."""
        return self.scaling(network).answer(inputs)

    def results(self, network: LayeredNetwork) -> Results:
        outputs = self.outputs(network, self.data.inputs)
        return Results(self, outputs, chosen=self.classes(network, self.data.inputs, outputs))

    def classes(self, network: LayeredNetwork, inputs: Floats, outputs: Floats) -> Integers:
        """Of several threshold neurons none may fire, or two, so the largest sum decides."""
        if outputs.shape[1] > 1 and ACTIVATIONS[network.output].has_ties:
            outputs = inspecting(network, self.input_scale.applied(inputs)).last_layer("fields")
        return chosen_classes(outputs, self.data.off)

    def baseline(self) -> Floats:
        data = self.data
        targets = data.targets[self.training_rows]
        if data.labels is not None:
            labels = data.labels[self.training_rows]
            answer = targets[np.argmax(labels == np.bincount(labels).argmax())]
        else:
            answer = targets.mean(axis=0)
        return np.broadcast_to(answer, data.targets.shape)

    def baseline_words(self) -> Message:
        if self.data.binary:
            return Message("The baseline always gives the commonest answer of the training part.")
        return Message("The baseline always answers the mean of the training part.")

    def answers(self, network: LayeredNetwork, source: Source, reading: Reading) -> Table:
        rows = read_rows(self.data, source, reading)
        outputs = self.outputs(network, rows)
        return self.answer_table(outputs, self.classes(network, rows, outputs))

    def answer_table(self, outputs: Floats, classes: Integers) -> Table:
        data = self.data
        if data.labels is None:
            return Table(data.target_labels, outputs)
        unnamed = outputs.shape[1] == 1 and not data.classes
        names = (data.off, 1.0) if unnamed else data.class_labels
        headers = data.target_labels
        if data.classes and not any(map(str.isalpha, "".join(headers))):  # codes look like data
            headers = tuple(f"output for class {code}" for code in headers)
        return Table(["class", *headers], _ClassRows(names, classes, outputs))

    def pattern_words(self, pattern: PatternPass) -> str:
        row = tr("Row {row} of the data:", row=self.training_rows[pattern.row] + 1)
        return f"{row} <i>x</i> = {vector_text(pattern.outputs[0])},"


class _ClassRows(Sequence[Any]):
    """Each is made when it is read, since making a million would hold the window."""

    def __init__(self, names: Sequence[Any], classes: Integers, outputs: Floats) -> None:
        self._names, self._classes, self._outputs = names, classes, outputs

    def __len__(self) -> int:
        return len(self._classes)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return [self[row] for row in range(len(self))[index]]
        return [self._names[self._classes[index]], *self._outputs[index].tolist()]


def split_off_test(data: Data, preparation: Preparation, seed: int) -> tuple[Integers, Integers]:
    """The other rows in a random order, class by class, and the test rows."""
    own = len(data) - preparation.test_rows
    order = np.random.default_rng([seed, SPLIT_STREAM]).permutation(own)
    if (labels := data.labels) is not None:
        order = order[np.argsort(labels[order], kind="stable")]
    if preparation.test_rows:
        return order, np.arange(own, len(data))
    return _split(order, preparation.test_count(own))


def _split(order: Integers, count: int) -> tuple[Integers, Integers]:
    """The rest in their order, and so many rows taken evenly, which keeps the classes' shares."""
    taken = ((np.arange(count) + 0.5) * len(order) / max(count, 1)).astype(int)
    return np.delete(order, taken), np.sort(order[taken])


def _class_scale(off: float, output: str) -> Scale:
    low = ACTIVATIONS[output].low
    unit = (1 - off) / (1 - (off if np.isinf(low) else low))
    return Scale(1 - unit, unit)
