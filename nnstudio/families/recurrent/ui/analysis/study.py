"""The base of the views that study the project's recurrent network."""

from typing import Any

from nnstudio.core.arrays import Floats
from nnstudio.core.limits import MAX_NEURONS
from nnstudio.core.messages import Message
from nnstudio.core.parameters import Number
from nnstudio.families.recurrent.edits import set_dynamics, set_start
from nnstudio.families.recurrent.ui.states import SET_START
from nnstudio.project.project import Project
from nnstudio.ui.study import Study


def neuron_number(title: Message, tip: Message, **more: Any) -> Number:
    return Number(title, tip, low=1, high=MAX_NEURONS, whole=True, **more)


class NetworkStudy(Study):
    def neurons_needed(self) -> tuple[int, ...]:
        """The numbers of the neurons that the options name."""
        return ()

    def obstacle(self, project: Project) -> Message | None:
        setup = project.recurrent
        if setup.memory.weights_from == "pending":
            return Message("The weights are being built from the patterns.")
        if max(self.neurons_needed(), default=0) > setup.network.size:
            return Message("Choose neurons from 1 to {size}.", size=setup.network.size)
        return None

    def start_from(self, state: Floats, run: bool = False) -> None:
        self.load(SET_START, lambda setup: set_start(setup, state), run)


class DynamicsStudy(NetworkStudy):
    """Its result has a run for each of several discrete dynamics."""

    def obstacle(self, project: Project) -> Message | None:
        if project.recurrent.continuous:
            return Message("These three dynamics go tick by tick. Choose one of them to compare.")
        return super().obstacle(project)

    def load_dynamics(self, place: int, *_where: float) -> None:
        if self.result is not None:
            dynamics = self.result[place].dynamics
            self.load(Message("Dynamics"), lambda setup: set_dynamics(setup, dynamics))
