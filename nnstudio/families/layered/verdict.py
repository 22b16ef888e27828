"""A finding as the window gives it: with the scores, the epoch, and a report on the test."""

from dataclasses import dataclass

import numpy as np

from nnstudio.core.arrays import Floats
from nnstudio.core.engine import Verdict
from nnstudio.core.messages import Message
from nnstudio.families.layered.diagnosis.finding import HEADLINES, Finding, sentences
from nnstudio.families.layered.history import EPOCH, TEST, TrainingHistory


@dataclass(frozen=True)
class Moment:
    epoch: int  # how many are complete
    begun: bool  # whether these settings' first epoch is under way
    moved: bool  # whether the weights have changed since the last epoch ended
    ended: bool


def run_verdict(
    finding: Finding, scores: Message, history: TrainingHistory, now: Moment
) -> Verdict:
    untried, evidence = len(history.recent) == 1, finding.evidence
    if untried:
        evidence = Message("At the start with these settings: {facts}", facts=evidence)
    elif not now.ended:
        evidence = Message("After epoch {epoch}: {facts}", epoch=now.epoch, facts=evidence)
    if now.moved:
        scores = Message("Now: {facts}", facts=scores)
    headline, notes, learning = finding.headline, [finding.advice], finding.name == "learning"
    goes_on = finding.remedy.key == "go-on"
    if now.ended and finding.name != "solved":
        headline = Message("Last epoch") if learning else headline
        if untried:
            again = Message("Run starts again with these settings. To go on, raise “Last epoch”.")
            notes = [again] if goes_on else [*notes, again]
        elif finding.remedy.key and not finding.remedy.rewinds:
            notes.append(Message("To go on, raise “Last epoch”."))
    elif now.begun and learning:
        headline, pending = (
            HEADLINES["learning"],
            Message("E is measured again when the epoch ends."),
        )
        notes = [pending] if goes_on else [*notes, pending]
    # Errors from before a change of the settings may be of another loss or another scale.
    curve = history.curve[history.curve[:, EPOCH] > max(history.marks, default=-1)]
    overfits = finding.name not in ("unstable", "paralysed") and _overfits(curve[:, TEST])
    if overfits:
        best = int(curve[curve[:, TEST].argmin(), EPOCH])
        notes.append(Message("Overfitting: the test error was least at epoch {epoch}.", epoch=best))
    colour = "overfitting" if overfits else "solved" if finding.succeeded else None
    return Verdict(finding.name, headline, sentences(evidence, scores), sentences(*notes), colour)


def _overfits(tests: Floats) -> bool:
    """Whether the test error has stayed well above its least for a fifth of the run."""
    if len(tests) < 20 or not np.isfinite(tests).all():
        return False
    part = len(tests) // 5
    best = np.median(np.lib.stride_tricks.sliding_window_view(tests, 5), axis=1).min()
    return bool(tests[-part:].min() > 1.25 * best + 0.01 * tests[0])
