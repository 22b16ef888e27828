"""The remedy for a network that is large enough, but whose trainer makes little headway."""

from nnstudio.core.messages import Message
from nnstudio.families.layered.diagnosis.case import Case
from nnstudio.families.layered.remedy import Remedy
from nnstudio.families.layered.trainers import BFGS, Adam, LevenbergMarquardt, Trainer

_FEW_WEIGHTS = 600
_QUICK_EPOCH = 2e9  # multiplications


def better_trainer(case: Case) -> Remedy | None:
    """One that uses the curvature of E where that is affordable, and otherwise Adam."""
    task, weights = case.task, len(case.task.network.flat)
    kind: type[Trainer] = Adam
    if weights <= _FEW_WEIGHTS and task.cost * weights <= _QUICK_EPOCH:
        # Long steps drive bounded outputs into saturation, where the squared loss has no slope.
        if task.network.output == "linear":
            kind = LevenbergMarquardt
        elif task.trainer.loss != "squared":
            kind = BFGS
    if type(task.trainer) is kind:
        return None
    words = Message("Another trainer may get further: choose {trainer}.", trainer=kind.label)
    return Remedy("better-trainer", words, {"trainer": kind.key()})
