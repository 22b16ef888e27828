"""Shows what was understood of a file, and lets the user correct it before it is imported."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QKeyEvent, QPalette
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QPlainTextEdit,
    QRadioButton,
    QSpinBox,
    QStackedWidget,
    QVBoxLayout,
    QWidget,
)

from nnstudio.core.limits import MAX_NEURONS
from nnstudio.core.messages import Message, tr
from nnstudio.files.delimited import Text
from nnstudio.files.imports import Choices, ImportPreview, understand
from nnstudio.files.kinds import Kind
from nnstudio.files.patterns import PatternSet
from nnstudio.files.pictures import Bitmap
from nnstudio.files.roles import Role
from nnstudio.files.sheet import Ambiguous, FaultyCell
from nnstudio.files.source import Source
from nnstudio.project.importers import importers
from nnstudio.ui.files.previews import PatternPreview, SheetPreview
from nnstudio.ui.studio import Studio
from nnstudio.ui.task import BackgroundTask
from nnstudio.ui.theme import font, theme
from nnstudio.ui.widgets.controls import Bar, described, label, row
from nnstudio.ui.widgets.dialog import Dialog
from nnstudio.ui.workspace import workspaces

_KINDS = {
    Kind.MATRIX: (Message("Weight matrix"), Message("Row i holds the weights into neuron i.")),
    Kind.PATTERNS: (Message("Patterns"), Message("Pictures for the network to remember.")),
    Kind.DATASET: (Message("Data set"), Message("Inputs and targets to learn from.")),
    Kind.SERIES: (Message("Series"), Message("Values in order of time, to be predicted.")),
}
_UNUSED = {Role.IGNORE: Message("Not used")}
_ROLES: dict[Kind | None, dict[Role, Message]] = {
    Kind.MATRIX: {Role.INPUT: Message("Weights"), **_UNUSED},
    Kind.DATASET: {
        Role.INPUT: Message("Input"),
        Role.TARGET: Message("Target"),
        Role.CLASS: Message("Class"),
        **_UNUSED,
    },
    Kind.SERIES: {
        Role.TARGET: Message("Values"),
        Role.INDEX: Message("Time"),
        Role.INPUT: Message("Input"),
        **_UNUSED,
    },
}
_SHOWN_LINES = 300


class ImportDialog(Dialog):
    def __init__(
        self,
        window: QWidget,
        studio: Studio,
        name: str,
        read: Callable[[], list[Source]],
        kind: Kind | None = None,
    ) -> None:
        """`read` runs on another thread."""
        super().__init__(window, tr("Import {name}", name=name))
        self._window, self._studio = window, studio
        self._sources: list[Source] = []
        self._choices, self._preview = Choices(kind=kind), ImportPreview()
        self._table = described(SheetPreview(), tr("Table"), tr("The table, as it was understood."))
        self._table.role_chosen.connect(self._choose_role)
        self._patterns = described(
            PatternPreview(), tr("Pictures"), tr("The patterns on the grid.")
        )
        self._lines = described(
            QPlainTextEdit(readOnly=True), tr("Text"), tr("The file, as it is.")
        )
        self._lines.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self._lines.setStyleSheet("font-family: monospace")
        self._pages = QStackedWidget()
        for page in (self._lines, self._table, self._patterns):
            self._pages.addWidget(page)
        self.status = label(wrap=True)
        self.status.setFont(font(1.1))
        self.status.setMinimumHeight(2 * self.status.fontMetrics().lineSpacing() + 6)
        self._controls = [self._kind_bar(), self._reading_bar()]
        layout = QVBoxLayout(self)
        for bar in self._controls:
            bar.setEnabled(False)
            layout.addWidget(bar)
        layout.addWidget(self._pages, 1)
        layout.addWidget(self.status)
        layout.addWidget(self._buttons())
        self.resize(round(880 * theme().scale), 560)

        self._task = BackgroundTask(self, interval=5)
        self._task.finished.connect(self._show)
        self._task.refused.connect(lambda message: self._say(message, error=True))
        choices, project = self._choices, studio.project
        self._work(lambda: (sources := read(), understand(sources, choices, importers(project))))

    @property
    def busy(self) -> bool:
        return self._task.busy

    def keyPressEvent(self, event: QKeyEvent) -> None:
        # Enter confirms a side of the grid, and the new pictures are still to be seen.
        entered = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if not (entered and self.focusWidget() in self._sides):
            super().keyPressEvent(event)

    def done(self, result: int) -> None:
        self._task.cancel()
        super().done(result)
        if result == QDialog.DialogCode.Accepted:
            self._take()

    def _kind_bar(self) -> Bar:
        bar = Bar(margin=2)
        bar.add(label(tr("Import as"), bold=True))
        self._kinds = {}
        for kind, (title, tip) in _KINDS.items():
            text = title.translated()
            self._kinds[kind] = button = described(QRadioButton(text), text, tip.translated())
            button.clicked.connect(lambda _, kind=kind: self._choose(kind=kind, roles=None))
            bar.add(button)
        self._sides = [
            described(QSpinBox(minimum=1, maximum=MAX_NEURONS), name, tr("Of the patterns' grid."))
            for name in (tr("Rows"), tr("Columns"))
        ]
        for side, box in enumerate(self._sides):
            box.setKeyboardTracking(False)
            box.valueChanged.connect(lambda length, side=side: self._choose_side(side, length))
        grid = label(tr("Grid"), bold=True)
        grid.setIndent(24)
        self._grid = row(grid, self._sides[0], label("×"), self._sides[1])
        bar.add(self._grid)
        self._grid.hide()
        return bar

    def _reading_bar(self) -> Bar:
        bar = Bar(margin=2)
        self._settings: dict[str, tuple[QWidget, QComboBox]] = {}

        def add(field: str, title: str, tip: str, options: Mapping[Any, str]) -> None:
            box = described(QComboBox(), title, tip)
            box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
            for value, text in options.items():
                box.addItem(text, value)
            box.activated.connect(lambda _: self._choose_reading(field, box.currentData()))
            self._settings[field] = row(label(title), box), box
            bar.add(self._settings[field][0])

        found = {None: tr("Automatic")}
        separators = {
            "\t": tr("Tab"),
            ";": tr("Semicolon"),
            ",": tr("Comma"),
            "|": tr("Bar"),
            " ": tr("Spaces"),
        }
        add("part", tr("Sheet or variable"), tr("The file holds several tables."), {})
        add("separator", tr("Separator"), tr("What stands between cells."), found | separators)
        marks = {".": tr("Point (0.5)"), ",": tr("Comma (0,5)")}
        add("decimal", tr("Decimal mark"), tr("What stands before the decimals."), found | marks)
        headers = {True: tr("In the first row"), False: tr("None")}
        add("header", tr("Column names"), tr("Whether the table has a header."), found | headers)
        self._settings["part"][0].hide()
        return bar

    def _buttons(self) -> QDialogButtonBox:
        buttons, role = QDialogButtonBox(), QDialogButtonBox.ButtonRole
        self._import = buttons.addButton(tr("Import"), role.AcceptRole)
        described(self._import, tr("Import"), tr("Bring this into the project. It can be undone."))
        self._import.setDefault(True)
        cancel = buttons.addButton(tr("Cancel"), role.RejectRole)
        described(cancel, tr("Cancel"), tr("Leave the project as it is.")).setAutoDefault(False)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        return buttons

    def _choose(self, **changes: Any) -> None:
        self._choices = choices = replace(self._choices, **changes)
        sources, project = self._sources, self._studio.project
        self._work(lambda: (sources, understand(sources, choices, importers(project))))

    def _choose_reading(self, field: str, value: Any) -> None:
        self._choose(
            reading=replace(self._choices.reading, **{field: value}), roles=None, grid=None
        )

    def _choose_role(self, column: int, role: Role) -> None:
        roles = list(self._choices.roles or self._preview.roles)
        roles[column] = role
        self._choose(kind=self._preview.kind, roles=tuple(roles))

    def _choose_side(self, side: int, length: int) -> None:
        grid = [box.value() for box in self._sides]
        size = self._preview.pixels
        stacking = grid[1] == size and (side == 1 or length != 1) and size <= 32
        if size and size % length == 0 and not stacking:  # the other side follows
            grid[1 - side] = size // length
        self._choose(kind=Kind.PATTERNS, grid=tuple(grid))

    def _work(self, work: Callable[[], tuple[list[Source], ImportPreview]]) -> None:
        self._import.setEnabled(False)
        self._say(Message("Reading…"))
        self._task.call(work)

    def _say(self, message: Message, error: bool = False) -> None:
        palette = self.status.palette()
        palette.setColor(
            QPalette.ColorRole.WindowText, QColor(theme().error if error else theme().ink)
        )
        self.status.setPalette(palette)
        self.status.setText(message.translated())

    def _show(self, understood: tuple[list[Source], ImportPreview]) -> None:
        first_time = not self._sources
        self._sources, self._preview = understood
        preview, parts = self._preview, self._sources[0].parts
        if first_time and len(parts) > 1:  # the preview shows which, so it may start with the first
            holder, box = self._settings["part"]
            for name in parts:
                box.addItem(name[:40] or "1", name)
            holder.show()
            self._choose_reading("part", next(iter(parts)))
            return
        part = parts.get(self._choices.reading.part or "") or next(iter(parts.values()), None)
        self._show_controls(part)
        if isinstance(preview.result, PatternSet):
            self._patterns.show_patterns(preview.result)
            self._pages.setCurrentWidget(self._patterns)
        elif preview.sheet:
            self._table.show_sheet(preview.sheet, preview.roles, _ROLES.get(preview.kind, {}))
            self._pages.setCurrentWidget(self._table)
            if isinstance(preview.problem, FaultyCell):
                self._table.reveal(preview.problem.row, preview.problem.column)
        else:
            lines = part.lines[:_SHOWN_LINES] if isinstance(part, Text) else []
            self._lines.setPlainText("\n".join(line[:300] for line in lines))
            self._pages.setCurrentWidget(self._lines)
        if preview.problem:
            self._say(preview.problem.message, error=True)
            if isinstance(preview.problem, Ambiguous):
                self._settings[preview.problem.setting][1].setFocus()
        else:
            self._say(preview.summary)
            self._import.setEnabled(True)
            if first_time:
                self._import.setFocus()

    def _show_controls(self, part: object) -> None:
        preview = self._preview
        for bar in self._controls:
            bar.setEnabled(True)
        only_patterns = isinstance(part, Bitmap) or len(self._sources) > 1
        for kind, button in self._kinds.items():
            button.setEnabled(kind == Kind.PATTERNS or not only_patterns)
        if preview.kind:
            self._kinds[preview.kind].setChecked(True)
        for field in ("separator", "decimal", "header"):
            self._settings[field][0].setVisible(isinstance(part, Text))
        self._grid.setVisible(preview.kind == Kind.PATTERNS and preview.grid is not None)
        for box, length in zip(self._sides, preview.grid or (), strict=False):
            box.blockSignals(True)
            box.setValue(length)
            box.blockSignals(False)

    def _take(self) -> None:
        if (result := self._preview.result) is not None:
            workspaces()[self._preview.family].take[type(result)](
                self._studio, result, self._window
            )
