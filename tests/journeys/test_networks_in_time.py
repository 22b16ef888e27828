"""Forecasting a typed series with window and Elman networks, and cancelling noise."""

import numpy as np
import pytest

from nnstudio.ui.files.pictures import rgb
from tests.journeys.reporting import add
from tests.journeys.test_formulas import ask, fill
from tests.journeys.test_learning import run, start, step


def two_waves(k):
    return 2.5 * np.cos(0.35 * k) + 1.2 * np.sin(0.8 * k)


def test_a_typed_series_is_forecast_by_windows_and_by_an_elman_network(user):
    start(user)
    dialog = ask(user, "A series")
    fill(user, dialog, {"Formula": "2.5 cos 0.35k + 1.2 sin 0.8k"})
    user.type("Length", 200, dialog)
    user.type("Train up to", 140)
    user.type("Lags", "0-3")
    assert "at least 1" in user.notice
    user.type("Lags", "1, 2, 3-7")
    assert (user.project.learning.design.lags, user.project.learning.training_count) == ("1-7", 140)
    run(user)
    assert user.verdict.startswith("Solved") and "Repeating the last value" in user.verdict
    forecast = user.view("forecast")
    user.type("Ahead", 30, forecast)
    user.settle()
    later = [row[3] for row in forecast.table().rows[200:]]
    assert later == pytest.approx(two_waves(np.arange(201, 231)), abs=0.05)
    entry = add(user, "forecast")
    assert f"{entry.notes} {entry.verdict.text}".count("running free") == 1

    experiments = user.view("training-experiments")
    user.type("Values", "2 4 7 14", experiments)
    user.type("Seeds", 5, experiments)
    user.settle()
    rows = experiments.table().rows
    errors = {row[0]: row[1] for row in rows}
    assert list(errors) == [2, 4, 7, 14] and errors[2] > 10 * errors[7]

    user.view("forecast")
    user.choose("Method", "Elman")
    run(user)
    assert user.frame.setup.training_count == 140 and user.frame.results.rmse(test=True) < errors[2]


def test_a_step_is_worked_back_through_the_context(user):
    start(user)
    user.choose("Example", "An Elman network")
    user.choose("Trainer", "Backpropagation")
    user.type("Hidden size", 3)
    user.type("Depth", 3)
    user.settle()
    fading, explain = user.view("fading"), user.view("worked-step")
    step(user, 12)
    text = explain.text.toPlainText()
    assert "to t − 2:" in text and "to t − 3:" not in text
    shares = [row[1] for row in fading.table().rows]
    assert shares[0] == 1 and shares[10] < 0.01 and fading.cut.isVisible()


def test_a_filter_cancels_typed_noise(user):
    start(user)
    dialog = ask(user, "A series")
    fill(user, dialog, {"Formula": "sin 0.1k + 2 cos(1.3k + 1)", "Input x": "sin 1.3k"})
    user.type("Length", 600, dialog)
    user.settle()
    user.choose("Method", "Adaptive linear filter")
    run(user)
    forecast = user.view("forecast")
    user.settle()
    cleaned = [row[-1] for row in forecast.table().rows[20:]]
    assert forecast.residual_plot.isVisible()
    assert cleaned == pytest.approx(np.sin(0.1 * np.arange(21, 601)), abs=0.15)


def test_the_forecast_is_painted_though_its_times_are_far_from_zero(user):
    user.menu("networks", "NARX")
    plot = user.view("forecast").plot
    user.settle()
    picture = rgb(plot.grab().toImage())
    middle = picture[len(picture) // 4 : -len(picture) // 4, 150:-50]
    assert (middle != middle[0, 0]).any(axis=2).mean() > 0.02
