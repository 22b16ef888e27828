"""The ready-made experiments of the Learning workspace."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Any

from nnstudio.analysis.settings import REPEATS, TRAINING_MEASURE
from nnstudio.model.dataset import Series
from nnstudio.model.learning_setup import LearningSetup
from nnstudio.model.messages import Message
from nnstudio.model.parameters import Choice
from nnstudio.model.project import Project
from nnstudio.model.values import Value
from nnstudio.ui.analysis.experiment import ExperimentStudy

if TYPE_CHECKING:
    from nnstudio.analysis.experiments import Outcome


class TrainingOptions(Value, frozen=True):
    kind: Annotated[
        str,
        Choice(
            Message("Vary"),
            Message("The setting that is varied. Each trial draws new first weights."),
            options={
                "rate": Message("Rate"),
                "hidden": Message("Hidden neurons"),
                "delays": Message("Delays"),
            },
        ),
    ] = "rate"
    repeats: Annotated[int, replace(REPEATS, high=1000)] = 20
    measure: Annotated[
        str, replace(TRAINING_MEASURE, applies=lambda options: options.kind != "delays")
    ] = "success"
    values: tuple[float, ...] = ()


class TrainingExperimentsView(ExperimentStudy):
    key = "training-experiments"
    title = Message("Experiments")
    help = Message("Train over many seeds, against the rate, the hidden neurons or the delays.")
    Options = TrainingOptions
    _basis: LearningSetup
    _loaded: tuple[Any, ...] = ()

    def suited_options(self, project: Project) -> dict[str, Any]:
        setup = project.learning
        kind = "delays" if isinstance(setup.data, Series) else "rate"
        return {"kind": kind, "measure": "success" if setup.stop.goal else "error"}

    def obstacle(self, project: Project) -> Message | None:
        if self.options.kind == "hidden" and isinstance(project.learning.data, Series):
            return Message("A dynamic neuron has no hidden neurons. Vary the delays instead.")
        return None

    def design(self, project: Project) -> tuple[str, dict[str, Any]]:
        options, setup = self.options, project.learning.replace(start=None, pinned=())
        # A click on a point changes only what the trials set for themselves.
        if self.result is not None and self._loaded == (options, setup):
            setup = self._basis
        self._basis, values = setup, options.values or None
        if options.kind == "delays":
            return "delay_experiment", {"setup": setup, "delays": values}
        varied = "rates" if options.kind == "rate" else "neurons"
        arguments = {"setup": setup, varied: values, "measure": options.measure}
        return f"{options.kind}_experiment", arguments

    def edit_for(self, outcome: "Outcome", series: int, value: float) -> Callable[[Any], Any]:
        from nnstudio.analysis.learning_experiments import with_delays, with_hidden, with_rate

        vary = {"rate": with_rate, "hidden": with_hidden, "delays": with_delays}[self.options.kind]
        self._loaded = self.options, vary(self._basis, value)
        return lambda setup: vary(setup, value).replace(start=None)
