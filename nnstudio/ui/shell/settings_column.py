"""The settings beside the views."""

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtWidgets import QScrollArea, QSizePolicy, QVBoxLayout

from nnstudio.project.layout import NO_CONTROLS
from nnstudio.ui.shell.settings_section import SettingsSection
from nnstudio.ui.studio import Studio
from nnstudio.ui.theme import control_font, control_scale
from nnstudio.ui.widgets.controls import column, polish, put_in_tab_order
from nnstudio.ui.workspace import Section, Workspace


class SettingsColumn(QScrollArea):
    def __init__(self, studio: Studio, workspace: Workspace) -> None:
        super().__init__()
        self._studio = studio
        self.setFont(control_font())
        self._places = {section: column() for section in workspace.sections}
        self._wanted: list[Section] = []
        self._built: set[Section] = set()
        self._content = content = column(*self._places.values(), spacing=12)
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

    def follow(self) -> None:
        project = self._studio.project
        named = {*NO_CONTROLS, *(section.key for section in self._places)} & set(
            project.layout.controls
        )
        self._wanted = [
            section
            for section in self._places
            if (not named or section.key in named) and section.applies(project)
        ]
        for section, place in self._places.items():
            place.setVisible(section in self._wanted)
        self.updateGeometry()

    @property
    def empty(self) -> bool:
        return not self._wanted

    @property
    def unbuilt(self) -> list[Section]:
        """Of those that are wanted now."""
        return [section for section in self._wanted if section not in self._built]

    def build(self, section: Section) -> None:
        self._built.add(section)
        widget, place = SettingsSection(self._studio, section), self._places[section]
        place.layout().addWidget(widget)  # type: ignore[union-attr]
        polish(widget)
        put_in_tab_order(widget, place)

    def sizeHint(self) -> QSize:
        content, bar = self._content, self.verticalScrollBar()
        needed = content.minimumSizeHint().width() + bar.sizeHint().width()
        return QSize(max(round(260 * control_scale()), needed), content.sizeHint().height())

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            self.updateGeometry()
        return super().viewportEvent(event)
