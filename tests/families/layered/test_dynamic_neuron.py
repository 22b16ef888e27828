import numpy as np
import pytest
from scipy.signal import lfilter

import nnstudio as nn
from nnstudio.content.learning_projects import built_in, noisy_plant
from nnstudio.families.layered.network import DIFFERENTIABLE
from nnstudio.families.layered.series_objective import response


@pytest.mark.parametrize("rule", ["teacher-forcing", "recurrent"])
@pytest.mark.parametrize("activation", DIFFERENTIABLE)
def test_gradient_matches_finite_differences(rule, activation):
    neuron = nn.DynamicNeuron([0.4, -0.2, 0.1, 0.3], [0.5, -0.3], 0.1, activation, gain=1.2)
    series = nn.built_in_data("plant", 40, 0.1)

    def error(flat):
        y = nn.forecast(neuron.with_flat(flat), series, free=rule == "recurrent")
        return ((y - series.values) ** 2).sum() / 2

    slope = [(error(neuron.flat + h) - error(neuron.flat - h)) / 2e-6 for h in 1e-6 * np.eye(7)]
    assert nn.gradient(neuron, series, nn.DynamicRule(rule=rule)) == pytest.approx(slope, abs=1e-6)


def test_the_true_weights_reproduce_the_plant():
    series = nn.built_in_data("plant")
    neuron = nn.DynamicNeuron([0.5], [1.2, -0.6], output="tanh")
    assert nn.forecast(neuron, series, free=True) == pytest.approx(series.values)


@pytest.mark.parametrize("rule", ["teacher-forcing", "recurrent"])
def test_both_rules_recover_a_clean_plant(rule):
    fit = nn.train_setup(built_in("plant").replace(trainer=nn.DynamicRule(rule=rule))).fit
    assert fit.network.flat == pytest.approx([0.5, 1.2, -0.6, 0], abs=1e-4)


def test_noise_misleads_teacher_forcing_alone():
    forced, recurrent = (
        nn.train_setup(noisy_plant(rule)).fit.network.feedback_weights
        for rule in ("teacher-forcing", "recurrent")
    )
    assert forced == pytest.approx([0.73, -0.24], abs=0.1)
    assert recurrent == pytest.approx([1.2, -0.6], abs=0.03)


def test_the_response_is_a_linear_filters():
    signal = np.eye(1, 30)[0]
    neuron = nn.DynamicNeuron([0.5, 0.2], [1.2, -0.6], bias=3)
    assert response(neuron, signal) == pytest.approx(lfilter([0.5, 0.2], [1, -1.2, 0.6], signal))


def test_sunspots_are_forecast_from_the_years_to_1920():
    setup = built_in("sunspots")
    outcome = nn.train_setup(setup)
    assert setup.design.feedback_delays == 9
    assert setup.data.times[outcome.results.rows(test=True)[0]] == 1921
    assert 16 < outcome.results.rmse(test=True) < 20 < outcome.results.rmse(test=True, free=True)


def test_a_series_without_an_input_refuses_input_weights():
    with pytest.raises(nn.InputError, match="no input"):
        nn.forecast(nn.DynamicNeuron([1], [1]), nn.Series([1, 2, 3]))
