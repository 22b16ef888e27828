"""The parts that the workspaces which train build their settings from."""

from collections.abc import Mapping

from PySide6.QtWidgets import QVBoxLayout, QWidget

from nnstudio.core.messages import Message, tr
from nnstudio.core.parameters import Choice
from nnstudio.ui.studio import Studio
from nnstudio.ui.widgets.form import Form
from nnstudio.ui.widgets.shortening import shortened

OWN = "own"  # the key of an example or of data that is not built in
DATA_REPLACED = Message("Your own data was replaced. Edit > Undo brings it back.")


class SettingsGroup(QWidget):
    """Forms one above another, with parts shown or hidden by the rest of the setup."""

    def __init__(self, studio: Studio) -> None:
        super().__init__()
        self.studio, self.column = studio, QVBoxLayout(self)
        self.column.setContentsMargins(0, 0, 0, 0)
        self.column.setSpacing(4)
        self.fill()
        studio.changed.connect(self.refresh)
        self.refresh()

    def fill(self) -> None:
        raise NotImplementedError

    def refresh(self) -> None:
        raise NotImplementedError


class TaskChoice(Form):
    """The choices named "example", "method" and "data". Each is given as labels by their keys."""

    def __init__(
        self,
        examples: Mapping[str, Message],
        methods: Mapping[str, Message],
        data: Mapping[str, Message],
        made: Mapping[str, Message] | None = None,
    ) -> None:
        """`made` are ways to make data of one's own, which come before the built-in sets."""
        choices = {
            "example": Choice(
                Message("Example"),
                Message("Ready-made data, network and settings."),
                options={OWN: Message("Choose…"), **examples},
            ),
            "method": Choice(
                Message("Method"), Message("What learns, and by which rule."), options=methods
            ),
            "data": Choice(
                Message("Data"),
                Message("Built-in data, with settings that suit it. File > Import opens your own."),
                options={OWN: Message("Your own"), **(made or {}), **data},
            ),
        }
        super().__init__(choices)
        if made:
            self.controls["data"].insertSeparator(1 + len(made))

    def show_task(self, example: str, method: str, data: str, data_name: str) -> None:
        for name, key in (("example", example), ("method", method), ("data", data)):
            self.set_value(name, key)
        box = self.controls["data"]
        box.show_only(lambda key: key != OWN or data == OWN)
        box.setItemText(0, shortened(data_name) or tr("Your own"))
