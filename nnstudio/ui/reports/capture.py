"""A view as it is now, made into an item for the report."""

import re
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import pairwise

import msgspec
from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QWidget

from nnstudio.core.blocks import HALF_WIDTH, WIDTH, Content, Grid, Picture, Working
from nnstudio.core.footprint import saved_bytes
from nnstudio.core.grids import MOST_ROWS, WIDEST_TABLE, denoised_rows, excerpt, figure
from nnstudio.core.messages import Joined, tr
from nnstudio.core.table import Table
from nnstudio.core.words import declared_facts, verdict_words
from nnstudio.project.layout import Layout
from nnstudio.project.project import Project
from nnstudio.project.report import Entry
from nnstudio.project.scene import Scene
from nnstudio.runtime.player import Snapshot
from nnstudio.teaching.description import changes, describe
from nnstudio.ui.experiment import ExperimentStudy
from nnstudio.ui.studio import Studio
from nnstudio.ui.task import BackgroundTask, cancel_tasks
from nnstudio.ui.theme import LIGHT, font, palette_of, print_theme, theme
from nnstudio.ui.view import Place, View

_ALL_SCENES = 128_000_000  # bytes
_LISTED_CHANGES = 12
_SHORT_TABLE = 16  # rows, and columns
_HEIGHTS = {Place.LOWER: 250, Place.MAIN: 320}  # of a figure as wide as the page
_SMALL_HEIGHT = 270
_LONGEST_WAIT = 3.0  # seconds, for a copy of a view to draw


@dataclass(frozen=True)
class Capture:
    """The parts that a view can give a report. `usual` names those that suit it."""

    bare: Entry
    shown: tuple[Content, ...]
    numbers: tuple[Content, ...]
    usual: frozenset[str]

    @property
    def has_figure(self) -> bool:
        return any(isinstance(part, Picture) for part in self.shown)

    def entry(self, parts: Collection[str] | None = None) -> Entry:
        parts = self.usual if parts is None else parts
        content = self.shown * ("picture" in parts)
        if "numbers" in parts:  # in place of the view's own tables, which would repeat them
            content = (*(p for p in content if isinstance(p, Picture | Working)), *self.numbers)
        verdict = self.bare.verdict if "verdict" in parts else None
        sentences = re.split(r"(?<=\.) ", self.bare.notes)
        notes = " ".join(each for each in sentences if not verdict or each not in verdict.text)
        return self.bare.replace(content=content, verdict=verdict, notes=notes)


def item_title(view: View) -> str:
    return view.name if isinstance(view, ExperimentStudy) else view.title.translated()


def capture(view: View, snapshot: Snapshot, small: bool | None = None) -> Capture:
    table = view.printed_table()
    rows = 0 if table is None else len(table.rows)
    numbers = excerpt(_rounded(table)) if table is not None and rows else ()
    size = QSize(WIDTH, _HEIGHTS.get(view.place, 280))
    if view.small_figure if small is None else small:
        size = QSize(HALF_WIDTH, _SMALL_HEIGHT)
    with _in_print_colours(view) as printable:
        shown = tuple(printable.report_content(size))
    kinds = set(map(type, shown))
    own_table = type(view).printed_table is not View.printed_table
    short = table and table.headers and rows > 1 and max(rows, len(table.headers)) <= _SHORT_TABLE
    beside_figure = short and view.place == Place.MAIN and not view.small_figure
    untrained = snapshot.project.setup.trains and not snapshot.position
    suits = {
        "picture": bool(shown),
        "numbers": numbers and (own_table if Grid in kinds else not shown or beside_figure),
        "verdict": view.follows_run and view.place != Place.EXPLAIN and not untrained,
    }
    usual = frozenset(part for part, suited in suits.items() if suited)
    bare = _bare_entry(view, snapshot)
    caption = view.report_caption()
    notes = view.report_notes().removeprefix(caption.rstrip(".") + ".").strip()  # said once
    bare = bare.replace(caption=caption, notes=notes, headed=False)
    return Capture(bare, shown, numbers, usual)


@contextmanager
def _in_print_colours(view: View) -> Iterator[View]:
    """Widgets take their colours as they are built, so a dark or enlarged view is copied."""
    if theme() == LIGHT:
        yield view
        return
    with print_theme(), unseen(type(view), view.studio) as copy:
        copy.adopt(view)
        end, tasks = time.monotonic() + _LONGEST_WAIT, copy.findChildren(BackgroundTask)
        while any(task.busy for task in tasks) and time.monotonic() < end:
            for task in tasks:
                task.wait(0.01)
        yield copy


@contextmanager
def unseen(kind: type[View], studio: Studio) -> Iterator[View]:
    """A view that works as if it were on the screen."""
    holder = QWidget()
    holder.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    holder.setPalette(palette_of(theme()))
    holder.setFont(font())
    view = kind(studio)
    view.setParent(holder)
    view.setPalette(holder.palette())
    view.resize(WIDTH, 440)
    holder.show()
    try:
        yield view
    finally:
        holder.hide()
        cancel_tasks(view)
        holder.deleteLater()


def _rounded(table: Table) -> Table:
    """Computed numbers get four digits; large ones keep two decimals, to tell times apart."""

    def text(value: object) -> str:
        whole = len(f"{abs(value):.0f}") if isinstance(value, float) and abs(value) < 1e6 else 0
        return figure(value, max(4, whole + 2))

    rows = list(table.rows)
    shown = denoised_rows(row[:WIDEST_TABLE] for row in rows[:MOST_ROWS])
    rows[:MOST_ROWS] = [
        [*map(text, part), *row[WIDEST_TABLE:]] for part, row in zip(shown, rows, strict=False)
    ]
    return Table(table.headers, rows)


def _bare_entry(view: View, snapshot: Snapshot) -> Entry:
    project = snapshot.project if view.follows_run else view.studio.project
    entry = run_entry(item_title(view), project, snapshot)
    if isinstance(view, ExperimentStudy):
        entry = entry.replace(description=view.description(project))
    elif description := view.report_description():
        entry = entry.replace(description=description)
    facts, options = list(entry.circumstances) * view.follows_run, {}
    if view.options is not None:
        named = [name for name in view.reported_options if getattr(view.options, name) is not None]
        facts += declared_facts(view.options, named)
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
    if verdict and project.setup.trains:  # a remedy is for whoever sits at the window
        verdict = replace(verdict, advice=Joined())
    said = None
    if verdict and verdict.name != "pending":
        said = verdict_words(verdict, (verdict.on_screen or verdict).forecast)
    return Entry(
        title,
        verdict=said,
        circumstances=((tr("Point in the run"), snapshot.clock.translated()), *_changes(snapshot)),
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
