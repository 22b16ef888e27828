"""The choice of network, at the top of the Dynamics settings."""

from nnstudio.core.messages import InputError, Joined, Message
from nnstudio.families.recurrent.two_layer import edits
from nnstudio.families.recurrent.two_layer.catalogue import SPEEDS
from nnstudio.families.recurrent.two_layer.setup import NETWORK, NETWORKS
from nnstudio.project.project import Project
from nnstudio.ui.studio import Studio
from nnstudio.ui.widgets.controls import described
from nnstudio.ui.widgets.form import ChoiceBox
from nnstudio.ui.workspace import Section

_OPTIONS = {"hopfield": Message("Hopfield network"), **NETWORKS}
_SPEEDS = {"hopfield": 30, **SPEEDS}


def network_of(project: Project) -> str:
    return project.memories.network if project.workspace == "memories" else "hopfield"


def _switched(project: Project, network: str) -> tuple[Project, Message | None]:
    """With the user's own patterns, where they fit, and anything that the user should be told."""
    memories, told = project.memories, None
    if network == "hopfield":
        setup = project.recurrent
        if edits.example_of(memories) is None:
            setup = edits.into_hopfield(setup, memories.patterns)
        if setup is not project.recurrent:
            told = Message("The weights now come from the patterns. Undo brings the old ones back.")
    else:
        own = None
        if project.workspace == "recurrent":
            try:
                own = edits.from_hopfield(project.recurrent)
            except InputError as error:
                told = Joined(Message("Your patterns stay in the Hopfield network."), error.message)
        setup = edits.with_network(memories, network, own)
    layout = project.layout.replace(views=(), front=(), controls=(), speed=_SPEEDS[network])
    return project.with_setup(setup, layout=layout), told


class NetworkChoice(ChoiceBox):
    def __init__(self, studio: Studio) -> None:
        super().__init__(_OPTIONS)
        self._studio = studio
        described(self, NETWORK.label.translated(), NETWORK.help.translated())
        self.activated.connect(self._choose)
        studio.changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        self.set_value(network_of(self._studio.project))

    def _choose(self) -> None:
        studio, network = self._studio, self.currentData()
        if network == network_of(studio.project):
            return
        studio.playback.pause()
        project, told = _switched(studio.project, network)
        studio.edit(NETWORK.label, lambda _: project, self)
        if told:
            studio.inform(told)


NETWORK_SECTION = Section("network", NETWORK.label, NetworkChoice)
