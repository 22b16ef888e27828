"""Edits of the Learning workspace: pure functions from one setup to the next."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from nnstudio.core.arrays import Floats, with_entry
from nnstudio.core.dataset import Data, Dataset, Series
from nnstudio.core.messages import InputError
from nnstudio.core.table import pasted
from nnstudio.core.values import replace_at, same
from nnstudio.families.layered.defaults import suited_patience
from nnstudio.families.layered.judged_data import stand_in, without_test
from nnstudio.families.layered.method import Method
from nnstudio.families.layered.methods import METHODS, method_of
from nnstudio.families.layered.network import (
    LayeredNetwork,
    Layers,
    layer_tables,
    random_weights,
)
from nnstudio.families.layered.own_defaults import own_defaults
from nnstudio.families.layered.problems import problem_type
from nnstudio.families.layered.radial.design import Radial
from nnstudio.families.layered.remedy import Remedy
from nnstudio.families.layered.setup import DataOrigin, LearningSetup, PinnedRun, Preparation
from nnstudio.families.layered.stop import CROSS_ENTROPY_GOAL, Stop
from nnstudio.families.layered.trainers import (
    TRAINERS,
    AnyTrainer,
    DynamicRule,
    Trainer,
    WidrowHoff,
)

MAX_PINNED = 6
_ADALINE_EPOCHS = 300
_ALL_ROWS = Preparation()  # for built-in data, whose settings are the same for every seed
_OF_THE_STEP = {"rate", "batch", "momentum", "reduction", "shuffle"}


def suited_setup(
    data: Data,
    trainer_kind: type[Trainer] | None = None,
    *,
    method: Method | None = None,
    plain: bool = False,
    exact: bool = False,
    seed: int = 0,
    split: Preparation | None = None,
) -> LearningSetup:
    """Settings that learn this data at the first try, by this method and trainer if they can.

    With no trainer named, a table of measurements or of a function gets the one that suits it.
    Unless they are to be `plain`, measured data gets validation, early stopping and weight decay.
    `exact` says that the targets are known to have no noise. No setting depends on the rows that
    the `seed` draws for the test, in the usual split or the given one.
    """
    if method is None or not method.can_learn(data):
        able = [each for each in METHODS.values() if each.can_learn(data)]
        able.sort(key=lambda each: -each.rank)
        method = next((each for each in able if trainer_kind in each.trainers), able[0])
    free = trainer_kind is None and method is METHODS["backprop"]
    known = data if method.own_preparation(data) else without_test(data, split, seed)
    judged, own = stand_in(data, known), None
    if free and isinstance(judged, Dataset) and isinstance(known, Dataset):
        own = own_defaults(judged, known, exact)
    design, trainer, stop = own or method.suited(
        judged, trainer_kind if trainer_kind in method.trainers else None
    )
    preparation = method.own_preparation(data) or method.prepared(
        problem_type(data).suited_preparation(judged), data
    )
    if plain:
        preparation = preparation.replace(validation_share=0.0)
    elif preparation.validation_share:
        trainer = trainer if own else trainer.for_measured(data)
        stop = stop.replace(patience=suited_patience(stop))
    assert isinstance(trainer, AnyTrainer)
    return LearningSetup(data, design, trainer, None, preparation, stop, None)


def with_suited_method(setup: LearningSetup, method: Method, seed: int = 0) -> LearningSetup:
    """Another method on the same data, with settings that suit it."""
    kind = method.trainers[0] if setup.source and not method.own_preparation(setup.data) else None
    plain, split = setup.patience is None, _ALL_ROWS if setup.source else setup.preparation
    suited = suited_setup(setup.data, kind, method=method, plain=plain, seed=seed, split=split)
    preparation = method.prepared(setup.preparation, setup.data)
    if setup.source is None and setup.design.has_centres:  # it may have left scaling out
        preparation = preparation.replace(scaled=suited.preparation.scaled)
    if method.own_preparation(setup.data) or method_of(setup).own_preparation(setup.data):
        test_file = {"test_rows": preparation.test_rows, "test_name": preparation.test_name}
        preparation = suited.preparation.replace(**test_file)
    return suited.replace(preparation=preparation, source=setup.source, restarts=setup.restarts)


def with_trainer(
    setup: LearningSetup, kind: type[Trainer], earlier: Sequence[Trainer] = (), seed: int = 0
) -> LearningSetup:
    """The same network, first weights and data under another trainer of the same method.

    Its own settings are those of the first such trainer in `earlier`, or else suit the data.
    The settings that say what is minimised stay, if the new trainer can take them.
    """
    old, method = setup.trainer, method_of(setup)
    if type(old) is kind:
        return setup
    if kind not in method.trainers:
        raise InputError("This rule does not train this kind of network.")
    stop, data = method.stop_under(setup, kind), setup.data
    if not (setup.source or setup.encodes):
        data = stand_in(data, without_test(data, setup.preparation, seed))
    trainer = next((each for each in earlier if type(each) is kind), None)
    trainer = trainer or method.suited(data, kind)[1]
    if type(trainer) is not kind:  # it cannot learn this data
        raise InputError("This rule does not train this kind of network.")
    shared = (set(old.__struct_fields__) & set(kind.__struct_fields__)) - _OF_THE_STEP
    settings = {name: getattr(old, name) for name in shared}
    design = setup.design
    if old.loss not in kind.losses:
        settings["loss"] = kind.losses[0]
        design = design.replace(output="logistic") if design.output == "softmax" else design
        stop = stop.replace(goal=Stop().goal) if stop.goal == CROSS_ENTROPY_GOAL else stop
    return setup.replace(design=design, trainer=trainer.replace(**settings), stop=stop)


def is_adaline(setup: LearningSetup) -> bool:
    return isinstance(setup.trainer, WidrowHoff) and setup.design.output == "linear"


def as_adaline(setup: LearningSetup) -> LearningSetup:
    """A Widrow-Hoff layer with linear neurons. On classes they never reach a goal, so end soon."""
    design = setup.design.replace(output="linear")
    trainer, stop = setup.trainer.replace(rate=min(0.05, 0.1 / setup.sizes[0])), setup.stop
    if setup.data.binary:
        stop = stop.replace(epochs=min(_ADALINE_EPOCHS, stop.last_epoch))
    return setup.replace(design=design, trainer=trainer, stop=stop)


def _suited_alike(
    setup: LearningSetup, data: Data, plain: bool, seed: int, built_in: bool = False
) -> LearningSetup:
    """By the same method. Between built-in data sets the trainer stays too, if it can."""
    method = method_of(setup)
    if isinstance(data, Series) and not method.can_learn(data):
        return suited_setup(data, DynamicRule if built_in else None, plain=plain)
    kind: type[Trainer] | None = type(setup.trainer)
    if method is METHODS["backprop"] and not (built_in and setup.source):
        kind = method.trainers[0] if built_in else None
    if setup.encodes or not data.targets.size:  # there the data decides which trainer is best
        kind = None
    split = _ALL_ROWS if built_in else None
    suited = partial(suited_setup, data, method=method, plain=plain, seed=seed, split=split)
    try:
        found = suited(kind, exact=plain)
    except InputError:  # too many weights for it, perhaps
        found = suited(method.trainers[0])
    stays_linear = is_adaline(setup) and found.design.output == "stochastic"
    return as_adaline(found) if stays_linear else found


def with_data(
    setup: LearningSetup, data: Data, source: DataOrigin | None = None, seed: int = 0
) -> LearningSetup:
    """Other data, with settings that suit it. Built-in data stays plain, as in the textbook."""
    suited = _suited_alike(setup, data, source is not None, seed, built_in=source is not None)
    return suited.replace(source=source, restarts=setup.restarts)


def with_formula_data(
    setup: LearningSetup, data: Data, plain: bool = True, seed: int = 0
) -> LearningSetup:
    """A corrected truth table keeps the settings that were typed for the last one.

    So does a radial network whose points get other values, such as noisy ones.
    """
    old = setup.data
    if (
        setup.source is None
        and old.binary
        and data.binary
        and same(old.rows()[:, :-1], data.rows()[:, :-1])
    ):
        return with_edited_data(setup, data)
    suited = _suited_alike(setup, data, plain, seed).replace(restarts=setup.restarts)
    if not (
        isinstance(setup.design, Radial)
        and isinstance(suited.design, Radial)
        and type(suited.trainer) is type(setup.trainer)
        and setup.source is None
        and same(_table(setup).inputs[: setup.own_count], _table(suited).inputs)
    ):
        return suited
    split = setup.preparation.replace(test_rows=0, test_name="")
    return suited.replace(
        design=setup.design.replace(biases=suited.design.biases),
        trainer=setup.trainer,
        stop=setup.stop,
        preparation=split,
    )


def with_edited_data(
    setup: LearningSetup, data: Data, source: DataOrigin | None = None, test_change: int = 0
) -> LearningSetup:
    """The same task with changed numbers. The settings stay, if they still can.

    `test_change` is how many rows the part from a test file has gained.
    """
    preparation = setup.preparation
    if test_change and preparation.test_rows:
        preparation = preparation.replace(test_rows=preparation.test_rows + test_change)
    try:
        return setup.replace(data=data, source=source, preparation=preparation)
    except InputError:
        if setup.trainer.loss == "squared":
            raise
        # Targets that are no longer classes rule out softmax and cross-entropy.
        output = "logistic" if setup.design.output == "softmax" else setup.design.output
        return setup.replace(
            data=data,
            source=source,
            preparation=preparation,
            design=setup.design.replace(output=output),
            trainer=setup.trainer.replace(loss="squared"),
        )


def with_rows(setup: LearningSetup, rows: Floats, test_change: int = 0) -> LearningSetup:
    return with_edited_data(setup, setup.data.with_rows(rows), test_change=test_change)


def with_cells(setup: LearningSetup, top: int, left: int, block: ArrayLike) -> LearningSetup:
    """A block of numbers put into the data, which grows downwards to take it."""
    block = np.atleast_2d(block)
    rows = pasted(setup.data.rows(top + len(block)), top, left, block)
    return with_rows(setup, rows, len(rows) - len(setup.data))


def add_row(setup: LearningSetup) -> LearningSetup:
    """It follows on from the last row, or from the last before those of a test file."""
    if setup.preparation.test_rows:
        return _with_own_row(setup, setup.data.rows()[setup.own_count - 1])
    return with_rows(setup, setup.data.rows(len(setup.data) + 1))


def add_pattern(setup: LearningSetup, inputs: ArrayLike, targets: ArrayLike) -> LearningSetup:
    return _with_own_row(setup, np.append(inputs, targets))


def _with_own_row(setup: LearningSetup, row: Floats) -> LearningSetup:
    own, test = np.split(_table(setup).rows(), [setup.own_count])
    return with_rows(setup, np.vstack([own, row, test]))


def add_point(setup: LearningSetup, inputs: ArrayLike, label: int) -> LearningSetup:
    """A new pattern of the class `label`."""
    data, outputs = _table(setup), setup.data.targets.shape[1]
    on = np.arange(outputs) == label if outputs > 1 else [label == 1]
    return add_pattern(setup, inputs, np.where(on, 1.0, data.off))


def remove_patterns(setup: LearningSetup, rows: Sequence[int]) -> LearningSetup:
    kept = np.delete(np.arange(len(setup.data)), list(rows))
    test_change = int((kept >= setup.own_count).sum()) - setup.preparation.test_rows
    return with_rows(setup, setup.data.rows()[kept], test_change)


def with_columns(setup: LearningSetup, inputs: int, outputs: int) -> LearningSetup:
    """So many inputs and outputs. New columns hold zeros."""
    data = _table(setup)

    def fitted(table: Floats, columns: int) -> Floats:
        return np.pad(table[:, :columns], ((0, 0), (0, max(0, columns - table.shape[1]))))

    changes: dict[str, object] = {}
    if inputs != setup.sizes[0]:
        changes.update(inputs=fitted(data.inputs, inputs), input_names=())
    if outputs != data.targets.shape[1]:
        changes.update(targets=fitted(data.targets, outputs), target_names=(), classes=())
    return with_edited_data(setup, data.replace(**changes))


def with_hidden(setup: LearningSetup, sizes: Sequence[int], seed: int = 0) -> LearningSetup:
    """Other hidden layers. Typed weights stay while the number of layers does."""
    setup.design.check_typed(setup.data, 0)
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
    setup.design.check_typed(setup.data, 0)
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
    check_typed(setup, min(changes, default=len(present)))
    return setup.replace(start=with_entry(present, list(changes), list(changes.values())))


def check_typed(setup: LearningSetup, index: int) -> None:
    """Refuse to set a weight that training would not start from."""
    setup.design.check_typed(setup.data, index)
    if setup.trainer.refits:
        raise InputError(
            "This trainer calculates the weights directly. To type them, choose Widrow-Hoff."
        )


def with_network(setup: LearningSetup, network: LayeredNetwork) -> LearningSetup:
    """Start from exactly this network."""
    design = Layers(
        network.sizes[1:-1], network.hidden, network.output, network.gain, network.bias_mode
    )
    return setup.replace(design=design, start=network.flat)


def with_remedy(setup: LearningSetup, remedy: Remedy) -> LearningSetup:
    for path, value in remedy.changes.items():
        if path == "method":
            setup = with_suited_method(setup, METHODS[value])
        elif path == "trainer":
            setup = with_trainer(setup, TRAINERS[value])
        else:
            setup = replace_at(setup, path, value)
    return setup


def pin(setup: LearningSetup, run: PinnedRun) -> LearningSetup:
    return setup.replace(pinned=(*setup.pinned, run)[-MAX_PINNED:])


def _table(setup: LearningSetup) -> Dataset:
    if not isinstance(setup.data, Dataset):
        raise InputError("This edit needs a table of patterns, not a series.")
    return setup.data
