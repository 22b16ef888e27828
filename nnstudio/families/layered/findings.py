"""Which diagnosis a trainer's runs get."""

from nnstudio.core.messages import Message
from nnstudio.core.work import Work
from nnstudio.families.layered.diagnosis import HEADLINES, Case, Finding, diagnose
from nnstudio.families.layered.diagnosis.hebbian import HEBBIAN_HEADLINES, by_hebbian_rule
from nnstudio.families.layered.diagnosis.mistakes import MISTAKE_HEADLINES
from nnstudio.families.layered.radial.diagnosis import diagnose_radial, radial_headlines
from nnstudio.families.layered.trainers import Trainer
from nnstudio.families.layered.trainers.hebbian import HebbianRule
from nnstudio.families.layered.trainers.radial import RadialTrainer


def finding_for(case: Case) -> Work[Finding]:
    trainer = case.task.trainer
    if isinstance(trainer, HebbianRule):
        return by_hebbian_rule(case, trainer)
    return (yield from (diagnose_radial if isinstance(trainer, RadialTrainer) else diagnose)(case))


def headlines_for(trainer: Trainer) -> dict[str, Message]:
    """All that its runs can end in."""
    if isinstance(trainer, HebbianRule):
        return HEBBIAN_HEADLINES
    if isinstance(trainer, RadialTrainer):
        return radial_headlines(trainer)
    return MISTAKE_HEADLINES if trainer.counts_mistakes else HEADLINES
