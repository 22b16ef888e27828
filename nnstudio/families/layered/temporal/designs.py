"""Networks in time but for their weights, as a setup holds them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Any, ClassVar

import numpy as np

from nnstudio.core.activations import labels
from nnstudio.core.arrays import Floats
from nnstudio.core.dataset import Series
from nnstudio.core.messages import InputError, Message
from nnstudio.core.parameters import Number
from nnstudio.core.symbols import indexed, lowered, numbered
from nnstudio.families.layered.design import Design
from nnstudio.families.layered.network import (
    BIAS_MODE,
    DIFFERENTIABLE,
    GAIN,
    HIDDEN,
    OUTPUT,
    SPREAD,
    LayeredNetwork,
    check_sizes,
    layered_weight_name,
    unflattened,
    weight_count,
)
from nnstudio.families.layered.temporal.lags import INPUT_LAGS, LAGS, MAX_LAG, lags_in
from nnstudio.families.layered.temporal.networks import (
    STEPS_AHEAD,
    ContextNetwork,
    ElmanNetwork,
    JordanNetwork,
    TemporalNetwork,
    WindowNetwork,
)

_OUTPUT = replace(OUTPUT, options=labels(*DIFFERENTIABLE), rare=True)


class TemporalDesign(Design, frozen=True):
    """A kind that has one of the plain attributes as a setting declares a field of that name."""

    learns: ClassVar = Series
    label: ClassVar[Message]
    temporal: ClassVar = True

    hidden, output, gain, steps_ahead = "tanh", "linear", 1.0, 1
    bias_mode = "trained"

    def around(self, layers: LayeredNetwork, data: Any) -> TemporalNetwork:
        """The network of which these layers are one step."""
        raise NotImplementedError

    def network(self, data: Any, flat: Floats) -> TemporalNetwork:
        weights, biases = unflattened(flat, self.sizes(data))
        layers = LayeredNetwork(
            weights, biases, self.hidden, self.output, self.gain, self.bias_mode
        )
        return self.around(layers, data)

    def _blank(self, data: Any) -> TemporalNetwork:
        return self.network(data, np.zeros(weight_count(check_sizes(self.sizes(data)))))

    def check(self, data: Any, training_count: int) -> None:
        self._blank(data).check_fit(data, training_count)

    @property
    def unused_settings(self) -> tuple[str, ...]:
        return "loss", "shuffle" if self.has_context else "depth"

    def input_names(self, data: Any) -> Sequence[str]:
        # Views ask for these for every weight, and only a series' input changes them.
        known = self.__dict__.setdefault("_input_names", {})
        if (driven := data.drive is not None) not in known:
            known[driven] = input_names(self._blank(data))
        return known[driven]

    def output_names(self, data: Any) -> Sequence[str]:
        return ("y",)

    def source_names(self, data: Any, layer: int) -> Sequence[str]:
        return numbered("h", self.sizes(data)[layer]) if layer else self.input_names(data)

    def weight_name(self, data: Any, index: int) -> str:
        return layered_weight_name(self.sizes(data), index)


class _Layered(TemporalDesign, frozen=True):
    hidden_sizes: tuple[int, ...] = (8,)
    hidden: Annotated[str, replace(HIDDEN, rare=True)] = "tanh"
    output: Annotated[str, _OUTPUT] = "linear"
    gain: Annotated[float, GAIN] = 1.0
    bias_mode: Annotated[str, BIAS_MODE] = "trained"
    spread: Annotated[float | None, SPREAD] = 0.3
    steps_ahead: Annotated[int, STEPS_AHEAD] = 1

    def _validate(self) -> None:
        self._set("hidden_sizes", check_sizes((1, *self.hidden_sizes, 1))[1:-1])


class _Windowed(_Layered, frozen=True):
    lags: Annotated[str, LAGS] = "1-4"

    def sizes(self, data: Any) -> tuple[int, ...]:
        if not (inputs := self.taps(data) + len(lags_in(self.lags))):
            raise InputError("The network needs at least one lag.")
        return inputs, *self.hidden_sizes, 1


class Window(_Windowed, frozen=True, tag="window"):
    """It is not given the series' input, even if there is one."""

    label: ClassVar = Message("Window (time-delay) network")

    def around(self, layers: LayeredNetwork, data: Any) -> WindowNetwork:
        return WindowNetwork(layers, self.lags, "", self.steps_ahead)


class Narx(_Windowed, frozen=True, tag="narx"):
    label: ClassVar = Message("NARX network")

    input_lags: Annotated[str, INPUT_LAGS] = "0-2"

    def taps(self, data: Any) -> int:
        return len(lags_in(self.input_lags))

    def around(self, layers: LayeredNetwork, data: Any) -> WindowNetwork:
        return WindowNetwork(layers, self.lags, self.input_lags, self.steps_ahead)


class _WithContext(_Layered, frozen=True):
    has_context: ClassVar = True
    kind: ClassVar[type[ContextNetwork]]

    def sizes(self, data: Any) -> tuple[int, ...]:
        sizes = 1, *self.hidden_sizes, 1
        return 1 + sizes[self.kind.fed_back], *sizes[1:]

    def taps(self, data: Any) -> int:
        return int(data.drive is not None)

    def around(self, layers: LayeredNetwork, data: Any) -> ContextNetwork:
        return self.kind(layers, self.steps_ahead, data.drive is not None)


class Elman(_WithContext, frozen=True, tag="elman"):
    label: ClassVar = Message("Elman network")
    kind: ClassVar = ElmanNetwork

    def _validate(self) -> None:
        super()._validate()
        if not self.hidden_sizes:
            raise InputError("An Elman network needs a hidden layer, for its context to copy.")


class Jordan(_WithContext, frozen=True, tag="jordan"):
    label: ClassVar = Message("Jordan network")
    kind: ClassVar = JordanNetwork


class LinearFilter(TemporalDesign, frozen=True, tag="linear-filter"):
    """One linear neuron on a delay line of the input."""

    label: ClassVar = Message("Adaptive linear filter (LMS)")

    length: Annotated[
        int,
        Number(
            Message("Taps"),
            Message("How many values of the input x the filter weighs, the present one included."),
            low=1,
            high=MAX_LAG,
            whole=True,
            slider=(1, 32),
        ),
    ] = 4
    bias_mode: Annotated[str, BIAS_MODE] = "trained"
    spread: Annotated[float | None, SPREAD] = 0.0

    def sizes(self, data: Any) -> tuple[int, ...]:
        return self.length, 1

    def taps(self, data: Any) -> int:
        return self.length

    def around(self, layers: LayeredNetwork, data: Any) -> WindowNetwork:
        return WindowNetwork(layers, "", f"0-{self.length - 1}")

    def weight_name(self, data: Any, index: int) -> str:
        return "b" if index == self.length else "w" + lowered(index)


AnyTemporalDesign = Window | Narx | Elman | Jordan | LinearFilter


def input_names(network: TemporalNetwork) -> tuple[str, ...]:
    """As the formulas write them: the series' true values are its targets d."""
    copied = ["y"] * network.context
    if 0 < network.context_layer < len(network.sizes) - 1:
        copied = [indexed("h", j) for j in range(network.context)]
    return (
        *(at_time("x", k) for k in network.input_delays),
        *(at_time("d", k) for k in network.value_delays),
        *(at_time(name, 1) for name in copied),
    )


def at_time(name: str, back: int) -> str:
    return f"{name}(t−{back})" if back else f"{name}(t)"
