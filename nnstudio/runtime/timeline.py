"""A run's past, as checkpoints from which any position can be replayed."""

import copy
from bisect import bisect_right
from dataclasses import dataclass

from nnstudio.core.engine import Checkpoint
from nnstudio.core.messages import Message
from nnstudio.core.undo import unshared_bytes
from nnstudio.project.project import Project

MOST_KEYFRAMES = 600
MOST_BYTES = 96_000_000
# When an edit was made, in words, and the project that was in force until then.
Edit = tuple[Message, Project]
_RECENT = 20  # keyframes that are never thinned, so that stepping back stays quick


@dataclass(frozen=True, eq=False)
class Keyframe:
    checkpoint: Checkpoint
    project: Project
    nbytes: int
    edit: Edit | None = None

    @property
    def position(self) -> int:
        return self.checkpoint.position


class Timeline:
    def __init__(self, checkpoint: Checkpoint, project: Project) -> None:
        self._keyframes = [Keyframe(checkpoint, project, checkpoint.nbytes)]
        self.end = checkpoint.position  # the furthest that the run has been

    def copy(self) -> "Timeline":
        twin = copy.copy(self)
        twin._keyframes = list(self._keyframes)
        return twin

    @property
    def first(self) -> int:
        return self._keyframes[0].position

    @property
    def latest(self) -> int:
        return self._keyframes[-1].position

    @property
    def edits(self) -> list[Keyframe]:
        return [keyframe for keyframe in self._keyframes if keyframe.edit]

    def before(self, position: int) -> Keyframe:
        place = bisect_right(self._keyframes, position, key=lambda keyframe: keyframe.position)
        return self._keyframes[max(place - 1, 0)]

    def next_edit(self, position: int) -> Keyframe | None:
        if position >= self.latest:
            return None
        return next((keyframe for keyframe in self.edits if keyframe.position > position), None)

    def add(
        self, checkpoint: Checkpoint, project: Project, edited_at: Message | None = None
    ) -> None:
        """An edit replaces the future from its position on."""
        earlier = self.before(checkpoint.position - 1).project
        edit = None if edited_at is None else (edited_at, earlier)
        if edit:
            self._keyframes = [k for k in self._keyframes if k.position < checkpoint.position]
            self.end = checkpoint.position
        nbytes = checkpoint.nbytes + (unshared_bytes(earlier, project) if edit else 0)
        self._keyframes.append(Keyframe(checkpoint, project, nbytes, edit))
        while len(self._keyframes) > 2 and (
            len(self._keyframes) > MOST_KEYFRAMES
            or sum(keyframe.nbytes for keyframe in self._keyframes) > MOST_BYTES
        ):
            del self._keyframes[self._least_needed()]

    def _least_needed(self) -> int:
        """The one that leaves the smallest gap. An edit cannot go, unless as the oldest."""
        keyframes = self._keyframes
        older = range(1, len(keyframes) - min(_RECENT, len(keyframes) // 2))
        spare = [k for k in older if not keyframes[k].edit]
        return min(
            spare, key=lambda k: keyframes[k + 1].position - keyframes[k - 1].position, default=0
        )
