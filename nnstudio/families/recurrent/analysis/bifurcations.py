"""Where a run ends up, against one parameter."""

import math
from collections.abc import Generator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from nnstudio.core.arrays import Floats, Integers
from nnstudio.core.messages import InputError
from nnstudio.core.parameters import SEED
from nnstudio.core.work import Work, finished
from nnstudio.families.recurrent.analysis.axes import Axis, VariedNetwork, checked_neuron
from nnstudio.families.recurrent.analysis.ensemble import SerialEnsemble, open_ensemble
from nnstudio.families.recurrent.analysis.ensemble_regimes import (
    RegimeClassifier,
    Regimes,
    fixed_budget,
)
from nnstudio.families.recurrent.analysis.maps import checked_family
from nnstudio.families.recurrent.analysis.notation import PERIODIC, STATIONARY
from nnstudio.families.recurrent.dynamics import Dynamics, checked_start
from nnstudio.families.recurrent.network import Network

MAX_VALUES = 20_000
_POINTS = 240
_SAMPLES_FOR_AN_INERTIA, _INERTIAS = 8, 200


@dataclass(frozen=True, eq=False)
class Bifurcation(Regimes):
    """`points` has a row of the neuron's limit states for each value, padded with NaN.

    In continuous time they are the turning points of its potential.
    """

    axis: Axis
    neuron: int
    points: Floats
    seen: np.ndarray  # whether each value has been reached yet
    networks: VariedNetwork

    def network_at(self, place: int) -> Network:
        return self.networks.member(place)


def bifurcation(
    network: Network,
    start: ArrayLike,
    dynamics: Dynamics,
    axis: Axis,
    neuron: int = 0,
    transient: float | None = None,
    duration: float | None = None,
    seed: int = 0,
) -> Bifurcation:
    """Each value's run begins afresh from `start`, since attractors may coexist."""
    return finished(bifurcating(network, start, dynamics, axis, neuron, transient, duration, seed))


def bifurcating(
    network: Network,
    start: ArrayLike,
    dynamics: Dynamics,
    axis: Axis,
    neuron: int = 0,
    transient: float | None = None,
    duration: float | None = None,
    seed: int = 0,
) -> Generator[Bifurcation | None, None, Bifurcation]:
    """`bifurcation`, as it fills in."""
    state, neuron = checked_start(network, start, dynamics), checked_neuron(network, neuron)
    if network.activation == "stochastic":
        raise InputError(
            "Stochastic neurons have no limit state to draw. See magnetisation against β, among "
            "the experiments."
        )
    networks = checked_family(network, dynamics, axis)
    if (count := len(networks)) > MAX_VALUES:
        raise InputError(
            "A bifurcation diagram has at most {limit} values, not {count}.",
            limit=MAX_VALUES,
            count=count,
        )
    budget = fixed_budget(transient, duration, count, network.size)
    cells, points = np.arange(count), np.full((count, _POINTS), np.nan)
    with open_ensemble(networks, state, dynamics, SEED.checked(seed)) as ensemble:
        classifier, drawn = RegimeClassifier(ensemble, cycle_span=600), np.zeros(count, bool)
        width = 16 if isinstance(ensemble, SerialEnsemble) else 128 if network.size > 8 else 1024
        pieces = math.ceil(count / (128 if ensemble.continuous else width))

        def diagram(progress: float) -> Bifurcation:
            return Bifurcation(
                **vars(classifier.regimes(cells, progress)),
                axis=axis,
                neuron=neuron,
                points=points.copy(),
                seen=drawn.copy(),
                networks=networks,
            )

        for progress in classifier.rounds((cells[k::pieces] for k in range(pieces)), budget):
            if progress is not None:
                yield from _trace(classifier, classifier.latest, neuron, points)
                drawn[classifier.latest] = True
            yield None if progress is None else diagram(progress)
    return diagram(1.0)


def _trace(
    classifier: RegimeClassifier, cells: Integers, neuron: int, points: Floats
) -> Work[None]:
    ensemble, resting = classifier.ensemble, classifier.codes[cells] == STATIONARY
    points[cells] = np.nan
    points[cells[resting], 0] = ensemble.states[cells[resting], neuron]
    if not len(cells := cells[~resting]):
        return
    if ensemble.continuous:
        yield from _turning_points(classifier, cells, neuron, points)
        return
    lengths = np.where(classifier.codes[cells] == PERIODIC, classifier.period[cells], _POINTS)
    for sweep in range(min(_POINTS, lengths.max())):
        unfinished = cells[lengths > sweep]
        points[unfinished, sweep] = ensemble.states[unfinished, neuron]
        yield from ensemble.watch(unfinished, 1)


def _turning_points(
    classifier: RegimeClassifier, cells: Integers, neuron: int, points: Floats
) -> Work[None]:
    ensemble = classifier.ensemble
    samples = np.empty((_INERTIAS * _SAMPLES_FOR_AN_INERTIA, len(cells)))
    for row in samples:
        yield from ensemble.watch(cells, ensemble.unit / _SAMPLES_FOR_AN_INERTIA)
        row[:] = ensemble.states[cells, neuron]
    for cell, signal in zip(cells, samples.T, strict=True):
        if period := classifier.period[cell]:
            signal = signal[-3 - int(period / ensemble.unit * _SAMPLES_FOR_AN_INERTIA) :]
        rises = np.diff(signal)
        turns = np.flatnonzero(rises[:-1] * rises[1:] < 0)[-_POINTS:]
        before, after = rises[turns], rises[turns + 1]
        # Of the parabola through three samples.
        vertices = signal[turns + 1] - (before + after) ** 2 / (8 * (after - before))
        found = vertices if len(turns) else signal[-1:]
        points[cell, : len(found)] = found
