"""What to do next: in words, and as an edit that a program can make."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from nnstudio.core.messages import Joined, Message
from nnstudio.families.layered.defaults import round_rate
from nnstudio.families.layered.number_text import number_text


@dataclass(frozen=True)
class Remedy:
    """`changes` has values by their paths in a setup, and `edits.with_remedy` makes them."""

    key: str  # empty where the words advise nothing
    words: Message
    changes: Mapping[str, Any] = field(default_factory=dict)
    rewinds: bool = True  # or else training goes on from the present weights

    def __str__(self) -> str:
        return str(self.words)

    def then(self, other: "Remedy") -> "Remedy":
        changes = {**self.changes, **other.changes}
        return Remedy(self.key, Joined(self.words, other.words), changes, self.rewinds)


def no_remedy(words: Message | None = None) -> Remedy:
    return Remedy("", words or Joined(), rewinds=False)


def new_rate(
    key: str, words: Callable[[str], Message], rate: float, rewinds: bool = True
) -> Remedy:
    rate = round_rate(rate)
    return Remedy(key, words(number_text(rate)), {"trainer.rate": rate}, rewinds)


def lower_rate(rate: float, safe_rate: float | None) -> Remedy:
    return new_rate(
        "lower-rate",
        lambda rate: Message("The rate is too large: lower it to {rate}.", rate=rate),
        min(rate / 3, safe_rate) if safe_rate else rate / 10,
    )


def raise_rate(rate: float) -> Remedy:
    return new_rate(
        "raise-rate",
        lambda rate: Message(
            "The steps are far smaller than they could be: raise the rate to {rate}.", rate=rate
        ),
        rate,
        rewinds=False,
    )


def nonlinear_hidden() -> Remedy:
    words = Message("Linear hidden neurons can do no more than one layer: choose tanh.")
    return Remedy("nonlinear-hidden", words, {"design.hidden": "tanh"})


def more_neurons(count: int, hidden_sizes: tuple[int, ...]) -> Remedy:
    words = Message("Use more hidden neurons: try {count} in a layer.", count=count)
    return Remedy("more-neurons", words, {"design.hidden_sizes": hidden_sizes})
