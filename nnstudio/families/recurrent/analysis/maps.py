"""The regime at every point of a plane of two parameters."""

import math
import time
from collections.abc import Generator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from nnstudio.core.arrays import Integers
from nnstudio.core.messages import InputError, Message
from nnstudio.core.parameters import SEED, Number
from nnstudio.core.work import finished
from nnstudio.families.recurrent.analysis.axes import Axis, VariedNetwork
from nnstudio.families.recurrent.analysis.ensemble import (
    check_ensemble_size,
    open_ensemble,
    spare_cores,
)
from nnstudio.families.recurrent.analysis.ensemble_regimes import (
    RegimeClassifier,
    Regimes,
    fixed_budget,
)
from nnstudio.families.recurrent.analysis.notation import FLUCTUATING
from nnstudio.families.recurrent.dynamics import Dynamics, checked_start, fixed_blocks
from nnstudio.families.recurrent.network import Network

_SECONDS_A_CELL = 1e-6  # between pictures, since a large one takes a while to copy and to draw
_WORKERS = Number(
    Message("Workers"),
    Message("How many cores compute at once."),
    low=1,
    high=256,
    whole=True,
    blank=Message("the spare cores"),
)


@dataclass(frozen=True, eq=False)
class RegimeMap(Regimes):
    """Each array has the shape (len(y), len(x))."""

    x: Axis
    y: Axis
    networks: VariedNetwork

    def network_at(self, row: int, column: int) -> Network:
        return self.networks.member(row * len(self.x) + column)


def regime_map(
    network: Network,
    start: ArrayLike,
    dynamics: Dynamics,
    x: Axis,
    y: Axis,
    transient: float | None = None,
    duration: float | None = None,
    seed: int = 0,
    workers: int | None = None,
) -> RegimeMap:
    """Every cell runs from `start`. Numbers fix the budget; by default it adapts to each cell."""
    return finished(mapping(network, start, dynamics, x, y, transient, duration, seed, workers))


def mapping(
    network: Network,
    start: ArrayLike,
    dynamics: Dynamics,
    x: Axis,
    y: Axis,
    transient: float | None = None,
    duration: float | None = None,
    seed: int = 0,
    workers: int | None = None,
) -> Generator[RegimeMap | None, None, RegimeMap]:
    """`regime_map`, from a coarse picture to the finished one."""
    state = checked_start(network, start, dynamics)
    networks = checked_family(network, dynamics, x, y)
    budget = fixed_budget(transient, duration, len(networks), network.size)
    shape, cores = (len(y), len(x)), _WORKERS.checked(workers) or spare_cores()
    if network.activation == "stochastic":
        codes = np.full(shape, FLUCTUATING, np.int8)
        return RegimeMap(codes, np.zeros(shape, np.int64), None, 1.0, x, y, networks)
    largest = 4096 if fixed_blocks(dynamics, network.size) else 512
    grid = CoarseToFine(shape, cores * max(128, largest * 8 // max(8, network.size)))
    with open_ensemble(
        networks.ordered(grid.order), state, dynamics, SEED.checked(seed), cores
    ) as ensemble:
        classifier, due = RegimeClassifier(ensemble), 0.0
        for progress in classifier.rounds(grid.batches, budget):
            if progress is None or (time.monotonic() < due and progress not in (0.5, 1)):
                yield None
            else:
                due = time.monotonic() + len(networks) * _SECONDS_A_CELL
                regimes = classifier.regimes(grid.nearest_seen(classifier.seen), progress)
                yield RegimeMap(**vars(regimes), x=x, y=y, networks=networks)
    return RegimeMap(**vars(classifier.regimes(grid.cells, 1.0)), x=x, y=y, networks=networks)


def checked_family(network: Network, dynamics: Dynamics, *axes: Axis) -> VariedNetwork:
    if not all(isinstance(axis, Axis) for axis in axes):
        raise InputError("An axis is Gain(values), Bias(i, values) or Weight(i, j, values).")
    check_ensemble_size(math.prod(map(len, axes)), network.size, dynamics)
    return VariedNetwork.over(network, axes)


class CoarseToFine:
    """A grid's cells from coarse to fine: every sixteenth or so, then every eighth, and so on.

    `order` lists the grid's flat places so. A cell is a place in that list, and `cells` is the
    grid of them: runs that are followed together then lie together in memory.
    """

    def __init__(self, shape: tuple[int, int], largest_batch: int) -> None:
        levels, self.strides = np.zeros(shape, int), [1]
        while levels[:: self.strides[0], :: self.strides[0]].size > 256:
            self.strides.insert(0, 2 * self.strides[0])
            levels[:: self.strides[0], :: self.strides[0]] -= 1
        self.order = np.argsort(levels, axis=None, kind="stable")
        self.cells = np.argsort(self.order).reshape(shape)
        self.batches: list[Integers] = []
        ends = np.cumsum(np.bincount((levels - levels.min()).ravel()))
        for level in np.split(np.arange(levels.size), ends[:-1]):
            pieces = math.ceil(len(level) / largest_batch) if self.batches else 1
            self.batches += np.array_split(level, pieces)

    def nearest_seen(self, seen: np.ndarray) -> Integers:
        """For each cell itself if it has been seen, or else the nearest on a coarser level."""
        chosen = self.cells
        for stride in self.strides[-2::-1]:
            if (known := seen[chosen]).all():
                break
            rows, columns = (np.arange(side) // stride * stride for side in self.cells.shape)
            chosen = np.where(known, chosen, self.cells[np.ix_(rows, columns)])
        return chosen
