"""What the simulation thread needs of a run. Each workspace has one engine."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from nnstudio.core.messages import Message
from nnstudio.project.project import Project


@dataclass(frozen=True)
class Verdict:
    """The outcome in words."""

    name: str  # a regime or a diagnosis, which picks the colour
    headline: Message  # a word or two
    evidence: Message
    advice: Message  # the guarantee that applies, or a remedy


@dataclass(frozen=True)
class Checkpoint:
    """Enough to go on from `position` exactly as before, given the project then in force."""

    position: int
    state: Any
    nbytes: int


class Ending(Enum):
    RESTING = auto()  # nothing more will change: the thread idles, and an edit sets it off again
    FINISHED = auto()  # a goal, a last epoch or an overflow: the run pauses


class Engine(ABC):
    """A run as a count of steps. Only the simulation thread touches it.

    The project fixes the state at each position, however the steps are grouped into calls.
    """

    position: int = 0
    # The steps that must be replayed before a position for its frame to be complete.
    lead_in: int = 0
    # The steps that one unit of the speed stands for.
    pace: int = 1

    @abstractmethod
    def __init__(self, project: Project) -> None: ...

    @staticmethod
    @abstractmethod
    def inputs(project: Project) -> tuple[Any, ...]:
        """The parts of a project that the run depends on. Other edits leave it alone."""

    @abstractmethod
    def advance(self, steps: int) -> None:
        """Take up to `steps` steps. The thread sizes `steps` so that a call lasts about 5 ms."""

    @abstractmethod
    def next_round(self) -> int:
        """The position at which the present sweep or epoch ends, beyond `position`."""

    @abstractmethod
    def checkpoint(self) -> Checkpoint: ...

    @abstractmethod
    def restore(self, checkpoint: Checkpoint, project: Project) -> None:
        """Go to a checkpoint, earlier or later, that was taken under `project`."""

    @abstractmethod
    def retune(self, project: Project) -> bool:
        """Go on from here under an edited project. False, and no change, if it must restart."""

    @abstractmethod
    def frame(self) -> Any:
        """What the views draw. It shares nothing that the engine will change."""

    @abstractmethod
    def verdict(self) -> Verdict | None: ...

    @abstractmethod
    def clock(self) -> Message:
        """The position in words, such as "sweep 41"."""

    def notice(self, project: Project) -> None:  # noqa: B027
        """An edit left the `inputs` alone, but may have changed names that frames show."""

    def ending(self) -> Ending | None:
        return None

    def judge(self) -> bool:
        """Do a few milliseconds of work towards the verdict. False when none was left."""
        return False

    def report(self) -> dict[str, Any]:
        """Run to the outcome, and give its facts as JSON values, for `nnstudio run`."""
        raise NotImplementedError
