"""A document as PDF. Typst gets the blocks as data, so that no text is ever read as markup."""

import json
import re
from collections.abc import Generator, Sequence
from typing import Any

import msgspec

from nnstudio.core.blocks import (
    HALF_WIDTH,
    WIDTH,
    Block,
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
from nnstudio.core.messages import InputError
from nnstudio.files.documents.images import drawings_of, fitted_size, png_as_pdf
from nnstudio.files.documents.lines import Equation, Line, StyledText, prose_lines, worked_lines
from nnstudio.files.documents.outline import caption_line, printable, sections, title_of
from nnstudio.files.documents.tables import Part, fitted_parts
from nnstudio.files.documents.typesetting import typesetting

Plain = dict[str, Any]
_CELLS_APART = 120  # a larger table is set a column at a time
_KEPT_WHOLE = 330  # points: a taller table may run on to the next page
_LONG_WORD = re.compile("[!-~\xa1-\u02ff\u0370-\u052f]{31,}")  # in Latin, Greek or Cyrillic


def pdf_document(blocks: Sequence[Block], language: str) -> Generator[float | None, None, bytes]:
    """Yields the share that is done."""
    try:
        return (yield from _pages(blocks, language, vectors=True))
    except InputError:  # a figure whose vectors are damaged still has its pixels
        return (yield from _pages(blocks, language, vectors=False))


def _pages(blocks: Sequence[Block], language: str, vectors: bool) -> Generator[float, None, bytes]:
    source, laid, parts = _Source(vectors), list[Plain](), sections(blocks)
    for done, (section, together) in enumerate(parts):
        if isinstance(first := section[0], Heading) and first.level == 1:
            laid.append({"kind": "page"})
        items = [source.block(block) for block in section]
        laid += [{"kind": "together", "blocks": items}] if together else items
        yield 0.3 * done / len(parts)
    laid = _settable(laid)
    breaks = "\u200b" in json.dumps(laid, ensure_ascii=False)
    title = printable(title_of(blocks))
    document = {"title": title, "language": language, "blocks": laid, "breaks": breaks}
    text = json.dumps(document, ensure_ascii=False)
    source.files["document.json"] = text.encode()
    # Typst's own fonts have Latin, Greek, Cyrillic and mathematics.
    return (yield from typesetting(source.files, system_fonts=max(text) > "\u2bff"))


class _Source:
    def __init__(self, vectors: bool) -> None:
        self.files: dict[str, bytes] = {}
        self._vectors = vectors

    def block(self, block: Block, room: float = WIDTH) -> Plain:
        match block:
            case Title():
                facts = [f"{name}: {value}" for name, value in block.facts]
                return {"kind": "title", "text": block.text, "course": block.course, "facts": facts}
            case Heading():
                return {"kind": "heading", "text": block.text, "level": min(max(block.level, 1), 3)}
            case Words():
                return {"kind": "words", **msgspec.structs.asdict(block)}
            case Prose():
                return {"kind": "prose", "lines": list(map(_runs, prose_lines(block.text)))}
            case Working():
                lines = [_runs(line) for each in block.paragraphs for line in worked_lines(each)]
                return {"kind": "working", "lines": lines}
            case Pair():
                figures = [self.block(each, HALF_WIDTH) for each in (block.left, block.right)]
                return {"kind": "pair", "figures": figures}
            case Picture() | Grid() if block.caption:
                return self.block(Figure(block, block.caption), room)
            case Picture() | Grid():
                return self._content(block, room)
            case Figure():
                content = self._content(block.content, room)
                parts = content.get("parts", ())
                return {
                    "kind": "figure",
                    "content": content,
                    "label": f"{block.label} {block.number}." if block.label else "",
                    "caption": _runs(caption_line(block)),
                    "note": block.note,
                    "long": len(parts) > 1
                    or any(part["long"] for part in parts)
                    or len(content.get("drawings", ())) > 16,
                }

    def _content(self, content: Picture | Grid, room: float) -> Plain:
        if isinstance(content, Picture):
            vectors = content.pdf if self._vectors else None
            pdf = png_as_pdf(content.png.tobytes()) if vectors is None else vectors.tobytes()
            return {"kind": "picture", **self._image(pdf, *fitted_size(content, room))}
        if not content.drawn:
            return {"kind": "table", "parts": list(map(_part, fitted_parts(content, 0.75 * room)))}
        drawings = [
            {"name": name, **self._image(png_as_pdf(png), width, height)}
            for name, png, width, height in drawings_of(content)
        ]
        return {"kind": "drawings", "drawings": drawings}

    def _image(self, pdf: bytes, width: float, height: float) -> Plain:
        self.files[name := f"{len(self.files)}.pdf"] = pdf
        return {"file": name, "width": width, "height": height}


def _runs(line: Line) -> list[Plain | str]:
    def written(run: StyledText | Equation) -> Plain | str:
        if isinstance(run, Equation):
            return {"formula": run.node, "display": run.display}
        return run._asdict() if any(run[1:]) else run.text

    return list(map(written, line))


def _part(part: Part) -> Plain:
    bodies = [column[1:] for column in part.columns]
    rows = len(bodies[0])
    if part.wraps or rows * len(bodies) <= _CELLS_APART:
        cells = [cell for row in zip(*bodies, strict=True) for cell in row]
    else:
        cells = ["\n".join(cell.replace(" ", "\xa0") or "\xa0" for cell in body) for body in bodies]
    return {
        "headers": [column[0] for column in part.columns] * part.headed,
        "cells": cells,
        "widths": part.widths,
        "numeric": part.numeric,
        "size": part.size,
        "padding": part.padding,
        "long": (part.wraps and rows > 8) or rows * part.size * 1.35 > _KEPT_WHOLE,
    }


def _settable(value: Any) -> Any:
    """With every string printable, and no word too long for its line or column."""
    if isinstance(value, str):
        return _LONG_WORD.sub(_breakable, printable(value))
    if isinstance(value, dict):
        return {key: _settable(each) for key, each in value.items()}
    return list(map(_settable, value)) if isinstance(value, list | tuple) else value


def _breakable(word: re.Match[str]) -> str:
    """Typst breaks a web address itself, and leaves it fit to be copied."""
    return word[0] if "://" in word[0] else "\u200b".join(word[0])
