import io
import json
import zipfile

import numpy as np
import pytest

import nnstudio as nn
from nnstudio.content.examples import four_regimes
from nnstudio.content.learning_projects import built_in, xor_recipe
from nnstudio.core.values import replace_at
from nnstudio.project import run as runs
from nnstudio.project.file import read_project, write_project
from nnstudio.runtime import timeline
from nnstudio.runtime.player import Player


def changed_often(setup, path, values, apart=30):
    player = Player(nn.Project().with_setup(setup.replace(restarts=False)))
    for number, value in enumerate(values, 1):
        player.go_to(apart * number)
        player.edit(replace_at(player.project, f"{setup.family}.{path}", value))
    player.go_to(apart * (len(values) + 1))
    return player


def saved(player):
    file, family = io.BytesIO(), player.project.workspace
    write_project(player.project.replace(runs={family: player.recorded().for_saving()}), file)
    return file.getvalue()


def reopened(content):
    project = read_project(io.BytesIO(content))
    return Player(project, project.runs[project.workspace])


def test_a_long_run_with_many_changes_holds_its_data_once():
    digits = built_in("digits")
    player = changed_often(digits, "trainer.rate", np.linspace(0.02, 0.01, 60), apart=4000)
    content = saved(player)
    assert len(content) < digits.data.inputs.nbytes + 3_000_000
    assert reopened(content).recorded().present == player.recorded().present


def test_past_the_most_changes_the_timeline_loses_its_beginning(monkeypatch):
    monkeypatch.setattr(timeline, "MOST_STAGES", 5)
    player = changed_often(xor_recipe(), "trainer.rate", np.linspace(1, 0.1, 12))
    assert player.recorded().marks == (240, 270, 300, 330, 360)
    present, other = player.recorded().present, reopened(saved(player))
    other.go_to(0)
    assert other.engine.position == 240
    other.go_to(390)
    assert other.recorded().present == present


@pytest.mark.parametrize("position", [15, 100, 390])
def test_a_cut_run_keeps_the_present_wherever_it_stands(position, monkeypatch):
    monkeypatch.setattr(runs, "_STAGE_BYTES", 400)
    weights = [nn.Network(k * (1 - np.eye(4)), activation="tanh") for k in np.arange(1, 13) / 9]
    player = changed_often(four_regimes().recurrent, "network", weights)
    player.go_to(position)
    for run in (player.recorded().for_saving(), player.recorded().moment(2)):
        run.check("recurrent")
        assert len(run.stages) < 5 and run.present == player.recorded().present
        assert run.setup == player.recorded().setup


def test_a_replay_that_differs_by_rounding_still_ends_in_the_saved_result():
    """Another processor is played by first weights that are slightly off."""
    player = changed_often(xor_recipe(30), "trainer.rate", [29], apart=6000)
    run = player.recorded().for_saving()
    first = run.keyframes[0]
    off = {name: weights * (1 + 1e-9) for name, weights in first.progress.state.items()}
    other = Player(
        player.project, run.replace(keyframes=(replace_at(first, "progress.state", off),))
    )
    other.go_to(0)
    other.go_to(11_999)
    assert not np.array_equal(other.snapshot().frame.weights, player.snapshot().frame.weights)
    other.go_to(12_000)
    assert other.recorded().present == run.present


def test_a_run_of_other_settings_is_not_taken_for_the_projects():
    player = changed_often(xor_recipe(), "trainer.rate", [1])
    other = Player(player.project.replace(learning=built_in("iris")), player.recorded())
    assert other.engine.position == 0


@pytest.mark.parametrize(
    ("family", "path", "value"),
    [
        ("recurrent", "present.state.active", [0, 1, 2, 99]),
        ("recurrent", "present.state.order", [0, 0, 0, 0]),
        ("recurrent", "present.state.counts", [60, 7, 0, 0, 0, 2]),
        ("recurrent", "present.origin.x", [0.5]),
        ("recurrent", "present.trajectory.whole", [True]),
        ("recurrent", "present.type", "learning"),
        ("recurrent", "keyframes", []),
        ("learning", "present.progress.state.weights", [1.0]),
        ("learning", "present.progress.seen", -4),
        ("learning", "present.history.stride", 0),
        ("learning", "present.history.blocks", [[[1.0]]]),
        ("learning", "end", 3),
        ("learning", "stages", []),
    ],
)
def test_a_run_that_does_not_fit_is_refused(family, path, value):
    if family == "learning":
        player = changed_often(xor_recipe(), "trainer.rate", [1])
    else:
        player = changed_often(four_regimes().recurrent, "network.gain", [0.9])
    with zipfile.ZipFile(io.BytesIO(saved(player))) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    description = json.loads(members["project.json"])
    part, (*parents, name) = description["project"]["runs"][family], path.split(".")
    for parent in parents:
        part = part[parent]
    assert name in part
    part[name], file = value, io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in (members | {"project.json": json.dumps(description)}).items():
            archive.writestr(name, content)
    with pytest.raises(nn.InputError, match="damaged"):
        reopened(file.getvalue())
