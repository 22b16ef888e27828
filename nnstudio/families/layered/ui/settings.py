"""The Learning workspace's settings."""

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import Any, get_args

from PySide6.QtWidgets import QWidget

from nnstudio.content.datasets import BUILT_IN
from nnstudio.content.learning_projects import (
    READY,
    with_built_in,
    with_method,
    with_source,
)
from nnstudio.core.dataset import Series
from nnstudio.core.limits import MAX_NEURONS
from nnstudio.core.messages import Message, Plural, tr
from nnstudio.core.parameters import Choice, Number, parameters
from nnstudio.core.values import same
from nnstudio.families.layered.defaults import ENOUGH_TO_SPLIT
from nnstudio.families.layered.dynamic_neuron import Delays
from nnstudio.families.layered.edits import with_hidden, with_trainer
from nnstudio.families.layered.encoding.designs import Autoencoder, Components, LinearLayer
from nnstudio.families.layered.methods import METHODS, method_of
from nnstudio.families.layered.network import Layers
from nnstudio.families.layered.radial.design import Radial
from nnstudio.families.layered.radial.ui.settings import WidthNote, changed_design, follow_design
from nnstudio.families.layered.separate_test import without_separate_test
from nnstudio.families.layered.setup import DataOrigin, LearningSetup, Preparation
from nnstudio.families.layered.stop import Stop
from nnstudio.families.layered.temporal.designs import AnyTemporalDesign
from nnstudio.families.layered.trainers import TRAINERS
from nnstudio.families.layered.ui.block_size import BlockSize
from nnstudio.families.layered.ui.drawing_dialog import DrawingDialog
from nnstudio.families.layered.ui.formula_dialog import FormulaDialog
from nnstudio.families.layered.ui.task_views import show_suited_views
from nnstudio.project.project import Project
from nnstudio.ui.studio import Studio
from nnstudio.ui.task import BackgroundTask
from nnstudio.ui.widgets.controls import button, label, polish, put_in_tab_order, row
from nnstudio.ui.widgets.form import Form, Settings
from nnstudio.ui.widgets.settings_group import DATA_REPLACED, OWN, SettingsGroup, TaskChoice
from nnstudio.ui.widgets.shortening import shortened
from nnstudio.ui.workspace import Section

_FORMULA, _PICTURES = "formula", "pictures"
_MADE_DATA = {
    _FORMULA: Message("From a formula…"),
    _PICTURES: Message("From pictures…"),
}


class Group(SettingsGroup):
    """Of its forms, it shows those of the classes that the setup holds."""

    def __init__(self, studio: Studio) -> None:
        self.forms: dict[type, Settings] = {}
        self._unmade: dict[type, tuple[QWidget, Callable[[], Settings]]] = {}
        super().__init__(studio)

    def add(
        self,
        field: str,
        owner: type,
        change: Callable[..., Project] | None = None,
        names: Sequence[str] | None = None,
    ) -> None:
        """The form is made when the setup first has a part of this kind."""
        self.column.addWidget(place := QWidget())
        place.hide()
        make = partial(Settings, self.studio, f"learning.{field}", owner, names, change)
        self._unmade[owner] = place, make

    def _make_form(self, owner: type) -> None:
        place, make = self._unmade.pop(owner)
        self.forms[owner] = form = make()
        form.edited.connect(self.refresh)
        self.column.insertWidget(self.column.indexOf(place), form.widget)
        polish(form.widget)
        put_in_tab_order(form.widget, place)

    def follow(self, setup: LearningSetup) -> None:
        raise NotImplementedError

    def refresh(self) -> None:
        setup = self.studio.project.learning
        parts = setup.source, setup.preparation, setup.design, setup.trainer, setup.stop
        kinds = set(map(type, parts))
        for owner in kinds & set(self._unmade):
            self._make_form(owner)
        for owner in set(self.forms) - kinds:
            self.forms[owner].widget.hide()
        for owner in kinds & set(self.forms):
            self.forms[owner].follow()  # first, since `follow` may hide more of it
            self.forms[owner].widget.show()
        self.follow(setup)


class TaskSettings(Group):
    def fill(self) -> None:
        self._example: tuple[str, object, type | None] = OWN, None, None
        self.form = TaskChoice(
            {key: each.label for key, each in READY.items()},
            {key: each.label for key, each in METHODS.items()},
            {key: each.label for key, each in BUILT_IN.items()},
            _MADE_DATA,
        )
        self.form.edited.connect(self._choose)
        self.column.addWidget(self.form.widget)
        self.add("source", DataOrigin, _regenerated)
        BlockSize(self.studio, self.column)
        self._test_words = label(wrap=True)
        remove = button(
            tr("Remove the test file"),
            tr("Remove its rows from the data. The test share then applies again."),
            self._remove_test,
            "table-row-remove",
        )
        self._test_file = row(self._test_words, remove, stretch=0)
        self.column.addWidget(self._test_file)
        shown = "test_share", "until", "validation_share", "scaled"
        self.add("preparation", Preparation, names=shown)

    def follow(self, setup: LearningSetup) -> None:
        series, source = isinstance(setup.data, Series), setup.source
        key = source.key if source and source.key in BUILT_IN else OWN
        example, data, trainer = self._example
        kept = setup.data is data and type(setup.trainer) is trainer
        self.form.show_task(example if kept else OWN, method_of(setup).key, key, setup.data.name)
        if source:
            self.forms[DataOrigin].widget.setVisible(bool(source.count))
        self.forms[Preparation].set_shown("until", series)
        preparation = setup.preparation
        divided = preparation.test_share or preparation.validation_share or preparation.test_rows
        self.forms[Preparation].set_shown("validation_share", bool(divided))
        # Whoever brings data is usually told how to split it.
        own = not (source or setup.encodes or preparation.test_rows)
        for name in ("test_share", "until", "validation_share"):
            self.forms[Preparation].set_rare(name, not own or len(setup.data) < ENOUGH_TO_SPLIT)
        self._test_file.setVisible(bool(preparation.test_rows))
        words = Plural(
            "The test part is the {n} row of “{name}”.",
            "The test part is the {n} rows of “{name}”.",
            preparation.test_rows,
            name=shortened(preparation.test_name),
        )
        self._test_words.setText(words.translated())

    def _remove_test(self) -> None:
        self.studio.edit_afresh(Message("Remove the test file"), without_separate_test, self)

    def _left(self) -> list[LearningSetup]:
        """The last setup of each method that this project has had, the latest first."""
        history, latest = self.studio.document.history, dict[str, LearningSetup]()
        for version in history.versions[history.versions.index(history.present) :: -1]:
            latest.setdefault(method_of(version.project.learning).key, version.project.learning)
        return list(latest.values())

    def _choose(self, name: str, key: str, control: QWidget, _gesture: Hashable) -> None:
        def change(setup: LearningSetup) -> LearningSetup:
            if name == "method":
                chosen = with_method(setup, key, self._left(), self.studio.project.seed)
            else:
                chosen = READY[key].setup() if name == "example" else with_built_in(setup, key)
            return chosen.replace(pinned=setup.pinned) if chosen.data == setup.data else chosen

        studio, old = self.studio, self.studio.project.learning
        edit = self._return_to if name == "method" else studio.edit_afresh
        if key == _FORMULA:
            FormulaDialog(studio, self.window()).open()
        elif key == _PICTURES:
            DrawingDialog(studio, self.window()).open()
        elif key != OWN and edit(self.form.parameters[name].label, change, control):
            setup = studio.project.learning
            self._mention_loss(old, setup, control)
            self._example = key if name == "example" else OWN, setup.data, type(setup.trainer)
            show_suited_views(studio)
            if name == "example":
                studio.arrange(speed=READY[key].speed)
        self.refresh()

    def _return_to(self, label: Message, change: Callable[[Any], Any], control: QWidget) -> bool:
        """A method that was left comes back with its run."""
        document, earlier = self.studio.document, self.studio.project
        if not self.studio.edit_setup(label, change, control):
            return False
        if document.project is not earlier and (run := document.last_run_of(document.project)):
            document.show(document.project, {"learning": run})
        return True

    def _mention_loss(self, old: LearningSetup, new: LearningSetup, control: QWidget) -> None:
        example = READY[self._example[0]].setup() if self._example[0] in READY else new
        if old.source is None and old.data not in (new.data, example.data):
            notice = DATA_REPLACED
        elif old.start is not None and not any(same(old.start, s.start) for s in (new, example)):
            notice = Message("Your weights were replaced. Edit > Undo brings them back.")
        else:
            return
        self.studio.inform(notice, control)


def _regenerated(project: Project, name: str, value: Any) -> Project:
    setup = project.learning
    assert setup.source
    return project.replace(learning=with_source(setup, setup.source.replace(**{name: value})))


_NEURONS = Number(
    Message("Hidden size"),
    Message(
        "The number of neurons in each hidden layer. To size each layer separately, use the Graph "
        "view."
    ),
    low=0,
    high=MAX_NEURONS,
    whole=True,
    blank=Message("by layer"),
)


class NetworkSettings(Group):
    def fill(self) -> None:
        self.form = Form({"neurons": _NEURONS})
        self.form.edited.connect(self._resize)
        self.column.addWidget(self.form.widget)
        self.add("design", Layers)
        self.add("design", Delays)
        for design in get_args(AnyTemporalDesign):
            declared = parameters(design)
            self.add("design", design, names=sorted(declared, key=lambda name: "lags" not in name))
        for design in (Autoencoder, Components, LinearLayer):
            self.add("design", design)
        self.add("design", Radial, partial(changed_design, self.studio))
        self.widths = WidthNote(self.studio)
        self.column.addWidget(self.widths.label)

    def _resize(self, _name: str, count: int | None, control: QWidget, _gesture: Hashable) -> None:
        def change(setup: LearningSetup) -> LearningSetup:
            layers = max(1, len(setup.sizes) - 2) if _NEURONS.checked(count) else 0
            return with_hidden(setup, [count or 0] * layers, self.studio.project.seed)

        if count is not None:
            self.studio.edit_setup(Message("Edit the layers"), change, control)
        self.refresh()

    def follow(self, setup: LearningSetup) -> None:
        counts = set(setup.sizes[1:-1]) or {0}
        self.form.widget.setVisible(setup.trainer.backpropagates)
        self.form.set_value("neurons", counts.pop() if len(counts) == 1 else None)
        self.widths.follow()
        if setup.design.has_centres:
            follow_design(self.forms[Radial], setup)
            return
        if isinstance(setup.data, Series):
            if isinstance(setup.design, Delays):
                self.forms[Delays].set_shown("input_delays", setup.data.drive is not None)
            return
        if setup.design.hebbian:
            return
        outputs = setup.trainer.outputs
        classes = setup.sizes[-1] > 1 and setup.trainer.for_output("softmax").loss != "squared"
        form = self.forms[type(setup.design)]
        form.controls["output"].show_only(
            lambda name: name in outputs and (classes or name != "softmax"),
        )
        if type(setup.design) is Layers:
            form.set_rare("output", bool(setup.design.hidden_sizes))  # the data suggests it
            form.set_rare("gain", setup.design.output != "stochastic")


_TRAINER = Choice(
    Message("Trainer"),
    Message("How the weights are changed. Another trainer starts from the same first weights."),
    options={key: kind.label for key, kind in TRAINERS.items()},
)


_WORKED_BY_HAND = 16  # patterns


class TrainingSettings(Group):
    def fill(self) -> None:
        self.form = Form({"trainer": _TRAINER})
        self.form.edited.connect(self._choose)
        self.column.addWidget(self.form.widget)
        for trainer in TRAINERS.values():
            self.add("trainer", trainer)
        self.bound = label(muted=True, wrap=True)
        self.column.addWidget(self.bound)
        self._bounded: tuple[Any, ...] = ()
        self._task = BackgroundTask(self)
        self._task.finished.connect(self._show_bound)
        self.studio.advanced.connect(self._find_bound)
        self.bound.hide()

    def follow(self, setup: LearningSetup) -> None:
        offered = [
            kind.key()
            for kind in method_of(setup).trainers
            if setup.data.binary or not kind.counts_mistakes
        ]
        self.form.widget.setVisible(len(offered) > 1)
        self.form.controls["trainer"].show_only(offered.__contains__)
        self.form.set_value("trainer", setup.trainer.key())
        form = self.forms[type(setup.trainer)]
        form.show_value(setup.trainer)
        if "loss" in form.parameters:  # it decides the output's δ, which is checked by hand
            form.set_rare("loss", len(setup.data) > _WORKED_BY_HAND)
        for name in setup.unused_settings:
            form.set_shown(name, False)

    def _choose(self, _name: str, key: str, control: QWidget, _gesture: Hashable) -> None:
        studio, old = self.studio, self.studio.project.learning
        history = studio.document.history
        versions = history.versions[history.versions.index(history.present) :: -1]
        setups = (version.project.learning for version in versions)
        earlier = [s.trainer for s in setups if s.data is old.data and s.design == old.design]
        edited = studio.edit_setup(
            _TRAINER.label,
            lambda setup: with_trainer(setup, TRAINERS[key], earlier, studio.project.seed),
            control,
        )
        if edited and (new := studio.project.learning.trainer).loss != old.trainer.loss:
            notice = Message(
                "{trainer} needs the squared loss, so the loss was changed to it.",
                trainer=new.label,
            )
            if studio.project.learning.design.output != old.design.output:
                notice = Message(
                    "{trainer} needs the squared loss, so the outputs are now logistic.",
                    trainer=new.label,
                )
            studio.inform(notice, control)
        self.refresh()

    def _find_bound(self) -> None:
        snapshot = self.studio.snapshot
        if not snapshot or snapshot.project.workspace != "learning":
            return
        frame = snapshot.frame
        trainer, facts = (
            frame.setup.trainer,
            (frame.problem, frame.setup.trainer, frame.setup.design),
        )
        if facts != self._bounded:
            self._bounded = facts
            self._task.call(lambda: trainer.rate_note(frame.network, frame.problem.training))

    def _show_bound(self, note: str) -> None:
        self.bound.setText(note)
        self.bound.setVisible(bool(note))


class StopSettings(Group):
    def fill(self) -> None:
        self.add("stop", Stop)
        self.column.addWidget(Settings(self.studio, "learning", LearningSetup, ["restarts"]).widget)

    def follow(self, setup: LearningSetup) -> None:
        self.forms[Stop].set_shown(
            "goal", setup.trainer.own_goal is None and not setup.trainer.refits
        )
        rarely_met = isinstance(setup.data, Series) or setup.encodes
        crowded = type(setup.design) is Layers and bool(setup.design.hidden_sizes)
        self.forms[Stop].set_rare("goal", crowded or (rarely_met and setup.stop.goal is None))
        self.forms[Stop].set_shown("epochs", not setup.trainer.refits)
        self.forms[Stop].set_shown("patience", _stops_early(setup))
        self.forms[Stop].set_rare("patience", not setup.trainer.refits)  # or it would be all alone


def _stops_early(setup: LearningSetup) -> bool:
    return bool(setup.validation_count) and setup.stop.epochs != 1


def _has_run_settings(project: Project) -> bool:
    """Weights that are solved for have no goal and no last epoch."""
    setup = project.learning
    return not setup.trainer.refits or setup.restarts or _stops_early(setup)


SECTIONS = (
    Section("task", Message("Task"), TaskSettings),
    Section("training", Message("Training"), TrainingSettings),
    Section("network", Message("Network"), NetworkSettings),
    Section("stop", Message("The run"), StopSettings, _has_run_settings),
)
