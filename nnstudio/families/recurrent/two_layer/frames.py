"""What the views of a memory's run draw."""

from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np

from nnstudio.core.arrays import Floats
from nnstudio.core.engine import Frame
from nnstudio.core.messages import Message, tr
from nnstudio.core.table import Table
from nnstudio.families.recurrent.two_layer.bidirectional import BidirectionalMemory, PairRecall
from nnstudio.families.recurrent.two_layer.boltzmann import BoltzmannMachine
from nnstudio.families.recurrent.two_layer.checkpoint import BoltzmannTraining
from nnstudio.families.recurrent.two_layer.hamming import HammingNetwork, HammingRecall
from nnstudio.families.recurrent.two_layer.patterns import bits
from nnstudio.families.recurrent.two_layer.setup import MemorySetup

_ALL_STATES_UP_TO = 4  # visible neurons
_LISTED_STATES = 16
_WRITTEN_UP_TO = 16  # neurons


@dataclass(frozen=True, eq=False)
class MemoryFrame(Frame):
    """On its own, that of a setup that cannot run."""

    setup: MemorySetup
    position: int


@dataclass(frozen=True, eq=False)
class PairFrame(MemoryFrame):
    memory: BidirectionalMemory
    recall: PairRecall

    def state(self, side: str) -> Floats:
        return self.recall.states(side)[self.position]

    def sums(self, tick: int) -> Floats:
        """Of the layer that this tick updates."""
        side = self.recall.updated(tick)
        other = self.recall.states("right" if side == "left" else "left")
        return self.memory.incoming(side) @ other[tick] + 0.0

    def abreast(self, tick: int) -> Floats:
        """Both layers as one picture, with zeros between them and under the shorter."""
        (rows, left), (other_rows, right) = self.setup.patterns.grid, self.setup.partners.grid
        picture = np.zeros((max(rows, other_rows), left + 1 + right))
        picture[:rows, :left] = self.recall.lefts[tick].reshape(rows, left)
        picture[:other_rows, -right:] = self.recall.rights[tick].reshape(other_rows, right)
        return picture

    def changed(self, tick: int) -> np.ndarray:
        states = self.recall.states(self.recall.updated(tick))
        return np.flatnonzero(states[tick] != states[tick - 1])

    def step_question(self) -> Message | None:
        return Message("One layer updates. What is its new state?") if self.position else None

    def steps(self) -> Table:
        def words(side: str, tick: int) -> str:
            layer, state = self.setup.layer(side), self.recall.states(side)[tick]
            if layer.size <= _WRITTEN_UP_TO and layer.form != "names":
                return bits(state)
            if text := layer.reading(state):
                return text
            wrong = (layer.pixels != state).sum(axis=1)
            name = layer.names[wrong.argmin()]
            return tr("{name}, wrong pixels: {count}", name=name, count=int(wrong.min()))

        layers = {"left": tr("Left"), "right": tr("Right")}
        rows = [
            [
                tick,
                layers[self.recall.updated(tick)] if tick else "",
                len(self.changed(tick)) if tick else "",
                *(words(side, tick) for side in layers),
                int(self.recall.energies[tick]),
            ]
            for tick in range(self.position + 1)
        ]
        return Table([tr("Tick"), tr("Layer"), tr("Flips"), *layers.values(), "E"], rows)


@dataclass(frozen=True, eq=False)
class HammingFrame(MemoryFrame):
    """The first step counts the shared pixels, and each later one is an iteration of MAXNET."""

    memory: HammingNetwork
    recall: HammingRecall
    cue: Floats

    @property
    def outputs(self) -> Floats:
        return self.recall.outputs[self.position - 1] if self.position else 0 * self.recall.scores

    @property
    def winners(self) -> list[int]:
        """None before the end."""
        return self.recall.winners.tolist() if self.position == self.recall.steps else []

    def step_question(self) -> Message | None:
        return Message("What are the neurons' outputs now?") if self.position else None

    def steps(self) -> Table:
        rows = self.recall.outputs[: self.position].round(4).tolist()
        headers = [tr("Iteration"), *self.setup.patterns.names]
        return Table(headers, [[k, *row] for k, row in enumerate(rows)])


class Comparison(NamedTuple):
    """Of the data's distribution and the model's, state by state."""

    names: list[str]
    data: Floats
    model: Floats
    partial: bool  # whether a last entry, with no name, sums all the other states


@dataclass(frozen=True, eq=False)
class BoltzmannFrame(MemoryFrame):
    training: BoltzmannTraining
    curve: Floats  # it ends at this epoch
    states: Floats  # the different patterns
    shares: Floats

    @property
    def machine(self) -> BoltzmannMachine:
        return self.training.machine

    @property
    def error(self) -> float:
        return float(self.curve[-1, 1])

    @cached_property
    def comparison(self) -> Comparison:
        """The engine has summed Z already, so this costs little."""
        layer = self.setup.patterns
        if layer.size <= _ALL_STATES_UP_TO:
            states = np.array(list(product([-1.0, 1.0], repeat=layer.size)))
            data = (states @ self.states.T == layer.size) @ self.shares
            model = np.exp(self.machine.log_probabilities(states))
            return Comparison(list(map(bits, states)), data, model, False)
        states, data = self.states[:_LISTED_STATES], self.shares[:_LISTED_STATES]
        model = np.exp(self.machine.log_probabilities(states))
        names = [layer.names[layer.place_of(state) or 0] for state in states]
        data, model = (np.append(each, max(0, round(1 - each.sum(), 12))) for each in (data, model))
        return Comparison(names, data, model, True)
