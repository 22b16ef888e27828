"""Following lessons, and writing them."""

import gettext
import re

import msgspec
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit, QListWidget, QMessageBox, QPlainTextEdit

import nnstudio as nn
from nnstudio.core.messages import use_catalogue
from nnstudio.project.layout import NO_CONTROLS
from nnstudio.project.lesson import MAX_TEXT
from nnstudio.teaching.gallery import LESSONS
from nnstudio.ui.lessons.feature import Lessons
from nnstudio.ui.lessons.gallery import Gallery
from nnstudio.ui.theme import font
from tests.journeys.dialogs import answer, pick, shown


def panel(user):
    return user.window.feature(Lessons).panel


def text(user):
    QApplication.processEvents()
    return panel(user).text.toPlainText().replace("\u00a0", " ")


def begin(user, key):
    user.press("Ctrl+L")
    user.click(LESSONS[key].title.translated(), shown(user, Gallery))
    user.settle()


def write(user, name, words):
    box = user.control(name, QPlainTextEdit)
    box.setFocus()
    box.selectAll()
    box.insertPlainText(words)


def test_a_student_predicts_reveals_and_goes_on(user):
    begin(user, "by-hand")
    assert "What is its weighted sum" in text(user) and "stays at +1" not in text(user)
    assert "at rest" not in user.verdict.lower() and user.frame.limit is None
    assert not user.window.page.settings.isVisible()
    user.click("Reveal")
    user.settle()
    assert "stays at +1" in text(user) and "at rest" in user.verdict.lower()
    assert user.studio.snapshot.position == 1

    for expected in ([1, 1, -1], [1, -1, -1]):
        user.press("PgDown")
        user.settle()
        assert user.frame.state.tolist() == expected
    user.click("Next step")
    user.click("Next step")
    user.settle()
    table = user.window.page.panes[user.view("transitions").place]
    assert table.curtain.isVisible() and not table.front.isVisible()
    user.press("F8")
    user.settle()
    assert table.front.isVisible() and len(table.front.table().rows) == 8
    user.press("PgUp")
    assert panel(user).count.text() == "3 / 4" and "fixed point" not in text(user)
    assert not user.studio.document.modified and not user.studio.document.history.undo_label


def test_a_scene_does_not_lose_the_students_changes(user):
    begin(user, "four-regimes")
    user.type("Gain", "0,77")
    user.click("Set up this step")
    assert user.project.recurrent.network.gain == 0.3
    user.click("Next step")
    user.studio.playback.pause()
    user.menu("edit", "Undo")
    assert user.project.recurrent.network.gain == 0.77
    begin(user, "ties")
    assert shown(user, QMessageBox)
    answer(user, "Cancel")
    assert user.project.recurrent.network.gain == 0.77


@pytest.mark.parametrize("key", LESSONS)
def test_every_step_fits_the_window_and_its_views_apply(user, key):
    user.studio.document.open(LESSONS[key].project())
    for index, step in enumerate(user.project.lesson.steps):
        assert user.project.layout.step == index
        if step.asks:
            user.press("PgDown")
        QApplication.processEvents()
        page, layout, page_text = user.window.page, user.project.layout, panel(user).text
        kinds = {kind.key: kind for kind in page.workspace.views}
        assert set(layout.views) <= set(kinds)
        assert set(layout.controls) <= {*NO_CONTROLS, *(s.key for s in page.workspace.sections)}
        for view, options in layout.options.items():
            msgspec.convert(options, kinds[view].Options)
        for pane in page.panes.values():
            assert pane.isHidden() or pane.front.obstacle(user.project) is None
        formulas = re.findall(r"\$+([^$]+)\$+", step.text)
        assert not page_text.page.faults and page_text.page.formulas == formulas
        assert not page_text.verticalScrollBar().maximum()
        assert page_text.page.defaultFont().pointSizeF() > font().pointSizeF()
        assert user.window.size().toTuple() == (1366, 768)
        user.press("PgDown")
    assert not user.studio.document.modified


def test_no_view_tells_which_letter_the_noisy_cue_is(user):
    begin(user, "recall")
    user.click("Next step")
    user.settle()
    overlap = user.view("overlap")
    assert user.window.page.panes[overlap.place].curtain.isVisible()
    enlarged = user.view("patterns").chosen.name.text()
    user.press("F8")
    user.wait(overlap.isVisible)
    assert f"{enlarged}. Its overlap" not in text(user) and "T. Its overlap" in text(user)


def test_the_energy_plot_keeps_the_guarantee_back_until_reveal(user):
    begin(user, "parallel")
    user.window.feature(Lessons).go_to(2)
    user.settle()
    assert list(user.view("energy").table().headers[1:]) == ["E"]
    user.press("F8")
    user.wait(lambda: list(user.view("energy").table().headers[1:]) == ["E never rises"])


def test_the_raster_shows_the_start_of_a_lone_neuron(user):
    begin(user, "stochastic")
    image = user.view("raster").image
    image.render()
    assert not image.qimage.isNull()


def test_a_lecturer_writes_a_lesson_and_hands_it_out(user, tmp_path):
    user.menu("lessons", "Write a lesson")
    user.type("Title of the lesson", "Chaos <b>& order</b>")
    user.type("Title of the step", "Gain")
    write(user, "Text", "Raise **the gain** $g$.\n\n$$x_i = \\tanh(g u_i)$$")
    assert panel(user).lesson_title.text() == "Chaos <b>& order</b>"
    assert text(user).startswith("Raise the gain")
    assert panel(user).text.page.formulas == ["g", "x_i = \\tanh(g u_i)"]

    user.click("Add a step")
    user.type("Gain", "0.9")
    user.click("Weights", user.control("Lesson editor"))
    user.click("Keep this scene")
    write(user, "Question to predict", "What period?")
    write(user, "Answer", "Six.")
    user.type("Steps to play", "12")
    user.click("Add a step")
    user.click("Move up")
    assert [step.asks for step in user.project.lesson.steps] == [False, False, True]
    user.click("Remove the step")
    user.click("Save for students…")
    pick(user, tmp_path / "chaos")

    user.open(nn.load(tmp_path / "chaos.nnstudio"))
    assert user.project.recurrent.network.gain == 1.2 and panel(user).count.text() == "1 / 2"
    with pytest.raises(LookupError):
        user.control("Steps of the lesson", QListWidget)
    user.click("Next step")
    assert "What period?" in text(user) and "Six." not in text(user)
    assert "weights" not in user.project.layout.controls != ()
    user.click("Reveal")
    user.settle()
    assert "Six." in text(user) and "period is 6" in user.verdict
    assert user.studio.snapshot.position == 12


def test_writing_is_undone_and_too_much_text_is_refused(user):
    user.menu("lessons", "Write a lesson")
    QTest.keyClicks(user.control("Title of the step", QLineEdit), "A title")
    write(user, "Text", "x" * (MAX_TEXT + 1))
    assert "at most 5000" in user.notice and user.project.lesson.steps[0].text == ""
    user.menu("edit", "Undo")
    assert user.project.lesson.steps[0].title == ""
    user.menu("edit", "Undo")
    assert user.project.lesson is None and not panel(user).isVisible()
    user.menu("edit", "Redo")
    user.menu("lessons", "Remove the lesson")
    assert user.project.lesson is None


def test_the_gallery_is_worked_by_keyboard(user):
    user.press("Ctrl+L")
    gallery = shown(user, Gallery)
    QTest.keyClick(gallery.focusWidget(), Qt.Key.Key_Tab)
    QTest.keyClick(gallery.focusWidget(), Qt.Key.Key_Return)
    assert user.project.lesson.built_in == "by-hand"  # the second, after the tour


def test_an_open_lesson_follows_the_language(user):
    class Shouting(gettext.NullTranslations):
        def gettext(self, message):
            return message if "{" in message else message.upper()

    begin(user, "ties")
    use_catalogue(Shouting())
    try:
        user.window.rebuild()
        assert "A WEIGHTED SUM OF EXACTLY ZERO" in text(user) and not user.studio.document.modified
    finally:
        use_catalogue(gettext.NullTranslations())


def test_the_settings_come_back_when_a_lesson_that_hid_them_is_left(user):
    user.window.feature(Lessons).open("feedback")
    user.settle()
    user.press("Ctrl+N")
    assert user.window.page.settings.isVisible()
