"""A second file as the test part."""

import numpy as np
import pytest

import nnstudio as nn
from nnstudio.core.drawings import Drawings
from nnstudio.families.layered import edits
from nnstudio.families.layered.drawn_data import drawn_data, with_drawn_data
from nnstudio.families.layered.problems import problem_of
from nnstudio.families.layered.separate_test import (
    SeparateTest,
    with_separate_test,
    without_separate_test,
)
from nnstudio.families.layered.variants import variant
from nnstudio.teaching.variants import Variants

FIRST = "size,colour,grade\n" + "".join(
    f"{k}.5,{('red', 'blue', 'red')[k % 3]},{(3, 5, 7)[k // 4]}\n" for k in range(12)
)


@pytest.fixture
def tested(tmp_path):
    def make(second, first=FIRST, **reading):
        (tmp_path / "first.csv").write_text(first)
        (tmp_path / "second.csv").write_text(second)
        data = nn.read_dataset(tmp_path / "first.csv", **{"classes": True} | reading)
        return nn.with_test_file(nn.suited_setup(data), tmp_path / "second.csv")

    return make


@pytest.mark.parametrize(
    "second",
    [
        "size,colour,grade\n1.25,blue,7\n2.25,red,3\n",
        "grade,note,colour,size\n7,a,blue,1.25\n3,b,red,2.25\n,c,red,9.5\n",
        "1.25,blue,7\n2.25,red,3\n",
        "size,colour,grade\n1.25,blue,7.0\n2.25,,3.0\n",
    ],
    ids=["alike", "another order", "no header", "a gap among names"],
)
def test_it_is_coded_as_the_first_file_and_is_the_test_for_every_seed(tested, second):
    setup = tested(second)
    assert setup.data.rows()[12:].tolist() == [[1.25, 0, 1, 0, 0, 1], [2.25, 1, 0, 1, 0, 0]]
    for seed in range(3):
        problem = problem_of(setup, seed)
        assert problem.test_rows.tolist() == [12, 13]
        assert problem.training_rows.tolist() == list(range(12))


def test_a_numeric_target_is_found_by_its_name(tested):
    setup = tested("size,grade,colour\n1.25,6,blue\n2.5,4,red\n", target="size", classes=False)
    assert setup.data.rows()[12:].tolist() == [[0, 1, 6, 1.25], [1, 0, 4, 2.5]]


def test_gaps_are_filled_from_the_training_part(tested):
    setup = tested("size,colour,grade\n,blue,7\n1000.5,red,3\n")
    setup = setup.replace(preparation=setup.preparation.replace(validation_share=0.25))
    problem = problem_of(setup, 1)
    assert len(problem.validation_rows) == 3
    assert problem.data.inputs[12, 0] == pytest.approx(problem.training_rows.mean() + 0.5)


@pytest.mark.parametrize(
    ("second", "cause"),
    [
        ("size,grade\n1.5,3\n2.5,5\n", "no column named “colour”"),
        ("size,colour\n1.5,red\n2.5,red\n", "no column holds the classes"),
        ("size,colour,grade\n1.5,green,3\n2.5,red,3\n", "“green”"),
        ("size,colour,grade\n1.5,red,4\n2.5,red,3\n", "“4”.*3, 5, 7"),
        ("1.5,3\n2.5,5\n", "size, colour"),
    ],
)
def test_what_does_not_match_is_named(tested, second, cause):
    with pytest.raises(nn.InputError, match=cause):
        tested(second)


def test_edits_variants_and_the_file_keep_the_test_rows(tested, tmp_path):
    setup = tested("size,colour,grade\n20.5,blue,7\n21.5,red,3\n22.5,red,5\n")

    def test_sizes(edited):
        return edited.data.inputs[problem_of(edited, 0).test_rows, 0].tolist()

    nn.save(nn.Project(learning=setup), tmp_path / "saved.nnstudio")
    for edited in (
        nn.load(tmp_path / "saved.nnstudio").learning,
        edits.add_row(setup),
        edits.add_point(setup, [0, 1, 0], 1),
        edits.remove_patterns(setup, [0, 11]),
        variant(setup, Variants(varied="patterns"), 0, np.random.default_rng(0)),
    ):
        assert test_sizes(edited) == [20.5, 21.5, 22.5]
    assert test_sizes(edits.remove_patterns(setup, [3, 13])) == [20.5, 22.5]
    assert test_sizes(edits.with_cells(setup, 14, 0, [[8], [9]])) == [20.5, 21.5, 8, 9]
    with pytest.raises(nn.InputError, match="leave some data"):
        edits.remove_patterns(setup, range(12))
    first = nn.suited_setup(nn.read_dataset(tmp_path / "first.csv", classes=True))
    assert without_separate_test(setup) == first


def test_changed_drawings_keep_the_test_rows_while_those_still_fit():
    def drawn(setup, names, copies):
        drawings = Drawings(pixels=2 * np.eye(2, 4) - 1, names=names, copies=copies, flips=1)
        return with_drawn_data(setup, drawn_data(drawings, (2, 2), 0))

    test = SeparateTest(np.array([[1.0, 1, 1, 1, 0, 1]]), "ink")
    setup = with_separate_test(drawn(nn.LearningSetup(), ("a", "b"), 1), test)
    more = drawn(setup, ("a", "b"), 2)
    assert more.data.rows()[6:].tolist() == test.rows.tolist() and more.test_count == 1
    assert drawn(setup, ("a", "c"), 2).test_count == 0
