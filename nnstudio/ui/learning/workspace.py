"""The Learning workspace's settings and views."""

from nnstudio.model.messages import Message
from nnstudio.ui.workspace import Workspace

LEARNING = Workspace(
    key="learning",
    title=Message("Learning"),
    sections=(),
    views=(),
    default_views=lambda project: (),
    step=Message("One phase"),
    round=Message("One epoch"),
    speed=lambda speed: Message("{speed:g} epochs/s", speed=speed),
)
