"""The manual's pages. A wheel carries a copy of them; in a clone they are the repository's own."""

import re
from pathlib import Path
from typing import NamedTuple

_COPY = Path(__file__).with_name("manual_pages")
_ROOT = _COPY if _COPY.is_dir() else Path(__file__).parents[2]
_LISTED = re.compile(r"^\| \[(.+?)\]\((docs/.+?)\) \|", re.MULTILINE)


class ManualPage(NamedTuple):
    title: str
    path: Path


def manual_pages() -> list[ManualPage]:
    """In the order of the README's table."""
    contents = (_ROOT / "README.md").read_text("utf-8")
    return [ManualPage(title, _ROOT / path) for title, path in _LISTED.findall(contents)]


def anchor_of(heading: str) -> str:
    """The part of a link after #, as Markdown sites make it."""
    return re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")
