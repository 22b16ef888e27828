"""The settings that an experiment can vary, found from their declarations."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from operator import attrgetter
from typing import Any, get_args

import numpy as np

from nnstudio.core.dataset import Series
from nnstudio.core.messages import InputError, Message
from nnstudio.core.parameters import Choice, Flag, Number, Parameter, Text, parameters
from nnstudio.core.values import replace_at
from nnstudio.families.layered.dynamic_neuron import Delays
from nnstudio.families.layered.encoding.designs import Autoencoder, Components
from nnstudio.families.layered.network import Layers
from nnstudio.families.layered.radial.design import Radial
from nnstudio.families.layered.setup import LearningSetup, Preparation
from nnstudio.families.layered.stop import Stop
from nnstudio.families.layered.temporal.designs import (
    AnyTemporalDesign,
    Elman,
    Jordan,
    Narx,
    Window,
)
from nnstudio.families.layered.trainers import TRAINERS
from nnstudio.families.layered.trainers.radial import TargetWeights
from nnstudio.runtime.experiments import each_checked

_SIZES = "design.hidden_sizes"
_HIDDEN_NEURONS = Number(
    Message("Hidden neurons"), Message("The size of each hidden layer."), low=1, whole=True
)
_LAGS = "design.lags"
_WINDOW = Number(
    Message("Window"),
    Message("How many of the last values the network is given."),
    low=1,
    high=1000,
    whole=True,
)
# A setting goes by its field's name and its label, unless those would be unclear in one list.
_KEYS = {"design.hidden": "activation", "design.feedback_delays": "delays"}
_LABELS = {
    "activation": Message("Hidden activation"),
    "output": Message("Output activation"),
    "delays": Message("Delays"),
    "validation_share": Message("Validation share"),
}
_CODE_SIZES = 1, 2, 3, 4, 8, 12, 16, 25
_USUAL_VALUES: dict[str, Sequence[float]] = {
    "hidden": (1, 2, 3, 4, 6, 8),
    "delays": (1, 2, 3, 4, 6, 9, 12),
    "window": (1, 2, 4, 7, 10, 14),
    "length": (1, 2, 3, 4, 6, 8, 16),
    "steps_ahead": (1, 2, 3, 5, 10),
    "depth": (1, 2, 4, 8, 16),
    "input_delays": (0, 1, 2, 3, 4, 6),
    "mean_error": (0.1, 0.01, 0.001),
    "count": (2, 4, 6, 8, 12, 16, 24, 32),
    "width": (0.03, 0.05, 0.1, 0.2, 0.3, 0.5, 1, 2, 3),
    "momentum": (0, 0.3, 0.5, 0.7, 0.9, 0.95),
    "spread": (0.01, 0.03, 0.1, 0.3, 1, 3, 10),
    "patience": (1, 3, 10, 30, 100),
    "test_share": (0.1, 0.2, 0.3, 0.5, 0.7),
    "validation_share": (0.05, 0.1, 0.2, 0.3, 0.4),
}


@dataclass(frozen=True, eq=False)
class Variable:
    """An experiment's values are numbers, so those of a choice are places among its `options`."""

    key: str
    path: str  # in the setup
    parameter: Parameter

    @property
    def label(self) -> Message:
        return _LABELS.get(self.key, self.parameter.label)

    @property
    def options(self) -> dict[Any, Message]:
        if isinstance(self.parameter, Flag):
            return {False: Message("No"), True: Message("Yes")}
        return dict(self.parameter.options) if isinstance(self.parameter, Choice) else {}

    @property
    def logarithmic(self) -> bool:
        declared = isinstance(self.parameter, Number) and self.parameter.logarithmic
        return declared or self.key in ("spread", "patience", "goal", "epochs", "batch")

    def applied(self, setup: LearningSetup, value: float) -> LearningSetup:
        if self.path == _SIZES:
            return replace_at(setup, _SIZES, (int(value),) * max(1, len(setup.sizes) - 2))
        if self.path == _LAGS:
            return replace_at(setup, _LAGS, f"1-{int(value)}")
        chosen = list(self.options)[int(value)] if self.options else value
        return replace_at(setup, self.path, chosen)

    def checked(self, values: Any) -> np.ndarray:
        if not self.options:
            return each_checked(values, self.parameter)
        chosen = map(self.parameter.checked, np.atleast_1d(values).tolist())
        return np.array([list(self.options).index(each) for each in chosen])

    def usual_values(self, setup: LearningSetup) -> np.ndarray:
        """Those of the likely ones that this setup can take."""
        taken = []
        for value in self._likely_values(setup):
            with suppress(InputError):
                self.applied(setup, value)
                taken.append(value)
        return np.array(taken)

    def _likely_values(self, setup: LearningSetup) -> Sequence[float]:
        number, key = self.parameter, self.key
        if not isinstance(number, Number):
            return range(len(self.options))
        if setup.encodes and key in ("hidden", "neurons"):
            return [size for size in _CODE_SIZES if size < setup.sizes[0]] or [1]
        if key in _USUAL_VALUES:
            return _USUAL_VALUES[key]
        if key == "batch":
            count = setup.training_count
            return [*(4**k for k in range(6) if 4**k < count), count]
        if key == "until" and isinstance(setup.data, Series):
            return np.quantile(
                setup.data.times, (0.3, 0.45, 0.6, 0.75, 0.9), method="lower"
            ).tolist()
        present = attrgetter(self.path)(setup)
        if key == "rate":
            middle = 10.0 ** round(math.log10(present or 0.1))
            return [float(f"{middle * k:.1g}") for k in (0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100)]
        if key == "epochs":
            present = setup.stop.last_epoch / 3  # the longest trials take nearly all the time
        values = _spanning(number, present or 1)
        return sorted({round(v) if number.whole else float(f"{v:.2g}") for v in values})


def _spanning(number: Number, present: float) -> list[float]:
    """Over the slider's range or, with no slider, around the present value."""
    if number.slider is None:
        return [present * k for k in (0.03, 0.1, 0.3, 1, 3)]
    if not number.logarithmic:
        return np.linspace(*number.slider, 6).tolist()
    low, high = np.log10(number.slider)
    steps = (1,) if high - low > 3 else (1, 3)
    powers = range(math.floor(low), math.ceil(high) + 1)
    values = [step * 10.0**power for power in powers for step in steps]
    return [0, *(value for value in values if number.slider[0] <= value <= number.slider[1])]


def _declared(part: str, owner: type) -> Iterator[Variable]:
    if "lags" in parameters(owner):
        yield Variable("window", _LAGS, _WINDOW)
    if owner in (Layers, Autoencoder, Window, Narx, Elman, Jordan):
        yield Variable("hidden", _SIZES, _HIDDEN_NEURONS)
    for name, parameter in parameters(owner).items():
        if not isinstance(parameter, Text):
            yield Variable(_KEYS.get(f"{part}.{name}", name), f"{part}.{name}", parameter)


def variables(setup: LearningSetup) -> dict[str, Variable]:
    """Those that make a difference to this setup."""
    series = isinstance(setup.data, Series)
    idle = {
        "hidden": not setup.trainer.backpropagates,
        "goal": setup.trainer.own_goal is not None or setup.trainer.refits,
        "epochs": setup.trainer.refits,
        "placement": True,  # a choice that changes the trainer, or needs typed centres
        "normalised": isinstance(setup.trainer, TargetWeights),
        "input_delays": not setup.taps,
        "patience": not setup.validation_count,
        "until": not series,
    } | dict.fromkeys(setup.unused_settings, True)
    owners = {part: getattr(setup, part) for part in ("trainer", "design", "stop", "preparation")}
    return {
        each.key: each
        for part, owner in owners.items()
        for each in _declared(part, type(owner))
        if each.parameter.applies(owner) and not idle.get(each.key)
    }


def variable_of(setup: LearningSetup, key: str) -> Variable:
    if not isinstance(setup, LearningSetup):
        raise InputError("Expected a LearningSetup, such as a project's `learning`.")
    found = variables(setup)
    labels = {name: each.label for name, each in found.items()}
    return found[Choice(Message("Setting"), Message("Setting"), options=labels).checked(key)]


def all_labels() -> dict[str, Message]:
    """Of every variable that any setup has, with the three most used first."""
    owners: list[tuple[str, type]] = [("trainer", trainer) for trainer in TRAINERS.values()]
    owners += [
        ("design", Layers),
        ("design", Delays),
        ("design", Radial),
        ("design", Components),
        ("stop", Stop),
        ("preparation", Preparation),
    ]
    owners += [("design", design) for design in get_args(AnyTemporalDesign)]
    labels = {each.key: each.label for pair in reversed(owners) for each in _declared(*pair)}
    keys = [
        "rate",
        "hidden",
        "delays",
        "window",
        *(each.key for pair in owners for each in _declared(*pair)),
    ]
    return {key: labels[key] for key in keys}
