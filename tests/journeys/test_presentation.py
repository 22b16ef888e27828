"""Presenting, and predicting."""

import gettext
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtWidgets import QApplication

from nnstudio.core.messages import use_catalogue
from nnstudio.project.file import SUFFIX, load, save
from nnstudio.project.project import Project
from nnstudio.teaching.gallery import LESSONS
from nnstudio.teaching.variants import Variants, variants
from nnstudio.ui.lessons.feature import Lessons
from nnstudio.ui.theme import apply_theme, theme


def present(user):
    user.press("F5")
    user.wait(user.window.isFullScreen)
    user.settle()


def project_on_a_small_screen(user):
    """As F5 does at 1366 x 768, whatever screen the tests have."""
    present(user)
    apply_theme(replace(theme(), scale=1.5))
    user.window.showNormal()
    user.window.rebuild()
    user.window.resize(1366, 768)
    user.settle()


class Longer(gettext.NullTranslations):
    def gettext(self, message):
        return message + (" word" * len(message))[: len(message) // 3].rstrip()


def on_show(user):
    QApplication.processEvents()
    return [pane.front.key for pane in user.window.page.panes.values() if pane.isVisible()]


def test_f5_enlarges_everything_and_a_digit_one_view(user):
    user.press("Right")
    present(user)
    assert theme().scale >= 1.2 and not user.window.menuBar().isVisible()
    assert user.studio.snapshot.position == 1
    four = on_show(user)
    user.press("2")
    assert on_show(user) == ["matrix"] and not user.window.page.settings.isVisible()
    user.press("2")
    assert len(on_show(user)) == len(four) == 4
    user.press("F6")
    assert len(on_show(user)) == 1
    user.press("Esc")
    assert len(on_show(user)) == 4 and user.window.isFullScreen()

    user.type("Gain", "2")
    assert user.project.recurrent.network.gain == 2 and len(on_show(user)) == 4
    user.press("F9")
    assert not user.window.page.settings.isVisible()
    user.press("Esc")
    user.wait(lambda: not user.window.isFullScreen())
    assert theme().scale == 1 and user.window.menuBar().isVisible()
    user.wait(user.window.page.settings.isVisible)


def test_a_clicker_runs_a_lesson_or_a_bare_network(user):
    user.open(LESSONS["two-cycles"].project())
    present(user)
    user.press("PgDown")
    user.wait(lambda: user.studio.playback.running and "Periodic" in user.verdict)
    user.press("PgDown")
    user.settle()
    assert user.project.layout.step == 1 and "hidden" in user.verdict
    user.press("PgUp")
    assert user.project.layout.step == 0

    user.open(Project())
    for key in ("PgDown", "PgDown", "PgUp"):
        user.press(key)
    user.settle()
    assert user.studio.snapshot.position == 1


@pytest.mark.parametrize("projected", [False, True])
def test_every_step_fits_its_panel_in_a_language_a_third_longer(user, projected):
    use_catalogue(Longer())
    try:
        projects = [lesson.project() for lesson in LESSONS.values()]
    finally:
        use_catalogue(gettext.NullTranslations())
    if projected:
        project_on_a_small_screen(user)
    lessons, cramped = user.window.feature(Lessons), []
    for project in projects:
        user.studio.document.open(project)
        for index, step in enumerate(project.lesson.steps):
            lessons.go_to(index)
            if step.asks:
                lessons.forward()
            user.studio.playback.pause()
            QApplication.processEvents()
            QApplication.processEvents()
            assert user.window.size().toTuple() == (1366, 768)
            assert " word" in lessons.panel.text.toPlainText()
            if lessons.panel.text.verticalScrollBar().maximum():
                cramped.append((project.lesson.built_in, index + 1))
    assert not cramped


@pytest.mark.parametrize(
    ("key", "index", "wanted"),
    [
        ("two-cycles", 1, "b·x = 4"),
        ("settling", 0, "b·x = −6"),
        ("ties", 0, "a tie"),
        ("stochastic", 0, "0.7311"),
        ("widrow-hoff", 0, "−0.4"),
    ],
)
def test_explain_shows_what_a_step_asks_for_without_scrolling(user, key, index, wanted):
    user.open(LESSONS[key].project())
    project_on_a_small_screen(user)
    user.window.feature(Lessons).go_to(index)
    user.press("PgDown")
    user.settle()
    explain = user.view("worked-step" if key == "widrow-hoff" else "explain").text
    user.wait(lambda: not explain.verticalScrollBar().maximum())  # its pane grows after a delay
    assert wanted in explain.toPlainText()


def test_the_pair_energy_is_drawn_from_the_first_tick(user):
    user.open(LESSONS["two-cycles"].project())
    project_on_a_small_screen(user)
    user.window.feature(Lessons).go_to(1)
    user.press("PgDown")
    user.settle()
    times, energies = user.view("energy").curves[1].getData()
    assert np.ptp(times) > 0 and set(energies) == {-6}


def test_predict_first_holds_back_each_step_and_the_verdict(user):
    user.open(Project())
    user.click("Predict first")
    assert "at rest" not in user.verdict.lower() and user.frame.limit is None
    for neuron in (1, 2):
        user.press("Right")
        user.settle()
        assert f"Neuron {neuron} updates" in user.verdict
        assert user.studio.snapshot.position == neuron - 1
    assert user.view("states").grid.values.tolist() == [1, 1, -1]
    user.click("Reveal")
    user.settle()
    assert user.view("states").grid.values.tolist() == [1, -1, -1]
    assert "at rest" not in user.verdict.lower()
    user.press("F8")
    assert "at rest" in user.verdict.lower()

    user.type("Seed", "5")
    user.click("Run")
    user.settle()
    assert "hidden" in user.verdict
    user.press("PgDown")
    assert "hidden" not in user.verdict

    user.choose("Updating", "Synchronous")
    user.settle()
    assert "hidden" in user.verdict
    user.click("Predict first")
    assert "at rest" in user.verdict.lower()


def test_predict_first_holds_back_a_phase_of_training(user):
    user.open(Project(workspace="learning"))
    user.press("F7")
    user.press("PgDown")
    user.settle()
    assert user.frame.step is None and "next step is hidden" in user.verdict
    user.press("PgDown")
    assert user.frame.step.phase == 1


def test_an_edit_that_arrives_while_the_window_goes_full_screen_is_harmless(user, monkeypatch):
    def edit():
        user.studio.arrange(speed=7)

    monkeypatch.setattr(user.window, "showFullScreen", edit)
    user.press("F5")
    user.wait(lambda: not user.window.menuBar().isVisible())
    assert user.window.transport.speed_text.text() == "7 ticks/s"


def test_a_students_file_opens_with_the_verdict_hidden(user, tmp_path):
    path = tmp_path / f"variant{SUFFIX}"
    save(next(variants(Project(), Variants())), path)
    user.open(load(path))
    assert "hidden" in user.verdict and user.frame.limit is None
    attractors = user.window.page.show_view("attractors")
    user.settle()
    assert not attractors.isVisible()
    user.click("Reveal")
    user.wait(lambda: "at rest" in user.verdict.lower() and attractors.isVisible())

    user.open(Project())
    user.wait(lambda: "at rest" in user.verdict.lower())
    user.press("F7")
    assert user.project.layout.predict_first and not user.studio.document.modified


def test_the_plots_of_ones_own_project_keep_their_height_under_f5(user):
    project_on_a_small_screen(user)
    for key in ("portrait", "traces"):
        user.wait(lambda key=key: user.view(key).plot.box.height() >= 180)
    user.menu("networks", "Multilayer")
    user.settle()
    error = user.view("error")
    user.wait(lambda: error.plot.box.height() >= 180)
    user.window.page.enlarge(error.place)
    assert user.control("Pin this run").isVisible()
