"""Ask, for networks in time and for autoencoders."""

import numpy as np
import pytest
from PySide6.QtWidgets import QApplication

import nnstudio as nn
from nnstudio.content.learning_projects import built_in
from tests.journeys.dialogs import start_import
from tests.journeys.test_learning import run, shown, start


def briefly(user, data, method):
    setup = built_in(data, method)
    start(user, setup.replace(stop=setup.stop.replace(epochs=3)))
    run(user)
    return shown(user, "ask")


def paste(user, text):
    QApplication.clipboard().setText(text)
    user.click("Paste rows")
    user.settle()


@pytest.mark.parametrize("method", ["window", "elman", "jordan", "dynamic"])
def test_a_series_is_asked_what_follows_it_and_what_follows_a_pasted_stretch(user, method):
    view = briefly(user, "sunspots", method)
    frame = user.frame
    following = frame.problem.ahead(frame.network, 1)[0, 1]
    assert view.table().rows[-1, -1] == pytest.approx(following)
    assert view.answer.text().startswith("The answer is")

    paste(user, "\n".join(map(str, frame.setup.data.values[:40])))
    one_step = frame.results.outputs[frame.network.lag : 41]
    assert view.table().rows[:, -1:] == pytest.approx(one_step)
    user.type(view.asked.columns[0].name, 900, view)
    user.settle()
    assert view.table().rows[-1, -1] != pytest.approx(one_step[-1, 0])
    assert "outside the training data" in view.caution.text()


def test_a_record_of_a_plant_is_imported_for_narx_and_asked(user, tmp_path):
    valve = np.random.default_rng(0).uniform(0, 5, 60).round(2)
    level = 50 + 2 * np.append(0, valve[:-1])
    lines = [f"{k / 2},{valve[k]},{level[k]:.2f}" for k in range(60)]
    (tmp_path / "tank.csv").write_text("\n".join(["time,valve,level", *lines]))
    start(user, built_in("plant", "narx"))
    user.click("Import", start_import(user, tmp_path / "tank.csv"))
    user.settle()
    assert user.project.learning.data.headers == ["time", "valve", "level"]
    user.type("Hidden size", 0)
    run(user)
    view = shown(user, "ask")
    user.type("x(t−1)", 3, view)
    user.settle()
    assert view.table().rows[0, -1] == pytest.approx(56, abs=0.01)


def test_too_short_a_stretch_is_refused(user):
    view = briefly(user, "sunspots", "window")
    paste(user, "5 11 16")
    assert f"at least {user.frame.network.lag} values" in user.notice
    assert len(view.table().rows) == 1


def test_an_autoencoder_gives_a_code_and_a_reconstruction(user):
    view = briefly(user, "lighthouse", "autoencoder")
    assert view.answer.text().startswith("The code is (")
    assert view.rebuilt.isVisible()
    block = user.frame.setup.data.inputs.std(axis=1).argmax()
    assert view.table().rows[0, -64:] == pytest.approx(user.frame.results.outputs[block])


def test_hebbian_neurons_are_asked_and_listed_by_epoch(user):
    view = briefly(user, "cloud", "hebbian")
    x = user.frame.problem.training.inputs[0]
    assert view.table().rows[0, 1 + len(x)] == pytest.approx(user.frame.network.weights[0][0] @ x)
    start(user, nn.LearningSetup())
    user.choose("Method", "Hebb, Oja")
    run(user)
    y = user.frame.problem.training.inputs @ user.frame.network.weights[0][0]
    assert shown(user, "epochs").table().rows[-1][-4:] == pytest.approx(y, abs=1e-6)
