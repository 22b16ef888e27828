"""This family's entries in the Networks menu."""

from functools import partial

from nnstudio.core.family import ReadyNetwork
from nnstudio.families.recurrent.two_layer import setup
from nnstudio.families.recurrent.two_layer.edits import with_network

SPEEDS = {"bidirectional": 2, "hamming": 5, "boltzmann": 3000}
NETWORKS = tuple(
    ReadyNetwork(name, partial(with_network, network=key), SPEEDS[key])
    for key, name in setup.NETWORKS.items()
)
