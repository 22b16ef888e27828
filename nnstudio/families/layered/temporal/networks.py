"""Layered networks whose inputs at time t come from a series, and from their own past.

The first layer is given values of the input x, then earlier values of the series, and last the
context: what one of the network's own layers gave at t − 1.
"""

from collections.abc import Sequence
from typing import Annotated, Any, ClassVar, Self

import numpy as np

from nnstudio.core.arrays import Floats
from nnstudio.core.dataset import Series
from nnstudio.core.messages import InputError, Message
from nnstudio.core.parameters import Number
from nnstudio.core.values import Value
from nnstudio.families.layered.network import DIFFERENTIABLE, LayeredNetwork, check_sizes
from nnstudio.families.layered.temporal.lags import INPUT_LAGS, LAGS, MAX_LAG, lags_in

MAX_REMEMBERED = 10_000_000  # signals, which backpropagation through time must keep

STEPS_AHEAD = Number(
    Message("Steps ahead"),
    Message("How far ahead the network forecasts. Each step beyond 1 makes every lag one longer."),
    low=1,
    high=MAX_LAG,
    whole=True,
    rare=True,
)


class TemporalNetwork(Value, frozen=True):
    """`layers` is one step of it."""

    learns: ClassVar = Series
    has_centres: ClassVar[bool] = False
    temporal: ClassVar[bool] = True

    layers: LayeredNetwork

    @property
    def input_delays(self) -> tuple[int, ...]:
        """The k of each x(t − k) that it is given."""
        raise NotImplementedError

    @property
    def value_delays(self) -> tuple[int, ...]:
        """The k of each earlier value d(t − k) that it is given."""
        raise NotImplementedError

    @property
    def context_layer(self) -> int:
        """The layer, from 1, whose outputs come back as the context. 0 if there is none."""
        return 0

    @property
    def context(self) -> int:
        """How many context neurons there are."""
        return self.sizes[self.context_layer] if self.context_layer else 0

    @property
    def has_context(self) -> bool:
        return bool(self.context_layer)

    def _validate(self) -> None:
        if not isinstance(self.layers, LayeredNetwork):
            raise InputError("Expected a network, made with LayeredNetwork(weights, biases).")
        if self.sizes[-1] != 1 or self.output not in DIFFERENTIABLE:
            raise InputError(
                "A time-series network has one output neuron, whose activation must have a "
                "derivative."
            )

    @property
    def sizes(self) -> tuple[int, ...]:
        """The inputs, context neurons included, and then each layer's neurons."""
        return self.layers.sizes

    @property
    def activations(self) -> tuple[str, ...]:
        return self.layers.activations

    @property
    def output(self) -> str:
        return self.layers.output

    @property
    def gain(self) -> float:
        return self.layers.gain

    @property
    def bias_mode(self) -> str:
        return self.layers.bias_mode

    @property
    def flat(self) -> Floats:
        return self.layers.flat

    @property
    def taps(self) -> int:
        return len(self.input_delays)

    @property
    def lag(self) -> int:
        """The longest delay: so many values of a series come before the first prediction."""
        return max(self.input_delays + self.value_delays)

    def as_layers(self) -> LayeredNetwork:
        return self.layers

    def with_flat(self, flat: Floats) -> Self:
        if np.shape(flat) != self.flat.shape:
            raise InputError("The first weights do not fit the network's shape.")
        return self.replace(layers=self.layers.with_flat(np.asarray(flat)))

    def fed_by(self, series: Series) -> Self:
        """As it takes its inputs from this series."""
        return self

    def check_fit(self, data: Any, training_count: int | None = None) -> None:
        network = self.fed_by(data)
        if network.taps and data.drive is None:
            raise InputError("The network needs an input x, but the series has none.")
        if (len(data) if training_count is None else training_count) <= network.lag:
            raise InputError("The training part must be longer than the longest delay.")
        if self.context and len(data) * sum(self.sizes) > MAX_REMEMBERED:
            raise InputError(
                "With so many neurons, this network takes a series of at most {limit} values. "
                "Use fewer neurons, or a window network.",
                limit=MAX_REMEMBERED // sum(self.sizes),
            )

    def windows(self, series: Any) -> Floats:
        """A row for each prediction: what the network is given from the series."""
        times = np.arange(self.lag, len(series))
        driving = [series.drive[times - k] for k in self.input_delays]
        return np.column_stack(driving + [series.values[times - k] for k in self.value_delays])


class WindowNetwork(TemporalNetwork, frozen=True):
    """It is given the values at some `lags`. With `input_lags` too, it is a NARX network."""

    lags: Annotated[str, LAGS] = "1"
    input_lags: Annotated[str, INPUT_LAGS] = ""
    steps_ahead: Annotated[int, STEPS_AHEAD] = 1

    def _validate(self) -> None:
        super()._validate()
        if (count := self.taps + len(self.value_delays)) != self.sizes[0]:
            raise InputError(
                "The network has {needed} inputs, but there are {count} lags.",
                needed=self.sizes[0],
                count=count,
            )

    @classmethod
    def random(
        cls,
        sizes: Sequence[int],
        hidden: str = "tanh",
        output: str = "linear",
        seed: int = 0,
        *,
        lags: Any = None,
        input_lags: Any = "",
        steps_ahead: int = 1,
        **layers: Any,
    ) -> Self:
        """By default, the inputs that `input_lags` leaves are the last values of the series."""
        drawn = LayeredNetwork.random(sizes, hidden, output, seed, **layers)
        if lags is None:
            lags = range(1, drawn.sizes[0] + 1 - len(lags_in(INPUT_LAGS.checked(input_lags))))
        return cls(drawn, lags, input_lags, steps_ahead)

    @property
    def input_delays(self) -> tuple[int, ...]:
        return tuple(k + self.steps_ahead - 1 for k in lags_in(self.input_lags))

    @property
    def value_delays(self) -> tuple[int, ...]:
        return tuple(k + self.steps_ahead - 1 for k in lags_in(self.lags))


class ContextNetwork(TemporalNetwork, frozen=True):
    """It is given the input x(t) where the series has one, and else the value before.

    With several inputs, it is given so many of the latest of those. The context starts at 0.
    """

    fed_back: ClassVar[int]  # the place in `sizes` of the layer that the context copies

    steps_ahead: Annotated[int, STEPS_AHEAD] = 1
    driven: bool = False  # training and forecasting set this from the series

    def _validate(self) -> None:
        super()._validate()
        if self.sizes[0] <= self.context:
            raise InputError(
                "The first layer needs weights from an input, and then from {count} context "
                "neurons.",
                count=self.context,
            )

    @classmethod
    def random(
        cls,
        sizes: Sequence[int],
        hidden: str = "tanh",
        output: str = "linear",
        seed: int = 0,
        *,
        steps_ahead: int = 1,
        **layers: Any,
    ) -> Self:
        """`sizes` counts the inputs without the context, and then each layer's neurons."""
        inputs, *neurons = sizes = check_sizes(sizes)
        widened = inputs + sizes[cls.fed_back], *neurons
        return cls(LayeredNetwork.random(widened, hidden, output, seed, **layers), steps_ahead)

    @property
    def context_layer(self) -> int:
        return self.fed_back % len(self.sizes)

    @property
    def input_delays(self) -> tuple[int, ...]:
        return self._latest(self.steps_ahead - 1) if self.driven else ()

    @property
    def value_delays(self) -> tuple[int, ...]:
        return () if self.driven else self._latest(self.steps_ahead)

    def _latest(self, first: int) -> tuple[int, ...]:
        return tuple(range(first, first + self.sizes[0] - self.context))

    def fed_by(self, series: Series) -> Self:
        driven = series.drive is not None
        return self if driven == self.driven else self.replace(driven=driven)


class ElmanNetwork(ContextNetwork, frozen=True):
    """h(t) = f(W x(t) + U h(t−1) + b). A row of its first layer holds W, and then U."""

    fed_back: ClassVar = 1


class JordanNetwork(ContextNetwork, frozen=True):
    """Its one context neuron holds its own output y(t−1)."""

    fed_back: ClassVar = -1
