"""The ready-made experiments of the Dynamics workspace."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Annotated, Any

import numpy as np

from nnstudio.core.blocks import Description
from nnstudio.core.messages import Message, tr
from nnstudio.core.parameters import Choice
from nnstudio.core.values import Value
from nnstudio.families.recurrent.analysis.experiments import (
    block_size_experiment,
    capacity_experiment,
    magnetisation_experiment,
    noisy_cue,
    random_patterns,
    random_symmetric,
    recall_experiment,
)
from nnstudio.families.recurrent.analysis.settings import CAPACITY_MEASURE, NEURONS
from nnstudio.families.recurrent.dynamics import Sequential, equal_blocks
from nnstudio.families.recurrent.edits import set_neurons, set_start
from nnstudio.families.recurrent.memory.patterns import RULES, Memory, Pattern, Storage, stacked
from nnstudio.families.recurrent.memory.recall import storage_words
from nnstudio.families.recurrent.network import Network
from nnstudio.families.recurrent.setup import RecurrentSetup
from nnstudio.families.recurrent.ui.analysis.study import NetworkStudy
from nnstudio.project.project import Project
from nnstudio.runtime.experiments import REPEATS, Outcome
from nnstudio.teaching.description import describe
from nnstudio.ui.experiment import ExperimentCall, ExperimentStudy

_NAMES = {
    "recall": Message("Recall against noise"),
    "capacity": Message("Capacity of each rule"),
    "block-size": Message("Cycling against block size"),
    "magnetisation": Message("Magnetisation against β"),
}
_RANDOM = ("capacity", "block-size")  # these make networks of their own


class ExperimentOptions(Value, frozen=True):
    kind: Annotated[
        str,
        Choice(
            Message("Experiment"),
            Message("What is varied, and what is measured."),
            options=_NAMES,
        ),
    ] = "recall"
    repeats: Annotated[int, replace(REPEATS, high=1000)] = 20
    neurons: Annotated[int, replace(NEURONS, applies=lambda options: options.kind in _RANDOM)] = 64
    measure: Annotated[
        str, replace(CAPACITY_MEASURE, applies=lambda options: options.kind == "capacity")
    ] = "recalled"
    values: tuple[float, ...] = ()


class ExperimentsView(ExperimentStudy, NetworkStudy):
    key = "experiments"
    title = Message("Experiments")
    help = Message("Vary a setting over many seeds: recall, capacity, block size, magnetisation.")
    Options = ExperimentOptions
    reported_options = ("neurons",)

    @property
    def name(self) -> str:
        return _NAMES[self.options.kind].translated()

    @classmethod
    def experiments(cls) -> dict[Message, dict[str, Any]]:
        return {name: {"kind": kind} for kind, name in _NAMES.items()}

    def origin(self) -> str:
        if self.options.kind in _RANDOM:
            return tr("Each seed makes its own random network.")
        if (memory := self.studio.project.recurrent.memory).stored:
            return storage_words(memory).translated()
        return tr("Every trial has the project's weights.")

    def description(self, project: Project) -> Description:
        if self.options.kind in _RANDOM:
            return Description(((tr("Weights"), tr("drawn anew for each seed")),))
        return describe(project.recurrent, project.seed)

    def suited_options(self, project: Project) -> dict[str, Any]:
        if project.recurrent.memory.stored:
            return {}
        stochastic = project.recurrent.network.activation == "stochastic"
        return {"kind": "magnetisation" if stochastic else "block-size"}

    def obstacle(self, project: Project) -> Message | None:
        if self.options.kind in _RANDOM:
            return None
        if self.options.kind == "recall" and not project.recurrent.memory.stored:
            return Message("Store a pattern, under Patterns, or choose another experiment.")
        return super().obstacle(project)

    def design(self, project: Project) -> ExperimentCall:
        setup, options, values = project.recurrent, self.options, self.options.values or None
        network, dynamics, stored = setup.network, setup.dynamics, setup.memory.stored
        if options.kind == "recall":
            patterns = stacked(stored, network.size)
            arguments = {"network": network, "patterns": patterns, "dynamics": dynamics}
            return recall_experiment, {**arguments, "noise": values}
        if options.kind == "capacity":
            arguments = {"neurons": options.neurons, "measure": options.measure}
            return capacity_experiment, {**arguments, "patterns": values}
        if options.kind == "block-size":
            return block_size_experiment, {"neurons": options.neurons, "block_sizes": values}
        ticking = not setup.continuous and dynamics != Sequential("greedy")
        return magnetisation_experiment, {
            "network": network.replace(activation="stochastic", gain=1),
            "betas": values,
            "dynamics": dynamics if ticking else Sequential(),
            "pattern": stored[0].pixels if stored else None,
        }

    def load(self, what: Message, change: Callable[[Any], Any], run: bool = True) -> None:
        self.set_options()  # the new network must not bring another experiment with it
        super().load(what, change, run)

    def edit_for(self, outcome: Outcome, series: int, value: float) -> Callable[[Any], Any]:
        size, seed = self.options.neurons, outcome.seeds[0]
        return {
            "recall": partial(_with_noisy_start, value),
            "capacity": partial(_with_random_memory, outcome, series, int(value), size),
            "block-size": partial(_with_random_network, int(value), size, seed),
            "magnetisation": partial(set_neurons, activation="stochastic", gain=value),
        }[self.options.kind]


def _with_noisy_start(noise: float, setup: RecurrentSetup) -> RecurrentSetup:
    rng, stored = np.random.default_rng(), setup.memory.stored
    pattern = stored[rng.integers(len(stored))].pixels
    return set_start(setup, noisy_cue(setup.network, setup.dynamics, pattern, noise, rng))


def _with_random_memory(
    outcome: Outcome, series: int, count: int, size: int, _setup: RecurrentSetup
) -> RecurrentSetup:
    rows = random_patterns(count, size, outcome.seeds[0])
    rule = next(key for key, name in RULES.items() if name == outcome.experiment.series[series])
    patterns = tuple(Pattern(str(number), pixels) for number, pixels in enumerate(rows, 1))
    memory = Memory(patterns, Storage(rule), "pending")
    network = Network(np.zeros((size, size)))
    return RecurrentSetup(network, rows[0], Sequential("shuffled"), memory=memory)


def _with_random_network(
    block_size: int, size: int, seed: int, _setup: RecurrentSetup
) -> RecurrentSetup:
    return RecurrentSetup(*random_symmetric(size, seed), equal_blocks(size, block_size))
