"""A network in time and a series, laid out for the kernels."""

from collections.abc import Iterator

import numpy as np

from nnstudio.core.activations import ACTIVATIONS
from nnstudio.core.arrays import Floats
from nnstudio.core.dataset import Series
from nnstudio.families.layered.network import bias_places, layer_tables, weight_count
from nnstudio.families.layered.objective import Objective, PatternPass, record
from nnstudio.families.layered.temporal import time_kernels as kernels
from nnstudio.families.layered.temporal.networks import TemporalNetwork

_BLOCK = 2**17  # numbers of the Jacobian


class Stretch(Series, frozen=True):
    """A series whose first `lead` values only lead up to the part that is scored.

    It is cut from one that has been checked whole, and so may be as short as one value.
    """

    lead: int = 0

    def _validate(self) -> None:
        pass

    @property
    def targets(self) -> Floats:
        return self.values[self.lead :, None]


class TemporalObjective(Objective):
    """Its gradient goes back through `depth` steps. The arrays are as `time_kernels` has them."""

    def __init__(
        self,
        network: TemporalNetwork,
        series: Series,
        depth: int | None = None,
        decays: Floats | float = 0.0,
    ) -> None:
        network.check_fit(series)
        self.network = network = network.fed_by(series)
        self.sizes, self.lag, self.depth, self.decays = network.sizes, network.lag, depth, decays
        self.count, self._series = len(series) - self.lag, series
        self.x, self.d = _signals(series)
        self.w, self.y = network.flat.copy(), self.d.copy()
        self.net = _laid_out(network, self.w, depth)
        self.learns = 1.0 * (~bias_places(self.sizes) | (network.bias_mode == "trained"))
        width = sum(self.sizes)
        self.short_tape, self.deltas = np.zeros((2, 2 * width)), np.zeros((2, width))
        self.tape = np.zeros((self.count + 1 if network.context else 2, 2 * width))

    def weights(self) -> Floats:
        return self.w.copy()

    def set_weights(self, flat: Floats) -> None:
        self.w[:] = flat

    def error(self) -> float:
        return self._respond(self.x, self.d, _lead(self._series), self.short_tape, self.y)

    def error_on(self, data: Series) -> float:
        return self._respond(*_signals(data), _lead(data), self.short_tape, np.empty(len(data)))

    def _respond(self, x: Floats, d: Floats, scored: int, tape: Floats, y: Floats) -> float:
        return kernels.respond(self.net, x, d, scored, len(d), tape, y)

    def outputs(self, free_from: int | None = None, ahead: int = 0) -> Floats:
        """At every time, and `ahead` of the last. Before the first prediction they are the values.

        From the time `free_from` on, the network is given its own outputs for the true values.
        """
        x, d = (np.append(signal, np.zeros(ahead)) for signal in (self.x, self.d))
        y, free = d.copy(), len(self.d) if free_from is None else free_from
        kernels.respond(self.net, x, d, 0, free, self.short_tape, y)
        return y

    def misses(self) -> Floats:
        return (self.outputs() - self.d)[self.lag :, None]

    def gradient(self) -> Floats:
        """With that of any penalty."""
        gradient, steps = np.zeros(len(self.w)), np.arange(self.count)
        kernels.add_gradient(self.net, self.x, self.d, steps, self.tape, self.deltas, gradient)
        return self.learns * gradient + self.decays * self.w

    def jacobian(self) -> Iterator[tuple[Floats, Floats]]:
        context, step = self.network.context, max(16, _BLOCK // len(self.w))
        past = np.zeros((2, context * (self.depth is None), len(self.w)))
        y, tape = np.empty(len(self.d)), np.zeros(self.tape.shape)
        if context:
            self._respond(self.x, self.d, 0, tape, y)
        else:
            tape = np.zeros((step + 1, tape.shape[1]))
        for first in range(0, self.count, step):
            start, end = self.lag + first, self.lag + min(first + step, self.count)
            if not context:
                self._respond(self.x, self.d[:end], start, tape, y)
            rows = np.zeros((end - start, len(self.w)))
            kernels.fill_jacobian(self.net, self.d, tape, first, self.deltas, past, rows)
            rows *= self.learns
            yield y[start:end] - self.d[start:end], rows

    def gradient_lengths(self) -> float:
        blocks = self.jacobian()
        return float(sum(np.abs(misses) @ np.linalg.norm(rows, axis=1) for misses, rows in blocks))

    def pattern(self, index: int, since: int = 0) -> PatternPass:
        """The tape holds the steps before `since`."""
        self.run_forward(since, index + 1)
        floor = max(0, since - kernels.REMEMBERED)
        deltas, gradient = self.carried_back(index, min(self.depth or index + 1, index + 1 - floor))
        ends, tables = np.cumsum(self.sizes), layer_tables(self.w, self.sizes)
        row, t = self.tape[(index + 1) % len(self.tape)], self.lag + index
        outputs = np.split(row[: ends[-1]].copy(), ends[:-1])
        earlier = None
        if len(deltas) > 1:
            earlier = np.array(
                [self.tape[index : index + 1 - len(deltas) : -1, : ends[-1]], deltas[1:]]
            )
        return PatternPass(
            row=t,
            fields=tuple(
                table[:, :-1] @ x + table[:, -1] for table, x in zip(tables, outputs, strict=False)
            ),
            outputs=tuple(outputs),
            deltas=tuple(np.split(deltas[0], ends[:-1])[1:]),
            targets=self.d[t : t + 1],
            gradient=gradient,
            earlier=earlier,
        )

    def run_forward(self, first: int, end: int) -> None:
        """Put these steps on the tape."""
        kernels.take_steps(
            self.net, self.x, self.d, self.tape, first if self.network.context else end - 1, end
        )

    def carried_back(
        self, index: int, depth: int, of_output: bool = False
    ) -> tuple[Floats, Floats]:
        """The miss of a step on the tape: a row of deltas for each step back, and its gradient."""
        depth = depth if self.network.context else 1
        deltas, gradient = np.zeros((depth + 1, sum(self.sizes))), np.zeros(len(self.w))
        steps = index + 1 - depth, index, index
        taken = kernels.back_through_time(
            self.net, self.d, self.tape, steps, of_output, deltas, gradient
        )
        return deltas[:taken], self.learns * gradient


def _lead(series: Series) -> int:
    return series.lead if isinstance(series, Stretch) else 0


def _signals(series: Series) -> tuple[Floats, Floats]:
    d = np.array(series.values)
    return d if series.drive is None else np.array(series.drive), d


def _laid_out(network: TemporalNetwork, weights: Floats, depth: int | None) -> kernels.Net:
    sizes = network.sizes
    plan = [(size, sum(sizes[:k]), weight_count(sizes[:k])) for k, size in enumerate(sizes)]
    settings = record(
        kernels.NET,
        gain=network.gain,
        hidden=ACTIVATIONS[network.layers.hidden].code,
        output=ACTIVATIONS[network.output].code,
        taps=network.taps,
        lag=network.lag,
        copied=network.context_layer,
        context=network.context,
        depth=depth or 0,
    )
    delays = np.array(network.input_delays + network.value_delays, np.int64)
    return weights, settings, np.array(plan, np.int64), delays
