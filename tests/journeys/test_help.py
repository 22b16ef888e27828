"""The manual and the glossary open in the window."""

from PySide6.QtCore import QUrl

from nnstudio.ui.help.glossary import Glossary
from nnstudio.ui.help.manual import Manual


def test_the_manual_is_searched_and_its_links_are_followed(user):
    user.press("F1")
    manual = user.window.findChild(Manual)
    first = manual.page.path
    user.type("Search", "import-linter", manual)
    assert manual.isVisible() and manual.page.path != first
    assert manual.page.textCursor().selectedText() == "import-linter"
    assert manual.contents.isRowHidden(0)
    manual.page.anchorClicked.emit(QUrl("mathematics.md#what-is-guaranteed"))
    top = manual.page.cursorForPosition(manual.page.rect().topLeft())
    assert (manual.page.path.name, top.block().text()) == ("mathematics.md", "What is guaranteed")
    user.click("Close", manual)


def test_the_glossary_finds_a_term(user):
    user.menu("help", "Glossary")
    glossary = user.window.findChild(Glossary)
    assert "fixed point" in glossary.entries.toPlainText()
    user.control("Search", within=glossary).setText("EPOCH")
    assert "An epoch is one pass" in glossary.entries.toPlainText()
    assert "fixed point" not in glossary.entries.toPlainText()
    user.click("Close", glossary)
