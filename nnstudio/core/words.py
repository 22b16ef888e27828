"""What the families' descriptions share. All of it is in the window's language."""

from collections.abc import Collection
from typing import Any

from nnstudio.core.blocks import Grid, Words
from nnstudio.core.engine import Verdict
from nnstudio.core.grids import exact
from nnstudio.core.messages import Joined, tr
from nnstudio.core.parameters import Choice, Flag, Number, parameters

Facts = list[tuple[str, str]]


Tables = list[Grid | Words]


PRINTED_NEURONS = 16


def declared_facts(owner: Any, names: Collection[str] | None = None) -> Facts:
    """The declared parameters of a value that apply to it."""
    facts = []
    for name, parameter in parameters(type(owner)).items():  # type: ignore[arg-type]
        if (names is not None and name not in names) or not parameter.applies(owner):
            continue
        value = getattr(owner, name)
        if isinstance(parameter, Choice):
            text = parameter.options[value].translated()
        elif isinstance(parameter, Flag):
            text = tr("yes") if value else tr("no")
        elif isinstance(value, str):
            text = value or tr("none")
        elif value is None and isinstance(parameter, Number) and parameter.blank:
            text = parameter.blank.translated()
        else:
            text = exact(value, 12)
        facts.append((parameter.label.translated(), text))
    return facts


def optional(tables: Tables, so: bool = True) -> Tables:
    """For what follows from the seed or from a name, which a report need not spell out."""
    return [each.replace(optional=so) if isinstance(each, Grid) else each for each in tables]


def verdict_words(verdict: Verdict, forecast: bool = False) -> Words:
    """`forecast` is for words that stand beside a run which has still to get there."""
    text = Joined(verdict.evidence, verdict.advice).translated()
    if forecast:
        return Words(text, tr("Forecast of how the run ends: {outcome}.", outcome=verdict.headline))
    return Words(text, tr("Verdict: {outcome}.", outcome=verdict.headline))


def firing_convention() -> str:
    return tr(
        "A stochastic neuron gives +1 if P = 1 / (1 + exp(−2βu)) is above a random R between 0 "
        "and 1, and otherwise −1. The gain is β."
    )


def activation_convention(name: str) -> str:
    """The formula of f. Discrete neurons need more words, which are their family's."""
    return {
        "tanh": "f(z) = tanh z",
        "logistic": "f(z) = 1 / (1 + exp(−z))",
        "arctan": "f(z) = (2/π) arctan(π z / 2)",
        "saturating": "f(z) = max(−1, min(1, z))",
        "sin": "f(z) = sin z",
        "linear": "f(z) = z",
        "relu": "f(z) = max(0, z)",
        "softmax": "f(zⱼ) = exp(zⱼ) / Σ exp(zₖ)",
    }[name]


def too_many_weights() -> Words:
    return Words(tr("The weights are too many to print: see the project file."), small=True)
