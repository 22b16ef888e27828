"""No gesture, save or reopening loses a run; and a new run comes when it is asked for."""

import os

import numpy as np
import pytest
from PySide6.QtWidgets import QMessageBox

import nnstudio as nn
from nnstudio.content.learning_projects import READY, xor_recipe
from nnstudio.ui.files import session
from nnstudio.ui.files.autosave import Copy, recovery_folder
from nnstudio.ui.files.file_menu import FileMenu
from nnstudio.ui.lessons.feature import Lessons
from nnstudio.ui.reports.review_dialog import ReviewDialog
from tests.journeys.dialogs import answer, pick, shown, start_import
from tests.journeys.reporting import add


def go(user, position):
    user.studio.playback.seek(position)
    user.settle()


def standing(user):
    """All that the window shows of where training stands."""
    user.settle()
    snapshot = user.studio.snapshot
    frame = snapshot.frame
    numbers = frame.weights.tobytes(), frame.curve.tobytes()
    return snapshot.position, snapshot.span, snapshot.marks, user.verdict, *numbers


def run_to_the_end(user):
    user.studio.arrange(speed=None)
    user.press("Space")
    user.settle()


@pytest.fixture
def trained(user):
    """XOR, solved by raising the rate after 100 epochs."""
    user.open(READY["slow"].project())
    go(user, 1200)
    user.type("Learning rate", 2)
    run_to_the_end(user)
    assert user.verdict.startswith("Solved") and user.studio.snapshot.marks == (1200,)
    return standing(user)


def save(user, path):
    user.press("Ctrl+S")
    pick(user, path)
    user.settle()


def reopen(user, path):
    user.open(nn.Project(nn.RecurrentSetup.empty()))
    user.press("Ctrl+O")
    pick(user, path)
    user.settle()


def test_a_saved_run_reopens_and_can_be_scrubbed_and_go_on(user, trained, tmp_path):
    go(user, 600)
    early = standing(user)
    go(user, trained[0])
    save(user, tmp_path / "lab.nnstudio")
    assert not user.window.isWindowModified()
    reopen(user, tmp_path / "lab.nnstudio")
    assert standing(user) == trained and not user.window.isWindowModified()
    go(user, 600)
    assert standing(user) == early and user.frame.setup.trainer.rate == 0.02
    user.press("Space")
    assert standing(user) == trained
    user.type("Goal", 0.001)
    run_to_the_end(user)
    assert user.frame.history.recent[-1] < 0.001 and user.studio.snapshot.marks[0] == 1200


def test_both_workspaces_keep_their_runs(user, trained, tmp_path):
    user.click("Dynamics")
    go(user, 2)
    state = user.frame.state
    save(user, tmp_path / "lab.nnstudio")
    reopen(user, tmp_path / "lab.nnstudio")
    assert user.studio.snapshot.position == 2 and np.array_equal(user.frame.state, state)
    user.click("Learning")
    assert standing(user) == trained


def test_training_marks_the_title_and_closing_asks(user, tmp_path):
    go(user, 50)
    assert not user.window.isWindowModified()  # watching Dynamics is no work
    user.click("Learning")
    user.press("Shift+Right")
    user.settle()
    assert user.window.isWindowModified()
    assert not user.window.close()
    answer(user, "Cancel")
    save(user, tmp_path / "lab.nnstudio")
    assert not user.window.isWindowModified()
    user.press("Shift+Right")
    user.settle()
    assert user.window.isWindowModified()


def surface_click(user):
    view = user.view("error-surface")
    user.settle()
    user.click_plot(view.plot, *np.mean(view.plot.box.viewRange(), axis=1))


GESTURES = {
    "space": lambda user: user.press("Space"),
    "home": lambda user: user.press("Home"),
    "surface": surface_click,
    "method": lambda user: user.choose("Method", "Widrow-Hoff"),
    "data": lambda user: user.choose("Data", "Moons"),
    "example": lambda user: user.choose("Example", "XOR, solved"),
    "dice": lambda user: user.click("New seed"),
    "biases": lambda user: user.choose("Biases", "Off"),
    "an earlier change": lambda user: (go(user, 300), user.type("Learning rate", 1), go(user, 0)),
}


@pytest.mark.parametrize("gesture", GESTURES)
def test_undo_brings_back_the_run_that_a_gesture_replaced(user, trained, gesture):
    GESTURES[gesture](user)
    user.settle()
    user.press("Shift+Right")
    after = standing(user)
    assert after != trained
    user.press("Ctrl+Z")
    user.settle()
    assert user.studio.snapshot.span == trained[1]
    go(user, trained[0])
    assert standing(user) == trained
    user.press("Ctrl+Y")
    assert standing(user) == after


def test_undoing_what_did_not_touch_the_run_leaves_it(user):
    user.open(READY["slow"].project())
    go(user, 120)
    add(user, "error")
    go(user, 240)
    user.press("Ctrl+Z")
    user.settle()
    assert not user.project.report.entries and user.studio.snapshot.position == 240


def test_a_seed_drawn_in_the_other_workspace_leaves_the_run(user, trained, tmp_path):
    user.click("Dynamics")
    user.type("Seed", 12)
    save(user, tmp_path / "lab.nnstudio")
    reopen(user, tmp_path / "lab.nnstudio")
    user.click("Learning")
    assert standing(user) == trained and user.project.seed == 0
    user.click("Dynamics")
    assert user.project.seed == 12 and not user.window.isWindowModified()


def test_scrubbing_away_from_the_saved_moment_marks_the_title(user, trained, tmp_path):
    go(user, 120)
    save(user, tmp_path / "lab.nnstudio")
    go(user, trained[0])
    assert user.window.isWindowModified()


@pytest.mark.parametrize("saved", [False, True])
def test_a_lessons_next_step_gives_the_run_back_to_undo(user, tmp_path, saved):
    user.window.feature(Lessons).open("xor")
    go(user, 240)
    before = standing(user)
    if saved:
        save(user, tmp_path / "lab.nnstudio")
    user.click("Next step")
    user.settle()
    assert user.window.isWindowModified() == saved
    user.press("Ctrl+Z")
    assert standing(user)[4:] == before[4:]


def test_the_editor_asks_about_training_and_not_about_a_removed_scene(user):
    user.click("Learning")
    user.menu("lessons", "Write a lesson")
    go(user, 240)
    user.click("Add a step")
    answer(user, "The earlier scene")
    assert [step.scene.position for step in user.project.lesson.steps] == [0, 240]
    user.click("Remove the step")
    assert standing(user)[0] == 0
    user.click("Close the editor")
    assert not shown(user, QMessageBox)


def test_importing_the_same_table_again_starts_afresh(user, tmp_path):
    (tmp_path / "own.csv").write_text("a,b,kind\n0.5,1,x\n1.5,2,y\n2.5,0,x\n")
    for _ in range(2):
        user.click("Import", start_import(user, tmp_path / "own.csv"))
        assert standing(user)[0] == 0
        go(user, 90)
        user.type("Learning rate", 0.01)


def test_a_method_comes_back_with_its_run(user, trained):
    user.choose("Method", "Widrow-Hoff")
    user.press("Shift+Right")
    user.menu("view", "Dark theme")
    user.wait(lambda: user.window.palette().window().color().lightness() < 60)
    user.settle()
    user.choose("Method", "Backpropagation")
    assert standing(user) == trained


def test_bring_back_shows_the_items_very_result_and_can_be_undone(user, trained, tmp_path):
    add(user, "error")
    user.press("Home")
    user.type("Learning rate", 0.5)
    go(user, 360)
    later = standing(user)
    save(user, tmp_path / "lab.nnstudio")
    reopen(user, tmp_path / "lab.nnstudio")
    user.press("Ctrl+Shift+R")
    user.click("Bring back its settings", shown(user, ReviewDialog))
    assert standing(user) == trained
    user.press("Ctrl+Z")
    assert standing(user) == later


def test_an_example_that_is_chosen_again_starts_again(user):
    user.click("Learning")
    user.choose("Example", "XOR, paralysed")
    go(user, 120)
    user.type("Gain", 0.05)
    run_to_the_end(user)
    user.choose("Example", "XOR, paralysed")
    assert standing(user)[0] == 0
    assert np.array_equal(user.frame.weights, xor_recipe(2, 20).start)


def test_the_dice_draw_other_weights_than_the_typed_ones(user, trained):
    user.click("New seed")
    assert standing(user)[0] == 0
    assert not np.allclose(user.frame.weights, xor_recipe().start)


@pytest.mark.parametrize(("setting", "choice"), [("Biases", "Off"), ("Hidden", "Tanh")])
def test_another_structure_starts_afresh(user, trained, setting, choice):
    user.choose(setting, choice)
    assert standing(user)[:3] == (0, (0, 0), ())
    user.choose(setting, {"Biases": "Trained", "Hidden": "Logistic"}[setting])
    assert standing(user)[:3] == (0, (0, 0), ())


def test_a_lessons_scene_keeps_its_run(user, trained, tmp_path):
    user.menu("lessons", "Write a lesson")
    user.click("Save for students…")
    pick(user, tmp_path / "lesson.nnstudio")
    user.click("Close the editor")
    reopen(user, tmp_path / "lesson.nnstudio")
    assert standing(user) == trained and not user.window.isWindowModified()


@pytest.mark.parametrize(
    ("chosen", "gain"), [("The scene in the window", 0.5), ("The earlier scene", 1.2)]
)
def test_leaving_a_step_asks_about_a_changed_scene(user, chosen, gain):
    user.menu("lessons", "Write a lesson")
    user.type("Gain", 0.5)
    user.click("Add a step")
    assert "differs from the scene of step 1" in answer(user, chosen)
    assert [step.scene.setup.network.gain for step in user.project.lesson.steps] == [gain, 0.5]
    user.click("Add a step")
    assert not shown(user, QMessageBox) and len(user.project.lesson.steps) == 3


def test_following_a_lesson_that_trains_leaves_nothing_to_save(user):
    user.window.feature(Lessons).open("xor")
    for _ in range(4):
        user.settle()
        go(user, 240)
        assert not user.window.isWindowModified()
        user.press("PgDown")


def abandon(user):
    """The recovery files, as a killed process leaves them."""
    user.window.feature(FileMenu).autosave.write_now()
    files = {
        path: path.read_bytes() for path in recovery_folder().iterdir() if path.suffix != ".lock"
    }
    user.open(nn.Project())
    for path, content in files.items():
        path.write_bytes(content)
    return next(path for path in files if path.suffix == ".nnstudio")


def restore(user):
    session.offer_recovery(user.window)
    user.click("Restore", shown(user))


@pytest.mark.parametrize("lock", [b"", b"1\nnnstudio\nanother-computer\nits-id\nits-boot\n"])
def test_recovery_brings_back_the_run_whatever_lock_is_left(user, trained, lock):
    left = abandon(user).with_suffix(".lock")
    left.write_bytes(lock)
    os.utime(left, (left.stat().st_mtime - 1,) * 2)
    restore(user)
    assert standing(user) == trained and user.window.isWindowModified()
    assert not Copy.abandoned()


@pytest.mark.parametrize("recovered", [False, True])
@pytest.mark.parametrize("replaced", [False, True])
def test_save_judges_the_file_by_its_content(user, tmp_path, recovered, replaced):
    path = tmp_path / "lab.nnstudio"
    save(user, path)
    user.type("Seed", 1)
    if recovered:
        abandon(user)
    if replaced:
        nn.save(nn.Project(seed=2), path)
    os.utime(path, (10**9 if replaced else 4 * 10**9,) * 2)
    if recovered:
        restore(user)
    user.press("Ctrl+S")
    user.settle()
    assert nn.load(path).seed == (2 if replaced else 1)
    if replaced:
        assert "has changed" in answer(user, "Replace")
        assert nn.load(path).seed == 1
