"""Choosing a setting by k-fold cross-validation of the rows outside the test part."""

from dataclasses import replace
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from nnstudio.core.dataset import Dataset
from nnstudio.core.messages import InputError, Message
from nnstudio.core.parameters import SEED
from nnstudio.core.symbols import short
from nnstudio.core.work import Work
from nnstudio.families.layered.analysis.experiments import axis, varied
from nnstudio.families.layered.analysis.trials import (
    MEASURE,
    OF_THE_GOAL,
    bounds,
    checked_measure,
    trial,
)
from nnstudio.families.layered.analysis.variables import variable_of
from nnstudio.families.layered.problems.table import split_off_test
from nnstudio.families.layered.setup import LearningSetup
from nnstudio.jit.random_kernels import stream_key
from nnstudio.runtime.experiments import FOLDS, Experiment, Outcome, Trial

_HIDDEN_SIZES = (1, 2, 4, 8, 16, 32)  # wide enough to show both too few and too many
DECAYS = (0, 0.1, 1, 10)


def cross_validate(
    setup: LearningSetup,
    setting: str,
    values: ArrayLike | None = None,
    measure: str | None = None,
    folds: int = 5,
    seed: int = 0,
) -> Outcome:
    """Each fold's score in training and held out, and the `best` value.

    Give the seed of the run that will be tested, so that its test part is the one left out.
    """
    return fold_experiment(setup, setting, values, measure, folds, seed).run()


def fold_experiment(
    setup: LearningSetup,
    setting: str,
    values: ArrayLike | None = None,
    measure: str | None = None,
    folds: int = 5,
    seed: int = 0,
) -> Experiment:
    variable, folds, seed = variable_of(setup, setting), FOLDS.checked(folds), SEED.checked(seed)
    if not isinstance(setup.data, Dataset):
        raise InputError("Cross-validation needs a table, because a series must stay in order.")
    if setting == "test_share":
        raise InputError("Cross-validation leaves the test part out, so it cannot vary its share.")
    if (measure := checked_measure(setup, measure)) in OF_THE_GOAL:
        raise InputError("Cross-validation scores the held-out rows. Choose another measure.")
    if folds > (count := len(setup.data) - setup.test_count):
        raise InputError(
            "There are more folds than rows outside the test part. Choose at most {count}.",
            count=count,
        )
    if values is None and setting == "hidden":
        values = _HIDDEN_SIZES
    tried, setups = varied(setup, variable, values)
    meanings = {(each.trainer.loss, each.design.output, each.preparation.scaled) for each in setups}
    if measure == "error" and len(meanings) > 1:
        raise InputError("This setting changes what E means. Choose another measure.")
    scale = axis(variable, tried)
    scale["logarithmic"] |= setting == "hidden"
    return Experiment(
        partial(_trial, setup, setting, measure, folds, seed),
        tried,
        series=(Message("In training"), Message("Held out")),
        colours=(0, 2),  # held-out rows validate, and are no test
        measure=MEASURE.options[measure],
        bounds=bounds(measure),
        folds=folds,
        best_is="highest" if measure in ("accuracy", "r2") else "lowest",
        **scale,
    )


def decay_fold_experiment(
    setup: LearningSetup,
    setting: str,
    values: ArrayLike | None = None,
    measure: str | None = None,
    folds: int = 5,
    seed: int = 0,
) -> Experiment:
    """A setting and the decay together, with a series of held-out scores for each of `DECAYS`."""
    decay = variable_of(setup, "decay")
    each = [
        fold_experiment(decay.applied(setup, strength), setting, values, measure, folds, seed)
        for strength in DECAYS
    ]
    return replace(
        each[0],
        trial=partial(_held_out_scores, [experiment.trial for experiment in each]),
        series=[Message("Decay {decay}", decay=short(strength)) for strength in DECAYS],
        colours=(),
        series_compete=True,
    )


def _held_out_scores(trials: list[Trial], value: float, fold: int) -> Work[list[float]]:
    scores = []
    for each in trials:
        scores.append((yield from each(value, fold))[-1])
    return scores


def fold_setup(setup: LearningSetup, seed: int, folds: int, fold: int) -> LearningSetup:
    """A setup without the test rows, whose own test part is the fold.

    So its scaling, its filling of gaps and its validation part come from the other folds alone.
    """
    # Class by class, so each fold has its share of each.
    order, _ = split_off_test(setup.data, setup.preparation, seed)
    held_out = np.sort(order[fold::folds])
    rows = np.append(np.setdiff1d(order, held_out), held_out)
    return setup.replace(
        data=setup.data.with_rows(setup.data.rows()[rows]),
        preparation=setup.preparation.replace(test_rows=len(held_out)),
    )


def _trial(
    setup: LearningSetup,
    setting: str,
    measure: str,
    folds: int,
    seed: int,
    value: float,
    fold: int,
) -> Work[list[float]]:
    own = fold_setup(variable_of(setup, setting).applied(setup, value), seed, folds, fold)
    return trial(own, stream_key(seed, fold) % 2**31, measure, ("training", "test"))
