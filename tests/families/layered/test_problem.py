import numpy as np
import pytest

import nnstudio as nn
from nnstudio.content.datasets import BUILT_IN
from nnstudio.content.learning_projects import READY, built_in, spirals, with_method
from nnstudio.core.values import replace_at
from nnstudio.families.layered import edits
from nnstudio.families.layered.edits import suited_setup
from nnstudio.families.layered.first_network import first_network
from nnstudio.families.layered.methods import METHODS
from nnstudio.families.layered.problems import problem_of


def test_default_settings_solve_xor():
    found = [nn.train_setup(nn.LearningSetup(), seed).fit.diagnosis for seed in range(100)]
    assert found.count("solved") >= 95


@pytest.mark.parametrize(("key", "seeds"), [("iris", 20), ("digits", 3)])
def test_default_settings_learn_measured_data(key, seeds):
    setup = built_in(key)
    scores = [nn.train_setup(setup, seed).results.accuracy(test=True) for seed in range(seeds)]
    assert np.mean(scores) >= 0.93


def test_the_spirals_are_separated():
    results = nn.train_setup(spirals()).results
    assert results.accuracy() == 1 and results.accuracy(test=True) > 0.9


def test_the_split_is_seeded_and_keeps_each_class():
    setup = built_in("iris")
    first, again, other = (problem_of(setup, seed) for seed in (0, 0, 1))
    assert list(first.test_rows) == list(again.test_rows) != list(other.test_rows)
    assert sorted([*first.training_rows, *first.test_rows]) == list(range(150))
    assert sorted(np.bincount(setup.data.labels[first.test_rows])) == [12, 13, 13]


def test_scaling_knows_nothing_of_the_test_part():
    setup = built_in("iris")
    problem = problem_of(setup, 0)
    changed = problem_of(edits.with_cells(setup, problem.test_rows[0], 0, 1e6), 0)
    assert changed.training == problem.training
    assert problem.training.inputs.std(axis=0) == pytest.approx(np.ones(4))


@pytest.mark.parametrize("output", ["linear", "tanh", "logistic"])
def test_results_come_in_the_users_units(output):
    x = np.linspace(1000, 2000, 60)
    setup = edits.with_data(
        nn.LearningSetup(), nn.Dataset(np.c_[x, np.full(60, 0.1)], 5e4 + 30 * x)
    )
    results = nn.train_setup(replace_at(setup, "design.output", output)).results
    assert results.rmse() < 0.15 * np.std(30 * x)
    misses = (results.outputs - setup.data.targets)[results.rows(test=True)]
    assert results.rmse(test=True) == pytest.approx(np.sqrt((misses**2).mean()))


@pytest.mark.parametrize("until", [1701, 2007])
def test_either_part_of_a_series_may_be_a_single_prediction(until):
    setup = replace_at(built_in("sunspots"), "design.feedback_delays", 1)
    outcome = nn.train_setup(replace_at(setup, "preparation.until", until))
    assert len(outcome.results.rows(test=True)) == 2008 - until
    assert outcome.results.rmse(test=True) > 0


def test_classes_are_coded_for_the_output():
    assert problem_of(built_in("and", "widrow-hoff"), 0).training.targets.T.tolist() == [
        [-1, -1, -1, 1]
    ]
    assert problem_of(built_in("three-to-one"), 0).training.targets.T.tolist() == [[1, 1, 1, 0]]


def test_the_confusion_matrix_has_true_classes_in_rows():
    setup = edits.with_network(
        built_in("and"), nn.LayeredNetwork([[[0, 0]]], [5], output="logistic")
    )
    results = problem_of(setup, 0).results(first_network(setup, 0))
    assert results.confusion().tolist() == [[0, 3], [0, 1]] and results.accuracy() == 0.25


@pytest.mark.parametrize("key", BUILT_IN)
def test_all_built_in_data_trains_by_every_method(key):
    for method in METHODS:
        setup = replace_at(with_method(built_in(key), method), "stop.epochs", 3)
        assert nn.train_setup(setup).fit.diagnosis != "diverged"


@pytest.mark.parametrize("key", READY)
def test_ready_projects_are_saved_whole(key, tmp_path):
    project = READY[key].project()
    nn.save(project, tmp_path / "ready.nnstudio")
    assert nn.load(tmp_path / "ready.nnstudio") == project


def test_the_loss_and_the_output_follow_each_other():
    iris = built_in("iris")
    assert replace_at(iris, "trainer.loss", "squared").design.output == "logistic"
    linear = replace_at(iris, "design.output", "linear")
    assert linear.trainer.loss == "squared"
    assert replace_at(linear, "design.output", "softmax").trainer.loss == "cross-entropy"
    assert replace_at(linear, "trainer.loss", "cross-entropy").design.output == "logistic"


def test_typed_weights_outlive_a_new_neuron():
    setup = READY["xor"].setup()
    wider = first_network(edits.with_hidden(setup, [3]), 0)
    assert wider.weights[0][:2].tolist() == [[0.5, -0.4], [-0.6, 0.7]]
    assert wider.weights[1][0, :2].tolist() == [0.8, 0.9] and wider.biases[1] == [-0.3]
    assert edits.with_hidden(setup, [2, 2]).start is None


def test_a_target_that_is_no_class_changes_the_loss():
    edited = edits.with_cells(nn.LearningSetup(), 0, 2, 7)
    assert edited.trainer.loss == "squared" and edited.source is None


def test_tangled_classes_get_a_network_that_learns_them_and_noisy_ones_do_not():
    turn = np.arange(97)
    arm = (104 - turn) / 16 * np.array([np.sin(turn * np.pi / 16), np.cos(turn * np.pi / 16)])
    labels = np.repeat([0, 1], 97)
    setup = suited_setup(nn.Dataset(np.vstack([arm.T, -arm.T]), np.eye(2)[labels]))
    assert nn.train_setup(setup).results.accuracy() > 0.97
    overlapping = np.random.default_rng(0).normal(size=(194, 2)) + 0.3 * labels[:, None]
    assert suited_setup(nn.Dataset(overlapping, labels)).sizes == (2, 32, 1)
