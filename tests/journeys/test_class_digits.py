"""Three drawn digits are stored in whole numbers, recalled both ways, and handed in."""

from io import BytesIO

import numpy as np
from pypdf import PdfReader

from nnstudio.ui.widgets.number_table import NumberTable
from tests.journeys.reporting import add, hand_in, look, numbers, run_to_the_end

DRAWN = {
    "1": "..#.. .##.. ..#.. ..#.. ..#.. ..#.. .###.",
    "4": "#...# #...# #...# ##### ....# ....# ....#",
    "2": ".###. #...# ....# ...#. ..#.. .#... #####",
}
DIGITS = np.array([[2 * (c == "#") - 1 for c in d.replace(" ", "")] for d in DRAWN.values()])
W = DIGITS.T @ DIGITS - 3 * np.eye(35)


def click_cells(user, grid, cells):
    for cell in cells:
        user.click_at(grid, grid.cell_box(int(cell)).center())
    user.settle()


def changes_by_hand(state, groups):
    pictures = [state]
    for group in groups * 3:
        new, u = pictures[-1].copy(), W[group] @ pictures[-1]
        new[group] = np.where(u, np.sign(u), new[group])
        if (new != pictures[-1]).any():
            pictures.append(new)
    return np.array(pictures)


def test_the_assignment(user, tmp_path):
    user.menu("file", "New")
    view = look(user, "patterns")
    for field, side in zip(view.grid.sides, (7, 5), strict=True):
        field.selectAll()
        user.keys(field, side)
    for name, digit in zip(DRAWN, DIGITS, strict=True):
        user.click("Draw", view)
        user.settle()
        click_cells(user, view.chosen.pad, np.flatnonzero(digit > 0))
        user.type("Name", name, view)
        assert view.list.card_size().width() < 0.6 * view.chosen.pad.width()
    user.choose("Rule", "Hebb")
    user.click("Divide by N")
    user.settle()
    assert "already at rest. It is the stored pattern “2”" in user.verdict
    add(user, "patterns")
    add(user, "matrix")
    pane = user.window.page.panes[view.place]
    user.click("Enlarge", pane)
    user.settle()
    table = pane.front.findChild(NumberTable)
    assert table.verticalScrollBar().maximum() == table.horizontalScrollBar().maximum() == 0
    user.click("Enlarge", pane)

    click_cells(user, look(user, "states").grid, [0, 7, 12, 18, 24, 31])
    assert user.verdict.startswith("Will settle. Forecast: At rest after 1 sweep.")
    run_to_the_end(user)
    assert user.verdict.startswith("Stationary. At rest after 1 sweep.")
    film = look(user, "filmstrip")
    user.click("Every change")
    add(user, "filmstrip")
    cue, neurons = user.project.recurrent.start.copy(), list(range(35))
    for sheet, groups in zip(film.sheets, ([neurons], [[i] for i in neurons]), strict=True):
        shown = [sheet.tile(k).pixels.ravel() for k in range(sheet.count)]
        assert np.array_equal(shown, changes_by_hand(cue, groups))
        assert np.array_equal(shown[-1], DIGITS[2])

    page = hand_in(user, tmp_path / "digits.html")
    (matrix,) = (table for table in page.tables if len(table) == 36)
    assert np.array_equal(numbers(row[1:36] for row in matrix[1:]), W)
    assert len(page.pictures) == 3 + 2
    pdf = PdfReader(BytesIO(hand_in(user, tmp_path / "digits.pdf")))
    printed = " ".join(" ".join(each.extract_text() for each in pdf.pages).split())
    for words in (
        "Synchronous (all at once)",
        "Sequential (asynchronous, one at a time)",
        "rule: Hebb",
    ):
        assert words in page.text and words in printed
