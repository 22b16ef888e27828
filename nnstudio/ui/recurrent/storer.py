"""Builds the weights from the patterns, in the background, whenever an edit asks for it."""

from typing import TYPE_CHECKING

from nnstudio.learning.storage import storing
from nnstudio.model.messages import Message
from nnstudio.model.recurrent import RecurrentSetup
from nnstudio.model.values import replace_at, same
from nnstudio.ui.shell.feature import Feature
from nnstudio.ui.task import Task

if TYPE_CHECKING:
    from nnstudio.ui.shell.window import Window


class Storer(Feature):
    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self._inputs: tuple[object, ...] | None = None
        self._task = Task(self, interval=5)
        self._task.progressed.connect(self.studio.storage_progressed)
        self._task.finished.connect(self._finish)
        self._task.refused.connect(self._refuse)

    def follow(self) -> None:
        setup = self.studio.project.recurrent
        memory, network = setup.memory, setup.network
        inputs = (memory.stored, memory.storage, network.size, network.kind.low)
        if memory.weights_from != "pending":
            self._inputs = None
            self._task.cancel()
        elif not same(inputs, self._inputs):
            self._inputs = inputs
            self._task.start(lambda: storing(setup))

    def _finish(self, stored: RecurrentSetup) -> None:
        project = self.studio.project  # other settings may have changed meanwhile
        setup = project.recurrent.replace(
            network=project.recurrent.network.replace(
                weights=stored.network.matrix, bias=stored.network.bias
            ),
            memory=stored.memory.replace(patterns=project.recurrent.memory.patterns),
        )
        self.studio.document.amend(project.replace(recurrent=setup))

    def _refuse(self, message: Message) -> None:
        project = replace_at(self.studio.project, "recurrent.memory.weights_from", "hand")
        self.studio.document.amend(project)
        self.studio.complain(message)
