"""What the Self-organisation views share. What the user points at is a neuron's number."""

from collections.abc import Hashable

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtWidgets import QWidget

from nnstudio.core.arrays import Floats
from nnstudio.core.dataset import Dataset
from nnstudio.core.messages import Message
from nnstudio.families.competitive.edits import with_weights
from nnstudio.families.competitive.problem import CompetitiveProblem
from nnstudio.families.competitive.setup import CompetitiveSetup
from nnstudio.project.project import Project
from nnstudio.ui.colour_arrays import Colours, channels_of, packed
from nnstudio.ui.studio import Studio
from nnstudio.ui.theme import series_colour

_MOST_KEYS = 12


def series_colours(indices: ArrayLike) -> Colours:
    return packed(channels_of(*map(series_colour, range(10))))[np.asarray(indices) % 10]


def class_keys(data: Dataset) -> list[tuple[str, str]]:
    names = () if data.labels is None else data.class_labels[:_MOST_KEYS]
    return [(name, series_colour(k)) for k, name in enumerate(names)]


def holds_colours(setup: CompetitiveSetup) -> bool:
    return setup.source is not None and setup.source.key == "colours"


def pointed_neuron(target: Hashable, count: int) -> int | None:
    return target if isinstance(target, int) and 0 <= target < count else None


def needs_map(project: Project) -> Message | None:
    if project.competitive.is_map:
        return None
    return Message("This view shows a grid of neurons. Choose the method Kohonen map.")


def present_weights(studio: Studio) -> Floats:
    """In the units of the data: those on screen, unless the run is still behind an edit."""
    setup, snapshot = studio.project.competitive, studio.snapshot
    current = snapshot and snapshot.project.seed == studio.project.seed
    if (
        snapshot
        and current
        and setup.continues(snapshot.frame.setup)
        and (snapshot.position or not setup.start)
    ):
        return snapshot.frame.own_weights
    if setup.start:
        return setup.start.weights
    problem = CompetitiveProblem(setup, studio.project.seed)
    return problem.scale.undone(problem.task.network.weights)


def set_weights(
    studio: Studio, top: int, left: int, block: Floats, source: QWidget, gesture: Hashable = None
) -> None:
    present = present_weights(studio)
    studio.edit_setup(
        Message("Set a weight"),
        lambda s: with_weights(s, present, top, left, block),
        source,
        gesture,
    )
