"""Weights that a rule changes: pattern by pattern or, for k-means, epoch by epoch."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nnstudio.core.arrays import Floats, Integers, frozen
from nnstudio.core.limits import MAX_MAGNITUDE
from nnstudio.core.work import Work
from nnstudio.families.competitive.prototypes import LAYOUTS, Prototypes
from nnstudio.families.competitive.rule_kernels import order_epoch, present
from nnstudio.families.competitive.rules import KMeans, Rule
from nnstudio.jit.nearest import Points, averaging, in_blocks
from nnstudio.jit.random_kernels import stream_key

SLICE = 2e7  # multiplications, which take a few milliseconds
_RUNAWAY = 1000  # times the size of the data and the first weights together
_ABSENT = 1e150  # the weights of the lanes that hold no neuron, so that those never win
_NO_CLASSES = frozen(np.zeros(0, np.int64))
_NO_ERRORS = np.zeros(0)


@dataclass(frozen=True, eq=False)
class CompetitiveTask:
    """All that fixes a run, in the units that the neurons see."""

    network: Prototypes  # at the start
    points: Points
    labels: Integers | None
    rule: Rule
    epochs: int
    seed: int

    @property
    def epoch_steps(self) -> int:
        return 1 if isinstance(self.rule, KMeans) else len(self.points.rows)

    @property
    def steps(self) -> int:
        return self.epochs * self.epoch_steps

    @property
    def epoch_cost(self) -> int:
        return self.rule.epoch_cost(len(self.points.rows), *self.network.weights.shape)

    @cached_property
    def size(self) -> float:
        """The diagonal of a box round the data and the first weights."""
        parts = self.points.rows, self.network.weights
        ends = [end for part in parts for end in (part.min(axis=0), part.max(axis=0))]
        return float(np.linalg.norm(np.ptp(ends, axis=0)))

    @property
    def runaway(self) -> float:
        """The distance from a pattern at which a neuron stops the run, or 0 if none can."""
        return min(_RUNAWAY * self.size, MAX_MAGNITUDE / 100) if self.rule.may_diverge else 0.0


class Presenting:
    """A rule that learns from one pattern at a time. `step` counts the presentations."""

    def __init__(
        self,
        task: CompetitiveTask,
        step: int = 0,
        weights: Floats | None = None,
        wins: Floats | None = None,
    ) -> None:
        self.task, self.step, self.escaped, self.winner = task, step, False, 0
        network, rule, grid = task.network, task.rule, task.network.lattice
        self._blocks = in_blocks(network.weights if weights is None else weights, _ABSENT)
        self.wins = np.zeros(len(network)) if wins is None else np.array(wins, float)
        self.pulls = np.zeros(len(network))  # the rate times h, at the last step
        key = stream_key(task.seed, 1) if getattr(rule, "shuffle", False) else -1
        self._order = np.empty(len(task.points.rows), np.int64)
        order_epoch(self._order, key, step // len(self._order))
        classes = task.labels, network.labels
        self._settings = (
            tuple(_NO_CLASSES if each is None else each for each in classes),
            (grid.rows, grid.columns, list(LAYOUTS).index(grid.layout)),
            (rule.code, key, task.runaway**2),
            tuple(
                number
                for first, last in (rule.ends("rate"), rule.ends("radius"))
                for number in (first, math.log(last / first) / max(1, task.steps - 1))
            ),
        )

    @property
    def weights(self) -> Floats:
        by_neuron = self._blocks.transpose(0, 2, 1).reshape(-1, self._blocks.shape[1])
        return frozen(by_neuron[: len(self.wins)].copy())

    @property
    def next_row(self) -> int:
        return int(self._order[self.step % len(self._order)])

    def run(self, until: int, errors: Floats = _NO_ERRORS) -> None:
        """`errors` gets the quantisation error of each epoch that ends, unless it is empty."""
        if until > self.step and not self.escaped:
            points, state = self.task.points, (self._blocks, self.wins, self.pulls)
            self.step, self.winner, self.escaped = present(
                *state,
                points.rows,
                self._order,
                *self._settings,  # type: ignore[arg-type]
                (self.step, until),
                points.blocks,
                errors,
            )


@dataclass(frozen=True, eq=False)
class Trained:
    weights: Floats
    errors: Floats  # the quantisation error at the start and after each epoch, if measured
    steps: int
    escaped: bool = False
    settled: bool = False  # whether k-means has come to rest


def training(task: CompetitiveTask, measured: bool = True) -> Work[Trained]:
    """The whole run, a few milliseconds at a time."""
    if isinstance(task.rule, KMeans):
        weights, history, settled = yield from averaging(
            task.points, task.network.weights, task.epochs
        )
        return Trained(frozen(weights), np.array(history), len(history) - 1, settled=settled)
    run, count, points = Presenting(task), task.epoch_steps, task.points
    errors = np.empty(task.epochs + 1 if measured else 0)
    if measured:
        errors[0] = (yield from points.searching(task.network.weights)).mean_distance
    stride = max(1, int(SLICE * count / task.epoch_cost))
    while run.step < task.steps and not run.escaped:
        epoch = run.step // count
        if stride >= count:  # whole epochs, which the kernel measures itself
            run.run(min(task.steps, run.step + stride), errors[epoch + 1 :])
        else:
            run.run(min((epoch + 1) * count, run.step + stride))
            if measured and run.step % count == 0:
                errors[epoch + 1] = (yield from points.searching(run.weights)).mean_distance
        yield
    return Trained(run.weights, errors[: run.step // count + 1], run.step, run.escaped)
