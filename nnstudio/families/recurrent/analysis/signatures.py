"""Telling the regimes apart: the power spectrum, and two runs that start very close together."""

from collections.abc import Generator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from nnstudio.core.arrays import Floats
from nnstudio.core.limits import MAX_RECORDED_NUMBERS
from nnstudio.core.messages import InputError
from nnstudio.core.parameters import SEED
from nnstudio.core.work import finished
from nnstudio.families.recurrent.analysis.axes import checked_neuron
from nnstudio.families.recurrent.analysis.recording import recording, runner
from nnstudio.families.recurrent.analysis.settings import DURATION, GAP, SAMPLES, TRANSIENT
from nnstudio.families.recurrent.dynamics import ContinuousTime, Dynamics, checked_start
from nnstudio.families.recurrent.network import Network

_SAMPLES_FOR_AN_INERTIA = 4
_SEGMENTS = 4


@dataclass(frozen=True, eq=False)
class Spectrum:
    """Frequencies are in cycles per sweep or time unit. The powers add up to the variance."""

    frequencies: Floats
    power: Floats

    @property
    def peak(self) -> float | None:
        """The strongest frequency, unless the neuron is at rest."""
        strongest = self.power.argmax()
        return float(self.frequencies[strongest]) if self.power[strongest] > 1e-14 else None


@dataclass(frozen=True, eq=False)
class Twins:
    times: Floats
    first: Floats  # states, one a row
    second: Floats

    @property
    def distance(self) -> Floats:
        return np.linalg.norm(self.first - self.second, axis=1)

    @property
    def rate(self) -> float | None:
        """The slope of ln(distance), for as long as the distance is small but above rounding."""
        distance = self.distance
        measurable = (distance > 1e-14) & (distance < 1e-2)
        count = len(distance) if measurable.all() else int(measurable.argmin())
        if count < 3:
            return None
        return float(np.polyfit(self.times[:count], np.log(distance[:count]), 1)[0])


def power_spectrum(
    network: Network,
    start: ArrayLike,
    dynamics: Dynamics,
    neuron: int = 0,
    transient: int = 1000,
    samples: int = 8192,
    seed: int = 0,
) -> Spectrum:
    """Of one neuron's state, by Welch's method: lines if periodic or quasi-periodic, else broad."""
    return finished(analysing(network, start, dynamics, neuron, transient, samples, seed))


def analysing(
    network: Network,
    start: ArrayLike,
    dynamics: Dynamics,
    neuron: int = 0,
    transient: int = 1000,
    samples: int = 8192,
    seed: int = 0,
) -> Generator[float, None, Spectrum]:
    """`power_spectrum`, yielding its progress."""
    run = runner(network, checked_start(network, start, dynamics), dynamics, SEED.checked(seed))
    neuron, samples = checked_neuron(network, neuron), SAMPLES.checked(samples)
    _check_room(network, samples)
    interval = _interval(network, dynamics)
    times = TRANSIENT.checked(transient) + interval * np.arange(samples)
    signal = (yield from recording(run, times))[:, neuron]
    length = samples // _SEGMENTS // 2 * 2
    # Blackman's window squared keeps the gaps between lines deep enough to tell from a broad band.
    window = np.blackman(length + 1)[:-1] ** 2
    segments = np.lib.stride_tricks.sliding_window_view(signal, length)[:: length // 4]
    centred = segments - (segments @ window / window.sum())[:, None]
    power = (np.abs(np.fft.rfft(centred * window)) ** 2).mean(axis=0) / (window @ window) / length
    power[1:-1] *= 2  # each of these frequencies stands for its negative too
    return Spectrum(np.linspace(0, 0.5 / interval, len(power)), power)


def twin_runs(
    network: Network,
    start: ArrayLike,
    dynamics: Dynamics,
    neuron: int = 0,
    gap: float = 1e-9,
    duration: int = 150,
    seed: int = 0,
) -> Twins:
    """Two runs whose starts differ in one neuron, and which make the same random choices."""
    return finished(diverging(network, start, dynamics, neuron, gap, duration, seed))


def diverging(
    network: Network,
    start: ArrayLike,
    dynamics: Dynamics,
    neuron: int = 0,
    gap: float = 1e-9,
    duration: int = 150,
    seed: int = 0,
) -> Generator[float, None, Twins]:
    """`twin_runs`, yielding its progress."""
    state, neuron = checked_start(network, start, dynamics), checked_neuron(network, neuron)
    gap, interval = GAP.checked(gap), _interval(network, dynamics)
    samples = int(DURATION.checked(duration) / interval) + 1
    _check_room(network, samples)
    twin = state.copy()
    if network.kind.discrete:
        gap = float(np.diff(network.neuron_states)[0])
    twin[neuron] += gap if state[neuron] < (network.kind.low + network.kind.high) / 2 else -gap
    if isinstance(dynamics, ContinuousTime):  # the integrator's error must stay below the gap
        dynamics = ContinuousTime(min(dynamics.tolerance, max(gap / 100, 1e-12)))
    else:
        twin = network.nearest_state(twin)
    times, runs = interval * np.arange(samples, dtype=float), []
    for begin in (state, twin):
        run = runner(network, begin, dynamics, SEED.checked(seed))
        runs.append((yield from recording(run, times)))
    return Twins(times, *runs)


def _interval(network: Network, dynamics: Dynamics) -> float:
    if isinstance(dynamics, ContinuousTime):
        return float(max(network.tau.min(), network.tau.max() / 10)) / _SAMPLES_FOR_AN_INERTIA
    return 1.0


def _check_room(network: Network, samples: int) -> None:
    if samples > (most := MAX_RECORDED_NUMBERS // 4 // network.size):
        raise InputError(
            "That is {count} samples, and the limit with {size} neurons is {limit}.",
            count=samples,
            size=network.size,
            limit=most,
        )
