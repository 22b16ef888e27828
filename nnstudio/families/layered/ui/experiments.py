"""The ready-made experiments of the Learning workspace."""

from collections.abc import Callable
from dataclasses import replace
from typing import Annotated, Any

from PySide6.QtWidgets import QComboBox

from nnstudio.core.blocks import Description
from nnstudio.core.dataset import Series
from nnstudio.core.messages import Message, tr
from nnstudio.core.parameters import Choice
from nnstudio.core.values import Value
from nnstudio.families.layered.experiments import (
    TRAINING_MEASURE,
    delay_experiment,
    hidden_experiment,
    rate_experiment,
    with_delays,
    with_hidden,
    with_rate,
)
from nnstudio.families.layered.setup import LearningSetup
from nnstudio.project.project import Project
from nnstudio.runtime.experiments import REPEATS, Outcome
from nnstudio.teaching.description import describe
from nnstudio.ui.experiment import Design, ExperimentStudy

_NAMES = {
    "rate": Message("Training against the rate"),
    "hidden": Message("Training against hidden neurons"),
    "delays": Message("Forecast error against delays"),
}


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
    for_series: bool = False  # whether these were chosen for a dynamic neuron


def _unsuited(setup: LearningSetup) -> set[str]:
    """The kinds and measures that cannot apply."""
    data, aimless = setup.data, not setup.stop.goal
    ruled_out = {
        "rate": setup.trainer.rate is None,
        "hidden": not setup.trainer.backpropagates,
        "delays": not isinstance(data, Series),
        "success": aimless,
        "epochs": aimless,
        "accuracy": not data.binary,
    }
    return {choice for choice, out in ruled_out.items() if out}


class TrainingExperimentsView(ExperimentStudy):
    key = "training-experiments"
    title = Message("Experiments")
    help = Message("Train over many seeds, against the rate, the hidden neurons or the delays.")
    Options = TrainingOptions
    _basis: LearningSetup
    _loaded: tuple[Any, ...] = ()

    @property
    def name(self) -> str:
        return _NAMES[self.options.kind].translated()

    def origin(self) -> str:
        return tr("Each seed draws its own first weights.")

    def description(self, project: Project) -> Description:
        whole = describe(project.learning.replace(start=None), project.seed)
        facts = dict(whole.facts) | {tr("First weights"): tr("drawn anew for each seed")}
        *_first_weights, data = whole.tables
        return whole.replace(facts=tuple(facts.items()), tables=(data,))

    def suited_options(self, project: Project) -> dict[str, Any]:
        setup = project.learning
        kind = next(key for key in ("delays", "rate", "hidden") if key not in _unsuited(setup))
        return {"kind": kind, "measure": "success" if setup.stop.goal else "error"}

    def set_options(self, **changes: Any) -> None:
        series = isinstance(self.studio.project.learning.data, Series)
        super().set_options(**changes, for_series=series)

    def _saved_options(self) -> TrainingOptions:
        """What was chosen for another task gives way where it does not suit this one."""
        options: TrainingOptions = super()._saved_options()
        project = self.studio.project
        suited, unsuited = self.suited_options(project), _unsuited(project.learning)
        for_series = options.for_series or options.kind == "delays"
        if options.kind in unsuited or for_series != isinstance(project.learning.data, Series):
            options = options.replace(kind=suited["kind"], values=())
        if options.measure in unsuited:
            options = options.replace(measure=suited["measure"])
        return options

    def refresh(self, project: Project) -> None:
        unsuited = _unsuited(project.learning)
        for box in self.bar.findChildren(QComboBox):
            model: Any = box.model()
            for k in range(box.count()):
                model.item(k).setEnabled(box.itemData(k) not in unsuited)
        super().refresh(project)

    def design(self, project: Project) -> Design:
        options, setup = self.options, project.learning.replace(start=None, pinned=())
        # A click on a point changes only what the trials set for themselves.
        if self.result is not None and self._loaded == (options, setup):
            setup = self._basis
        self._basis, values = setup, options.values or None
        if options.kind == "delays":
            return delay_experiment, {"setup": setup, "delays": values}
        arguments = {"setup": setup, "measure": options.measure}
        if options.kind == "rate":
            return rate_experiment, {**arguments, "rates": values}
        return hidden_experiment, {**arguments, "neurons": values}

    def edit_for(self, outcome: Outcome, series: int, value: float) -> Callable[[Any], Any]:
        vary = {"rate": with_rate, "hidden": with_hidden, "delays": with_delays}[self.options.kind]
        self._loaded = self.options, vary(self._basis, value)
        return lambda setup: vary(setup, value).replace(start=None)


LEARNING_VIEWS: tuple[type[ExperimentStudy], ...] = (TrainingExperimentsView,)
