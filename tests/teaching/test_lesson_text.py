"""A lecturer's Markdown is typeset, loads nothing and leads nowhere."""

import pytest
from PIL import Image
from PySide6.QtGui import QColor, QImage, QPainter

from nnstudio.ui.lessons.markdown import MarkdownDocument
from nnstudio.ui.theme import font


@pytest.fixture
def read(qapp):
    def read(markdown):
        page = MarkdownDocument(font(), 300)
        page.add(markdown)
        return page

    return read


def painted(page):
    image = QImage(300, 300, QImage.Format.Format_RGB32)
    image.fill(QColor("white"))
    with QPainter(image) as painter:
        page.drawContents(painter)
    return {image.pixel(x, y) & 0xFFFFFF for x in range(0, 300, 2) for y in range(0, 300, 2)}


@pytest.mark.parametrize(
    ("markdown", "formulas"),
    [
        ("So $a_1 * b_2$ and $c_*$.", ["a_1 * b_2", "c_*"]),
        ("Then\n$$\n\\frac{1}{2}\n$$\nfollows", ["\\frac{1}{2}"]),
        ("- **bold $x$**\n- $y$", ["x", "y"]),
        ("| a | b |\n|---|---|\n| $|x|$ | 2 |", ["|x|"]),
        ("$$\\begin{pmatrix} 0 & 1 \\\\ 1 & 0 \\end{pmatrix}$$", None),
        ("It costs $5 or $6.", []),
        ("`$x$` and \\$y\\$", []),
    ],
)
def test_formulas_are_found(read, markdown, formulas):
    page = read(markdown)
    assert page.formulas == ([markdown.strip("$")] if formulas is None else formulas)
    assert not page.faults and "\ue000" not in page.toPlainText()


@pytest.mark.parametrize(
    "latex",
    [
        "\\frac{",
        "\\newcommand{\\a}{\\a\\a}\\a",
        "{" * 20 + "x" + "}" * 20,
        "x+" * 400 + "x",
        "\\left(\\rule{1em}{9999999em}\\right)",
    ],
    ids=["unfinished", "macro", "deep", "long", "huge"],
)
def test_a_formula_that_cannot_be_typeset_shows_as_typed(read, latex):
    page = read(f"See ${latex}$.")
    assert page.faults == [latex] and page.toPlainText() == f"See ${latex}$."


def test_a_wide_formula_shrinks_to_the_page(read):
    assert read("$$" + "x+" * 100 + "x$$").size().width() <= 300


@pytest.mark.parametrize(
    "markdown",
    [
        "![a cat]({path})",
        "![a cat]({uri})",
        "![a cat][1]\n\n[1]: {path}",
        "[![a cat]({path})]({uri})",
        "| x |\n|---|\n| ![a cat]({path}) |",
        '<img src="{path}" alt="a cat">',
        '<table background="{path}"><tr><td>a cat</td></tr></table>',
        "[a cat]({uri})",
    ],
)
def test_pictures_links_and_html_stay_text(read, tmp_path, markdown):
    path = tmp_path / "red.png"
    Image.new("RGB", (50, 50), "red").save(path)
    page = read(markdown.format(path=path.as_posix(), uri=path.as_uri()))
    assert "a cat" in page.toPlainText() and 0xFF0000 not in painted(page)
    assert "<img" not in page.toHtml() and "<a " not in page.toHtml()


def test_a_block_quote_is_a_note_in_smaller_type(read):
    words = "word " * 60
    assert read(f"> {words}").size().height() < 0.9 * read(words).size().height()
    assert read("Text\n\n> So $x_i$ is **bold**.").formulas == ["x_i"]
