"""The validation part, early stopping and the scores."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import nnstudio as nn
from nnstudio.content.learning_projects import built_in
from nnstudio.core.values import replace_at
from nnstudio.core.work import finished
from nnstudio.families.layered.analysis.scores import scores
from nnstudio.families.layered.edits import with_formula_data, with_remedy
from nnstudio.families.layered.engine import LearningEngine
from nnstudio.families.layered.problems import problem_of
from nnstudio.families.layered.problems.base import Results
from tests.families.layered.test_engine import judged


def measured(rows, seed=0):
    """Two inputs that matter, eight that do not, and noise of deviation 1."""
    rng = np.random.default_rng(seed)
    inputs = rng.normal(size=(rows, 10))
    return nn.Dataset(inputs, inputs[:, 0] - inputs[:, 1] + rng.normal(size=rows))


SETUP = nn.suited_setup(measured(200), nn.Backprop)
BRIEF = replace_at(nn.suited_setup(measured(60)), "stop.patience", 3)


def ended(setup, seed=0):
    engine = LearningEngine(setup, seed)
    finished(engine.concluding())
    return engine


def test_the_best_network_is_the_result():
    network, other = nn.LayeredNetwork.random([10, 20, 1], "tanh", "linear"), measured(100, 1)
    arguments = network, measured(60), nn.Backprop(0.01)
    fit = nn.train(*arguments, validation=other, patience=7)
    best = int(fit.validation_errors.argmin())
    assert (fit.best_epoch, fit.epochs, fit.diagnosis) == (best, best + 7, "stopped-early")
    assert len(fit.errors) == len(fit.validation_errors) == best + 8
    assert np.array_equal(fit.network.flat, nn.train(*arguments, epochs=best).network.flat)
    misses = nn.predict(fit.network, other.inputs) - other.targets
    assert fit.validation_errors[best] == pytest.approx((misses**2).sum() / 2)
    sparse = nn.train(*arguments, every=4, validation=other, patience=7)
    assert set(sparse.validation_errors) == {*fit.validation_errors[::4], fit.validation_errors[-1]}
    assert len(sparse.errors) == len(sparse.validation_errors)


def test_the_defaults_generalise_where_plain_training_overfits():
    unseen = measured(2000, 5)
    plain = replace_at(SETUP, "preparation.validation_share", 0)
    ours, theirs = (
        np.std(nn.train_setup(setup).answer(unseen.inputs) - unseen.targets)
        for setup in (nn.suited_setup(SETUP.data), plain)
    )
    assert ours < 1.2 and theirs > 1.4  # the noise alone gives 1, and guessing 1.73


def test_overfitting_is_named_and_its_remedy_keeps_the_best():
    watched = replace_at(SETUP, "stop.patience", None)
    outcome, engine = nn.train_setup(watched), ended(watched)
    assert outcome.fit.diagnosis == engine.verdict().name == "overfitted"
    cured = with_remedy(watched, outcome.fit.finding.remedy)
    engine.retune(cured)
    assert judged(engine).name == "stopped-early"
    assert engine.frame().results.rmse(test=True) < 0.8 * outcome.results.rmse(test=True)


def test_the_parts_are_apart_and_the_test_has_no_say():
    problem = problem_of(SETUP, 0)
    parts = problem.training_rows, problem.validation_rows, problem.test_rows
    assert [len(rows) for rows in parts] == [120, 30, 50]
    assert sorted(np.concatenate(parts)) == list(range(200))
    plain = problem_of(replace_at(SETUP, "preparation.validation_share", 0), 0)
    assert np.array_equal(plain.test_rows, problem.test_rows)
    rows = SETUP.data.rows().copy()
    rows[problem.test_rows] *= -50
    ours, theirs = ended(SETUP), ended(SETUP.replace(data=SETUP.data.with_rows(rows)))
    assert np.array_equal(ours.frame().weights, theirs.frame().weights)
    assert ours.verdict().advice.translated() == theirs.verdict().advice.translated()


@given(st.lists(st.integers(1, 900), min_size=1, max_size=6))
def test_the_window_stops_where_python_does_however_it_is_sliced(slices):
    engine, fit = LearningEngine(BRIEF, 0), nn.train_setup(BRIEF).fit
    for steps in [*slices, 10**6]:
        checkpoint = engine.checkpoint()
        engine.advance(steps + 500)
        engine.restore(checkpoint, BRIEF)
        engine.advance(steps)
    assert engine.frame().epoch == fit.epochs
    assert np.array_equal(engine.frame().weights, fit.network.flat)


def test_more_patience_goes_on_as_if_training_had_not_stopped():
    engine, patient = ended(BRIEF), replace_at(BRIEF, "stop.patience", 40)
    engine.retune(patient)
    finished(engine.concluding())
    np.testing.assert_array_equal(engine.frame().curve, ended(patient).frame().curve)


def test_a_new_rate_goes_on_from_the_kept_weights():
    engine = ended(BRIEF)
    kept = engine.frame().weights
    engine.retune(replace_at(BRIEF, "trainer.rate", 0.001))
    assert not engine.ending() and np.array_equal(engine.frame().weights, kept)


def test_stopping_early_does_not_hide_a_rate_that_is_too_large():
    setup = replace_at(replace_at(SETUP, "trainer.rate", 0.12), "stop.patience", 40)
    finding = nn.train_setup(setup).fit.finding
    assert (finding.name, finding.succeeded) == ("stopped-early", False)
    assert finding.remedy.key == "lower-rate"


def test_the_textbook_examples_stay_plain():
    assert not any(built_in(key).validation_count for key in ("iris", "digits", "moons", "wave"))


def scored(data, outputs):
    results = Results(problem_of(nn.suited_setup(data), 0), np.array(outputs, float))
    return {str(name): values[0] for name, values, _ in scores(results)}


def test_scores_by_hand():
    found = scored(nn.Dataset([1, 2, 3, 4], [2, 4, 6, 12]), [[3], [4], [3], [12]])
    expected = [2.5**0.5, 14**0.5, 1, 3, 1 - 10 / 56]
    assert list(found.values()) == pytest.approx(expected)
    data = nn.Dataset([1, 2, 3, 4, 5], [0, 0, 0, 1, 1], classes=["no", "yes"])
    assert scored(data, [[0.1], [0.6], [0.7], [0.9], [0.8]]) == pytest.approx(
        {"Accuracy": 0.6, "Accuracy of the baseline": 0.6}
        | {"Precision: no": 1, "Recall: no": 1 / 3, "Precision: yes": 0.5, "Recall: yes": 1}
    )


def test_the_baseline_of_a_series_repeats_the_last_value():
    outcome = nn.train_setup(replace_at(built_in("sunspots"), "stop.epochs", 5))
    found = {str(name): values for name, values, _ in scores(outcome.results)}
    data = outcome.results.problem.data
    steps = np.diff(data.values)[data.times[1:] > 1920]
    assert found["MAE of the baseline"][1] == pytest.approx(np.abs(steps).mean())
    assert found["RMSE"] == pytest.approx([outcome.results.rmse(test) for test in (False, True)])


@pytest.mark.parametrize(("batch", "reduction"), [(None, "sum"), (None, "mean"), (7, "sum")])
def test_one_linear_neuron_with_decay_ends_at_ridge_regression(batch, reduction):
    data, rate = measured(40), (0.2 if reduction == "mean" else 0.005) / (50 if batch else 1)
    trainer = nn.Backprop(rate, batch, 0.5, reduction=reduction, decay=9)
    fit = nn.train(nn.LayeredNetwork.random([10, 1], output="linear"), data, trainer, 4000)
    x = np.column_stack([data.inputs, np.ones(40)])
    ridge = np.linalg.solve(x.T @ x + np.diag([9] * 10 + [0]), x.T @ data.targets[:, 0])
    assert fit.network.flat == pytest.approx(ridge, abs=3e-3 if batch else 1e-9)
    assert fit.errors[-1] == pytest.approx(((x @ fit.network.flat - data.targets.T) ** 2).sum() / 2)
    assert fit.diagnosis == "minimum" and "plus the penalty" in str(fit.finding.evidence)


def test_the_gradient_holds_the_penalty_of_the_weights_alone():
    network, data = nn.LayeredNetwork.random([10, 3, 1]), measured(20)
    added = nn.gradient(network, data, nn.Backprop(decay=2)) - nn.gradient(
        network, data, nn.Backprop()
    )
    assert added == pytest.approx(2 * network.replace(biases=()).flat)


@pytest.mark.parametrize("decay", [0.3, 3])
def test_too_much_decay_is_named_and_cured(decay):
    setup = replace_at(built_in("xor"), "trainer.decay", decay)
    finding = nn.train_setup(setup).fit.finding
    assert finding.remedy.key == "lower-decay"
    assert nn.train_setup(with_remedy(setup, finding.remedy)).results.accuracy() == 1


def test_where_no_threshold_neuron_fires_the_largest_sum_gives_the_class():
    data = nn.Dataset([[1, 0], [0, 1]], np.eye(2))
    setup = nn.suited_setup(data, nn.Perceptron).replace(start=np.array([1.0, 0, -5, 0, 1, -5]))
    results = nn.train_setup(replace_at(setup, "stop.epochs", 0)).results
    assert not results.outputs.any() and results.confusion().tolist() == [[1, 0], [0, 1]]


@pytest.mark.parametrize("method", [nn.WidrowHoff, nn.Perceptron])
def test_two_state_neurons_that_beat_guessing_are_not_told_otherwise(method):
    setup = nn.suited_setup(nn.built_in_data("iris"), method)
    for seed in range(4):
        outcome = nn.train_setup(setup, seed)
        assert outcome.results.accuracy() > 0.6 and "guessing" not in outcome.fit.finding.remarks


def test_a_corrected_truth_table_keeps_the_typed_rate():
    setup = replace_at(
        nn.suited_setup(nn.truth_table("a and b"), nn.Perceptron), "trainer.rate", 0.3
    )
    assert with_formula_data(setup, nn.truth_table("a or b")).trainer.rate == 0.3


def test_the_verdict_says_when_the_untrained_weights_are_kept():
    # d(t) = −d(t − 2) in training, but +d(t − 2) in validation.
    values = np.append(np.tile([1.0, 1, -1, -1], 21), np.tile([1.0, -1], 8))
    setup = replace_at(nn.suited_setup(nn.Series(values)), "preparation.validation_share", 0.15)
    setup = replace_at(replace_at(setup, "preparation.test_share", 0.0), "stop.patience", 2)
    setup = setup.replace(design=setup.design.replace(hidden_sizes=(), lags="2", spread=0.0))
    outcome = nn.train_setup(setup)
    assert not outcome.fit.network.flat.any()
    assert "untrained" in str(outcome.fit.finding.remarks["kept"])
