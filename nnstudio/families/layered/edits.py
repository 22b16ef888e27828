"""Edits of the Learning workspace: pure functions from one setup to the next."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from nnstudio.core.arrays import Floats, with_entry
from nnstudio.core.dataset import Dataset, Series
from nnstudio.core.messages import InputError
from nnstudio.core.table import check_fit
from nnstudio.families.layered.dynamic_neuron import Delays
from nnstudio.families.layered.network import LayeredNetwork, Layers, layer_tables, random_weights
from nnstudio.families.layered.setup import (
    CROSS_ENTROPY_GOAL,
    DataOrigin,
    LearningSetup,
    PinnedRun,
    Preparation,
)
from nnstudio.families.layered.trainers import Backprop, DynamicRule, Stop, WidrowHoff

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
            if _classes_interleave(data):
                design, rate = design.replace(hidden_sizes=(16, 16)), 0.01
                epochs = min(2000, 7 * epochs)
            trainer = Backprop(_round(min(rate, 2 / inputs)), loss="cross-entropy")
        else:
            design = Layers((hidden,), output="linear")
            trainer = Backprop(_round(min(0.02, 0.1 / inputs)))
    stop = Stop(CROSS_ENTROPY_GOAL if data.binary else 0.01, epochs)
    return LearningSetup(data, design, trainer, None, preparation, stop, None)


def _classes_interleave(data: Dataset) -> bool:
    """Whether a point's nearest neighbour tells its class far better than its part of the plane."""
    if data.inputs.shape[1] != 2 or data.labels is None or len(data) < 100:
        return False
    rows = np.random.default_rng(0).permutation(len(data))[:400]
    x, labels = data.inputs[rows], data.labels[rows]
    x = (x - x.min(axis=0)) / (np.ptp(x, axis=0) + 1e-300)
    distances = ((x[:, None] - x) ** 2).sum(axis=2)
    np.fill_diagonal(distances, np.inf)
    counts = np.zeros((4, 4, labels.max() + 1))
    np.add.at(counts, (*(3.999 * x).astype(int).T, labels), 1)
    by_neighbour = (labels[distances.argmin(axis=1)] == labels).mean()
    return bool(by_neighbour > counts.max(axis=2).sum() / len(x) + 0.1)


def with_data(
    setup: LearningSetup, data: Dataset | Series, source: DataOrigin | None = None
) -> LearningSetup:
    """Other data, with settings that suit it."""
    suited = suited_setup(data, isinstance(setup.trainer, WidrowHoff))
    return suited.replace(source=source, restarts=setup.restarts)


def with_edited_data(
    setup: LearningSetup, data: Dataset | Series, source: DataOrigin | None = None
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


def rows_of(data: Dataset | Series) -> Floats:
    """A table's inputs and targets, or a series' times, its input if it has one, and its values."""
    if isinstance(data, Dataset):
        return np.hstack([data.inputs, data.targets])
    return np.column_stack([data.times, *([] if data.drive is None else [data.drive]), data.values])


def with_rows(setup: LearningSetup, rows: Floats) -> LearningSetup:
    data, inputs = setup.data, setup.sizes[0]
    if isinstance(data, Dataset):
        data = data.replace(inputs=rows[:, :inputs], targets=rows[:, inputs:])
    else:
        drive = None if data.drive is None else rows[:, 1]
        data = data.replace(index=rows[:, 0], drive=drive, values=rows[:, -1])
    return with_edited_data(setup, data)


def with_cells(setup: LearningSetup, top: int, left: int, block: ArrayLike) -> LearningSetup:
    """A block of numbers put into the data, which grows downwards to take it."""
    block = np.atleast_2d(block)
    rows = _padded(setup.data, top + len(block))
    check_fit(rows.shape, top, left, block)
    rows[top : top + len(block), left : left + block.shape[1]] = block
    return with_rows(setup, rows)


def add_row(setup: LearningSetup) -> LearningSetup:
    return with_rows(setup, _padded(setup.data, len(setup.data) + 1))


def _padded(data: Dataset | Series, count: int) -> Floats:
    """New rows repeat the last one, but for times, which go on at the last interval."""
    rows = rows_of(data)
    new = np.tile(rows[-1], (max(0, count - len(rows)), 1))
    if isinstance(data, Series):
        new[:, 0] += (rows[-1, 0] - rows[-2, 0]) * np.arange(1, len(new) + 1)
    return np.vstack([rows, new])


def add_pattern(setup: LearningSetup, inputs: ArrayLike, targets: ArrayLike) -> LearningSetup:
    return with_rows(setup, np.vstack([rows_of(_table(setup)), np.append(inputs, targets)]))


def add_point(setup: LearningSetup, inputs: ArrayLike, label: int) -> LearningSetup:
    """A new pattern of the class `label`."""
    data, outputs = _table(setup), setup.sizes[-1]
    on = np.arange(outputs) == label if outputs > 1 else [label == 1]
    return add_pattern(setup, inputs, np.where(on, 1.0, data.off))


def remove_patterns(setup: LearningSetup, rows: Sequence[int]) -> LearningSetup:
    return with_rows(setup, np.delete(rows_of(setup.data), list(rows), axis=0))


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


def remove_neuron(setup: LearningSetup, layer: int, neuron: int) -> LearningSetup:
    """Of a hidden layer, counted from 0. Its last neuron takes the layer with it."""
    sizes = list(setup.sizes[1:-1])
    sizes[layer] -= 1
    edited = with_hidden(setup, [size for size in sizes if size])
    if setup.start is None or not sizes[layer]:
        return edited
    tables = layer_tables(setup.start, setup.sizes)
    tables[layer] = np.delete(tables[layer], neuron, axis=0)
    tables[layer + 1] = np.delete(tables[layer + 1], neuron, axis=1)
    return edited.replace(start=np.concatenate([table.ravel() for table in tables]))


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
