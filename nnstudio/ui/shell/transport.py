"""The transport bar: workspace, run controls, speed, timeline and seed."""

import secrets
from collections.abc import Mapping

from PySide6.QtCore import QPointF, QSize, Qt
from PySide6.QtGui import QAction, QColor, QMouseEvent, QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QSlider, QToolButton, QWidget

from nnstudio.core.family import Family
from nnstudio.core.messages import Message, tr
from nnstudio.core.parameters import SEED
from nnstudio.families import FAMILIES
from nnstudio.project.layout import Layout
from nnstudio.project.project import Project
from nnstudio.ui.studio import Studio
from nnstudio.ui.theme import POSITIVE, font, icon, theme
from nnstudio.ui.widgets.controls import Bar, Slot, button, described, label
from nnstudio.ui.widgets.form import Settings
from nnstudio.ui.workspace import workspaces

SPEEDS = (*(m * 10**e for e in range(5) for m in (1, 2, 3, 5)), 100_000, None)
_NOTCHES = 100_000


class TimelineSlider(QSlider):
    """Scrubs the run. A mark stands wherever a change let it go on."""

    def __init__(self, studio: Studio) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self._studio = studio
        self._span = (0, 0)
        self._marks: tuple[int, ...] = ()
        self.setRange(0, _NOTCHES)
        self.setSingleStep(_NOTCHES // 100)
        self.setPageStep(_NOTCHES // 10)
        self.setMinimumWidth(60)
        self.valueChanged.connect(self._seek)

    def show_run(self, position: int, span: tuple[int, int], marks: tuple[int, ...]) -> None:
        if not self.isSliderDown():
            if marks or self._marks:
                self.update()
            self._span, self._marks = span, marks
            self.blockSignals(True)
            self.setValue(round(_NOTCHES * self._share(position)))
            self.blockSignals(False)

    def _share(self, position: int) -> float:
        first, end = self._span
        return (position - first) / max(end - first, 1)

    def _seek(self, notch: int) -> None:
        first, end = self._span
        self._studio.playback.seek(first + round((end - first) * notch / _NOTCHES))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.setValue(round(_NOTCHES * (event.position().x() - 8) / (self.width() - 16)))
        super().mousePressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            painter.setPen(QPen(QColor(POSITIVE), 2))
            for x in {round(8 + (self.width() - 16) * self._share(mark)) for mark in self._marks}:
                painter.drawLine(QPointF(x, 1), QPointF(x, self.height() - 1))


class Transport(QWidget):
    def __init__(self, studio: Studio, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self._studio, self._actions = studio, actions
        self._running: bool | None = None
        self._speeds: dict[str, float | None] = {}
        self._line = line = QHBoxLayout(self)
        line.setContentsMargins(8, 5, 8, 5)
        line.setSpacing(4)
        self._latest: dict[str, str] = {}  # by switch, the workspace that it last stood for
        self.switches = {key: self._switch(f) for key, f in FAMILIES.items() if not f.under}
        self.buttons = {name: self._button(action) for name, action in actions.items()}
        self._style_run_button(self.buttons["run"])
        tip = tr("From one step a second to as fast as the computer can.")
        self.speed = described(QSlider(Qt.Orientation.Horizontal), tr("Speed"), tip)
        self.speed.setRange(0, len(SPEEDS) - 1)
        self.speed.setPageStep(2)
        self.speed.setFixedWidth(round(80 * theme().scale ** 0.5))
        self.speed.valueChanged.connect(lambda notch: studio.arrange(speed=SPEEDS[notch]))
        self.speed_text, self.clock = label(muted=True), label()
        clock = Slot(self.clock)
        stretch: dict[QWidget, int] = {self.speed_text: 116, clock: 175}
        for text, width in stretch.items():
            text.setMaximumWidth(round(width * theme().scale))  # less only on a narrow screen
            text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        tip = tr("Drag to go back and forth in the run. A mark shows where a setting changed.")
        self.timeline = described(TimelineSlider(studio), tr("Timeline"), tip)
        seed_bar = Bar(margin=0)
        self.seed = Settings(studio, "", Project, ["seed"], bar=seed_bar)
        seed_bar.setFixedSize(self.seed.controls["seed"].parentWidget().sizeHint())
        self.new_seed = button(
            tr("New seed"),
            tr("Draw a new seed, for another run."),
            self._draw_seed,
            "dice-5-outline",
        )
        groups: list[list[QWidget]] = [
            [*self.switches.values()],
            [*self.buttons.values()],
            [self.speed, self.speed_text],
            [self.timeline, clock],
            [seed_bar, self.new_seed],
        ]
        for group in groups:
            line.addSpacing(0 if group is groups[0] else 10)
            for widget in group:
                line.addWidget(widget, stretch.get(widget, int(widget is self.timeline)))
        line.addSpacing(6)
        self._extras: list[QWidget] = [*self.switches.values(), seed_bar, self.new_seed]
        studio.changed.connect(self._on_changed)
        studio.advanced.connect(self._on_advanced)
        self._on_changed()
        self._on_advanced()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.speed_text.setVisible(self.width() > 1150)  # the clock needs the room more

    def add_action(self, action: QAction, symbol: str) -> None:
        """A button at the far end, for a menu entry that has a key."""
        action.setIcon(icon(symbol))
        action.setIconVisibleInMenu(False)
        action.setData(action.shortcut())
        name_action(action, action.text())
        self._line.addWidget(self._button(action))

    def keep_to_essentials(self) -> None:
        """Large type leaves no room for the workspaces and the seed."""
        for widget in self._extras:
            widget.hide()

    def _switch(self, family: Family) -> QToolButton:
        def switch() -> None:
            project, key = self._studio.project, self._latest.get(family.key, family.key)
            self._speeds[project.workspace] = project.layout.speed  # ticks are not epochs
            layout = project.layout.replace(speed=self._speeds.get(key, Layout().speed))
            self._studio.document.show(project.replace(workspace=key, layout=layout))

        title, colours = family.title.translated(), theme()
        widget = button(title, tr("Go to the {name} workspace.", name=family.title), switch)
        widget.setCheckable(True)
        widget.setStyleSheet(
            f"QToolButton {{ border: 1px solid transparent; border-radius: 5px; padding: 5px 3px }}"
            f"QToolButton:hover, QToolButton:focus {{ border-color: {colours.accent} }}"
            f"QToolButton:checked {{ background: {colours.paper}; color: {colours.accent};"
            f" border-color: {colours.line} }}"
        )
        widget.setFont(font(bold=True))
        return widget

    def _button(self, action: QAction) -> QToolButton:
        widget = QToolButton(autoRaise=True)
        widget.setIconSize(QSize(22, 22) * theme().scale)
        widget.setDefaultAction(action)
        widget.setAccessibleName(action.text())
        return widget

    def _style_run_button(self, widget: QToolButton) -> None:
        widget.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        widget.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        widget.setFont(font(1.1, bold=True))
        widest = max(map(widget.fontMetrics().horizontalAdvance, (tr("Run"), tr("Pause"))))
        widget.setFixedWidth(widest + round(50 * theme().scale))
        widget.setStyleSheet(
            f"QToolButton {{ background: {theme().accent}; color: white; border-radius: 5px;"
            " padding: 4px 6px; border: 1px solid transparent }"
            f"QToolButton:hover, QToolButton:focus {{ border-color: {theme().ink} }}"
        )

    def _draw_seed(self) -> None:
        seed = secrets.randbelow(100_000)
        self._studio.edit(SEED.label, lambda p: p.with_setup(p.setup.following_seed(), seed=seed))

    def _on_changed(self) -> None:
        project = self._studio.project
        workspace, speed = workspaces()[project.workspace], project.layout.speed
        checked = FAMILIES[project.workspace].switch
        self._latest[checked] = project.workspace
        for key, switch in self.switches.items():
            switch.setChecked(key == checked)
        for name, text in (("step", workspace.step), ("round", workspace.round)):
            name_action(self._actions[name], text.translated())
        self.speed.blockSignals(True)
        self.speed.setValue(sum(speed is None or s < speed for s in SPEEDS if s is not None))
        self.speed.blockSignals(False)
        self.speed_text.setText(
            (workspace.speed(speed) if speed else Message("fastest")).translated()
        )

    def _on_advanced(self) -> None:
        snapshot, running = self._studio.snapshot, self._studio.playback.running
        if running != self._running:
            self._running, action = running, self._actions["run"]
            name_action(action, tr("Pause") if running else tr("Run"))
            action.setIcon(icon("pause" if running else "play", "white"))
        if snapshot:
            self.clock.setText(snapshot.clock.translated())
            self.timeline.show_run(snapshot.position, snapshot.span, snapshot.marks)


def name_action(action: QAction, text: str) -> None:
    keys = action.data().toString(action.data().SequenceFormat.NativeText)
    action.setText(text)
    action.setToolTip(f"{text} ({keys})")
