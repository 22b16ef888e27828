"""The competitive rules. All but k-means are Δwᵢ = η hᵢ (x − wᵢ), and differ in h."""

from typing import Annotated, Any, ClassVar

import numpy as np

from nnstudio.core.messages import InputError, Message, tr
from nnstudio.core.parameters import Choice, Flag, Number
from nnstudio.core.values import Value

# The kernel's codes for the ways to find h.
WINNER, CONSCIENCE, CLASSES, RANKS, GAUSSIAN, BUBBLE, MEXICAN_HAT = range(7)
_NEIGHBOURHOODS = {"gaussian": GAUSSIAN, "bubble": BUBBLE, "mexican-hat": MEXICAN_HAT}

_RATES: dict[str, Any] = {"low": 1e-9, "high": 10, "slider": (0.001, 1), "logarithmic": True}
_RADII: dict[str, Any] = {"low": 1e-3, "high": 1e4, "slider": (0.05, 30), "logarithmic": True}
Rate = Annotated[
    float,
    Number(
        Message("Learning rate"),
        Message("The share of the way to the pattern that the winner moves, at the first step."),
        symbol="η",
        **_RATES,
    ),
]
LastRate = Annotated[
    float | None,
    Number(
        Message("Final rate"),
        Message("The rate falls to this by the last step. Leave it empty for a constant rate."),
        blank=Message("same"),
        rare=True,
        **_RATES,
    ),
]
Radius = Annotated[
    float,
    Number(
        Message("Radius"),
        Message("How far the winner's neighbourhood reaches, at the first step."),
        symbol="r",
        **_RADII,
    ),
]
LastRadius = Annotated[
    float | None,
    Number(
        Message("Final radius"),
        Message("The radius shrinks to this by the last step. Leave it empty for a constant one."),
        blank=Message("same"),
        rare=True,
        **_RADII,
    ),
]
Shuffle = Annotated[
    bool,
    Flag(
        Message("Shuffle the patterns"),
        Message("Each epoch presents them in a new random order, and not in the table's."),
        rare=True,
    ),
]


def _falling(first: float, last: float) -> Any:
    return first, last


class Rule(Value, frozen=True):
    """A rate or a radius may be given as a pair (first, last), which is kept as two fields."""

    label: ClassVar[Message]
    code: ClassVar[int] = WINNER

    def __post_init__(self) -> None:
        for name in ("rate", "radius"):
            if isinstance(pair := getattr(self, name, None), tuple | list):
                if len(pair) != 2:
                    raise InputError("A rate or a radius is one number, or a pair (first, last).")
                self._set(name, pair[0])
                self._set(f"last_{name}", pair[1])
        super().__post_init__()

    @classmethod
    def key(cls) -> str:
        return str(cls.__struct_config__.tag)

    @property
    def has_schedule(self) -> bool:
        """Whether the rate or the radius changes over the run."""
        return any(len(set(self.ends(name))) > 1 for name in ("rate", "radius"))

    def ends(self, name: str) -> tuple[float, float]:
        """The first and the last "rate" or "radius". They are 1 for a rule that has none."""
        first = getattr(self, name, 1.0)
        return first, getattr(self, f"last_{name}", None) or first

    def scheduled(self, name: str, step: Any, steps: int) -> Any:
        first, last = self.ends(name)
        return first * (last / first) ** (np.asarray(step) / max(1, steps - 1))

    @property
    def may_diverge(self) -> bool:
        return self.code in (CLASSES, MEXICAN_HAT) or max(self.ends("rate")) > 1

    def epoch_cost(self, patterns: int, neurons: int, inputs: int) -> int:
        """In multiplications, or what takes as long."""
        finding_h = {RANKS: 150, MEXICAN_HAT: 30}.get(self.code, 3)
        return patterns * (neurons * (inputs + finding_h) + 200)

    def convention(self) -> str:
        """What h is, in plain text."""
        raise NotImplementedError


class WinnerTakesAll(Rule, frozen=True, tag="winner-takes-all"):
    label = Message("Winner takes all")

    rate: Rate = 0.1
    conscience: Annotated[
        bool,
        Flag(
            Message("Conscience"),
            Message("Handicaps the neurons that have won often, so that the others win too."),
        ),
    ] = False
    shuffle: Shuffle = True
    last_rate: LastRate = None

    @property
    def code(self) -> int:  # type: ignore[override]
        return CONSCIENCE if self.conscience else WINNER

    def convention(self) -> str:
        words = tr("h = 1 for the winner, and 0 for the others.")
        if self.conscience:
            words += " " + tr(
                "With a conscience, each distance is first multiplied by 1 + the neuron's wins "
                "so far."
            )
        return words


class KMeans(Rule, frozen=True, tag="k-means"):
    label = Message("k-means")

    def convention(self) -> str:
        return tr(
            "Each epoch moves every neuron to the mean of the patterns that it wins. One that "
            "wins none stays."
        )


class Kohonen(Rule, frozen=True, tag="kohonen"):
    label = Message("Kohonen map")

    rate: Rate = _falling(0.5, 0.02)
    radius: Radius = _falling(5, 0.7)
    neighbourhood: Annotated[
        str,
        Choice(
            Message("Neighbourhood"),
            Message("How a neuron's move depends on its distance from the winner on the grid."),
            options={
                "gaussian": Message("Gaussian"),
                "bubble": Message("Bubble"),
                "mexican-hat": Message("Mexican hat"),
            },
            rare=True,
        ),
    ] = "gaussian"
    shuffle: Shuffle = True
    last_rate: LastRate = None
    last_radius: LastRadius = None

    @property
    def code(self) -> int:  # type: ignore[override]
        return _NEIGHBOURHOODS[self.neighbourhood]

    def convention(self) -> str:
        formula = {
            "gaussian": "h = exp(−d² / 2r²)",
            "bubble": "h = 1 (d ≤ r), h = 0 (d > r)",
            "mexican-hat": "h = (1 − d²/r²) exp(−d² / 2r²)",
        }[self.neighbourhood]
        return tr(
            "{formula}, where d is the distance from the winner on the grid, and r the radius.",
            formula=formula,
        )


class NeuralGas(Rule, frozen=True, tag="neural-gas"):
    label = Message("Neural gas")
    code = RANKS

    rate: Rate = _falling(0.5, 0.02)
    radius: Radius = _falling(5, 0.1)
    shuffle: Shuffle = True
    last_rate: LastRate = None
    last_radius: LastRadius = None

    def convention(self) -> str:
        return tr("h = exp(−k / r), where k counts the neurons nearer to x, and r is the radius.")


class LVQ(Rule, frozen=True, tag="lvq"):
    label = Message("LVQ")
    code = CLASSES

    rate: Rate = 0.1
    shuffle: Shuffle = True
    last_rate: LastRate = None

    def convention(self) -> str:
        return tr(
            "h = +1 for a winner of the pattern's class, −1 for a winner of another class, and 0 "
            "for the other neurons."
        )


AnyRule = Kohonen | WinnerTakesAll | KMeans | NeuralGas | LVQ
RULES: dict[str, type[Rule]] = {
    kind.key(): kind for kind in (Kohonen, WinnerTakesAll, KMeans, NeuralGas, LVQ)
}
