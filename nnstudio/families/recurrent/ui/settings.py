"""The Dynamics workspace's settings."""

from collections.abc import Hashable
from typing import Any

import numpy as np
from PySide6.QtWidgets import QSizePolicy, QVBoxLayout, QWidget

from nnstudio.core.limits import MAX_NEURONS
from nnstudio.core.messages import Message, tr
from nnstudio.core.parameters import Choice, Number, Parameter, parameters
from nnstudio.families.recurrent import edits
from nnstudio.families.recurrent.dynamics import (
    DYNAMICS,
    Annealing,
    ContinuousTime,
    Dynamics,
    Parallel,
    Sequential,
    equal_blocks,
)
from nnstudio.families.recurrent.network import Network
from nnstudio.families.recurrent.orders import ORDER
from nnstudio.families.recurrent.setup import RecurrentSetup
from nnstudio.families.recurrent.ui.network_choice import NETWORK_SECTION
from nnstudio.families.recurrent.ui.schedule import ScheduleGrid
from nnstudio.project.project import Project
from nnstudio.ui.studio import Studio
from nnstudio.ui.theme import theme
from nnstudio.ui.widgets.controls import button, column
from nnstudio.ui.widgets.form import Form, Settings
from nnstudio.ui.workspace import Section

_KINDS = {kind.__name__: kind for kind in DYNAMICS.values()}
_SMALL_SCHEDULE = 8
_DYNAMICS: dict[str, Parameter] = {
    "kind": Choice(
        Message("Updating"),
        Message("All neurons at once, in groups, one at a time, or continuously."),
        options={
            **{name: kind.label for name, kind in _KINDS.items()},
            "Synchronous": Message("Synchronous (all at once)"),
            "Parallel": Message("Parallel (in groups)"),
            "Sequential": Message("Sequential (asynchronous, one at a time)"),
        },
    ),
    "order": Choice(
        ORDER.label, ORDER.help, options={**ORDER.options, "given": Message("As in the schedule")}
    ),
    "groups": Choice(
        Message("Groups"),
        Message("A repeating list of blocks, or a new random group at each tick."),
        options={"blocks": Message("Blocks"), "share": Message("Random share")},
    ),
    "size": Number(
        Message("Block size"),
        Message("Type a size for equal blocks, or paint any blocks in the schedule."),
        low=1,
        high=MAX_NEURONS,
        whole=True,
        blank=Message("as painted"),
    ),
    **parameters(Parallel),
    **parameters(ContinuousTime),
}


class DynamicsSettings(QWidget):
    def __init__(self, studio: Studio) -> None:
        super().__init__()
        self._studio = studio
        self.form = Form(_DYNAMICS)
        self.form.set_rare("tolerance", True)
        self.form.edited.connect(self._edit)
        self.schedule = ScheduleGrid(studio)
        self.schedule.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.form.widget)
        layout.addWidget(self.schedule)
        studio.changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        setup = self._studio.project.recurrent
        dynamics, size = setup.dynamics, setup.network.size
        values: dict[str, Any] = {"kind": type(dynamics).__name__}
        match dynamics:
            case Sequential(order=order):
                values["order"] = order if isinstance(order, str) else "given"
            case Parallel(blocks=tuple(blocks)):
                equal = dynamics == equal_blocks(size, len(blocks[0]))
                values |= {"groups": "blocks", "size": len(blocks[0]) if equal else None}
            case Parallel(share=share):
                values |= {"groups": "share", "share": share}
            case ContinuousTime(tolerance=tolerance):
                values["tolerance"] = tolerance
        for name in _DYNAMICS:
            self.form.set_shown(name, name in values)
            if name in values:
                self.form.set_value(name, values[name])
        painted = "size" in values or values.get("order") == "given"
        self.schedule.setVisible(painted and size <= _SMALL_SCHEDULE)
        if not self.schedule.isHidden():
            self.schedule.setFixedHeight(round((44 + 19 * size) * theme().scale))
            self.schedule.follow()

    def _edit(self, name: str, value: Any, control: QWidget, gesture: Hashable) -> None:
        def change(setup: RecurrentSetup) -> RecurrentSetup:
            return edits.set_dynamics(setup, _chosen(setup, name, _DYNAMICS[name].checked(value)))

        self._studio.edit_setup(Message("Dynamics"), change, control, gesture)
        self._follow()


def _chosen(setup: RecurrentSetup, name: str, value: Any) -> Dynamics:
    size = setup.network.size
    match name, value:
        case ("kind", kind) if kind == type(setup.dynamics).__name__:
            return setup.dynamics
        case ("kind", "Parallel") | ("groups", "blocks"):
            return equal_blocks(size, (size + 1) // 2)
        case ("kind", kind):
            return _KINDS[kind]()
        case ("groups", _):
            return Parallel(share=0.5)
        case ("order", _):
            return Sequential(tuple(range(size)) if value == "given" else value)
        case ("size", _):
            return setup.dynamics if value is None else equal_blocks(size, value)
    return setup.dynamics.replace(**{name: value})


def _neurons(studio: Studio) -> QWidget:
    def change(project: Project, name: str, value: Any) -> Project:
        return project.replace(recurrent=edits.set_neurons(project.recurrent, **{name: value}))

    return Settings(studio, "recurrent.network", Network, change=change).widget


def _locks(studio: Studio) -> QWidget:
    def change(project: Project, name: str, closed: bool) -> Project:
        return project.replace(recurrent=edits.set_locks(project.recurrent, **{name: closed}))

    return Settings(
        studio, "recurrent", RecurrentSetup, ["symmetric", "no_self_links"], change
    ).widget


def _run(studio: Studio) -> QWidget:
    def scatter() -> None:
        rng = np.random.default_rng()
        studio.edit_setup(Message("Random start"), lambda setup: edits.random_start(setup, rng))

    return column(
        Settings(studio, "recurrent", RecurrentSetup, ["restarts"]).widget,
        button(tr("Random start"), tr("Start every neuron in a random state."), scatter),
    )


SECTIONS = (
    NETWORK_SECTION,
    Section("neurons", Message("Neurons"), _neurons),
    Section(
        "annealing",
        Message("Annealing"),
        lambda studio: Settings(studio, "recurrent.annealing", Annealing).widget,
        lambda project: project.recurrent.network.activation == "stochastic",
    ),
    Section("dynamics", Message("Dynamics"), DynamicsSettings),
    Section("weights", Message("Weights"), _locks),
    Section("run", Message("The run"), _run),
)
