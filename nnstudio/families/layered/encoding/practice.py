"""One pattern and a few round weights under a Hebbian rule, for Practice."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from numpy.random import Generator

from nnstudio.core.blocks import Block, Words
from nnstudio.core.dataset import Dataset
from nnstudio.core.grids import exact
from nnstudio.core.messages import Message, tr
from nnstudio.core.questions import Practice
from nnstudio.families.layered.encoding.designs import Components
from nnstudio.families.layered.first_network import first_network
from nnstudio.families.layered.setup import LearningSetup
from nnstudio.families.layered.stop import Stop
from nnstudio.families.layered.trainers.hebbian import Hebb, HebbianRule, Oja, Sanger
from nnstudio.families.layered.words import layer_grids


def _one_pattern(kind: type[Hebb | Oja | Sanger], neurons: int, rng: Generator) -> LearningSetup:
    data = Dataset(rng.choice([-1, -0.5, 0.5, 1, 2], (1, 2), replace=False))
    weights = rng.choice([-0.8, -0.5, -0.2, 0.2, 0.4, 0.6, 1], (neurons, 2), replace=False)
    start = np.pad(weights, ((0, 0), (0, 1))).ravel()
    design, rule = Components(neurons=neurons, centred=False), kind(rng.choice([0.1, 0.5]))
    return LearningSetup(data, design, rule, start, stop=Stop(None), source=None)


def _stated(setup: LearningSetup, seed: int) -> Sequence[Block]:
    rule = setup.trainer
    assert isinstance(rule, HebbianRule)
    given = tr(
        "Each neuron gives y = Σ w·x, and its bias stays 0. The learning rate is η = {rate}.",
        rate=exact(rule.rate),
    )
    weights = layer_grids(setup, first_network(setup, seed).flat, tr("First weights"))
    return Words(" ".join([given, *rule.rule_words()])), *weights


HEBBIAN_UPDATES = (
    Practice(Message("Hebb: one update"), partial(_one_pattern, Hebb, 1), _stated),
    Practice(Message("Oja: one update"), partial(_one_pattern, Oja, 1), _stated),
    Practice(Message("Sanger: one update"), partial(_one_pattern, Sanger, 2), _stated),
)
