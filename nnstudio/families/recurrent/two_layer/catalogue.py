"""This family's entries in the Networks menu."""

from functools import partial

from nnstudio.content.examples import has_own_patterns
from nnstudio.core.family import ReadyNetwork
from nnstudio.core.messages import InputError
from nnstudio.families.recurrent.two_layer import setup
from nnstudio.families.recurrent.two_layer.edits import example_of, from_hopfield, with_network
from nnstudio.project.project import Project

SPEEDS = {"bidirectional": 2, "hamming": 5, "boltzmann": 3000}


def _with_hopfield_patterns(project: Project, network: str) -> setup.MemorySetup | None:
    """The user's patterns in sight take the place of an example, but not of others of theirs."""
    memories = project.memories
    in_sight = project.workspace == "recurrent" and has_own_patterns(project.recurrent)
    if not in_sight or (memories.patterns.count and not example_of(memories)):
        return None
    try:
        return with_network(memories, network, from_hopfield(project.recurrent))
    except InputError:  # too many, or too large
        return None


NETWORKS = tuple(
    ReadyNetwork(
        name,
        partial(with_network, network=key),
        SPEEDS[key],
        partial(_with_hopfield_patterns, network=key),
    )
    for key, name in setup.NETWORKS.items()
)
