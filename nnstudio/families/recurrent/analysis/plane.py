"""The phase plane of two neurons, with any others held at their start."""

import time
from collections.abc import Generator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from nnstudio.core.arrays import Floats, Integers
from nnstudio.core.messages import InputError, Message
from nnstudio.core.parameters import Number
from nnstudio.core.work import Work, finished
from nnstudio.families.recurrent.analysis.axes import VariedNetwork, checked_neuron
from nnstudio.families.recurrent.analysis.contours import contour
from nnstudio.families.recurrent.analysis.ensemble import open_ensemble
from nnstudio.families.recurrent.analysis.ensemble_regimes import RegimeClassifier
from nnstudio.families.recurrent.analysis.equilibria import (
    Equilibrium,
    checked_blocks,
    finding_equilibria,
)
from nnstudio.families.recurrent.analysis.maps import CoarseToFine
from nnstudio.families.recurrent.analysis.notation import REGIMES, STATIONARY, UNDECIDED
from nnstudio.families.recurrent.dynamics import Blocks, Dynamics, checked_start
from nnstudio.families.recurrent.network import Network
from nnstudio.families.recurrent.simulation.energy import energy_of, outputs_of
from nnstudio.families.recurrent.simulation.guarantees import has_energy
from nnstudio.families.recurrent.simulation.limit_state import Regime

UNKNOWN = -1  # in `basins`
_RESOLUTION = Number(
    Message("Resolution"),
    Message("The number of cells along each side."),
    low=2,
    high=512,
    whole=True,
)
_ARROWS, _CURVE_GRID, _LEVELS, _ORBIT = 17, 101, 12, 300
_MOST_DESTINATIONS = 64
_FRAME = 0.016  # seconds


@dataclass(frozen=True, eq=False)
class Destination:
    """An attractor that some start in the plane reaches."""

    regime: Regime
    period: float | None
    orbit: Floats  # whole states, one a row


@dataclass(frozen=True, eq=False)
class PhasePlane:
    """Coordinates are states: outputs x or, in continuous time, potentials u.

    Curves are arrays of segments, each two points. The equilibria and destinations are the whole
    network's, so with more than two neurons they need not lie in the plane.
    """

    neurons: tuple[int, int]
    start: Floats
    bounds: Floats  # a row (low, high) for each of the two neurons
    points: Floats  # a grid of places, one a row
    arrows: Floats  # at each place du/dt, or the move that one sweep makes
    nullclines: tuple[Floats, Floats]  # where each of the two neurons would not change
    contours: dict[float, Floats]  # by energy; empty where there is none
    equilibria: tuple[Equilibrium, ...] = ()
    destinations: tuple[Destination, ...] = ()
    basins: Integers | None = None  # a place in `destinations`, or UNKNOWN, for each [y, x]
    progress: float = 0.0

    def state_at(self, x: ArrayLike, y: ArrayLike) -> Floats:
        return _states(self.start, self.neurons, np.asarray(x), np.asarray(y))

    def destination_at(self, x: float, y: float) -> Destination | None:
        if self.basins is None:
            return None
        shares = (np.array([x, y]) - self.bounds[:, 0]) / np.ptp(self.bounds, axis=1)
        column, row = np.clip(shares * len(self.basins), 0, len(self.basins) - 1).astype(int)
        number = self.basins[row, column]
        return None if number == UNKNOWN else self.destinations[number]


def phase_plane(
    network: Network,
    start: ArrayLike,
    dynamics: Dynamics,
    neurons: tuple[int, int] = (0, 1),
    resolution: int = 96,
) -> PhasePlane:
    """Vector field, nullclines, energy contours, equilibria and basins."""
    return finished(charting(network, start, dynamics, neurons, resolution))


def charting(
    network: Network,
    start: ArrayLike,
    dynamics: Dynamics,
    neurons: tuple[int, int] = (0, 1),
    resolution: int = 96,
) -> Generator[PhasePlane | None, None, PhasePlane]:
    """`phase_plane`: first the curves and points, then the basins from coarse to fine."""
    blocks, state = checked_blocks(network, dynamics), checked_start(network, start, dynamics)
    side = _RESOLUTION.checked(resolution)
    if network.size < 2 or len(set(neurons)) != 2 or len(neurons) != 2:
        raise InputError("A phase plane needs two different neurons.")
    pair = checked_neuron(network, neurons[0]), checked_neuron(network, neurons[1])
    began = time.monotonic()
    plane = _curves(network, state, blocks, pair)
    yield None
    plane = replace(
        plane, equilibria=tuple((yield from finding_equilibria(network, dynamics, state)))
    )
    slow = time.monotonic() - began > _FRAME or (network.size > 2 and not blocks)
    yield plane if slow else None  # otherwise the basins follow at once, and would blink

    x, y = (low + (np.arange(side) + 0.5) * (high - low) / side for low, high in plane.bounds)
    # A start exactly on a diagonal would run along it into a saddle.
    starts = plane.state_at(*np.meshgrid(x, y + 1e-3 * (y[1] - y[0]))).reshape(-1, network.size)
    grid = CoarseToFine((side, side), 2048)
    with open_ensemble(
        VariedNetwork.alike(network, len(starts)), starts[grid.order], dynamics
    ) as ensemble:
        finder = _BasinFinder(RegimeClassifier(ensemble, cycle_span=8), plane)
        for cells in grid.batches:
            yield from finder.assign(cells)
            seen = finder.classifier.seen
            plane = replace(
                plane,
                destinations=tuple(finder.destinations),
                basins=finder.basins[grid.nearest_seen(seen)],
                progress=float(seen.mean()),
            )
            yield plane
    return plane


def _states(start: Floats, neurons: tuple[int, int], x: Floats, y: Floats) -> Floats:
    states = np.tile(start, (*x.shape, 1))
    states[..., neurons[0]], states[..., neurons[1]] = x, y
    return states


def _curves(network: Network, start: Floats, blocks: Blocks, pair: tuple[int, int]) -> PhasePlane:
    weights, bias, kind, both = network.weights, network.bias, network.kind, list(pair)
    bounds = np.array([[kind.low, kind.high]] * 2)
    if not blocks:  # every run enters the box of the possible fields, and stays there
        ends = weights[both, :, None] * bounds[0]
        box = np.column_stack([ends.min(axis=2).sum(axis=1), ends.max(axis=2).sum(axis=1)])
        margin = np.maximum(0.15 * np.ptp(box, axis=1), 0.3 + 1e-6 * np.abs(bias[both]))
        bounds = box + bias[both, None] + margin[:, None] * [-1, 1]

    def sampled(count: int, inset: float) -> tuple[Floats, Floats, Floats]:
        shares = np.linspace(inset, 1 - inset, count)
        x, y = (low + shares * (high - low) for low, high in bounds)
        return x, y, _states(start, pair, *np.meshgrid(x, y))

    def velocity(states: Floats) -> Floats:
        if blocks:
            return outputs_of(network, states @ weights.T + bias) - states
        return (outputs_of(network, states) @ weights.T + bias - states) / network.tau

    points = sampled(_ARROWS, 0.5 / _ARROWS)[2].reshape(-1, network.size)
    swept = points.copy()
    for block in map(list, blocks):
        swept[:, block] += velocity(swept)[:, block]
    arrows = swept - points if blocks else velocity(points)

    x, y, states = sampled(_CURVE_GRID, 0.0)
    velocities, contours = velocity(states), {}
    if has_energy(network):
        outputs = states if blocks else outputs_of(network, states)
        energy = energy_of(network, outputs.reshape(-1, network.size)).reshape(len(y), len(x))
        shares = (np.arange(1, _LEVELS + 1) / (_LEVELS + 1)) ** 1.5  # closer near the minima
        levels = np.quantile(energy, shares)
        contours = {float(level): contour(x, y, energy, level) for level in levels}
    nullclines = contour(x, y, velocities[..., pair[0]]), contour(x, y, velocities[..., pair[1]])
    return PhasePlane(pair, start, bounds, points[:, both], arrows[:, both], nullclines, contours)


class _BasinFinder:
    """Tells attractors apart by how far they reach in several directions."""

    def __init__(self, classifier: RegimeClassifier, plane: PhasePlane) -> None:
        self.classifier, self.ensemble = classifier, classifier.ensemble
        self.basins = np.full(len(classifier.codes), UNKNOWN)
        self.destinations: list[Destination] = []
        self.outlines: list[Floats] = []
        directions = np.random.default_rng(0).normal(size=(self.ensemble.size, 6))
        self.directions = directions / np.linalg.norm(directions, axis=0)
        self.scale = float(np.ptp(plane.bounds, axis=1).max())
        self.resting = [point.state for point in plane.equilibria if point.stable]
        for state in self.resting:  # in a fixed order, so that colours hold still under an edit
            self._add(Destination(Regime.STATIONARY, None, state[None]))

    def _add(self, destination: Destination) -> None:
        reach = destination.orbit @ self.directions
        self.destinations.append(destination)
        self.outlines.append(np.append(reach.min(axis=0), reach.max(axis=0)))

    def assign(self, cells: Integers) -> Work[None]:
        classifier, ensemble = self.classifier, self.ensemble
        classifier.seen[cells] = True
        for span in (8, 8, 16) if self.resting else ():  # most runs are soon seen to arrive
            yield from ensemble.watch(cells, span * ensemble.unit)
            for number, state in enumerate(self.resting):
                arrived = np.abs(ensemble.states[cells] - state).max(axis=1) < 1e-3 * self.scale
                self.basins[cells[arrived]], cells = number, cells[~arrived]
        if not len(cells):
            return
        yield from classifier.examine(
            cells, 500 * classifier.sweep_time, 1000 * classifier.sweep_time
        )
        low = ensemble.states[cells] @ self.directions
        high, moving = low.copy(), classifier.codes[cells] != STATIONARY
        for _ in range(_ORBIT if moving.any() else 0):
            yield from ensemble.watch(
                cells[moving], ensemble.unit / 4 if ensemble.continuous else 1
            )
            reach = ensemble.states[cells] @ self.directions
            low, high = np.minimum(low, reach), np.maximum(high, reach)
        outlines, number = np.hstack([low, high]), 0
        while len(cells) and number < _MOST_DESTINATIONS:
            if number == len(self.destinations):
                if not len(decided := np.flatnonzero(classifier.codes[cells] != UNDECIDED)):
                    break
                self._add((yield from self._destination(cells[decided[0]])))
                self.outlines[-1] = outlines[decided[0]]
            outline, exact = self.outlines[number], self.destinations[number].regime
            wide = exact not in (Regime.STATIONARY, Regime.PERIODIC) or ensemble.continuous
            near = 1e-3 * self.scale + 0.15 * wide * (outline[6:] - outline[:6]).max()
            alike = np.abs(outlines - outline).max(axis=1) <= near
            self.basins[cells[alike]] = number
            cells, outlines, number = cells[~alike], outlines[~alike], number + 1

    def _destination(self, cell: int) -> Work[Destination]:
        ensemble, regime = self.ensemble, REGIMES[self.classifier.codes[cell]]
        period, count, span = float(self.classifier.period[cell]), 3 * _ORBIT, 1.0
        if ensemble.continuous:
            count, span = (_ORBIT + 1, period / _ORBIT) if period else (count, ensemble.unit / 8)
        elif period:
            count = min(count, int(period))
        orbit = np.empty((1 if regime == Regime.STATIONARY else count, ensemble.size))
        for state in orbit:
            state[:] = ensemble.states[cell]
            yield from ensemble.watch(np.array([cell]), span)
        return Destination(regime, period if regime == Regime.PERIODIC else None, orbit)
