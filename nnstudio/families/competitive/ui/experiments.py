"""The workspace's experiments: a measure of the finished run against a setting."""

from collections.abc import Callable
from dataclasses import replace
from typing import Annotated, Any

from nnstudio.core.blocks import Description
from nnstudio.core.messages import Message, tr
from nnstudio.core.parameters import Choice
from nnstudio.core.values import Value
from nnstudio.families.competitive.experiments import MEASURES, VARIABLES, organising_experiment
from nnstudio.project.project import Project
from nnstudio.runtime.experiments import REPEATS, Outcome
from nnstudio.teaching.description import describe
from nnstudio.ui.experiment import ExperimentCall, ExperimentStudy


def _offered(known: dict[str, Any], project: Project) -> list[str]:
    return [key for key, each in known.items() if each.applies(project.competitive)]


class OrganisingExperimentsView(ExperimentStudy):
    key = "competitive-experiments"
    title = Message("Experiments")
    help = Message("Vary any setting, and train with many seeds.")

    class Options(Value, frozen=True):
        kind: Annotated[
            str,
            Choice(
                Message("Vary"),
                Message("The setting that is varied. Each trial draws new first weights."),
                options={key: each.label for key, each in VARIABLES.items()},
            ),
        ] = "neurons"
        measure: Annotated[
            str,
            Choice(
                Message("Measure"),
                Message("What is measured at the end of each trial."),
                options={key: each.label for key, each in MEASURES.items()},
            ),
        ] = "error"
        repeats: Annotated[int, replace(REPEATS, high=1000)] = 10
        values: tuple[float, ...] = ()

    @property
    def name(self) -> str:
        return tr("Training against “{setting}”", setting=VARIABLES[self.options.kind].label)

    def origin(self) -> str:
        return tr("Each seed draws its own first weights.")

    def description(self, project: Project) -> Description:
        whole = describe(project.competitive.replace(start=None), project.seed)
        return whole.replace(tables=whole.tables[1:])

    def suited_options(self, project: Project) -> dict[str, Any]:
        return {"measure": "psnr", "repeats": 2} if project.competitive.data.tiling else {}

    def _saved_options(self) -> Any:
        """What was chosen for another method gives way where it does not suit this one."""
        options, project = super()._saved_options(), self.studio.project
        if options.kind not in (kinds := _offered(VARIABLES, project)):
            options = options.replace(kind=kinds[0], values=())
        suits = options.measure in _offered(MEASURES, project)
        return options if suits else options.replace(measure="error")

    def refresh(self, project: Project) -> None:
        assert self.form
        self.form.controls["kind"].show_only(_offered(VARIABLES, project).__contains__)
        self.form.controls["measure"].show_only(_offered(MEASURES, project).__contains__)
        super().refresh(project)

    def design(self, project: Project) -> ExperimentCall:
        return organising_experiment, {
            "setup": project.competitive,
            "setting": self.options.kind,
            "values": self.options.values or None,
            "measure": self.options.measure,
        }

    def edit_for(self, outcome: Outcome, series: int, value: float) -> Callable[[Any], Any]:
        variable = VARIABLES[self.options.kind]
        self.set_options(values=tuple(outcome.values.tolist()))  # the usual ones follow the setup
        return lambda setup: variable.applied(setup.replace(start=None), value)
