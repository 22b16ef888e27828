"""Cutting typed text into numbers, names and signs, each with its place."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from typing import Literal, NamedTuple

from nnstudio.core.expressions.tree import FormulaError, Span
from nnstudio.core.messages import Message
from nnstudio.core.symbols import lowered

LETTER = r"[^\W\d_⁰¹²³⁴-⁹₀-₉¼-¾⅐-⅞]"
INDEX = r"(?:_?[0-9]{1,3}|[₀-₉]{1,3})"
_NUMBER = re.compile(r"(?:[0-9]+(?:,[0-9]+|\.[0-9]*)?|\.[0-9]+)(?:e[-+]?[0-9]+)?|[¼-¾⅐-⅞]")
_RAISED = re.compile("[⁻⁺]?[⁰¹²³⁴-⁹]+")
_WORD = re.compile(f"{LETTER}+")
_INDEX = re.compile(INDEX)
# Dashes and marks from word processors, and Cyrillic letters that pass for x, y and k.
_PLAIN = {
    **dict.fromkeys("−–—‐‑‒－", "-"),
    **dict.fromkeys("\u200b\u200e\u200f\u2060\u2061\u2062\ufeff", " "),
    **dict(zip("хук", "xyk", strict=True)),
}


class Token(NamedTuple):
    kind: Literal["number", "variable", "word", "sign", "raised", "end"]
    text: str  # in its one usual spelling
    span: Span


# Cuts a run of letters into known words and single letters, or gives nothing if it cannot.
Splitter = Callable[[str], list[str]]


def plain(text: str) -> str:
    """Letter for letter, so that places in it are places in the typed text."""
    return "".join(map(_plain_character, text))


def _plain_character(character: str) -> str:
    if character >= "\uff00":  # full-width, or the italics of an equation editor
        character = unicodedata.normalize("NFKC", character)[0]
    character = character.lower()[0]
    return _PLAIN.get(character, character)


def variable_name(text: str) -> str:
    """x1, x_1 and x₁ are all x₁."""
    index = unicodedata.normalize("NFKC", text[1:]).lstrip("_")
    return text[0] + (lowered(int(index)) if index else "")


def tokens(text: str, at: int, spellings: Mapping[str, str], split: Splitter) -> Iterator[Token]:
    """From the place `at`. `spellings` maps each known sign and word to its usual one."""
    # A word with digits in it, such as log10, is found whole, as a sign is.
    signs = sorted((each for each in spellings if not each.isalpha()), key=len, reverse=True)
    while at < len(text):
        if text[at].isspace():
            at += 1
            continue
        if sign := next((each for each in signs if text.startswith(each, at)), None):
            found = [_known(spellings[sign], (at, at + len(sign)))]
        elif match := _NUMBER.match(text, at):
            found = [Token("number", match[0].replace(",", "."), match.span())]
        elif match := _RAISED.match(text, at):
            found = [Token("raised", match[0], match.span())]
        elif match := _WORD.match(text, at):
            found = list(_names(match, spellings, split))
        else:
            unknown = Message("The symbol “{sign}” cannot be used in this formula.", sign=text[at])
            raise FormulaError(unknown, (at, at + 1))
        yield from found
        at = found[-1].span[1]
    yield Token("end", "", (len(text), len(text)))


def _known(text: str, span: Span) -> Token:
    return Token("word" if text[0].isalpha() else "sign", text, span)


def _names(run: re.Match[str], spellings: Mapping[str, str], split: Splitter) -> Iterator[Token]:
    text, at = run.string, run.start()
    parts = [run[0]] if run[0] in spellings or len(run[0]) == 1 else split(run[0])
    if not parts:
        unknown = Message(
            "The word “{word:.40}” is not known. A variable is one letter, such as x or x1.",
            word=run[0],
        )
        raise FormulaError(unknown, run.span())
    for part in parts:
        start, at = at, at + len(part)
        index = _INDEX.match(text, at)
        if index and part + index[0] in spellings:  # the end of xlog2
            part, at = part + index[0], index.end()
        if part in spellings:
            yield _known(spellings[part], (start, at))
        else:
            at = index.end() if index else at
            yield Token("variable", variable_name(text[start:at]), (start, at))
