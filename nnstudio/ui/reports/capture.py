"""A view as it is now, made into an item for the report."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import pairwise

import msgspec
import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QTableView, QWidget

from nnstudio.core.blocks import Content, Picture, Words, Working
from nnstudio.core.footprint import saved_bytes
from nnstudio.core.grids import MOST_COLUMNS, MOST_ROWS, denoised_rows, excerpt, figure
from nnstudio.core.messages import tr
from nnstudio.core.table import Table
from nnstudio.core.words import declared_facts, verdict_words
from nnstudio.files.html_document import TALLEST, WIDTH
from nnstudio.project.layout import Layout
from nnstudio.project.project import Project
from nnstudio.project.report import Entry
from nnstudio.project.scene import Scene
from nnstudio.runtime.player import Snapshot
from nnstudio.teaching.description import changes, describe
from nnstudio.ui.experiment import ExperimentStudy
from nnstudio.ui.files.pictures import png
from nnstudio.ui.study import Study
from nnstudio.ui.theme import theme
from nnstudio.ui.view import Place, View
from nnstudio.ui.widgets.controls import Widget
from nnstudio.ui.widgets.worked_text import WorkedText

_ALL_SCENES = 128_000_000  # bytes
_LISTED_CHANGES = 12
_SHORT_TABLE = 24  # rows
_STRIP = 280  # the height of a plot against time


@dataclass(frozen=True)
class Capture:
    """The parts that a view can give a report. `usual` names those that suit it."""

    bare: Entry
    picture: Content  # or the worked text
    numbers: tuple[Content, ...]
    caption: tuple[Words, ...]  # which a picture holds already
    usual: frozenset[str]

    def entry(self, parts: Collection[str] | None = None) -> Entry:
        parts = self.usual if parts is None else parts
        content = (self.picture,) * ("picture" in parts) + self.numbers * ("numbers" in parts)
        if not any(isinstance(part, Picture) for part in content):
            content += self.caption
        verdict = self.bare.verdict if "verdict" in parts else None
        return self.bare.replace(content=content, verdict=verdict)


def item_title(view: View) -> str:
    return view.name if isinstance(view, ExperimentStudy) else view.title.translated()


def capture(view: View, snapshot: Snapshot) -> Capture:
    canvas, table = view.canvas, view.printed_table()
    rows = 0 if table is None else len(table.rows)
    numbers = excerpt(_rounded(table)) if table is not None and rows else ()
    picture: Content
    if paragraphs := [p for text in _visible(canvas, WorkedText) for p in text.paragraphs]:
        picture = Working(tuple(paragraphs))
    else:
        with _at_page_size(view):
            picture = Picture(np.frombuffer(png(canvas), np.uint8), canvas.width(), canvas.height())
    # A table on screen may be scrolled, so all its numbers serve better than its picture.
    area = sum(each.width() * each.height() for each in _visible(canvas, QTableView))
    whole = len(numbers) == 1  # a cut one comes with a note
    only_table = whole and area > 0.6 * canvas.width() * canvas.height()
    short = table is not None and table.headers and 1 < rows <= _SHORT_TABLE
    untrained = snapshot.project.setup.trains and not snapshot.position
    suits = {
        "picture": not only_table,
        "numbers": only_table or (short and view.place == Place.MAIN),
        "verdict": view.follows_run and view.place != Place.EXPLAIN and not untrained,
    }
    usual = frozenset(part for part, suited in suits.items() if suited)
    return Capture(_bare_entry(view, snapshot), picture, numbers, _caption(view), usual)


@contextmanager
def _at_page_size(view: View) -> Iterator[None]:
    """So that a picture's type is printed at its own size, whatever the shape of the pane."""
    earlier, scale = view.size(), theme().scale
    height = _STRIP if view.place == Place.LOWER else TALLEST
    for _ in range(2):  # at the new width, the bar above the canvas may wrap otherwise
        bar = view.height() - view.canvas.height()
        view.resize(round(WIDTH * scale), round(height * scale) + bar)
    try:
        yield
    finally:
        view.resize(earlier)


def _caption(view: View) -> tuple[Words, ...]:
    """A canvas's sentences are in the labels that wrap; its legends are rich text."""
    labels = [view.caption] if isinstance(view, Study) else _visible(view.canvas, QLabel)
    plain = (each for each in labels if each.textFormat() == Qt.TextFormat.PlainText)
    return tuple(Words(each.text()) for each in plain if each.wordWrap() and each.text())


def _rounded(table: Table) -> Table:
    """Computed numbers get four digits; large ones keep two decimals, to tell times apart."""

    def text(value: object) -> str:
        whole = len(f"{abs(value):.0f}") if isinstance(value, float) and abs(value) < 1e6 else 0
        return figure(value, max(4, whole + 2))

    rows = list(table.rows)
    shown = denoised_rows(row[:MOST_COLUMNS] for row in rows[:MOST_ROWS])
    rows[:MOST_ROWS] = [
        [*map(text, part), *row[MOST_COLUMNS:]] for part, row in zip(shown, rows, strict=False)
    ]
    return Table(table.headers, rows)


def _visible(canvas: QWidget, kind: type[Widget]) -> list[Widget]:
    widgets = [canvas, *canvas.findChildren(kind)]
    return [widget for widget in widgets if isinstance(widget, kind) and widget.isVisible()]


def _bare_entry(view: View, snapshot: Snapshot) -> Entry:
    project = snapshot.project if view.follows_run else view.studio.project
    entry = run_entry(item_title(view), project, snapshot)
    if isinstance(view, ExperimentStudy):
        entry = entry.replace(description=view.description(project))
    facts, options = list(entry.circumstances) * view.follows_run, {}
    if view.options is not None:
        facts += declared_facts(view.options)
        options = msgspec.json.decode(msgspec.json.encode(view.options))  # as a file holds them
    layout = Layout(front=(view.key,), options={view.key: options})
    scene = Scene(project.setup, project.seed, layout).at(snapshot.run)
    counted: set[int] = set()
    saved_bytes(view.studio.project.setup, counted)  # which the file holds anyway
    scenes = (scene, *(each.scene for each in view.studio.project.report.entries))
    kept = saved_bytes(scenes, counted) <= _ALL_SCENES
    return entry.replace(circumstances=tuple(facts), scene=scene if kept else None)


def run_entry(title: str, project: Project, snapshot: Snapshot) -> Entry:
    """The verdict, and what repeats the run up to this moment."""
    verdict = snapshot.verdict
    return Entry(
        title,
        verdict=verdict_words(verdict) if verdict and verdict.name != "pending" else None,
        circumstances=((tr("Moment"), snapshot.clock.translated()), *_changes(snapshot)),
        seed=project.seed,
        description=describe(project.setup, project.seed),
    )


def _changes(snapshot: Snapshot) -> list[tuple[str, str]]:
    """The edits made on the way, without which the settings would not repeat the run."""
    made = snapshot.run.changes()
    stops = [*range(min(len(made), _LISTED_CHANGES)), len(made)]
    facts = []
    for first, last in pairwise(stops):
        moment, before, _ = made[first]
        name = tr("Changed at {moment}", moment=moment)
        if last > first + 1:
            name = tr("Changed several times from {moment}", moment=moment)
        facts.append((name, changes(before, made[last - 1][2], snapshot.project.seed)))
    return facts
