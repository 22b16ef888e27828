"""Formulas with a step's numbers in them, as rich text."""

from collections.abc import Iterable

from nnstudio.core.symbols import short

_MOST_TERMS = 8


def symbol(letter: str, index: object = "") -> str:
    return f"<i>{letter}</i><sub>{index}</sub>"


def remark(text: str) -> str:
    return f'<span class="remark">{text}</span>'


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


def firing_formula(beta: float, field: float) -> str:
    """A stochastic neuron's chance of +1."""
    return f"1 / (1 + exp(−2·{number(beta)}·{factor(field)}))"
