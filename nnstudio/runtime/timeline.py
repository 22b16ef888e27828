"""A live run's past: its stages, and keyframes from which any position can be replayed."""

from bisect import bisect_right
from itertools import pairwise

from nnstudio.core.engine import Checkpoint, Setup
from nnstudio.core.footprint import unshared_bytes
from nnstudio.project.run import MOST_STAGES, Run, Stage, stage_at

MOST_KEYFRAMES = 600
MOST_BYTES = 96_000_000  # for the keyframes, and as many for the stages
_RECENT = 20  # keyframes that are never thinned, so that stepping back stays quick


class Timeline:
    def __init__(self, run: Run) -> None:
        self.seed, self.stages, self.end = run.seed, run.stages, run.end
        self._keyframes = list(run.keyframes)
        self._sizes = [unshared_bytes(keyframe, None) for keyframe in run.keyframes]
        self._replaced = [unshared_bytes(old, new) for old, new in pairwise(run.stages)]

    def run(self, present: Checkpoint) -> Run:
        return Run(self.seed, self.stages, tuple(self._keyframes), present, self.end)

    @property
    def first(self) -> int:
        return self._keyframes[0].position

    @property
    def latest(self) -> int:
        return self._keyframes[-1].position

    def before(self, position: int) -> Checkpoint:
        return self._keyframes[max(self._count_up_to(position) - 1, 0)]

    def setup_at(self, position: int) -> Setup:
        return self.stages[stage_at(self.stages, position)].setup

    def next_changes(self, position: int) -> list[Stage]:
        """The stages that begin together, next after this position."""
        later = self.stages[stage_at(self.stages, position) + 1 :]
        return [stage for stage in later if stage.position == later[0].position]

    def rename(self, setup: Setup) -> None:
        """The last stage's setup was edited in a way that leaves the run alone."""
        self.stages = (*self.stages[:-1], self.stages[-1].replace(setup=setup))

    def change(self, stage: Stage, checkpoint: Checkpoint) -> None:
        """An edit replaces the future from its position on."""
        kept, past = stage_at(self.stages, stage.position), self._count_up_to(stage.position - 1)
        self._replaced[kept:] = [unshared_bytes(self.stages[kept], stage)]
        self.stages, self.end = (*self.stages[: kept + 1], stage), stage.position
        del self._keyframes[past:], self._sizes[past:]
        self.add(checkpoint)
        self._drop_unreachable_stages()
        while len(self.stages) > MOST_STAGES or sum(self._replaced[:-1]) > MOST_BYTES:
            del self._keyframes[0], self._sizes[0]
            self._drop_unreachable_stages()

    def add(self, checkpoint: Checkpoint) -> None:
        """A keyframe. At a position that has one, it takes that one's place."""
        keyframe, position = checkpoint.as_keyframe(), checkpoint.position
        place = slice(self._count_up_to(position - 1), self._count_up_to(position))
        self._keyframes[place], self._sizes[place] = [keyframe], [unshared_bytes(keyframe, None)]
        while len(self._keyframes) > 2 and (
            len(self._keyframes) > MOST_KEYFRAMES or sum(self._sizes) > MOST_BYTES
        ):
            spare = self._least_needed()
            del self._keyframes[spare], self._sizes[spare]

    def _count_up_to(self, position: int) -> int:
        return bisect_right(self._keyframes, position, key=lambda keyframe: keyframe.position)

    def _drop_unreachable_stages(self) -> None:
        gone = stage_at(self.stages, self.first)
        self.stages, self._replaced = self.stages[gone:], self._replaced[gone:]

    def _least_needed(self) -> int:
        """The one that leaves the smallest gap."""
        keyframes = self._keyframes
        older = range(1, len(keyframes) - min(_RECENT, len(keyframes) // 2))
        return min(older, key=lambda k: keyframes[k + 1].position - keyframes[k - 1].position)
