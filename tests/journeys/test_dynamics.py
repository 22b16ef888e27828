import subprocess
import sys

import numpy as np
import pytest
from PySide6.QtCore import QPointF, QSize, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QLineEdit, QSlider

import nnstudio as nn
from nnstudio.ui.files.file_menu import FileMenu
from nnstudio.ui.letters import letter_pixels
from tests import projects


def run_to_rest(user):
    user.studio.arrange(speed=None)
    user.press("Space")
    user.wait(lambda: user.studio.snapshot.ending)
    user.press("Space")
    user.settle()


def test_dragging_the_gain_gives_four_verdicts_with_their_portraits(user):
    assert "NN Studio" in user.window.windowTitle()
    user.press("Space")
    portrait = user.view("portrait")
    for gain, verdict, distinct_points in [
        (0.3, ("Will settle", "Stationary"), range(1, 2)),
        (0.5, ("Will be quasi-periodic", "Quasi-periodic"), range(1000, 9999)),
        (
            0.9,
            ("Will cycle. Forecast: The period is 6 sweeps", "Periodic. The period is 6 sweeps"),
            range(6, 7),
        ),
        (1.2, ("Will be chaotic", "Chaotic"), range(1000, 9999)),
    ]:
        user.slide("Gain", gain)
        user.wait(lambda: user.studio.playback.current and user.frame.limit)
        assert user.project.recurrent.network.gain == gain
        assert user.verdict.startswith(verdict)
        assert len(np.unique(portrait.limit_dots.points, axis=0)) in distinct_points
        assert user.studio.playback.running
    assert "neurons 1 and 2 are linked and update together" in user.verdict


def test_a_noisy_letter_comes_back_as_the_energy_falls(user):
    patterns = user.view("patterns")
    user.type("Letters", "AŁЖTOS")
    user.settle()
    user.choose("Rule", "Projection")  # under Hebb's, such alike letters lose many a random cue
    user.settle()
    assert [p.name for p in user.project.recurrent.memory.patterns] == list("AŁЖTOS")
    assert patterns.status.text() == "All 6 stored patterns are stable."
    user.click_at(patterns.list, patterns.list.visualRect(patterns.list.model().index(2)).center())
    user.type("Pixels", "3")
    user.click("Add noise")
    user.settle()
    letter = user.project.recurrent.memory.patterns[2].pixels
    assert (user.view("states").grid.values != letter).sum() == 3

    run_to_rest(user)
    assert np.array_equal(user.view("states").grid.values, letter)
    assert "It is the stored pattern “Ж”" in user.verdict
    energy = np.array(user.view("energy").table().rows)[:, 1]
    assert energy[-1] < energy[0]
    assert (np.diff(energy) <= 1e-12).all()
    overlap = user.view("overlap").table()
    assert overlap.rows[-1][overlap.headers.index("Ж")] == 1


def test_when_hebb_loses_patterns_the_rule_that_keeps_them_is_offered(user):
    user.open(projects.recall())
    patterns = user.view("patterns")
    user.choose("Rule", "Hebb")
    user.type("Letters", "HBRPF")
    user.settle()
    assert patterns.status.text().startswith("The Hebb rule loses")
    user.click("Use projection")
    user.settle()
    assert patterns.status.text() == "All 11 stored patterns are stable."

    user.choose("Rule", "Widrow-Hoff")
    user.settle()
    errors = [error for _, error in user.view("storage-error").table().rows]
    assert errors[0] == 11 * 100 / 2
    assert errors[-1] < 1


def test_drawing_choosing_and_erasing_patterns(user):
    user.open(projects.recall())
    patterns = user.view("patterns")
    user.click("Draw")
    sketch = patterns.chosen.pad
    user.drag(sketch, sketch.cell_box(0).center(), sketch.cell_box(99).center())
    user.settle()
    assert np.array_equal(
        user.project.recurrent.memory.patterns[6].pixels, 2 * np.eye(10).ravel() - 1
    )
    user.click("Erase half")
    assert (user.project.recurrent.start > 0).sum() == 5

    cards = patterns.list
    user.click_at(cards, cards.visualRect(cards.model().index(0)).center())
    third = cards.visualRect(cards.model().index(2)).center()
    user.click_at(cards, third, Qt.KeyboardModifier.ShiftModifier)
    user.click("Store selected")
    user.click_at(cards, cards.tick_box(1).center())
    user.settle()
    expected = nn.store([letter.pixels for letter in projects.letters("AO")])
    assert user.project.recurrent.network.weights == pytest.approx(expected.weights)


def test_the_grid_refolds_pictures_without_changing_them(user):
    user.open(projects.recall())
    before, (rows, columns) = user.project.recurrent.memory, user.view("patterns").grid.sides
    rows.setFocus()
    QTest.keyClicks(rows, "20")
    columns.setFocus()
    user.keys(columns, "5")
    user.settle()
    assert user.project.recurrent.memory == before
    assert user.view("states").grid.columns == 5


def test_a_mixture_of_three_patterns_is_named_as_spurious(user):
    user.view("patterns")
    user.type("Letters", "TOX")
    user.choose("Rule", "Projection")
    user.settle()
    user.click("Mix")
    user.settle()
    assert "spurious state: the majority vote of three patterns" in user.verdict


def test_a_number_typed_without_enter_counts_when_a_button_is_pressed(user):
    for text, name in [("0,9", "Run"), ("0,5", "Learning")]:
        field = user.control("Gain", QLineEdit)
        field.setFocus()
        QTest.keyClicks(field, text)
        user.click(name)
        assert user.project.recurrent.network.gain == float(text.replace(",", "."))


def test_the_transport_steps_back_and_forth_and_explains_each_tick(user):
    user.open(projects.by_hand())
    user.type("Seed", "3")
    user.press("Right")
    user.press("Right")
    user.settle()
    assert "u2 = −1·1 + 2·(−1) = −3" in user.view("explain").text.toPlainText()
    assert user.frame.state.tolist() == [1, -1, -1]
    user.press("Left")
    user.settle()
    assert user.frame.state.tolist() == [1, 1, -1]
    user.press("Shift+Right")
    user.settle()
    assert user.window.transport.clock.text() == "sweep 1"
    timeline = user.window.transport.timeline
    user.click_at(timeline, QPointF(timeline.width() / 3, timeline.height() / 2))
    user.settle()
    assert user.studio.snapshot.position == 1
    user.press("Home")
    user.settle()
    assert user.studio.snapshot.position == 0


def test_the_graph_is_edited_with_the_mouse_and_every_gesture_is_undone(user):
    user.open(projects.two_cycle())
    graph, versions = user.view("graph").graph, [user.project.recurrent]

    def edited():
        user.settle()
        versions.append(user.project.recurrent)
        assert versions[-1] != versions[-2]
        return versions[-1]

    QTest.mouseDClick(
        graph, Qt.MouseButton.LeftButton, pos=QPointF(graph.width() / 2, 30).toPoint()
    )
    assert edited().network.size == 3
    user.drag(graph, graph.centre_of(2) + QPointF(graph.radius + 3, 0), graph.centre_of(0))
    assert edited().network.weights[2].tolist() == [1, 0, 0]
    user.drag(graph, graph.centre_of((0, 2)), graph.centre_of((0, 2)) - QPointF(0, 25))
    assert edited().network.weights[:, 2].tolist() == [1.5, 0, 0]
    user.click_at(graph, graph.centre_of((0, 1)))
    user.keys(graph.findChild(QLineEdit), "-0,25")
    assert edited().network.weights[1, 0] == -0.25
    user.click_at(graph, graph.centre_of(1))
    assert edited().start.tolist() == [1, 1, 1]
    user.drag(graph, graph.centre_of(1), graph.centre_of(1) + QPointF(0, 40))
    assert edited().positions[1, 1] > versions[-2].positions[1, 1]
    QTest.mouseMove(graph, graph.centre_of(0).toPoint())
    QTest.keyClick(graph, Qt.Key.Key_Delete)
    assert edited().network.size == 2

    for version in versions[-2::-1]:
        user.press("Ctrl+Z")
        assert user.project.recurrent == version
    assert not user.window.isWindowModified()
    for version in versions[1:]:
        user.press("Ctrl+Y")
        assert user.project.recurrent == version


def type_cell(user, table, row, column, text):
    user.click_at(table, table.visualRect(table.model().index(row, column)).center())
    QTest.keyClick(table, Qt.Key.Key_Return)
    user.keys(table.indexWidget(table.currentIndex()), text)
    user.settle()


def test_the_matrix_keeps_its_locks_until_they_are_lifted(user):
    QApplication.clipboard().setText("[0 1; 1 0]")
    table = user.view("matrix").cells
    user.click("Paste")
    type_cell(user, table, 0, 1, "1/4")
    type_cell(user, table, 1, 2, "0,5")
    assert user.project.recurrent.network.weights.tolist() == [[0, 0.25], [0.25, 0]]
    assert user.project.recurrent.network.bias.tolist() == [0, 0.5]
    type_cell(user, table, 0, 1, "two")
    assert "two" in user.notice

    user.click("Symmetric")
    user.click("No self-links")
    type_cell(user, table, 1, 0, "-1")
    type_cell(user, table, 0, 0, "2")
    user.click("Copy")
    assert QApplication.clipboard().text().split() == ["2", "0.25", "-1", "0"]
    assert "not symmetric" in user.verdict
    assert "Only symmetric weights have an energy" in user.view("energy").reason.text()


def test_filling_a_large_lattice_and_editing_it_while_it_runs(user):
    table = user.view("matrix").cells
    user.choose("Activation", "Stochastic")
    user.click("Fill…")
    dialog = QApplication.activeModalWidget()
    user.choose("Links", "Square lattice", dialog)
    user.type("Neurons", "900", dialog)
    user.wait(lambda: user.project.recurrent.network.size == 900)
    user.settle()
    type_cell(user, table, 0, 2, "7")
    user.window.centralWidget().setFocus()
    user.press("Space")
    user.wait(lambda: user.studio.snapshot.position > 0)
    assert user.frame.weights[2, [0, 1, 3, 4, 32]].tolist() == [7, 1, 1, 0, 1]


def test_painting_the_schedule_and_choosing_each_dynamics(user):
    grid = user.view("schedule").grid
    user.drag(grid, grid.cell_box(1 * 3 + 2).center(), grid.cell_box(2 * 3 + 2).center())
    assert user.project.recurrent.dynamics == nn.Parallel([[0, 1], [2, 3], [1, 2]])
    user.type("Block size", "1")
    user.settle()
    assert "no linked neurons updating together" in user.verdict
    user.choose("Groups", "Random share")
    assert user.project.recurrent.dynamics == nn.Parallel(share=0.5)
    user.choose("Updating", "Sequential")
    user.choose("Order", "Greedy")
    assert user.project.recurrent.dynamics == nn.Sequential("greedy")
    user.choose("Updating", "Continuous time")
    user.settle()
    assert user.verdict.startswith("Will settle") and "Lyapunov" not in user.verdict
    assert "Lyapunov exponent" in user.window.verdict.evidence.toolTip()
    assert "du1/dt" in user.view("explain").text.toPlainText()


def test_a_click_in_the_portrait_starts_a_trajectory_there(user):
    user.open(projects.two_attractors())
    portrait = user.view("portrait")
    user.studio.arrange(speed=None)
    user.click_plot(portrait.plot, -0.5, -0.2)
    user.wait(lambda: user.studio.playback.current and user.studio.snapshot.ending)
    assert user.project.recurrent.start == pytest.approx([-0.5, -0.2], abs=0.02)
    assert user.frame.state == pytest.approx([-0.572873] * 2, abs=1e-3)


def test_principal_components_spread_the_limit_set_most(user):
    portrait = user.view("portrait")
    user.choose("Axes", "Principal")
    user.settle()
    variances = np.linalg.eigvalsh(np.cov(user.frame.limit.orbit.T))[:1:-1]
    assert portrait.limit_dots.points.var(axis=0, ddof=1).sum() == pytest.approx(
        variances.sum(), rel=1e-3
    )


def test_a_refused_number_is_explained_beside_its_field(user):
    user.type("Gain", "-1")
    assert user.notice == "Gain must be above zero."
    assert user.control("Gain", QLineEdit).text() == "1.2"
    assert not user.window.isWindowModified()


def test_a_saved_project_brings_back_the_same_run(user, tmp_path):
    user.choose("Activation", "Stochastic")
    user.type("Seed", "41")
    user.studio.playback.seek(500)
    user.settle()
    trace, path = user.frame.trace.states, tmp_path / "run.nnstudio"
    user.studio.document.path = path
    user.press("Ctrl+S")
    user.wait(lambda: not user.window.isWindowModified())

    user.open(projects.by_hand())
    user.window.feature(FileMenu).open(path)
    user.wait(lambda: user.project.seed == 41)
    user.studio.playback.seek(500)
    user.settle()
    assert np.array_equal(user.frame.trace.states, trace)


def test_the_dark_theme_keeps_the_project_and_the_run(user):
    user.press("Right")
    user.menu("view", "Dark theme")
    user.wait(lambda: user.window.palette().window().color().lightness() < 60)
    user.settle()
    assert user.window.transport.clock.text() == "sweep 1, tick 1"


def test_every_control_has_a_name_and_a_tooltip(user):
    for workspace in user.window.transport.switches.values():
        workspace.click()
        for kind in user.window.page.workspace.views:
            user.window.page.show_view(kind.key)
    controls = [
        control
        for kind in (QAbstractButton, QComboBox, QLineEdit, QSlider)
        for control in user.window.centralWidget().findChildren(kind)
        if not control.objectName()  # Qt names its own parts
    ]
    assert len(controls) > 50
    assert [c.parent() for c in controls if not (c.accessibleName() and c.toolTip())] == []


def test_quitting_during_a_run_exits_with_status_0(home):
    script = """
import sys
from PySide6.QtCore import QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from nnstudio.content.examples import four_regimes
from nnstudio.ui.application import launch

def act(window):
    if window.studio.project.lesson:
        window.studio.document.open(four_regimes())  # which never rests
    if not (window.isActiveWindow() and window.studio.snapshot):
        return
    if not window.studio.playback.running:
        window.studio.arrange(speed=None)
        window.studio.playback.run()
    elif window.studio.snapshot.position > 10_000:
        print("quitting")
        QTest.keySequence(window, QKeySequence("Ctrl+Q"))

sys.exit(launch(shown=lambda w: QTimer(w, interval=50, timeout=lambda: act(w)).start()))
"""
    ended = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, timeout=200
    )
    assert (ended.returncode, ended.stdout) == (0, "quitting\n"), ended.stderr


def test_an_edit_that_changes_nothing_leaves_nothing_to_undo_or_save(user):
    user.open(nn.Project())
    user.view("graph")
    user.click("Arrange")
    history = user.window.studio.document.history
    arranged = history.present
    user.click("Arrange")
    assert history.undo_label and history.present is arranged


def test_a_view_is_never_given_the_other_workspaces_run(user):
    user.settle()
    user.click("Learning")
    user.settle()
    user.click("Dynamics")
    user.click("Learning")  # before the Dynamics run has sent a snapshot
    user.click("Dynamics")
    user.settle()
    assert user.verdict.startswith("Will be chaotic. Forecast: ")


def test_chaos_is_a_forecast_until_the_run_has_shown_it(user):
    user.wait(lambda: user.verdict.startswith("Will be chaotic. Forecast: "))
    user.studio.arrange(speed=None)
    user.press("Space")
    user.wait(lambda: user.verdict.startswith("Chaotic. The largest"))
    assert user.studio.snapshot.position >= 600


def test_explain_does_not_repeat_a_sum_without_terms(user):
    user.menu("file", "New")
    user.settle()
    user.press("Right")
    user.settle()
    assert "u1 = 0\n" in user.view("explain").text.toPlainText()


def test_typed_digits_on_the_textbooks_grid_have_strokes_of_one_pixel():
    rows = [
        "".join(".#"[int(ink)] for ink in row) for row in letter_pixels("4", 7, 5).reshape(7, 5)
    ]
    assert rows == ["...#.", "..##.", ".#.#.", "#..#.", "#####", "...#.", "...#."]


def test_a_raster_is_printed_without_jpeg_blotches(user):
    compare = user.view("compare")
    user.settle()
    drawing = compare.report_content(QSize(600, 320))[0].pdf.tobytes()
    assert b"/Image" in drawing and b"/DCTDecode" not in drawing
