"""Paragraphs as runs of text and formulas: a student's own, and a worked step's."""

import re
import unicodedata
from collections.abc import Iterator
from html.parser import HTMLParser
from itertools import groupby
from typing import NamedTuple

from nnstudio.files.documents.equations import FORMULA, NOTHING, Node, convertible, from_latex, row

_PROSE_TOKEN = re.compile(rf"\\\$|{FORMULA}", re.DOTALL)
_FUNCTIONS = {"exp", "ln", "log", "sin", "cos", "tanh", "cosh", "arctan", "sign", "max", "min"}
_TOKEN = re.compile(
    r"(?P<below>[₀-₉]+(?:,[₀-₉]+)?|[ᵢⱼₖ]+)|(?P<above>[⁰¹²³⁴-⁹⁻⁽⁾ᵀ]+)|(?P<number>[0-9]+(?:\.[0-9]+)?)"
    r"|(?P<word>[^\W\d_₀-₉⁰¹²³⁴-⁹ᵢⱼₖᵀ]+)|(?P<space>\s+)|(?P<sign>.)"
)
_OPERATORS = set("=+−·×/<>≤≥≈→←⇒∑")
_PUNCTUATION = set(".,;:")


class StyledText(NamedTuple):
    text: str
    bold: bool = False
    italic: bool = False
    muted: bool = False
    script: str = ""  # "sub" or "sup"


class Equation(NamedTuple):
    node: Node
    latex: str = ""
    display: bool = False  # alone and centred


Line = list[StyledText | Equation]


def prose_lines(text: str) -> list[Line]:
    """LaTeX between dollar signs is a formula. All else, and bad LaTeX, stays as it was typed."""
    lines: list[Line] = []
    for paragraph in re.split(r"\n\s*\n", text.strip()):
        lines.append([])
        done = 0
        for token in _PROSE_TOKEN.finditer(paragraph):
            latex = convertible((token["display"] or token["inline"] or "").strip())
            if not latex or (node := from_latex(latex)) is None:
                continue
            before, done = paragraph[done : token.start()], token.end()
            lines[-1].append(StyledText(before))
            if token["display"]:
                lines += [[Equation(node, latex, display=True)], []]
            else:
                lines[-1].append(Equation(node, latex))
        lines[-1].append(StyledText(paragraph[done:]))
    return [trimmed for line in lines if (trimmed := _trimmed(line))]


def _trimmed(line: Line) -> Line:
    for place, strip in ((0, str.lstrip), (-1, str.rstrip)):
        if line and isinstance(run := line[place], StyledText):
            line[place] = run._replace(text=strip(run.text))
    runs = (
        StyledText(r.text.replace("\\$", "$"), *r[1:]) if isinstance(r, StyledText) else r
        for r in line
    )
    return [run for run in runs if isinstance(run, Equation) or run.text]


def worked_lines(markup: str) -> list[Line]:
    """A worked step's rich text, with each stretch of symbols between its words as a formula."""
    reader = _Reader()
    reader.feed(markup)
    reader.close()
    lines = (_trimmed(list(_runs(line))) for line in reader.lines)
    return [line for line in lines if line]


class _Reader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.lines: list[list[StyledText]] = [[]]
        self._open: list[str] = []

    def handle_starttag(self, tag: str, attrs: object) -> None:
        if tag in ("br", "tr"):
            self.lines.append([])
        elif tag == "td":
            self.lines[-1].append(StyledText(" "))
        else:
            self._open.append(tag)

    def handle_endtag(self, tag: str) -> None:
        if self._open[-1:] == [tag]:
            self._open.pop()

    def handle_data(self, data: str) -> None:
        tags = self._open
        script = next((tag for tag in tags if tag in ("sub", "sup")), "")
        self.lines[-1].append(StyledText(data, "b" in tags, "i" in tags, "span" in tags, script))


class _Token(NamedTuple):
    kind: str  # a group of _TOKEN, or "letter", "function" or "prose"
    source: StyledText


def _tokens(line: list[StyledText]) -> Iterator[_Token]:
    for run in line:
        heading = run.bold and not run.italic and re.search(r"[^\W\d]{3}", run.text)
        if run.muted or (heading and not run.script):
            yield _Token("prose", run)
        elif run.script:
            yield _Token("below" if run.script == "sub" else "above", run)
        else:
            for found in _TOKEN.finditer(run.text):
                kind, text = str(found.lastgroup), found[0]
                if kind == "word":
                    kind = _word_kind(text, run.italic, run.text[found.end() :].startswith("("))
                yield _Token(kind, run._replace(text=text))


def _word_kind(word: str, italic: bool, called: bool) -> str:
    greek = any("Α" <= letter <= "ω" for letter in word)
    if italic or (len(word) == 1 and word.isascii()) or (greek and len(word) <= 3):
        return "letter"
    return "function" if word in _FUNCTIONS or (called and word.isascii()) else "prose"


def _runs(line: list[StyledText]) -> Iterator[StyledText | Equation]:
    for prose, group in groupby(_tokens(line), lambda token: token.kind == "prose"):
        tokens = list(group)
        start, end = (0, 0) if prose else _formula_span(tokens)
        yield from _texts(tokens[:start])
        if start < end:
            yield Equation(_formula(tokens[start:end]))
        yield from _texts(tokens[end:])


def _texts(tokens: list[_Token]) -> Iterator[StyledText]:
    for style, group in groupby((token.source for token in tokens), lambda run: run[1:]):
        yield StyledText("".join(run.text for run in group), *style)


def _formula_span(tokens: list[_Token]) -> tuple[int, int]:
    """Without the spaces, stops and lone operators at its ends, which belong to the sentence."""

    def loose(token: _Token, allowed: str) -> bool:
        outer = token.source.text in (_OPERATORS | _PUNCTUATION) - set(allowed)
        return token.kind == "space" or outer

    start, end = 0, len(tokens)
    while start < end and (loose(tokens[start], "−") or tokens[start].kind in ("below", "above")):
        start += 1
    while start < end and loose(tokens[end - 1], ""):
        end -= 1
    symbolic = any(
        source.italic or kind in ("below", "above") or source.text in _OPERATORS
        for kind, source in tokens[start:end]
    )
    return (start, end) if symbolic else (0, 0)


def _formula(tokens: list[_Token]) -> Node:
    nodes: list[Node] = []
    for kind, source in tokens:
        text = source.text
        if kind in ("below", "above"):
            last = nodes.pop() if nodes else NOTHING
            base, below, above = last.parts if last.kind == "scripts" else (last, NOTHING, NOTHING)
            script = _script(unicodedata.normalize("NFKC", text))
            below, above = (
                (_joined(below, script), above)
                if kind == "below"
                else (below, _joined(above, script))
            )
            nodes.append(Node("scripts", "", (base, below, above)) if text else last)
        elif kind == "space":
            nodes += [Node("gap", " ")] * (len(text) > 1)
        else:
            parts = [_symbol(each) for each in text] if kind == "letter" else [Node(kind, text)]
            parts = [Node("sign", "⋅")] if text == "·" else parts
            nodes += [Node("bold", "", tuple(parts))] if source.bold and text != "−" else parts
    return row(*nodes)


def _joined(first: Node, second: Node) -> Node:
    return second if first == NOTHING else row(first, second)


def _script(text: str) -> Node:
    pieces = re.findall(r"[0-9]+|[^\W\d]{3,}|\S", text)
    return row(*(_symbol(piece) for piece in pieces))


def _symbol(text: str) -> Node:
    if text == "Σ":
        return Node("sign", "∑")
    if text.isdigit() or len(text) > 1:
        return Node("number" if text.isdigit() else "words", text)
    return Node("letter" if text.isalpha() else "sign", text)
