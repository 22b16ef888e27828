"""Files saved in each version of the format must go on opening. They are never written again."""

import json
import zipfile

import numpy as np
import pytest

import nnstudio as nn
from nnstudio.families import FAMILIES
from nnstudio.project.migrations import VERSION
from nnstudio.runtime.player import Player
from tests.project.schema import FORMATS, SNAPSHOT, schema


@pytest.mark.parametrize("version", range(1, VERSION + 1))
def test_a_saved_file_of_each_version_opens(version):
    project = nn.load(FORMATS / f"version-{version}.nnstudio")
    recurrent, learning, i = project.recurrent, project.learning, np.arange(20)
    weights = (np.add.outer(i, i) % 5 - 2) / 4 * (1 - np.eye(20))
    assert recurrent.network == nn.Network(weights, i / 10, "tanh", gain=1.5)
    assert recurrent.start.tolist() == np.linspace(-1, 1, 20).tolist()
    assert recurrent.dynamics == nn.Parallel([range(10), range(8, 20)])
    assert (recurrent.grid, recurrent.memory.storage.rule) == ((5, 4), "hebb")
    assert [(p.name, p.pixels.tolist()) for p in recurrent.memory.patterns] == [("Ż", [-1, 1] * 10)]

    assert learning.data.classes == ("same", "different")
    assert learning.data.labels.tolist() == [0, 1, 1, 0]
    assert (learning.trainer.rate, learning.trainer.momentum) == (0.25, 0.5)
    assert learning.start[:3].tolist() == [0, 0.01, 0.02]
    assert learning.pinned[0].errors.tolist() == [2, 1]

    assert (project.workspace, project.seed) == ("learning", 7)
    assert (project.layout.front, project.layout.speed) == (("energy",), 12)
    (entry,) = project.report.entries
    assert (project.report.title, entry.comment, len(entry.content)) == ("Lab 1", "A comment", 3)


def test_the_format_changes_only_with_its_version():
    """To change a released one: add a migration, a saved file, and then the new schema."""
    assert schema() == json.loads(SNAPSHOT.read_text("utf-8"))


def test_a_lesson_and_a_report_of_version_1_keep_their_scenes_and_results():
    project = nn.load(FORMATS / "version-1-scenes.nnstudio")
    first, second, third = (step.scene for step in project.lesson.steps)
    assert (first.workspace, first.seed, first.position, first.run) == ("recurrent", 3, 4, None)
    assert first.layout.views == ("graph", "energy") and first.setup.network.gain == 1.2
    assert (second.workspace, third) == ("learning", None)
    (entry,) = project.report.entries
    assert (entry.scene.seed, entry.scene.position, entry.scene.layout.front) == (
        9,
        600,
        ("error",),
    )
    assert entry.scene.layout.options == {"error": {"logarithmic": False}}
    assert project.runs == {}
    # As version 1 trained it.
    fit = nn.train_setup(entry.scene.setup, entry.scene.seed).fit
    assert (fit.epochs, fit.errors[-1]) == (333, pytest.approx(0.009955688438398377, rel=1e-9))


def test_the_runs_of_version_2_go_on_as_they_would_have():
    project = nn.load(FORMATS / "version-2-runs.nnstudio")
    runs = [*project.runs.values(), *(step.scene.run for step in project.lesson.steps)]
    assert [(run.position, run.marks) for run in runs] == [(40, (20,))] * 4
    for run in runs:
        first, last = (nn.Project(seed=run.seed).with_setup(stage.setup) for stage in run.stages)
        saved, repeated = Player(last, run), Player(first)
        repeated.go_to(20)
        repeated.edit(last)
        for player in (saved, repeated):
            player.go_to(70)
        ours, theirs = (player.snapshot().frame for player in (saved, repeated))
        numbers = "weights" if last.setup.trains else "state"
        assert getattr(ours, numbers) == pytest.approx(getattr(theirs, numbers), rel=1e-9)


def test_a_file_holds_only_the_families_that_it_uses(tmp_path):
    def held(project):
        nn.save(project, tmp_path / "lab.nnstudio")
        with zipfile.ZipFile(tmp_path / "lab.nnstudio") as archive:
            return json.loads(archive.read("project.json"))["project"].keys() & set(FAMILIES)

    assert held(nn.Project()) == {"recurrent"}
    assert held(nn.Project(nn.Project().recurrent, None, "learning")) == {"learning"}
    assert held(nn.load(FORMATS / "version-1.nnstudio")) == {"recurrent", "learning"}
    with pytest.raises(nn.InputError, match="expected a RecurrentSetup"):
        nn.Project(nn.LearningSetup())


def test_a_project_opens_on_the_setup_that_it_is_given():
    setups = {key: nn.Project().setup_of(key) for key in FAMILIES}
    for key, setup in setups.items():
        assert nn.Project(**{key: setup}).workspace == key
        assert nn.Project(**{key: setup}, workspace="learning").workspace == "learning"
    assert nn.Project().workspace == nn.Project(**setups).workspace == "recurrent"
