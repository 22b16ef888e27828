"""Arithmetic formulas as textbooks write them: 2.5 cos 0.35k, sin²x, 3(x + 1), e^−x."""

import re
import unicodedata
from dataclasses import replace
from typing import ClassVar

import numpy as np

from nnstudio.core.expressions.functions import CONSTANTS, FUNCTIONS, FUNCTIONS_OF_TWO, OTHER_NAMES
from nnstudio.core.expressions.parser import BRACKETS, Parser
from nnstudio.core.expressions.tree import Formula, FormulaError, Term, constant, joined
from nnstudio.core.messages import Message

_WORDS = {name: name for name in (*FUNCTIONS, *FUNCTIONS_OF_TWO, *CONSTANTS)} | OTHER_NAMES
# Only the usual variables run together, as in xy and πx, so that a misspelt function is noticed.
_PART = re.compile("|".join([*sorted(_WORDS, key=len, reverse=True), "[xyztk]"]))


def parse_arithmetic(text: str) -> Formula:
    return _Arithmetic(text).formula()


def constant_value(text: str) -> float:
    """A number that may be typed as a formula, such as 2π."""
    term = parse_arithmetic(text).term
    with np.errstate(all="ignore"):
        value = np.nan if term.variables() else float(term.value({}))
    if not np.isfinite(value):
        raise FormulaError(Message("“{text:.40}” is not a number.", text=text.strip()), term.span)
    return value


class _Arithmetic(Parser):
    spellings: ClassVar = {
        **_WORDS,
        **{sign: sign for sign in "+-/^()[]{}|√,;"},
        **dict.fromkeys("*·×⋅∙∗•", "*"),
        **dict.fromkeys("÷:⁄∕", "/"),
        "**": "^",
    }
    _in_bars = False  # where the next | closes a modulus, and does not open one

    def split(self, letters: str) -> list[str]:
        parts = _PART.findall(letters)
        return parts if "".join(parts) == letters else []

    def expression(self, in_bars: bool = False) -> Term:
        outer, self._in_bars = self._in_bars, in_bars
        total = self._product()
        while self.skip("+", "-"):
            sign, operation = ("+", np.add) if self.last.text == "+" else ("−", np.subtract)
            term = self._product()
            total = joined(f"{total.text} {sign} {term.text}", operation, total, term)
        self._in_bars = outer
        return total

    def _product(self) -> Term:
        product = self._signed()
        while True:
            if self.skip("/"):
                product = self._divided(product)
            elif self.skip("*") or self._factor_follows():
                product = _times(product, self._signed())
            else:
                return product

    def _divided(self, above: Term) -> Term:
        below = self._signed()
        if self._factor_follows():  # textbooks mean both things by 1/2x
            a, b, c = above.text, below.text, (factor := self._power()).text
            raise _ambiguous(f"({a}/{b})·{c}", f"{a}/({b}·{c})", above, factor)
        return joined(f"{above.text}/{below.text}", np.divide, above, below)

    def _factor_follows(self) -> bool:
        """With no sign before it. A number needs one: x 2 is more likely a slip than a product."""
        token = self.next
        opens = token.text in (*BRACKETS, "√") or (token.text == "|" and not self._in_bars)
        return opens or token.kind in ("variable", "word")

    def _signed(self) -> Term:
        if not self.skip("+", "-"):
            return self._power()
        sign = self.last
        with self.deeper():
            term = self._signed()
        if sign.text == "+":
            return term
        return Term(f"−{term.text}", (sign.span[0], term.span[1]), np.negative, (term,))

    def _power(self) -> Term:
        base = self._atom()
        caret = self.next.text == "^"
        if (exponent := self._exponent()) is None:
            return base
        power = _raised(base, exponent, caret)
        bare = caret and self.last.text not in BRACKETS.values()
        if bare and self.next.kind == "variable" and not power.variables():  # e^2x, but not x^2y
            factor = self._power()
            inside = f"{base.text}^({exponent.text}·{factor.text})"
            raise _ambiguous(f"({power.text})·{factor.text}", inside, base, factor)
        return power

    def _exponent(self) -> Term | None:
        if self.next.kind == "raised":
            token = self.take()
            digits = unicodedata.normalize("NFKC", token.text).replace("−", "-")
            return constant(token.text, token.span, float(digits))
        if not self.skip("^"):
            return None
        with self.deeper():
            return self._signed()

    def _atom(self) -> Term:
        token = self.next
        if token.text in BRACKETS:
            return self.bracketed()
        if token.kind not in ("number", "variable", "word") and token.text not in ("|", "√"):
            raise self.missing()
        self.take()
        if token.kind == "number":
            value = float(token.text) if token.text.isascii() else unicodedata.numeric(token.text)
            return constant(token.text.replace("-", "−"), token.span, value)
        if token.kind == "variable":
            return Term(token.text, token.span)
        if token.text in CONSTANTS:
            return constant(token.text, token.span, CONSTANTS[token.text])
        with self.deeper():
            if token.text == "|":
                inner = self.expression(in_bars=True)
                return Term(f"|{inner.text}|", self.close(token), np.abs, (inner,))
            if token.text == "√":
                return _applied("sqrt", token.span[0], self._atom())
            return self._function_of_two() if token.text in FUNCTIONS_OF_TWO else self._function()

    def _function(self) -> Term:
        name, caret = self.last, self.next.text == "^"
        exponent = self._function_exponent()
        if self.next.text in BRACKETS:
            opening = self.take()
            argument = replace(self.expression(), span=self.close(opening))
        else:  # sin 2x cos x: the argument runs up to the next sign or function
            argument = self._signed()
            while self._factor_follows() and self.next.text not in FUNCTIONS | FUNCTIONS_OF_TWO:
                argument = _times(argument, self._power())
        term = _applied(name.text, name.span[0], argument)
        return term if exponent is None else replace(_raised(term, exponent, caret), span=term.span)

    def _function_exponent(self) -> Term | None:
        """Of sin²x or sin^2 x."""
        start = self.next.span[0]
        if self.skip("^"):
            exponent = None if self.skip("-") else self._atom()
        elif (exponent := self._exponent()) is None:
            return None
        if exponent is None or exponent.text.startswith(("⁻", "(−")):
            unclear = Message(
                "A negative power of a function can be read in two ways. "
                "Write it as in arcsin(x) or as in 1/sin(x)."
            )
            raise FormulaError(unclear, (start, self.last.span[1]))
        return exponent

    def _function_of_two(self) -> Term:
        name = self.last
        if self.skip(*BRACKETS):
            opening, first = self.last, self.expression()
            if self.skip(",", ";"):
                second = self.expression()
                span = name.span[0], self.close(opening)[1]
                text = f"{name.text}({first.text}; {second.text})"
                return Term(text, span, FUNCTIONS_OF_TWO[name.text], (first, second))
        needs = Message("{name} needs two values, as in {name}(x; 2).", name=name.text)
        raise FormulaError(needs, (name.span[0], self.last.span[1]))


def _times(left: Term, right: Term) -> Term:
    second = f"({right.text})" if right.text.startswith("−") else right.text
    return joined(f"{left.text}·{second}", np.multiply, left, right)


def _raised(base: Term, exponent: Term, caret: bool) -> Term:
    text = exponent.text
    if caret:
        bare = exponent.operands and not text.startswith("(")
        text = f"^({text})" if bare else f"^{text}"
    return joined(base.text + text, np.power, base, exponent)


def _applied(name: str, start: int, argument: Term) -> Term:
    return Term(f"{name}({argument.text})", (start, argument.span[1]), FUNCTIONS[name], (argument,))


def _ambiguous(one: str, other: str, first: Term, last: Term) -> FormulaError:
    message = Message("This can be read in two ways. Write {one} or {other}.", one=one, other=other)
    return FormulaError(message, (first.span[0], last.span[1]))
