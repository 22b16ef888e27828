"""A layered network laid out for its kernels, in training or under inspection."""

import math
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np

from nnstudio.core.activations import ACTIVATIONS
from nnstudio.core.arrays import Floats, Integers, aligned_zeros
from nnstudio.families.layered import layer_kernels as kernels
from nnstudio.families.layered.descent import (
    DRAW_STREAM,
    GROUP_STREAM,
    ORDER_STREAM,
    Descent,
    read_only,
    record,
)
from nnstudio.families.layered.network import LayeredNetwork, layer_tables, weight_count
from nnstudio.families.layered.product_kernels import LANES
from nnstudio.families.layered.trainers import Backprop, WidrowHoff
from nnstudio.families.recurrent.dynamics import group_size
from nnstudio.jit.random_kernels import stream_key

_ROWS = 64  # patterns that pass through the layers together
_TRACED_NUMBERS = 2**18


@dataclass(frozen=True)
class Signals:
    """What some patterns do to each layer: a row a pattern. `outputs[0]` is the inputs."""

    fields: tuple[Floats, ...]
    outputs: tuple[Floats, ...]
    deltas: tuple[Floats, ...]

    def gradient_lengths(self, biases: bool) -> Floats:
        """The length of each pattern's own gradient, δ yᵀ over all the layers."""
        pairs = zip(self.deltas, self.outputs[:-1], strict=True)
        return np.sqrt(sum((d**2).sum(axis=1) * ((y**2).sum(axis=1) + biases) for d, y in pairs))


@lru_cache(maxsize=16)
def _plan(
    sizes: tuple[int, ...], hidden: str, output: str, rows: int
) -> tuple[Any, dict[str, int], int]:
    """Each layer's places in the memory, the other places, and the memory's length."""
    widths = [math.ceil(size / LANES) * LANES for size in sizes]
    # Rows a large power of two apart would compete for the same lines of the cache.
    widths = [width + LANES * (width % 64 == 0) for width in widths]
    end = 0

    def take(length: int) -> int:
        nonlocal end
        end += length
        return end - length

    layers = np.zeros(len(sizes), kernels.LAYER)
    layers["size"], layers["width"] = sizes, widths
    layers["code"] = ACTIVATIONS[hidden].code
    layers["code"][-1] = ACTIVATIONS[output].code
    layers["weights"][1:] = [take((n + 1) * w) for n, w in zip(sizes, widths[1:], strict=False)]
    span = end
    take(2 * span)
    layers["outputs"] = [take(rows * width) for width in widths]
    for name in ("fields", "deltas"):
        layers[name][1:] = [take(rows * width) for width in widths[1:]]
    layers["turned"][2:] = [take(n * w) for n, w in zip(sizes[2:], widths[1:], strict=False)]
    places = {"span": span, "rows": rows, "zeros": take(max(widths)), "draws": take(widths[-1])}
    return layers, {**places, "one": take(1)}, end


class LayeredDescent(Descent):
    def __init__(
        self,
        network: LayeredNetwork,
        inputs: Floats,
        targets: Floats,
        trainer: Backprop | WidrowHoff,
        seed: int = 0,
        goal: float | None = None,
        rows: int = _ROWS,
    ) -> None:
        self.sizes, self.count = network.sizes, len(inputs)
        self.batch = min(trainer.batch or self.count, self.count)
        self._inputs, self._targets = read_only(inputs), read_only(targets)
        self._layers, places, length = _plan(self.sizes, network.hidden, network.output, rows)
        self._span = places["span"]
        self._all = aligned_zeros(1, length)[0]
        self._all[places["one"]] = 1
        self.memory = self._all[: 3 * self._span]
        self._rows = np.arange(self.count)
        self._order, self._dealt = self._rows.copy(), -1
        self._group = np.arange(self.sizes[-1])
        self._rule = record(
            kernels.RULE,
            **places,
            **_rule_settings(trainer, self.sizes[-1]),
            gain=network.gain,
            goal=-1.0 if goal is None else goal,
            batch=self.batch,
            moves_biases=network.bias_mode == "trained",
            order_key=stream_key(seed, ORDER_STREAM),
            group_key=stream_key(seed, GROUP_STREAM),
            draw_key=stream_key(seed, DRAW_STREAM),
        )
        for table, weights, biases in zip(
            self._tables(0), network.weights, network.biases, strict=True
        ):
            table[:, :-1], table[:, -1] = weights, biases
        self.memory[2 * self._span :] = self.memory[: self._span]

    def _tables(self, part: int, memory: Floats | None = None) -> list[Floats]:
        """The weights (0), their last changes (1) or their safe copy (2), a row for each neuron."""
        memory = (self.memory if memory is None else memory)[part * self._span :]
        return [
            _matrix(memory, layer, "weights", before["size"] + 1).T
            for before, layer in pairwise(self._layers)
        ]

    def flat(self, part: int, memory: Floats | None = None) -> Floats:
        return np.concatenate([table.ravel() for table in self._tables(part, memory)])

    def weights(self) -> Floats:
        return self.flat(0)

    def safe_weights(self) -> Floats:
        return self.flat(2)

    def set_weights(self, flat: Floats) -> None:
        for table, given in zip(self._tables(0), layer_tables(flat, self.sizes), strict=True):
            table[:] = given

    def restart_from(self, flat: Floats) -> None:
        self.set_weights(flat)
        self.memory[2 * self._span :] = self.memory[: self._span]

    def place_of(self, index: int) -> int:
        places = self.flat(0, np.arange(self._span, dtype=np.float64))
        return int(places[index])

    def scan(self, place: int, values: Floats, errors: Floats) -> None:
        kernels.scan_weight(*self._arguments(), self._rows, place, values, errors)

    def forget_changes(self) -> None:
        self.memory[self._span : 2 * self._span] = 0

    def pattern_at(self, presentation: int) -> int:
        """The row of the data that is presented after so many others."""
        epoch, place = divmod(presentation, self.count)
        if epoch != self._dealt:
            kernels.deal(self._order, self._rule, epoch)
            self._dealt = epoch
        return int(self._order[place])

    def run(self, until: int, errors: Floats) -> int:
        if self.seen % self.count:
            self.pattern_at(self.seen)
        before = self.seen
        self.seen, ending = kernels.train_layers(
            *self._arguments(), self._rows, self._order, self._group, self.seen, until, errors
        )
        if self.seen > before:
            self._dealt = (self.seen - 1) // self.count
        if ending == kernels.OVERFLOWED:
            self.forget_changes()
            self._all[3 * self._span : self._rule["one"]] = 0
        return ending

    def error(self) -> float:
        return kernels.total_error(*self._arguments(), self._rows)

    def error_on(self, inputs: Floats, targets: Floats) -> float:
        rows = np.arange(len(inputs))
        return kernels.total_error(*self._arguments()[:3], inputs, targets, rows)

    def gradient(self) -> Floats:
        """It overwrites the last changes, so it is not for a run that is to go on."""
        self.forget_changes()
        kernels.present(
            *self._arguments(samples=False), self._rows, self._group, 0, self._span, 0.0, -1.0
        )
        return self.flat(1)

    def pull(self) -> float:
        return float(self.trace().gradient_lengths(bool(self._rule["moves_biases"])).sum())

    def trace(self, rows: Integers | None = None, presentation: int | None = None) -> Signals:
        """With `presentation`, outputs and the group are drawn as training then draws them."""
        rows = self._rows if rows is None else rows
        memory, layers, rule, inputs, targets = self._arguments(presentation is not None)
        parts: dict[str, list[list[Floats]]] = {
            name: [[] for _ in layers] for name in ("fields", "outputs", "deltas")
        }
        kernels.turn(memory, layers)
        for first in range(0, len(rows), rule["rows"]):
            some = rows[first : first + rule["rows"]]
            kernels.forward(memory, layers, rule["gain"], inputs, some)
            seen = (presentation or 0) + first
            kernels.backward(memory, layers, rule, targets, some, self._group, seen)
            for name, by_layer in parts.items():
                for pieces, layer in zip(by_layer, layers, strict=True):
                    pieces.append(_matrix(memory, layer, name, len(some)).copy())
        fields, outputs, deltas = (tuple(map(np.concatenate, each)) for each in parts.values())
        return Signals(fields[1:], outputs, deltas[1:])

    def last_draws(self) -> tuple[Floats, Integers]:
        """R for each neuron, and the group, of the pattern that was traced last."""
        draws = self._all[self._rule["draws"] :][: self.sizes[-1]].copy()
        return draws, np.sort(self._group[: self._rule["group"]])

    def last_layer(self, name: str) -> Floats:
        """The "outputs" or the "fields" of the output neurons, for every pattern."""
        step, last = self._rule["rows"], self._layers[-1]
        result = np.empty((self.count, self.sizes[-1]))
        for first in range(0, self.count, step):
            some = self._rows[first : first + step]
            kernels.forward(self._all, self._layers, self._rule["gain"], self._inputs, some)
            result[first : first + step] = _matrix(self._all, last, name, len(some))
        return result

    def _arguments(self, samples: bool = True) -> tuple[Floats, Any, Any, Floats, Floats]:
        self._rule["samples"] = samples
        return self._all, self._layers, self._rule, self._inputs, self._targets


def inspecting(
    network: LayeredNetwork,
    inputs: Floats,
    targets: Floats | None = None,
    trainer: Backprop | WidrowHoff | None = None,
) -> LayeredDescent:
    """Laid out to pass many patterns at once, and not to train."""
    if targets is None:
        targets = np.zeros((len(inputs), network.sizes[-1]))
    rows = max(1, min(len(inputs), _TRACED_NUMBERS // sum(size + LANES for size in network.sizes)))
    return LayeredDescent(network, inputs, targets, trainer or WidrowHoff(), rows=rows)


def pass_cost(sizes: tuple[int, ...], patterns: int) -> int:
    """About the multiplications that take so many patterns through the layers."""
    return patterns * (weight_count(sizes) + 100 * len(sizes))


def _matrix(memory: Floats, layer: Any, name: str, rows: int) -> Floats:
    start, width = layer[name], layer["width"]
    return memory[start : start + rows * width].reshape(rows, width)[:, : layer["size"]]


def _rule_settings(trainer: Backprop | WidrowHoff, outputs: int) -> dict[str, Any]:
    shared = {"rate": trainer.rate, "shuffles": trainer.shuffle and trainer.batch is not None}
    if isinstance(trainer, WidrowHoff):
        group = group_size(trainer.share, outputs)
        own = {"loss": kernels.WIDROW_HOFF, "momentum": 0.0, "averages": False, "group": group}
    else:
        own = {
            "loss": kernels.SQUARED if trainer.loss == "squared" else kernels.CROSS_ENTROPY,
            "momentum": trainer.momentum,
            "averages": trainer.reduction == "mean",
            "group": outputs,
        }
    return {**shared, **own, "samples": True}
