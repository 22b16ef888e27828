"""The room in the window goes to what is needed, and nothing covers it."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QRect
from PySide6.QtWidgets import QAbstractButton, QComboBox, QLineEdit

from nnstudio.content.learning_projects import READY
from nnstudio.project.layout import Layout
from nnstudio.ui.view import Place, View
from nnstudio.ui.widgets.notice import notice_of
from tests.projects import two_attractors


def settings_on_show(user):
    column = user.window.page.settings
    controls = [*column.findChildren(QLineEdit), *column.findChildren(QComboBox)]
    return {control.accessibleName() for control in controls if control.isVisible()}


def test_rare_settings_unfold_and_fold_again(user):
    user.open(READY["iris"].project())
    few = settings_on_show(user)
    assert {"Method", "Data", "Learning rate", "Hidden size"} <= few
    assert not user.window.page.settings.verticalScrollBar().maximum()
    assert len(few - {"Example", "Method", "Data"}) <= 6
    user.click("Training: more settings")
    assert settings_on_show(user) - few == {"Batch", "Loss", "Decay"}
    user.type("Batch", "8")
    assert user.project.learning.trainer.batch == 8
    assert settings_on_show(user) - few == {"Batch", "Batch update", "Loss", "Decay"}
    user.click("Training: more settings")
    assert settings_on_show(user) == few


def test_a_notice_covers_no_control_no_view_and_no_verdict(user):
    user.type("Gain", "-1")
    user.settle()
    window, notice = user.window, notice_of(user.window)
    assert "above zero" in user.notice

    def area(widget):
        return QRect(widget.mapTo(window, QPoint()), widget.size())

    for kind in (QAbstractButton, QLineEdit, QComboBox, View):
        for widget in filter(kind.isVisible, window.findChildren(kind)):
            assert not area(widget).intersects(area(notice)), widget.accessibleName()
    assert window.rect().contains(area(notice))
    for words in (window.verdict.headline, window.verdict.evidence, window.verdict.advice):
        assert not area(words).intersects(area(notice))


def test_the_error_curve_keeps_its_height_beside_six_pinned_runs(user):
    user.open(READY["iris"].project())
    error = user.view("error")
    for rate in range(1, 7):
        user.type("Learning rate", rate / 100)
        user.press("Shift+Right")
        user.settle()
        user.click("Pin this run")
    user.settle()
    plot = error.plot
    assert len(user.project.learning.pinned) == 6 and plot.box.height() >= 180
    assert not plot.side_legend.sceneBoundingRect().intersects(plot.box.sceneBoundingRect())
    assert all(f"η = 0.0{rate}" in plot.side_legend.toPlainText() for rate in range(1, 7))


def test_explain_takes_the_height_that_its_text_needs(user):
    user.open(READY["iris"].project())
    pane = user.window.page.panes[Place.EXPLAIN]
    user.wait(lambda: pane.height() < 180)
    user.press("Right")
    user.wait(lambda: pane.height() > 220)


def test_a_tall_view_folds_the_pane_under_it_until_that_is_chosen(user):
    lower = user.window.page.panes[Place.LOWER]
    twins = user.view("twins")
    user.wait(lambda: twins.below.box.height() >= 180)
    assert not lower.front.isVisible()
    traces = user.view("traces")
    user.wait(lambda: traces.isVisible() and traces.plot.box.height() >= 180)


def test_tabs_that_do_not_fit_are_counted_and_the_front_one_stays(user):
    pane = user.window.page.panes[Place.MAIN]
    user.studio.arrange(front=("spectrum", "compare", "transitions", "state-graph", "filmstrip"))
    user.view("filmstrip")
    tabs = pane.tabs
    assert tabs.tabText(tabs.currentIndex()) == "Filmstrip"
    assert pane.more.text() == f"+{9 - tabs.count()}"
    assert all(tabs.rect().contains(tabs.tabRect(k)) for k in range(tabs.count()))


@pytest.mark.parametrize("views", [("portrait", "phase-plane"), ("phase-plane",)])
def test_the_portrait_and_the_plane_share_a_tab(user, views):
    user.open(two_attractors().replace(layout=Layout(views=views, front=("phase-plane",))))
    pane = user.window.page.panes[Place.MAIN]
    plane = pane.front
    assert pane.tabs.count() == 1 and plane.key == "phase-plane"
    user.settle()
    plane.plot.grab()
    assert not plane.label_boxes
    user.click("Eigenvalues")
    user.studio.arrange(speed=None)
    user.click_plot(plane.plot, 0.9, -0.6)
    user.wait(lambda: user.studio.playback.current and user.studio.snapshot.ending)
    user.settle()
    plane.plot.grab()
    path = plane.plot.pixels(np.column_stack(plane.path.getData()))
    assert len(plane.label_boxes) == 3
    assert not any(box.contains(*point) for box in plane.label_boxes for point in path)
    user.click("Phase plane")
    assert pane.tabs.count() == 1 and pane.front.key == "portrait"
    user.window.page.close_view("portrait")
    assert "phase-plane" not in user.project.layout.views + user.project.layout.front


def test_outputs_rings_the_wrong_answers_in_a_strip_for_each_class(user):
    user.open(READY["iris"].project())
    outputs = user.view("outputs")
    user.settle()
    labels, answers = user.project.learning.data.labels, user.frame.results.outputs
    wrong = np.flatnonzero(answers.argmax(axis=1) != labels)
    x, y = outputs.rings.points.T
    assert len(wrong) and x.round() == pytest.approx(labels[wrong])
    assert y == pytest.approx(answers[wrong, labels[wrong]])
    assert "petal width" in user.view("layers").graph.notes.beside.values()


def test_a_plot_fits_its_pane_again_once_a_long_legend_has_gone(user):
    user.click("Learning")
    plot = user.view("error").plot
    user.settle()
    plot.legend([(f"a pinned run with many long settings, number {k}", "red") for k in range(2)])
    user.settle()
    plot.legend([])
    user.settle()
    assert plot.frame.geometry().width() == plot.width()
