"""Training against any setting. Each trial draws its first weights and its split from its seed."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from nnstudio.core.dataset import Series
from nnstudio.core.messages import InputError, Message
from nnstudio.core.work import Work
from nnstudio.families.layered.analysis.trials import (
    MEASURE,
    OF_THE_GOAL,
    PARTS,
    bounds,
    checked_measure,
    parts_in,
    trial,
)
from nnstudio.families.layered.analysis.variables import Variable, variable_of, variables
from nnstudio.families.layered.radial.design import Radial
from nnstudio.families.layered.setup import LearningSetup
from nnstudio.runtime.experiments import Experiment, checked_values

_COLOURS = {"training": 0, "test": 1, "validation": 2}  # as the error curves have them


def setting_experiment(
    setup: LearningSetup,
    setting: str,
    values: ArrayLike | None = None,
    measure: str | None = None,
    parts: Sequence[str] = tuple(PARTS),
) -> Experiment:
    """A measure against a setting, with a series for each of these parts that the data has.

    By default the measure is the accuracy for classes, and the RMSE for numbers.
    """
    variable = variable_of(setup, setting)
    tried, setups = varied(setup, variable, values)
    measure = checked_measure(setups[-1], measure)
    if not (parts := [part for part in parts_in(setups) if part in parts]):
        raise InputError("The data has none of these parts.")
    name, series = MEASURE.options[measure], [PARTS[part] for part in parts]
    colours = [_COLOURS[part] for part in parts]
    if measure == "forecast":
        colours = []
        series = [Message("One step ahead"), Message("Running free")]
        if any(getattr(each.design, "steps_ahead", 1) > 1 for each in setups):
            series[0] = Message("Using the true past values")
        name = Message("RMSE in the test") if "test" in parts else Message("RMSE in training")
    elif measure in OF_THE_GOAL or parts == ["training"]:
        series = [name]
    return Experiment(
        partial(_trial, setup, setting, measure, parts),
        tried,
        series=series,
        colours=colours,
        measure=name,
        bounds=bounds(measure),
        yes_or_no=measure == "success",
        seeded=any(map(_is_drawn, setups)),
        **axis(variable, tried),
    )


def _is_drawn(setup: LearningSetup) -> bool:
    """Whether the seed has any say: in the weights, the centres or the split."""
    design = setup.design
    if not (isinstance(design, Radial) and setup.trainer.refits):
        return True
    return design.placement in ("k-means", "random") or setup.training_count < setup.own_count


def varied(
    setup: LearningSetup, variable: Variable, values: ArrayLike | None
) -> tuple[np.ndarray, list[LearningSetup]]:
    """The values and their setups, so that what a trial would refuse is refused at once."""
    tried = variable.usual_values(setup) if values is None else variable.checked(values)
    return tried, [variable.applied(setup, value) for value in checked_values(tried).tolist()]


def axis(variable: Variable, values: np.ndarray) -> dict[str, Any]:
    """What an `Experiment` needs to name and to place the values."""
    return {
        "setting": Message("Learning rate η") if variable.key == "rate" else variable.label,
        "options": variable.options,
        "logarithmic": variable.logarithmic and bool(values.max() > 0 <= values.min()),
    }


def _trial(
    setup: LearningSetup,
    setting: str,
    measure: str,
    parts: Sequence[str],
    value: float,
    seed: int,
) -> Work[list[float]]:
    return trial(variable_of(setup, setting).applied(setup, value), seed, measure, parts)


def rate_experiment(
    setup: LearningSetup, rates: ArrayLike | None = None, measure: str = "success"
) -> Experiment:
    """Training success against the rate. By default the rates lie around the setup's own."""
    if isinstance(setup, LearningSetup) and setup.trainer.rate is None:
        raise InputError("This method has no rate to vary.")
    return setting_experiment(setup, "rate", rates, measure, _fixed_parts(measure))


def hidden_experiment(
    setup: LearningSetup, neurons: ArrayLike | None = None, measure: str = "success"
) -> Experiment:
    """Training success against the size of each hidden layer."""
    if isinstance(setup, LearningSetup) and not setup.trainer.backpropagates:
        raise InputError("Only backpropagation trains hidden neurons. Change the method.")
    return setting_experiment(setup, "hidden", neurons, measure, _fixed_parts(measure))


def delay_experiment(setup: LearningSetup, delays: ArrayLike | None = None) -> Experiment:
    """The forecast error against the delays or the window, on the test part if there is one."""
    if isinstance(setup, LearningSetup) and not isinstance(setup.data, Series):
        raise InputError("Delays belong to a dynamic neuron. Choose that method, and a series.")
    windowed = isinstance(setup, LearningSetup) and "window" in variables(setup)
    return setting_experiment(setup, "window" if windowed else "delays", delays, "forecast")


def _fixed_parts(measure: str) -> tuple[str, ...]:
    """Scripts unpack the series of the ready-made experiments, so their number must not grow."""
    return ("training",) if measure == "error" else ("training", "test")
