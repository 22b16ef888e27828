"""The networks in time by their textbook names, each with the settings that suit a series."""

from typing import Any

from nnstudio.core.dataset import Data, Series
from nnstudio.families.layered.defaults import round_rate, suited_patience
from nnstudio.families.layered.method import Method
from nnstudio.families.layered.setup import LearningSetup, Preparation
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

_TRAINERS = tuple(sorted(GRADIENT_TRAINERS, key=lambda kind: kind is not LevenbergMarquardt))
# Each batch is carried far back through the context, so single steps cost ten times as much.
_STEPS_A_BATCH = 20
_NOISE_TO_DECAY = 10  # the decay that says a weight is about 0.3, for a unit of noise


class TemporalMethod(Method):
    def can_learn(self, data: Data) -> bool:
        needs_input = self.design in (Narx, LinearFilter)
        return isinstance(data, Series) and not (needs_input and data.drive is None)

    def describes(self, setup: LearningSetup) -> bool:
        return type(setup.design) is self.design

    def prepared(self, preparation: Preparation, data: Any) -> Preparation:
        """The defaults count on scaling. A filter has too few weights to need validation."""
        kept = preparation.validation_share * (self.design is not LinearFilter)
        return preparation.replace(scaled=True, validation_share=kept)

    def stop_under(self, setup: LearningSetup, trainer: type[Trainer]) -> Stop:
        """The trainers differ tenfold in the epochs that they need, so the usual number follows."""
        old, new = (_epochs(kind, len(setup.data)) for kind in (type(setup.trainer), trainer))
        stop = setup.stop
        if stop.epochs != old or old == new:
            return stop
        longer = stop.replace(epochs=new)
        usual = stop.patience == suited_patience(stop)
        return longer.replace(patience=suited_patience(longer)) if usual else longer

    def suited(self, data: Any, trainer: type[Trainer] | None = None) -> tuple[Any, Trainer, Stop]:
        kind = trainer or self.trainers[0]
        if self.design is Window:
            data = data.replace(drive=None)
        traits = series_traits(data)
        if self.design is LinearFilter:
            taps = min(max(4, traits.input_order), max(1, len(data) // 6))
            rate = round_rate(min(0.02 / taps, 2 / len(data)))
            return LinearFilter(taps), LMS(rate), Stop(None, 30)
        design = self._design(traits, len(data))
        settings: dict[str, Any] = {"decay": round_rate(round(_NOISE_TO_DECAY * traits.noise, 6))}
        if kind is Backprop:
            # A Jordan network feeds back an unbounded output, so its gradient easily explodes.
            most = 0.001 if self.design is Jordan else 0.01
            if design.has_context and data.drive is not None and traits.smooth:
                most = 0.0001  # or the biases follow the series from batch to batch
            settings["rate"] = round_rate(min(most, 0.05 / design.sizes(data)[0]))
            settings["batch"] = _STEPS_A_BATCH if design.has_context else 1
        elif "batch" in kind.__struct_fields__:
            settings["rate"] = 0.01 if not traits.drifts else 0.003
        return design, kind(**settings), Stop(None, _epochs(kind, len(data)))

    def _design(self, traits: SeriesTraits, count: int) -> Any:
        if self.design in (Elman, Jordan):
            return self.design(hidden="linear" if traits.drifts else "tanh")
        order = min(max(2, traits.order), max(1, count // 6))
        design = self.design(() if traits.drifts else (8,), lags=f"1-{order}")
        if self.design is Narx:
            return design.replace(input_lags=f"0-{traits.input_order - 1}")
        return design


def _epochs(trainer: type[Trainer], count: int) -> int:
    epochs = 100 if trainer is LevenbergMarquardt else 1000
    return int(round_rate(max(30, epochs * min(1, 2000 / count))))


TEMPORAL_METHODS = (
    TemporalMethod("window", Window.label, Window, _TRAINERS, "sunspots", rank=1),
    TemporalMethod("narx", Narx.label, Narx, _TRAINERS, "plant", rank=2),
    TemporalMethod("elman", Elman.label, Elman, _TRAINERS, "sunspots"),
    TemporalMethod("jordan", Jordan.label, Jordan, _TRAINERS, "sunspots"),
    TemporalMethod("lms", LinearFilter.label, LinearFilter, (LMS,), "noisy-signal"),
)
