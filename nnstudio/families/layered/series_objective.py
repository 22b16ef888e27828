"""A dynamic neuron and a series, laid out for the kernels."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from nnstudio.core.activations import ACTIVATIONS
from nnstudio.core.arrays import Floats
from nnstudio.core.dataset import Series
from nnstudio.core.messages import InputError, Message
from nnstudio.core.parameters import Number
from nnstudio.families.layered import series_kernels as kernels
from nnstudio.families.layered.dynamic_neuron import DynamicNeuron
from nnstudio.families.layered.objective import Objective, PatternPass, read_only, record

_BLOCK = 1024  # rows of the Jacobian

AHEAD = Number(
    Message("Ahead"),
    Message("How many values to forecast after the last one."),
    low=0,
    high=100_000,
    whole=True,
)


class SeriesObjective(Objective):
    """With `recurrent` the neuron hears its own past outputs, and otherwise the true values.

    The arrays are as `series_kernels` describes them. Measuring overwrites `y` and `p`.
    """

    def __init__(self, neuron: DynamicNeuron, series: Series, recurrent: bool = False) -> None:
        neuron.check_fit(series)
        self.lag, self.count = neuron.lag, len(series) - neuron.lag
        self.x, self.d = _signals(series)
        self.neuron = _record(neuron, recurrent)
        self.w, self.y = neuron.flat.copy(), np.zeros(len(series))
        self.p = np.zeros((len(neuron.feedback_weights) + 1, len(self.w)))
        self.z, self.descent = np.zeros(len(self.w)), np.zeros(len(self.w))

    def weights(self) -> Floats:
        return self.w.copy()

    def set_weights(self, flat: Floats) -> None:
        self.w[:] = flat

    def error(self) -> float:
        return self._error(self.x, self.d)

    def error_on(self, data: Series) -> float:
        return self._error(*_signals(data))

    def _error(self, x: Floats, d: Floats) -> float:
        free = bool(self.neuron["recurrent"])
        return kernels.respond(self.w, self.neuron, x, d, free, np.empty(len(d)), self.z)

    def misses(self) -> Floats:
        self._go_through(0, self.count)
        return (self.y - self.d)[self.lag :, None]

    def gradient(self) -> Floats:
        self._go_through(0, self.count)
        return -self.descent

    def gradient_lengths(self) -> float:
        return self._go_through(0, self.count)

    def jacobian(self) -> Iterator[tuple[Floats, Floats]]:
        for first in range(0, self.count, _BLOCK):
            times = slice(self.lag + first, self.lag + first + _BLOCK)
            rows = np.empty((len(self.d[times]), len(self.w)))
            for k in range(len(rows)):
                self._go_through(first + k, first + k + 1)
                rows[k] = self._sensitivity()
            yield self.y[times] - self.d[times], rows

    def pattern(self, index: int, since: int = 0) -> PatternPass:
        """`y` and `p` are as they were before the pattern `since`."""
        self._go_through(since, index + 1)
        t = self.lag + index
        miss = self.y[t : t + 1] - self.d[t]
        return PatternPass(
            row=t,
            fields=(np.array([self.w @ self.z]),),
            outputs=(self.z[:-1].copy(), self.y[t : t + 1].copy()),
            deltas=(miss,),
            targets=self.d[t : t + 1],
            gradient=miss * self._sensitivity(),
            sensitivities=self.p[: None if self.neuron["recurrent"] else 1].copy(),
        )

    def _sensitivity(self) -> Floats:
        return np.append(self.p[0, :-1], self.p[0, -1] * self.neuron["moves_biases"])

    def _go_through(self, first: int, end: int) -> float:
        return kernels.add_sensitivities(
            *(self.w, self.neuron, self.x, self.d, (self.lag + first, self.lag + end)),
            *(self.y, self.z, self.p, self.descent),
        )


def forecast(
    neuron: DynamicNeuron, series: Series, free: bool = False, *, ahead: int | None = None
) -> Floats:
    """The neuron's output at each time. The first `neuron.lag` values are the series' own.

    One step ahead it hears the series' true past; running `free` it hears only its own outputs.
    With `ahead`, it gives only that many values after the last, each from those before it.
    """
    if not isinstance(neuron, DynamicNeuron) or not isinstance(series, Series):
        raise InputError("A forecast needs a DynamicNeuron and a Series.")
    neuron.check_fit(series)
    if ahead is None:
        return _outputs(neuron, *_signals(series), bool(free))
    ahead = AHEAD.checked(ahead)
    if neuron.taps:
        raise InputError("The neuron needs the input's later values to go past the last sample.")
    past = forecast(neuron, series, free=True) if free else series.values
    values = np.concatenate([past[-neuron.lag :], np.zeros(ahead)])
    return _outputs(neuron, read_only(np.zeros(len(values))), read_only(values), True)[neuron.lag :]


def response(neuron: DynamicNeuron, signal: Floats) -> Floats:
    """The output for an input that follows a rest at zero, without the bias.

    A neuron with no input of its own gets the signal added to its field.
    """
    driven = neuron.replace(bias=0.0, input_weights=neuron.input_weights if neuron.taps else [1])
    x = read_only(np.concatenate([np.zeros(driven.lag), signal]))
    return _outputs(driven, x, read_only(np.zeros(len(x))), True)[driven.lag :]


def _outputs(neuron: DynamicNeuron, x: Floats, d: Floats, free: bool) -> Floats:
    y, weights = np.empty(len(d)), neuron.flat.copy()
    settings = _record(neuron, free)
    kernels.respond(weights, settings, x, d, free, y, np.empty(len(weights)))
    return y


def _signals(series: Series) -> tuple[Floats, Floats]:
    d = read_only(series.values)
    return d if series.drive is None else read_only(series.drive), d


def _record(neuron: DynamicNeuron, recurrent: bool) -> Any:
    return record(
        kernels.NEURON,
        gain=neuron.gain,
        rate=0.0,
        goal=-1.0,
        code=ACTIVATIONS[neuron.output].code,
        taps=neuron.taps,
        lag=neuron.lag,
        batch=1,
        recurrent=recurrent,
        moves_biases=neuron.bias_mode == "trained",
    )
