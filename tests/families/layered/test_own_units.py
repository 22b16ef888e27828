"""A trained network answers rows in the user's units, wherever it is taken."""

import json
import subprocess
import sys

import numpy as np
import pytest

import nnstudio as nn
from nnstudio.content.learning_projects import built_in
from nnstudio.core.values import replace_at
from nnstudio.families.layered.network import DIFFERENTIABLE, OUTPUT, layer_tables
from nnstudio.families.layered.numpy_function import numpy_function
from nnstudio.families.layered.scaling import Scale, Scaling
from nnstudio.files.columns import InputColumn

RNG = np.random.default_rng(4)
ROWS = RNG.normal([100, -3, 0.01], [20, 1, 0.002], (30, 3))
INPUTS = Scale(ROWS.mean(axis=0), ROWS.std(axis=0))
OUTPUTS = Scale(np.array([50.0, -2]), np.array([7.0, 0.1]))


def module_of(scaling, inputs=("a", "b", "c")):
    names, columns = {}, [InputColumn(name, k, []) for k, name in enumerate(inputs)]
    exec("\n".join(numpy_function(scaling, columns, ["y", "z"])), names)
    return names


@pytest.mark.parametrize(
    ("hidden", "output"),
    [(name, "linear") for name in DIFFERENTIABLE] + [("tanh", name) for name in OUTPUT.options],
)
def test_the_numpy_function_answers_as_the_network_does(hidden, output):
    network = nn.LayeredNetwork.random([3, 4, 2], hidden, output, seed=1, gain=1.7)
    scaled = (ROWS - INPUTS.centre) / INPUTS.unit
    expected = nn.predict(network, scaled) * OUTPUTS.unit + OUTPUTS.centre
    answer = module_of(Scaling(network, INPUTS, OUTPUTS))["answer"]
    assert np.allclose(answer(ROWS), expected, rtol=1e-9)
    assert np.allclose(answer(ROWS[0]), expected[:1], rtol=1e-9)


def test_names_stay_text_in_the_numpy_function():
    names = ['"""\nraise SystemExit', "ω₁ \\", "W# {x}"]
    network = nn.LayeredNetwork.random([3, 2])
    assert module_of(Scaling(network, Scale(), Scale()), names)["INPUTS"] == names


@pytest.mark.parametrize("sizes", [[3, 2], [3, 4, 2]])
@pytest.mark.parametrize("output", ["linear", "tanh"])
def test_exported_layers_answer_raw_rows_and_come_back(sizes, output):
    network = nn.LayeredNetwork.random(sizes, "tanh", output, seed=2, gain=0.6)
    scaling, y = Scaling(network, INPUTS, OUTPUTS), ROWS
    for layer, table in enumerate(layer_tables(network.flat, sizes)):
        raw = scaling.raw_table(table, layer)
        assert np.allclose(scaling.scaled_table(raw, layer), table, atol=1e-12)
        y = 0.6 * (y @ raw[:, :-1].T + raw[:, -1])
        y = np.tanh(y) if network.activations[layer] == "tanh" else y
    if (last := scaling.output_table()) is not None:
        y = y @ last[:, :-1].T + last[:, -1]
    scaled = (ROWS - INPUTS.centre) / INPUTS.unit
    assert np.allclose(y, nn.predict(network, scaled) * OUTPUTS.unit + OUTPUTS.centre)


def test_an_outcome_answers_in_the_units_of_the_data():
    rows = RNG.uniform([1000, 0], [2000, 0.01], (200, 2))
    data = nn.Dataset(rows, 3 * rows[:, 0] - 1e5 * rows[:, 1])
    outcome = nn.train_setup(nn.suited_setup(data))
    assert outcome.answer([1500, 0.005]) == pytest.approx([4000], rel=0.02)
    assert outcome.answer(rows).shape == (200, 1)
    with pytest.raises(nn.InputError, match="2 inputs"):
        outcome.answer([[1, 2, 3]])


def test_a_dynamic_neuron_answers_delayed_values_in_their_units():
    setup = replace_at(built_in("sunspots"), "stop.epochs", 20)
    outcome, values = nn.train_setup(setup), setup.data.values
    heard = values[100 - setup.sizes[0] : 100][::-1]
    assert outcome.answer(heard) == pytest.approx(outcome.results.outputs[100])


def test_a_forecast_goes_past_the_last_sample():
    neuron, series = nn.DynamicNeuron([], [1, 1], bias=1), nn.Series([0, 1, 7, 2, 3])
    assert nn.forecast(neuron, series, ahead=3).tolist() == [6, 10, 17]
    assert nn.forecast(neuron, series, free=True, ahead=1).tolist() == [12]
    with pytest.raises(nn.InputError, match="later values"):
        nn.forecast(nn.DynamicNeuron([1], [1]), nn.Series([1, 2, 3], drive=[0, 1, 0]), ahead=1)


def test_the_json_of_a_run_holds_the_scaling(tmp_path):
    setup = built_in("iris")
    nn.save(nn.Project(learning=setup, workspace="learning"), tmp_path / "iris.nnstudio")
    command = [sys.executable, "-m", "nnstudio", "run", tmp_path / "iris.nnstudio", "--json"]
    facts = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    y = (setup.data.inputs - facts["scaling"]["input_centre"]) / facts["scaling"]["input_unit"]
    for weights, biases in zip(facts["weights"], facts["biases"], strict=True):
        y = np.tanh(y @ np.transpose(weights) + biases)
    assert (y.argmax(axis=1) == setup.data.labels).mean() > 0.93
