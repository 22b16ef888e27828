"""One pattern and a few round weights, for Practice."""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from nnstudio.core.answers import BY_HAND
from nnstudio.core.blocks import Block, Words
from nnstudio.core.dataset import Dataset
from nnstudio.core.grids import exact
from nnstudio.core.messages import Message, tr
from nnstudio.core.questions import Practice
from nnstudio.families.layered.first_network import first_network
from nnstudio.families.layered.network import Layers, weight_count
from nnstudio.families.layered.setup import LearningSetup
from nnstudio.families.layered.trainers import Backprop, Perceptron, WidrowHoff
from nnstudio.families.layered.words import layer_grids

_WEIGHTS = np.array([-10, -8, -6, -5, -4, -2, 2, 4, 5, 6, 8, 10]) / 10


def one_pattern(rng: Generator, design: Layers, trainer: object, target: float) -> LearningSetup:
    data = Dataset(rng.choice([-1, -0.5, 0.5, 1, 2], (1, 2), replace=False), np.array([[target]]))
    start = rng.choice(_WEIGHTS, weight_count(design.sizes(data)))
    return LearningSetup(data, design, trainer, start, source=None)  # type: ignore[arg-type]


def _perceptron(rng: Generator) -> LearningSetup:
    trainer = Perceptron(rate=rng.choice([0.5, 1]))
    return one_pattern(rng, Layers((), output="step"), trainer, rng.choice([0, 1]))


def _adaline(rng: Generator) -> LearningSetup:
    trainer = WidrowHoff(rate=rng.choice([0.1, 0.2]))
    return one_pattern(rng, Layers((), output="linear"), trainer, rng.choice([-2, -0.5, 0.5, 2]))


def _delta_rule(rng: Generator) -> LearningSetup:
    return one_pattern(rng, Layers(()), Backprop(rate=rng.choice([0.5, 1])), rng.choice([0, 1]))


def _backpropagation(rng: Generator) -> LearningSetup:
    """Drawn so that sending δ back through the new weights, the usual slip, is not passed."""
    while True:
        setup = one_pattern(rng, Layers((2,), "logistic"), Backprop(rate=2), rng.choice([0, 1]))
        assert setup.start is not None and isinstance(setup.data, Dataset)
        x, target = np.append(setup.data.inputs[0], 1), setup.data.targets[0, 0]
        hidden = 1 / (1 + np.exp(-setup.start[:6].reshape(2, 3) @ x))
        y = 1 / (1 + np.exp(-setup.start[6:] @ np.append(hidden, 1)))
        step = 2 * (y - target) * y * (1 - y)
        if step**2 * (hidden**2 * (1 - hidden)).max() * np.abs(x).max() > 1.5 * BY_HAND:
            return setup


def _stated(setup: LearningSetup, seed: int, rule: str) -> Sequence[Block]:
    assert setup.trainer.rate is not None
    shared = tr(
        "A bias b is the weight of a constant input 1. The learning rate is η = {rate}.",
        rate=exact(setup.trainer.rate),
    )
    weights = layer_grids(setup, first_network(setup, seed).flat, tr("First weights"))
    return Words(f"{rule} {shared}"), *weights


def _perceptron_rule(setup: LearningSetup, seed: int) -> Sequence[Block]:
    rule = tr(
        "The neuron gives y = 1 if u = Σ w·x + b is 0 or more, and otherwise 0. Each weight "
        "changes by Δw = η (d − y) x."
    )
    return _stated(setup, seed, rule)


def _adaline_rule(setup: LearningSetup, seed: int) -> Sequence[Block]:
    rule = tr("The neuron gives y = u = Σ w·x + b. Each weight changes by Δw = η (d − y) x.")
    return _stated(setup, seed, rule)


def _gradient_rule(setup: LearningSetup, seed: int) -> Sequence[Block]:
    rule = tr(
        "Each neuron gives y = 1 / (1 + exp(−u)), where u = Σ w·x + b. The output has δ = (y − d) "
        "y (1 − y), and each weight changes by Δw = −η δ x, where x is the input that it "
        "multiplies."
    )
    if len(setup.sizes) > 2:
        rule += " " + tr(
            "A hidden neuron has δ = y (1 − y) w δ′, where w is its old weight to the output, and "
            "δ′ is the output's."
        )
    return _stated(setup, seed, rule)


UPDATES = (
    Practice(Message("Perceptron: one update"), _perceptron, _perceptron_rule),
    Practice(Message("Adaline: one update"), _adaline, _adaline_rule),
    Practice(Message("A logistic neuron: one update"), _delta_rule, _gradient_rule),
    Practice(Message("Backpropagation: one update"), _backpropagation, _gradient_rule),
)
