"""The lines of a worked step that trainers share, as rich text."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from nnstudio.core.activations import ACTIVATIONS
from nnstudio.core.formulas import (
    factor,
    firing_formula,
    number,
    result,
    symbol,
    weighted_sum,
    worked_out,
)
from nnstudio.core.noise import denoised, denoised_entry
from nnstudio.families.layered.denoised_step import denoised_step
from nnstudio.families.layered.network import layer_mark, layer_tables, weight_index, weight_place
from nnstudio.families.layered.objective import Learner
from nnstudio.families.layered.worked_step import WorkedStep

GAP = ",&nbsp; "
SUM = "Σ<sub>{}</sub> ".format
U, Y, D, DELTA = (symbol(letter, "j") for letter in "uydδ")
W, X = symbol("w", "ji"), symbol("x", "i")
FIELD = f"{U} = {SUM('i')}{W} {X} + {symbol('b', 'j')}"
OUTPUT = f"{Y} = <i>f</i>(<i>g</i> {U})"

_NEURONS = 5  # of a layer
_WEIGHTS = 24


class Arithmetic:
    """`target` is what the user points at, which is explained first."""

    def __init__(
        self, step: WorkedStep, network: Learner, weight_name: Callable[[int], str], target: Any
    ) -> None:
        self.step = step = denoised_step(step, network)
        self.network, self.weight_name, self.target = network, weight_name, target
        self.sizes, self.gain = network.sizes, network.gain
        self.tables = layer_tables(step.weights, self.sizes)
        self.names, self.last = network.activations, len(self.tables) - 1

    def neurons(self, layer: int) -> list[int]:
        group = self.step.group if layer == self.last else None
        neurons = list(range(self.sizes[layer + 1]) if group is None else map(int, group))
        pointed = [j for j in neurons if self.target == (layer + 1, j)]
        return list(dict.fromkeys(pointed + neurons))[:_NEURONS]

    def name(self, letter: str, layer: int, j: int) -> str:
        lone = not self.last and self.sizes[-1] == 1
        return symbol(letter, "" if lone else j + 1) + layer_mark(layer) * bool(self.last)

    def forward(self) -> Iterator[str]:
        step, gain = self.step, "" if self.gain == 1 else f"{factor(self.gain)}·"
        for layer, table in enumerate(self.tables):
            for j in self.neurons(layer):
                u, name = step.fields[layer][j], self.names[layer]
                field = weighted_sum(table[j, :-1], step.outputs[layer], table[j, -1])
                text = f"{self.name('u', layer, j)} = {worked_out(field, u)}{GAP}"
                if step.chances is not None:
                    chance = firing_formula(self.gain, u)
                    text += f"{self.name('P', layer, j)} = {chance}"
                    yield f"{text} = {result(step.chances[j])}"
                    continue
                argument = gain + factor(u) if gain and ACTIVATIONS[name].has_gain else number(u)
                applied = f"{ACTIVATIONS[name].symbol}({argument})"
                if name == "linear":
                    applied = argument if gain else self.name("u", layer, j)
                y = result(step.outputs[layer + 1][j])
                yield f"{text}{self.name('y', layer, j)}&nbsp;=&nbsp;{applied}&nbsp;=&nbsp;{y}"

    def deltas(self, squared: bool) -> Iterator[str]:
        step = self.step
        for layer in reversed(range(self.last + 1)):
            for j in self.neurons(layer):
                y = step.outputs[layer + 1][j]
                slope = slope_factor(self.names[layer], self.gain * step.fields[layer][j], y)
                if layer < self.last:
                    arriving = weighted_sum(self.tables[layer + 1][:, j], step.deltas[layer + 1])
                else:
                    arriving = f"{number(y)} − {factor(step.targets[j])}"
                    slope = slope if squared else ""
                gain = "" if self.gain == 1 else f"·{factor(self.gain)}"
                working = f"({arriving}){gain}{slope}" if gain or slope else arriving
                yield f"{self.name('δ', layer, j)} = {worked_out(working, step.deltas[layer][j])}"

    def carried(self, layer: int, source: int) -> float:
        return 1.0 if source == self.sizes[layer] else self.step.outputs[layer][source]

    def over_time(self, index: int) -> str | None:
        """A weight's δ x as a sum, if earlier steps of a series add to it."""
        return None

    def listed_weights(self) -> list[int]:
        """From the output backwards, as the deltas came."""
        sizes, chosen = self.sizes, []
        for layer in reversed(range(self.last + 1)):
            sources = [*range(min(sizes[layer], 9))]
            sources += [sizes[layer]] * (self.network.bias_mode == "trained")
            chosen += [
                weight_index(sizes, layer, j, i) for j in self.neurons(layer) for i in sources
            ]
        pointed = isinstance(self.target, int) and self.target < len(self.step.weights)
        return list(dict.fromkeys([self.target] * pointed + chosen))[:_WEIGHTS]

    def misses(self) -> Iterator[str]:
        """d − y, and before it a stochastic neuron's draw."""
        step = self.step
        for j in self.neurons(0):
            y, d, text = step.outputs[1][j], step.targets[j], ""
            if step.chances is not None and step.draws is not None:
                text = (
                    f"{self.name('R', 0, j)} = {result(step.draws[j])}{GAP}<i>P</i> = "
                    f"{number(step.chances[j])} {'&gt;' if y > 0 else '≤'} <i>R</i> &nbsp;⇒&nbsp; "
                    f"{self.name('y', 0, j)} = {result(y)}{GAP}"
                )
            yield f"{text}<i>d</i> − <i>y</i> = {number(d)} − {factor(y)} = {result(d - y)}"

    def changes(
        self, product: Callable[[int, float, float], str], momentum: float = 0, decay: float = 0
    ) -> Iterator[str]:
        """Plain descent's update. `product` writes a change, given its source, δ and input."""
        step = self.step
        for index in self.listed_weights():
            layer, j, i = weight_place(self.sizes, index)
            name, old = self.weight_name(index), step.weights[index]
            written = product(i, step.deltas[layer][j], self.carried(layer, i))
            if summed := self.over_time(index):
                written = f"−{number(step.rate)}·{summed}"
            change = step.share[index]
            if decay and i < self.sizes[layer]:
                written += f" − {number(step.rate)}·{number(decay)}·{factor(old)}/{step.count}"
                change -= step.rate * decay * old / step.count
            text = f"Δ{name} = {written} = {result(change)}"
            if step.updated is not None:
                new, previous = (
                    step.updated[index],
                    step.before["changes"][index] if momentum else 0,
                )
                if step.batch > 1:
                    change = float(denoised(new - old - momentum * previous, abs(new) + abs(old)))
                    text += f"{GAP}ΣΔ&nbsp;=&nbsp;{number(change)}"
                moved = f"{number(old)} → {result(new)}"
                if momentum:
                    push = f"{number(momentum)}·{factor(previous)}"
                    moved = f"{name} = {number(old)} + {factor(change)} + {push} = {result(new)}"
                text += GAP + moved.replace(" ", "&nbsp;")
            yield text


def slope_factor(activation: str, z: float, y: float) -> str:
    """The factor f′, in the form that is easiest to work out by hand."""
    return {
        "logistic": f"·{factor(y)}·(1 − {number(y)})",
        "tanh": f"·(1 − {factor(y)}²)",
        "relu": f"·{int(z > 0)}",
        "saturating": f"·{int(abs(z) < 1)}",
        "sin": f"·cos({number(z)})",
        "arctan": f"/(1 + (π/2·{factor(z)})²)",
        "linear": "",
        "softmax": "",
    }.get(activation, f"·<i>f</i>′({number(z)})")


def vector_text(values: np.ndarray) -> str:
    shown = ", ".join(number(denoised_entry(value, 1)) for value in values[:6])
    shown += ", …" if len(values) > 6 else ""
    return f"({shown})" if len(values) > 1 else shown
