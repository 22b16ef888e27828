"""A titled group of settings, whose rare ones are folded away."""

from PySide6.QtWidgets import QVBoxLayout, QWidget

from nnstudio.core.messages import tr
from nnstudio.ui.studio import Studio
from nnstudio.ui.theme import control_font, theme
from nnstudio.ui.widgets.controls import button, label, row
from nnstudio.ui.widgets.form import Form
from nnstudio.ui.workspace import Section


class SettingsSection(QWidget):
    def __init__(self, studio: Studio, section: Section) -> None:
        super().__init__()
        self._studio, self._key = studio, section.key
        self._unfolded: bool | None = None  # until the user chooses
        title = section.title.translated()
        self.more = button(tr("{section}: more settings", section=title), "", self._switch)
        self.more.setStyleSheet(
            f"QToolButton {{ border: none; padding: 0 2px; color: {theme().accent} }}"
            "QToolButton:hover, QToolButton:focus { text-decoration: underline }"
        )
        self._content = section.build(studio)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(4)
        heading = label(title)
        heading.setFont(control_font(bold=True))
        self.more.setFont(control_font())
        layout.addWidget(row(heading, self.more, stretch=0))
        layout.addWidget(self._content)
        studio.changed.connect(self._follow)  # after its forms, which it counts
        self._follow()

    @property
    def unfolded(self) -> bool:
        """A lesson that names the section may turn any of its settings."""
        named = self._key in self._studio.project.layout.controls
        return named if self._unfolded is None else self._unfolded

    def _switch(self) -> None:
        self._unfolded = not self.unfolded
        self._follow()

    def _follow(self) -> None:
        rare = []
        for form in self._content.findChildren(Form):
            form.fold(not self.unfolded)
            if form.widget is self._content or form.widget.isVisibleTo(self._content):
                rare += [form.parameters[name].label.translated() for name in form.rare_names()]
        self.more.setVisible(bool(rare))
        self.more.setText(tr("Show fewer") if self.unfolded else tr("More…"))
        self.more.setToolTip(", ".join(rare) or self.more.accessibleName())
