import gettext
import re

import pytest
from PySide6.QtWidgets import QAbstractButton, QComboBox, QLabel, QTabBar, QWidget

from nnstudio import LevenbergMarquardt, Project
from nnstudio.content.languages import languages
from nnstudio.content.learning_projects import built_in
from nnstudio.core.messages import use_catalogue
from nnstudio.families.layered.edits import with_trainer
from nnstudio.ui.language import apply_language
from nnstudio.ui.shell.settings_section import SettingsSection
from nnstudio.ui.widgets.form import ChoiceBox
from tests.journeys.dialogs import shown


@pytest.fixture(autouse=True)
def english_afterwards(qapp):
    yield
    apply_language("en")


def test_the_menu_changes_the_language_of_controls_verdicts_and_errors(user):
    assert {"en", "pl", "ru"} <= set(languages())
    user.settle()
    user.menu("view", "Language", "Русский")
    user.wait(lambda: user.window.menus["file"].title().replace("&", "") == "Файл")
    user.wait(lambda: user.verdict.startswith("Хао"))
    user.settle()
    assert not re.search("[a-z]", user.verdict)
    user.studio.edit_setup(None, lambda setup: setup.replace(start=[0]))
    assert re.search("[а-я]{5}", user.notice)

    user.menu("view", "Язык", "Polski")
    user.wait(lambda: user.window.menus["file"].title().replace("&", "") == "Plik")
    assert "Lapunowa" in user.verdict


class Shouting(gettext.NullTranslations):
    """Turns every translated word to capitals, so that an untranslated one stands out."""

    def gettext(self, text):
        return re.sub(r"\{[^}]*\}|[a-z]+", lambda m: m[0] if "{" in m[0] else m[0].upper(), text)

    def ngettext(self, one, many, count):
        return self.gettext(many)


def texts(root):
    for widget in root.findChildren(QWidget):
        yield from (widget.toolTip(), widget.accessibleName()) if not widget.objectName() else ()
        if isinstance(widget, QLabel | QAbstractButton):
            yield re.sub("<[^>]*>|&\\w+;", "", widget.text())
        elif isinstance(widget, QComboBox):
            yield from map(widget.itemText, range(widget.count()))
        elif isinstance(widget, QTabBar):
            yield from map(widget.tabText, range(widget.count()))


def test_no_view_has_words_that_bypass_translation(user):
    use_catalogue(Shouting())
    user.window.rebuild()
    for switch in user.window.transport.switches.values():
        switch.click()
        for kind in user.window.page.workspace.views:
            user.window.page.show_view(kind.key)
    key_names = "Ctrl|Shift|Space|Home|Left|Right|Down"
    found = list(texts(user.window.centralWidget()))
    assert len(found) > 1000
    assert {text for text in found if re.search("[a-z]{3}", re.sub(key_names, "", text))} == set()


def test_help_lists_the_keys(user):
    user.window.menus["help"].actions()[2].trigger()
    listed = [label.text() for label in shown(user).findChildren(QLabel)]
    assert listed[listed.index("Space") + 1] == "Run"
    assert {"F5", "Ctrl+L", "Ctrl+R", "Ctrl+S"} <= set(listed)
    shown(user).reject()


def test_long_choices_are_shown_whole(user):
    user.open(Project().with_setup(with_trainer(built_in("iris"), LevenbergMarquardt)))
    apply_language("ru")
    user.window.rebuild()
    user.settle()
    for section in user.window.page.findChildren(SettingsSection):
        section.more.click()
    user.settle()
    boxes = [box for box in user.window.page.findChildren(ChoiceBox) if box.isVisible()]
    assert any("Марквардт" in box.currentText() for box in boxes)
    for box in boxes:
        shown = box.currentText().partition(" (")[0]
        assert box.fontMetrics().horizontalAdvance(shown) + 20 < box.width(), shown
