"""Builds the weights from the patterns, in the background, whenever an edit asks for it."""

from PySide6.QtCore import QObject, Signal

from nnstudio.core.messages import Message
from nnstudio.core.values import replace_at, same
from nnstudio.families.recurrent.memory.storage import storing
from nnstudio.families.recurrent.setup import RecurrentSetup
from nnstudio.ui.studio import Studio
from nnstudio.ui.task import BackgroundTask


class Storer(QObject):
    progressed = Signal(object)  # the errors so far of Widrow-Hoff storage

    def __init__(self, studio: Studio) -> None:
        super().__init__(studio)
        self.studio = studio
        self._inputs: tuple[object, ...] | None = None
        self._task = BackgroundTask(self, interval=5)
        self._task.progressed.connect(self.progressed)
        self._task.finished.connect(self._finish)
        self._task.refused.connect(self._refuse)
        studio.changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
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
