"""What a student does in a class: pasting, running, adding to the report and handing it in."""

from html.parser import HTMLParser

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QSlider

from nnstudio.core.numbers import parse_number
from nnstudio.files.documents.writing import FORMATS
from nnstudio.ui.files.import_dialog import ImportDialog
from nnstudio.ui.reports.add_dialog import AddDialog
from nnstudio.ui.reports.review_dialog import ReviewDialog
from tests.journeys.dialogs import pick, shown


def look(user, key):
    view = user.view(key)
    user.settle()
    return view


def begin_adding(user, key):
    """Through the view's own menu."""
    pane = user.window.page.panes[look(user, key).place]
    user.click("This view", pane)
    (menu,) = (child for child in pane.actions_button.children() if child.isVisible())
    user.menu(menu, "Add to report")
    menu.close()
    return shown(user, AddDialog)


def add(user, key, comment="", title=None, tick=(), caption=None):
    count, dialog = len(user.project.report.entries), begin_adding(user, key)
    if title:
        dialog.title.selectAll()
        QTest.keyClicks(dialog.title, title)
    if caption:
        dialog.caption.selectAll()
        QTest.keyClicks(dialog.caption, caption)
    user.keys(dialog.comment, comment)
    for name in tick:
        user.click(name, dialog)
    user.click("Add", dialog)
    user.wait(lambda: len(user.project.report.entries) > count)
    user.settle()
    return user.project.report.entries[-1]


def review(user):
    user.menu("report", "Review")
    return shown(user, ReviewDialog)


def hand_in(user, path):
    user.menu("report", f"Export as {FORMATS[path.suffix]}")
    pick(user, path)
    user.settle()
    return Page(path) if path.suffix == ".html" else path.read_bytes()


class Page(HTMLParser):
    """An exported file's text, headings, pictures and tables."""

    def __init__(self, path):
        super().__init__()
        self.text, self.headings, self.pictures, self.tables, self.tags = "", [], [], [], []
        self._open = ""
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag, attrs):
        self._open = self._open if tag == "p" and self._open == "td" else tag
        self.tags.append(tag)
        if tag == "img":
            self.pictures.append(dict(attrs)["src"])
        elif tag == "table":
            self.tables.append([])
        elif tag == "tr":
            self.tables[-1].append([])
        elif tag in ("td", "th"):
            self.tables[-1][-1].append("")

    def handle_endtag(self, tag):
        self._open = ""

    def handle_data(self, data):
        data = data.replace("\xa0", " ")
        self.text += data
        if self._open == "h2":
            self.headings.append(data)
        elif self._open in ("td", "th"):
            self.tables[-1][-1][-1] += data

    def table(self, header):
        """The rows of the first table with a column whose name starts so."""
        return next(t[1:] for t in self.tables if any(name.startswith(header) for name in t[0]))


def paste(user, text, table=None, column=0):
    """Into a table's first row, or else into the window."""
    QApplication.clipboard().setText(text)
    if table:
        user.window.activateWindow()
        QApplication.processEvents()
        user.click_at(table, table.visualRect(table.model().index(0, column)).center())
    user.press("Ctrl+V")
    if dialog := shown(user, ImportDialog):
        assert not table
        user.wait(lambda: not dialog.busy)
        user.click("Import", dialog)
    user.settle()


def run_to_the_end(user):
    """Flat out."""
    QTest.keyClick(user.control("Speed", QSlider), Qt.Key.Key_End)
    user.click("Run")
    user.settle()


def step(user, count=1):
    for _ in range(count):
        QTest.mouseClick(user.window.transport.buttons["step"], Qt.MouseButton.LeftButton)
    user.settle()


def numbers(rows):
    return np.array([[parse_number(cell) for cell in row] for row in rows])
