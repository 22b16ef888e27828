import numpy as np

import nnstudio as nn
from nnstudio.families.recurrent.edits import set_matrix
from nnstudio.families.recurrent.fill import Fill
from nnstudio.ui.files.file_menu import FileMenu
from tests.journeys.dialogs import pick


def test_undo_brings_back_the_training_that_an_edit_threw_away(user):
    user.click("Learning")
    user.studio.playback.seek(600)
    user.settle()
    trained = np.array(user.view("weights").table().rows, object)
    user.choose("Biases", "Off")
    user.type("Hidden size", "3")
    user.settle()
    assert user.studio.snapshot.position == 0
    user.press("Ctrl+Z")
    user.press("Ctrl+Z")
    user.settle()
    assert (user.studio.snapshot.position, user.studio.snapshot.marks) == (600, ())
    assert np.array_equal(np.array(user.view("weights").table().rows, object), trained)


def test_an_edit_made_while_a_large_project_is_saved_stays_unsaved(user, tmp_path):
    weights = Fill(size=800).weights(np.random.default_rng(0))
    user.open(nn.Project(set_matrix(nn.Project().recurrent, weights)))
    user.press("Ctrl+S")
    pick(user, tmp_path / "large")
    user.type("Seed", "5")
    user.settle()
    assert user.window.isWindowModified()
    assert nn.load(tmp_path / "large.nnstudio").seed == 0

    user.press("Ctrl+Z")
    assert not user.window.isWindowModified()
    user.open(nn.Project())
    user.window.feature(FileMenu).open(tmp_path / "large.nnstudio")
    user.settle()
    assert np.array_equal(user.project.recurrent.network.weights, weights)
