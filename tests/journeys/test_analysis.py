import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import nnstudio as nn
from nnstudio.content.learning_projects import READY
from nnstudio.families.recurrent.ui.analysis.views import DYNAMICS_VIEWS
from tests import projects

THREE = nn.Network([[0, -1, -3], [-1, 0, 2], [-3, 2, 0]])
GRADED = nn.Network([[0, 1], [1, 0]], activation="arctan", gain=1.4)
NOISY = nn.Network([[0, 1, -0.5], [1, 0, 0.5], [-0.5, 0.5, 0]], [0.2, 0, -0.1], "stochastic")


def project_of(network, start, dynamics):
    return nn.Project(nn.RecurrentSetup(network, np.array(start), dynamics))


def opened(user, key, project=None, **options):
    """With these options from the first, so that no time goes on the usual picture."""
    project = project or user.project
    user.studio.document.open(
        project.replace(layout=project.layout.replace(options={key: options}))
    )
    view = user.view(key)
    user.settle()
    return view


def paused(user):
    user.studio.playback.pause()
    user.settle()


def click_row(user, view, row):
    user.click_at(view.grid, view.grid.visualRect(view.grid.model().index(row, 0)).center())
    user.settle()


def test_clicking_through_from_the_map_to_the_live_run(user):
    view = opened(user, "regime-map", cells=24)
    chart = view.result
    for regime in ("chaotic", "periodic"):
        row, column = np.argwhere((chart.regime == regime) & (np.abs(chart.lyapunov) > 0.1))[3]
        user.click_plot(view.plot, chart.x.values[column], chart.y.values[row])
        user.wait(lambda: user.studio.playback.running and user.studio.playback.current)
        paused(user)
        assert user.project.recurrent.network == chart.network_at(row, column)
        assert user.frame.limit.regime == regime
        assert view.result is chart  # the click moved the marker, and nothing was computed again
        assert view.marker[0].points.tolist() == [[chart.x.values[column], chart.y.values[row]]]
    assert len(view.table().rows) == 24 * 24
    user.press("Ctrl+Z")
    user.press("Ctrl+Z")
    assert user.project.recurrent == projects.four_regimes().recurrent


def test_stopping_a_map_keeps_its_coarse_picture(user):
    view = opened(user, "regime-map", cells=4)
    user.type("Cells", 512, view)
    user.wait(lambda: view.result is not None and len(view.result.x) == 512)
    assert view.progress.isVisible()
    user.click("Stop", view)
    stopped = view.result
    QTest.qWait(60)
    assert not view.busy
    assert view.result is stopped
    assert stopped.progress < 1
    assert view.caption.text().startswith("Stopped before the end.")
    user.click("Compute again", view)
    assert view.busy


def test_an_edit_during_a_computation_drops_the_old_networks_result(user):
    view = opened(user, "regime-map", cells=4)
    user.type("Cells", 400, view)
    user.wait(lambda: view.result is not None and view.busy)
    user.choose("Activation", "Logistic")
    arrived = []
    view.task.progressed.connect(arrived.append)
    user.wait(lambda: arrived)
    user.type("Cells", 8, view)
    assert view.table() is None
    user.settle()
    assert {chart.networks.network.activation for chart in [*arrived, view.result]} == {"logistic"}


def test_a_view_that_was_hidden_during_an_edit_does_not_show_the_old_result(user):
    view = opened(user, "attractors", project_of(THREE, [1, 1, 1], nn.Synchronous()))
    user.view("states")
    user.choose("On a tie", "Take the higher state")
    view.task.start = lambda work: None  # holds the new result back
    view.window().page.show_view("attractors")
    assert view.grid.model().rowCount() == 0


def test_the_maps_axes_follow_the_locks(user):
    view = opened(user, "regime-map", cells=6)
    user.choose("Vertical", "Weight", view)
    user.type("Vertical: j", 3, view)
    user.choose("Colour", "Exponent", view)
    user.settle()
    user.click_plot(view.plot, 1, 4)
    paused(user)
    weights = user.project.recurrent.network.weights
    assert weights[0, 2] == weights[2, 0] == view.result.y.values[5]
    assert "Largest" in view.legend.text()
    user.type("Vertical: j", 1, view)
    assert "Turn off “No self-links”" in view.reason.text()
    user.choose("Vertical", "Gain", view)
    assert "same parameter" in view.reason.text()


def test_the_bifurcation_diagram_zooms_and_loads_a_gain(user):
    view = opened(user, "bifurcation")
    assert {"stationary", "periodic", "quasi-periodic", "chaotic"} <= set(view.result.regime)
    place = QPointF(view.plot.mapFromScene(view.plot.box.mapViewToScene(QPointF(0.9, 0))))
    keys = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase
    wheel = QWheelEvent(
        place, QPointF(view.plot.mapToGlobal(place)), QPoint(), QPoint(0, 600), *keys, False
    )
    QApplication.sendEvent(view.plot.viewport(), wheel)
    user.settle()
    values = view.result.axis.values
    assert 0.6 < values[0] < 0.9 < values[-1] < 1.3
    user.click_plot(view.plot, 0.9, 0)
    paused(user)
    assert user.project.recurrent.network.gain == pytest.approx(0.9, abs=0.005)
    assert user.frame.limit.period == 6
    user.click("Whole range", view)
    user.settle()
    assert view.result.axis.values[-1] == pytest.approx(2, abs=0.01)


def test_the_state_space_in_its_three_views(user):
    view = opened(user, "attractors", project_of(THREE, [1, 1, 1], nn.Synchronous()))
    assert [list(row[1:4]) for row in view.table().rows] == [
        ["Period 2", "−+− → +−+", 4],
        ["Stationary", "−++", 2],
        ["Stationary", "+−−", 2],
    ]
    click_row(user, view, 1)
    assert user.frame.state.tolist() == [-1, 1, 1]

    view = user.view("transitions")
    user.settle()
    assert view.table().rows[7] == ["+++", -4, 1, -1, "−+−", 2, "#1 Period 2"]
    click_row(user, view, 2)
    assert user.frame.state.tolist() == [-1, 1, -1]
    assert view.grid.contents.marked == 2

    view = user.view("state-graph")
    user.settle()
    user.click_plot(view.plot, *view.places[6])
    user.settle()
    assert user.frame.state.tolist() == [1, 1, -1]


def test_too_many_states_are_refused_with_the_limit(user):
    view = opened(user, "transitions", projects.recall())
    assert view.refusal.isVisible()
    assert "at most 10 neurons" in view.refusal.text()
    assert view.table() is None


def test_raising_the_gain_splits_the_phase_planes_attractor(user):
    project = project_of(GRADED.replace(gain=0.8), [0.5, -0.3], nn.ContinuousTime())
    view = opened(user, "phase-plane", project)
    assert [row[0] for row in view.table().rows] == ["Stable node"]
    user.type("Gain", 1.4)
    user.settle()
    assert [row[0] for row in view.table().rows] == ["Stable node", "Saddle", "Stable node"]
    plane = view.result
    user.click_plot(view.plot, -0.9, 0.4)
    paused(user)
    assert user.project.recurrent.start == pytest.approx([-0.9, 0.4], abs=0.02)
    assert user.frame.limit.state == pytest.approx([-0.572873] * 2, abs=1e-5)
    assert view.result is plane


def test_a_larger_networks_plane_names_its_slice(user):
    view = opened(user, "phase-plane", up=3)
    assert "x₂ = −0.3, x₄ = 0.2" in view.caption.text()


def test_comparing_dynamics_and_taking_one(user):
    view = opened(user, "compare", project_of(THREE, [1, 1, 1], nn.Sequential()))
    assert [column.verdict.text() for column in view.columns[::2]] == ["Period 2", "Stationary"]
    assert view.columns[0].cycling.text() == "Cycling neurons: 1, 2, 3."
    user.click_plot(view.columns[0].states, 2, 2)
    paused(user)
    assert user.project.recurrent.dynamics == nn.Synchronous()


def test_the_spectrum_and_the_twins_follow_the_gain(user):
    user.type("Gain", 0.9)
    spectrum = user.view("spectrum")
    user.settle()
    assert spectrum.result.peak * 6 == pytest.approx(round(spectrum.result.peak * 6), abs=0.01)
    twins = user.view("twins")
    user.type("Gain", 1.2)
    user.settle()
    assert twins.table().rows[:, 3].max() > 1
    assert "slope +0." in twins.caption.text()


def test_the_histogram_counts_the_live_run(user):
    view = opened(user, "histogram", project_of(NOISY, [1, 1, 1], nn.Sequential()))
    user.studio.playback.step(150)
    user.settle()
    trace = user.frame.trace
    visits = np.bincount((trace.states[trace.whole][1:] > 0) @ [4, 2, 1], minlength=8)
    assert [row[1] for row in view.table().rows] == pytest.approx(visits / 50)
    user.type("Sweeps", 200_000, view)
    user.settle()
    _, visited, gibbs, peretto = zip(*view.table().rows, strict=True)
    assert visited == pytest.approx(gibbs, abs=0.01)
    assert peretto[2] == pytest.approx(0.26278, abs=1e-5)
    user.click_plot(view.plot, 1, 0.1)
    assert user.project.recurrent.start.tolist() == [-1, -1, 1]


def test_recall_against_typed_noise_and_the_correlations(user):
    view = opened(user, "experiments", projects.recall(), repeats=3)
    user.type("Values", "0,1; 1/2", view)
    user.settle()
    (low, easy, *_), (high, hard, *_) = view.table().rows
    assert (low, high) == (0.1, 0.5)
    assert easy > 0.8 > hard
    user.type("Values", "0.1 many", view)
    assert "many" in user.notice
    user.click_plot(view.plot, low, easy)
    paused(user)
    setup = user.project.recurrent
    damage = min(np.mean(setup.start != pattern.pixels) for pattern in setup.memory.stored)
    assert damage == pytest.approx(0.1, abs=0.01)

    view = user.view("correlations")
    user.settle()
    first, second = setup.memory.stored[:2]
    assert view.table().rows[0][:3] == [first.name, 1, np.mean(first.pixels * second.pixels)]


@pytest.mark.parametrize(("kind", "value"), [("capacity", 9), ("block-size", 12)])
def test_a_point_of_a_random_experiment_becomes_the_live_network(user, kind, value):
    view = opened(user, "experiments", kind=kind, neurons=24, repeats=2, values=[2, value])
    outcome = view.result
    user.click_plot(view.plot, value, outcome.mean[0, 1])
    paused(user)
    setup = user.project.recurrent
    assert setup.network.size == 24
    assert len(setup.memory.stored if kind == "capacity" else setup.dynamics.blocks[0]) == value
    assert setup.network.weights.any()
    assert view.result is outcome


def test_xor_at_three_rates_with_twenty_seeds(user):
    view = opened(user, "training-experiments", READY["xor"].project(), values=[1], repeats=1)
    user.type("Values", "0.02 3 300", view)
    user.type("Seeds", 20, view)
    user.settle()
    outcome = view.result
    slow, good, wild = (row[1] for row in view.table().rows)
    assert slow == wild == 0 < good
    user.click_plot(view.plot, np.log10(3), good)
    paused(user)
    assert user.project.learning.trainer.rate == 3
    assert view.result is outcome


def test_experiments_give_up_the_choices_that_do_not_suit_another_task(user):
    view = opened(user, "training-experiments", READY["xor"].project(), values=[1], repeats=1)
    user.choose("Measure", "Share of right answers", view)
    user.choose("Example", READY["sunspots"].label.translated())
    user.view("training-experiments")
    user.settle()
    assert view.options.kind == "delays" and view.result.values.tolist() == [1, 2, 3, 4, 6, 9, 12]
    kinds = user.control("Vary", within=view).model()
    assert [kinds.item(k).isEnabled() for k in range(3)] == [True, False, True]
    user.choose("Vary", "Learning rate", view)
    user.settle()
    assert (view.options.kind, view.options.measure) == ("rate", "error") and view.result


@pytest.mark.parametrize(
    ("project", "drawing"),
    [
        (
            project_of(nn.Network([[0]]), [1], nn.Sequential("random")),
            "filmstrip compare attractors transitions state-graph spectrum twins experiments",
        ),
        (
            project_of(nn.Network(np.zeros((2, 2)), activation="sin"), [0, 0], nn.ContinuousTime()),
            "phase-plane bifurcation regime-map spectrum twins experiments",
        ),
        (
            project_of(THREE.replace(activation="levels"), [0, 0, 1], nn.Parallel(share=0.6)),
            "filmstrip compare attractors transitions state-graph bifurcation regime-map spectrum "
            "twins experiments",
        ),
    ],
    ids=["one neuron", "no links", "levels"],
)
def test_these_views_draw_and_the_others_say_why_not(user, project, drawing):
    user.open(project)
    user.studio.arrange(options={"regime-map": {"cells": 4}})
    assert " ".join(user.views_that_draw(DYNAMICS_VIEWS)) == drawing


def test_a_view_opens_on_what_suits_the_project(user):
    user.open(project_of(THREE, [1, 1, 1], nn.Synchronous()))
    view = user.view("bifurcation")
    user.settle()
    assert view.table().headers[0] == "Weight w₁₂ = w₂₁"
    user.open(READY["sunspots"].project())
    assert user.view("training-experiments").options.kind == "delays"
