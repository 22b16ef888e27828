"""Ready-made experiments on training. Each trial draws its first weights from its own seed."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from nnstudio.core.dataset import Series
from nnstudio.core.messages import InputError, Message
from nnstudio.core.parameters import Choice, Number, parameters
from nnstudio.core.values import replace_at
from nnstudio.core.work import Work
from nnstudio.families.layered.dynamic_neuron import Delays
from nnstudio.families.layered.fitting import training_setup
from nnstudio.families.layered.network import Layers
from nnstudio.families.layered.problems.base import Results
from nnstudio.families.layered.setup import LearningSetup
from nnstudio.families.layered.trainers.settings import RATE
from nnstudio.runtime.experiments import Experiment, checked_values, each_checked

TRAINING_MEASURE = Choice(
    Message("Measure"),
    Message("What is measured when a training run ends."),
    options={
        "success": Message("Share that reach the goal"),
        "epochs": Message("Epochs to the goal"),
        "error": Message("Final error E"),
        "accuracy": Message("Share of right answers"),
    },
)


HIDDEN_NEURONS = Number(
    Message("Hidden neurons"), Message("The size of each hidden layer."), low=1, whole=True
)


Vary = Callable[[LearningSetup, float], LearningSetup]


def with_rate(setup: LearningSetup, rate: float) -> LearningSetup:
    return replace_at(setup, "trainer.rate", rate)


def with_hidden(setup: LearningSetup, neurons: float) -> LearningSetup:
    assert isinstance(setup.design, Layers)
    layers = max(1, len(setup.design.hidden_sizes))
    return replace_at(setup, "design.hidden_sizes", (int(neurons),) * layers)


def with_delays(setup: LearningSetup, delays: float) -> LearningSetup:
    return replace_at(setup, "design.feedback_delays", int(delays))


def rate_experiment(
    setup: LearningSetup, rates: ArrayLike | None = None, measure: str = "success"
) -> Experiment:
    """Training success against the rate. By default the rates lie around the setup's own."""
    _check_setup(setup)
    if setup.trainer.rate is None:
        raise InputError("This method has no rate to vary.")
    if rates is None:
        middle = 10.0 ** round(math.log10(setup.trainer.rate or 0.1))
        rates = [float(f"{middle * k:.1g}") for k in (0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100)]
    return _training(setup, with_rate, each_checked(rates, RATE), Message("Rate η"), measure)


def hidden_experiment(
    setup: LearningSetup, neurons: ArrayLike = (1, 2, 3, 4, 6, 8), measure: str = "success"
) -> Experiment:
    """Training success against the size of each hidden layer."""
    _check_setup(setup)
    if not setup.trainer.backpropagates:
        raise InputError("Only backpropagation trains hidden neurons. Change the method.")
    sizes = each_checked(neurons, HIDDEN_NEURONS)
    return _training(setup, with_hidden, sizes, HIDDEN_NEURONS.label, measure)


def delay_experiment(
    setup: LearningSetup, delays: ArrayLike = (1, 2, 3, 4, 6, 9, 12)
) -> Experiment:
    """A dynamic neuron's forecast error against its delays, on the test part if there is one."""
    _check_setup(setup)
    if not isinstance(setup.data, Series):
        raise InputError("Delays belong to a dynamic neuron. Choose that method, and a series.")
    declared = parameters(Delays)["feedback_delays"]
    counts, tested = each_checked(delays, declared), setup.test_count > 0
    _check_extremes(setup, with_delays, counts)
    return Experiment(
        partial(_forecast_errors, setup, tested),
        counts,
        setting=Message("Delays"),
        series=(Message("One step ahead"), Message("Running free")),
        measure=Message("RMSE in the test") if tested else Message("RMSE in training"),
        bounds=(0, math.inf),
    )


def _check_setup(setup: LearningSetup) -> None:
    if not isinstance(setup, LearningSetup):
        raise InputError("Expected a LearningSetup, such as a project's `learning`.")


def _check_extremes(setup: LearningSetup, vary: Vary, values: ArrayLike) -> None:
    """Refuse at once what some trial would refuse later."""
    for value in (checked_values(values).min(), checked_values(values).max()):
        vary(setup, value)


def _training(
    setup: LearningSetup, vary: Vary, values: np.ndarray, setting: Message, measure: str
) -> Experiment:
    measure = TRAINING_MEASURE.checked(measure)
    if measure in ("success", "epochs") and not setup.stop.goal:
        raise InputError("Success means reaching the goal. Set a goal, or measure the final error.")
    if measure == "accuracy" and not setup.data.binary:
        raise InputError("Right answers are counted only where the targets are classes.")
    _check_extremes(setup, vary, values)
    series = [TRAINING_MEASURE.options[measure]]
    if measure == "accuracy" and setup.test_count:
        series = [Message("In training"), Message("In the test")]
    return Experiment(
        partial(_measured, setup, vary, measure, len(series)),
        values,
        setting=setting,
        series=series,
        measure=TRAINING_MEASURE.options[measure],
        bounds=(0, 1 if measure in ("success", "accuracy") else math.inf),
        yes_or_no=measure == "success",
        logarithmic=vary is with_rate and values.min() > 0,
    )


def _trained(setup: LearningSetup, seed: int) -> Work[tuple[Results, float, int]]:
    """The results, the final error, and the epochs that were taken."""
    outcome = yield from training_setup(
        setup.replace(start=None), seed, max(3, setup.stop.last_epoch)
    )
    fit = outcome.fit
    return outcome.results, math.inf if fit.overflowed else fit.errors[-1], fit.epochs


def _measured(
    setup: LearningSetup, vary: Vary, measure: str, series: int, value: float, seed: int
) -> Work[float | list[float | None]]:
    results, error, epochs = yield from _trained(vary(setup, value), seed)
    if measure == "accuracy":
        return [results.accuracy(test) for test in (False, True)[:series]]
    reached = error < (setup.stop.goal or 0)
    return {"success": reached, "epochs": epochs if reached else math.nan, "error": error}[measure]


def _forecast_errors(
    setup: LearningSetup, tested: bool, delays: int, seed: int
) -> Work[list[float]]:
    results, _, _ = yield from _trained(with_delays(setup, delays), seed)
    errors = [results.rmse(tested, free) for free in (False, True)]
    return [math.nan if error is None else error for error in errors]
