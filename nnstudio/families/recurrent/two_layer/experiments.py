"""The memories beside Hopfield's network, and the divergence against the hidden size."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from nnstudio.core.arrays import Floats
from nnstudio.core.messages import InputError, Message
from nnstudio.core.work import Work
from nnstudio.families.recurrent.dynamics import Sequential
from nnstudio.families.recurrent.memory.patterns import RULES
from nnstudio.families.recurrent.memory.storage import store
from nnstudio.families.recurrent.simulation.settling import settling
from nnstudio.families.recurrent.two_layer.bidirectional import BidirectionalMemory
from nnstudio.families.recurrent.two_layer.boltzmann import (
    HIDDEN,
    BoltzmannMachine,
    is_exact,
    not_exact,
)
from nnstudio.families.recurrent.two_layer.hamming import HammingNetwork
from nnstudio.families.recurrent.two_layer.setup import NETWORKS, NOISE, MemorySetup, noisy
from nnstudio.runtime.experiments import Experiment, each_checked

_PROBED = 10  # patterns in one trial
_HOPFIELD_RULES = ("hebb", "projection")


class _RecallTrial:
    """Gives every network the very same noisy cues."""

    def __init__(self, setup: MemorySetup, seed: int) -> None:
        self._setup, self._seed, self._patterns = setup, seed, setup.cued.pixels
        self._hopfield = [store(self._patterns, rule) for rule in _HOPFIELD_RULES]
        self._recalls: Callable[[Floats, int], bool] | None = None

    def __call__(self, noise: float, seed: int) -> Work[Floats]:
        self._recalls = self._recalls or (yield from self._own_test())
        rng, rows = np.random.default_rng(seed), []
        for k in rng.permutation(len(self._patterns))[:_PROBED]:
            pattern = self._patterns[k]
            cue, order = noisy(pattern, noise, rng), int(rng.integers(2**31))
            rows.append([self._recalls(cue, k)])
            for network in self._hopfield:
                limit = yield from settling(network, cue, Sequential("shuffled"), order)
                rows[-1].append(bool((limit.orbit == pattern).all()))
            yield
        return np.mean(rows, axis=0)

    def _own_test(self) -> Work[Callable[[Floats, int], bool]]:
        setup = self._setup
        if not setup.trains:
            test = partial(_pair_recalled, setup.cue.side) if setup.paired else _wins_alone
            return partial(test, setup.memory())
        first = setup.first_machine(self._seed)
        machine = yield from setup.trainer.training(first, self._patterns, setup.epochs, self._seed)
        return lambda cue, k: np.array_equal(machine.settled(cue), self._patterns[k])


def _pair_recalled(side: str, memory: BidirectionalMemory, cue: Floats, k: int) -> bool:
    end = memory.recall(cue, side)
    return np.array_equal(end.left, memory.left[k]) and np.array_equal(end.right, memory.right[k])


def _wins_alone(network: HammingNetwork, cue: Floats, k: int) -> bool:
    """MAXNET is sure to find the highest counts, so it need not run."""
    scores = network.scores(cue)
    return bool((network.patterns[scores == scores.max()] == network.patterns[k]).all())


def comparison_experiment(
    setup: MemorySetup, seed: int, noise: ArrayLike = (0, 0.1, 0.2, 0.3, 0.4, 0.5)
) -> Experiment:
    rivals = [Message("Hopfield ({rule})", rule=RULES[rule]) for rule in _HOPFIELD_RULES]
    return Experiment(
        _RecallTrial(setup, seed),
        each_checked(noise, NOISE),
        setting=NOISE.label,
        series=(NETWORKS[setup.network], *rivals),
        measure=Message("Recalled exactly"),
        bounds=(0, 1),
    )


def hidden_size_experiment(setup: MemorySetup, sizes: ArrayLike = (1, 2, 4, 8)) -> Experiment:
    values = each_checked(sizes, HIDDEN)
    if not is_exact(setup.patterns.size, values.max()):
        raise InputError(not_exact())
    return Experiment(
        partial(_final_divergence, setup),
        values,
        setting=HIDDEN.label,
        series=(Message("After training"),),
        measure=Message("Divergence"),
        bounds=(0, np.inf),
    )


def _final_divergence(setup: MemorySetup, hidden: int, seed: int) -> Work[Any]:
    data, first = setup.patterns.pixels, BoltzmannMachine.random(setup.patterns.size, hidden, seed)
    machine = yield from setup.trainer.training(first, data, setup.epochs, seed)
    return machine.divergence(data)
