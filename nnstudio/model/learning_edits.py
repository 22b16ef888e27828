"""Edits of the Learning workspace: pure functions from one setup to the next."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from nnstudio.model.arrays import Floats, with_entry
from nnstudio.model.dataset import Dataset, Series
from nnstudio.model.dynamic_neuron import Delays
from nnstudio.model.layered import LayeredNetwork, Layers, layer_tables, random_weights
from nnstudio.model.learning_setup import LearningSetup, PinnedRun, Preparation, Source
from nnstudio.model.messages import InputError
from nnstudio.model.trainers import Backprop, DynamicRule, Stop, WidrowHoff

MAX_PINNED = 6
_ENOUGH_TO_SPLIT = 40  # patterns


def suited_setup(data: Dataset | Series, widrow_hoff: bool = False) -> LearningSetup:
    """Settings that learn this data at the first try."""
    split = 0.25 if len(data) >= _ENOUGH_TO_SPLIT else 0.0
    epochs = 5000 if not split else 300 if len(data) <= 1000 else 100 if len(data) <= 10_000 else 30
    if isinstance(data, Series):
        delays = Delays(feedback_delays=max(1, min(9, len(data) // 8)))
        preparation = Preparation(split, scaled=True)
        stop = Stop(None, min(epochs, 300))
        return LearningSetup(data, delays, DynamicRule(), None, preparation, stop, None)

    inputs, outputs = data.inputs.shape[1], data.targets.shape[1]
    measured = not np.isin(data.inputs, (-1, 0, 1)).all() or not data.binary
    preparation = Preparation(split if measured or len(data) > 256 else 0.0, scaled=measured)
    trainer: Backprop | WidrowHoff
    if widrow_hoff:
        design = Layers((), output="stochastic" if data.binary else "linear")
        steady = 1 if data.binary and len(data) < _ENOUGH_TO_SPLIT else 0.1 if data.binary else 0.02
        trainer = WidrowHoff(_round(steady / max(2, inputs)))
    else:
        hidden = 5 if len(data) <= 4 and inputs <= 2 else min(32, max(8, 2 * inputs, outputs))
        if data.binary:
            one_hot = outputs > 1 and data.labels is not None
            design = Layers((hidden,), output="softmax" if one_hot else "logistic")
            rate = 0.2 if len(data) <= 4 else 0.1 if len(data) < _ENOUGH_TO_SPLIT else 0.02
            trainer = Backprop(_round(min(rate, 2 / inputs)), loss="cross-entropy")
        else:
            design = Layers((hidden,), output="linear")
            trainer = Backprop(_round(min(0.02, 0.1 / inputs)))
    return LearningSetup(data, design, trainer, None, preparation, Stop(0.01, epochs), None)


def with_data(
    setup: LearningSetup, data: Dataset | Series, source: Source | None = None
) -> LearningSetup:
    """Other data, with settings that suit it."""
    suited = suited_setup(data, isinstance(setup.trainer, WidrowHoff))
    return suited.replace(source=source, restarts=setup.restarts)


def with_edited_data(
    setup: LearningSetup, data: Dataset | Series, source: Source | None = None
) -> LearningSetup:
    """The same task with changed numbers. The settings stay, if they still can."""
    try:
        return setup.replace(data=data, source=source)
    except InputError:
        if not isinstance(setup.trainer, Backprop):
            raise
        # Targets that are no longer classes rule out softmax and cross-entropy.
        output = "logistic" if setup.design.output == "softmax" else setup.design.output
        return setup.replace(
            data=data,
            source=source,
            design=setup.design.replace(output=output),
            trainer=setup.trainer.replace(loss="squared"),
        )


def with_rows(setup: LearningSetup, rows: Floats) -> LearningSetup:
    """The table with other rows, each holding its inputs and then its targets."""
    data, inputs = _table(setup), setup.sizes[0]
    return with_edited_data(setup, data.replace(inputs=rows[:, :inputs], targets=rows[:, inputs:]))


def rows_of(data: Dataset) -> Floats:
    return np.hstack([data.inputs, data.targets])


def with_cell(setup: LearningSetup, row: int, column: int, value: float) -> LearningSetup:
    """One number of the data changed. A series has the columns time, input if any, and value."""
    data = setup.data
    if isinstance(data, Dataset):
        return with_rows(setup, with_entry(rows_of(data), (row, column), value))
    field = (
        ("index", "values")[column] if data.drive is None else ("index", "drive", "values")[column]
    )
    numbers = data.times if field == "index" else getattr(data, field)
    return with_edited_data(setup, data.replace(**{field: with_entry(numbers, row, value)}))


def add_pattern(setup: LearningSetup, inputs: ArrayLike, targets: ArrayLike) -> LearningSetup:
    return with_rows(setup, np.vstack([rows_of(_table(setup)), np.append(inputs, targets)]))


def add_point(setup: LearningSetup, inputs: ArrayLike, label: int) -> LearningSetup:
    """A new pattern of the class `label`."""
    data, outputs = _table(setup), setup.sizes[-1]
    on = np.arange(outputs) == label if outputs > 1 else [label == 1]
    return add_pattern(setup, inputs, np.where(on, 1.0, data.off))


def remove_patterns(setup: LearningSetup, rows: Sequence[int]) -> LearningSetup:
    return with_rows(setup, np.delete(rows_of(_table(setup)), list(rows), axis=0))


def with_columns(setup: LearningSetup, inputs: int, outputs: int) -> LearningSetup:
    """So many inputs and outputs. New columns hold zeros."""
    data = _table(setup)

    def fitted(table: Floats, columns: int) -> Floats:
        return np.pad(table[:, :columns], ((0, 0), (0, max(0, columns - table.shape[1]))))

    changes: dict[str, object] = {}
    if inputs != setup.sizes[0]:
        changes.update(inputs=fitted(data.inputs, inputs), input_names=())
    if outputs != setup.sizes[-1]:
        changes.update(targets=fitted(data.targets, outputs), target_names=(), classes=())
    return with_edited_data(setup, data.replace(**changes))


def with_hidden(setup: LearningSetup, sizes: Sequence[int], seed: int = 0) -> LearningSetup:
    """Other hidden layers. Typed weights stay while the number of layers does."""
    edited = setup.replace(design=setup.design.replace(hidden_sizes=tuple(sizes)))
    if setup.start is None or len(edited.sizes) != len(setup.sizes):
        return edited
    start = random_weights(edited.sizes, edited.design.spread, seed)
    tables = layer_tables(setup.start, setup.sizes), layer_tables(start, edited.sizes)
    for old, new in zip(*tables, strict=True):
        rows, columns = min(len(old), len(new)), min(old.shape[1], new.shape[1]) - 1
        new[:rows, :columns], new[:rows, -1] = old[:rows, :columns], old[:rows, -1]
    return edited.replace(start=start)


def with_weights(setup: LearningSetup, present: Floats, changes: dict[int, float]) -> LearningSetup:
    """Start from the `present` weights, some of them changed."""
    return setup.replace(start=with_entry(present, list(changes), list(changes.values())))


def with_network(setup: LearningSetup, network: LayeredNetwork) -> LearningSetup:
    """Start from exactly this network."""
    design = Layers(
        network.sizes[1:-1], network.hidden, network.output, network.gain, network.bias_mode
    )
    return setup.replace(design=design, start=network.flat)


def pin(setup: LearningSetup, run: PinnedRun) -> LearningSetup:
    return setup.replace(pinned=(*setup.pinned, run)[-MAX_PINNED:])


def _table(setup: LearningSetup) -> Dataset:
    if not isinstance(setup.data, Dataset):
        raise InputError("This edit needs a table of patterns, not a series.")
    return setup.data


def _round(rate: float) -> float:
    return float(f"{rate:.1g}")
