"""`train` and `predict` for a network of any family. Each family lists its own in `PUBLIC`."""

from functools import cache
from importlib import import_module
from typing import Any

from nnstudio.core.family import Family
from nnstudio.families import FAMILIES


def train(network: Any, *arguments: Any, **options: Any) -> Any:
    """train(network, data, trainer, epochs, seed=0, ...): train on the data as it is.

    The result has the trained `network`, the `errors` epoch by epoch, and a `diagnosis`. The
    network that was given is left unchanged. The manual lists each kind of network's options.
    """
    return _own("train", network)(network, *arguments, **options)


def predict(network: Any, inputs: Any) -> Any:
    """The network's answer to each row of inputs: its outputs or, for prototypes, the winner."""
    return _own("predict", network)(network, inputs)


def _own(name: str, network: Any) -> Any:
    """The function of the network's family. What is no network is refused by the likeliest one."""
    homes = _homes(name)
    for kind in type(network).__mro__:
        for family, module in homes.items():
            if kind.__module__.startswith(family.package):
                return getattr(family.part(module), name)
    family = next(family for family in homes if family.setup_type.trains)
    return getattr(family.part(homes[family]), name)


@cache
def _homes(name: str) -> dict[Family, str]:
    return {
        family: module
        for family in FAMILIES.values()
        for module, names in import_module(family.package).PUBLIC.items()
        if name in names
    }
