"""A finding as the window gives it: with the scores, the epoch, and a report on the test."""

from dataclasses import dataclass

from nnstudio.core.engine import Verdict
from nnstudio.core.messages import Message
from nnstudio.families.layered.diagnosis.finding import HEADLINES, Finding, sentences
from nnstudio.families.layered.diagnosis.validation import has_risen
from nnstudio.families.layered.history import EPOCH, TEST, TrainingHistory


@dataclass(frozen=True)
class Moment:
    epoch: int  # how many are complete
    begun: bool  # whether these settings' first epoch is under way
    moved: bool  # whether the weights have changed since the last epoch ended
    ended: bool
    keeps_best: bool = False  # whether the weights on screen are those of an earlier epoch


def run_verdict(
    finding: Finding, scores: Message, history: TrainingHistory, now: Moment
) -> Verdict:
    stopped, evidence = finding.name == "stopped-early", finding.evidence
    untried = len(history.recent) == 1 and not stopped
    if untried:
        evidence = Message("At the start with these settings: {facts}", facts=evidence)
    elif not now.ended or (now.keeps_best and not stopped):
        evidence = Message("After epoch {epoch}: {facts}", epoch=now.epoch, facts=evidence)
    if now.moved and scores.template:
        scores = Message("With the latest weights: {facts}", facts=scores)
    headline, notes, learning = finding.headline, [finding.advice], finding.name == "learning"
    goes_on = finding.remedy.key == "go-on"
    if now.ended and finding.name != "solved" and not stopped:
        headline = Message("Last epoch") if learning else headline
        if untried:
            again = Message(
                "Pressing Run starts training again with these settings. To go on, raise “Last "
                "epoch”."
            )
            notes = [again] if goes_on else [*notes, again]
        elif finding.remedy.key not in ("", "stop-early") and not finding.remedy.rewinds:
            notes.append(Message("To go on, raise “Last epoch”."))
    elif now.begun and learning:
        headline, pending = (
            HEADLINES["learning"],
            Message("E is measured again when the epoch ends."),
        )
        notes = [pending] if goes_on else [*notes, pending]
    curve = history.settled_curve
    explained = ("unstable", "paralysed", "stopped-early", "overfitted")
    overfits = not now.keeps_best and finding.name not in explained and has_risen(curve[:, TEST])
    if overfits:
        best = int(curve[curve[:, TEST].argmin(), EPOCH])
        notes.append(Message("Overfitting: the test error was least at epoch {epoch}.", epoch=best))
    colour = "overfitted" if overfits else "solved" if finding.succeeded else None
    return Verdict(finding.name, headline, sentences(evidence, scores), sentences(*notes), colour)
