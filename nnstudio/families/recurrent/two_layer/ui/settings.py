"""The settings of the memories."""

from collections.abc import Hashable
from types import SimpleNamespace
from typing import Any

from msgspec.structs import asdict
from PySide6.QtWidgets import QLineEdit, QVBoxLayout, QWidget

from nnstudio.core.messages import Message, tr
from nnstudio.core.parameters import Choice, parameters
from nnstudio.families.recurrent.two_layer import edits
from nnstudio.families.recurrent.two_layer.boltzmann import ContrastiveDivergence
from nnstudio.families.recurrent.two_layer.examples import TITLES, examples
from nnstudio.families.recurrent.two_layer.setup import Cue, MemorySetup
from nnstudio.families.recurrent.ui.network_choice import NETWORK_SECTION
from nnstudio.ui.studio import Studio
from nnstudio.ui.widgets.controls import column, described, label
from nnstudio.ui.widgets.form import Form, Settings
from nnstudio.ui.workspace import Section

SET_CUE = Message("Set the cue")
_EXAMPLE = Choice(
    Message("Example"),
    Message("Ready-made patterns, which take the place of the present ones."),
    options={"own": Message("Your own"), **TITLES},
)


class ExampleChoice(Form):
    def __init__(self, studio: Studio) -> None:
        super().__init__({"example": _EXAMPLE})
        self._studio = studio
        self.edited.connect(self._choose)
        studio.changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        setup = self._studio.project.memories
        present = edits.example_of(setup) or "own"
        fitting = [key for key, each in examples().items() if bool(each.partners) == setup.paired]
        self.controls["example"].show_only(lambda key: key in (present, *fitting))
        self.set_value("example", present)

    def _choose(self, _name: str, key: str, control: QWidget, _gesture: Hashable) -> None:
        if key != "own":
            self._studio.edit_setup(_EXAMPLE.label, lambda s: edits.with_example(s, key), control)


class CueSettings(QWidget):
    def __init__(self, studio: Studio) -> None:
        super().__init__()
        self._studio = studio
        self.form = Form(Cue)
        self.form.edited.connect(self._edit)
        tip = tr("Type a cue and press Enter. It may have mistakes.")
        self.typed = described(QLineEdit(), tr("Typed cue"), tip)
        self.typed.setPlaceholderText(tr("Type a cue"))
        self.typed.returnPressed.connect(self._type)
        self.origin = label(muted=True, wrap=True)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(column(self.form.widget, self.typed, self.origin))
        studio.changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        setup = self._studio.project.memories
        self.form.show_value(setup.cue)
        self.form.set_shown("side", setup.paired)
        self.typed.setVisible(setup.cued.form != "pictures")
        origin = tr("The cue is your own. Click a pattern to start from that.")
        if setup.cue.drawn is None and setup.cued.count:
            origin = tr(
                "The cue is made from “{name:.30}”. Click another pattern, or draw on the cue.",
                name=setup.cued.names[setup.cue.pattern],
            )
        self.origin.setText(origin)

    def _edit(self, name: str, value: Any, control: QWidget, gesture: Hashable) -> None:
        def change(setup: MemorySetup) -> MemorySetup:
            if name == "side":
                return edits.cue_from(setup, value, setup.cue.pattern)
            return setup.replace(cue=setup.cue.replace(noise=value, drawn=None))

        self._studio.edit_setup(SET_CUE, change, control, gesture)
        self._follow()

    def _type(self) -> None:
        text = self.typed.text()
        if self._studio.edit_setup(SET_CUE, lambda s: edits.typed_cue(s, text), self.typed):
            self.typed.clear()
            self.typed.clearFocus()


class BoltzmannSettings(Form):
    """The setup's own settings and the trainer's, in one form so that they line up."""

    def __init__(self, studio: Studio) -> None:
        names = ["hidden", "rate", "steps", "epochs", "restarts"]
        super().__init__(parameters(MemorySetup) | parameters(ContrastiveDivergence), names)
        self._studio = studio
        self.edited.connect(self._edit)
        studio.changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        setup = self._studio.project.memories
        self.show_value(SimpleNamespace(**asdict(setup), **asdict(setup.trainer), trains=True))

    def _edit(self, name: str, value: Any, control: QWidget, gesture: Hashable) -> None:
        what = self.parameters[name].label
        self._studio.edit_setup(what, lambda s: edits.set_option(s, name, value), control, gesture)
        self._follow()


SECTIONS = (
    NETWORK_SECTION,
    Section("example", Message("Patterns"), lambda studio: ExampleChoice(studio).widget),
    Section("cue", Message("Cue"), CueSettings, lambda project: not project.memories.trains),
    Section(
        "maxnet",
        Message("MAXNET"),
        lambda studio: Settings(studio, "memories", MemorySetup, ["inhibition"]).widget,
        lambda project: project.memories.network == "hamming",
    ),
    Section(
        "training",
        Message("Training"),
        lambda studio: BoltzmannSettings(studio).widget,
        lambda project: project.memories.trains,
    ),
)
