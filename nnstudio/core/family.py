"""What a kind of network is to the rest of the application."""

from collections.abc import Callable
from functools import cache
from importlib import import_module
from threading import RLock
from typing import Any, NamedTuple

from nnstudio.core.messages import Message

_IMPORTING = RLock()


@cache
def _imported(name: str) -> Any:
    """Threads take turns: two that enter a package by different modules can find it half made."""
    with _IMPORTING:
        return import_module(name)


class ReadyNetwork(NamedTuple):
    """An entry of the Networks menu."""

    name: Message  # as the textbooks have it
    setup: Callable[[Any], Any]  # from the family's present setup, whose own data it may keep
    speed: float | None = 30.0
    # From the project: a setup on the user's work in a related family, which comes first, or None.
    carried: Callable[[Any], Any] = lambda project: None


class Family(NamedTuple):
    """A folder of modules with fixed names, which docs/architecture.md lists.

    Each is imported when it is first wanted, so a command loads only what it uses.
    """

    key: str  # names its setup in a project, and its workspace
    title: Message
    package: str
    under: str = ""  # the family whose switch it shares, and whose settings lead to it

    @property
    def switch(self) -> str:
        return self.under or self.key

    def part(self, module: str) -> Any:
        return _imported(f"{self.package}.{module}")

    @property
    def options(self) -> dict[str, dict[str, Any]]:
        """Those of `nnstudio run` that are its own, if it has any."""
        return getattr(import_module(self.package), "OPTIONS", {})

    @property
    def has_services(self) -> bool:
        return getattr(import_module(self.package), "HAS_SERVICES", False)

    @property
    def setup_type(self) -> Any:
        return self.part("setup").SETUP

    @property
    def checkpoint_type(self) -> Any:
        return self.part("checkpoint").CHECKPOINT

    @property
    def engine_type(self) -> Any:
        return self.part("engine").ENGINE
