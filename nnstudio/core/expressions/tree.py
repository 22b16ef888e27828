"""A formula once it is read, and a fault at a place in its text."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from nnstudio.core.messages import InputError, Message

Span = tuple[int, int]  # of characters in the typed text, as in a slice


class FormulaError(InputError):
    def __init__(self, message: Message, span: Span) -> None:
        super().__init__(message)
        self.span = span


@dataclass(frozen=True)
class Term:
    """An operation on other terms. With no operation, it is the variable named `text`."""

    text: str  # as it was read, with every product and function written out
    span: Span
    operation: Callable[..., Any] | None = None
    operands: tuple["Term", ...] = ()

    def parts(self) -> list["Term"]:
        """Every term, after its operands. A long product is too deep for recursion."""
        found, waiting = [], [self]
        while waiting:
            found.append(waiting.pop())
            waiting += found[-1].operands
        return found[::-1]

    def value(self, variables: Mapping[str, Any]) -> Any:
        stack: list[Any] = []
        for term in self.parts():
            if term.operation is None:
                stack.append(variables[term.text])
            else:
                first = len(stack) - len(term.operands)
                stack[first:] = [term.operation(*stack[first:])]
        return stack[0]

    def variables(self) -> list["Term"]:
        """Each use of a variable, from left to right."""
        return [term for term in self.parts() if term.operation is None]

    def first_undefined(self, point: Mapping[str, Any]) -> "Term":
        """The innermost term to blame for a value that is not finite."""
        term = self
        while blamed := [each for each in term.operands if not np.isfinite(each.value(point))]:
            term = blamed[0]
        return term


def constant(text: str, span: Span, value: Any) -> Term:
    return Term(text, span, lambda: value)


def joined(text: str, operation: Callable[..., Any], left: Term, right: Term) -> Term:
    return Term(text, (left.span[0], right.span[1]), operation, (left, right))


@dataclass(frozen=True)
class Formula:
    term: Term
    variables: tuple[str, ...]
    result: str = ""  # the y of "y = …"

    @property
    def text(self) -> str:
        return f"{self.result} = {self.term.text}" if self.result else self.term.text
