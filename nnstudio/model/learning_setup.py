"""Everything that the Learning workspace edits."""

from typing import Annotated

from nnstudio.model.recurrent import RESTARTS
from nnstudio.model.values import Value


class LearningSetup(Value, frozen=True):
    restarts: Annotated[bool, RESTARTS] = False
