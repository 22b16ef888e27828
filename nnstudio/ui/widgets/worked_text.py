"""Formulas with a step's numbers in them, as the Explain panels show them."""

from collections.abc import Iterable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTextBrowser

from nnstudio.core.symbols import short
from nnstudio.ui.theme import font, theme

_MOST_TERMS = 8


class WorkedText(QTextBrowser):
    """Paragraphs of rich text. Escape a user's names before they go in."""

    def __init__(self) -> None:
        super().__init__()
        self.paragraphs: Sequence[str] = ()
        self.setFrameShape(QTextBrowser.Shape.NoFrame)
        self.setFont(font(1.1))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.document().setDocumentMargin(9)
        self.document().setDefaultStyleSheet("p { margin: 0 0 5px 0 }")

    def show_paragraphs(self, paragraphs: Sequence[str]) -> None:
        if paragraphs != self.paragraphs:
            self.paragraphs, scrolled = paragraphs, self.verticalScrollBar().value()
            self.setHtml("".join(f"<p>{paragraph}</p>" for paragraph in paragraphs))
            self.verticalScrollBar().setValue(scrolled)


def symbol(letter: str, index: object = "") -> str:
    return f"<i>{letter}</i><sub>{index}</sub>"


def remark(text: str) -> str:
    return f'<span style="color:{theme().muted}">{text}</span>'


def number(value: float) -> str:
    """To four decimals, or to four digits where it is smaller than that."""
    return short(round(float(value), 4), 8) if abs(value) >= 1e-3 else short(float(value))


def result(value: float) -> str:
    return f"<b>{number(value)}</b>"


def factor(value: float) -> str:
    return f"({number(value)})" if value < 0 else number(value)


def weighted_sum(weights: Iterable[float], inputs: Iterable[float], bias: float = 0) -> str:
    """Such as 2·0.5 − 3·(−1) + 0.2. A long sum shows its first terms, then the rest's total."""
    pairs = [(w, x) for w, x in zip(weights, inputs, strict=True) if w]
    shown = pairs if len(pairs) <= _MOST_TERMS else pairs[: _MOST_TERMS // 2]
    terms = [(w, f"{number(abs(w))}·{factor(x)}") for w, x in shown]
    if len(shown) < len(pairs):
        rest = sum(w * x for w, x in pairs[len(shown) :])
        terms.append((1, f"[… = {number(rest)}]"))
    if bias or not terms:
        terms.append((bias, number(abs(bias))))
    text = "".join(f" {'−' if sign < 0 else '+'}&nbsp;{term}" for sign, term in terms)
    return text.removeprefix(" +&nbsp;").replace(" −&nbsp;", "−", text.startswith(" −"))
