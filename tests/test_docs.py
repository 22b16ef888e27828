import re
from pathlib import Path

import pytest

import nnstudio as nn
from nnstudio.content.manual import anchor_of, manual_pages
from nnstudio.families import FAMILIES
from nnstudio.project.report import Entry, Report
from nnstudio.teaching.gallery import LESSONS

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(page):
    return re.findall(r"^```python\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=lambda p: p.name)
def test_python_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "example"}
    for example in examples(page):
        exec(compile(example, page.name, "exec"), names)
    assert len(names) > 2


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#\s]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_headings_that_exist(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#([^)]+)\)", page.read_text("utf-8")):
        text = (page.parent / path if path else page).read_text("utf-8")
        assert anchor in map(anchor_of, re.findall(r"^#+ (.+)", text, re.MULTILINE)), path


def topic_column(index):
    lines = (ROOT / "docs/topics.md").read_text("utf-8").splitlines()
    cells = [line.split("|")[1 + index].strip() for line in lines if line.startswith("| ")][1:]
    return {name for cell in cells if cell for name in cell.split("; ")}


def test_the_course_topics_name_every_lesson():
    assert topic_column(1) == {str(lesson.title) for lesson in LESSONS.values()}
    assert f"{len(LESSONS)} lessons" in (ROOT / "README.md").read_text("utf-8")


def test_the_course_topics_name_every_network():
    networks = [each for family in FAMILIES.values() for each in family.part("catalogue").NETWORKS]
    assert topic_column(2) == {str(network.name) for network in networks}


def test_every_public_name_is_documented():
    words = {word for page in PAGES for word in re.findall(r"\w+", page.read_text("utf-8"))}
    assert set(nn.__all__) - words == set()


def test_the_example_that_rewords_a_report_and_a_lesson(tmp_path):
    names = {}
    exec(next(code for code in examples(ROOT / "docs/python.md") if "reworded" in code), names)
    project = LESSONS["xor"].project().replace(report=Report(entries=[Entry("A"), Entry("B")]))
    nn.save(names["reworded"](project), tmp_path / "lab.nnstudio")
    saved = nn.load(tmp_path / "lab.nnstudio")
    assert saved.report.title == "Lab 3"
    assert [entry.title for entry in saved.report.entries] == ["Task 1", "B"]
    assert saved.lesson.steps[0].text == project.lesson.steps[0].text + " Work in pairs."


def test_help_lists_every_page():
    listed = {page.path for page in manual_pages()}
    assert listed == set(next(iter(listed)).parent.glob("*.md"))
