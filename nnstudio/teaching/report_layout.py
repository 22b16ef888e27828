"""A report as a document: numbered figures and tables, with each setting stated once."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from nnstudio import __version__
from nnstudio.core.blocks import (
    HALF_WIDTH,
    Block,
    Description,
    Figure,
    Grid,
    Heading,
    Pair,
    Picture,
    Prose,
    Title,
    Words,
    Working,
)
from nnstudio.core.messages import tr
from nnstudio.files.documents.tables import is_narrow
from nnstudio.project.report import Entry, Report

_SMALL_TABLE = 12  # rows
_SMALL_DRAWINGS = 4


def report_title(report: Report) -> str:
    return report.title.strip() or tr("Lab report")


def report_blocks(report: Report) -> list[Block]:
    facts = (tr("Author"), report.author), (tr("Group"), report.group)
    given = [(n, text.strip()) for n, text in (*facts, (tr("Variant"), report.variant))]
    title = Title(report_title(report), report.course.strip(), tuple(f for f in given if f[1]))
    return [title, *_Layout(report.entries).blocks(), made_with()]


def entry_blocks(entry: Entry) -> list[Block]:
    """One item as a preview shows it, with its settings last."""
    layout = _Layout([entry])
    settings = layout.settings(entry, tables=False)
    heading = [Heading(entry.title)] * (entry.headed and bool(entry.title))
    return [*heading, *layout.content(entry), *_comment(entry), *settings]


class _Layout:
    """Goes through the items in order, and remembers what the reader has been told."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        self._entries = entries
        self._counts = Counter[str]()
        self._facts: dict[str, str] = {}
        self._tables: list[Grid | Words] = []  # of the settings in force
        self._verdict: Words | None = None
        self._conventions: dict[str, str] = {}  # each, and the item that first follows it
        self._latest = ""  # the name of the latest figure or table
        self._printed: dict[object, str] = {}
        self._items = {_key(c) for e in entries for c in _merged(e.content) if isinstance(c, Grid)}

    def blocks(self) -> list[Block]:
        blocks: list[Block] = []
        waiting = list(self._entries)[::-1]
        while waiting:
            group = [entry := waiting.pop()]
            if entry.headed and entry.title.strip():
                self._counts["section"] += 1
                blocks.append(Heading(f"{self._counts['section']}. {entry.title}"))
            blocks += _paired(self.settings(entry))
            content = self.content(entry)
            if waiting and self._can_stand_together(entry, waiting[-1]):
                group.append(other := waiting.pop())
                changed = self._changes(other)
                content += self.content(other, changed)
            blocks += _paired(content)
            for each in group:
                blocks += _comment(each)
        return blocks + self._convention_blocks()

    def _can_stand_together(self, first: Entry, second: Entry) -> bool:
        tables = [table for table in _needed_tables(second) if table not in self._tables]
        parts = (*first.content, *second.content)
        small = all(isinstance(part, Picture) and _is_small(part) for part in parts)
        return (
            small
            and len(first.content) == len(second.content) == 1
            and not (second.headed or tables)
        )

    def _changes(self, entry: Entry) -> tuple[tuple[str, str], ...]:
        if entry.description.tables and not entry.description.facts:  # of several runs
            return ()
        earlier, self._facts = self._facts, dict(entry.description.facts)
        self._facts[tr("Seed")] = str(entry.seed)
        changed = tuple(fact for fact in self._facts.items() if earlier.get(fact[0]) != fact[1])
        if gone := [name for name in earlier if name not in self._facts]:
            changed += ((tr("Settings that no longer apply"), ", ".join(gone)),)
        if changed:  # another run may well end in the same words
            self._verdict = None
        # Where many have come or gone, a list of changes would leave the reader guessing.
        anew = 3 * len(earlier.keys() ^ self._facts.keys()) > len(self._facts)
        return tuple(self._facts.items()) if anew else changed

    def settings(self, entry: Entry, tables: bool = True) -> list[Block]:
        if entry.is_text:
            return []
        facts = self._changes(entry)
        lead = tr("Settings") if dict(facts) == self._facts else tr("Changed settings")
        earlier, self._tables = self._tables, _needed_tables(entry)
        shown: list[Block] = []
        for table in self._tables * tables:
            if table in earlier:
                continue
            if isinstance(table, Words):
                shown.append(table)
            elif place := self._printed.get(_key(table)):
                facts += ((table.caption, place),)
            elif _key(table) not in self._items:
                shown.append(self._numbered(table, table.caption))
        return [Words(_facts_sentence(facts), lead + ".", small=True)] * bool(facts) + shown

    def content(self, entry: Entry, changed: tuple[tuple[str, str], ...] = ()) -> list[Block]:
        """The verdict and the moment go under the first caption, or else after the content."""
        if entry.is_text:
            return []
        verdict = entry.verdict if entry.verdict != self._verdict else None
        self._verdict = entry.verdict or self._verdict
        unsaid = (f for f in entry.circumstances if len(f[1]) < 6 or f[1] not in entry.caption)
        facts = _facts_sentence((*changed, *unsaid))
        said = f"{verdict.lead} {verdict.text}" if verdict else ""
        note = " ".join(filter(None, (entry.notes, said, facts)))
        caption, first = _sentence(entry.caption or entry.title), ""
        blocks: list[Block] = []
        for part in _merged(entry.content):
            if isinstance(part, Picture | Grid):
                words = f"{caption} {_sentence(part.caption)}".strip()
                if first:
                    words = part.caption or _sequel(part, first) or caption
                blocks.append(self._numbered(part, words, "" if first else note))
                first = first or self._latest
            elif isinstance(part, Working) and not blocks and entry.caption:
                blocks += [Words("", caption), part]
            else:
                blocks.append(part)
        for sentence in entry.description.conventions:
            self._conventions.setdefault(sentence, first or entry.title)
        if first:
            return blocks
        rest = " ".join(filter(None, (entry.notes, facts)))
        blocks += [verdict] if verdict else []
        return [*blocks, Words(rest, small=True)] if rest else blocks

    def _numbered(self, content: Picture | Grid, caption: str, note: str = "") -> Figure:
        label = tr("Table") if _is_table(content) else tr("Figure")
        self._counts[label] += 1
        self._latest = f"{label} {self._counts[label]}"
        if isinstance(content, Grid):
            self._printed.setdefault(_key(content), self._latest)
        return Figure(content, _sentence(caption), note, label, self._counts[label])

    def _convention_blocks(self) -> list[Block]:
        """Each is stated once. Those that come in later say where."""
        by_item: dict[str, list[str]] = {}
        for sentence, item in self._conventions.items():
            by_item.setdefault(item, []).append(sentence)
        paragraphs = [
            Words(
                " ".join(sentences),
                tr("First used for {item}:", item=item) if place else "",
                small=True,
            )
            for place, (item, sentences) in enumerate(by_item.items())
        ]
        return [Heading(tr("Conventions"), 3), *paragraphs] if paragraphs else []


def _needed_tables(entry: Entry) -> list[Grid | Words]:
    """Without the notes that say that a table is too long."""
    worked = any(isinstance(part, Working) for part in entry.content)
    return [
        table
        for table in _merged(entry.description.tables)
        if (table.lead if isinstance(table, Words) else worked or not table.optional)
    ]


def _sequel(content: Picture | Grid, first: str) -> str:
    if _is_table(content):
        return tr("The numbers that go with {item}.", item=first)
    return tr("{item}, continued.", item=first) * first.startswith(tr("Figure"))


def _key(grid: Grid) -> object:
    return grid.headers[1:], grid.rows  # the rows' numbers may have a heading or none


def _comment(entry: Entry) -> list[Block]:
    return [Prose(entry.comment.strip())] * bool(entry.comment.strip())


def _sentence(text: str) -> str:
    text = text.strip()
    return text + "." * (bool(text) and text[-1] not in ".!?…")


def _merged(parts: Iterable[Any]) -> list[Any]:
    """Drawings come in rows, of which only the first has a caption."""
    merged: list[Any] = []
    for part in parts:
        last: Any = merged[-1] if merged else None
        if (
            all(isinstance(p, Grid) and p.drawn and p.rows for p in (last, part))
            and not part.caption
        ):
            rows = (last.rows[0] + part.rows[0],)
            merged[-1] = last.replace(headers=last.headers + part.headers, rows=rows)
        else:
            merged.append(part)
    return merged


def _is_table(content: Picture | Grid) -> bool:
    return isinstance(content, Grid) and not content.drawn


def _is_small(content: Picture | Grid) -> bool:
    if isinstance(content, Picture):
        return content.width <= HALF_WIDTH
    if content.drawn:
        return sum(map(len, content.rows)) <= _SMALL_DRAWINGS
    return len(content.rows) <= _SMALL_TABLE and is_narrow(content, 0.75 * HALF_WIDTH)


def _paired(blocks: list[Block]) -> list[Block]:
    """Two small figures, or two small tables, stand side by side."""
    paired: list[Block] = []
    for block in blocks:
        last = paired[-1] if paired else None
        if (
            isinstance(last, Figure)
            and isinstance(block, Figure)
            and last.label == block.label
            and _is_small(last.content)
            and _is_small(block.content)
        ):
            paired[-1] = Pair(last, block)
        else:
            paired.append(block)
    return paired


def conventions_block(description: Description) -> Words:
    return Words(" ".join(description.conventions), tr("Conventions") + ".", small=True)


def facts_text(facts: tuple[tuple[str, str], ...], apart: str = " · ") -> str:
    return apart.join(f"{name}:\N{NO-BREAK SPACE}{value}" for name, value in facts)


def _facts_sentence(facts: tuple[tuple[str, str], ...]) -> str:
    return _sentence(facts_text(facts, "; "))


def made_with() -> Words:
    return Words(tr("Made with NN Studio {version}.", version=__version__), small=True)
