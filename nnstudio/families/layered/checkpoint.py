"""Where training stands, as it is saved."""

from nnstudio.core.arrays import Arrays, has_forms, within_limit
from nnstudio.core.engine import Checkpoint
from nnstudio.core.values import Value
from nnstudio.families.layered.early_stopping import BestEpoch
from nnstudio.families.layered.history import TrainingHistory
from nnstudio.families.layered.setup import LearningSetup
from nnstudio.families.layered.worked_step import PHASES


class Progress(Value, frozen=True):
    seen: int  # the patterns whose changes have been applied
    state: Arrays  # as `Training.state` gives it


class LearningCheckpoint(Value, Checkpoint, frozen=True, tag="learning"):
    position: int
    progress: Progress
    before_update: Progress | None  # if the last step made one, for its worked step
    history: TrainingHistory
    overflowed: bool = False
    best: BestEpoch | None = None  # with a validation part

    def fits(self, setup: LearningSetup) -> bool:
        if not isinstance(setup, LearningSetup):
            return False
        network = setup.blank_network()
        weights = network.flat
        forms = {"weights": weights, "safe": weights, **setup.trainer.first_state(network)}
        presented, count = self.position // PHASES, setup.training_count - network.lag
        if not (self.best.fits(weights) if self.best else not setup.validation_count):
            return False
        return self.history.fits(len(weights)) and all(
            has_forms(each.state, forms)
            and within_limit(each.state["safe"])
            and max(0, presented - count) <= each.seen <= presented
            for each in (self.progress, self.before_update)
            if each
        )


CHECKPOINT = LearningCheckpoint
