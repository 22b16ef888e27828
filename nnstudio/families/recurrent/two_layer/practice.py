"""A few short patterns, for Practice."""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from nnstudio.core.blocks import Block, Words
from nnstudio.core.grids import figures
from nnstudio.core.messages import Message
from nnstudio.core.questions import (
    Practice,
)
from nnstudio.families.recurrent.two_layer.boltzmann import BoltzmannMachine, ContrastiveDivergence
from nnstudio.families.recurrent.two_layer.patterns import LayerPatterns
from nnstudio.families.recurrent.two_layer.setup import Cue, MemorySetup, noisy
from nnstudio.families.recurrent.two_layer.words import (
    conventions,
    given_tables,
    pattern_tables,
)
from nnstudio.families.recurrent.variants import random_patterns


def _rows(count: int, size: int, letter: str, rng: Generator) -> LayerPatterns:
    names = tuple(f"{letter}{k + 1}" for k in range(count))
    return LayerPatterns(names, random_patterns(count, size, rng), (1, size), "rows")


def _small(network: str, count: int, size: int, rng: Generator) -> MemorySetup:
    left = _rows(count, size, "p", rng)
    cue = Cue(drawn=noisy(rng.choice(left.pixels), 1 / size, rng))
    return MemorySetup(network, left, _rows(count, 3, "q", rng), cue)


def _small_machine(rng: Generator) -> MemorySetup:
    start = BoltzmannMachine(rng.choice([-0.5, -0.2, 0.3, 0.6], (1, 3)), np.zeros(3), np.zeros(1))
    setup = _small("boltzmann", 2, 3, rng)
    return setup.replace(hidden=1, start=start, trainer=ContrastiveDivergence(0.5, 1))


def _stated(setup: MemorySetup, seed: int) -> Sequence[Block]:
    rule = " ".join(conventions(setup)[:2])
    if setup.trains:
        rule += f" η = {figures([setup.trainer.rate])}."
    elif not setup.paired:
        rule += f" ε = {figures([setup.memory().inhibition])}."
    return Words(rule), *given_tables(setup, seed)


MATRICES = (
    Practice(
        Message("Bidirectional memory: the matrix M"),
        lambda rng: _small("bidirectional", 2, 4, rng),
        lambda setup, _: (Words(conventions(setup)[0]), *pattern_tables(setup)),
    ),
)
STEPS = (
    Practice(
        Message("Bidirectional memory: two ticks"),
        lambda rng: _small("bidirectional", 2, 5, rng),
        _stated,
    ),
    Practice(
        Message("Hamming network: one iteration"),
        lambda rng: _small("hamming", 4, 6, rng),
        _stated,
    ),
    Practice(Message("Boltzmann machine: one epoch"), _small_machine, _stated),
)
