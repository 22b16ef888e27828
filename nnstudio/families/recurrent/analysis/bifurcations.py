"""Where a run ends up, against one parameter."""

import math
from collections.abc import Generator, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

import numpy as np
from numpy.typing import ArrayLike

from nnstudio.core.arrays import Floats, Integers
from nnstudio.core.messages import InputError, Message
from nnstudio.core.parameters import SEED, Number
from nnstudio.core.work import Work, finished
from nnstudio.families.recurrent.analysis.axes import Axis, VariedNetwork, checked_neuron
from nnstudio.families.recurrent.analysis.ensemble import SerialEnsemble, open_ensemble
from nnstudio.families.recurrent.analysis.ensemble_regimes import (
    Budget,
    RegimeClassifier,
    Regimes,
    fixed_budget,
)
from nnstudio.families.recurrent.analysis.equilibria import following_equilibria
from nnstudio.families.recurrent.analysis.maps import checked_family
from nnstudio.families.recurrent.analysis.notation import PERIODIC, STATIONARY, UNDECIDED
from nnstudio.families.recurrent.dynamics import (
    ContinuousTime,
    Dynamics,
    checked_start,
    fixed_blocks,
)
from nnstudio.families.recurrent.edits import from_bipolar, to_bipolar
from nnstudio.families.recurrent.network import Network

MAX_VALUES = 20_000
MOST_NEURONS_FOR_EQUILIBRIA = 8
_POINTS = 240
_SAME_SPAN = 0.05
_EQUILIBRIUM_VALUES = 120
_OTHER_STARTS = Number(
    Message("Other starts"),
    Message("How many more starts are tried, to find attractors that coexist."),
    low=0,
    high=20,
    whole=True,
)
_SAMPLES_FOR_AN_INERTIA, _INERTIAS = 8, 200


@dataclass(frozen=True, eq=False)
class Bifurcation(Regimes):
    """`points` has a row of the neuron's limit states for each value, padded with NaN.

    In continuous time they are the turning points of its potential. `others` has the same for a few
    more starts, and `unstable` the equilibria that no run stays at.
    """

    axis: Axis
    neuron: int
    points: Floats
    seen: np.ndarray  # whether each value has been reached yet
    networks: VariedNetwork
    others: Floats = field(default_factory=lambda: np.empty((0, 0, _POINTS)))  # `points` by start
    unstable: Floats = field(default_factory=lambda: np.empty((0, 2)))  # a value and a state

    @cached_property
    def distinct_others(self) -> list[Floats]:
        """`others`, less the clouds of points that span what an earlier start's cloud does."""
        drawn = [self.points]
        for points in self.others:
            ends, repeated = _ends(points), np.zeros(len(points), bool)
            near = _SAME_SPAN * np.ptp(ends, axis=0)
            for earlier in drawn:  # a row that is not full has NaN ends, and so is kept
                repeated |= (np.abs(_ends(earlier) - ends) < near).all(axis=0)
            drawn.append(np.where(repeated[:, None], np.nan, points))
        return drawn[1:]

    def network_at(self, place: int) -> Network:
        return self.networks.member(place)


def _ends(points: Floats) -> Floats:
    return np.array([points.min(axis=1), points.max(axis=1)])


def bifurcation(
    network: Network,
    start: ArrayLike,
    dynamics: Dynamics,
    axis: Axis,
    neuron: int = 0,
    transient: float | None = None,
    duration: float | None = None,
    seed: int = 0,
    other_starts: int = 3,
) -> Bifurcation:
    """Each value's run begins afresh from `start`, since attractors may coexist."""
    return finished(
        bifurcating(network, start, dynamics, axis, neuron, transient, duration, seed, other_starts)
    )


def bifurcating(
    network: Network,
    start: ArrayLike,
    dynamics: Dynamics,
    axis: Axis,
    neuron: int = 0,
    transient: float | None = None,
    duration: float | None = None,
    seed: int = 0,
    other_starts: int = 3,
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
    starts = _other_starts(network, state, dynamics, _OTHER_STARTS.checked(other_starts))
    share = 1 / (2 + len(starts))  # of the progress, for each start and for the equilibria
    run = partial(_from_one_start, networks, dynamics, axis, neuron, budget, SEED.checked(seed))
    for diagram in run(state):
        if diagram:
            own = replace(diagram, progress=share * diagram.progress)
        yield own if diagram else None
    unstable = yield from _unstable_equilibria(networks, dynamics, state, axis, neuron)
    yield (own := replace(own, unstable=unstable, progress=2 * share))
    others = []
    for other in starts:
        for diagram in run(other):
            last = diagram or own
            yield None
        others.append(np.where((last.codes == UNDECIDED)[:, None], np.nan, last.points))
        yield (own := replace(own, others=np.array(others), progress=own.progress + share))
    return replace(own, progress=1.0)


def _other_starts(network: Network, start: Floats, dynamics: Dynamics, count: int) -> Floats:
    """The start's negative, which finds a symmetric twin, and then random states."""
    pictures = np.random.default_rng(0).uniform(-1, 1, (count, network.size))
    if isinstance(dynamics, ContinuousTime):
        pictures *= np.abs(network.weights).sum(axis=1) + np.abs(network.bias)
        pictures[:1] = -start
        return pictures
    pictures[:1] = -to_bipolar(network, start)
    states = network.nearest_state(from_bipolar(network, pictures))
    if blocks := fixed_blocks(dynamics, network.size):  # neurons that never update are inputs
        idle = np.setdiff1d(np.arange(network.size), np.concatenate(blocks))
        states[:, idle] = start[idle]
    return states


def _unstable_equilibria(
    networks: VariedNetwork, dynamics: Dynamics, start: Floats, axis: Axis, neuron: int
) -> Work[Floats]:
    network, points = networks.network, []
    fixed = isinstance(dynamics, ContinuousTime) or fixed_blocks(dynamics, network.size)
    if fixed and not network.kind.discrete and network.size <= MOST_NEURONS_FOR_EQUILIBRIA:
        cells = range(0, len(networks), math.ceil(len(networks) / _EQUILIBRIUM_VALUES))
        branches = yield from following_equilibria(map(networks.member, cells), dynamics, start)
        for cell, found in zip(cells, branches, strict=True):
            repelling = (each for each in found if not each.stable and each.kind != "marginal")
            points += [(axis.values[cell], each.state[neuron]) for each in repelling]
    return np.reshape(points, (-1, 2))


def _from_one_start(
    networks: VariedNetwork,
    dynamics: Dynamics,
    axis: Axis,
    neuron: int,
    budget: Budget | None,
    seed: int,
    state: Floats,
) -> Iterator[Bifurcation | None]:
    """The diagram as it fills in. The last is the finished one."""
    network, count = networks.network, len(networks)
    cells, points = np.arange(count), np.full((count, _POINTS), np.nan)
    with open_ensemble(networks, state, dynamics, seed) as ensemble:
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
    yield diagram(1.0)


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
