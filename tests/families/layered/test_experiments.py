"""Experiments on any setting, and cross-validation."""

import numpy as np
import pytest
from sklearn import metrics
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline

import nnstudio as nn
from nnstudio.content.learning_projects import READY, built_in
from nnstudio.core.dataset import with_gaps_filled
from nnstudio.core.values import replace_at
from nnstudio.families.layered.analysis.cross_validation import fold_setup
from nnstudio.families.layered.analysis.variables import all_labels, variables
from nnstudio.families.layered.network import Layers
from nnstudio.families.layered.problems import problem_of
from nnstudio.families.layered.setup import Preparation
from nnstudio.families.layered.stop import Stop

IRIS = nn.suited_setup(nn.built_in_data("iris")).replace(stop=Stop(None, 30, 5))


def linear_setup(validation_share=0.0):
    rng = np.random.default_rng(0)
    x = rng.normal(5, 2, (60, 3))
    d = x @ [1, -2, 0.5] + rng.normal(size=60)
    x[rng.random(x.shape) < 0.1] = np.nan
    inputs, gaps = with_gaps_filled(x)
    return nn.LearningSetup(
        nn.Dataset(inputs, d, gaps=gaps),
        Layers((), output="linear"),
        nn.Backprop(0.01, "all"),
        preparation=Preparation(0.25, scaled=True, validation_share=validation_share),
        stop=Stop(None, 500),
        source=None,
    )


@pytest.mark.parametrize("key", ["iris", "sunspots", "plant", *READY])
def test_every_setting_has_usual_values_that_run(key):
    setup = READY[key].setup() if key in READY else built_in(key)
    setup = setup.replace(stop=setup.stop.replace(epochs=2))
    for setting in variables(setup):
        assert setting in all_labels()
        outcome = nn.setting_experiment(setup, setting).run(1)
        assert len(outcome.table().rows) == len(set(outcome.values)) >= 1


@pytest.mark.parametrize(
    ("measure", "score"),
    [
        ("rmse", metrics.root_mean_squared_error),
        ("mae", metrics.mean_absolute_error),
        ("r2", metrics.r2_score),
        ("error", metrics.mean_squared_error),
    ],
)
def test_each_part_is_scored_as_scikit_learn_does(measure, score):
    setup = linear_setup(0.2)
    outcome = nn.setting_experiment(setup, "momentum", [0.5], measure).run(1)
    results = nn.train_setup(replace_at(setup, "trainer.momentum", 0.5), outcome.seeds[0]).results
    problem, d, y = results.problem, results.targets, results.outputs
    parts = problem.training_rows, problem.validation_rows, problem.test_rows
    factor = len(parts[0]) / 2 / d[parts[0]].var() if measure == "error" else 1
    assert outcome.mean[:, 0] == pytest.approx([factor * score(d[r], y[r]) for r in parts])
    assert outcome.best is None


def test_cross_validation_of_a_linear_neuron_is_that_of_least_squares():
    setup = linear_setup()
    x, d = setup.data.known_inputs, setup.data.targets[:, 0]
    outside, scores = problem_of(setup, 3).training_rows, []
    for fold in range(5):
        own = fold_setup(setup, 3, 5, fold)
        held = np.flatnonzero(np.isin(d, own.data.targets[own.own_count :]))
        rest = np.setdiff1d(outside, held)
        model = make_pipeline(SimpleImputer(), LinearRegression()).fit(x[rest], d[rest])
        scores.append(metrics.root_mean_squared_error(d[held], model.predict(x[held])))
    outcome = nn.cross_validate(setup, "epochs", [1, 500], seed=3)
    assert outcome.results[1, 1] == pytest.approx(scores)
    assert outcome.high[1, 1] == pytest.approx(np.mean(scores) + np.std(scores, ddof=1))
    assert outcome.best == 500


def test_the_folds_share_out_each_class_and_every_row_outside_the_test():
    folds = [fold_setup(IRIS, 2, 5, fold) for fold in range(5)]
    held = [own.data.rows()[own.own_count :] for own in folds]
    outside = np.delete(IRIS.data.rows(), problem_of(IRIS, 2).test_rows, axis=0)
    assert sorted(np.vstack(held).tolist()) == sorted(outside.tolist())
    assert np.ptp([rows[:, 4:].sum(axis=0) for rows in held], axis=0).max() <= 1


def test_the_test_rows_change_nothing():
    rows = IRIS.data.rows()
    rows[problem_of(IRIS, 2).test_rows, :4] = 1000
    ours, theirs = (
        nn.cross_validate(setup, "activation", ["relu", "tanh"], seed=2)
        for setup in (IRIS, IRIS.replace(data=IRIS.data.with_rows(rows)))
    )
    assert np.array_equal(ours.results, theirs.results)
    assert ours.best == ["relu", "tanh"][ours.mean[1].argmax()]
    assert ours.table().rows[1][0] == str(variables(IRIS)["activation"].options["tanh"])


@pytest.mark.parametrize(
    ("attempt", "cause"),
    [
        (lambda: nn.cross_validate(built_in("sunspots"), "rate"), "needs a table"),
        (lambda: nn.cross_validate(built_in("xor"), "rate"), "at most 4"),
        (lambda: nn.cross_validate(IRIS, "test_share"), "leaves the test part out"),
        (lambda: nn.cross_validate(IRIS, "loss", measure="error"), "what E means"),
        (lambda: nn.setting_experiment(IRIS, "speed"), "not one of rate"),
        (lambda: nn.setting_experiment(IRIS, "loss", ["hinge"]), "not one of squared"),
        (lambda: nn.setting_experiment(IRIS, "rate", measure="r2"), "are classes"),
    ],
)
def test_refusals(attempt, cause):
    with pytest.raises(nn.InputError, match=cause):
        attempt()
