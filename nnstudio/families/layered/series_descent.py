"""A dynamic neuron laid out for its kernels."""

from typing import Any

import numpy as np

from nnstudio.core.activations import ACTIVATIONS
from nnstudio.core.arrays import Floats
from nnstudio.core.dataset import Series
from nnstudio.core.messages import InputError
from nnstudio.families.layered import series_kernels as kernels
from nnstudio.families.layered.descent import Descent, read_only, record
from nnstudio.families.layered.dynamic_neuron import DynamicNeuron
from nnstudio.families.layered.trainers import DynamicRule


class SeriesDescent(Descent):
    def __init__(
        self, neuron: DynamicNeuron, series: Series, trainer: DynamicRule, goal: float | None = None
    ) -> None:
        if neuron.taps and series.drive is None:
            raise InputError("The neuron has input weights, but the series has no input.")
        self.lag, self.count = neuron.lag, len(series) - neuron.lag
        if self.count < 1:
            raise InputError("The training part must be longer than the longest delay.")
        self.batch = min(trainer.batch or self.count, self.count)
        self._x, self._d = _signals(series)
        self._neuron = _record(neuron, trainer, self.batch, goal)
        size, past = neuron.sizes[0] + 1, len(neuron.feedback_weights)
        self.memory = np.zeros((past + 3) * size + len(series))
        self._weights, self._safe, sensitivities, self._y = np.split(
            self.memory, [size, 2 * size, (past + 3) * size]
        )
        self._p = sensitivities.reshape(past + 1, size)
        self._z, self._descent = np.zeros(size), np.zeros(size)
        self._weights[:] = self._safe[:] = neuron.flat

    def weights(self) -> Floats:
        return self._weights.copy()

    def safe_weights(self) -> Floats:
        return self._safe.copy()

    def set_weights(self, flat: Floats) -> None:
        self._weights[:] = flat

    def restart_from(self, flat: Floats) -> None:
        self._weights[:] = self._safe[:] = flat

    def forget_changes(self) -> None:
        self._p[:] = 0

    def run(self, until: int, errors: Floats) -> int:
        given = self._weights, self._safe, self._neuron, self._x, self._d
        self.seen, ending = kernels.train_series(
            *given, self._y, self._z, self._p, self._descent, self.seen, until, errors
        )
        return ending

    def error(self) -> float:
        return self._error(self._x, self._d)

    def error_on(self, series: Series) -> float:
        return self._error(*_signals(series))

    def _error(self, x: Floats, d: Floats) -> float:
        free = bool(self._neuron["recurrent"])
        return kernels.respond(self._weights, self._neuron, x, d, free, np.empty(len(d)), self._z)

    def gradient(self) -> Floats:
        """It overwrites the neuron's past, so it is not for a run that is to go on."""
        self.pull()
        return -self._descent

    def pull(self) -> float:
        return self._sense(self.lag, len(self._d))

    def trace(self, presentation: int) -> tuple[Floats, float, Floats]:
        """z, y and the rows of p, for a pattern of the next batch. It moves the neuron's past."""
        first = self.lag + self.seen % self.count
        t = self.lag + presentation % self.count
        self._sense(first, t + 1)
        return self._z.copy(), float(self._y[t]), self._p.copy()

    def _sense(self, first: int, end: int) -> float:
        return kernels.sense(
            *(self._weights, self._neuron, self._x, self._d, (first, end)),
            *(self._y, self._z, self._p, self._descent),
        )


def forecast(neuron: DynamicNeuron, series: Series, free: bool = False) -> Floats:
    """The neuron's output at each time. The first `neuron.lag` values are the series' own.

    One step ahead it hears the series' true past; running `free` it hears only its own outputs.
    """
    if not isinstance(neuron, DynamicNeuron) or not isinstance(series, Series):
        raise InputError("A forecast needs a DynamicNeuron and a Series.")
    SeriesDescent(neuron, series, DynamicRule())  # refuses a series that does not fit
    return _outputs(neuron, *_signals(series), bool(free))


def response(neuron: DynamicNeuron, signal: Floats) -> Floats:
    """The output for an input that follows a rest at zero, without the bias.

    A neuron with no input of its own gets the signal added to its field.
    """
    driven = neuron.replace(bias=0.0, input_weights=neuron.input_weights if neuron.taps else [1])
    x = read_only(np.concatenate([np.zeros(driven.lag), signal]))
    return _outputs(driven, x, read_only(np.zeros(len(x))), True)[driven.lag :]


def _outputs(neuron: DynamicNeuron, x: Floats, d: Floats, free: bool) -> Floats:
    y, weights = np.empty(len(d)), neuron.flat.copy()
    settings = _record(neuron, DynamicRule(), 1, None)
    kernels.respond(weights, settings, x, d, free, y, np.empty(len(weights)))
    return y


def _signals(series: Series) -> tuple[Floats, Floats]:
    d = read_only(series.values)
    return d if series.drive is None else read_only(series.drive), d


def _record(neuron: DynamicNeuron, trainer: DynamicRule, batch: int, goal: float | None) -> Any:
    return record(
        kernels.NEURON,
        gain=neuron.gain,
        rate=trainer.rate,
        goal=-1.0 if goal is None else goal,
        code=ACTIVATIONS[neuron.output].code,
        taps=neuron.taps,
        lag=neuron.lag,
        batch=batch,
        recurrent=trainer.rule == "recurrent",
        moves_biases=neuron.bias_mode == "trained",
    )
