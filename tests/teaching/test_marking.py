"""Students' files, and the marks that a key gives them."""

import csv
import io
import zipfile

import pytest

import nnstudio as nn
from nnstudio.cli import main
from nnstudio.core.answers import Condition, Goal
from nnstudio.core.work import finished
from nnstudio.families import FAMILIES
from nnstudio.files import submissions
from nnstudio.project.assignment import Response
from nnstudio.project.file import write_project
from nnstudio.teaching import goals
from nnstudio.teaching.marking import handed_in, marking
from nnstudio.teaching.practice import problem_kinds
from nnstudio.teaching.variants import Variants, variable_parts
from tests.teaching.hand_ins import PATTERNS, answered, hebb_project, made


@pytest.fixture(scope="module")
def lab():
    return made(hebb_project(), Variants(4, "own", left_out=("table", "guarantee")))


def packed(project):
    file = io.BytesIO()
    write_project(project, file)
    return file.getvalue()


def zipped(files, method=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def marked(key, tmp_path, files):
    (tmp_path / "all.zip").write_bytes(zipped(files))
    return finished(marking(key.answer_key, tmp_path / "all.zip"))


def causes(marks):
    return {file.name: str(cause) for file, cause in marks.remarks}


def test_variants_store_different_choices_of_the_lecturers_patterns():
    _, students = made(hebb_project(), Variants(4, "own", starts=False, chosen=3))
    chosen = {tuple(p.name for p in each.recurrent.memory.stored) for each in students}
    assert len(chosen) == 4 and all(len(names) == 3 and {*names} < {*PATTERNS} for names in chosen)
    with pytest.raises(nn.InputError, match="only 4 patterns"):
        made(hebb_project(), Variants(4, "own", chosen=5))


def test_a_students_file_holds_nothing_of_the_key(lab):
    student = lab[1][0]
    text = zipfile.ZipFile(io.BytesIO(packed(student))).read("project.json").decode()
    assert not any(f'"{word}"' in text for word in ("values", "right", "intermediates"))
    assert "Weights and biases" not in text and "Verdict" not in text
    assert not student.recurrent.network.weights.any()
    assert not student.assignment.setup.network.weights.any() and student.layout.predict_first


def test_a_key_made_again_or_for_more_students_fits_the_earlier_files(lab, tmp_path):
    larger, _ = made(hebb_project(), Variants(6, "own", left_out=("table", "guarantee")))
    marks = marked(larger, tmp_path, {"a.nnstudio": packed(answered(lab[1][3], lab[0]))})
    assert [(work.variant, work.total) for work in marks.works] == [(4, 3)]


def test_what_a_file_claims_is_not_believed(lab, tmp_path):
    key, students = lab
    other = key.answer_key.variants[1].questions
    work = answered(students[1], key).assignment
    claims = [each.replace(solution=q) for each, q in zip(work.questions, other, strict=True)]
    forged = work.replace(code=students[0].assignment.code, questions=(claims[0],) * 9)
    (work,) = marked(
        key, tmp_path, {"a.nnstudio": packed(students[1].replace(assignment=forged))}
    ).works
    same = other[0].answer == key.answer_key.variants[0].questions[0].answer
    assert (work.variant, work.total, len(work.judgements)) == (1, same, 3)


def test_every_file_is_marked_or_listed_with_its_cause(lab, tmp_path):
    key, students = lab
    good = [packed(answered(each, key, f"Student {k}")) for k, each in enumerate(students)]
    foreign = made(hebb_project(), Variants(1, "patterns"))[1][0]
    draft = students[2].replace(assignment=students[2].assignment.replace(student="student  2"))
    deep = zipped({"b.zip": zipped({"c.zip": zipped({"d.nnstudio": good[0]})})})
    marks = marked(
        key,
        tmp_path,
        {
            "Żółć Ж_11_assignsubmission_file_/lab.zip": zipped({"x/v.NNSTUDIO": good[0]}),
            "Żółć Ж_11_assignsubmission_file_/report.pdf": b"%PDF",
            "B_12_assignsubmission_file_/report.pdf": b"%PDF",
            "C_13_assignsubmission_file_v.nnstudio": good[1],
            "D_14_assignsubmission_file_v.nnstudio.zip": good[1],
            "__MACOSX/._v.nnstudio": b"",
            "a draft.nnstudio": packed(draft),
            "final.nnstudio": good[2],
            "final2.nnstudio": good[2],
            "cut.nnstudio": good[3][:-40],
            "empty.nnstudio": b"",
            "deep.zip": deep,
            "broken.zip": b"PK nothing",
            "foreign.nnstudio": packed(foreign),
            "key.nnstudio": packed(key),
            "plain.nnstudio": packed(nn.Project()),
        },
    )
    totals = {work.student: work.total for work in marks.works}
    assert totals == {"C": 3, "D": 3, "Student 2": 3, "Żółć Ж": 3}
    assert handed_in(marks.works[-1].submission).assignment.student == "Student 0"
    expected = {
        "B_12_assignsubmission_file_/report.pdf": "not an NN Studio project",
        "D_14_assignsubmission_file_v.nnstudio.zip": "Both are marked",
        "a draft.nnstudio": "“final.nnstudio” is marked instead",
        "final2.nnstudio": "identical to “final.nnstudio”",
        "cut.nnstudio": "damaged",
        "empty.nnstudio": "not an NN Studio project",
        "deep.zip/b.zip/c.zip": "at most 3 deep",
        "broken.zip": "damaged",
        "foreign.nnstudio": "another set",
        "key.nnstudio": "answer key",
        "plain.nnstudio": "no questions",
    }
    assert causes(marks).keys() == expected.keys()
    assert all(words in causes(marks)[name] for name, words in expected.items())


def test_zips_past_the_limits_are_refused_before_they_are_unpacked(lab, tmp_path, monkeypatch):
    key, good = lab[0], packed(answered(lab[1][0], lab[0]))
    many = dict.fromkeys((f"{k}.txt" for k in range(submissions.MAX_FILES + 1)), b"")
    with pytest.raises(nn.InputError, match="At most 5000 files"):
        marked(key, tmp_path, many)
    monkeypatch.setattr(submissions, "MAX_ONE_BYTES", 2**20)
    monkeypatch.setattr(submissions, "MAX_TOTAL_BYTES", 2**23)
    with pytest.raises(nn.InputError, match="zips may unpack to"):
        marked(key, tmp_path, {"large.nnstudio": bytes(2**23 + 1)})
    files = {
        "large.nnstudio": bytes(2**21),
        "swelling.nnstudio": zipped({"project.json": bytes(2**21)}),
        "swelling.zip": zipped({"a.nnstudio": bytes(2**23)}),
        "rare.zip": zipped({"a.nnstudio": good}, zipfile.ZIP_BZIP2),
        "z.nnstudio": good,
    }
    marks = marked(key, tmp_path, files)
    assert len(marks.works) == 1 and len(marks.remarks) == 4
    assert "at most 1 MB" in causes(marks)["swelling.nnstudio"]


def test_goals_are_run_again_from_the_students_settings(tmp_path):
    goal = Goal([Condition("period", "=", 2)], ["network.weights"])
    key, (student,) = made(
        nn.Project(), Variants(1, left_out=("step", "table", "verdict", "guarantee"), goal=goal)
    )
    given = student.recurrent
    swapping = given.replace(dynamics=nn.Synchronous())
    reached = next(
        setup
        for start in ([1, 1, 1], [1, 1, -1], [1, -1, 1], [-1, 1, 1])
        if nn.settle(given.network, start, (setup := swapping.replace(start=start)).dynamics).period
        == 2
    )
    cheating = reached.replace(network=given.network.replace(weights=2 * given.network.weights))
    offers = {"a": reached, "b": given, "c": cheating, "d": nn.LearningSetup(), "e": None}
    files = {
        f"{name}.nnstudio": packed(
            student.replace(assignment=student.assignment.answering(0, Response(setup=setup)))
        )
        for name, setup in offers.items()
    }
    works = marked(key, tmp_path, files).works
    assert [work.total for work in works] == [1, 0, 0, 0, 0]
    assert "unchanged: the weights" in str(works[2].judgements[0].words)


def test_a_goal_that_needs_no_work_is_refused_and_an_endless_run_is_stopped(monkeypatch):
    easy = Goal([Condition("regime", "=", "stationary")])
    with pytest.raises(nn.InputError, match="harder"):
        made(nn.Project(), Variants(1, goal=easy))
    monkeypatch.setattr(goals, "LONGEST_RUN", 0.05)
    setup = nn.LearningSetup()
    endless = setup.replace(stop=setup.stop.replace(goal=None, epochs=10**9))
    judgement, _ = finished(goals.reaching(Goal([Condition("error", "<", 1)]), setup, endless, 0))
    assert not judgement.right and "stopped" in str(judgement.words)


def test_a_goals_quick_run_gives_the_facts_of_a_full_one():
    engine_type = FAMILIES["learning"].engine_type
    for setup in (nn.LearningSetup(), nn.LearningSetup(trainer=nn.Backprop(rate=30))):
        full = finished(engine_type(setup, 3).concluding())
        solved = Goal([Condition("diagnosis", "=", full.pop("diagnosis"))])
        assert finished(engine_type(setup, 3).measuring()) == full
        assert finished(goals.reaching(solved, setup, setup, 3))[0].right


def test_two_untouched_files_are_not_called_copies(lab, tmp_path):
    key, students = lab
    names = [f"Student {k}_{k}_assignsubmission_file/a.nnstudio" for k in (1, 2)]
    marks = marked(key, tmp_path, dict.fromkeys(names, packed(students[0])))
    assert len(marks.works) == 2 and not marks.remarks


def test_names_stay_text_in_the_csv(lab, tmp_path, capsys):
    key, students = lab
    nn.save(key, tmp_path / "key.nnstudio")
    (tmp_path / "in").mkdir()
    for k, name in enumerate(["=1+1", 'a,"b"\nc']):
        nn.save(answered(students[k], key, name), tmp_path / "in" / f"{k}.nnstudio")
    assert main(["mark", str(tmp_path / "key.nnstudio"), str(tmp_path / "in")]) == 0
    rows = list(csv.reader(io.StringIO(capsys.readouterr().out)))
    assert [row[0] for row in rows[1:3]] == ["'=1+1", 'a,"b" c']
    assert len({len(row) for row in rows}) == 1
    assert main(["mark", str(tmp_path / "in" / "0.nnstudio"), str(tmp_path / "in")]) == 2
    assert "not a key file" in capsys.readouterr().err


def test_weights_that_are_asked_for_are_kept_by_the_key_alone():
    goal = Goal([Condition("period", "=", 2)], ["network.weights", "network.activation"])
    key, (student,) = made(
        hebb_project(), Variants(1, "own", left_out=("table", "guarantee"), goal=goal)
    )
    assert student.assignment.questions[-1].blank.goal.kept == ("network.activation",)
    assert key.answer_key.variants[0].questions[-1].answer == goal


@pytest.mark.parametrize("kind", problem_kinds(), ids=lambda kind: str(kind.practice.title))
def test_variants_of_every_kind_of_network_are_saved_answered_and_marked(kind, tmp_path):
    project = nn.Project().with_setup(finished(kind.drawing(0)).setup)
    key, (student,) = made(project, Variants(1, variable_parts(project)[0]))
    nn.save(key, tmp_path / "key.nnstudio")
    marks = marked(
        nn.load(tmp_path / "key.nnstudio"), tmp_path, {"a.nnstudio": packed(answered(student, key))}
    )
    assert marks.works[0].total == len(student.assignment.questions) > 0
