"""Undo and redo over whole values, which share whatever an edit left alone."""

from collections import Counter
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Generic, TypeVar

from nnstudio.core.footprint import unshared_bytes
from nnstudio.core.messages import Message

MOST_BYTES = 160_000_000
MOST_RUN_BYTES = 96_000_000
MOST_STEPS = 1000
FEWEST_STEPS = 3  # kept whatever they weigh

P = TypeVar("P")


@dataclass(frozen=True, eq=False)
class Version(Generic[P]):
    project: P
    label: Message | None = None  # of the edit that made it
    gesture: Hashable = None
    replaced_bytes: int = 0  # what only the version before it holds
    replaced_runs: frozenset[str] = frozenset()  # by the edit, even if it changed no setting
    begun_in: str = ""  # the workspace that was on screen before the edit
    # By family: the run as it stood when this version was left, and its size.
    runs: dict[str, tuple[Any, int]] = field(default_factory=dict)


class UndoHistory(Generic[P]):
    def __init__(self, project: P) -> None:
        self.versions = [Version(project)]
        self._place = 0

    @property
    def present(self) -> Version[P]:
        return self.versions[self._place]

    @property
    def earlier(self) -> Version[P] | None:
        return self.versions[self._place - 1] if self._place else None

    @property
    def later(self) -> Version[P] | None:
        return self.versions[self._place + 1] if self.present is not self.versions[-1] else None

    @property
    def undo_label(self) -> Message | None:
        return self.present.label if self.earlier else None

    @property
    def redo_label(self) -> Message | None:
        return self.later.label if self.later else None

    def merges(self, gesture: Hashable) -> bool:
        """Edits that share a `gesture`, such as the moves of one drag, are undone as one."""
        return bool(self.earlier) and gesture is not None and gesture == self.present.gesture

    def record(
        self,
        project: P,
        label: Message,
        gesture: Hashable = None,
        replaced_runs: frozenset[str] = frozenset(),
        begun_in: str = "",
    ) -> None:
        del self.versions[self._place + (0 if self.merges(gesture) else 1) :]
        replaced = unshared_bytes(self.versions[-1].project, project)
        self.versions.append(Version(project, label, gesture, replaced, replaced_runs, begun_in))
        while len(self.versions) > FEWEST_STEPS + 1 and (
            len(self.versions) > MOST_STEPS + 1
            or sum(version.replaced_bytes for version in self.versions[1:]) > MOST_BYTES
        ):
            del self.versions[0]
        self._place = len(self.versions) - 1

    def amend(self, project: P) -> None:
        """Complete the present version with work that followed from its edit."""
        replaced = unshared_bytes((self.earlier or self.present).project, project)
        self.versions[self._place] = replace(self.present, project=project, replaced_bytes=replaced)

    def keep_runs(self, runs: Mapping[str, tuple[Any, int]]) -> None:
        """Past the limit the oldest go, from the family that takes the most room."""
        self.present.runs.update(runs)
        room: Counter[str] = Counter()
        for version in self.versions:
            for family, (_, size) in version.runs.items():
                room[family] += size
        for version in self.versions[: max(0, self._place - FEWEST_STEPS)]:
            if room.total() <= MOST_RUN_BYTES:
                break
            family = room.most_common(1)[0][0]
            room[family] -= version.runs.pop(family, (None, 0))[1]

    def undo(self) -> P:
        self._place = max(self._place - 1, 0)
        return self.present.project

    def redo(self) -> P:
        self._place = min(self._place + 1, len(self.versions) - 1)
        return self.present.project
