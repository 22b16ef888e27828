"""Undo and redo over whole projects, which share whatever an edit left alone."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np

from nnstudio.core.matrix import Matrix
from nnstudio.core.messages import Message
from nnstudio.core.values import Value
from nnstudio.families.recurrent.network import Network
from nnstudio.project.project import Project

MOST_BYTES = 160_000_000
MOST_STEPS = 1000
FEWEST_STEPS = 3  # kept whatever they weigh


@dataclass(frozen=True, eq=False)
class Version:
    project: Project
    label: Message | None = None  # of the edit that made it
    gesture: Hashable = None
    replaced_bytes: int = 0  # what only the version before it holds


class UndoHistory:
    def __init__(self, project: Project) -> None:
        self._versions = [Version(project)]
        self._place = 0

    @property
    def present(self) -> Version:
        return self._versions[self._place]

    @property
    def undo_label(self) -> Message | None:
        return self.present.label if self._place else None

    @property
    def redo_label(self) -> Message | None:
        return None if self.present is self._versions[-1] else self._versions[self._place + 1].label

    def record(self, project: Project, label: Message, gesture: Hashable = None) -> None:
        """Edits that share a `gesture`, such as the moves of one drag, are undone as one."""
        merges = self._place and gesture is not None and gesture == self.present.gesture
        del self._versions[self._place + (0 if merges else 1) :]
        replaced = unshared_bytes(self._versions[-1].project, project)
        self._versions.append(Version(project, label, gesture, replaced))
        while len(self._versions) > FEWEST_STEPS + 1 and (
            len(self._versions) > MOST_STEPS + 1
            or sum(version.replaced_bytes for version in self._versions[1:]) > MOST_BYTES
        ):
            del self._versions[0]
        self._place = len(self._versions) - 1

    def amend(self, project: Project) -> None:
        """Complete the present version with work that followed from its edit."""
        present = self.present
        before = self._versions[max(self._place - 1, 0)].project
        replaced = unshared_bytes(before, project)
        self._versions[self._place] = Version(project, present.label, present.gesture, replaced)

    def undo(self) -> Project:
        """The earlier project, in the workspace where the undone edit was made."""
        workspace = self.present.project.workspace
        self._place = max(self._place - 1, 0)
        return self.present.project.replace(workspace=workspace)

    def redo(self) -> Project:
        self._place = min(self._place + 1, len(self._versions) - 1)
        return self.present.project


def unshared_bytes(old: Any, new: Any) -> int:
    """Roughly the memory that `old` holds and `new` does not."""
    if old is new:
        return 0
    if isinstance(old, np.ndarray):
        return old.nbytes
    if isinstance(old, Matrix):
        return 50 * len(old.patch) + unshared_bytes(old.base, getattr(new, "base", None))
    if isinstance(old, Value | Network):
        names = old.__struct_fields__ if isinstance(old, Value) else ("matrix", "bias", "tau")
        return sum(unshared_bytes(getattr(old, name), getattr(new, name, None)) for name in names)
    if isinstance(old, tuple):
        others = new if isinstance(new, tuple) else ()
        kept = set(map(id, others))
        return 8 * len(old) + sum(
            unshared_bytes(part, others[k] if k < len(others) else None)
            for k, part in enumerate(old)
            if id(part) not in kept
        )
    return len(old) if isinstance(old, bytes | str) else 0
