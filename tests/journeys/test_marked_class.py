"""From a lecturer's patterns to a table of marks."""

import csv
import shutil

import numpy as np
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication, QLabel

import nnstudio as nn
from nnstudio.cli import main
from nnstudio.teaching.checking import right_cells
from nnstudio.teaching.variants import Variants
from nnstudio.ui.answers.feature import Answers
from nnstudio.ui.answers.marks_dialog import MarksDialog
from nnstudio.ui.files.autosave import recovery_folder
from nnstudio.ui.files.file_menu import FileMenu
from nnstudio.ui.reports.variants_dialog import VariantsDialog
from tests.journeys.answering import enter
from tests.journeys.dialogs import pick, shown
from tests.teaching.hand_ins import PATTERNS, by_hand, ending_by_hand, hebb_project, made

# What each student gets wrong: the matrix (w), the sweep (s) or the ending (v). ? is left blank.
FAULTS = ["", "w", "", "s", "v", "ws", "", "?", "w", "wsv", "", "s"]


def set_variants(user, folder):
    user.open(hebb_project())
    user.menu("report", "Make exercise variants")
    dialog = shown(user, VariantsDialog)
    user.type("Title", "Lab 1", dialog)
    user.click("Ask for the transition table", dialog)
    user.click("Save…", dialog)
    pick(user, folder / "Key.html")
    user.wait(lambda: not shown(user, VariantsDialog))
    return sorted((folder / "For students").glob("*.nnstudio"))


def answer_variant(user, faults):
    """With NumPy, from the patterns and the start that the student's file gives."""
    setup, forms = user.project.recurrent, user.window.feature(Answers).panel.forms
    weights, state = by_hand(setup)
    assert all(p.pixels.tolist() == PATTERNS[p.name] for p in setup.memory.stored)
    assert not setup.network.weights.any() and "hidden" in user.verdict
    patterns = user.view("patterns")
    user.settle()
    assert patterns.list.unstable is None and "weights are zero" in patterns.status.text()
    if "w" in faults:
        np.fill_diagonal(weights, len(setup.memory.stored))
    enter(user, forms[0], [str(w) for w in weights.flat])
    if "?" not in faults:
        enter(
            user, forms[1], ["1" if x > 0 else "−1" for x in (-state if "s" in faults else state)]
        )
        enter(user, forms[2], ["periodic" if "v" in faults else ending_by_hand(setup)])
    assert all(form.outcome.isHidden() for form in forms)


def test_twelve_variants_are_set_answered_and_marked(user, tmp_path):
    files, inbox = set_variants(user, tmp_path), tmp_path / "inbox"
    assert len(files) == 12
    for number, (file, faults) in enumerate(zip(files, FAULTS, strict=True), 1):
        user.window.feature(FileMenu).open(file)
        user.settle()
        answer_variant(user, faults)
        user.menu("file", "Save")
        folder = inbox / f"Student {number:02}_{100 + number}_assignsubmission_file"
        folder.mkdir(parents=True)
        shutil.copy(file, folder)
    (inbox / "cut.nnstudio").write_bytes(files[0].read_bytes()[:500])
    download = shutil.make_archive(tmp_path / "download", "zip", inbox)

    user.open(hebb_project())
    user.type("Seed", 77)
    mine = user.project
    user.menu("report", "Mark hand-ins")
    dialog = shown(user, MarksDialog)
    for name, path in (("Key file…", tmp_path / "Key.nnstudio"), ("Zip of hand-ins…", download)):
        user.click(name, dialog)
        pick(user, path)
        user.settle()
    totals = [1 if "?" in faults else 3 - len(faults) for faults in FAULTS]
    rows = dialog.table.contents.rows
    assert [row[-1] for row in rows[:-1]] == [f"{total} / 3" for total in totals]
    assert rows[7][:5] == ["Student 08", "8", "✓", "–", "–"] and rows[-1][2:5] == ["8", "7", "9"]
    assert "4 × Only the diagonal is wrong." in words_of(dialog.mistakes)
    assert "damaged" in dialog.remarks.widget().toPlainText()

    user.click_at(dialog.table, dialog.table.visualRect(dialog.table.model().index(3, 0)).center())
    assert "Student 04" in words_of(dialog.details) and "wrong" in words_of(dialog.details)
    user.click("Open their project", dialog)
    user.settle()
    (theirs,) = user.window.feature(Answers).students_windows
    assert theirs.feature(Answers).panel.forms[2].field.cells() == (
        ending_by_hand(theirs.studio.project.recurrent),
    )
    assert theirs.studio.document.path is None and theirs.close()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert user.project is mine and user.studio.document.modified

    user.click("Save as CSV…", dialog)
    pick(user, tmp_path / "marks.csv")
    user.click("Close", dialog)
    command = ["mark", str(tmp_path / "Key.nnstudio"), str(inbox), "-o", str(tmp_path / "b.csv")]
    assert main(command) == 0
    assert (tmp_path / "marks.csv").read_bytes() == (tmp_path / "b.csv").read_bytes()
    with (tmp_path / "b.csv").open(encoding="utf-8-sig") as file:
        assert [int(row["Total"]) for row in list(csv.DictReader(file))[:12]] == totals


def words_of(widget):
    return " ".join(label.text() for label in widget.findChildren(QLabel))


def test_answers_are_undone_recovered_and_outlast_a_rebuilt_window(user, tmp_path):
    user.window.feature(FileMenu).open(set_variants(user, tmp_path)[0])
    answers = user.window.feature(Answers)
    user.type("Your name", "Student 1")
    user.type("Your answer 1, 2", "-0,", answers.panel.forms[0])
    user.window.feature(FileMenu).autosave.write_now()
    (copy,) = recovery_folder().glob("*.nnstudio")
    kept = nn.load(copy).assignment
    assert kept.student == "Student 1" and kept.questions[0].response.cells[1] == "-0,"
    user.window.rebuild()
    user.settle()
    assert answers.panel.forms[0].field.cells()[1] == "-0,"
    user.menu("edit", "Undo")
    assert answers.panel.forms[0].field.cells()[1] == "" and answers.panel.student.text()
    user.type("Seed", 9)
    user.click("Reset the settings")
    assert user.project.seed == kept.seed and user.project.assignment.student == "Student 1"


def test_a_large_matrix_is_pasted(user):
    key, (student,) = made(hebb_project(), Variants(1, "own"))
    user.open(student)
    table = key.answer_key.variants[0].questions[2].answer
    assert table.values.shape == (64, 7)
    enter(user, user.window.feature(Answers).panel.forms[2], right_cells(table))
    assert user.project.assignment.questions[2].response.cells == right_cells(table)
