"""Many runs followed together, each with a mark: an earlier state that it may return to."""

import math
import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager

import numpy as np
from numpy.typing import NDArray

from nnstudio.core.arrays import Floats, Integers, aligned_zeros
from nnstudio.core.messages import InputError
from nnstudio.core.work import Work, quietly
from nnstudio.families.recurrent.analysis import ensemble_kernels as kernels
from nnstudio.families.recurrent.analysis.axes import VariedNetwork
from nnstudio.families.recurrent.analysis.ensemble_flow_kernels import integrate_runs
from nnstudio.families.recurrent.analysis.ensemble_kernels import (
    AGE,
    AMPLITUDE,
    CLOSED,
    FARTHEST,
    GROWTH,
    LAG,
    LEFT,
    NEAREST,
    TILE_WIDTH,
)
from nnstudio.families.recurrent.analysis.ensemble_map_kernels import sweep_runs
from nnstudio.families.recurrent.analysis.recording import recording, runner
from nnstudio.families.recurrent.dynamics import (
    ContinuousTime,
    Dynamics,
    Synchronous,
    fixed_blocks,
)
from nnstudio.families.recurrent.simulation import cycle_kernels, flow_limits
from nnstudio.families.recurrent.simulation import limit_state as limit
from nnstudio.families.recurrent.simulation.discrete_run import DiscreteRun
from nnstudio.families.recurrent.simulation.dormand_prince_kernels import FIRST_STEP
from nnstudio.families.recurrent.simulation.kernel_inputs import network_arrays, schedule_of

Flags = NDArray[np.bool_]

MAX_CELLS = 2**20
MAX_CELL_WEIGHTS = 2**28  # cells times N squared
MAX_INERTIA_RATIO = 100
_SERIAL_MEMORY_FACTOR = 16  # a run that is followed alone holds a network of its own
_PADDING = 8  # rows that lie a power of two apart crowd the same cache lines
_ROW = TILE_WIDTH + _PADDING
_SLICE = 4e7  # of `cost`: a few milliseconds
_TOLERANCE = 1e-7  # of the integrator, at most
_MOST_STEPS = 300  # for each of the smallest inertia; a stiffer run is given up


def can_vectorise(dynamics: Dynamics, neurons: int) -> bool:
    """Whether runs can share their ticks, or each needs a schedule of its own."""
    return isinstance(dynamics, ContinuousTime) or bool(fixed_blocks(dynamics, neurons))


def check_ensemble_size(cells: int, neurons: int, dynamics: Dynamics) -> None:
    most = min(MAX_CELLS, MAX_CELL_WEIGHTS // neurons**2)
    most //= 1 if can_vectorise(dynamics, neurons) else _SERIAL_MEMORY_FACTOR
    if cells > most:
        raise InputError(
            "That is {count} runs, and the limit with {size} neurons is {limit}.",
            count=cells,
            size=neurons,
            limit=most,
        )


def spare_cores() -> int:
    """All but one, which is left to the window."""
    affinity = getattr(os, "sched_getaffinity", None)
    return max(1, (len(affinity(0)) if affinity else os.cpu_count() or 1) - 1)


@contextmanager
def open_ensemble(
    networks: VariedNetwork,
    starts: Floats,
    dynamics: Dynamics,
    seed: int = 0,
    workers: int | None = None,
) -> Iterator["Ensemble"]:
    """A run for each of the networks, from one start or from a row of `starts` each."""
    kind: type[Ensemble] = SerialEnsemble
    if can_vectorise(dynamics, networks.network.size):
        kind = FlowEnsemble if isinstance(dynamics, ContinuousTime) else MapEnsemble
    workers = workers or spare_cores()
    with ThreadPoolExecutor(workers, "ensemble") as pool:
        yield kind(networks, starts, dynamics, seed, pool, workers)


class Ensemble(ABC):
    continuous = False
    unit = 1.0  # of time: a sweep, or the largest inertia

    def __init__(
        self,
        networks: VariedNetwork,
        starts: Floats,
        dynamics: Dynamics,
        seed: int,
        pool: Executor,
        workers: int,
    ) -> None:
        self.networks, self.network, self.dynamics, self.seed = (
            networks,
            networks.network,
            dynamics,
            seed,
        )
        self.pool, self.workers = pool, workers
        self.size = size = self.network.size
        self.height = 4 * math.ceil(size / 4)
        blocks = kernels.FIELDS if self.continuous else kernels.NORMAL
        self.columns = np.zeros((kernels.SCALARS + blocks * self.height, len(networks) + _PADDING))
        self.table = self.columns.T[: len(networks)]  # a row for each run
        self.states, self._tangents, self._marks = (
            self.table[:, kernels.SCALARS + block * self.height :][:, :size]
            for block in (kernels.STATE, kernels.TANGENT, kernels.MARK)
        )
        self.states[:] = self.starts = np.broadcast_to(starts, self.states.shape)
        self.table[:, kernels.GAIN] = networks.gains
        self.table[:, kernels.VALUES :][:, : len(networks.entries)] = networks.values
        direction = limit.first_tangents(size, 1)[0]
        self._tangents[:] = self._first_tangent = direction / np.abs(direction).sum()
        self.abandoned = np.zeros(len(networks), bool)
        self._prepare()

    @abstractmethod
    def _prepare(self) -> None: ...

    @abstractmethod
    def watch(self, cells: Integers, spans: float | Floats, tangents: bool = False) -> Work[None]:
        """Follow these runs for one span of time, or a span each."""

    def mark(self, cells: Integers) -> None:
        for mark, state in zip(self._marks.T, self.states.T, strict=True):
            mark[cells] = state[cells]
        for scalar in (AGE, LAG, CLOSED, AMPLITUDE, NEAREST, FARTHEST):
            self.columns[scalar][cells] = np.inf if scalar == NEAREST else 0

    def closed(self, cells: Integers) -> Flags:
        """Whether each run is at rest, or has come back on to its mark."""
        return self.table[cells, CLOSED] > 0

    def cycles(self, cells: Integers) -> tuple[Flags, Floats]:
        """Of closed runs: whether each is at rest, and its period."""
        lag = self.table[cells, LAG]
        return (lag == 1) & (self.table[cells, AMPLITUDE] <= limit.SAME), lag

    def take_nearest(self, cells: Integers) -> Floats:
        """The closest return to the mark since this was last asked."""
        nearest = self.table[cells, NEAREST]
        self.table[cells, NEAREST] = np.inf
        return nearest

    def take_farthest(self, cells: Integers) -> Floats:
        """The greatest distance from the mark since this was last asked."""
        farthest = self.table[cells, FARTHEST]
        self.table[cells, FARTHEST] = 0
        return farthest

    def renew_tangents(self, cells: Integers) -> None:
        """Rounding can confine a tangent to a symmetry, where it misses the way out."""
        for tangent, first in zip(self._tangents.T, self._first_tangent, strict=True):
            tangent[cells] = first

    @property
    def rounding_matters(self) -> bool:
        """Whether a run here can part from the same run in the window."""
        return isinstance(self, _VectorisedEnsemble) and not self.network.kind.discrete

    def in_the_window(self, cell: int, time: float, count: int) -> Work[Floats]:
        """A run's next states from that time on, by the window's own arithmetic."""
        run = runner(self.networks.member(cell), self.starts[cell], self.dynamics, self.seed)
        return quietly(recording(run, math.ceil(time) + np.arange(float(count))))

    def replay(self, cell: int, time: float, period: int) -> Work[bool]:
        """Move a run off its cycle, if the window's run has left it by that time."""
        states = yield from self.in_the_window(cell, time, period)
        near = flow_limits.SAME if self.continuous else limit.ARRIVED
        if left := bool(np.abs(states - self.states[cell]).max(axis=1).min() > near):
            self.states[cell] = states[-1]
        return left

    def take_growth(self, cells: Integers) -> Floats:
        """The log of each tangent's growth since this was last asked. A lost one starts anew."""
        growth = self.table[cells, GROWTH]
        self.table[cells, GROWTH] = 0
        self._tangents[cells[np.isinf(growth)]] = self._first_tangent
        return growth

    def release(self, cells: Integers) -> None:  # noqa: B027
        """These runs are not likely to be watched again."""


class _VectorisedEnsemble(Ensemble):
    kernel: Callable[..., None]
    cost: float  # of one run's sweep or step

    def _plan(self, tolerance: float, same: float, closed: float) -> kernels.Plan:
        network, networks, size = self.network, self.networks, self.size
        weights = np.column_stack([network.weights, network.bias])
        places = [(i, size if j is None else j) for i, j in networks.entries]
        entries = np.array(places, np.int64).reshape(-1, 2)
        weights[entries[:, 0], entries[:, 1]] = 0
        scale = np.abs(weights).sum(axis=1)
        schedule = schedule_of(network, Synchronous() if self.continuous else self.dynamics)
        # No slope is below exp(-2 g |u|), and no tick stretches a tangent more than g |u| times.
        reach = networks.gains.max() * (scale.max() + np.abs(networks.values).sum(axis=1).max())
        log_change = 2 * reach + abs(math.log(reach + 1e-300)) * len(schedule.offsets)
        return kernels.Plan(
            weights[:, :size].copy(),
            weights[:, -1].copy(),
            network.tau.copy(),
            scale,
            entries,
            schedule.offsets.astype(np.int64),
            schedule.members.astype(np.int64),
            network.kind.code,
            network_arrays(network).tie,
            network.levels,
            len(set(schedule.members)) < len(schedule.members),
            int(np.clip(600 / log_change, 1, 16)),
            tolerance,
            same,
            closed,
            flow_limits.RESTING,
        )

    def _make_tiles(self, blocks: int, plan: kernels.Plan) -> None:
        """One for each worker, aligned for vector loads."""
        rows = kernels.SCALARS + blocks * self.height + 3
        self.plan = plan
        self.tiles = [aligned_zeros(rows, _ROW) for _ in range(self.workers)]

    def _advance(self, cells: Integers, steps: int, tangents: bool) -> Work[None]:
        def run(part: Integers, tile: Floats) -> None:
            self.kernel(self.plan, self.columns, part, tile, steps, tangents)

        width = TILE_WIDTH * max(1, int(_SLICE / (self.cost * steps * TILE_WIDTH)))
        parts = [cells[first : first + width] for first in range(0, len(cells), width)]
        for first in range(0, len(parts), self.workers):
            batch = parts[first : first + self.workers]
            list((self.pool.map if len(batch) > 1 else map)(run, batch, self.tiles))
            yield

    def _steps_in_a_slice(self) -> int:
        return max(1, int(_SLICE / (self.cost * TILE_WIDTH)))


class MapEnsemble(_VectorisedEnsemble):
    """Discrete time, under a fixed list of blocks."""

    def _prepare(self) -> None:
        self._make_tiles(kernels.TRIAL, self._plan(0.0, limit.SAME, limit.CLOSED))
        self.kernel = sweep_runs
        vectorised = self.network.activation in ("tanh", "logistic")
        self.cost = len(self.plan.members) * (2 * self.size + (15 if vectorised else 150))

    def watch(self, cells: Integers, spans: float | Floats, tangents: bool = False) -> Work[None]:
        most, begun = self._steps_in_a_slice(), 0
        for end in np.unique(spans).astype(int).tolist():
            going = cells[spans >= end] if np.ndim(spans) else cells
            for done in range(begun, end, most):
                yield from self._advance(going, min(most, end - done), tangents)
            begun = end


class FlowEnsemble(_VectorisedEnsemble):
    """Continuous time. Each run takes steps of its own length."""

    continuous = True

    def _prepare(self) -> None:
        assert isinstance(self.dynamics, ContinuousTime)
        tau = self.network.tau
        if tau.max() > MAX_INERTIA_RATIO * tau.min():
            raise InputError(
                "To follow many runs at once, the largest inertia may be at most {limit} times "
                "the smallest.",
                limit=MAX_INERTIA_RATIO,
            )
        tolerance = min(self.dynamics.tolerance, _TOLERANCE)
        plan = self._plan(tolerance, flow_limits.SAME, flow_limits.CLOSED)
        self._make_tiles(kernels.BLOCKS, plan)
        self.kernel, self.unit = integrate_runs, float(tau.max())
        self.cost = 300 + 6 * self.size * (2 * self.size + 60)
        self.table[:, kernels.STEP] = FIRST_STEP * tau.min()

    def watch(self, cells: Integers, spans: float | Floats, tangents: bool = False) -> Work[None]:
        self.table[cells, LEFT] = spans
        length = np.max(spans, initial=0) / self.network.tau.min()
        steps = min(self._steps_in_a_slice(), 8 + int(4 * length))
        cells = cells[~self.abandoned[cells]]
        for _ in range(0, int(_MOST_STEPS * (length + 10)), steps):
            yield from self._advance(cells, steps, True)
            if not len(cells := cells[self.table[cells, LEFT] > 0]):
                return
        self.abandoned[cells] = True

    def cycles(self, cells: Integers) -> tuple[Flags, Floats]:
        lag = self.table[cells, LAG]
        return lag < 0, np.maximum(lag, 0)


class SerialEnsemble(Ensemble):
    """One run after another, for schedules in which chance or the state picks the neurons."""

    def _prepare(self) -> None:
        self.runs: dict[int, DiscreteRun] = {}
        self.most = max(1, int(1e6 / (self.size * (self.size + 100))))

    def watch(self, cells: Integers, spans: float | Floats, tangents: bool = False) -> Work[None]:
        for cell, span in np.broadcast(cells, spans):
            if cell not in self.runs:
                member = self.networks.member(cell)
                self.runs[cell] = DiscreteRun(member, self.states[cell], self.dynamics, self.seed)
            for done in range(0, int(span), self.most):
                self._follow(cell, min(self.most, int(span) - done), tangents)
                yield

    def _follow(self, cell: int, sweeps: int, tangents: bool) -> None:
        run, scalars = self.runs[cell], self.table[cell]
        inputs, mark = (run.net, run.schedule, run.arrays), self._marks[cell].copy()
        vectors = self._tangents[cell : cell + tangents].copy()
        returns, amplitude, growth = (
            np.empty(sweeps),
            np.zeros(self.size),
            np.zeros((2, len(vectors))),
        )
        cycle_kernels.watch(*inputs, mark, returns, amplitude, vectors, growth, vectors.copy())
        self._tangents[cell : cell + tangents] = vectors
        scalars[GROWTH] += growth[0].sum() * run.ticks_per_sweep / math.ceil(run.ticks_per_sweep)
        if run.random:  # rest is all that can be proved
            search = np.zeros(3, np.int64)
            resting = cycle_kernels.seek_cycle(*inputs, mark, search, limit.CLOSED, 1) < 0
            scalars[LAG] = scalars[CLOSED] = resting
        else:
            nearest = returns.min()
            if not scalars[LAG] and nearest <= limit.SAME:
                scalars[LAG] = scalars[AGE] + 1 + np.argmax(returns <= limit.SAME)
            scalars[CLOSED] = scalars[CLOSED] or nearest <= limit.CLOSED
            scalars[NEAREST] = min(scalars[NEAREST], nearest)
            scalars[FARTHEST] = max(scalars[FARTHEST], returns.max())
            scalars[AMPLITUDE] = max(scalars[AMPLITUDE], amplitude.max())
        scalars[AGE] += sweeps
        self.states[cell] = run.state

    def release(self, cells: Integers) -> None:
        for cell in cells:
            self.runs.pop(cell, None)
