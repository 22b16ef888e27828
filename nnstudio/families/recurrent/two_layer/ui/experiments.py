"""The ready-made experiments on the memories."""

from collections.abc import Callable
from dataclasses import replace
from typing import Annotated, Any

from nnstudio.core.blocks import Description
from nnstudio.core.messages import Message, tr
from nnstudio.core.values import Value
from nnstudio.families.recurrent.two_layer.edits import set_option
from nnstudio.families.recurrent.two_layer.experiments import (
    comparison_experiment,
    hidden_size_experiment,
)
from nnstudio.families.recurrent.two_layer.setup import Cue, MemorySetup
from nnstudio.families.recurrent.two_layer.ui.base import MemoryView
from nnstudio.families.recurrent.two_layer.words import describe, pattern_tables
from nnstudio.project.project import Project
from nnstudio.runtime.experiments import REPEATS, Outcome
from nnstudio.ui.experiment import ExperimentCall, ExperimentStudy


class MemoryExperimentOptions(Value, frozen=True):
    repeats: Annotated[int, replace(REPEATS, high=1000)] = 20
    values: tuple[float, ...] = ()

    @property
    def kind(self) -> str:
        """Each view has one experiment."""
        return ""


class _MemoryExperiment(MemoryView, ExperimentStudy):
    Options = MemoryExperimentOptions

    @classmethod
    def experiments(cls) -> dict[Message, dict[str, Any]]:
        return {cls.title: {}}

    @property
    def name(self) -> str:
        return self.title.translated()

    def report_caption(self) -> str:
        return self.help.translated()

    def shared(self, project: Project, varied: str) -> Description:
        whole = describe(project.memories, project.seed)
        facts = [fact for fact in whole.facts if fact[0] not in (varied, tr("Cue"))]
        return whole.replace(facts=tuple(facts), tables=tuple(pattern_tables(project.memories)))


class MemoryComparisonView(_MemoryExperiment):
    key = "against-hopfield"
    title = Message("Against Hopfield")
    help = Message("Recall against noise, beside Hopfield networks of the same patterns.")

    def origin(self) -> str:
        setup, same = self.studio.project.memories, tr("All the networks get the same noisy cues.")
        if setup.paired:
            own = tr(
                "Both sides of the pair must be correct. The Hopfield networks store only the "
                "cue's side."
            )
        elif setup.trains:
            own = tr("The machine is trained once, and its neurons take their likelier outputs.")
        else:
            own = tr("A tie counts as a failure.")
        return f"{same} {own}"

    def description(self, project: Project) -> Description:
        return self.shared(project, tr("Noise"))

    def design(self, project: Project) -> ExperimentCall:
        setup = project.memories
        setup = setup.replace(cue=Cue(setup.cue.side))  # another cue is the same experiment
        arguments = {"setup": setup, "seed": project.seed, "noise": self.options.values or None}
        return comparison_experiment, arguments

    def edit_for(self, outcome: Outcome, series: int, value: float) -> Callable[[Any], Any]:
        return lambda setup: setup.replace(cue=setup.cue.replace(noise=value, drawn=None))


class HiddenSizeView(_MemoryExperiment):
    key = "hidden-size"
    title = Message("Hidden size")
    help = Message("The divergence after training, against the number of hidden neurons.")
    networks = ("boltzmann",)

    def suited_options(self, project: Project) -> dict[str, Any]:
        return {"repeats": 6}

    def origin(self) -> str:
        return tr("Each seed draws its own first weights and samples.")

    def description(self, project: Project) -> Description:
        return self.shared(project, tr("Hidden neurons"))

    def design(self, project: Project) -> ExperimentCall:
        setup: MemorySetup = set_option(project.memories, "hidden", 1)
        return hidden_size_experiment, {"setup": setup, "sizes": self.options.values or None}

    def edit_for(self, outcome: Outcome, series: int, value: float) -> Callable[[Any], Any]:
        return lambda setup: set_option(setup, "hidden", int(value))
