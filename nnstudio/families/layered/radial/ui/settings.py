"""A radial network's settings."""

from typing import Any

import numpy as np
from PySide6.QtCore import QObject

from nnstudio.core.messages import InputError, tr
from nnstudio.families.layered.number_text import number_text
from nnstudio.families.layered.radial import edits
from nnstudio.families.layered.radial.design import Radial
from nnstudio.families.layered.setup import LearningSetup
from nnstudio.families.layered.trainers.radial import TargetWeights
from nnstudio.families.layered.ui.parts import Frame
from nnstudio.project.project import Project
from nnstudio.ui.studio import Studio
from nnstudio.ui.widgets.controls import label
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


def follow_design(form: Form, setup: LearningSetup) -> None:
    two_classes = setup.data.labels is not None and setup.sizes[-1] == 1
    form.show_value(setup.design)
    form.controls["placement"].show_only(lambda key: key != "rarer" or two_classes)
    if isinstance(setup.trainer, TargetWeights):
        form.set_shown("placement", False)
        form.set_shown("normalised", False)


class WidthNote(QObject):
    """The widths that “auto” stands for, and their units."""

    def __init__(self, studio: Studio) -> None:
        self.label = label(muted=True, wrap=True)
        super().__init__(self.label)
        self._studio = studio
        studio.advanced.connect(self.follow)

    def follow(self) -> None:
        setup, snapshot, words = self._studio.project.learning, self._studio.snapshot, []
        if setup.design.has_centres:
            if snapshot and snapshot.project.workspace == "learning":
                words.append(automatic_widths(snapshot.frame))
            if setup.preparation.scaled:
                words.append(
                    tr("The data is scaled, so widths and errors are in standard deviations.")
                )
        self.label.setText(text := " ".join(filter(None, words)))
        self.label.setVisible(bool(text))


def automatic_widths(frame: Frame) -> str:
    """Nothing, if the width is typed."""
    design, network = frame.setup.design, frame.network
    if not isinstance(design, Radial) or design.width is not None:
        return ""
    widths = network.widths[network.present] if network.neurons else [network.next_width]
    least, most = number_text(float(np.min(widths)), 3), number_text(float(np.max(widths)), 3)
    if least == most:
        return tr("The automatic width is {width}.", width=least)
    return tr("The automatic widths run from {least} to {most}.", least=least, most=most)
