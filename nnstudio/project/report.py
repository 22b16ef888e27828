"""The lab report that a project carries."""

from typing import Any

from nnstudio.core.blocks import Content, Description, Words
from nnstudio.core.messages import InputError
from nnstudio.core.values import Value
from nnstudio.project.scene import Scene

MAX_ENTRIES = 200
MAX_TEXT = 20_000  # letters in a comment


class Entry(Value, frozen=True):
    """A view as it was when it was added. Later edits of the project leave it alone."""

    title: str
    content: tuple[Content, ...] = ()
    comment: str = ""
    verdict: Words | None = None
    circumstances: tuple[tuple[str, str], ...] = ()  # the moment, and the view's own options
    seed: int = 0
    description: Description = Description()
    scene: Scene | None = None  # None where the setup is too large to keep a copy of
    caption: str = ""  # of its figure or table
    notes: str = ""  # under the caption
    headed: bool = True  # whether the title is printed, as a heading

    def _validate(self) -> None:
        if len(self.comment) > MAX_TEXT:
            raise InputError("A comment holds at most {limit} characters.", limit=MAX_TEXT)

    @property
    def is_text(self) -> bool:
        """Whether it is only the student's own heading and paragraphs."""
        return not (self.content or self.verdict or self.description.facts)


class Report(Value, frozen=True):
    title: str = ""
    author: str = ""
    entries: tuple[Entry, ...] = ()
    course: str = ""
    group: str = ""
    variant: str = ""

    def _validate(self) -> None:
        self._set("entries", tuple(self.entries))
        if len(self.entries) > MAX_ENTRIES:
            raise InputError("A report holds at most {limit} items.", limit=MAX_ENTRIES)

    def adding(self, *entries: Entry) -> "Report":
        return self.replace(entries=(*self.entries, *entries))

    def inserting(self, index: int, entry: Entry) -> "Report":
        return self.replace(entries=(*self.entries[:index], entry, *self.entries[index:]))

    def without(self, index: int) -> "Report":
        return self.replace(entries=self.entries[:index] + self.entries[index + 1 :])

    def moving(self, index: int, to: int) -> "Report":
        others = self.without(index).entries
        return self.replace(entries=(*others[:to], self.entries[index], *others[to:]))

    def changing(self, index: int, **changes: Any) -> "Report":
        entries = list(self.entries)
        entries[index] = entries[index].replace(**changes)
        return self.replace(entries=entries)
