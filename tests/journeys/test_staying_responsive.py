"""What keeps the window quick must leave its picture as it would have been."""

import numpy as np
from PySide6.QtWidgets import QApplication

from nnstudio.ui.files.pictures import rgb
from nnstudio.ui.shell.settings_section import SettingsSection
from nnstudio.ui.view import View
from nnstudio.ui.widgets.plot import Plot


def parts(page):
    return len(page.findChildren(View)) + len(page.findChildren(SettingsSection))


def test_a_workspace_is_built_a_part_at_a_time_and_can_be_left_meanwhile(user):
    switches = user.window.transport.switches
    switches["learning"].click()
    page = user.window.page
    assert parts(page) == 0
    user.wait(lambda: parts(page))
    switches["recurrent"].click()
    user.wait(lambda: not page.building)
    switches["learning"].click()
    counts = [parts(page)]
    while page.building:
        QApplication.processEvents()
        counts.append(parts(page))
    assert set(np.diff(counts)) <= {0, 1}
    user.settle()
    assert all(pane.built_front.showing for pane in page.panes.values())
    assert user.control("Hidden size")


def test_many_dots_follow_their_points_and_their_axes(qtbot):
    def plot_of(points, end):
        qtbot.addWidget(plot := Plot())
        plot.resize(300, 200)
        plot.show()
        plot.set_range((0, end), (0, 1))
        dots = plot.dots("black", 3)
        dots.setData(*points)
        return plot, dots

    def picture(plot):
        QApplication.processEvents()
        return [rgb(plot.grab().toImage()) for _ in range(3)][-1]  # by now they are kept

    first, second = np.random.default_rng(0).random((2, 2, 2000))
    plot, dots = plot_of(first, 1)
    earlier = picture(plot)
    dots.setData(*second)
    assert (picture(plot) != earlier).any()
    assert (picture(plot) == picture(plot_of(second, 1)[0])).all()
    plot.set_range(x=(0, 2))
    assert (picture(plot) == picture(plot_of(second, 2)[0])).all()
