"""Which diagnosis a run gets."""

from nnstudio.core.work import Work
from nnstudio.families.layered.diagnosis import Case, Finding, diagnose
from nnstudio.families.layered.radial.diagnosis import diagnose_radial
from nnstudio.families.layered.trainers.radial import RadialTrainer


def finding_for(case: Case) -> Work[Finding]:
    return (diagnose_radial if isinstance(case.task.trainer, RadialTrainer) else diagnose)(case)
