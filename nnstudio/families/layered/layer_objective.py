"""A layered network and a table, laid out for the kernels."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache, singledispatch
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from nnstudio.core.activations import ACTIVATIONS
from nnstudio.core.arrays import Floats, Integers, aligned_zeros
from nnstudio.core.dataset import Dataset, columns_of
from nnstudio.core.messages import InputError, Message
from nnstudio.core.parameters import group_size
from nnstudio.core.work import interruptibly
from nnstudio.families.layered import layer_kernels as kernels
from nnstudio.families.layered.jacobian_kernels import fill_jacobian
from nnstudio.families.layered.network import (
    LayeredNetwork,
    weight_count,
    weight_place,
)
from nnstudio.families.layered.objective import (
    DRAW_STREAM,
    GROUP_STREAM,
    ORDER_STREAM,
    Objective,
    PatternPass,
    read_only,
    record,
)
from nnstudio.families.layered.product_kernels import LANES
from nnstudio.families.layered.stochastic import firing_chance
from nnstudio.jit.random_kernels import stream_key

WEIGHTS, CHANGES, SAFE = range(3)
_ROWS = 64  # patterns that pass through the layers together
_LONG_CALL = 1e9  # multiplications
_TRACED_NUMBERS = 2**18
_JACOBIAN_NUMBERS = 2**20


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

    def gradients(self, biases: bool) -> Floats:
        """Each pattern's own gradient, as a flat row."""
        sizes = [y.shape[1] for y in self.outputs]
        rows = np.empty((len(self.outputs[0]), weight_count(sizes)))
        for layer, (delta, y) in enumerate(zip(self.deltas, self.outputs, strict=False)):
            carried = np.column_stack([y, np.full(len(y), float(biases))])
            places = slice(weight_count(sizes[: layer + 1]), weight_count(sizes[: layer + 2]))
            rows[:, places] = (delta[:, :, None] * carried[:, None]).reshape(len(y), -1)
        return rows


@dataclass(frozen=True)
class Rule:
    """What the kernels need to know of a trainer. An objective alone needs only the loss."""

    loss: int = kernels.SQUARED
    rate: float = 0.0
    momentum: float = 0.0
    averages: bool = False
    shuffles: bool = False
    share: float = 1.0  # of the output neurons, that learn from a pattern
    decay: float = 0.0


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
    room = math.ceil(rows / 4) * 4  # for `whole_tiles`
    layers["outputs"] = [take(room * width) for width in widths]
    for name in ("fields", "deltas"):
        layers[name][1:] = [take(room * width) for width in widths[1:]]
    layers["transposed"][2:] = [take(n * w) for n, w in zip(sizes[2:], widths[1:], strict=False)]
    places = {"span": span, "rows": rows, "zeros": take(max(widths)), "draws": take(widths[-1])}
    return layers, {**places, "one": take(1)}, end


class LayerObjective(Objective):
    """`memory`, `layers` and `rule` are as `layer_kernels` describes them."""

    def __init__(
        self,
        network: LayeredNetwork,
        inputs: Floats,
        targets: Floats,
        rule: Rule,
        seed: int = 0,
        rows: int = _ROWS,
    ) -> None:
        self.network, self.sizes, self.count = network, network.sizes, len(inputs)
        self._inputs, self._targets = read_only(inputs), read_only(targets)
        self.layers, places, length = _plan(self.sizes, network.hidden, network.output, rows)
        self.memory = aligned_zeros(1, length)[0]
        self.memory[places["one"]], self._span = 1, places["span"]
        self.rows, self.group = np.arange(self.count), np.arange(self.sizes[-1])
        self.rule = record(
            kernels.RULE,
            **places,
            **vars(rule),
            gain=network.gain,
            goal=-1.0,
            mistakes=0.0,
            batch=self.count,
            group=group_size(rule.share, self.sizes[-1]),
            samples=False,
            interrupted=False,
            moves_biases=network.bias_mode == "trained",
            order_key=stream_key(seed, ORDER_STREAM),
            group_key=stream_key(seed, GROUP_STREAM),
            draw_key=stream_key(seed, DRAW_STREAM),
        )
        for table, weights, biases in zip(
            self._tables(self.part(WEIGHTS)), network.weights, network.biases, strict=True
        ):
            table[:, :-1], table[:, -1] = weights, biases

    def part(self, part: int) -> Floats:
        """The WEIGHTS, their last CHANGES or their SAFE copy, as the kernels lay them out."""
        return self.memory[part * self._span : (part + 1) * self._span]

    def _tables(self, laid_out: np.ndarray) -> list[np.ndarray]:
        """A row for each neuron."""
        return [
            laid_out[start : start + (inputs + 1) * width].reshape(-1, width)[:, :size].T
            for (inputs, *_), (size, width, _, start, *_) in pairwise(self.layers.tolist())
        ]

    @cached_property
    def _places(self) -> Integers:
        """Of each flat weight, in a part."""
        tables = self._tables(np.arange(self._span))
        return np.concatenate([table.ravel() for table in tables]).astype(np.int64, copy=False)

    def flattened(self, laid_out: Floats) -> Floats:
        return laid_out[self._places]

    def lay_out(self, flat: Floats, laid_out: Floats) -> None:
        laid_out[self._places] = flat

    def flat(self, part: int) -> Floats:
        return self.flattened(self.part(part))

    def set_flat(self, part: int, flat: Floats) -> None:
        self.lay_out(flat, self.part(part))

    def weights(self) -> Floats:
        return self.flat(WEIGHTS)

    def set_weights(self, flat: Floats) -> None:
        self.set_flat(WEIGHTS, flat)

    def errors_along(self, index: int, values: Floats) -> Floats:
        layer, neuron, source = weight_place(self.sizes, index)
        start, width = self.layers[layer + 1][["weights", "width"]].item()
        errors, place = np.empty(len(values)), start + source * width + neuron
        kernels.scan_weight(*self.arguments(), self.rows, place, values.copy(), errors)
        return errors

    def error(self) -> float:
        return self.call(self.count, kernels.total_error, *self.arguments(), self.rows)

    def error_on(self, data: Dataset) -> float:
        given = read_only(data.inputs), read_only(data.targets), np.arange(len(data))
        return kernels.total_error(*self.arguments()[:3], *given)

    def misses(self) -> Floats:
        return self.last_layer("outputs") - self._targets

    def gradient(self) -> Floats:
        """With that of any penalty. It overwrites the last CHANGES."""
        self.part(CHANGES)[:] = 0
        self.call(
            self.count,
            kernels.present,
            *self.arguments(),
            self.rows,
            self.group,
            0,
            self._span,
            0.0,
            -1.0,
        )
        if decay := float(self.rule["decay"]):
            kernels.add_decay(self.memory, self.layers, self._span, decay)
        return self.flat(CHANGES)

    def jacobian(self) -> Iterator[tuple[Floats, Floats]]:
        outputs, weights = self.sizes[-1], len(self._places)
        step = max(1, _JACOBIAN_NUMBERS // (outputs * weights))
        for first in range(0, self.count, step):
            rows = self.rows[first : first + step]
            misses, block = np.empty((outputs, len(rows))), np.empty((outputs, len(rows), weights))
            fill_jacobian(*self.arguments(), rows, misses, block)
            yield misses.ravel(), block.reshape(-1, weights)

    def gradient_lengths(self) -> float:
        return float(self.signals().gradient_lengths(bool(self.rule["moves_biases"])).sum())

    def signals(self, rows: Integers | None = None, presentation: int | None = None) -> Signals:
        """With `presentation`, outputs and the group are drawn as training then draws them."""
        rows = self.rows if rows is None else rows
        memory, layers, rule, inputs, targets = self.arguments(presentation is not None)
        parts: dict[str, list[list[Floats]]] = {
            name: [[] for _ in layers] for name in ("fields", "outputs", "deltas")
        }
        kernels.transpose_weights(memory, layers)
        for first in range(0, len(rows), rule["rows"]):
            some = rows[first : first + rule["rows"]]
            kernels.forward(memory, layers, rule["gain"], inputs, some)
            seen = (presentation or 0) + first
            kernels.backward(memory, layers, rule, targets, some, self.group, seen)
            for name, by_layer in parts.items():
                for pieces, layer in zip(by_layer, layers, strict=True):
                    pieces.append(_matrix(memory, layer, name, len(some)).copy())
        fields, outputs, deltas = (tuple(map(np.concatenate, each)) for each in parts.values())
        return Signals(fields[1:], outputs, deltas[1:])

    def pattern(self, index: int, presentation: int | None = None) -> PatternPass:
        signals = self.signals(np.array([index]), presentation)
        fields, outputs, deltas = (
            tuple(layer[0] for layer in part)
            for part in (signals.fields, signals.outputs, signals.deltas)
        )
        stochastic = self.network.output == "stochastic"
        return PatternPass(
            *(index, fields, outputs, deltas, self._targets[index]),
            gradient=signals.gradients(self.rule["moves_biases"])[0],
            chances=firing_chance(fields[0], self.network.gain) if stochastic else None,
            draws=self.memory[self.rule["draws"] :][: self.sizes[-1]].copy()
            if stochastic
            else None,
            group=np.sort(self.group[: self.rule["group"]]),
        )

    def last_layer(self, name: str) -> Floats:
        """The "outputs" or the "fields" of the output neurons, for every pattern."""
        step, last = self.rule["rows"], self.layers[-1]
        result = np.empty((self.count, self.sizes[-1]))
        for first in range(0, self.count, step):
            some = self.rows[first : first + step]
            kernels.forward(self.memory, self.layers, self.rule["gain"], self._inputs, some)
            result[first : first + step] = _matrix(self.memory, last, name, len(some))
        return result

    def call(self, patterns: int, kernel: Callable[..., Any], *arguments: Any) -> Any:
        """A kernel that passes so many patterns. A long one runs aside, for Ctrl+C to be heard."""
        if patterns * self._span < _LONG_CALL:
            return kernel(*arguments)
        return interruptibly(lambda: kernel(*arguments), self._interrupt)

    def _interrupt(self) -> None:
        self.rule["interrupted"] = True

    def arguments(self, samples: bool = False) -> tuple[Floats, Any, Any, Floats, Floats]:
        """The first five of each kernel."""
        self.rule["samples"] = samples
        return self.memory, self.layers, self.rule, self._inputs, self._targets


_OUTPUTS_ONLY = Rule(kernels.WIDROW_HOFF)  # which asks for no slope, so any neuron will do


@singledispatch
def inspecting(
    network: LayeredNetwork,
    inputs: Floats,
    targets: Floats | None = None,
    rule: Rule = _OUTPUTS_ONLY,
) -> LayerObjective:
    """Laid out to pass many patterns at once, and not to train."""
    if targets is None:
        targets = np.zeros((len(inputs), network.sizes[-1]))
    rows = max(1, min(len(inputs), _TRACED_NUMBERS // sum(size + LANES for size in network.sizes)))
    return LayerObjective(network, inputs, targets, rule, rows=rows)


def predict(network: LayeredNetwork, inputs: ArrayLike) -> Floats:
    """The outputs, a row for each row of inputs. A stochastic neuron gives its mean, 2P − 1.

    A flat list is one pattern, and gives one flat list; for a single input it is a column.
    """
    if not isinstance(network, LayeredNetwork):
        raise InputError("Expected a network, made with LayeredNetwork(weights, biases).")
    table, single = patterns_for(network, inputs)
    outputs = inspecting(network, table).last_layer("outputs")
    return outputs[0] if single else outputs


def patterns_for(network: LayeredNetwork, inputs: ArrayLike) -> tuple[Floats, bool]:
    """A checked row for each pattern, and whether they were one pattern's flat list."""
    table = columns_of(inputs, Message("Inputs"))
    single = np.ndim(inputs) == 1 and network.sizes[0] > 1
    table = table.T if single else table
    network.check_inputs(table)
    return table, single


def pass_cost(sizes: tuple[int, ...], patterns: int) -> int:
    """About the multiplications that take so many patterns through the layers."""
    return patterns * (weight_count(sizes) + 100 * len(sizes))


def _matrix(memory: Floats, layer: Any, name: str, rows: int) -> Floats:
    start, width = layer[name], layer["width"]
    return memory[start : start + rows * width].reshape(rows, width)[:, : layer["size"]]
