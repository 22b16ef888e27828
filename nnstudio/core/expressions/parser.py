"""What arithmetic and Boolean formulas share: limits, brackets, variables and a leading “y =”."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import ClassVar

from nnstudio.core.expressions.tokens import INDEX, LETTER, Token, plain, tokens, variable_name
from nnstudio.core.expressions.tree import Formula, FormulaError, Span, Term
from nnstudio.core.messages import InputError, Message

MAX_LENGTH = 600  # characters
MAX_DEPTH = 30
BRACKETS = {"(": ")", "[": "]", "{": "}"}
_VARIABLE = f"{LETTER}{INDEX}?"
_HEAD = re.compile(
    rf"""\s*(?P<result>{_VARIABLE})(?:_?[kn]|_t)?\s*
    (?:[(\[]\s*(?P<listed>{_VARIABLE}(?:\s*[,;]\s*{_VARIABLE})*)\s*[)\]]\s*)?
    :?=(?![=>])""",
    re.VERBOSE,
)


class Parser:
    """Recursive descent. A subclass gives the spellings, `split` and `expression`."""

    spellings: ClassVar[Mapping[str, str]]

    def __init__(self, typed: str) -> None:
        if not isinstance(typed, str):
            raise InputError("A formula must be text.")
        if len(typed) > MAX_LENGTH:
            long = Message("A formula can have at most {limit} characters.", limit=MAX_LENGTH)
            raise FormulaError(long, (MAX_LENGTH, len(typed)))
        self.typed, self.text = typed, plain(typed)
        head = _HEAD.match(self.text)
        self.start = head.end() if head else 0
        self.result = variable_name(head["result"]) if head else ""
        listed = re.findall(_VARIABLE, head["listed"] or "") if head else []
        self.listed = tuple(dict.fromkeys(map(variable_name, listed)))
        self._tokens: list[Token] = []
        self._at = self._depth = 0

    def split(self, letters: str) -> list[str]:
        raise NotImplementedError

    def expression(self) -> Term:
        raise NotImplementedError

    def read_tokens(self) -> list[Token]:
        return list(tokens(self.text, self.start, self.spellings, self.split))

    def formula(self) -> Formula:
        self._tokens = self.read_tokens()
        if self.next.kind == "end":
            raise FormulaError(Message("Type a formula."), self.next.span)
        term = self.expression()
        if self.next.kind != "end":
            raise self.unexpected()
        return Formula(term, self._variables(term), self.result)

    @property
    def next(self) -> Token:
        return self._tokens[self._at]

    @property
    def last(self) -> Token:
        return self._tokens[self._at - 1]

    def take(self) -> Token:
        self._at += 1
        return self.last

    def skip(self, *texts: str) -> bool:
        """Take the next token if it is one of these."""
        return self.next.text in texts and bool(self.take())

    @contextmanager
    def deeper(self) -> Iterator[None]:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            deep = Message(
                "Brackets, functions and powers can be nested at most {limit} deep.",
                limit=MAX_DEPTH,
            )
            raise FormulaError(deep, self.last.span)
        yield
        self._depth -= 1

    def bracketed(self) -> Term:
        opening = self.take()
        with self.deeper():
            inner = self.expression()
        text = f"({inner.text})" if inner.operands else inner.text
        return replace(inner, text=text, span=self.close(opening))

    def close(self, opening: Token) -> Span:
        """Take the closing bracket, and give the span of the pair."""
        if self.skip(BRACKETS.get(opening.text, opening.text)):
            return opening.span[0], self.last.span[1]
        if self.next.kind == "end" or self.next.text in BRACKETS.values():
            unclosed = Message("The bracket “{sign}” is not closed.", sign=opening.text)
            raise FormulaError(unclosed, opening.span)
        raise self.unexpected()

    def unexpected(self) -> FormulaError:
        """For a token that follows a whole term, and cannot."""
        sign = self.as_typed(self.next)
        if self.next.text in BRACKETS.values():
            message = Message("The bracket “{sign}” has no opening bracket.", sign=sign)
        elif self.next.kind == "number":
            message = Message("An operation is missing before “{sign}”.", sign=sign)
        else:
            message = Message("“{sign}” cannot be used here.", sign=sign)
        return FormulaError(message, self.next.span)

    def missing(self) -> FormulaError:
        """For a place where a term should begin, and none does."""
        if self.next.kind == "end":
            after = Message("A value is missing after “{sign}”.", sign=self.as_typed(self.last))
            return FormulaError(after, self.last.span)
        before = Message("A value is missing before “{sign}”.", sign=self.as_typed(self.next))
        return FormulaError(before, self.next.span)

    def as_typed(self, token: Token) -> str:
        return self.typed[slice(*token.span)]

    def _variables(self, term: Term) -> tuple[str, ...]:
        """In the order of f(x, y), or else of the alphabet, with x₂ before x₁₀."""
        uses = term.variables()
        for use in uses:
            if use.text == self.result and use.text not in self.listed:
                both = Message("{name} cannot be on both sides of “=”.", name=use.text)
                raise FormulaError(both, use.span)
            if self.listed and use.text not in self.listed:
                unlisted = Message("{name} is not among the variables before “=”.", name=use.text)
                raise FormulaError(unlisted, use.span)
        names = {use.text for use in uses}
        return self.listed or tuple(sorted(names, key=lambda name: (name[0], len(name), name)))
