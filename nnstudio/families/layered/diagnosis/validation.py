"""What the validation part adds to a diagnosis. The test part has no say here either."""

from dataclasses import dataclass, replace

import numpy as np

from nnstudio.core.activations import ACTIVATIONS
from nnstudio.core.arrays import Floats
from nnstudio.core.dataset import Data
from nnstudio.core.messages import Message, Plural
from nnstudio.families.layered.diagnosis.finding import Finding
from nnstudio.families.layered.early_stopping import BestEpoch
from nnstudio.families.layered.remedy import Remedy, no_remedy
from nnstudio.families.layered.task import TrainingTask

_PATIENCE = 20


@dataclass(frozen=True, eq=False)
class Validation:
    best: BestEpoch
    epoch: int  # how many are complete
    errors: Floats  # of the validation part, at even intervals under the present settings
    training_error: float  # now
    guessing_error: float | None  # of the validation part, as `guessing_on` gives it
    patience: int | None
    ended: bool


def guessing_on(task: TrainingTask, data: Data) -> float | None:
    """None for two-state neurons, whose E is not on the scale of a constant answer's."""
    if ACTIVATIONS[task.network.output].discrete:
        return None
    return replace(task, data=data).guessing_error


def has_risen(errors: Floats) -> bool:
    """Whether an error has stayed well above its least for a fifth of the run."""
    if len(errors) < 20 or not np.isfinite(errors).all():
        return False
    least = np.median(np.lib.stride_tricks.sliding_window_view(errors, 5), axis=1).min()
    return bool(errors[-(len(errors) // 5) :].min() > 1.25 * least + 0.01 * errors[0])


def with_validation(finding: Finding, validation: Validation) -> Finding:
    """`finding` is of the training part, and of the latest weights."""
    best = validation.best
    if finding.name == "diverged" or best.epoch == validation.epoch:
        return finding
    if validation.patience is not None and validation.ended:
        return _ended(finding, validation)
    if not _overfits(finding, validation):
        return finding
    evidence = Message(
        "The validation error was least at epoch {epoch}, and has since risen well above that "
        "while the training error fell.",
        epoch=best.epoch,
    )
    if validation.patience is not None:
        words = Message("When training ends, the weights of that epoch will be kept.")
        return Finding("overfitted", evidence, no_remedy(words))
    patience = min(_PATIENCE, max(1, validation.epoch - best.waiting_since))
    words = Message(
        "Set “Patience” to {patience}, which stops training and keeps the weights of that epoch.",
        patience=patience,
    )
    remedy = Remedy("stop-early", words, {"stop.patience": patience}, rewinds=False)
    return Finding("overfitted", evidence, remedy)


def _overfits(finding: Finding, validation: Validation) -> bool:
    fell = validation.training_error < validation.best.training_error
    return fell and finding.name not in ("unstable", "paralysed") and has_risen(validation.errors)


def _ended(finding: Finding, validation: Validation) -> Finding:
    """Training has ended, and the weights of an earlier epoch are kept."""
    best = validation.best
    waited = best.outlasts(validation.patience, validation.epoch)
    if not (waited or finding.name == "solved" or _overfits(finding, validation)):
        kept = Message(
            "The weights of epoch {epoch} are kept, where the validation error was least.",
            epoch=best.epoch,
        )
        return replace(finding, remarks={"kept": kept, **finding.remarks})
    evidence = Plural(
        "The validation error was least at epoch {epoch}, and no lower in the {n} epoch after it.",
        "The validation error was least at epoch {epoch}, and no lower in the {n} epochs after it.",
        n=validation.epoch - best.epoch,
        epoch=best.epoch,
    )
    remarks = {"kept": Message("The weights of that epoch are kept.")}
    if not best.epoch:
        remarks["kept"] = Message(
            "The first, untrained weights are kept. To keep the trained ones, leave “Patience” "
            "empty."
        )
    guessing = validation.guessing_error
    if guesses := guessing is not None and best.validation_error > 0.9 * guessing:
        remarks["guessing"] = Message(
            "On the validation part the answers are little better than guessing."
        )
    # A fault of the training itself is not cured by stopping.
    if finding.name in ("unstable", "paralysed", "slow"):
        remarks[finding.name] = finding.evidence
    elif "underfitting" not in finding.remarks or _overfits(finding, validation):
        succeeded = finding.succeeded if guessing is None else not guesses
        return Finding("stopped-early", evidence, remarks=remarks, succeeded=succeeded)
    remedy = finding.remedy
    if remedy.key == "go-on":
        words = Message("E is still falling: raise “Patience” to let training go on.")
        remedy = Remedy("go-on", words, {"stop.patience": 10 * validation.epoch}, rewinds=False)
    return Finding("stopped-early", evidence, remedy, {**remarks, **finding.remarks})
