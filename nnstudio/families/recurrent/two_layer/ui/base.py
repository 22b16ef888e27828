"""What the memories' views share."""

from typing import Any, ClassVar

from nnstudio.core.messages import Message
from nnstudio.families.recurrent.two_layer.setup import NETWORKS
from nnstudio.project.project import Project
from nnstudio.ui.view import View


class MemoryView(View):
    networks: ClassVar[tuple[str, ...]] = tuple(NETWORKS)  # those that it is for

    @classmethod
    def offered(cls, project: Project) -> bool:
        return project.memories.network in cls.networks

    def obstacle(self, project: Project) -> Message | None:
        if not self.offered(project):
            return Message("This view is for another network.")
        return project.memories.problem

    @property
    def frame(self) -> Any:
        """The latest that this view can draw, or None."""
        snapshot = self.studio.snapshot
        return snapshot.frame if snapshot and not self.obstacle(snapshot.project) else None
