"""The networks in time by their textbook names, each with the settings that suit a series."""

from typing import Any

from nnstudio.core.dataset import Data, Series
from nnstudio.families.layered.defaults import round_rate
from nnstudio.families.layered.method import Method
from nnstudio.families.layered.setup import LearningSetup
from nnstudio.families.layered.stop import Stop
from nnstudio.families.layered.temporal.designs import Elman, Jordan, LinearFilter, Narx, Window
from nnstudio.families.layered.temporal.suited import SeriesTraits, series_traits
from nnstudio.families.layered.trainers import (
    GRADIENT_TRAINERS,
    LMS,
    Backprop,
    LevenbergMarquardt,
    Trainer,
)

_TRAINERS = tuple(dict.fromkeys((LevenbergMarquardt, *GRADIENT_TRAINERS)))
_NOISE_TO_DECAY = 10  # the decay that says a weight is about 0.3, for a unit of noise


class TemporalMethod(Method):
    def can_learn(self, data: Data) -> bool:
        needs_input = self.design in (Narx, LinearFilter)
        return isinstance(data, Series) and not (needs_input and data.drive is None)

    def describes(self, setup: LearningSetup) -> bool:
        return type(setup.design) is self.design

    def suited(self, data: Any, trainer: type[Trainer] | None = None) -> tuple[Any, Trainer, Stop]:
        kind = trainer or self.trainers[0]
        if self.design is Window:
            data = data.replace(drive=None)
        traits, long = series_traits(data), max(1.0, len(data) / 2000)
        if self.design is LinearFilter:
            taps = min(max(4, traits.input_order), max(1, len(data) // 6))
            rate = round_rate(min(0.02 / taps, 2 / len(data)))
            return LinearFilter(taps), LMS(rate), Stop(None, 30)
        design = self._design(traits, len(data))
        settings: dict[str, Any] = {"decay": round_rate(round(_NOISE_TO_DECAY * traits.noise, 6))}
        if kind is Backprop:
            settings["rate"] = round_rate(min(0.01, 0.05 / design.sizes(data)[0]))
        elif kind.batch is not None:  # it has that setting
            settings["rate"] = 0.01 if not traits.drifts else 0.003
        epochs = 100 if kind is LevenbergMarquardt else 1000
        return design, kind(**settings), Stop(None, int(round_rate(max(30, epochs / long))))

    def _design(self, traits: SeriesTraits, count: int) -> Any:
        if self.design in (Elman, Jordan):
            return self.design(hidden="linear" if traits.drifts else "tanh")
        order = min(max(2, traits.order), max(1, count // 6))
        design = self.design(() if traits.drifts else (8,), lags=f"1-{order}")
        if self.design is Narx:
            return design.replace(input_lags=f"0-{traits.input_order - 1}")
        return design


TEMPORAL_METHODS = (
    TemporalMethod("window", Window.label, Window, _TRAINERS, "sunspots"),
    TemporalMethod("narx", Narx.label, Narx, _TRAINERS, "plant"),
    TemporalMethod("elman", Elman.label, Elman, _TRAINERS, "sunspots"),
    TemporalMethod("jordan", Jordan.label, Jordan, _TRAINERS, "sunspots"),
    TemporalMethod("lms", LinearFilter.label, LinearFilter, (LMS,), "noisy-signal"),
)
