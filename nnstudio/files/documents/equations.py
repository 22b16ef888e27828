"""A formula as a small tree that every format can write, and LaTeX read into one."""

import re
import unicodedata
from html import unescape
from itertools import accumulate
from typing import NamedTuple
from xml.etree.ElementTree import Element

# "$5 or $6" is no formula.
FORMULA = r"\$\$(?P<display>.+?)\$\$|\$(?P<inline>[^\s$](?:[^$\n]*[^\s$\\])?)\$(?!\d)"
_LONGEST = 600  # characters
_DEEPEST = 7  # groups within groups
_DEEPEST_TREE = 24
# Macros, repeated columns and huge lengths make a few characters stand for any amount of work.
_BOUNDLESS = re.compile(
    r"\\(?:(?:re)?new(?:command|environment)|[egx]?def|let|Declare\w+)(?![a-zA-Z])|\*\s*\{\s*\d"
    r"|(?<![.\d])(?:\d{3,}(?:\.\d*)?|[\d.]+[eE]\+?\d+)\s*(?:em|ex|pt|pc|px|mu|mm|cm|in)\b"
)
_GROUPING = re.compile(r"(\{|\\left\b|\\begin\b)|\}|\\right\b|\\end\b")
_ACCENTS = {"^": "\u0302", "~": "\u0303", "¯": "\u0304", "―": "\u0305", "˙": "\u0307"}
_ACCENTS |= {"¨": "\u0308", "→": "\u20d7"}
_ALIGNED = re.compile(r"(\\(?:begin|end))\{(?:aligned|align|eqnarray\*?)\}")
_NAMED = re.compile(r"\\(arg|sgn|sign|softmax|tg|th)(?![a-zA-Z])")
_OPENING, _CLOSING = "([{⟨|‖", ")]}⟩|‖"


class Node(NamedTuple):
    """The kinds, with what they hold:

    letter, number, sign, function, words, gap: `text`. row, bold: any `parts`.
    scripts, limits: a base, what is below it and what is above. fraction: two parts.
    root: a radicand and a degree. accent: a base, and the mark in `text`.
    brackets: any parts, and the two brackets in `text`, a space for none. matrix: rows of cells,
    with the text "&" if they are the two sides of equations.
    """

    kind: str
    text: str = ""
    parts: tuple["Node", ...] = ()


NOTHING = Node("row")


def row(*parts: Node) -> Node:
    return parts[0] if len(parts) == 1 else Node("row", "", parts)


def is_bounded(latex: str) -> bool:
    depths = accumulate(1 if found[1] else -1 for found in _GROUPING.finditer(latex))
    return not (
        len(latex) > _LONGEST or _BOUNDLESS.search(latex) or max(depths, default=0) > _DEEPEST
    )


def convertible(latex: str) -> str:
    """With other spellings for the usual LaTeX that the converter does not know."""
    latex = re.sub(r"\\arg\s*\\(min|max)(?![a-zA-Z])", r"\\operatorname{arg\1}", latex)
    latex = _NAMED.sub(r"\\operatorname{\1}", _ALIGNED.sub(r"\1{align*}", latex))
    if "\\\\" in latex and "\\begin" not in latex and "\\substack" not in latex:
        return rf"\begin{{align*}}{latex}\end{{align*}}"
    return latex


def from_latex(latex: str) -> Node | None:
    """None if it cannot be typeset."""
    from latex2mathml.converter import convert_to_element  # slow to import

    if not is_bounded(latex) or latex.count("{") != latex.count("}") + ("\\right." in latex):
        return None
    try:
        return _node(convert_to_element(latex), 0)
    except Exception:  # the converter has no one kind of error for bad LaTeX
        return None


def _node(element: Element, depth: int) -> Node:
    tag, text = element.tag, unescape(element.text or "")
    if depth > _DEEPEST_TREE or text.startswith("\\"):
        raise ValueError("too deep, or an unknown command")
    if tag in ("mi", "mo", "mn", "mtext"):
        return _token(tag, text, element.get("mathvariant", ""))
    parts = tuple(_node(child, depth + 1) for child in element)
    match tag, parts:
        case "mspace", _:
            return NOTHING if "negative" in element.get("width", "") else Node("gap", " ")
        case "mover", (base, mark) if mark.text in _ACCENTS:
            return Node("accent", _ACCENTS[mark.text], (base,))
        case (("msub" | "munder" | "msup" | "mover" | "msubsup" | "munderover"), (base, *rest)):
            below, above = (NOTHING, *rest) if tag in ("msup", "mover") else (*rest, NOTHING)[:2]
            return Node("scripts" if tag.startswith("ms") else "limits", "", (base, below, above))
        case "mfrac", (top, bottom):
            if element.get("linethickness") == "0":  # a binomial coefficient
                return Node("matrix", "", tuple(Node("row", "", (p,)) for p in (top, bottom)))
            return Node("fraction", "", parts)
        case "msqrt", _:
            return Node("root", "", (row(*parts), NOTHING))
        case "mroot", (_, _):
            return Node("root", "", parts)
        case "mtable", _:
            width = max(len(line.parts) for line in parts)
            lines = (line.parts + (NOTHING,) * (width - len(line.parts)) for line in parts)
            aligned = width == 2 and element[0][0].get("columnalign") == "right"
            return Node("matrix", "&" * aligned, tuple(Node("row", "", line) for line in lines))
        case "mtr", _:
            return Node("row", "", parts)
    if len(element) > 1 and element[0].get("fence") == "true":
        closed = element[-1].get("fence") == "true"
        ends = (parts[0].text or " ")[0] + ((closed and parts[-1].text) or " ")[0]
        return Node("brackets", ends, parts[1 : len(parts) - closed])
    return row(*_with_matrices_bracketed(list(parts)))


def _with_matrices_bracketed(parts: list[Node]) -> list[Node]:
    for k in range(len(parts) - 2, 0, -1):
        before, after = parts[k - 1].text or "?", parts[min(k + 1, len(parts) - 1)].text or "?"
        if parts[k].kind == "matrix" and before in _OPENING and after in _CLOSING:
            parts[k - 1 : k + 2] = [Node("brackets", before + after, (parts[k],))]
    return parts


def _token(tag: str, text: str, variant: str) -> Node:
    if not text:
        return NOTHING
    if tag in ("mn", "mtext"):
        node = Node("number" if tag == "mn" else "words", text)
    elif len(text) > 1:
        node = Node("function" if text.isalpha() else "words", text)
    elif "MATHEMATICAL BOLD" in unicodedata.name(text, ""):
        return Node("bold", "", (Node("letter", unicodedata.normalize("NFKC", text)),))
    elif text.isalpha():
        node = Node("words" if variant == "normal" else "letter", text)
    else:
        node = Node("sign", text)
    return Node("bold", "", (node,)) if "bold" in variant else node


def plain(node: Node) -> str:
    return node.text + "".join(map(plain, node.parts))
