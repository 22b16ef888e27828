import io
import os
import re
import subprocess
import sys

import docx
import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel, QMessageBox

import nnstudio as nn
from nnstudio.cli import main
from nnstudio.content.learning_projects import READY, xor_recipe
from nnstudio.core.blocks import Picture
from nnstudio.core.grids import grid
from nnstudio.project.layout import Layout
from nnstudio.project.report import Entry, Report
from nnstudio.teaching.gallery import LESSONS
from nnstudio.ui.lessons.feature import Lessons
from nnstudio.ui.lessons.gallery import Gallery
from nnstudio.ui.reports.add_dialog import AddDialog
from nnstudio.ui.reports.export_dialog import ExportDialog
from nnstudio.ui.reports.variants_dialog import VariantsDialog
from nnstudio.ui.task import join_cancelled_jobs
from nnstudio.ui.theme import DARK, theme
from tests.journeys.dialogs import answer, pick, shown
from tests.journeys.reporting import Page, add, begin_adding, hand_in, look, review, run_to_the_end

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
    assert "Forecast of how the run ends: Chaotic" in page.text and "Verdict" not in page.text
    for words in ("Gain: 1.2", "Gain: 0.3", "Seed: 0", "Seed: 7", "{1, 2}"):
        assert words in page.text
    assert page.table("i \\ j")[0] == ["1", "0", "4", "−3", "3", "0"] and len(page.tables) == 1
    assert hand_in(user, tmp_path / "lab.pdf").startswith(b"%PDF")
    assert main(["report", str(tmp_path / "lab.nnstudio"), "-o", str(tmp_path / "cli.html")]) == 0
    assert (tmp_path / "cli.html").read_bytes() == (tmp_path / "lab.html").read_bytes()


def test_items_are_reordered_commented_removed_and_brought_back(user):
    user.open(nn.Project())
    user.press("Right")
    for key in ("explain", "states", "energy"):
        add(user, key)
    user.choose("On a tie", "Take the higher state")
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
    user.type("Learning rate", 2)
    user.type("Last epoch", 9000)
    user.settle()
    user.click("Run")
    user.settle()
    facts = dict(add(user, "error").circumstances)
    assert facts["Changed at epoch 3000"] == "Learning rate 0.02 → 2; Last epoch 3000 → 9000"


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
    assert "report will be kept" in shown(user, QMessageBox).text()
    answer(user, "Do not save")
    user.settle()
    assert titles(user) == ["Graph"]


def test_an_experiment_is_named_and_says_where_its_weights_come_from(user, tmp_path):
    options = {"training-experiments": {"values": [1, 2], "repeats": 3}}
    typed = xor_recipe(2).replace(start=[0.123] * 9)
    user.open(nn.Project(learning=typed, workspace="learning", layout=Layout(options=options)))
    add(user, "training-experiments")
    options = {"experiments": {"kind": "block-size", "values": [2], "repeats": 2}}
    user.open(nn.Project(layout=Layout(options=options)))
    add(user, "experiments")
    assert titles(user) == ["Training against the rate", "Cycling against block size"]
    page = hand_in(user, tmp_path / "lab.html")
    assert "draws its own first weights" in page.text and "own random network" in page.text
    assert "First weights: drawn anew for each seed" in page.text
    for untrue in ("as given", "0.123", "layer 1", "Weights and biases"):
        assert untrue not in page.text
    assert re.fullmatch(r"0\.\d{3} … (1|0\.\d{3})", page.table("Learning rate")[1][2])


def test_a_table_keeps_its_caption(user):
    user.open(READY["xor"].project())
    caption = look(user, "confusion").caption.text()
    assert "columns are answers" in caption and caption in add(user, "confusion").notes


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
    assert 600 < pictures[0].width <= 640 and 200 < pictures[1].width <= 310
    assert all(each.pdf.tobytes().startswith(b"%PDF") for each in pictures)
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
    [("a.nnstudio", "a.odt", "a .docx or"), ("b.nnstudio", "b.pdf", "no such file")],
)
def test_the_command_refuses_in_words(tmp_path, capsys, source, target, words):
    nn.save(nn.Project(), tmp_path / "a.nnstudio")
    assert main(["report", str(tmp_path / source), "-o", str(tmp_path / target)]) == 2
    assert words in capsys.readouterr().err and not (tmp_path / target).exists()


def test_a_student_writes_a_title_block_and_text_and_hands_in_a_word_file(user, tmp_path):
    add(user, "graph", caption="Four neurons")
    add(user, "portrait")
    dialog = review(user)
    for name, text in {"Course": "Sieci", "Author": "Я", "Group": "3", "Variant": "7"}.items():
        user.type(name, text, dialog)
    user.click("Add text", dialog)
    QTest.keyClicks(dialog.title, "Theory")
    QTest.keyClicks(dialog.comment, "It is $u = w_1 x$.")
    user.click("Move up", dialog)
    user.click("Export as Word…", dialog)
    pick(user, tmp_path / "lab.docx")
    user.wait((tmp_path / "lab.docx").exists)
    user.settle()
    user.click("Close", dialog)
    document = docx.Document(tmp_path / "lab.docx")
    styled = [(each.style.name, each.text) for each in document.paragraphs]
    assert styled[:2] == [("Subtitle", "Sieci"), ("Title", "Lab report")]
    assert styled[2][1].split() == ["Author:", "Я", "Group:", "3", "Variant:", "7"]
    assert ("Heading 2", "1. Theory") in styled and "<m:sSub>" in document.element.xml
    (pair,) = (table for table in document.tables if len(table.columns) == 2)
    assert "Four neurons" in pair.cell(1, 0).text and "portrait" in pair.cell(1, 1).text


def test_an_export_is_stopped_and_writes_nothing(user, tmp_path):
    wide = grid(map(str, range(30)), np.arange(6000).reshape(200, 30))
    user.open(nn.Project(report=Report(entries=[Entry("Long", (wide,))] * 200)))
    user.menu("report", "Export as PDF")
    pick(user, tmp_path / "lab.pdf")
    user.wait(lambda: shown(user, ExportDialog) and shown(user, ExportDialog).progress.value())
    user.click("Cancel", shown(user, ExportDialog))
    join_cancelled_jobs()
    assert not shown(user, ExportDialog) and not (tmp_path / "lab.pdf").exists()


@pytest.mark.parametrize("key", ["regions", "training-experiments"])
def test_a_figure_is_the_same_in_the_dark_theme(user, key):
    options = {"training-experiments": {"values": [1, 2], "repeats": 2}}
    user.open(xor().replace(layout=Layout(options=options)))
    light = add(user, key).content[0]
    page = user.window.page
    user.menu("view", "Dark")
    user.wait(lambda: user.window.page is not page and user.window.page.isVisible())
    dark = add(user, key).content[0]
    pixels = [np.asarray(Image.open(io.BytesIO(p.png.tobytes())), float) for p in (light, dark)]
    assert theme().paper == DARK.paper and np.abs(pixels[0] - pixels[1]).mean() < 1


def test_a_filmstrip_names_its_rows_and_leaves_out_the_pixels_numbers(user):
    user.open(nn.Project().with_setup(next(LESSONS["recall"].steps()).scene.setup))
    first, second = add(user, "filmstrip").content
    assert first.caption.startswith("Synchronous") and second.caption.startswith("Sequential")


def test_scores_print_as_on_the_screen_and_a_worked_step_without_its_hint(user):
    user.open(READY["iris"].project())
    (scores,) = add(user, "scores").content
    assert any(row[1].endswith("%") for row in scores.rows)
    assert "arrow key" in look(user, "worked-step").text.toPlainText()
    assert "arrow key" not in str(add(user, "worked-step").content)


def test_an_outcome_is_a_forecast_until_the_run_gets_there(user):
    user.menu("networks", "Hopfield memory")
    assert add(user, "states").verdict.lead == "Forecast of how the run ends: Stationary."
    run_to_the_end(user)
    assert add(user, "states").verdict.lead == "Verdict: Stationary."
