import numpy as np
import pytest

import nnstudio as nn
from nnstudio.content.learning_projects import built_in, xor_recipe
from nnstudio.core.work import finished
from nnstudio.families.layered.analysis import pictures
from nnstudio.families.layered.edits import with_network
from nnstudio.families.layered.first_network import first_network
from nnstudio.families.layered.problems import problem_of
from nnstudio.families.layered.task import TrainingTask


def task_of(setup):
    return TrainingTask(first_network(setup, 0), problem_of(setup, 0).training, setup.trainer)


def test_the_plane_and_its_lines_are_in_the_users_units():
    setup = built_in("iris", "widrow-hoff")
    problem, network = problem_of(setup, 0), nn.train_setup(setup).fit.network
    plane = pictures.plane(problem, network, (2, 3))
    point = problem.input_means.copy()
    side = len(plane.outputs)
    point[2:] = [
        low + (high - low) * k / side
        for (low, high), k in zip(plane.spans, (0.5, side - 0.5), strict=True)
    ]
    assert plane.outputs[-1, 0] == pytest.approx(problem.outputs(network, point[None])[0])
    for point[2:] in plane.lines[0]:
        assert problem.outputs(network, point[None])[0, 0] == pytest.approx(0.5)


@pytest.mark.parametrize("output", ["linear", "tanh", "logistic", "arctan", "saturating", "relu"])
def test_one_neurons_line_is_where_its_answer_changes(output):
    network = nn.LayeredNetwork([[[0.4, 0.3]]], [-0.1], output=output, gain=1.5)
    problem = problem_of(with_network(built_in("blobs"), network), 0)
    (line,) = pictures.plane(problem, network, (0, 1)).lines
    assert problem.outputs(network, line) == pytest.approx(0.5)


@pytest.mark.parametrize("setup", [xor_recipe(), built_in("plant")])
def test_the_surface_is_the_error(setup):
    task = task_of(setup)
    surface = finished(pictures.error_surface(task, (1, 3), [], 2, side=4))
    (left, right), (bottom, top) = surface.spans
    flat = task.network.flat.copy()
    flat[[1, 3]] = left + (right - left) / 8, top - (top - bottom) / 8
    there = nn.train(task.network.with_flat(flat), task.data, task.trainer, 0)
    assert surface.errors[-1, 0] == pytest.approx(there.errors[0])


def test_gradients_shrink_towards_the_inputs_of_a_deep_logistic_network():
    setup = built_in("moons")
    task = task_of(
        setup.replace(design=setup.design.replace(hidden_sizes=(4,) * 6, hidden="logistic"))
    )
    sizes = pictures.gradient_sizes(task, [task.network.flat])[0]
    assert sizes[0] < sizes[-1] / 100


def test_paralysed_neurons_operate_at_the_ends_of_their_curve():
    healthy, paralysed = (pictures.operating_points(task_of(xor_recipe(2, k)), 1) for k in (1, 20))
    assert (healthy.saturated, paralysed.saturated) == (0, 1)
    assert healthy.y == pytest.approx(1 / (1 + np.exp(-healthy.z)))


def test_the_pole_radius():
    found = pictures.responses(nn.DynamicNeuron([1], [1.2, -0.6]), 200, 1)
    assert found.radius == pytest.approx(np.sqrt(0.6))
    assert found.step[-1] == pytest.approx(1 / (1 - 1.2 + 0.6))
