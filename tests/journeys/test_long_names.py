"""However long the user's names are, the window keeps its size and the views keep their room."""

import numpy as np
import pytest
from PySide6.QtCore import QSize
from PySide6.QtWidgets import QMessageBox

import nnstudio as nn
from nnstudio.core.messages import Message
from nnstudio.families.recurrent.memory.edits import add_patterns, cue
from nnstudio.project.lesson import MAX_TITLE, Lesson, Step
from nnstudio.ui.widgets.controls import label
from nnstudio.ui.widgets.notice import notice_of
from nnstudio.ui.widgets.number_table import NumberTable
from nnstudio.ui.widgets.plot import Plot
from nnstudio.ui.widgets.shortening import with_short_names
from tests.journeys.dialogs import answer, shown, start_import
from tests.projects import recall

NAMES = {"unbroken": "W" * 300, "spaced": "Wide name " * 30}


@pytest.fixture(params=NAMES)
def name(request):
    return NAMES[request.param]


def check_room(user):
    user.settle()
    window = user.window
    assert window.size() == QSize(1366, 768)
    assert window.page.settings.width() < 400 and window.verdict.height() < 75
    for plot in filter(Plot.isVisible, window.findChildren(Plot)):
        assert plot.frame.title.height() < 70
        axis = plot.getAxis("bottom")
        assert axis.label.sceneBoundingRect().width() < plot.width() or not axis.label.isVisible()
    for table in filter(NumberTable.isVisible, window.findChildren(NumberTable)):
        assert table.verticalHeader().width() < 200


def check_views(user, *keys):
    user.press("Shift+Right")
    for key in keys:
        user.view(key)
        check_room(user)


def test_names_of_patterns(user, name):
    project = recall()
    patterns = project.recurrent.memory.patterns[:3]
    patterns = [each.replace(name=f"{k}{name}") for k, each in enumerate(patterns)]
    setup = cue(add_patterns(nn.Project().recurrent, patterns, columns=10), patterns[0].pixels)
    user.open(project.replace(recurrent=setup))
    user.press("Space")
    check_views(user, "patterns", "overlap", "correlations", "attractors")
    assert "0W" in user.verdict and "…" in user.verdict
    assert user.project.recurrent.memory.patterns[0].name == f"0{name}"


def test_names_of_files_columns_and_classes(user, name, tmp_path):
    rows = np.random.default_rng(0).random((30, 2))
    lines = [f"{a:.2f},{b:.2f},{k % 3}{name}" for k, (a, b) in enumerate(rows)]
    file = tmp_path / f"{name[:99]}.csv"
    file.write_text("\n".join([f"a{name},b{name},c{name}", *lines]))
    dialog = start_import(user, file)
    assert dialog.width() < 1000
    user.click("Import", dialog)
    user.settle()
    check_views(user, "layers", "weights", "data", "regions", "outputs", "confusion")


def test_the_name_of_a_project(user, name, tmp_path):
    user.studio.document.mark_saved(tmp_path / f"{name[:200]}.nnstudio")
    user.type("Seed", 5)
    user.menu("file", "New")
    assert len(shown(user, QMessageBox).text()) < 150
    answer(user, "Cancel")
    user.studio.complain(Message("“{name}” already exists. Replace it?", name=name))
    assert notice_of(user.window).height() < 80
    check_room(user)


def test_titles_in_a_lesson(user, name):
    title = name[:MAX_TITLE]
    user.open(nn.Project(lesson=Lesson(title, (Step(title, name), Step(title)))))
    check_room(user)
    assert user.control("Text of the step").height() > 100


@pytest.mark.parametrize("wrap", [False, True])
def test_no_label_asks_for_the_width_of_its_text(user, name, wrap):
    assert label(name, wrap=wrap).minimumSizeHint().width() < 700


def test_only_overlong_names_are_cut():
    path = "/".join(["a folder_with_an_ordinary_name"] * 6)
    for text in ("“iris.csv” was not saved, nor was “wine.csv”. " * 4, path):
        assert with_short_names(text) == text
    cut = with_short_names(f"Файл «начало {'и ' * 100}конец.csv» не сохранён.")
    assert len(cut) < 70
    assert cut.startswith("Файл «начало") and cut.endswith("конец.csv» не сохранён.")
