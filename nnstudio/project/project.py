"""The project: all that is saved, and all that fixes a run."""

from typing import Annotated, Any, Literal

import msgspec
import numpy as np

from nnstudio.core.parameters import SEED
from nnstudio.core.values import Value
from nnstudio.families.layered.setup import LearningSetup
from nnstudio.families.recurrent.network import Network
from nnstudio.families.recurrent.setup import RecurrentSetup
from nnstudio.project.layout import Layout
from nnstudio.project.lesson import Lesson
from nnstudio.project.report import Report


def _three_neurons() -> RecurrentSetup:
    return RecurrentSetup(Network([[0, -1, -3], [-1, 0, 2], [-3, 2, 0]]), np.array([1, 1, -1]))


class Project(Value, frozen=True):
    """`workspace` names the field that the window shows and that `nnstudio run` runs."""

    recurrent: RecurrentSetup = msgspec.field(default_factory=_three_neurons)
    learning: LearningSetup = msgspec.field(default_factory=LearningSetup)
    workspace: Literal["recurrent", "learning"] = "recurrent"
    seed: Annotated[int, SEED] = 0
    layout: Layout = Layout()
    lesson: Lesson | None = None
    report: Report = Report()

    @property
    def setup(self) -> Any:
        """The `RecurrentSetup` or `LearningSetup` that `workspace` names."""
        return getattr(self, self.workspace)
