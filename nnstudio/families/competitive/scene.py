"""The neurons and the data on a plane: two of the inputs, or the principal components."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nnstudio.core.arrays import Floats, Integers
from nnstudio.core.work import Work
from nnstudio.families.competitive.cell_kernels import find_cells
from nnstudio.families.competitive.frame import CompetitiveFrame
from nnstudio.families.competitive.measures import Measures
from nnstudio.families.competitive.problem import CompetitiveProblem

PRINCIPAL = -1  # as `across`
MOST_POINTS = 10_000
_MARGIN = 0.06
_NAMES_MARGIN = 0.11


@dataclass(frozen=True)
class ScenePlane:
    """Inputs are shown in the units of the data. A single input lies along a line."""

    problem: CompetitiveProblem
    across: int
    up: int

    @property
    def inputs(self) -> int:
        return self.problem.points.rows.shape[1]

    def of(self, seen: Floats) -> Floats:
        """From rows as the neurons see them."""
        if self.across == PRINCIPAL:
            return (seen - self.problem.mean) @ self.problem.components
        places = self.problem.scale.undone(seen)[:, [self.across, self.up]]
        return places if self.inputs > 1 else places * (1, 0)

    def moved(self, own: Floats, place: Floats) -> Floats:
        """A row in the units of the data, moved within the plane so that it shows at `place`."""
        scale = self.problem.scale
        if self.across == PRINCIPAL:
            seen = scale.applied(own)
            return scale.undone(seen + self.problem.components @ (place - self.of(seen[None])[0]))
        row = own.copy()
        row[self.up], row[self.across] = place[1], place[0]
        return row

    @cached_property
    def rows(self) -> Integers:
        """Those that are drawn."""
        count = len(self.problem.data)
        if count <= MOST_POINTS:
            return np.arange(count)
        return np.sort(np.random.default_rng(0).choice(count, MOST_POINTS, replace=False))

    @cached_property
    def points(self) -> Floats:
        return self.of(self.problem.scale.applied(self.problem.data.inputs[self.rows]))

    @cached_property
    def box(self) -> Floats:
        """The least and the greatest corner of a view of the data and the first weights."""
        places = np.vstack([self.points, self.of(self.problem.task.network.weights)])
        low, high = places.min(axis=0), places.max(axis=0)
        sizes = high - low
        margin = _NAMES_MARGIN if self.problem.setup.row_names else _MARGIN
        room = np.where(sizes > 0, margin * sizes, margin * sizes.max() or 1)
        return np.array([low - room, high + room])


@dataclass(frozen=True, eq=False)
class NetScene:
    projection: ScenePlane
    neurons: Floats
    pattern: Floats | None  # that was last presented
    before: Floats | None  # the neurons before the last step
    cells: list[Floats]
    measures: Measures | None  # where they are cheap enough to follow a run


def drawing_scene(frame: CompetitiveFrame, projection: ScenePlane, cells: bool) -> Work[NetScene]:
    setup, step, measures = frame.setup, frame.step, None
    if setup.is_ring or (frame.finished and not setup.is_map):
        measures = yield from frame.measuring()
    shown = step if not frame.finished else None
    pattern = frame.problem.points.rows[[shown.row]] if shown and frame.presents else None
    scene = NetScene(
        projection,
        projection.of(frame.weights),
        None if pattern is None else projection.of(pattern)[0],
        projection.of(shown.before) if shown else None,
        _cells(frame, projection) if cells and projection.inputs == 2 else [],
        measures,
    )
    if measures and measures.is_tour:
        measures.legs  # noqa: B018 (worked out here, off the window's thread)
    _ = projection.box, setup.grid.links if setup.is_map else None
    return scene


def _cells(frame: CompetitiveFrame, projection: ScenePlane) -> list[Floats]:
    """They are found where the neurons compete, which scaling may have stretched."""
    rows, count = frame.problem.points.rows, len(frame.weights)
    reach = 10 * (frame.problem.task.size or 1)
    box = rows[0] + reach * np.array([[-1.0, -1], [1, -1], [1, 1], [-1, 1]])
    corners, ends = np.empty((8 * count + 16, 2)), np.zeros(count + 1, np.int64)
    find_cells(np.array(frame.weights), box, corners, ends)
    return np.split(projection.of(corners[: ends[-1]]), ends[1:-1])
