"""The project: all that is saved, and all that fixes a run."""

from typing import Annotated, Any, Literal

import msgspec
import numpy as np

from nnstudio.model.learning_setup import LearningSetup
from nnstudio.model.messages import Message
from nnstudio.model.network import Network
from nnstudio.model.parameters import SEED, Number
from nnstudio.model.recurrent import RecurrentSetup
from nnstudio.model.values import Value


class Layout(Value, frozen=True):
    """How the window shows the project. It never changes a result, and is not undone."""

    views: tuple[str, ...] = ()  # the keys of the open tabs; none means the workspace's own choice
    front: tuple[str, ...] = ()  # those in front, the latest first
    controls: tuple[str, ...] = ()  # the sections of the settings that show; none means all
    options: dict[str, dict[str, Any]] = msgspec.field(default_factory=dict)  # by view key
    speed: Annotated[
        float | None,
        Number(
            Message("Speed"),
            Message("From one step a second to as fast as the computer can."),
            low=1,
            high=1e9,
            blank=Message("flat out"),
        ),
    ] = 30.0


def _three_neurons() -> RecurrentSetup:
    return RecurrentSetup(Network([[0, -1, -3], [-1, 0, 2], [-3, 2, 0]]), np.array([1, 1, -1]))


class Project(Value, frozen=True):
    """`workspace` names the field that the window shows and that `nnstudio run` runs."""

    recurrent: RecurrentSetup = msgspec.field(default_factory=_three_neurons)
    learning: LearningSetup = msgspec.field(default_factory=LearningSetup)
    workspace: Literal["recurrent", "learning"] = "recurrent"
    seed: Annotated[int, SEED] = 0
    layout: Layout = Layout()
