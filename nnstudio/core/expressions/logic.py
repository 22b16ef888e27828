"""Boolean formulas in words or signs, and vectors of outputs such as 0110."""

import re
from collections.abc import Callable
from typing import Any, ClassVar

import numpy as np

from nnstudio.core.expressions.parser import BRACKETS, Parser
from nnstudio.core.expressions.tokens import Token
from nnstudio.core.expressions.tree import Formula, FormulaError, Term, constant, joined
from nnstudio.core.messages import Message
from nnstudio.core.symbols import numbered

_SPELLINGS = {
    "¬": "not nie не ! ~ -",
    "'": "’ ′ \u0304 \u0305",  # after its operand, as a bar over a letter is
    "∧": "and oraz и & && * · ⋅ × /\\",
    "↑": "nand ⊼",
    "⊕": "xor ^ ⊻ != ≠",
    "∨": "or lub или | || + \\/",
    "↓": "nor ⊽",
    "→": "implies -> => ⇒ ⊃",
    "↔": "xnor iff <-> <=> == ⇔ ≡",
    "0": "false",
    "1": "true",
}
# How tightly each binds, and what it does.
_OPERATIONS: dict[str, tuple[int, Callable[..., Any]]] = {
    "∧": (5, np.logical_and),
    "↑": (5, lambda a, b: ~np.logical_and(a, b)),
    "⊕": (4, np.logical_xor),
    "∨": (3, np.logical_or),
    "↓": (3, lambda a, b: ~np.logical_or(a, b)),
    "→": (2, np.less_equal),
    "↔": (1, np.equal),
}
# Only the usual variables run together, as in ab + c, so that a misspelt word is noticed.
_PRODUCT = re.compile("[a-d]+|[p-s]+|[w-z]+")
_VECTOR = re.compile(r"\s*[(\[]?[0-9\s,;]+[)\]]?\s*")


def parse_logic(text: str) -> Formula:
    parser = _Logic(text)
    is_vector = _VECTOR.fullmatch(parser.text, parser.start) and re.search(
        "[0-9]", parser.text[parser.start :]
    )
    return _vector(parser) if is_vector else parser.formula()


def _vector(parser: Parser) -> Formula:
    digits = list(re.compile("[0-9]").finditer(parser.text, parser.start))
    if wrong := next((digit for digit in digits if digit[0] not in "01"), None):
        raise _not_a_bit(wrong.span())
    span, count = (digits[0].start(), digits[-1].end()), len(digits)
    size = len(parser.listed) or max(1, (count - 1).bit_length())
    if count != 2**size:
        short = Message(
            "The vector needs one output for each row of the table: {rows}, not {count}.",
            rows=2**size,
            count=count,
        )
        raise FormulaError(short, span)
    outputs = np.array([digit[0] == "1" for digit in digits]).reshape((2,) * size)
    names = parser.listed or numbered("x", size)

    def look_up(*inputs: np.ndarray) -> np.ndarray:
        return outputs[tuple(column.astype(int) for column in inputs)]

    text = "".join(digit[0] for digit in digits)
    term = Term(text, span, look_up, tuple(Term(name, span) for name in names))
    return Formula(term, names, parser.result)


def _not_a_bit(span: tuple[int, int]) -> FormulaError:
    return FormulaError(Message("The only numbers in a Boolean function are 0 and 1."), span)


class _Logic(Parser):
    spellings: ClassVar = {
        **{bracket: bracket for bracket in "()[]{}"},
        **{each: sign for sign, others in _SPELLINGS.items() for each in others.split()},
        **{sign: sign for sign in ("¬", "'", *_OPERATIONS)},
    }

    def split(self, letters: str) -> list[str]:
        return list(letters) if _PRODUCT.fullmatch(letters) else []

    def read_tokens(self) -> list[Token]:
        """A letter v between two terms stands for ∨, which keyboards lack."""
        found = super().read_tokens()
        for at in range(1, len(found) - 1):
            before, token, after = found[at - 1 : at + 2]
            ended = before.kind == "variable" or before.text in (*BRACKETS.values(), "'", "0", "1")
            if token.text == "v" and ended and _begins_term(after):
                found[at] = Token("sign", "∨", token.span)
        return found

    def expression(self, loosest: int = 0) -> Term:
        """Its text has brackets wherever the order of operations decided something."""
        left, left_sign = self._negated(), ""
        while True:
            sign = "∧" if _begins_term(self.next) else self.next.text
            if sign not in _OPERATIONS or _OPERATIONS[sign][0] < loosest:
                break
            self.skip(sign)
            binding, operation = _OPERATIONS[sign]
            with self.deeper():  # a → b → c is a → (b → c); the others group to the left
                right = self.expression(binding + (sign != "→"))
            chained = not left_sign or (left_sign == sign and sign in "∧∨⊕")
            first = left.text if chained else f"({left.text})"
            left, left_sign = joined(f"{first} {sign} {right.text}", operation, left, right), sign
        if loosest and left_sign:
            return Term(f"({left.text})", left.span, left.operation, left.operands)
        return left

    def _negated(self) -> Term:
        if self.skip("¬"):
            start = self.last.span[0]
            with self.deeper():
                return _not(self._negated(), start, self.last.span[1])
        term = self._atom()
        primes = 0
        while self.skip("'"):
            primes += 1
        return _not(term, term.span[0], self.last.span[1]) if primes % 2 else term

    def _atom(self) -> Term:
        token = self.next
        if token.text in BRACKETS:
            return self.bracketed()
        if token.kind == "variable":
            return Term(token.text, self.take().span)
        if self.skip("0", "1"):
            return constant(token.text, token.span, np.bool_(token.text == "1"))
        raise _not_a_bit(token.span) if token.kind == "number" else self.missing()


def _begins_term(token: Token) -> bool:
    return token.kind == "variable" or token.text in (*BRACKETS, "¬")


def _not(term: Term, start: int, end: int) -> Term:
    return Term(f"¬{term.text}", (start, end), np.logical_not, (term,))
