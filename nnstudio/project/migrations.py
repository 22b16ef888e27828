"""Bringing the JSON of a project from each earlier version of the format to the next.

A migration works on plain values, and spells out the names and defaults of its own time, so that
later changes of the classes cannot alter it.
"""

from collections.abc import Callable
from typing import Any

from nnstudio.core.messages import InputError
from nnstudio.project.layout import too_deep

Plain = dict[str, Any]

_FAMILIES_OF_1 = ("recurrent", "learning")


def _from_1(project: Plain) -> None:
    """Setups say whose they are, and the scenes of lessons and of reports become one kind."""
    for key in _FAMILIES_OF_1:
        if key in project:
            project[key]["type"] = key
    for step in (project.get("lesson") or {}).get("steps", ()):
        if step.get("scene") is not None:
            _name_setup(step["scene"])
    for entry in project.get("report", {}).get("entries", ()):
        if (scene := entry.get("scene")) is not None:
            _name_setup(scene)
            view, options = scene.pop("view", ""), scene.pop("options", {})
            options = {name: value for name, value in options.items() if not too_deep(value, 8)}
            scene["layout"] = {"front": [view], "options": {view: options}}
            scene["seed"] = entry.get("seed", 0)


def _name_setup(scene: Plain) -> None:
    setups = {key: setup for key in _FAMILIES_OF_1 if (setup := scene.pop(key, None)) is not None}
    if len(setups) != 1:
        raise InputError("A scene needs one workspace, and a place in its run.")
    key, setup = setups.popitem()
    scene["setup"] = {**setup, "type": key}


# The first takes version 1 to version 2, and so on. A new one raises the format's version.
MIGRATIONS: tuple[Callable[[Plain], None], ...] = (_from_1,)
VERSION = 1 + len(MIGRATIONS)


def migrate(project: Plain, version: int) -> None:
    for migration in MIGRATIONS[version - 1 :]:
        migration(project)
