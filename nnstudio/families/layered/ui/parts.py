"""What the Learning views share."""

from collections.abc import Hashable

import numpy as np
from PySide6.QtWidgets import QWidget

from nnstudio.core.arrays import Floats
from nnstudio.core.dataset import Dataset
from nnstudio.core.messages import Message
from nnstudio.families.layered.edits import with_weights
from nnstudio.families.layered.first_network import first_network
from nnstudio.families.layered.frame import LearningFrame as Frame
from nnstudio.project.project import Project
from nnstudio.ui.live_view import LiveView as LiveView
from nnstudio.ui.live_view import Picker as Picker
from nnstudio.ui.live_view import chosen_pair as chosen_pair
from nnstudio.ui.live_view import within as within
from nnstudio.ui.studio import Studio
from nnstudio.ui.theme import NEGATIVE, POSITIVE, series_colour

# What the user points at is a weight's place in the flat vector, or a neuron: its column in the
# graph, where 0 is the inputs, and its place in that column.
Neuron = tuple[int, int]

MOST_POINTS = 3000  # on one plot


def table_of(source: Frame | Project) -> Dataset:
    data = (source.learning if isinstance(source, Project) else source.setup).examples
    assert isinstance(data, Dataset)
    return data


def class_colours(data: Dataset) -> list[str]:
    if data.labels is None or data.targets.shape[1] <= 2:
        return [NEGATIVE, POSITIVE]
    return [series_colour(k) for k in range(data.targets.shape[1])]


def validation_colour() -> str:
    return series_colour(2)


def needs_table(project: Project) -> Message | None:
    if isinstance(project.learning.data, Dataset):
        return None
    return Message("This view is for a table of patterns. For a series, open Forecast.")


def needs_weighted_sums(project: Project) -> Message | None:
    if not project.learning.design.has_centres:
        return None
    return Message("This view does not apply to radial neurons. Open Bumps or Receptive fields.")


def needs_series(project: Project) -> Message | None:
    if needs_table(project):
        return None
    return Message("This view is for a series. Choose one under “Data”.")


def thinned(rows: np.ndarray) -> np.ndarray:
    if len(rows) <= MOST_POINTS:
        return rows
    # Evenly spaced rows could all be of one class.
    return rows[np.unique(np.random.default_rng(0).integers(len(rows), size=MOST_POINTS))]


def present_weights(studio: Studio) -> Floats:
    """Those on screen, unless the run is still behind an edit that restarts it."""
    project, snapshot = studio.project, studio.snapshot
    setup = project.learning
    if snapshot and snapshot.project.seed == project.seed:
        shown = snapshot.frame.setup
        if shown.start is setup.start and shown.sizes == setup.sizes:
            return snapshot.frame.weights
    return first_network(setup, project.seed).flat


def set_weights(
    studio: Studio, changes: dict[int, float], source: QWidget, gesture: Hashable = None
) -> bool:
    """Training starts again from the present weights, with these changed."""
    present = present_weights(studio)
    return max(changes, default=0) < len(present) and studio.edit_setup(
        Message("Set a weight"), lambda s: with_weights(s, present, changes), source, gesture
    )
