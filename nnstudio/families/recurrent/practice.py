"""Small networks with whole weights, for Practice."""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from nnstudio.core.arrays import Floats
from nnstudio.core.blocks import Block, Words
from nnstudio.core.grids import exact, figures, grid
from nnstudio.core.messages import Message, tr
from nnstudio.core.questions import Practice
from nnstudio.core.symbols import numbered
from nnstudio.families.recurrent.dynamics import ContinuousTime, Sequential, Synchronous
from nnstudio.families.recurrent.memory.patterns import Memory, Pattern, Storage
from nnstudio.families.recurrent.network import Network
from nnstudio.families.recurrent.setup import RecurrentSetup
from nnstudio.families.recurrent.words import weight_table


def _weights(size: int, rng: Generator, symmetric: bool = True) -> Floats:
    weights = rng.choice([-3.0, -2, -1, 1, 2, 3], (size, size)) * ~np.eye(size, dtype=bool)
    return (np.triu(weights) + np.triu(weights).T if symmetric else weights) + 0.0


def _sequential(rng: Generator, size: int = 4) -> RecurrentSetup:
    network = Network(_weights(size, rng), rng.integers(-1, 2, size))
    return RecurrentSetup(network, rng.choice([-1, 1], size))


def _synchronous(rng: Generator, size: int = 4) -> RecurrentSetup:
    return _sequential(rng, size).replace(dynamics=Synchronous())


def _any_ending(rng: Generator) -> RecurrentSetup:
    return _synchronous(rng, 3) if rng.random() < 0.7 else _sequential(rng, 3)


def _any_guarantee(rng: Generator) -> RecurrentSetup:
    setup = (_synchronous if rng.random() < 0.5 else _sequential)(rng, 3)
    weights = setup.network.weights.copy()
    if rng.random() < 0.5:  # a self-link, or a pair that is no longer symmetric
        weights[tuple(rng.integers(3, size=2))] += rng.choice([-1, 1])
    network = setup.network.replace(weights=weights)
    return setup.replace(network=network, symmetric=False, no_self_links=False)


def _stochastic(rng: Generator) -> RecurrentSetup:
    setup = _sequential(rng, 3)
    return setup.replace(
        network=setup.network.replace(activation="stochastic", gain=rng.choice([0.25, 0.5]))
    )


def _continuous(rng: Generator) -> RecurrentSetup:
    network = Network(_weights(2, rng, False), rng.integers(-1, 2, 2), "tanh")
    start = rng.choice([-1, -0.5, 0.5, 1], 2)
    return RecurrentSetup(network, start, ContinuousTime(), symmetric=False)


def _patterns(rng: Generator) -> RecurrentSetup:
    size = 4
    codes = rng.choice(2 ** (size - 1), rng.integers(2, 4), replace=False)  # none is an inverse
    pixels = (2.0 * (codes[:, None] >> np.arange(size) & 1) - 1) * rng.choice(
        [-1, 1], (len(codes), 1)
    )
    patterns = tuple(Pattern(f"p{k + 1}", row) for k, row in enumerate(pixels))
    memory = Memory(patterns, Storage("hebb", scaled=False), "pending")
    return RecurrentSetup(Network(np.zeros((size, size))), pixels[0], memory=memory)


def _rule(setup: RecurrentSetup) -> str:
    if setup.continuous:
        return tr("Each neuron has the output y = tanh u, and duᵢ/dt = −uᵢ + Σ wᵢⱼ yⱼ + bᵢ.")
    if setup.network.activation == "stochastic":
        neuron = tr(
            "Neuron i has the weighted sum uᵢ = Σ wᵢⱼ xⱼ + bᵢ. It becomes +1 if "
            "P = 1 / (1 + exp(−2βu)) is above the random number R, and otherwise −1. β = {gain}.",
            gain=exact(setup.network.gain),
        )
    else:
        neuron = tr(
            "Neuron i takes the sign of its weighted sum uᵢ = Σ wᵢⱼ xⱼ + bᵢ. If that is 0, it "
            "keeps its state."
        )
    if isinstance(setup.dynamics, Sequential):
        order = tr("The neurons update one at a time, from the first to the last.")
    else:
        order = tr("All the neurons update at once, from the same state.")
    return f"{neuron} {order}"


def _network(setup: RecurrentSetup, _seed: int) -> Sequence[Block]:
    return Words(_rule(setup)), *weight_table(setup)


def _with_start(setup: RecurrentSetup, seed: int) -> Sequence[Block]:
    start = f"{setup.state_letter} = ({figures(setup.start)})"
    return *_network(setup, seed), Words(tr("The start is {state}.", state=start))


def _stored(setup: RecurrentSetup, _seed: int) -> Sequence[Block]:
    rule = tr("By Hebb's rule, wᵢⱼ is the sum of xᵢ xⱼ over the patterns, and wᵢᵢ = 0.")
    headers = [tr("Pattern"), *numbered("x", setup.network.size)]
    return Words(rule), grid(headers, ([p.name, *p.pixels] for p in setup.memory.stored))


WEIGHTS = (Practice(Message("Hopfield: weights by Hebb's rule"), _patterns, _stored),)
STEPS = (
    Practice(Message("Hopfield: a sequential sweep"), _sequential, _with_start),
    Practice(Message("Hopfield: a synchronous step"), _synchronous, _with_start),
    Practice(Message("Stochastic neurons: a sweep"), _stochastic, _with_start),
    Practice(Message("Continuous time: du/dt at the start"), _continuous, _with_start),
)
TABLES = (Practice(Message("Hopfield: the transition table"), _any_ending, _network),)
VERDICTS = (Practice(Message("Hopfield: how the run ends"), _any_ending, _with_start),)
GUARANTEES = (Practice(Message("Hopfield: the guarantee"), _any_guarantee, _network),)
