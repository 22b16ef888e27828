"""Answering a lesson's questions, writing such questions, and Practice."""

import numpy as np
import pytest
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QComboBox, QLineEdit, QPlainTextEdit

import nnstudio as nn
from nnstudio.project.assignment import Blank
from nnstudio.teaching.checking import right_cells
from nnstudio.teaching.gallery import LESSONS
from nnstudio.ui.answers.fields import NumberBoxes
from nnstudio.ui.answers.practice import PracticeDialog
from nnstudio.ui.lessons.answer_editor import AnswerEditor
from nnstudio.ui.lessons.feature import Lessons
from tests.journeys.answering import enter, paste
from tests.journeys.dialogs import pick, shown
from tests.journeys.test_lessons import panel, text, write


def at(user, key, index):
    user.open(LESSONS[key].project())
    user.window.feature(Lessons).go_to(index)
    user.settle()
    return panel(user).answering.form


def test_a_wrong_number_leads_to_the_first_wrong_result_and_a_right_one_reveals(user):
    form = at(user, "backprop-by-hand", 1)
    user.type("Your answer", "a lot")
    assert "“a lot” is not a number" in form.outcome.text() and not form.steps
    user.type("Your answer", "-0,138")
    assert "The sign is wrong" in form.outcome.text() and "For the second" not in text(user)
    user.type("y − d", "0.741")
    user.type("y (1 − y)", "0.2486")
    assert "first goes wrong at “y (1 − y)”" in form.outcome.text()
    assert user.studio.prediction.veiled
    user.type("y (1 − y)", "3/16")
    user.type("Your answer", "0,138")
    user.settle()
    assert panel(user).answering.praise.text() == "✓ Right." and not form.isVisible()
    assert "For the second" in text(user) and user.studio.snapshot.position == 2
    assert not user.studio.document.modified


def test_a_state_is_clicked_and_a_choice_is_picked(user):
    form = at(user, "by-hand", 1)
    for name in ("Your answer 1", "Your answer 2", "Check"):
        user.click(name)
    assert "missing" in form.outcome.text()
    for name in ("Your answer 3", "Your answer 3", "Check"):
        user.click(name)
    assert "first wrong entry is number 2" in form.outcome.text()
    user.click("Your answer 2")
    user.click("Check")
    assert "flips to −1" in text(user)

    form = at(user, "two-cycles", 0)
    user.click("Yes")
    user.click("Check")
    assert "“Yes” is not right" in form.outcome.text() and "Never" not in text(user)
    user.click("Reveal")
    assert "Never" in text(user) and not panel(user).answering.isVisible()
    user.click("Set up this step")
    assert panel(user).answering.form.field.cells() == ("",)


def test_a_goal_is_reached_by_changing_what_may_change(user):
    form = at(user, "two-cycles", 4)
    assert "at rest" in user.verdict.lower()
    user.click("Try these settings")
    user.settle()
    assert "do not reach the goal" in form.outcome.text()
    user.choose("Updating", "Synchronous")
    user.click("Try these settings")
    user.settle()
    assert "The goal is reached" in panel(user).answering.praise.text()


def test_a_lecturer_writes_checked_questions_and_adds_a_picture(user, tmp_path):
    photo = QImage(3000, 2400, QImage.Format.Format_RGB32)
    photo.fill(0x336699)
    photo.save(str(tmp_path / "a [net].jpg"))
    user.menu("lessons", "Write a lesson")
    write(user, "Text", "Look.")
    write(user, "Question to predict", "What is W?")
    user.click("Add a picture…")
    pick(user, tmp_path / "a [net].jpg")
    user.settle()
    (tmp_path / "a [net].jpg").write_text("no longer a picture")
    user.click("Add a picture…")
    pick(user, tmp_path / "a [net].jpg")
    user.wait(lambda: "is not a PNG" in user.notice)

    user.click("The checked answer")
    dialog = shown(user, AnswerEditor)
    user.choose("Kind of answer", "A matrix", dialog)
    user.control("Right answer", QPlainTextEdit, dialog).setPlainText("0 1/3\n0,5")
    user.click("Keep this answer", dialog)
    assert shown(user, AnswerEditor)
    user.control("Right answer", QPlainTextEdit, dialog).setPlainText("0 1/3\n0,5 0")
    user.click("Keep this answer", dialog)
    user.click("Add a step")
    write(user, "Question to predict", "Make it settle.")
    user.click("The checked answer")
    dialog = shown(user, AnswerEditor)
    user.choose("Kind of answer", "A goal", dialog)
    user.choose("Condition 1", "Regime", dialog)
    assert user.control("Value 1", QComboBox, dialog).currentText() == "Stationary"
    user.click("Keep this answer", dialog)
    user.click("Save for students…")
    pick(user, tmp_path / "lesson")

    user.open(nn.load(tmp_path / "lesson.nnstudio"))
    assert user.project.lesson.pictures["picture-1"].width == 1200
    assert "\N{OBJECT REPLACEMENT CHARACTER}" in text(user) and "picture-1" not in text(user)
    assert not panel(user).text.verticalScrollBar().maximum()
    form = panel(user).answering.form
    paste(user.control("Your answer 2, 2", QLineEdit), "[0 0.5; 0.333 0]")
    user.click("Check")
    assert "rows and the columns are swapped" in form.outcome.text()
    paste(user.control("Your answer 1, 1", QLineEdit), "1 2 3\n4 5 6")
    assert "does not fit" in form.outcome.text()
    paste(user.control("Your answer 1, 1", QLineEdit), "0\t0,333\n0,5\t0")
    user.click("Check")
    assert panel(user).answering.praise.isVisible()
    user.click("Next step")
    user.type("Gain", "0.3")
    user.click("Try these settings")
    user.settle()
    assert "The goal is reached" in panel(user).answering.praise.text()


@pytest.fixture
def practice(user):
    user.open(nn.Project())
    user.menu("lessons", "Practice")
    user.settle()
    return shown(user, PracticeDialog)


def test_every_kind_of_practice_is_answered_in_the_window(user, practice):
    rows = [k for k in range(practice.list.count()) if practice.list.item(k).flags()]
    assert len(rows) == len(practice.kinds)
    for row in rows:
        practice.list.setCurrentRow(row)
        user.settle()
        enter(user, practice.form, right_cells(practice.problem.question.answer))
        user.click("Check", practice)
        assert practice.form.outcome.text() == "✓ Right.", practice.list.item(row).text()
    assert practice.score.text().endswith(f"{len(rows)} of {len(rows)}")
    user.click("Close", practice)


def test_a_practice_problem_is_worked_on_paper_and_opened_in_the_studio(user, practice):
    memory = practice.problem.setup.memory
    x = np.array([pattern.pixels for pattern in memory.stored]).astype(int)
    enter(user, practice.form, [str(w) for w in (x.T @ x).flat])
    user.click("Check", practice)
    assert "Only the diagonal is wrong" in practice.form.outcome.text()
    user.click("Show the solution", practice)
    assert practice.score.text().endswith("0 of 1")
    user.click("Open in the studio", practice)
    assert user.project.recurrent.memory == memory


def test_named_boxes_stand_in_columns(qtbot):
    field = NumberBoxes(Blank("vector", "", (6,), ("w₁₁", "w₁₂", "b", "b", "w₂₁", "w₂₂")))
    qtbot.addWidget(field)
    field.setFixedWidth(300)
    field.show()
    qtbot.waitExposed(field)
    corners = [box.mapTo(field, box.rect().topLeft()) for box in field.boxes]
    first_row = [corner.x() for corner in corners if corner.y() == corners[0].y()]
    assert len(first_row) < 6 and {corner.x() for corner in corners} == set(first_row)
