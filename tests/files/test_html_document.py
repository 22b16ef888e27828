from html.parser import HTMLParser

import numpy as np
import pytest

from nnstudio.core.blocks import Grid, Picture, Words, Working
from nnstudio.core.grids import excerpt, figure
from nnstudio.core.messages import InputError
from nnstudio.core.table import Table
from nnstudio.core.values import replace_at
from nnstudio.families.recurrent.dynamics import Parallel
from nnstudio.files.documents.html_document import cleaned, html_page
from nnstudio.project.project import Project
from nnstudio.project.report import Entry, Report
from nnstudio.teaching.description import changes, describe
from nnstudio.teaching.report_layout import report_blocks

MARKUP = '<script>alert("x")</script><img src="a.png"> a < b & {c}'


class Reader(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.tags, self.text = set(), ""
        self.feed(page)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)

    def handle_data(self, data):
        self.text += data


def test_users_text_stays_text_everywhere():
    content = (Words(MARKUP, MARKUP), Grid((MARKUP,), ((MARKUP,),), MARKUP), Working((MARKUP,)))
    entry = Entry(MARKUP, content, MARKUP, circumstances=((MARKUP, MARKUP),))
    page = Reader(html_page(report_blocks(Report(MARKUP, MARKUP, (entry,)))))
    assert not page.tags & {"script", "img"}
    assert page.text.count(MARKUP) == 13


def test_a_worked_step_keeps_its_formula_and_nothing_else():
    assert cleaned('<i onclick="f()">u</i><sub>1</sub> &lt; <a href="b">2</a></td><b>3') == (
        "<i>u</i><sub>1</sub> &lt; 2<b>3</b>"
    )
    with pytest.raises(InputError):
        Picture(np.frombuffer(b"<svg></svg>", np.uint8), 10, 10)


def test_typed_numbers_are_exact_and_computed_ones_are_rounded():
    values = [0.12345678, -1 / 3, -0.0, 2**62, np.float64(3), None, np.nan, -np.inf]
    texts = ["0.12345678", "−0.333333", "0", "4611686018427387904", "3", "", "", "−∞"]
    assert list(map(figure, values)) == texts


def test_a_cut_table_says_so():
    grid, note = excerpt(Table((), np.zeros((300, 100))))
    assert (len(grid.rows), len(grid.rows[0])) == (110, 101) and "300 × 100" in note.text


def test_settings_count_from_one_and_are_printed_once():
    project = replace_at(Project(), "recurrent.dynamics", Parallel(((0, 1), (2,))))
    other = replace_at(project, "recurrent.network.tie", "up")
    assert dict(describe(project.setup, project.seed).facts)["Blocks"] == "{1, 2}, {3}"
    assert (
        changes(project.setup, other.setup, 0) == "On a tie Keep the state → Take the higher state"
    )
    entries = [
        Entry("x", description=describe(each.setup, 0)) for each in (project, other, project)
    ]
    text = Reader(html_page(report_blocks(Report(entries=entries)))).text
    assert (
        text.count("Neurons:\xa03") == 1
        and "Changed settings. On a tie:\xa0Take the higher state." in text
    )
    assert text.count("i \\ j") == text.count("Neurons are numbered from 1") == 1
    assert "it keeps its output" in text and "a tie, it gives 1" in text
