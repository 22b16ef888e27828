"""The phase portrait and the phase plane share a tab, and this box goes between them."""

from PySide6.QtWidgets import QWidget

from nnstudio.core.messages import Message
from nnstudio.core.parameters import Flag
from nnstudio.ui.view import View
from nnstudio.ui.widgets.form import Form

PORTRAIT, PLANE = "portrait", "phase-plane"
TITLE = Message("Phase portrait")
PLANE_HELP = Message(
    "The direction of motion, nullclines, energy, equilibria and basins of two neurons."
)


def add_plane_switch(view: View) -> None:
    form = Form({"plane": Flag(Message("Phase plane"), PLANE_HELP)}, bar=view.bar)
    box, other = form.controls["plane"], PORTRAIT if view.key == PLANE else PLANE
    box.setChecked(view.key == PLANE)

    def switch(_name: str, _value: bool, _box: QWidget, _gesture: object) -> None:
        box.setChecked(view.key == PLANE)
        layout = view.studio.project.layout
        own = layout.options.get(view.key, {})  # the neurons that the user chose come along
        axes = layout.options.get(other, {}) | {k: own[k] for k in ("across", "up") if k in own}
        front = other, *(key for key in layout.front if key != other)
        view.studio.arrange(front=front, options={**layout.options, other: axes})

    form.edited.connect(switch)
