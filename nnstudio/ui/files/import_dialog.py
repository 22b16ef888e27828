"""Shows what was understood of a file, and lets the user correct it before it is imported."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from textwrap import shorten
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QKeyEvent, QPalette
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QPlainTextEdit,
    QRadioButton,
    QStackedWidget,
    QVBoxLayout,
    QWidget,
)

from nnstudio.core.compression import picture_of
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
from nnstudio.project.layout import Layout
from nnstudio.ui.files.import_bars import BlockBar, GapBar, GridBar, TargetBar
from nnstudio.ui.files.previews import PatternPreview, SheetPreview
from nnstudio.ui.studio import Studio
from nnstudio.ui.task import BackgroundTask
from nnstudio.ui.theme import font, theme
from nnstudio.ui.widgets.controls import Bar, described, label, row
from nnstudio.ui.widgets.dialog import Dialog
from nnstudio.ui.widgets.picture_row import Captioned, PictureRow
from nnstudio.ui.workspace import workspaces

_KINDS = {
    Kind.MATRIX: (Message("Weight matrix"), Message("Row i holds the weights into neuron i.")),
    Kind.PATTERNS: (Message("Patterns"), Message("Pictures for the network to remember.")),
    Kind.DATASET: (Message("Data set"), Message("Inputs and targets to learn from.")),
    Kind.SERIES: (Message("Series"), Message("Values in order of time, to be predicted.")),
    Kind.PICTURE: (Message("Picture"), Message("A picture to compress, cut into blocks.")),
    Kind.TEST: (Message("Test part"), Message("Rows to test on, with the columns of your data.")),
    Kind.ROWS: (Message("Rows to answer"), Message("Answer the rows of a file.")),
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
_CODE_PAGES = {
    "cp1250": Message("Central European"),
    "cp1251": Message("Cyrillic"),
    "cp1252": Message("Western European"),
}
_USUAL_CODE_PAGES = {"pl": "cp1250", "ru": "cp1251"}
_AFRESH: dict[str, Any] = dict.fromkeys(("roles", "target", "classes", "missing", "place"))


def _usual_code_page() -> str | None:
    """A few words are too little to tell the code page by, so the window's language does."""
    header = ""  # gettext translates this into the catalogue's description of itself
    language = re.search(r"^Language: (\w+)", Message(header).translated(), re.MULTILINE)
    return _USUAL_CODE_PAGES.get(language[1]) if language else None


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
        self._picture = described(PictureRow(), tr("Preview"), tr("The picture, as it was read."))
        self._blocks = BlockBar()
        self._blocks.chosen.connect(lambda block, grey: self._answer(block=block, grey=grey))
        self._pages = QStackedWidget()
        for page in (self._lines, self._table, self._patterns, self._picture):
            self._pages.addWidget(page)
        self.status = label(wrap=True)
        self.status.setFont(font(1.1))
        self.status.setMinimumHeight(2 * self.status.fontMetrics().lineSpacing() + 6)
        self.comments = label(muted=True, wrap=True)
        self.target, self._gaps, self._grid = TargetBar(), GapBar(), GridBar()
        self.target.column_chosen.connect(self._choose_target)
        self._table.horizontalHeader().sectionClicked.connect(self._choose_target)
        self.target.classes_chosen.connect(lambda classes: self._answer(classes=classes))
        self._gaps.missing_chosen.connect(lambda missing: self._answer(missing=missing))
        self._gaps.left_out.connect(lambda columns: self._choose_role(columns[0], Role.IGNORE))
        self._grid.grid_chosen.connect(lambda grid: self._answer(grid=grid))
        self._controls = [self._kind_bar(), self._reading_bar()]
        for bar in self._controls:
            bar.setEnabled(False)
        layout = QVBoxLayout(self)
        layout.addWidget(self._controls[0])
        for part in (self.target, self._grid, self._blocks, self._gaps, self.comments):
            layout.addWidget(part)
            part.hide()
        layout.addWidget(self._pages, 1)
        layout.addWidget(self._controls[1])
        layout.addWidget(self.status)
        layout.addWidget(self._buttons())
        self.resize(round(880 * theme().scale), 600)

        self._task = BackgroundTask(self, interval=5)
        self._task.finished.connect(self._show)
        self._task.refused.connect(lambda message: self._say(message, error=True))
        self._decode(read, _usual_code_page())

    @property
    def busy(self) -> bool:
        return self._task.busy

    def keyPressEvent(self, event: QKeyEvent) -> None:
        # Enter confirms a side of the grid, and the new pictures are still to be seen.
        entered = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if not (entered and self.focusWidget() in (*self._grid.sides, self._blocks.side)):
            super().keyPressEvent(event)

    def done(self, result: int) -> None:
        self._task.cancel()
        super().done(result)
        if result == QDialog.DialogCode.Accepted:
            take_result(self._preview, self._studio, self._window)

    def _kind_bar(self) -> Bar:
        bar = Bar(margin=2)
        bar.add(label(tr("Import as"), bold=True))
        self._kinds = {}
        for kind, (title, tip) in _KINDS.items():
            text = title.translated()
            self._kinds[kind] = button = described(QRadioButton(text), text, tip.translated())
            button.clicked.connect(lambda _, kind=kind: self._choose(kind=kind, **_AFRESH))
            bar.add(button)
        for kind in (Kind.TEST, Kind.ROWS, Kind.PICTURE):
            self._kinds[kind].hide()
        about = tr("The layer that gets these weights.")
        self._place = described(QComboBox(placeholderText=tr("Choose a layer")), tr("Layer"), about)
        self._place.setMinimumContentsLength(len(self._place.placeholderText()))
        self._place.activated.connect(lambda _: self._answer(place=self._place.currentData()))
        bar.add(self._place)
        self._place.hide()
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
        pages = {page: name.translated() for page, name in _CODE_PAGES.items()}
        add("encoding", tr("Encoding"), tr("Change this if the names look garbled."), pages)
        for field in ("part", "encoding"):
            self._settings[field][0].hide()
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
        self._choices = replace(self._choices, **changes)
        sources = self._sources
        self._decode(lambda: sources, None)

    def _answer(self, **changes: Any) -> None:
        """An answer is about the kind on screen, which therefore stays."""
        self._choose(kind=self._preview.kind, **changes)

    def _decode(self, read: Callable[[], list[Source]], code_page: str | None) -> None:
        choices, project = self._choices, self._studio.project

        def work() -> tuple[list[Source], ImportPreview]:
            sources = [source.in_code_page(code_page) for source in read()]
            return sources, understand(sources, choices, importers(project))

        self._work(work)

    def _choose_reading(self, field: str, value: Any) -> None:
        if field == "encoding":
            sources = self._sources
            self._choices = replace(self._choices, **_AFRESH)
            self._decode(lambda: sources, value)
        else:
            reading = replace(self._choices.reading, **{field: value})
            self._choose(reading=reading, grid=None, **_AFRESH)

    def _choose_target(self, column: int) -> None:
        if self.target.isVisible():
            self._answer(target=column, classes=None)

    def _choose_role(self, column: int, role: Role) -> None:
        roles = list(self._preview.roles)
        if self.busy and self._choices.roles and self._choices.target is None:
            roles = list(self._choices.roles)  # the last choice is not yet on screen
        roles[column] = role
        self._answer(roles=tuple(roles), target=None, classes=None)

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
        elif preview.kind == Kind.PICTURE and preview.result is not None:
            self._picture.show_pictures([Captioned(picture_of(preview.result))])
            self._pages.setCurrentWidget(self._picture)
        elif preview.sheet:
            roles = _ROLES.get(preview.kind, {}).items()
            offered = {
                role: name for role, name in roles if preview.predicts or role != Role.TARGET
            }
            self._table.show_sheet(preview.sheet, preview.roles, offered)
            self._pages.setCurrentWidget(self._table)
            if isinstance(preview.problem, FaultyCell):
                self._table.reveal(preview.problem.row, preview.problem.column)
            elif isinstance(preview.problem, Ambiguous) and preview.problem.cell:
                self._table.reveal_column(preview.problem.cell[1])  # the roles stay in sight
            elif preview.targets and self._choices.roles is None:
                self._table.reveal_column(preview.targets[-1])
        else:
            lines = part.lines[:_SHOWN_LINES] if isinstance(part, Text) else []
            self._lines.setPlainText("\n".join(line[:300] for line in lines))
            self._pages.setCurrentWidget(self._lines)
        if preview.problem:
            self._say(preview.problem.message, error=True)
            if isinstance(preview.problem, Ambiguous):
                self._answering(preview.problem.setting).setFocus()
        else:
            self._say(preview.summary)
            self._import.setEnabled(True)
            if first_time:
                self._import.setFocus()

    def _answering(self, setting: str) -> QWidget:
        """The control that answers a question. For gaps it is the table: focus would choose."""
        controls: dict[str, QWidget] = {
            "target": self.target.column,
            "values": self.target.column,
            "missing": self._table,
            "grid": self._grid.offered,
        }
        return controls.get(setting) or self._settings[setting][1]

    def _show_controls(self, part: object) -> None:
        preview = self._preview
        for bar in self._controls:
            bar.setEnabled(True)
        only_patterns = isinstance(part, Bitmap) or len(self._sources) > 1
        for kind, button in self._kinds.items():
            button.setVisible(kind in preview.kinds)
            button.setEnabled(kind == Kind.PATTERNS or not only_patterns)
        one_image = isinstance(part, Bitmap) and len(self._sources) == 1
        self._kinds[Kind.PICTURE].setVisible(one_image and Kind.PICTURE in preview.kinds)
        self._kinds[Kind.PICTURE].setEnabled(one_image)
        self._blocks.show_preview(preview)
        if preview.kind:
            self._kinds[preview.kind].setChecked(True)
        for field in ("separator", "decimal", "header"):
            self._settings[field][0].setVisible(isinstance(part, Text))
        holder, box = self._settings["encoding"]
        holder.setVisible(self._sources[0].code_page is not None)
        box.setCurrentIndex(box.findData(self._sources[0].code_page))
        self._place.setVisible(len(preview.places) > 1)
        self._place.clear()
        for place, name in preview.places.items():
            self._place.addItem(name.translated(), place)
        self._place.setCurrentIndex(self._place.findData(self._choices.place))
        self.target.show_preview(preview)
        self._gaps.show_preview(preview, self._choices)
        self._grid.show_preview(preview)
        comments = " ".join(preview.sheet.comments) if preview.sheet else ""
        self.comments.setVisible(bool(comments))
        self.comments.setText(
            tr("The file says: “{text}”", text=shorten(comments, 220, placeholder=" …"))
        )


def take_result(preview: ImportPreview, studio: Studio, window: QWidget) -> None:
    if (result := preview.result) is not None:
        if preview.family != studio.project.workspace:  # ticks are not epochs
            studio.arrange(speed=Layout().speed)
        workspaces()[preview.family].take[type(result)](studio, result, window)
