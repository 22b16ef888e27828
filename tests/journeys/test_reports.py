import os
import subprocess
import sys

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel, QMessageBox

import nnstudio as nn
from nnstudio.cli import main
from nnstudio.content.learning_projects import READY, xor_recipe
from nnstudio.core.blocks import Picture, Words
from nnstudio.project.layout import Layout
from nnstudio.teaching.gallery import LESSONS
from nnstudio.ui.lessons.feature import Lessons
from nnstudio.ui.lessons.gallery import Gallery
from nnstudio.ui.reports.add_dialog import AddDialog
from nnstudio.ui.reports.variants_dialog import VariantsDialog
from tests.journeys.dialogs import answer, pick, shown
from tests.journeys.reporting import Page, add, begin_adding, hand_in, look, review

MARKUP = "<b>x</b> & <script>żółć"


def titles(user):
    return [entry.title for entry in user.project.report.entries]


def xor(rate=2):
    return nn.Project(learning=xor_recipe(rate), workspace="learning", layout=Layout(speed=None))


def test_an_item_keeps_its_settings_through_edits_saving_and_export(user, tmp_path):
    user.settle()
    user.press("Ctrl+R")
    dialog = shown(user, AddDialog)
    user.keys(dialog.comment, MARKUP)
    QTest.keyClick(dialog.title, Qt.Key.Key_Return)
    assert "1 item" in user.notice
    user.type("Gain", "0,3")
    user.type("Seed", 7)
    add(user, "matrix")
    user.press("Ctrl+Z")
    assert len(titles(user)) == 1
    user.press("Ctrl+Y")
    user.menu("file", "Save")
    pick(user, tmp_path / "lab.nnstudio")
    assert nn.load(tmp_path / "lab.nnstudio").report == user.project.report

    page = hand_in(user, tmp_path / "lab.html")
    assert MARKUP in page.text and "script" not in page.tags
    assert [source[:22] for source in page.pictures] == ["data:image/png;base64,"]
    for words in ("Verdict: Chaotic", "Gain: 1.2", "Gain: 0.3", "Seed: 0", "Seed: 7", "{1, 2}"):
        assert words in page.text
    assert page.tables[0][0] == ["0", "4", "−3", "3"]
    assert hand_in(user, tmp_path / "lab.pdf").startswith(b"%PDF")
    assert main(["report", str(tmp_path / "lab.nnstudio"), "-o", str(tmp_path / "cli.html")]) == 0
    assert (tmp_path / "cli.html").read_bytes() == (tmp_path / "lab.html").read_bytes()


def test_items_are_reordered_commented_removed_and_brought_back(user):
    user.open(nn.Project())
    user.press("Right")
    for key in ("explain", "states", "energy"):
        add(user, key)
    user.choose("On a tie", "Go up")
    dialog = review(user)
    QTest.keyClicks(dialog.author, "Group 3")
    user.click("Move down", dialog)
    assert titles(user) == ["States", "Explain", "Energy"]
    QTest.keyClicks(dialog.comment, "By hand")
    assert [entry.comment for entry in user.project.report.entries] == ["", "By hand", ""]
    user.click("Remove", dialog)
    assert titles(user) == ["States", "Energy"]
    for _ in range(9):
        user.click("Undo", dialog)
    assert titles(user) == ["Explain", "States", "Energy"] and not user.project.report.author
    assert user.project.recurrent.network.tie == "up"
    user.click("Bring back its settings", dialog)
    user.settle()
    assert user.project.recurrent.network.tie == "keep" and user.studio.snapshot.position == 1


def test_a_change_on_the_way_is_reported(user):
    user.open(xor(0.02))
    user.click("Run")
    user.settle()
    user.type("Rate", 2)
    user.type("Last epoch", 9000)
    user.settle()
    user.click("Run")
    user.settle()
    facts = dict(add(user, "error").circumstances)
    assert facts["Changed at epoch 3000"] == "Rate 0.02 → 2; Last epoch 3000 → 9000"


def test_adding_waits_for_the_picture_and_pauses_the_run(user):
    dialog = begin_adding(user, "portrait")
    dialog.reject()
    user.click("Run")
    user.wait(lambda: user.studio.playback.running)
    user.menu("report", "Add to report")
    user.click("Add", shown(user, AddDialog))
    user.wait(lambda: titles(user))
    (entry,) = user.project.report.entries
    assert not user.studio.playback.running and isinstance(entry.content[0], Picture)
    assert entry.scene.position == user.studio.snapshot.position


def test_an_obstructed_view_and_an_empty_report_say_why(user):
    user.click("Enlarge", user.window.page.panes[look(user, "overlap").place])
    user.press("Ctrl+R")
    assert "nothing to show" in user.notice
    user.menu("report", "Export as PDF")
    assert "Nothing has been added" in user.notice


def test_the_report_follows_to_a_lesson_and_can_be_fetched_from_a_file(user, tmp_path):
    add(user, "graph")
    nn.save(user.project, tmp_path / "monday.nnstudio")
    user.menu("lessons", "Gallery")
    user.click(LESSONS["by-hand"].title.translated(), shown(user, Gallery))
    user.settle()
    user.click("Reveal")
    user.click("Next step")
    user.settle()
    assert titles(user) == ["Graph"] and user.studio.document.modified
    user.menu("file", "New")
    answer(user, "Do not save")
    user.settle()
    assert not titles(user)
    dialog = review(user)
    user.click("Add from a project…", dialog)
    pick(user, tmp_path / "monday.nnstudio")
    assert titles(user) == ["Graph"]
    user.click("Close", dialog)


def test_lessons_follow_each_other_unasked_while_only_the_report_is_unsaved(user):
    lessons = user.window.feature(Lessons)
    add(user, "graph")
    for key in ("xor", "two-cycles", "by-hand"):
        lessons.open(key)
        user.settle()
        assert not shown(user, QMessageBox)
        assert titles(user) == ["Graph"] and user.studio.document.modified
        lessons.go_to(len(user.project.lesson.steps) - 1)
        user.settle()
    user.type("Seed", 7)
    lessons.open("xor")
    assert "report comes along" in shown(user, QMessageBox).text()
    answer(user, "Do not save")
    user.settle()
    assert titles(user) == ["Graph"]


def test_an_experiment_is_named_and_says_where_its_weights_come_from(user, tmp_path):
    options = {"training-experiments": {"values": [1, 2], "repeats": 3}}
    typed = xor_recipe(2).replace(start=[0.123] * 9)
    user.open(nn.Project(learning=typed, workspace="learning", layout=Layout(options=options)))
    add(user, "training-experiments", tick=["The view"])
    options = {"experiments": {"kind": "block-size", "values": [2], "repeats": 2}}
    user.open(nn.Project(layout=Layout(options=options)))
    add(user, "experiments", tick=["The view"])
    assert titles(user) == ["Training against the rate", "Cycling against block size"]
    page = hand_in(user, tmp_path / "lab.html")
    assert "draws its own first weights" in page.text and "own random network" in page.text
    assert "First weights: drawn anew for each seed" in page.text
    for untrue in ("as given", "0.123", "layer 1", "Weights and biases"):
        assert untrue not in page.text
    assert max(len(cell.lstrip("0.")) for cell in page.table("Rate")[1]) == 4


def test_a_table_keeps_its_caption(user):
    user.open(READY["xor"].project())
    caption = look(user, "confusion").caption.text()
    assert "columns are answers" in caption and Words(caption) in add(user, "confusion").content


def test_a_picture_has_the_page_s_size_and_an_empty_plot_is_pointed_out(user):
    user.open(nn.Project())
    view = look(user, "energy")
    size, dialog = view.canvas.size(), begin_adding(user, "energy")
    assert any("not started" in each.text() for each in dialog.findChildren(QLabel))
    dialog.reject()
    user.press("Right")
    dialog = begin_adding(user, "energy")
    assert not any("not started" in each.text() for each in dialog.findChildren(QLabel))
    dialog.reject()
    pictures = [add(user, key).content[0] for key in ("energy", "graph")]
    assert [(each.width, each.height) for each in pictures] == [(680, 280), (680, 440)]
    assert view.canvas.size() == size


def test_variants_are_saved_with_the_key_apart(user, tmp_path):
    user.open(nn.Project())
    for folder in ("For students", "For students 2"):
        user.menu("report", "Make exercise variants")
        dialog = shown(user, VariantsDialog)
        user.type("Variants", 3, dialog)
        user.keys(dialog.task, MARKUP)
        user.wait(lambda dialog=dialog: "variant 1" in dialog.preview.toPlainText())
        user.click("Save…", dialog)
        pick(user, tmp_path / f"key {folder}.html")
        user.wait(lambda: not shown(user, VariantsDialog))
        sheets, key = (
            Page(tmp_path / folder / "Exercises.html"),
            Page(tmp_path / f"key {folder}.html"),
        )
        assert sheets.text.count(MARKUP) == key.text.count("Verdict: Stationary") == 3
        assert "Verdict" not in sheets.text
        for number, table in enumerate(sheets.tables, 1):
            network = nn.load(tmp_path / folder / f"Variant {number}.nnstudio").recurrent.network
            printed = [[float(cell.replace("−", "-")) for cell in row[1:4]] for row in table[1:]]
            assert printed == network.weights.tolist()


def test_the_command_runs_a_bare_project_without_a_display(tmp_path, home):
    nn.save(xor(), tmp_path / "xor.nnstudio")
    blind = {k: v for k, v in os.environ.items() if k not in ("DISPLAY", "QT_QPA_PLATFORM")}
    command = [sys.executable, "-m", "nnstudio", "report", "xor.nnstudio", "-o", "xor.html"]
    done = subprocess.run(
        [*command, "--language", "en"], cwd=tmp_path, env=blind, capture_output=True
    )
    assert (done.returncode, done.stderr) == (0, b"")
    page = Page(tmp_path / "xor.html")
    assert "Verdict: Solved" in page.text and "epoch 333" in page.text
    assert len(page.pictures) == 3 and "3. Update" in page.text


@pytest.mark.parametrize(
    ("source", "target", "words"),
    [("a.nnstudio", "a.docx", ".html or a .pdf"), ("b.nnstudio", "b.pdf", "no such file")],
)
def test_the_command_refuses_in_words(tmp_path, capsys, source, target, words):
    nn.save(nn.Project(), tmp_path / "a.nnstudio")
    assert main(["report", str(tmp_path / source), "-o", str(tmp_path / target)]) == 2
    assert words in capsys.readouterr().err and not (tmp_path / target).exists()
