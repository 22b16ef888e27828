"""The settings beside the views."""

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtWidgets import QScrollArea, QSizePolicy, QVBoxLayout, QWidget

from nnstudio.project.layout import NO_CONTROLS
from nnstudio.ui.shell.settings_section import SettingsSection
from nnstudio.ui.studio import Studio
from nnstudio.ui.theme import control_font, control_scale
from nnstudio.ui.widgets.controls import column, polish
from nnstudio.ui.workspace import Section, Workspace


class SettingsColumn(QScrollArea):
    def __init__(self, studio: Studio, workspace: Workspace) -> None:
        super().__init__()
        self._studio = studio
        self.setFont(control_font())
        self.sections: dict[Section, QWidget] = {
            section: SettingsSection(studio, section) for section in workspace.sections
        }
        self._content = content = column(*self.sections.values(), spacing=12)
        layout = content.layout()
        assert isinstance(layout, QVBoxLayout)
        layout.setContentsMargins(4, 6, 8, 4)
        layout.addStretch()
        content.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        self.setWidget(content)
        self.setWidgetResizable(True)
        self.setFrameShape(QScrollArea.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        polish(self)

    def follow(self) -> None:
        project = self._studio.project
        named = {*NO_CONTROLS, *(section.key for section in self.sections)} & set(
            project.layout.controls
        )
        for section, widget in self.sections.items():
            widget.setVisible((not named or section.key in named) and section.applies(project))
        self.updateGeometry()

    @property
    def empty(self) -> bool:
        return all(widget.isHidden() for widget in self.sections.values())

    def sizeHint(self) -> QSize:
        content, bar = self._content, self.verticalScrollBar()
        needed = content.minimumSizeHint().width() + bar.sizeHint().width()
        return QSize(max(round(260 * control_scale()), needed), content.sizeHint().height())

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            self.updateGeometry()
        return super().viewportEvent(event)
