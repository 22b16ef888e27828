from itertools import product

import numpy as np
import pytest

from nnstudio.content import learning_projects as ready
from nnstudio.core.blocks import Grid, Words
from nnstudio.core.messages import InputError
from nnstudio.core.work import finished
from nnstudio.families.recurrent.dynamics import ContinuousTime, Sequential, Synchronous
from nnstudio.families.recurrent.edits import set_dynamics, set_matrix, set_neurons
from nnstudio.families.recurrent.memory.edits import add_patterns, store_again
from nnstudio.families.recurrent.memory.patterns import Pattern
from nnstudio.project.project import Project
from nnstudio.project.report import Entry, Report
from nnstudio.teaching.exercises import answer_key, exercise_sheets, making_exercises
from nnstudio.teaching.variants import Variants, variable_parts, variants

THREE = Project().recurrent


def made(project, **plan):
    return finished(making_exercises(project, Variants(**plan)))


def learning(setup):
    return Project(learning=setup, workspace="learning")


def grids(blocks):
    return [block for block in blocks if isinstance(block, Grid)]


def numbers(grid):
    return np.array([[float(cell.replace("−", "-")) for cell in row] for row in grid.rows])


def signs(state):
    return "".join("+" if x > 0 else "−" for x in state)


def test_variants_differ_keep_the_structure_and_do_not_depend_on_their_count():
    ring = [[0, 1, 0, 1], [1, 0, 1, 0], [0, 1, 0, 1], [1, 0, 1, 0]]
    project = Project(set_matrix(THREE, ring), report=Report(entries=[Entry("The answer")]))
    many = list(variants(project, Variants(30, starts=False)))
    assert many[:5] == list(variants(project, Variants(5, starts=False)))
    assert many[:5] != list(variants(project, Variants(5, starts=False, seed=1)))
    assert len({v.recurrent.network.weights.tobytes() for v in many}) == 30
    for variant in many:
        weights = variant.recurrent.network.weights
        assert np.array_equal(weights != 0, ring) and np.array_equal(weights, weights.T.round())
        assert np.array_equal(variant.recurrent.start, project.recurrent.start)
        assert not variant.report.entries


def test_three_neurons_have_eight_starts_and_no_more():
    starts = {tuple(v.recurrent.start) for v in variants(Project(), Variants(8, "start"))}
    assert starts == set(product([-1, 1], repeat=3))
    with pytest.raises(InputError, match="Only 8 different"):
        list(variants(Project(), Variants(9, "start")))
    with pytest.raises(InputError, match="no stored patterns"):
        list(variants(Project(), Variants(2, "patterns")))
    with pytest.raises(InputError, match="at least one thing"):
        made(Project(), left_out=("step", "table", "verdict", "guarantee"))


def test_the_transition_table_follows_from_the_printed_weights():
    for exercise in made(Project(set_dynamics(THREE, Synchronous())), count=6):
        weights = numbers(grids(exercise.given())[0])[:, 1:4]
        _, table, attractors = grids(exercise.asked(answered=True))
        for row, x in zip(table.rows, map(np.array, product([-1, 1], repeat=3)), strict=True):
            u = weights @ x
            assert (row[0], row[2]) == (signs(x), signs(np.where(u == 0, x, u)))
            assert float(row[3].replace("−", "-")) == -x @ weights @ x / 2
        assert sum(int(row[3]) for row in attractors.rows) == 8


def test_a_stochastic_exercise_gives_the_draws_that_its_key_uses():
    setup = set_neurons(set_dynamics(THREE, Sequential("shuffled")), activation="stochastic")
    for exercise in made(Project(setup), count=3):
        weights = numbers(grids(exercise.given())[0])[:, 1:4]
        x = exercise.project.recurrent.start.copy()
        chances, key = numbers(grids(exercise.asked())[0]), grids(exercise.asked(answered=True))[0]
        for (_, neuron, draw), row in zip(chances, key.rows, strict=True):
            i = int(neuron) - 1
            x[i] = 1 if 1 / (1 + np.exp(-2 * weights[i] @ x)) > draw else -1
            assert row[7] == signs(x)


def test_continuous_time_asks_for_the_rates():
    (exercise,) = made(Project(set_dynamics(THREE, ContinuousTime())), count=1)
    weights = numbers(grids(exercise.given())[0])[:, 1:4]
    _, u, _, rate = numbers(grids(exercise.asked(answered=True))[0]).T
    assert rate == pytest.approx(-u + weights @ np.tanh(u), abs=1e-4)


def test_hebb_weights_are_in_the_key_and_not_on_the_sheet():
    patterns = [Pattern("a", [1, 1, 1, -1, -1, -1]), Pattern("b", [1, -1, 1, -1, 1, -1])]
    setup = store_again(add_patterns(THREE, patterns), rule="hebb", scaled=False)
    exercises = made(Project(setup), count=4, varied="patterns")
    for exercise in exercises:
        (given,) = grids(exercise.given())
        x = numbers(given.replace(rows=[row[1:] for row in given.rows]))
        assert np.array_equal(
            numbers(grids(exercise.asked(answered=True))[0])[:, 1:7], x.T @ x - 2 * np.eye(6)
        )
        assert abs(x[0] @ x[1]) < 6
        assert exercise.project.layout.front[0] == "patterns"
        assert (x != exercise.project.recurrent.start).sum(axis=1).min() <= 1
    sheets, key = exercise_sheets(exercises, "T", ""), answer_key(exercises, "T", Variants())
    for blocks, count in [(sheets, 0), (key, 4)]:
        assert sum("Verdict" in b.lead for b in blocks if isinstance(b, Words)) == count
        assert sum(grid.caption == "Weights and biases" for grid in grids(blocks)) == count


@pytest.mark.parametrize("varied", ["weights", "patterns"])
def test_the_backpropagation_key_follows_from_the_printed_numbers(varied):
    for exercise in made(learning(ready.xor_recipe()), count=3, varied=varied):
        first, second, data = (numbers(grid)[:, 1:] for grid in grids(exercise.given()))
        x = np.column_stack([data[:, :2], np.ones(4)])
        h = np.column_stack([1 / (1 + np.exp(-x @ first.T)), np.ones(4)])
        y = 1 / (1 + np.exp(-h @ second.T))
        output = (y - data[:, 2:]) * y * (1 - y)
        hidden = (output @ second * h * (1 - h))[:, :2]
        new = [numbers(grid)[:, 1:] for grid in grids(exercise.asked(answered=True))[-2:]]
        assert new[0] == pytest.approx(first - 2 * hidden.T @ x, abs=1e-5)
        assert new[1] == pytest.approx(second - 2 * output.T @ h, abs=1e-5)


def test_the_widrow_hoff_key_follows_from_the_printed_numbers():
    for exercise in made(learning(ready.stochastic_and()), count=6, left_out=("verdict",)):
        w = numbers(grids(exercise.given())[0])[0, 1:]
        _, x1, x2, d, draw = numbers(grids(exercise.asked())[0])[0]
        x = np.array([x1, x2, 1])
        y = 1 if 1 / (1 + np.exp(-2 * w @ x)) > draw else -1
        assert numbers(grids(exercise.asked(answered=True))[-1])[0, 1:] == pytest.approx(
            w + 0.25 * (d - y) * x
        )


@pytest.mark.parametrize("key", ["iris", "sunspots", "plant", "and"])
def test_every_kind_of_data_can_be_varied(key):
    setup = ready.built_in(key)
    project = learning(setup.replace(stop=setup.stop.replace(epochs=3)))
    for varied in variable_parts(project):
        first, second = made(project, count=2, varied=varied)
        assert first.project != second.project
        assert any("Verdict" in b.lead for b in first.asked(answered=True) if isinstance(b, Words))
