"""A radial network's settings."""

from typing import Any

from PySide6.QtWidgets import QWidget

from nnstudio.core.messages import InputError, tr
from nnstudio.families.layered.radial import edits
from nnstudio.families.layered.setup import LearningSetup
from nnstudio.families.layered.trainers.radial import TargetWeights
from nnstudio.project.project import Project
from nnstudio.ui.studio import Studio
from nnstudio.ui.widgets.form import Form


def changed_design(studio: Studio, project: Project, name: str, value: Any) -> Project:
    """Centres that are to be typed begin as those on screen."""
    setup = project.learning
    if (name, value) != ("placement", "typed"):
        return project.replace(learning=edits.with_setting(setup, name, value))
    if not studio.snapshot:
        raise InputError("A radial network needs at least one centre.")
    frame = studio.snapshot.frame
    typed = edits.with_centres(setup, edits.own_centres(frame), frame.network.next_width)
    return project.replace(learning=typed)


def follow_design(form: Form, note: QWidget, setup: LearningSetup) -> None:
    two_classes = setup.data.labels is not None and setup.sizes[-1] == 1
    form.show_value(setup.design)
    form.controls["placement"].show_only(lambda key: key != "rarer" or two_classes)
    if isinstance(setup.trainer, TargetWeights):
        form.set_shown("placement", False)
        form.set_shown("normalised", False)
    note.setVisible(setup.preparation.scaled)


def scaling_note() -> str:
    return tr("The data is scaled, so widths and errors are in standard deviations.")
