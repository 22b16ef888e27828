import multiprocessing
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import numpy as np
import pytest
from scipy import stats

import nnstudio as nn
from nnstudio.content.learning_projects import built_in, xor_recipe
from nnstudio.core.values import replace_at
from nnstudio.families.layered.stop import Stop
from nnstudio.families.recurrent.analysis import theory

PATTERNS = np.random.default_rng(0).choice([-1, 1], (3, 100))


def noisy(value, seed):
    return value + np.random.default_rng(seed).normal()


@pytest.mark.parametrize("repeats", [2, 3, 20, 500])
def test_the_interval_is_students(repeats):
    outcome = nn.Experiment(noisy, [1.5, 4]).run(repeats)
    sample = outcome.results[0, 1]
    assert sample.tolist() == [noisy(4, seed) for seed in outcome.seeds]
    expected = stats.t.interval(0.95, repeats - 1, sample.mean(), stats.sem(sample))
    assert (outcome.low[0, 1], outcome.high[0, 1]) == pytest.approx(expected, rel=1e-4)


def test_a_share_of_successes_gets_wilsons_interval():
    outcome = nn.Experiment(lambda value, _: value, [1], yes_or_no=True).run(20)
    expected = stats.binomtest(20, 20).proportion_ci(method="wilson")
    assert (outcome.low[0, 0], outcome.high[0, 0]) == pytest.approx(expected)


def test_the_table_has_a_row_for_each_value_and_blanks_for_what_is_unknown():
    table = nn.Experiment(lambda k, _: 2 * k, [1, 2], setting="k", series=["twice"]).run(1).table()
    assert table.headers == ["k", "twice", "twice: 95% from", "twice: 95% to", "Seeds"]
    assert table.rows == [[1, 2, None, None, 1], [2, 4, None, None, 1]]


def test_every_executor_gives_the_same_numbers():
    recall = nn.recall_experiment(nn.store(PATTERNS, "hebb"), PATTERNS, [0.35, 0.4, 0.45])
    training = nn.rate_experiment(xor_recipe(), [1, 5], "error")
    alone = [each.run(4, seed=3).results for each in (recall, training)]
    assert not np.array_equal(alone[0], recall.run(4, seed=4).results)
    spawn = multiprocessing.get_context("spawn")
    for executor in (ThreadPoolExecutor(3), ProcessPoolExecutor(1, spawn)):
        with executor:
            for each, expected in zip((recall, training), alone, strict=True):
                assert np.array_equal(each.run(4, 3, executor).results, expected)


@pytest.mark.parametrize(
    ("activation", "dynamics"),
    [("sign", None), ("step", nn.Synchronous()), ("tanh", nn.ContinuousTime())],
)
def test_recall_falls_from_certain_to_chance(activation, dynamics):
    net = nn.store(PATTERNS, activation=activation).replace(gain=4)
    recalled, right = nn.recall_experiment(net, PATTERNS, [0.1, 0.5, 1], dynamics).run(3).mean
    assert recalled[0] == right[0] == 1
    assert recalled[1] < 0.4
    assert right[2] == 0  # the negative is remembered too


def test_hebbs_one_step_bit_error():
    experiment = nn.capacity_experiment(1000, [138], ["hebb"], "bit-error")
    assert experiment.theories[0].y[0] == pytest.approx(0.00346, abs=1e-5)
    assert experiment.run(4).mean[0, 0] == pytest.approx(0.00337, abs=2.5e-4)


def test_hebbs_capacity_is_0_138_patterns_a_neuron():
    assert theory.hebb_capacity() == pytest.approx(0.138, abs=2e-4)
    assert theory.hebb_overlap(0.1379) == pytest.approx(0.967, abs=2e-3)
    below, above = nn.capacity_experiment(1000, [110, 190], "hebb").run(2).mean[0]
    assert below > 0.9 > 0.15 > above


def test_the_other_rules_hold_more_than_hebbs():
    hebb, storkey, projection, widrow_hoff = nn.capacity_experiment(60, [14, 36]).run(3).mean
    assert hebb[0] < 0.7 < storkey[0]
    assert storkey[1] < 0.7 < projection[1] == widrow_hoff[1] == 1


def test_cycling_neurons_against_block_size():
    outcome = nn.block_size_experiment(64, [1, 8, 16, 32, 64]).run(400)
    doubt = 2 * (outcome.high - outcome.mean)[0]
    assert outcome.mean[0, 0] == 0
    assert np.all(np.abs(outcome.mean[0] - [0, 0.0008, 0.0032, 0.021, 0.507]) <= doubt + 5e-4)


def test_a_fully_linked_magnet_follows_curie_and_weiss():
    net = nn.Network((1 - np.eye(400)) / 399)
    outcome = nn.magnetisation_experiment(net, [1.2, 1.5, 2]).run(3)
    expected = [0.658570, 0.858560, 0.957504]
    assert [row[4] for row in outcome.table().rows] == pytest.approx(expected, abs=1e-6)
    assert outcome.mean[0] == pytest.approx(expected, abs=0.015)


def test_a_square_lattice_follows_onsager():
    ring = np.roll(np.eye(32), 1, axis=0) + np.roll(np.eye(32), -1, axis=0)
    net = nn.Network(np.kron(ring, np.eye(32)) + np.kron(np.eye(32), ring))
    experiment = nn.magnetisation_experiment(net, [0.5])
    assert experiment.theories[1].y[0] == pytest.approx(0.911319, abs=1e-6)
    assert experiment.run(3).mean[0, 0] == pytest.approx(0.911, abs=0.008)


def test_mean_field_is_offered_only_where_it_applies():
    assert not nn.magnetisation_experiment(nn.store(PATTERNS)).theories
    assert nn.magnetisation_experiment(nn.store(PATTERNS[:1]), pattern=PATTERNS[0]).theories


def test_training_succeeds_at_a_middling_rate_and_with_enough_hidden_neurons():
    slow, good, wild = nn.rate_experiment(xor_recipe(), [0.02, 2, 300]).run(20).mean[0]
    assert slow == wild == 0
    assert good > 0.5
    one, six = nn.hidden_experiment(xor_recipe(), [1, 6]).run(10).mean[0]
    assert one == 0
    assert six >= 0.9


def test_a_trial_is_the_run_that_the_window_makes_with_its_seed():
    outcome = nn.rate_experiment(xor_recipe(), [3], "epochs").run(3)
    setup = replace_at(xor_recipe(), "trainer.rate", 3).replace(start=None)
    fits = [nn.train_setup(setup, seed).fit for seed in outcome.seeds]
    expected = [fit.epochs if fit.diagnosis == "solved" else np.nan for fit in fits]
    assert np.array_equal(outcome.results[0, 0], expected, equal_nan=True)


def test_sunspots_are_forecast_better_with_more_delays():
    ahead, free = nn.delay_experiment(built_in("sunspots"), [1, 9]).run(2).mean
    assert ahead[1] < 0.8 * ahead[0]
    assert np.all(free > ahead)


def test_pattern_correlations():
    patterns = [[1, 1, 1, 1], [1, 1, 0, 0], [1, 1, 1, 0]]
    assert nn.pattern_correlations(patterns).tolist() == [[1, 0, 0.5], [0, 1, 0.5], [0.5, 0.5, 1]]


@pytest.mark.parametrize(
    ("attempt", "cause"),
    [
        (lambda: nn.Experiment(noisy, np.arange(1000)).run(1000), "limit is 100000"),
        (lambda: nn.Experiment(noisy, []).run(), "at least one value"),
        (lambda: nn.Experiment(lambda *_: "high", [1]).run(), "one number for each"),
        (lambda: nn.recall_experiment(nn.store(PATTERNS), PATTERNS, [10]), "at most 1"),
        (lambda: nn.recall_experiment(nn.store(PATTERNS), [[1, -1]]), "one pixel for each"),
        (lambda: nn.capacity_experiment(10**6), "at most 2000"),
        (lambda: nn.capacity_experiment(rules=["oja"]), "not one of"),
        (lambda: nn.delay_experiment(xor_recipe()), "dynamic neuron"),
        (lambda: nn.rate_experiment(xor_recipe().replace(stop=Stop(None))), "Set a goal"),
    ],
)
def test_refusals(attempt, cause):
    with pytest.raises(nn.InputError, match=cause):
        attempt()
