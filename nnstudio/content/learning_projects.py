"""Ready projects for the Learning workspace."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from nnstudio.content.datasets import BUILT_IN, built_in_data, built_in_entry
from nnstudio.core.dataset import Dataset
from nnstudio.core.messages import Message
from nnstudio.families.layered.dynamic_neuron import Delays
from nnstudio.families.layered.edits import (
    is_adaline,
    with_data,
    with_edited_data,
    with_network,
    with_suited_method,
)
from nnstudio.families.layered.methods import METHODS, method_of
from nnstudio.families.layered.network import LayeredNetwork
from nnstudio.families.layered.setup import DataOrigin, LearningSetup, Preparation
from nnstudio.families.layered.stop import Stop
from nnstudio.families.layered.temporal.designs import TemporalDesign
from nnstudio.families.layered.trainers import Backprop, DynamicRule, WidrowHoff
from nnstudio.project.layout import Layout
from nnstudio.project.project import Project


def with_built_in(setup: LearningSetup, key: str) -> LearningSetup:
    """Built-in data, with settings that suit it."""
    edited = with_data(setup, built_in_data(key), _origin(key))
    if method_of(edited).own_preparation(edited.data):
        return edited
    design, preparation, stop = edited.design, edited.preparation, edited.stop
    # Generated numbers suit the neurons as they are. The defaults in time count on scaling.
    if BUILT_IN[key].credit is None and not isinstance(design, TemporalDesign):
        preparation = preparation.replace(scaled=False)
        # A perceptron's table of epochs should stay whole, and Adaline is soon at its minimum.
        if not (edited.trainer.counts_mistakes or (is_adaline(edited) and edited.data.binary)):
            stop = stop.replace(epochs=max(2000, stop.epochs or 0))
    if key == "sunspots":
        preparation = preparation.replace(until=1920)
    elif key == "plant" and isinstance(design, Delays):
        design = design.replace(feedback_delays=2, output="tanh")
    elif key == "spirals" and edited.trainer.backpropagates:
        design = design.replace(hidden_sizes=(12, 12))
    return edited.replace(design=design, preparation=preparation, stop=stop)


def with_source(setup: LearningSetup, source: DataOrigin) -> LearningSetup:
    """The same built-in data, made again with another count or noise."""
    source = _origin(source.key, source.count, source.noise)
    return with_edited_data(setup, built_in_data(source.key, source.count, source.noise), source)


def _origin(key: str, count: int | None = None, noise: float | None = None) -> DataOrigin:
    entry = built_in_entry(key)
    if entry.count is None:
        return DataOrigin(key)
    return DataOrigin(
        key, entry.count if count is None else count, entry.noise if noise is None else noise
    )


def with_method(
    setup: LearningSetup, method: str, earlier: Sequence[LearningSetup] = (), seed: int = 0
) -> LearningSetup:
    """Another kind of learning, on the latest data that it can learn from.

    Where one of the `earlier` setups, latest first, had this method and that data, it comes back.
    So does the user's own data, if it gave way to an example that the present method can learn.
    """
    kind = METHODS[method]
    usable = [each for each in (setup, *earlier) if kind.can_learn(each.data)]
    setup = usable[0] if usable else setup
    for each in usable:
        displaced = setup.source and not (each.source or method_of(setup).can_learn(each.data))
        if method_of(each) is kind and (each.data == setup.data or displaced):
            return each
    if not usable:
        setup = with_built_in(setup, kind.first_data)
        if method_of(setup) is kind:
            return setup
    return with_suited_method(setup, kind, seed)


def built_in(key: str, method: str = "backprop") -> LearningSetup:
    return with_built_in(with_method(LearningSetup(), method), key)


def _recipe(key: str, network: LayeredNetwork, rate: float, epochs: int) -> LearningSetup:
    setup = built_in(key).replace(
        trainer=Backprop(rate, None), preparation=Preparation(), stop=Stop(0.01, epochs)
    )
    return with_network(setup, network)


def xor_recipe(rate: float = 2, times: float = 1) -> LearningSetup:
    """2-2-1 logistic neurons and the full batch, from fixed weights multiplied by `times`."""
    weights: Any = [[[0.5, -0.4], [-0.6, 0.7]], [[0.8, 0.9]]], [[0.1, 0.2], [-0.3]]
    network = LayeredNetwork(weights[0], weights[1], "logistic", "logistic")
    return _recipe("xor", network.with_flat(times * network.flat), rate, 3000)


def curve_recipe(trapped: bool = True) -> LearningSetup:
    """1-2-1 neurons that end in a true local minimum or, from other weights, fit the curve."""
    weights: Any = [[[-2], [1]], [[-1, 1]]], [[0, 1], [-1]]
    if not trapped:
        weights = [[[-1], [-1]], [[1, -1]]], [[1, 0], [0]]
    return _recipe("curve", LayeredNetwork(*weights), 0.01, 100_000)


def by_hand() -> LearningSetup:
    """Matt Mazur's worked example: one pattern through a 2-2-2 network with frozen biases."""
    weights: Any = [[[0.15, 0.2], [0.25, 0.3]], [[0.4, 0.45], [0.5, 0.55]]], [0.35, 0.6]
    network = LayeredNetwork(weights[0], weights[1], "logistic", "logistic", bias_mode="frozen")
    data = Dataset(np.array([[0.05, 0.1]]), np.array([[0.01, 0.99]]))
    setup = LearningSetup(data, trainer=Backprop(0.5), stop=Stop(1e-4, 10_000), source=None)
    return with_network(setup, network)


def encoder(biases: bool = True) -> LearningSetup:
    setup = built_in("encoder-4")
    design = setup.design.replace(
        hidden_sizes=(2,),
        hidden="logistic",
        output="logistic",
        bias_mode="trained" if biases else "off",
    )
    return setup.replace(design=design, trainer=Backprop(1.0, momentum=0.5), stop=Stop())


def spirals() -> LearningSetup:
    trainer = Backprop(0.01, momentum=0.3, loss="cross-entropy")
    return built_in("spirals").replace(trainer=trainer, stop=Stop(1, 3000))


def stochastic_and() -> LearningSetup:
    """From round weights and in the table's order, so that a step is easy to repeat by hand."""
    setup = built_in("and", "widrow-hoff")
    return setup.replace(
        trainer=WidrowHoff(0.25, shuffle=False), start=np.array([0.5, -0.3, 0.1]), stop=Stop()
    )


def probabilities() -> LearningSetup:
    setup = built_in("three-to-one", "widrow-hoff")
    design = setup.design.replace(bias_mode="off")
    return setup.replace(design=design, trainer=WidrowHoff(0.002), stop=Stop(None, 1000))


def adaline() -> LearningSetup:
    setup = built_in("blobs", "widrow-hoff")
    return setup.replace(
        design=setup.design.replace(output="linear"), trainer=WidrowHoff(0.002, None)
    )


def noisy_plant(rule: str = "recurrent") -> LearningSetup:
    setup = with_source(built_in("plant"), DataOrigin("plant", 1000, 0.2))
    return setup.replace(trainer=DynamicRule(0.002, rule=rule))


def by_method(key: str, method: str) -> LearningSetup:
    """Built-in data, with the trainer that this method prefers for it."""
    return with_suited_method(with_built_in(LearningSetup(), key), METHODS[method])


@dataclass(frozen=True)
class Ready:
    label: Message
    setup: Callable[[], LearningSetup]
    speed: float | None = 100.0  # epochs a second

    def project(self) -> Project:
        return Project(learning=self.setup(), workspace="learning", layout=Layout(speed=self.speed))


READY = {
    "by-hand": Ready(Message("Backpropagation by hand"), by_hand, 30),
    "xor": Ready(Message("XOR, solved"), xor_recipe),
    "slow": Ready(Message("XOR at too small a rate"), partial(xor_recipe, 0.02), 1000),
    "unstable": Ready(Message("XOR at too large a rate"), partial(xor_recipe, 30), 1000),
    "paralysed": Ready(Message("XOR, paralysed"), partial(xor_recipe, 2, 20), 1000),
    "local-minimum": Ready(Message("A local minimum"), curve_recipe, 20_000),
    "encoder": Ready(Message("A 4-2-4 encoder"), encoder),
    "spirals": Ready(Message("Two spirals"), spirals, 200),
    "iris": Ready(Message("Fisher's iris"), partial(built_in, "iris")),
    "digits": Ready(Message("Handwritten digits"), partial(built_in, "digits"), 30),
    "stochastic-and": Ready(Message("A stochastic neuron learns AND"), stochastic_and),
    "probabilities": Ready(Message("A stochastic neuron learns a probability"), probabilities),
    "adaline": Ready(Message("Adaline and its largest rate"), adaline, 10),
    "sunspots": Ready(Message("Forecasting sunspots"), partial(built_in, "sunspots"), 30),
    "plant": Ready(Message("Identifying a noisy plant"), noisy_plant, 30),
    "mackey-glass": Ready(
        Message("A window network forecasts chaos"), partial(built_in, "mackey-glass", "window"), 10
    ),
    "elman": Ready(
        Message("An Elman network identifies a plant"), partial(built_in, "plant", "elman"), 10
    ),
    "noise-cancelling": Ready(
        Message("Cancelling noise"), partial(built_in, "noisy-signal", "lms"), 3
    ),
    "autoencoder": Ready(
        Message("An autoencoder compresses a picture"),
        partial(by_method, "lighthouse", "autoencoder"),
    ),
    "oja": Ready(Message("Oja's rule finds an axis"), partial(by_method, "cloud", "hebbian"), 5),
    "sanger": Ready(
        Message("Sanger's rule compresses a picture"),
        partial(by_method, "lighthouse", "hebbian"),
        500,
    ),
}
