"""A few neurons and patterns on whole numbers, for Practice."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

from nnstudio.core.blocks import Block, Words
from nnstudio.core.dataset import Dataset
from nnstudio.core.grids import exact
from nnstudio.core.messages import Message, tr
from nnstudio.core.questions import Practice
from nnstudio.families.competitive.prototypes import Prototypes
from nnstudio.families.competitive.rules import LVQ, KMeans, Kohonen, NeuralGas, WinnerTakesAll
from nnstudio.families.competitive.setup import CompetitiveLayer, CompetitiveSetup
from nnstudio.families.competitive.words import (
    data_grid,
    rule_words,
    weight_grid,
)


def _small_setup(rule: Any, rng: Generator) -> CompetitiveSetup:
    """Different points of a small square of whole numbers."""
    neurons, patterns = (2, 5) if isinstance(rule, KMeans) else (3, 1)
    points = np.column_stack(np.divmod(rng.choice(49, neurons + patterns, replace=False), 7))
    data = Dataset(points[neurons:])
    if isinstance(rule, LVQ):
        data = Dataset(data.inputs, np.eye(2)[[rng.integers(2)]], classes=("A", "B"))
    start = Prototypes(
        points[:neurons], labels=np.array([0, 1, 0]) if isinstance(rule, LVQ) else None
    )
    return CompetitiveSetup(data, rule, CompetitiveLayer("chain", neurons=neurons), 1, start)


def _stated(setup: CompetitiveSetup, seed: int) -> Sequence[Block]:
    assert setup.start
    rule, words = setup.rule, list(rule_words(setup))
    words += [tr("The neurons form a chain.")] * setup.is_map
    for symbol, name in (("η", "rate"), ("r", "radius")):
        words += [f"{symbol} = {exact(rule.ends(name)[0])}."] * hasattr(rule, name)
    weights = weight_grid(setup, setup.start.weights, tr("First weights"))
    return Words(" ".join(words)), weights, *[data_grid(setup)] * isinstance(rule, KMeans)


ONE_STEP = tuple(
    Practice(title, partial(_small_setup, rule), _stated)
    for title, rule in (
        (Message("Winner takes all: one step"), WinnerTakesAll(0.5)),
        (Message("Kohonen map: one step"), Kohonen(0.5, 1)),
        (Message("Neural gas: one step"), NeuralGas(0.5, 1)),
        (Message("LVQ: one step"), LVQ(0.2)),
        (Message("k-means: one epoch"), KMeans()),
    )
)
