"""The base of every panel: editors, plots and Explain."""

import sys
import time
from collections.abc import Callable, Hashable
from enum import Enum, auto
from typing import Any, ClassVar, Self

import msgspec
from PySide6.QtCore import QEvent, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QStackedLayout, QVBoxLayout, QWidget

from nnstudio.core.blocks import Content, Description
from nnstudio.core.messages import InputError, Message
from nnstudio.core.table import Table
from nnstudio.core.values import Value
from nnstudio.project.project import Project
from nnstudio.runtime.player import Snapshot
from nnstudio.ui.printing import printed_content, printed_notes
from nnstudio.ui.studio import Studio
from nnstudio.ui.task import BackgroundTask
from nnstudio.ui.theme import control_font
from nnstudio.ui.turns import take_turn
from nnstudio.ui.widgets.controls import Bar, Widget, described, label, polish
from nnstudio.ui.widgets.form import Form


class Place(Enum):
    EDITOR = auto()
    EXPLAIN = auto()
    MAIN = auto()
    LOWER = auto()


class View(QWidget):
    """Built when first shown, and called only while it is visible and has no obstacle."""

    key: ClassVar[str]  # unique in the application; projects save it
    title: ClassVar[Message]
    help: ClassVar[Message]
    place: ClassVar[Place] = Place.MAIN
    # The key of a view that it takes turns with, under that one's tab and menu entry.
    shares_tab: ClassVar[str] = ""
    needs_height: ClassVar[bool] = False  # see `tall`
    # A Value whose declared parameters make a form above the canvas, saved with the project.
    Options: ClassVar[type[Value] | None] = None
    interval: ClassVar[float] = 0.0  # the least seconds between drawings of a running simulation
    # Whether it works ahead of the run, and so is covered while the class predicts.
    shows_outcome: ClassVar[bool] = False
    # Whether even its picture of the start tells the end, so that a lesson's question covers it.
    hints_outcome: ClassVar[bool] = False
    # Whether a report that is made without a window has it even from behind another tab.
    always_reported: ClassVar[bool] = False
    # The options that a report states, because neither the figure nor its notes show them.
    reported_options: ClassVar[tuple[str, ...]] = ()
    # Whether its figure usually takes half a page's width, to stand beside another.
    small_figure: ClassVar[bool] = False

    tall_changed = Signal()  # for a cause that is not in the project

    def __init__(self, studio: Studio) -> None:
        super().__init__()
        self.studio = studio
        self._workspace = studio.project.workspace
        self.options: Any = self._saved_options()
        self.bar = Bar()  # above the canvas: `self.bar.add(widget)`
        self.bar.setFont(control_font())
        self.begin_bar()
        self.form = Form(self.Options, bar=self.bar) if self.Options else None
        if self.form:
            self.form.edited.connect(self._on_option)
        self.canvas = self.build()
        self.reason = label(muted=True, wrap=True)
        self.reason.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.reason.setMargin(20)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(self.bar)
        self._pages = QStackedLayout()
        column.addLayout(self._pages, 1)
        self._pages.addWidget(self.canvas)
        self._pages.addWidget(self.reason)
        self.setAccessibleName(self.title.translated())
        polish(self)

        self._refreshed: Project | None = None
        self._drawn_at = 0.0
        self._late = QTimer(self, singleShot=True)
        self._late.timeout.connect(self._on_advanced)
        studio.changed.connect(self._on_changed)
        studio.advanced.connect(self._on_advanced)
        studio.pointed.connect(self._on_pointed)

    @classmethod
    def offered(cls, project: Project) -> bool:
        """False for another network's view, which is then neither open nor in the menus."""
        return True

    @classmethod
    def tab(cls) -> str:
        return cls.shares_tab or cls.key

    def tall(self, project: Project) -> bool:
        """Whether, as the main view, it needs the lower pane's height too."""
        return self.needs_height

    def begin_bar(self) -> None:
        """Add what stands before the options."""

    def build(self) -> QWidget:
        """Make the canvas: the part that is exported as a picture."""
        raise NotImplementedError

    @classmethod
    def experiments(cls) -> dict[Message, dict[str, Any]]:
        """Its entries in the Experiments menu, each with the options that it sets."""
        return {}

    def suited_options(self, project: Project) -> dict[str, Any]:
        """What suits this project better than the defaults, until the user sets an option."""
        return {}

    def obstacle(self, project: Project) -> Message | None:
        """Why the view cannot apply, and what to change. It is shown in place of the canvas."""
        return None

    def refresh(self, project: Project) -> None:
        """The project, which includes this view's options, has changed."""

    def draw(self, snapshot: Snapshot) -> None:
        """Follow the run. Trust `snapshot.project`, which can be behind the edited one."""

    def point(self, target: Hashable) -> None:
        """Mark what the user points at in any view."""

    def suspend(self) -> None:
        """Hidden or obstructed: stop any work. `refresh` is called before it shows again."""

    def table(self) -> Table | None:
        """The numbers on show, for export."""
        return None

    def report_caption(self) -> str:
        """What is on show, in a sentence for a report. It gives no advice about the screen."""
        return self.title.translated()

    def report_notes(self) -> str:
        """Sentences under the caption: what was found, and how to read it."""
        return printed_notes(self.canvas)

    def report_description(self) -> Description | None:
        """The settings behind it, if they are not the project's."""
        return None

    def report_content(self, size: QSize) -> list[Content]:
        """Its figure, of about this size, its tables and its worked steps."""
        return printed_content(self, self.canvas, size)

    def adopt(self, original: Self) -> None:
        """As a copy in print colours, take what the project and the snapshot do not hold."""

    def printed_table(self) -> Table | None:
        """The same for a report, whose page holds fewer columns than a file."""
        return self.table()

    @property
    def busy(self) -> bool:
        """Whether the picture is still to change without anyone's doing."""
        return self._late.isActive() or any(task.busy for task in self.findChildren(BackgroundTask))

    @property
    def showing(self) -> bool:
        return self._on_screen() and self._refreshed is not None

    @property
    def follows_run(self) -> bool:
        """Otherwise it shows the project as it is now, whatever the run has reached."""
        return type(self).draw is not View.draw

    def titled(self, widget: Widget) -> Widget:
        """Give the main widget the view's own name and help."""
        return described(widget, self.title.translated(), self.help.translated())

    def load(self, what: Message, change: Callable[[Any], Any], run: bool = True) -> None:
        """Edit the setup, and take the live run to its beginning."""
        self.studio.playback.pause()
        if self.studio.edit_afresh(what, change, self) and run:
            self.studio.playback.run()

    def set_options(self, **changes: Any) -> None:
        saved = msgspec.to_builtins(self.options.replace(**changes))
        self.studio.arrange(options={**self.studio.project.layout.options, self.key: saved})

    def showEvent(self, event: QShowEvent) -> None:
        try:
            self._on_changed()
        except Exception as error:  # left to pass through Qt's tab switch, it can end the process
            sys.excepthook(type(error), error, error.__traceback__)

    def hideEvent(self, event: QHideEvent) -> None:
        self._refreshed = None
        self.suspend()

    def leaveEvent(self, event: QEvent) -> None:
        self.studio.point(None)

    def _on_screen(self) -> bool:
        """A view can hear of a change of workspace before the window has hidden it."""
        return self.isVisible() and self.studio.project.workspace == self._workspace

    def _saved_options(self) -> Any:
        if self.Options is None:
            return None
        project = self.studio.project
        if self.key not in project.layout.options:
            return self.Options(**self.suited_options(project))
        try:
            return msgspec.convert(project.layout.options[self.key], self.Options)
        except msgspec.ValidationError:  # how a plot was set up is not worth refusing a project
            return self.Options()

    def _on_option(self, name: str, value: Any, source: QWidget, _gesture: Hashable) -> None:
        try:
            self.set_options(**{name: value})
        except InputError as error:
            self.studio.complain(error.message, source)
            self._on_changed(again=True)

    def _on_changed(self, again: bool = False) -> None:
        project = self.studio.project
        if not self._on_screen() or (project is self._refreshed and not again):
            return
        self.options = self._saved_options()
        if self.form:
            self.form.show_value(self.options)
        obstacle = self.obstacle(project)
        self._pages.setCurrentIndex(1 if obstacle else 0)
        if obstacle:
            self.reason.setText(obstacle.translated())
            self._refreshed = None
            self.suspend()
            return
        fresh, self._refreshed = self._refreshed is None, project
        self.refresh(project)
        if fresh or self.Options:  # options take effect at once; other views await the snapshot
            self._drawn_at = 0.0
            self._on_advanced()
            self._on_pointed()

    def _on_advanced(self) -> None:
        snapshot = self.studio.snapshot
        if snapshot is None or not self.showing or self.obstacle(snapshot.project):
            return
        early = self._drawn_at + self.interval - time.perf_counter()
        if self.interval and self._drawn_at and snapshot.running and early <= 0:
            early = self._wait_to_draw()
        if early > 0 and snapshot.running:
            if not self._late.isActive():
                self._late.start(round(1000 * early) + 1)
            return
        self._late.stop()
        self._drawn_at = time.perf_counter()
        self.draw(snapshot)

    def _wait_to_draw(self) -> float:
        return take_turn()

    def _on_pointed(self) -> None:
        if self.showing:
            self.point(self.studio.target)
