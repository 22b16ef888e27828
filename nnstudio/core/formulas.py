"""Formulas with a step's numbers in them, as rich text."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from nnstudio.core.dataset import Data, Dataset
from nnstudio.core.messages import Plural
from nnstudio.core.noise import denoised
from nnstudio.core.symbols import fraction_text, printed

_MOST_TERMS = 8
_DENOMINATOR = 100  # at most: a decimal reads more easily than 523/796
_in_decimals = ContextVar("in_decimals", default=False)


@contextmanager
def numbers_for(data: Data) -> Iterator[None]:
    """Pixels are written as decimals: a grey level is 13/51 only by chance."""
    pixels = isinstance(data, Dataset) and (data.tiling or data.inputs.shape[1] > _MOST_TERMS)
    token = _in_decimals.set(bool(pixels))
    try:
        yield
    finally:
        _in_decimals.reset(token)


def symbol(letter: str, index: object = "") -> str:
    return f"<i>{letter}</i><sub>{index}</sub>"


def remark(text: str) -> str:
    return f'<span class="remark">{text}</span>'


def advice(text: str) -> str:
    """A remark about using the window, which a report leaves out."""
    return f'<span class="advice">{text}</span>'


def number(value: float) -> str:
    """A simple fraction, or else to four decimals, or to four digits where it is smaller."""
    value = float(value)
    rounded = printed(round(value, 4), 8) if abs(value) >= 1e-3 else printed(value, 4)
    return rounded if _in_decimals.get() else fraction_text(value, _DENOMINATOR) or rounded


def result(value: float) -> str:
    return f"<b>{number(value)}</b>"


def worked_out(working: str, value: float) -> str:
    """The working and its result, or only the result if they read alike."""
    alike = working in (number(value), f"({number(value)})")
    return result(value) if alike else f"{working} = {result(value)}"


def factor(value: float) -> str:
    text = number(value)
    return f"({text})" if value < 0 or "/" in text or "×" in text else text


def weighted_sum(weights: Iterable[float], inputs: Iterable[float], bias: float = 0) -> str:
    """Such as 2·0.5 − 3·(−1) + 0.2. A long sum shows its first terms, then the rest's total."""
    pairs = [(w, x) for w, x in zip(weights, inputs, strict=True) if w]
    shown = pairs if len(pairs) <= _MOST_TERMS else pairs[: _MOST_TERMS // 2]
    terms = [(w, f"{factor(abs(w))}·{factor(x)}") for w, x in shown]
    if len(shown) < len(pairs):
        others = [w * x for w, x in pairs[len(shown) :]]
        rest = float(denoised(sum(others), sum(map(abs, others))))
        note = Plural("(from {n} more term)", "(from {n} more terms)", n=len(others))
        terms.append((rest, f"{number(abs(rest))} {remark(note.translated())}"))
    if bias or not terms:
        terms.append((bias, number(abs(bias))))
    text = "".join(f" {'−' if sign < 0 else '+'}&nbsp;{term}" for sign, term in terms)
    return text.removeprefix(" +&nbsp;").replace(" −&nbsp;", "−", text.startswith(" −"))


def firing_formula(beta: float, field: float) -> str:
    """A stochastic neuron's chance of +1."""
    return f"1 / (1 + exp(−2·{factor(beta)}·{factor(field)}))"
