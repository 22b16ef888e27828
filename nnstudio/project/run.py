"""A run as a value: where it stands, the changes made on the way, and checkpoints of its past."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import pairwise
from typing import Annotated

import numpy as np

from nnstudio.core.engine import Checkpoint, Setup
from nnstudio.core.footprint import saved_bytes
from nnstudio.core.messages import InputError, Message
from nnstudio.core.parameters import SEED
from nnstudio.core.values import Value, same

MOST_STAGES = 600
LAST_POSITION = 2**53
_KEPT_KEYFRAMES = 8
_KEYFRAME_BYTES = 24_000_000
_STAGE_BYTES = 64_000_000  # of the weights and data that earlier stages had


class Stage(Value, frozen=True):
    """The setup that is in force from `position` on."""

    setup: Setup
    position: int = 0
    elapsed: tuple[int, int] = (0, 0)  # as `Engine.elapsed` gave it there


def stage_at(stages: Sequence[Stage], position: int) -> int:
    """The index of the stage in force. A change counts from the very position where it was made."""
    return max(0, bisect_right(stages, position, key=lambda stage: stage.position) - 1)


class Run(Value, frozen=True):
    """It holds its results, since a replay on another processor could give others.

    Scrubbing replays from the nearest of the `keyframes`, the first of which begins the timeline.
    """

    seed: Annotated[int, SEED]
    stages: tuple[Stage, ...]
    keyframes: tuple[Checkpoint, ...]
    present: Checkpoint
    end: int  # the furthest that it has been

    @property
    def position(self) -> int:
        return self.present.position

    @property
    def setup(self) -> Setup:
        """The one in force at the present position."""
        return self.stages[stage_at(self.stages, self.position)].setup

    @property
    def marks(self) -> tuple[int, ...]:
        """Where the settings were changed. After a cut, the first stage began with a change too."""
        return tuple(stage.position for stage in self.stages if stage.position)

    def changes(self) -> list[tuple[Message, Setup, Setup]]:
        """Those that led to the present position: when, and the setups before and after."""
        stages = self.stages[: stage_at(self.stages, self.position) + 1]
        return [
            (new.setup.clock(*new.elapsed), old.setup, new.setup) for old, new in pairwise(stages)
        ]

    def is_of(self, setup: Setup, seed: int) -> bool:
        """Whether its latest settings are these."""
        return seed == self.seed and same(setup.run_inputs, self.stages[-1].setup.run_inputs)

    def check(self, family: str) -> None:
        """Refuse one from a file that an engine could not safely take up."""
        stages, checkpoints = self.stages, (*self.keyframes, self.present)
        places = [keyframe.position for keyframe in self.keyframes]
        if not (
            places
            and 1 <= len(stages) <= MOST_STAGES
            and all(stage.setup.family == family for stage in stages)
            and all(0 <= count < LAST_POSITION for stage in stages for count in stage.elapsed)
            and all(a.position <= b.position for a, b in pairwise(stages))
            and all(b.setup.continues(a.setup) for a, b in pairwise(stages))
            and all(a < b for a, b in pairwise(places))
            and 0 <= stages[0].position <= places[0] <= self.position
            and max(places[-1], self.position, stages[-1].position) <= self.end < LAST_POSITION
            and all(c.fits(stages[stage_at(stages, c.position)].setup) for c in checkpoints)
        ):
            raise InputError("The saved run does not fit its network.")

    def with_few_keyframes(self) -> "Run":
        """The first, the last, and a few evenly between them."""
        size = max(1, saved_bytes(self.keyframes[-1], set()))
        count = min(_KEPT_KEYFRAMES, max(2, _KEYFRAME_BYTES // size))
        if len(self.keyframes) <= count:
            return self
        places = [keyframe.position for keyframe in self.keyframes]
        kept = np.unique(np.searchsorted(places, np.linspace(places[0], places[-1], count)))
        return self.replace(keyframes=tuple(self.keyframes[k] for k in kept))

    def for_saving(self, most_stages: int = MOST_STAGES) -> "Run":
        """Bounded in size. With too many changes, the timeline loses its beginning."""
        counted: set[int] = set()
        saved_bytes(self.stages[-1], counted)
        first, room = len(self.stages) - 1, _STAGE_BYTES
        while first and len(self.stages) - first < most_stages:
            if (room := room - saved_bytes(self.stages[first - 1], counted)) < 0:
                break
            first -= 1
        if first > stage_at(self.stages, self.position):  # the present counts for more
            return self._up_to_present().for_saving(most_stages)
        return (self._from(self.stages[first].position) if first else self).with_few_keyframes()

    def moment(self, most_stages: int) -> "Run":
        """For a scene: the present, and no more of the past than a replay needs."""
        run = self._up_to_present().for_saving(most_stages)
        return run.replace(keyframes=run.keyframes[:1])

    def _up_to_present(self) -> "Run":
        return self.replace(
            stages=self.stages[: stage_at(self.stages, self.position) + 1],
            keyframes=tuple(each for each in self.keyframes if each.position <= self.position),
            end=self.position,
        )

    def _from(self, position: int) -> "Run":
        keyframes = tuple(each for each in self.keyframes if each.position >= position)
        if not keyframes or keyframes[0].position > self.position:
            keyframes = (self.present.as_keyframe(), *keyframes)
        stages = self.stages[stage_at(self.stages, keyframes[0].position) :]
        return self.replace(stages=stages, keyframes=keyframes)
