"""PDF and Word, read back with other people's readers."""

import io
import multiprocessing
import re
from pathlib import Path

import docx
import numpy as np
import pytest
from PIL import Image, ImageColor
from pypdf import PdfReader

import nnstudio as nn
from nnstudio.core.blocks import Grid, Heading, Picture, Prose, Words, Working
from nnstudio.core.grids import drawings, excerpt, grid
from nnstudio.core.table import Table
from nnstudio.files.documents.equations import from_latex, plain
from nnstudio.files.documents.images import drawings_of
from nnstudio.files.documents.lines import Equation, StyledText, prose_lines, worked_lines
from nnstudio.files.documents.tables import TEXT_WIDTH, fitted_parts
from nnstudio.files.documents.writing import FORMATS, write_document, writing_document
from nnstudio.project.report import Entry, Report
from nnstudio.teaching.description import describe
from nnstudio.teaching.report_layout import report_blocks
from nnstudio.ui.theme import POSITIVE

MARKUP = '#read("a")*b*<w:t>&amp;@c//żółć_Сеть'
LATEX = (
    r"\frac{1}{2} \sum_{k=1}^{P} \left( y_k - \hat{d} \right)^2",
    r"\begin{bmatrix} 0 & -1 \\ 1 \end{bmatrix} \mathbf{W} \sqrt[3]{x} \sqrt{y} \binom{n}{k}",
    r"f(u) = \begin{cases} 1 & u \ge 0 \\ 0 & \text{else} \end{cases}",
    r"\lim_{t \to \infty} \bar{x}' \vec{w} \| x \| \overline{ab}",
    r"\left. x \right| \operatorname{sgn} \%",
)


def pages(path):
    return [page.extract_text() for page in PdfReader(path).pages]


def text_of(path):
    if path.suffix == ".pdf":
        return "".join(pages(path))
    if path.suffix == ".docx":
        return "".join(docx.Document(path).element.body.xpath(".//w:t/text()"))
    return path.read_text("utf-8")


def picture(**more):
    pixels, file = np.random.default_rng(0).integers(256, size=(9, 12, 3)), io.BytesIO()
    Image.fromarray(pixels.astype(np.uint8)).save(file, "PNG")
    return Picture(np.frombuffer(file.getvalue(), np.uint8), 120, 90, **more), pixels


@pytest.mark.parametrize("suffix", [".pdf", ".docx"])
def test_users_text_stays_text(tmp_path, suffix):
    content = Words(MARKUP + "\0\ud800", MARKUP), Grid(("a",), ((MARKUP,),)), picture()[0]
    entry = Entry(MARKUP, content, MARKUP, caption=MARKUP, notes=MARKUP)
    report = Report(MARKUP, MARKUP, (entry,), course=MARKUP)
    write_document(report_blocks(report), path := tmp_path / f"a{suffix}")
    assert re.sub(r"\s", "", text_of(path)).count(MARKUP) == 11


def test_formulas_are_typeset_and_are_word_s_own(tmp_path):
    step = "<i>u</i><sub>1</sub> = 2·(−0.5) = <b>−1</b>"
    blocks = [*(Prose(f"So $${latex}$$") for latex in LATEX), Working((step,))]
    for suffix in FORMATS:
        write_document(blocks, tmp_path / f"a{suffix}")
        assert "frac{" not in text_of(tmp_path / f"a{suffix}")
    assert "∑" in pages(tmp_path / "a.pdf")[0] and "𝑢" in pages(tmp_path / "a.pdf")[0]
    body = docx.Document(tmp_path / "a.docx").element.body
    assert len(body.xpath(".//m:oMathPara")) == len(LATEX) and body.xpath(".//m:f/m:den")
    assert "".join(body.xpath("./w:p/m:oMath//m:t/text()")) == "u1=2⋅−0.5=−1"
    assert body.xpath("./w:p/m:oMath/m:d[m:dPr/m:begChr/@m:val='(']//m:t/text()") == ["−", "0.5"]


def test_control_characters_and_long_words_and_formulas_stay_on_the_page(tmp_path):
    word, terms = "Abcdefghij" * 16, "+".join(f"w_{{{k}}} x_{{{k}}}" for k in range(30))
    blocks = [Heading(word), Prose(f"one\ttwo\a\x1b three\n- item\n\n$$({terms})$$")]
    write_document(blocks, tmp_path / "a.pdf")
    lines = pages(tmp_path / "a.pdf")[0].splitlines()
    assert "one two three" in lines and 0 < max(line.count("bcd") for line in lines) < 8
    assert 0 < max(line.count("+") for line in lines) < 15
    write_document(blocks, tmp_path / "a.docx")
    _, listed, formula = docx.Document(tmp_path / "a.docx").paragraphs
    assert (listed.text, listed.alignment.name) == ("one two three\n- item", "LEFT")
    assert len(formula._p.xpath("m:oMath")) > 3


def test_aligned_equations_named_functions_and_sums_are_read(tmp_path):
    text = r"$$\begin{aligned} c &= \arg\min_k d_k \\ u &= \sum_j w_j x_j + b \end{aligned}$$"
    ((formula,),) = prose_lines(text)
    assert [plain(row) for row in formula.node.parts] == ["c=argminkdk", "u=∑jwjxj+b"]
    write_document([Prose(text)], tmp_path / "a.docx")
    body = docx.Document(tmp_path / "a.docx").element.body
    assert "".join(body.xpath(".//m:eqArr//m:nary/m:e//m:t/text()")) == "wjxj"


def test_one_wide_column_does_not_split_a_table_into_many_parts():
    headers = ["name", "x" * 30, *map(str, range(60))]
    parts = fitted_parts(grid(headers, np.full((14, 62), -1)))
    assert len(parts) == 3 and [c[0] for part in parts for c in part.columns[1:]] == headers[1:]


@pytest.mark.parametrize("text", ["$5 or $6", r"$\nosuch{x}$", r"$\frac{1$", r"$\def\a{\a}\a$"])
def test_what_is_no_formula_stays_as_typed(text):
    assert prose_lines(text) == [[StyledText(text)]]


def test_a_worked_step_s_words_stay_words():
    (line,) = worked_lines('<b>2. Błąd</b> w₂₁⁽¹⁾ = tanh(0.5), był w domu <span class="r">x</span>')
    (formula,) = (run for run in line if isinstance(run, Equation))
    assert plain(formula.node) == "w21(1)=tanh(0.5)"
    assert "".join(run.text for run in line if run != formula) == "2. Błąd , był w domu x"
    assert plain(from_latex(r"\alpha_1")) == "α1"


@pytest.mark.parametrize(("size", "count"), [(35, 1), (100, 4)])
def test_a_whole_matrix_fits_the_page_with_its_rows_and_columns_numbered(size, count):
    weights = np.random.default_rng(0).integers(-3, 4, (size, size))
    (matrix,) = excerpt(Table((), weights))
    parts = fitted_parts(matrix)
    assert len(parts) <= count + 1 and all(sum(p.widths) <= TEXT_WIDTH + 0.01 for p in parts)
    assert all(part.columns[0][1:] == tuple(map(str, range(1, size + 1))) for part in parts)
    printed = [column for part in parts for column in part.columns[1:]]
    numbers = np.array([[int(cell.replace("−", "-")) for cell in column] for column in printed])
    assert numbers[:, 0].tolist() == list(range(1, size + 1))
    assert (weights == numbers[:, 1:].T).all()


def test_a_flat_table_is_turned_and_a_narrow_one_folded():
    (turned,) = fitted_parts(grid([f"name {k}" for k in range(40)], [np.arange(40) + 0.125]))
    (folded,) = fitted_parts(grid(["t", "y"], [[k, -k] for k in range(1, 101)]))
    assert turned.columns[0][:2] == ("name 0", "name 1") and len(folded.columns[0]) < 30
    times = [cell for column in folded.columns if column[0] == "t" for cell in column[1:] if cell]
    assert times == [str(k) for k in range(1, 101)]


def test_a_section_that_is_kept_together_is_never_split(tmp_path):
    blocks = []
    for k, lines in enumerate([20, 20, 3, 50, 30]):
        blocks += [Heading(f"Begin{k}", together=True), *[Words("line")] * lines, Words(f"End{k}")]
    write_document(blocks, tmp_path / "key.pdf")
    found = [
        (re.findall(r"Begin(\d)", p), re.findall(r"End(\d)", p))
        for p in pages(tmp_path / "key.pdf")
    ]
    assert all(begun == ended for begun, ended in found) and sum(len(f[0]) for f in found) == 5
    write_document(blocks, tmp_path / "key.docx")
    paragraphs = docx.Document(tmp_path / "key.docx").paragraphs
    assert [each.text for each in paragraphs if not each.paragraph_format.keep_with_next] == [
        ""
    ] * 5
    on_new_pages = [each.text for each in paragraphs if each.paragraph_format.page_break_before]
    assert on_new_pages == [f"Begin{k}" for k in range(1, 5)]


def test_pixels_are_kept_exactly_when_a_figure_s_vectors_are_damaged(tmp_path):
    damaged, pixels = picture(pdf=np.frombuffer(b"%PDF-1.4 no", np.uint8))
    write_document(
        [damaged, *drawings(["A"], np.array([[1, -1, -1, 1]]), 2, "")], tmp_path / "a.pdf"
    )
    (page,) = PdfReader(tmp_path / "a.pdf").pages
    assert any(np.array_equal(each.image, pixels) for each in page.images)
    assert len(page.images) == 2 and "#" not in page.extract_text()
    with pytest.raises(nn.InputError, match="unreadable"):
        write_document([damaged.replace(png=damaged.png[:40])], tmp_path / "b.pdf")


def test_stopping_ends_the_typesetter_and_keeps_the_earlier_file(tmp_path):
    (path := tmp_path / "a.pdf").write_text("earlier")
    others, work = set(multiprocessing.active_children()), writing_document([Words("new")], path)
    while not set(multiprocessing.active_children()) - others:
        next(work)
    work.close()
    assert set(multiprocessing.active_children()) <= others and path.read_text() == "earlier"


@pytest.mark.parametrize("suffix", FORMATS)
def test_items_of_format_1_print_under_their_titles(tmp_path, suffix):
    files = sorted((Path(__file__).parents[1] / "project/formats").rglob("*1*.nnstudio"))
    report = max((nn.load(file).report for file in files), key=lambda each: len(each.entries))
    write_document(report_blocks(report), path := tmp_path / f"a{suffix}")
    assert report.entries
    for number, entry in enumerate(report.entries, 1):
        assert f"{number}. {entry.title}" in text_of(path)


def test_settings_name_the_inputs_and_say_what_the_import_did(tmp_path):
    (tmp_path / "a.csv").write_text("id,age,mass,y\n1,2,3,0.5\n2,,4,0.1\n3,5,6,0.7\n4,1,2,0.3\n")
    roles = ["ignore", "input", "input", "target"]
    data = nn.read_dataset(tmp_path / "a.csv", roles, missing="fill")
    description = describe(nn.suited_setup(data), 0)
    facts = dict(description.facts)
    assert (facts["Gaps filled with training means"], facts["Columns not used"]) == ("1", "“id”")
    assert description.tables[0].headers == ("Neuron", "age", "mass", "b")


def test_pictures_shrink_a_little_rather_than_leave_a_gap(tmp_path):
    tall = picture(caption="A plot")[0].replace(width=440, height=330)  # 2.7 of them fill a page
    write_document([tall] * 6, tmp_path / "plots.pdf")
    assert [page.count("A plot") for page in pages(tmp_path / "plots.pdf")] == [3, 3]


def test_a_drawing_has_the_windows_orange_for_plus_one_and_it_is_the_darker_in_grey():
    (drawing,) = drawings_of(Grid(("A",), (("#.",),), drawn=True))
    picture = Image.open(io.BytesIO(drawing.png))
    on, off = ((picture.width * k // 4, picture.height // 2) for k in (1, 3))
    assert picture.getpixel(on) == ImageColor.getrgb(POSITIVE)
    assert picture.convert("L").getpixel(on) + 50 < picture.convert("L").getpixel(off)
