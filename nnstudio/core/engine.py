"""What the project and the simulation thread need of a family: its setup, engine and checkpoint."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, ClassVar, Generic, Self, TypeVar

from nnstudio.core.messages import Message
from nnstudio.core.work import Work


class Setup:
    """All that a workspace edits. With a seed, it fixes a run.

    A family mixes this into a `Value` whose tag is the family's key.
    """

    __slots__ = ()

    trains: ClassVar[bool] = False  # whether a run is a result that the user would miss
    answers_untrained: ClassVar[bool] = False  # whether `nnstudio predict` needs no run
    restarts: bool  # whether an edit restarts the run, or lets it go on

    @classmethod
    def default(cls) -> Self:
        raise NotImplementedError

    @property
    def family(self) -> str:
        return self.__struct_config__.tag  # type: ignore[attr-defined]

    @property
    def run_inputs(self) -> tuple[Any, ...]:
        """The parts that the run depends on. Other edits leave it alone."""
        raise NotImplementedError

    @property
    def ready(self) -> bool:
        """False while a part of it is still to be built by `Engine.preparing`."""
        return True

    @property
    def portable_data(self) -> Any:
        """The user's own data, if another workspace could use it too."""
        return None

    @property
    def least_speed(self) -> float:
        """Under which its run would be tedious to watch."""
        return 0.0

    def continues(self, earlier: Self) -> bool:
        """Whether a run under `earlier` can go on under this setup."""
        raise NotImplementedError

    @classmethod
    def empty(cls) -> "Setup":
        """What File > New gives."""
        return cls.default()

    def following_seed(self) -> Self:
        """Without whatever would keep a new seed from giving another run."""
        return self

    def clock(self, rounds: int, steps: int) -> Message:
        """A moment in words, such as "sweep 41", from `Engine.elapsed`."""
        raise NotImplementedError


class Checkpoint:
    """Enough to go on from `position` exactly as before, given the setup then in force.

    It is saved, so a family mixes this into a `Value` whose tag is the family's key.
    """

    __slots__ = ()

    position: int

    def fits(self, setup: Any) -> bool:
        """Whether an engine for this setup can safely take it up. It may come from a file."""
        raise NotImplementedError

    def as_keyframe(self) -> Self:
        """Without what replaying `Engine.lead_in` steps brings back."""
        return self


class Frame:
    """What the views draw. It shares nothing that the engine will change."""

    def without_outcome(self) -> Self:
        """As it may be shown while the class predicts."""
        return self

    def step_question(self) -> Message | None:
        """What the class is asked about the last step, while its result is hidden."""
        return None


@dataclass(frozen=True)
class Verdict:
    """The outcome in words."""

    name: str  # a regime or a diagnosis, which picks the colour
    headline: Message  # a word or two
    evidence: Message
    advice: Message  # the guarantee that applies, or a remedy
    colour: str | None = None  # the key of another colour, where the name's would mislead
    forecast: bool = False  # whether the run has still to get there
    on_screen: "Verdict | None" = None  # where the window words it more simply than a report


class Ending(Enum):
    RESTING = auto()  # nothing more will change: the thread idles, and an edit sets it off again
    FINISHED = auto()  # a goal, a last epoch or an overflow: the run pauses


S = TypeVar("S", bound=Setup)
C = TypeVar("C", bound=Checkpoint)


class Engine(ABC, Generic[S, C]):
    """A run as a count of steps. Only one thread touches it.

    The setup and the seed fix the state at each position, however the steps are grouped into calls.
    """

    position: int = 0
    # The steps that must be replayed before a position for its frame to be complete.
    lead_in: int = 0
    # The steps that one unit of the speed stands for.
    pace: int = 1
    # The steps that one worked example takes.
    worked_steps: ClassVar[int] = 1

    @abstractmethod
    def __init__(self, setup: S, seed: int) -> None: ...

    @staticmethod
    def preparing(setup: S) -> Work[S]:
        """The setup, made `ready`."""
        yield
        return setup

    @staticmethod
    def beginning(setup: S, seed: int) -> Work[None]:
        """Any long work that starting or retuning would otherwise do in one piece."""
        yield from ()

    @abstractmethod
    def advance(self, steps: int) -> None:
        """Take up to `steps` steps. The thread sizes `steps` so that a call lasts about 5 ms."""

    @abstractmethod
    def next_round(self) -> int:
        """The position at which the present sweep or epoch ends, beyond `position`."""

    @abstractmethod
    def elapsed(self) -> tuple[int, int]:
        """The whole sweeps or epochs so far, and the steps since the last of them."""

    @abstractmethod
    def checkpoint(self) -> C: ...

    @abstractmethod
    def restore(self, checkpoint: C, setup: S) -> None:
        """Go to a checkpoint, earlier or later, that was taken under `setup`."""

    @abstractmethod
    def retune(self, setup: S) -> None:
        """Go on from here under a setup that `continues` the present one."""

    @abstractmethod
    def frame(self) -> Frame: ...

    @abstractmethod
    def verdict(self) -> Verdict | None: ...

    def work_ahead(self, steps: int) -> bool:
        """Where one of these steps is long, do a few milliseconds of it. True while more is left.

        The position stays, and `advance` does whatever was not done ahead.
        """
        return False

    def refitted_position(self, earlier: S) -> int:
        """Where an edit takes a run that has begun, if its result is solved for and not learnt."""
        return 0

    def notice(self, setup: S) -> None:
        """An edit left the `run_inputs` alone, but may have changed names that frames show."""

    def ending(self) -> Ending | None:
        return None

    def judge(self) -> bool:
        """Do a few milliseconds of work towards the verdict. False when none was left."""
        return False

    @abstractmethod
    def outcome_position(self) -> int:
        """How far a run that nobody watches goes to show its outcome. It has been judged."""

    @abstractmethod
    def concluding(self) -> Work[dict[str, Any]]:
        """Do what the final verdict needs, and give its facts as JSON values."""
