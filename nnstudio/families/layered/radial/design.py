"""A radial network but for its weights, as the window sets it up."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Any, ClassVar

import numpy as np

from nnstudio.core.arrays import Floats, checked_array
from nnstudio.core.dataset import Dataset
from nnstudio.core.limits import MAX_NEURONS
from nnstudio.core.messages import InputError, Message, tr
from nnstudio.core.parameters import Choice, Flag, Number
from nnstudio.core.symbols import indexed, numbered, weight_symbol
from nnstudio.core.words import Facts
from nnstudio.families.layered.design import Design
from nnstudio.families.layered.network import (
    BIAS_MODE,
    check_sizes,
    unflattened,
    weight_count,
    weight_place,
)
from nnstudio.families.layered.radial import placing
from nnstudio.families.layered.radial.network import RadialNetwork

MOST_RESPONSES = 20_000_000  # rows of data times neurons

PLACEMENT = Choice(
    Message("Centres"),
    Message(
        "Where the radial neurons sit. Drag a centre in the Bumps or Receptive fields view to "
        "move it."
    ),
    options={
        "k-means": Message("By competition (k-means)"),
        "random": Message("On random patterns"),
        "every": Message("On every pattern"),
        "rarer": Message("On the rarer class"),
        "grown": Message("Grown one at a time"),
        "typed": Message("Typed or dragged"),
    },
)
COUNT = Number(
    Message("Neurons"),
    Message("How many radial neurons there are. A growing network stops at this number."),
    low=1,
    high=MAX_NEURONS,
    whole=True,
    slider=(1, 100),
    applies=lambda design: design.placement in ("k-means", "random", "grown"),
)
WIDTH = Number(
    Message("Width"),
    Message(
        "At the distance σ from its centre, a neuron's response has fallen to 0.61. Left empty, "
        "it follows from the distances between the centres."
    ),
    symbol="σ",
    low=1e-9,
    high=1e12,
    slider=(0.01, 10),
    logarithmic=True,
    blank=Message("auto"),
)
FACTOR = Number(
    Message("Width factor"),
    Message(
        "If “Width” is empty, each width is this number times the centre's distance to its two "
        "nearest neighbours. Centres that are grown, or on every pattern, all use the median "
        "width."
    ),
    low=1e-3,
    high=1e3,
    slider=(0.1, 10),
    logarithmic=True,
    applies=lambda design: design.width is None,
    rare=True,
)
NORMALISED = Flag(
    Message("Normalised"),
    Message("Divides the neurons' responses by their sum. The network then needs no bias."),
    applies=lambda design: design.placement != "grown",
    rare=True,
)
_BIAS = replace(
    BIAS_MODE,
    options={key: BIAS_MODE.options[key] for key in ("trained", "off")},
    applies=lambda design: not design.normalised,
)


class Radial(Design, frozen=True, tag="radial"):
    """`centres` are in the data's own units. The width is in those that the network sees."""

    has_centres: ClassVar = True
    hidden_symbol: ClassVar = "φ"
    gain: ClassVar = 1.0
    spread: ClassVar = 0.0  # the output weights start at zero

    placement: Annotated[str, PLACEMENT] = "k-means"
    count: Annotated[int, COUNT] = 10
    width: Annotated[float | None, WIDTH] = None
    factor: Annotated[float, FACTOR] = 1.5
    normalised: Annotated[bool, NORMALISED] = False
    biases: Annotated[str, _BIAS] = "trained"
    centres: np.ndarray | None = None
    # A setup works these out from its trainer and its data.
    output: str = "linear"
    neurons: int = 1

    def _validate(self) -> None:
        if self.centres is not None:
            self._set("centres", checked_array(self.centres, Message("Centres"), 2))
        if self.placement == "typed" and (self.centres is None or not self.centres.size):
            raise InputError("A radial network needs at least one centre.")

    @property
    def bias_mode(self) -> str:
        return "off" if self.normalised else self.biases

    def counted(self, data: Dataset, training_count: int) -> "Radial":
        """With the number of neurons that this data gives it."""
        neurons = training_count if self.placement == "every" else min(self.count, training_count)
        if self.placement == "grown":
            neurons = min(neurons, MOST_RESPONSES // len(data))
        elif self.placement == "typed":
            assert self.centres is not None
            neurons = len(self.centres)
        elif self.placement == "rarer":
            if data.labels is None or data.targets.shape[1] > 1 or not np.ptp(data.labels):
                raise InputError("Centres on the rarer class need one target with two classes.")
            neurons = min(training_count, int((data.targets == placing.rarer_output(data)).sum()))
        return self if neurons == self.neurons else self.replace(neurons=neurons)

    def sizes(self, data: Any) -> tuple[int, ...]:
        return data.inputs.shape[1], self.neurons, data.targets.shape[1]

    def check(self, data: Any, training_count: int) -> None:
        check_neurons(self.neurons, len(data))
        check_sizes(self.sizes(data))
        if self.placement == "typed":
            check_centres(self.centres, data)

    def check_typed(self, data: Any, index: int) -> None:
        if index < weight_count(self.sizes(data)[:2]):
            raise InputError(
                "Move the centres in the Centres view, and set the width in the settings."
            )

    def network(self, data: Any, flat: Floats) -> RadialNetwork:
        weights, biases = unflattened(flat, self.sizes(data))
        return RadialNetwork(
            weights, biases, "linear", self.output, 1.0, self.bias_mode, self.normalised
        )

    def facts(self, data: Any) -> Facts:
        """A growing network's size is a result, and not a setting."""
        return [] if self.placement == "grown" else super().facts(data)

    def layer_names(self, data: Any) -> list[str]:
        return [tr("Centres and widths"), tr("Output layer")]

    def source_names(self, data: Any, layer: int) -> Sequence[str]:
        return numbered("φ" if layer else "x", self.sizes(data)[layer])

    def weight_name(self, data: Any, index: int) -> str:
        sizes = self.sizes(data)
        layer, neuron, source = weight_place(sizes, index)
        if source == sizes[layer]:
            return "b" if layer and sizes[-1] == 1 else indexed("b" if layer else "σ", neuron)
        if layer and sizes[-1] == 1:
            return indexed("w", source)
        return weight_symbol(neuron, source).replace("w", "w" if layer else "c")


def check_neurons(neurons: int, rows: int) -> None:
    most = min(MAX_NEURONS, MOST_RESPONSES // rows)
    if neurons > most:
        raise InputError(
            "With {rows} rows of data, a radial network has at most {most} neurons, and not "
            "{count}. Use the method “Radial network (RBF)” with fewer centres.",
            rows=rows,
            most=most,
            count=neurons,
        )


def check_centres(centres: Any, data: Dataset) -> None:
    if centres.shape[1] != data.inputs.shape[1]:
        raise InputError(
            "Each centre needs {needed} numbers, one for each input, and not {count}.",
            needed=data.inputs.shape[1],
            count=centres.shape[1],
        )
