"""Any measure of a finished run against any setting, over many seeds."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from nnstudio.core.compression import picture_of, psnr
from nnstudio.core.messages import InputError, Message
from nnstudio.core.work import Work
from nnstudio.families.competitive.diagnosis import EndOfRun, ending
from nnstudio.families.competitive.edits import with_layer, with_rule
from nnstudio.families.competitive.problem import CompetitiveProblem
from nnstudio.families.competitive.setup import CompetitiveSetup
from nnstudio.runtime.experiments import Experiment, checked_values

Setup = CompetitiveSetup


class VariedSetting(NamedTuple):
    label: Message
    applies: Callable[[Setup], bool]
    applied: Callable[[Setup, float], Setup]
    values: Callable[[Setup], ArrayLike]
    logarithmic: bool = True


class Measure(NamedTuple):
    label: Message
    applies: Callable[[Setup], bool]
    of: Callable[[EndOfRun], float | None]
    share: bool = False


def _counts(setup: Setup) -> ArrayLike:
    least = len(setup.present_classes) if setup.classifies else 2
    shares = np.array([0.25, 0.5, 0.75, 1, 1.5, 2, 4])
    most = 4096 if setup.is_map else min(4096, setup.training_count)
    return np.unique(np.clip(setup.neuron_count * shares, min(least, most), most).astype(int))


def _rule_variable(name: str, label: Message, values: ArrayLike) -> VariedSetting:
    return VariedSetting(
        label,
        lambda setup: hasattr(setup.rule, name),
        lambda setup, value: with_rule(setup, **{name: value}),
        lambda setup: values,
    )


def _psnr(ended: EndOfRun) -> float:
    measures, problem = ended.measures, ended.measures.problem
    blocks = problem.scale.undone(measures.weights)[measures.found.winners]
    return psnr(picture_of(problem.data), picture_of(problem.data, blocks))


VARIABLES = {
    "neurons": VariedSetting(
        Message("Neurons"),
        lambda setup: not setup.has_rows,
        lambda setup, count: with_layer(setup, neurons=count),
        _counts,
    ),
    "radius": _rule_variable("radius", Message("Radius"), (0.5, 1, 2, 3, 5, 10)),
    "last_radius": _rule_variable("last_radius", Message("Final radius"), (0.1, 0.3, 0.7, 1, 2)),
    "rate": _rule_variable("rate", Message("Learning rate"), (0.01, 0.03, 0.1, 0.3, 0.5, 1)),
    "side": VariedSetting(
        Message("Rows and columns"),
        lambda setup: setup.has_rows,
        lambda setup, side: with_layer(setup, rows=side, columns=side),
        lambda setup: (3, 5, 7, 10, 15),
        False,
    ),
    "epochs": VariedSetting(
        Message("Epochs"),
        lambda setup: True,
        lambda setup, epochs: setup.replace(epochs=epochs),
        lambda setup: np.unique(
            np.geomspace(1, 20 if setup.is_k_means else setup.epochs, 5).astype(int)
        ),
    ),
}
MEASURES = {
    "error": Measure(Message("Quantisation error"), lambda s: True, lambda e: e.measures.error),
    "topographic": Measure(
        Message("Topographic error"),
        lambda s: s.is_map,
        lambda e: e.measures.topographic_error,
        True,
    ),
    "twisted": Measure(
        Message("Share of twisted maps"), lambda s: s.is_map, lambda e: bool(e.fault()), True
    ),
    "dead": Measure(
        Message("Dead neurons"), lambda s: not s.is_map, lambda e: len(e.measures.dead)
    ),
    "tour": Measure(
        Message("Length of the tour"), lambda s: s.is_ring, lambda e: e.measures.legs.sum()
    ),
    "accuracy": Measure(
        Message("Training accuracy"),
        lambda s: s.classifies,
        lambda e: e.measures.accuracy(False),
        True,
    ),
    "test": Measure(
        Message("Test accuracy"),
        lambda s: s.training_count < len(s.data),
        lambda e: e.measures.accuracy(True),
        True,
    ),
    "psnr": Measure(Message("PSNR, dB"), lambda s: s.data.tiling is not None, _psnr),
}


def organising_experiment(
    setup: Setup, setting: str, values: ArrayLike | None = None, measure: str = "error"
) -> Experiment:
    """Each trial draws its own first weights. A run that diverges gives no result."""
    for key, known in ((setting, VARIABLES), (measure, MEASURES)):
        offered = [name for name, each in known.items() if each.applies(setup)]
        if key not in offered:
            raise InputError(
                "{name}: {value!r:.40} is not one of {options}.",
                name=setup.rule.label,
                value=key,
                options=", ".join(offered),
            )
    variable, measured, setup = VARIABLES[setting], MEASURES[measure], setup.replace(start=None)
    tried = checked_values(variable.values(setup) if values is None else values)
    for value in tried.tolist():  # so that a bad one is refused before any work
        variable.applied(setup, value)
    return Experiment(
        partial(_trial, setup, setting, measure),
        tried,
        setting=variable.label,
        series=(setup.rule.label,),
        measure=measured.label,
        bounds=(0, 1 if measured.share else np.inf),
        yes_or_no=measure == "twisted",
        logarithmic=variable.logarithmic,
    )


def _trial(setup: Setup, setting: str, measure: str, value: float, seed: int) -> Work[float]:
    ended = yield from ending(CompetitiveProblem(VARIABLES[setting].applied(setup, value), seed))
    fault = ended.fault() if ended.setup.rule.may_diverge else None
    result = None if fault and fault[0] == "diverged" else MEASURES[measure].of(ended)
    return np.nan if result is None else float(result)
