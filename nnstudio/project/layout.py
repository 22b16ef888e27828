"""How the window shows a project."""

from typing import Annotated, Any

import msgspec

from nnstudio.core.messages import InputError, Message
from nnstudio.core.parameters import Number
from nnstudio.core.values import Value

NO_CONTROLS = ("none",)  # as `controls`, it names no section
_DEEPEST_OPTION = 16


class Layout(Value, frozen=True):
    """How the window shows the project. It never changes a result, and is not undone."""

    views: tuple[str, ...] = ()  # the keys of the open tabs; none means the workspace's own choice
    front: tuple[str, ...] = ()  # those in front, the latest first
    controls: tuple[str, ...] = ()  # the settings' sections on show; none means all
    options: dict[str, dict[str, Any]] = msgspec.field(default_factory=dict)  # by view key
    speed: Annotated[
        float | None,
        Number(
            Message("Speed"),
            Message("From one step a second to as fast as the computer can."),
            low=1,
            high=1e9,
            blank=Message("fastest"),
        ),
    ] = 30.0
    step: int = 0  # of the lesson
    predict_first: bool = False  # the verdict and each step are hidden until they are asked for

    def _validate(self) -> None:
        if too_deep(self.options, _DEEPEST_OPTION):
            raise InputError("A view's options are nested too deeply.")


def too_deep(value: Any, allowed: int) -> bool:
    """Views' options are free in form, but what is opened must be fit to save again."""
    parts = list(value.values()) if isinstance(value, dict) else value
    parts = parts if isinstance(parts, list | tuple) else ()
    return allowed < 0 or any(too_deep(part, allowed - 1) for part in parts)
