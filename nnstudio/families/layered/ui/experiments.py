"""The Learning workspace's experiments: any measure against any setting, by seeds or by folds."""

from collections.abc import Callable
from dataclasses import replace
from typing import Annotated, Any

from nnstudio.core.blocks import Description
from nnstudio.core.dataset import Series
from nnstudio.core.messages import Message, tr
from nnstudio.core.parameters import Choice, Flag
from nnstudio.core.values import Value
from nnstudio.families.layered.analysis.cross_validation import (
    DECAYS,
    decay_fold_experiment,
    fold_experiment,
)
from nnstudio.families.layered.analysis.experiments import setting_experiment
from nnstudio.families.layered.analysis.trials import (
    MEASURE,
    OF_THE_GOAL,
    measure_obstacle,
    usual_score,
)
from nnstudio.families.layered.analysis.variables import all_labels, variables
from nnstudio.families.layered.setup import LearningSetup
from nnstudio.project.project import Project
from nnstudio.runtime.experiments import FOLDS, REPEATS, Outcome
from nnstudio.teaching.description import describe
from nnstudio.ui.experiment import ExperimentCall, ExperimentStudy

_BOTH = "hidden-and-decay"
_LABELS = all_labels() | {_BOTH: Message("Hidden neurons and decay")}
_NAMES = {
    "rate": Message("Training against the rate"),
    "hidden": Message("Training against hidden neurons"),
    "delays": Message("Forecast error against delays"),
    "window": Message("Forecast error against the window"),
}


class TrainingOptions(Value, frozen=True):
    kind: Annotated[
        str,
        Choice(
            Message("Vary"),
            Message("The setting that is varied. Each trial draws new first weights."),
            options=_LABELS,
        ),
    ] = "rate"
    measure: Annotated[str, replace(MEASURE, applies=lambda options: options.kind != "delays")] = (
        "success"
    )
    # Delays keep a measure of their own, so that they always open on the forecast error.
    delay_measure: Annotated[
        str, replace(MEASURE, applies=lambda options: options.kind == "delays")
    ] = "forecast"
    cross_validated: Annotated[
        bool,
        Flag(
            Message("Cross-validation"),
            Message(
                "Finds the best value without the test part. Each fold of the other rows is "
                "scored by a network that was trained on the rest."
            ),
            applies=lambda options: not options.for_series,
        ),
    ] = False
    repeats: Annotated[
        int, replace(REPEATS, high=1000, applies=lambda options: not options.cross_validated)
    ] = 20
    folds: Annotated[int, replace(FOLDS, applies=lambda options: options.cross_validated)] = 5
    values: tuple[float, ...] = ()
    for_series: bool = False  # whether these were chosen for a dynamic neuron

    @property
    def setting(self) -> str:
        """The one along the plot's axis."""
        return "hidden" if self.kind == _BOTH else self.kind

    @property
    def measured(self) -> str:
        return self.delay_measure if self.kind == "delays" else self.measure


def _kinds(setup: LearningSetup, cross_validated: bool) -> list[str]:
    kinds = [key for key in variables(setup) if key in _LABELS]
    if not cross_validated:
        return kinds
    both = [_BOTH] * ("hidden" in kinds and "decay" in kinds)
    return [key for key in kinds if key != "test_share"] + both


def _measures(setup: LearningSetup, cross_validated: bool) -> list[str]:
    return [
        key
        for key in MEASURE.options
        if not measure_obstacle(setup, key) and not (cross_validated and key in OF_THE_GOAL)
    ]


class TrainingExperimentsView(ExperimentStudy):
    key = "training-experiments"
    reported_options = ("folds",)
    title = Message("Experiments")
    help = Message("Vary any setting, and train with many seeds or by cross-validation.")
    Options = TrainingOptions
    _basis: LearningSetup
    _loaded: tuple[Any, ...] = ()

    @classmethod
    def experiments(cls) -> dict[Message, dict[str, Any]]:
        return {
            Message("Vary a setting over many seeds"): {"cross_validated": False},
            Message("Cross-validation"): {"cross_validated": True},
        }

    @property
    def name(self) -> str:
        kind, setting = self.options.kind, _LABELS[self.options.kind].translated()
        if self.options.cross_validated:
            return tr("Cross-validation of “{setting}”", setting=setting)
        if kind in _NAMES:
            return _NAMES[kind].translated()
        measure = MEASURE.options[self.options.measured].translated()
        return tr("{measure} against “{setting}”", measure=measure, setting=setting)

    def origin(self) -> str:
        setup, options = self.studio.project.learning, self.options
        if options.cross_validated:
            return tr("The test part is not used.")
        words = tr("Each seed draws its own first weights.")
        if setup.design.has_centres:
            words = tr("The seed matters only where the centres or the test part are drawn.")
        if options.measured == "error" and setup.training_count < len(setup.data):
            words += " " + tr("Each part's E is scaled to the number of training patterns.")
        return words

    def description(self, project: Project) -> Description:
        whole = describe(project.learning.replace(start=None), project.seed)
        drawn = tr("drawn anew for each seed")
        if self.options.cross_validated:
            drawn = tr("drawn anew for each fold")
        facts = dict(whole.facts)
        if not project.learning.design.has_centres:
            facts[tr("First weights")] = drawn
        *_first_weights, data = whole.tables
        return whole.replace(facts=tuple(facts.items()), tables=(data,))

    def suited_options(self, project: Project) -> dict[str, Any]:
        setup = project.learning
        kinds = _kinds(setup, False)
        if setup.encodes:
            size = "hidden" if "hidden" in kinds else "neurons"
            return {"kind": size, "measure": usual_score(setup), "repeats": 1}
        series = isinstance(setup.data, Series)
        in_time = ("delays", "window", "length", "hidden") * series
        kind = next(
            key
            for key in (*in_time, "mean_error", "width", "rate", "hidden", *kinds)
            if key in kinds
        )
        if setup.trainer.refits:
            return {
                "kind": kind,
                "measure": "neurons" if kind == "mean_error" else usual_score(setup),
            }
        if series and "delays" not in kinds:
            measure = "rmse" if kind == "length" else "forecast"
            return {"kind": kind, "measure": measure, "repeats": 5}
        measure = "success" if setup.stop.goal else "error"
        # A run that is meant to stop early is not meant to reach its goal.
        return {"kind": kind, "measure": usual_score(setup) if setup.patience else measure}

    def set_options(self, **changes: Any) -> None:
        series = isinstance(self.studio.project.learning.data, Series)
        setup, chosen = self.studio.project.learning, self.studio.project.layout.options
        if (
            changes.get("cross_validated")
            and self.key not in chosen
            and "hidden" in variables(setup)
        ):
            changes.setdefault("kind", "hidden")  # what it is first used to choose
        super().set_options(**changes, for_series=series)

    def _saved_options(self) -> TrainingOptions:
        """What was chosen for another task gives way where it does not suit this one."""
        options: TrainingOptions = super()._saved_options()
        setup, suited = self.studio.project.learning, self.suited_options(self.studio.project)
        series = isinstance(setup.data, Series)
        folded = options.cross_validated and not series
        for_series = options.for_series or options.kind == "delays"
        if options.kind not in _kinds(setup, folded) or for_series != series:
            options = options.replace(kind=suited["kind"], values=())
            options = options.replace(measure=suited["measure"]) if series else options
        measures = _measures(setup, folded)
        if options.measure not in measures:
            options = options.replace(measure=usual_score(setup) if folded else suited["measure"])
        if options.delay_measure not in measures:
            options = options.replace(delay_measure="forecast")
        return options.replace(cross_validated=folded, for_series=series)

    def refresh(self, project: Project) -> None:
        assert self.form
        setup, folded = project.learning, self.options.cross_validated
        measures = _measures(setup, folded)
        offered = {"kind": _kinds(setup, folded), "measure": measures, "delay_measure": measures}
        for name, keys in offered.items():
            self.form.controls[name].show_only(keys.__contains__)
        self.values_row.setVisible(not variables(setup)[self.options.setting].options)
        super().refresh(project)

    def design(self, project: Project) -> ExperimentCall:
        options, setup = self.options, project.learning.replace(start=None, pinned=())
        # A click on a point changes only what the trials set for themselves.
        if self.result is not None and self._loaded == (options, setup):
            setup = self._basis
        self._basis = setup
        arguments = {
            "setup": setup,
            "setting": options.setting,
            "values": options.values or None,
            "measure": options.measured,
        }
        if options.cross_validated:
            make = decay_fold_experiment if options.kind == _BOTH else fold_experiment
            return make, {**arguments, "folds": options.folds, "seed": project.seed}
        return setting_experiment, arguments

    def edit_for(self, outcome: Outcome, series: int, value: float) -> Callable[[Any], Any]:
        options, known = self.options, variables(self._basis)

        def applied(setup: LearningSetup) -> LearningSetup:
            if options.kind == _BOTH:
                setup = known["decay"].applied(setup, DECAYS[series])
            return known[options.setting].applied(setup, value).replace(start=None)

        self._loaded = options, applied(self._basis)
        return applied


LEARNING_VIEWS: tuple[type[ExperimentStudy], ...] = (TrainingExperimentsView,)
