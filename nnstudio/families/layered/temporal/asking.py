"""Asking a network in time or a dynamic neuron. A row is what it is given for one forecast."""

from dataclasses import dataclass

import numpy as np

from nnstudio.core.arrays import Floats
from nnstudio.core.dataset import Dataset, Series
from nnstudio.core.messages import InputError, Joined, Message
from nnstudio.families.layered.asking import NetworkAnswers
from nnstudio.families.layered.frame import LearningFrame
from nnstudio.families.layered.layer_objective import inspecting
from nnstudio.families.layered.temporal.networks import ContextNetwork
from nnstudio.families.layered.temporal.objective import Stretch, TemporalObjective
from nnstudio.files.sheet import Reading
from nnstudio.files.source import Source

_MOST_NUMBERS = 20_000_000  # in the rows of one file


@dataclass(frozen=True, eq=False)
class SeriesAnswers(NetworkAnswers):
    def input_ranges(self) -> tuple[Floats, Floats]:
        training = _ranges(self.frame, self.frame.setup.training_count)
        return training[0], training[-1]

    def meaning(self) -> Message:
        if isinstance(self.frame.network, ContextNetwork):
            return Message("The context carries over from each row to the next.")
        return Joined()


def _ranges(frame: LearningFrame, count: int) -> Floats:
    """Each input's least, middle and greatest value among the first `count` of the series."""
    network, series = frame.network, frame.problem.data
    columns = []
    for signal, delays in (
        (series.drive, network.input_delays),
        (series.values, network.value_delays),
    ):
        if delays:
            columns += [np.linspace(signal[:count].min(), signal[:count].max(), 3)] * len(delays)
    return np.column_stack(columns)


def asked_columns(frame: LearningFrame) -> Dataset:
    """The names and the ranges of what the network is given from the series, and of its answer."""
    series = frame.problem.data
    inputs, low = _ranges(frame, len(series)), series.values.min()
    return Dataset(
        inputs,
        np.linspace(low, low + (np.ptp(series.values) or 1), 3),
        input_names=tuple(frame.setup.design.input_names(series)[: inputs.shape[1]]),
        target_names=("y",),
    )


def first_rows(frame: LearningFrame) -> Floats:
    """The last asks what follows the series. A context needs all that came before it too."""
    return _rows(frame, frame.problem.data, last_only=not isinstance(frame.network, ContextNetwork))


def read_stretch(frame: LearningFrame, source: Source) -> Floats:
    """A row for each forecast that another stretch of the series allows."""
    return _rows(frame, frame.problem.other_stretch(frame.network, source, Reading()))


def _rows(frame: LearningFrame, series: Series, last_only: bool = False) -> Floats:
    """They go as far past the end as the known values reach."""
    network = frame.network
    delays = network.input_delays + network.value_delays
    times = np.arange(network.lag, len(series) + min(delays))[-1 if last_only else 0 :]
    if not len(times):
        raise InputError(
            "The network needs at least {count} values of the series, in order of time.",
            count=network.lag - min(delays) + 1,
        )
    if len(times) * len(delays) > _MOST_NUMBERS:
        raise InputError(
            "Ask takes at most {count} values of the series at once.",
            count=_MOST_NUMBERS // len(delays),
        )
    signals = [series.drive] * network.taps + [series.values] * len(network.value_delays)
    return np.column_stack([each[times - k] for each, k in zip(signals, delays, strict=True)])  # type: ignore[index]


def series_answers(
    frame: LearningFrame, data: Dataset, rows: Floats, chosen: int
) -> NetworkAnswers:
    network, scaling, problem = frame.network, frame.scaling, frame.problem
    if isinstance(network, ContextNetwork):
        scale = problem.input_scale if network.taps else problem.target_scale
        given = np.append(scale.applied(rows[:, 0]), np.zeros(network.lag))
        objective = TemporalObjective(
            network, Stretch(given, drive=given if network.taps else None), depth=1
        )
        outputs = scaling.outputs.undone(objective.outputs()[network.lag :, None])
        signal = objective.pattern(chosen).outputs
    else:
        probe = inspecting(network.as_layers(), scaling.inputs.applied(rows[chosen : chosen + 1]))
        outputs, signal = scaling.answer(rows), tuple(y[0] for y in probe.signals().outputs)
    return SeriesAnswers(frame, data, rows, chosen, outputs, np.zeros(len(rows), int), signal)
