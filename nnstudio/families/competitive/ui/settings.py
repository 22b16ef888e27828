"""The Self-organisation workspace's settings."""

from collections.abc import Callable, Hashable
from typing import Any

from PySide6.QtWidgets import QWidget

from nnstudio.core.compression import with_block
from nnstudio.core.messages import Message
from nnstudio.core.parameters import parameters
from nnstudio.core.tiling import Tiling
from nnstudio.families.competitive import edits
from nnstudio.families.competitive.data import BUILT_IN
from nnstudio.families.competitive.examples import EXAMPLES
from nnstudio.families.competitive.rules import RULES
from nnstudio.families.competitive.setup import CompetitiveLayer, CompetitiveSetup, Generated
from nnstudio.families.competitive.ui.views import show_suited_views
from nnstudio.families.competitive.words import layer_names
from nnstudio.project.project import Project
from nnstudio.ui.widgets.form import Form, Settings
from nnstudio.ui.widgets.settings_group import DATA_REPLACED, OWN, SettingsGroup, TaskChoice
from nnstudio.ui.workspace import Section

_ORDER = "rate", "last_rate", "radius", "last_radius", "neighbourhood", "conscience", "shuffle"
Change = Callable[[CompetitiveSetup, str, Any], CompetitiveSetup]


class _Group(SettingsGroup):
    def add(self, field: str, owner: type, names: Any = None, change: Change | None = None) -> Form:
        def edited(project: Project, name: str, value: Any) -> Project:
            assert change
            return project.with_setup(change(project.competitive, name, value))

        path = f"competitive.{field}".rstrip(".")
        form = Settings(self.studio, path, owner, names, edited if change else None)
        form.edited.connect(self.refresh)
        self.column.addWidget(form.widget)
        return form


class _Task(_Group):
    def fill(self) -> None:
        self._example: tuple[str, object, object] = OWN, None, None
        self.form = TaskChoice(
            {key: each.label for key, each in EXAMPLES.items()},
            {key: each.label for key, each in RULES.items()},
            {key: each.label for key, each in BUILT_IN.items()},
        )
        self.form.edited.connect(self._choose)
        self.column.addWidget(self.form.widget)
        self._source = self.add("source", Generated, ["count", "noise"], _regenerated)
        self._blocks = self.add("data.tiling", Tiling, None, _with_block)
        self.add("", CompetitiveSetup, ["test_share", "scaled"])

    def refresh(self) -> None:
        setup, (example, data, rule) = self.studio.project.competitive, self._example
        example = example if setup.data is data and setup.rule is rule else OWN
        source = setup.source.key if setup.source else OWN
        self.form.show_task(example, setup.rule.key(), source, setup.data.name)
        self._blocks.widget.setVisible(setup.data.tiling is not None)

    def _choose(self, name: str, key: str, control: QWidget, _gesture: Hashable) -> None:
        def change(setup: CompetitiveSetup) -> CompetitiveSetup:
            if name == "example":
                return EXAMPLES[key].setup()
            return (edits.with_method if name == "method" else edits.with_built_in)(setup, key)

        studio, old = self.studio, self.studio.project.competitive
        if key != OWN and studio.edit_afresh(self.form.parameters[name].label, change, control):
            new = studio.project.competitive
            self._example = key if name == "example" else OWN, new.data, new.rule
            if old.source is None and old.data is not new.data:
                studio.inform(DATA_REPLACED, control)
            show_suited_views(studio)
        self.refresh()


def _regenerated(setup: CompetitiveSetup, name: str, value: Any) -> CompetitiveSetup:
    assert setup.source
    source = setup.source.replace(**{name: value}) if value is not None else setup.source
    edited = setup.replace(source=source, data=source.data())
    return edits.as_ring(edited) if setup.is_ring and name == "count" else edited


def _with_block(setup: CompetitiveSetup, name: str, value: Any) -> CompetitiveSetup:
    return setup.replace(data=with_block(setup.data, value), start=None)


class _Neurons(_Group):
    def fill(self) -> None:
        self.form = self.add(
            "layer",
            CompetitiveLayer,
            None,
            lambda s, name, value: edits.with_layer(s, **{name: value}),
        )

    def refresh(self) -> None:
        setup = self.studio.project.competitive
        names = [*layer_names(setup), "first"]
        self.form.set_rare("first", setup.is_map)  # a map forgets its start, and other rules do not
        for name in self.form.parameters:
            self.form.set_shown(name, name in names)


class _Rule(_Group):
    def fill(self) -> None:
        self._forms = {
            kind: self.add("rule", kind, names)
            for kind in RULES.values()
            if (names := [name for name in _ORDER if name in parameters(kind)])
        }
        self.add("", CompetitiveSetup, ["epochs", "restarts"])

    def refresh(self) -> None:
        for kind, form in self._forms.items():
            form.widget.setVisible(type(self.studio.project.competitive.rule) is kind)


SECTIONS = (
    Section("competitive-task", Message("Task"), _Task),
    Section("competitive-neurons", Message("Neurons"), _Neurons),
    Section("competitive-rule", Message("Training"), _Rule),
)
