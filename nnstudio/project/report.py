"""The lab report that a project carries, and the blocks that any written document is made of."""

from typing import Any

import msgspec

from nnstudio.core.blocks import Content, Description, Words
from nnstudio.core.messages import InputError
from nnstudio.core.values import Value
from nnstudio.families.layered.setup import LearningSetup
from nnstudio.families.recurrent.setup import RecurrentSetup
from nnstudio.project.layout import too_deep

MAX_ENTRIES = 200
MAX_TEXT = 20_000  # letters in a comment


class Scene(Value, frozen=True):
    """The part of a project that brings an entry's view back."""

    recurrent: RecurrentSetup | None = None
    learning: LearningSetup | None = None
    view: str = ""
    options: dict[str, Any] = msgspec.field(default_factory=dict)
    position: int = 0

    def _validate(self) -> None:
        if (self.recurrent is None) == (self.learning is None) or self.position < 0:
            raise InputError("The settings of an item in the report are unreadable.")
        options = self.options.items()  # no view nests its own so deep
        self._set("options", {name: value for name, value in options if not too_deep(value, 8)})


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

    def _validate(self) -> None:
        if len(self.comment) > MAX_TEXT:
            raise InputError("A comment holds at most {limit} characters.", limit=MAX_TEXT)


class Report(Value, frozen=True):
    title: str = ""
    author: str = ""
    entries: tuple[Entry, ...] = ()

    def _validate(self) -> None:
        self._set("entries", tuple(self.entries))
        if len(self.entries) > MAX_ENTRIES:
            raise InputError("A report holds at most {limit} items.", limit=MAX_ENTRIES)

    def adding(self, *entries: Entry) -> "Report":
        return self.replace(entries=(*self.entries, *entries))

    def without(self, index: int) -> "Report":
        return self.replace(entries=self.entries[:index] + self.entries[index + 1 :])

    def moving(self, index: int, to: int) -> "Report":
        others = self.without(index).entries
        return self.replace(entries=(*others[:to], self.entries[index], *others[to:]))

    def changing(self, index: int, **changes: Any) -> "Report":
        entries = list(self.entries)
        entries[index] = entries[index].replace(**changes)
        return self.replace(entries=entries)
