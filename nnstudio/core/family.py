"""What a kind of network is to the rest of the application."""

from importlib import import_module
from typing import Any, NamedTuple

from nnstudio.core.messages import Message


class Family(NamedTuple):
    """A folder of modules with fixed names, which docs/architecture.md lists.

    Each is imported when it is first wanted, so a command loads only what it uses.
    """

    key: str  # names its setup in a project, and its workspace
    title: Message
    package: str

    def part(self, module: str) -> Any:
        return import_module(f"{self.package}.{module}")
