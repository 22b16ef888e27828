"""Rare settings are folded away, and a notice covers nothing that is needed."""

from PySide6.QtCore import QPoint, QRect
from PySide6.QtWidgets import QAbstractButton, QComboBox, QLineEdit

from nnstudio.content.learning_projects import READY
from nnstudio.ui.view import View
from nnstudio.ui.widgets.notice import notice_of


def settings_on_show(user):
    column = user.window.page.settings
    controls = [*column.findChildren(QLineEdit), *column.findChildren(QComboBox)]
    return {control.accessibleName() for control in controls if control.isVisible()}


def test_rare_settings_unfold_and_fold_again(user):
    user.open(READY["iris"].project())
    few = settings_on_show(user)
    assert {"Method", "Data", "Learning rate", "Hidden size"} <= few
    assert not user.window.page.settings.verticalScrollBar().maximum()
    user.click("Training: more settings")
    assert settings_on_show(user) - few == {"Batch", "Loss", "Decay"}
    user.type("Batch", "8")
    assert user.project.learning.trainer.batch == 8
    assert settings_on_show(user) - few == {"Batch", "Batch update", "Loss", "Decay"}
    user.click("Training: more settings")
    assert settings_on_show(user) == few


def test_a_notice_covers_no_control_and_no_view(user):
    user.type("Gain", "-1")
    user.settle()
    window, notice = user.window, notice_of(user.window)
    assert "above zero" in user.notice

    def area(widget):
        return QRect(widget.mapTo(window, QPoint()), widget.size())

    for kind in (QAbstractButton, QLineEdit, QComboBox, View):
        for widget in filter(kind.isVisible, window.findChildren(kind)):
            assert not area(widget).intersects(area(notice)), widget.accessibleName()
