"""Files in the shapes that courses use, with invented numbers: each is read rightly, or asks."""

import pickle
from pathlib import Path

import numpy as np
import pytest

import nnstudio as nn
from nnstudio.families.layered import edits
from nnstudio.families.layered.problems.table import TableProblem
from nnstudio.files.kinds import likely_kind
from nnstudio.files.pasting import parse_pasted
from nnstudio.files.sheet import Reading
from nnstudio.files.source import open_source

SAMPLES = Path(__file__).with_name("samples")


@pytest.fixture
def saved(tmp_path):
    def save(content, encoding="utf-8"):
        (tmp_path / "data.csv").write_bytes(content.encode(encoding))
        return tmp_path / "data.csv"

    return save


def shape(data):
    return len(data), data.inputs.shape[1], data.targets.shape[1]


@pytest.mark.parametrize(
    ("name", "answers", "expected"),
    [
        ("class_codes_cls.csv", {}, (12, 2, 3)),
        ("class_codes_no_header.txt", {}, (12, 3, 3)),
        ("id_column.data", {}, (12, 3, 3)),
        ("hash_names.csv", {}, (5, 2, 2)),
        ("r_write_csv_regression.csv", {}, (10, 1, 1)),
        ("counts_header_two_outputs.dt", {}, (8, 3, 2)),
        ("fann_pairs.train", {}, (4, 2, 1)),
        ("class_first.data", {"target": 0}, (12, 4, 3)),
        ("label_first_pixels.csv", {"target": 0}, (12, 9, 3)),
        ("comment_says_two_outputs.dat", {"target": [3, 4]}, (8, 3, 2)),
        ("missing_values.data", {"missing": "drop"}, (9, 3, 2)),
        ("passengers_mixed.csv", {"missing": "fill"}, (16, 4, 1)),
        ("region_named_NA.csv", {"missing": "keep"}, (6, 3, 2)),
        ("spaces_then_tab_name.data", {"target": 0, "missing": "drop"}, (7, 3, 1)),
        ("pandas_two_columns.csv", {"header": True}, (3, 1, 1)),
    ],
)
def test_a_data_set_asks_just_what_it_must(name, answers, expected):
    assert likely_kind(open_source(SAMPLES / name), Reading()) == "dataset" or "header" in answers
    assert shape(nn.read_dataset(SAMPLES / name, **answers)) == expected
    for left_out in answers:
        others = {key: answer for key, answer in answers.items() if key != left_out}
        with pytest.raises(nn.InputError, match=f"Give {left_out}=") as raised:
            nn.read_dataset(SAMPLES / name, **others)
        assert str(pickle.loads(pickle.dumps(raised.value))) == str(raised.value)


@pytest.mark.parametrize(
    ("name", "values", "count", "first", "time"),
    [
        ("yearly_with_flags.csv", 1, 10, 39.9, 1900.5),
        ("monthly_provisional_star.txt", 3, 10, 140.9, 1990),
        ("bank_archive.csv", "1BBB", 6, 7.86, 20310110),
        ("quotes.csv", "zamkniecie", 8, 6.84, 2031 + 68 / 365),
        ("rate_with_constant_columns.csv", None, 8, 0.3, 2031 + 68 / 365),
        ("year_and_month.csv", None, 14, 91, 2030),
    ],
)
def test_a_series_among_several_columns(name, values, count, first, time):
    assert likely_kind(open_source(SAMPLES / name), Reading()) == "series"
    series = nn.read_series(SAMPLES / name, values=values)
    assert (len(series), series.values[0], series.index[0]) == (count, first, pytest.approx(time))
    if values:
        with pytest.raises(nn.InputError, match="Give values="):
            nn.read_series(SAMPLES / name)


@pytest.mark.parametrize(
    ("targets", "classes"),
    [
        ([10, 2, 10, 2], ("2", "10")),
        ([0, 1, 0, 1], ()),
        ([-1, 1, 1, -1], ()),
        ([1, 2, 3, 1], ()),
        ([0.5, 2, 0.5, 2], ()),
        ([*range(20)] * 2, tuple(map(str, range(20)))),
        ([*range(21)] * 2, ()),
    ],
)
def test_a_few_repeated_whole_numbers_are_classes(saved, targets, classes):
    path = saved("a,b\n" + "".join(f"{i / 3},{d}\n" for i, d in enumerate(targets)))
    assert nn.read_dataset(path).classes == classes
    assert nn.read_dataset(path, classes=False).targets[:, 0].tolist() == targets
    assert nn.read_dataset(path, ["input", "target"]).targets[:, 0].tolist() == targets
    assert nn.read_dataset(path, classes=True).labels is not None


@pytest.mark.parametrize(
    ("answers", "cause"),
    [
        ({"target": "c"}, "The columns are: a, b"),
        ({"target": 2}, "from 0 to 1"),
        ({"target": 0.5}, "by its name"),
        ({"target": [0, 1]}, "at least one column of inputs"),
        ({"missing": "zero"}, '"drop", "fill"'),
        ({"classes": "no"}, "True or False"),
        ({"encoding": "klingon"}, "cannot be read as klingon"),
    ],
)
def test_a_wrong_answer_is_named(saved, answers, cause):
    with pytest.raises(nn.InputError, match=cause):
        nn.read_dataset(saved("a,b\n1,2\n3,4"), **answers)


@pytest.mark.parametrize(
    ("header", "row", "doubt"),
    [
        ("cls,a,b", "{kind},{x},{x}", "Column “cls” may be"),
        ("a,b,year", "{x},{x},199{kind}", "holds years"),
        ("", "{x},{x},{i}", "number the rows"),
        ("", "{x},{x},{odd},{even}", "last 2 columns"),
        ("", "k{kind},{x},{x},{x},{odd}", "Column 1 may be"),
        ("", "{odd},{x},{x}", "Column 1 may be"),
        ("A,B,C", "{sign}1,{x},{x}", "Column “A” may be"),
        ("", "{x} {x} {x}\t{x} {x}", "A tab sets the last 2 columns apart"),
    ],
)
def test_what_speaks_against_the_last_column(saved, header, row, doubt):
    rows = [
        row.format(i=i, x=i / 7, kind=i % 3, odd=i % 2, even=1 - i % 2, sign="+-"[i % 2])
        for i in range(12)
    ]
    with pytest.raises(nn.InputError, match=doubt):
        nn.read_dataset(saved("\n".join([header, *rows])))


@pytest.mark.parametrize("row", ["{x} {x}\t{x}", "{x}\t{x} {x}", "{kind},{x},{x}"])
def test_three_plain_columns_ask_nothing(saved, row):
    rows = [row.format(x=i / 7, kind=i % 3) for i in range(12)]
    assert shape(nn.read_dataset(saved("\n".join(rows)))) == (12, 2, 1)


@pytest.mark.parametrize(("step", "modulus", "inputs"), [(7, 60, 2), (7, 59, 3), (97, 601, 3)])
def test_shuffled_record_numbers_are_no_input(saved, step, modulus, inputs):
    rows = [f"{i * step % modulus + 1},{i % 4},{i % 5},{i % 3}" for i in range(60)]
    assert shape(nn.read_dataset(saved("\n".join(rows)))) == (60, inputs, 3)


def test_many_names_between_spaces_head_cells_between_tabs(saved):
    names = tuple("abcdefghijklmn")
    rows = ["\t".join(str(i / 4 + j) for j in range(14)) for i in range(3)]
    assert nn.read_dataset(saved("\n".join([" ".join(names), *rows]))).input_names == names[:-1]


def test_libsvm_rows_have_the_target_first_and_leave_out_zeros(saved):
    path = saved("+1 1:0.5 3:-2 \n-1 2:1e-1\n-1\n+1 1:4 2:5 3:6\n")
    data = nn.read_dataset(path)
    assert data.inputs.tolist() == [[0.5, 0, -2], [0, 0.1, 0], [0, 0, 0], [4, 5, 6]]
    assert data.targets[:, 0].tolist() == [1, -1, -1, 1]
    assert likely_kind(open_source(path), Reading()) == "dataset"
    with pytest.raises(nn.InputError, match="more columns than the limit"):
        nn.read_dataset(saved("1 1:1 999999999:1\n0 1:2\n"))
    for times in ("1 1:30 2:45\n2 1:35 2:50\n", "1 1:30.5 1:45.1\n2 1:35.2 1:50.8\n"):
        assert open_source(saved(times)).sheet(Reading()).outputs is None


def test_a_faulty_first_row_is_not_taken_for_the_header(saved):
    with pytest.raises(nn.InputError, match="holds “about 6”"):
        nn.read_dataset(saved("x,class\nabout 6,a\n1.5,a\n2.5,b\n3.5,b"))


GAPPY = "a,k,b,y\n1,p,?,0.5\n2,,4,1.5\nNA,q,8,2.5\n6,p,9,\n3,p,3,3.5\n"


def test_gaps_are_dropped_or_filled_but_a_target_is_never_made_up(saved):
    assert nn.read_dataset(saved(GAPPY), missing="drop").targets.tolist() == [[3.5]]
    data = nn.read_dataset(saved(GAPPY), missing="fill")
    assert data.input_names == ("a", "k = p", "k = ?", "k = q", "b")
    assert data.inputs[:, [0, 4]].tolist() == [[1, 5], [2, 4], [2, 8], [3, 3]]
    assert data.gaps.tolist() == [[0, 4], [2, 0]]
    with pytest.raises(nn.InputError, match="4 rows of 5 have gaps"):
        nn.read_dataset(saved(GAPPY), missing="keep")


@pytest.mark.parametrize("cell", ["inf", "5 cm"])
def test_a_fault_is_no_gap(saved, cell):
    with pytest.raises(nn.InputError, match=f"holds “{cell}”, which is not"):
        nn.read_dataset(saved(GAPPY.replace("8", cell)), missing="fill")


def test_a_project_fills_gaps_from_its_training_part_alone(saved, tmp_path):
    rows = "".join(f"{'' if i % 9 == 4 else i**2},{i % 7},{i / 3}\n" for i in range(100))
    data = nn.read_dataset(saved("a,b,y\n" + rows), missing="fill")
    nn.save(nn.Project().with_setup(edits.suited_setup(data)), tmp_path / "p.nnstudio")
    setup = nn.load(tmp_path / "p.nnstudio").learning
    assert setup.data == data
    problem = TableProblem(setup, 0)
    mean = np.mean([i**2 for i in problem.training_rows if i % 9 != 4])
    assert len(problem.test_rows)
    assert problem.data.inputs[4::9, 0] == pytest.approx(mean)
    assert data.inputs[4, 0] != pytest.approx(mean)


def test_gaps_follow_their_cells_through_edits(saved):
    setup = edits.suited_setup(nn.read_dataset(saved(GAPPY), missing="fill"))
    assert edits.remove_patterns(setup, [0]).data.gaps.tolist() == [[1, 0]]
    assert edits.with_cells(setup, 0, 4, [[7]]).data.gaps.tolist() == [[2, 0]]
    assert edits.with_columns(setup, 2, 1).data.gaps.tolist() == [[2, 0]]
    with pytest.raises(nn.InputError, match="Each gap"):
        setup.data.replace(gaps=[[9, 0]])


@pytest.mark.parametrize("content", ["5\n6\n\n\n7", "t,v\n5,7\n4,\n3,?\n2,6\n1,5"])
def test_a_series_is_filled_from_its_past(saved, content):
    assert nn.read_series(saved(content), missing="fill").values.tolist() == [5, 6, 6, 6, 7]
    assert nn.read_series(saved(content), missing="drop").values.tolist() == [5, 6, 7]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("names", [("ω₁", "ω₂", "ω₃"), ("А", "Б", "В"), ("żółć", "łoś", "żubr")])
def test_unicode_is_never_garbled(saved, names, encoding):
    rows = "".join(f"{i / 4},2,{names[i % 3]}\n" for i in range(9))
    assert nn.read_dataset(saved(rows, encoding)).classes == names


def test_the_encoding_can_be_given(saved):
    path = saved("Ćma;y\n1;2\n3;4", "iso-8859-2")
    assert nn.read_dataset(path, encoding="iso-8859-2").input_names == ("Ćma",)


@pytest.mark.parametrize(
    ("text", "block"),
    [
        ("\t1\t2\n1\t\t3\n2\t3\t\n", [[0, 1, 2], [1, 0, 3], [2, 3, 0]]),
        ("\t1\t2\r\n1\t\t3\r\n2\t3", [[0, 1, 2], [1, 0, 3], [2, 3, 0]]),
        ("Weights\n\t1\t2\t\n1\t\t3\t\n2\t3\t\t", [[0, 1, 2], [1, 0, 3], [2, 3, 0]]),
        ("\ta\tb\na\t\t5\nb\t5\t", [[0, 5], [5, 0]]),
        ("\t1\t2\n1\t0\t5\n2\t5\t0", [[0, 5], [5, 0]]),
        ("[0 1 | 2; 1 0 | 3]", [[0, 1, 2], [1, 0, 3]]),
        ("0, 1 | 2\n1, 0 | 3", [[0, 1, 2], [1, 0, 3]]),
        ("".join(f"{i}\t5\t5\t5\t5\n" for i in range(4)), [[i, 5, 5, 5, 5] for i in range(4)]),
        ("0\t1\t2\n" + "5\t5\t5\n" * 3, [[0, 1, 2]] + [[5, 5, 5]] * 3),
    ],
)
def test_pasted_cells_keep_their_places(text, block):
    assert parse_pasted(text, ".").tolist() == block


@pytest.mark.parametrize(
    "text",
    [
        "1\t\t2\n3\t\t4",
        "\t1\n\t2",
        "1\n2\n\n3",
        "\t\n1\t2",
        "1\t2\n\t\n3\t4\n5\t6",
        "\t1\t2\n3\t4\t5",
    ],
)
def test_pasted_cells_never_close_up_over_a_blank(text):
    with pytest.raises(nn.InputError, match="is empty"):
        parse_pasted(text, ".")


def test_pictures_are_cut_by_the_grid(saved):
    assert nn.read_patterns(SAMPLES / "stacked_pictures.txt", (5, 5)).shape == (3, 25)
    pixels = np.random.default_rng(0).choice([-1, 1], (5, 1024))
    path = saved(",".join(map(str, pixels.ravel())))
    assert np.array_equal(nn.read_patterns(path, (32, 32)), pixels)
    with pytest.raises(nn.InputError, match="Give grid="):
        nn.read_patterns(path)


def test_an_unusual_image_is_not_called_damaged():
    with pytest.raises(nn.InputError, match="This kind of image"):
        nn.read_patterns(SAMPLES / "grey16_alpha.tiff")


@pytest.mark.parametrize(
    ("header", "first", "step", "count", "kind"),
    [
        ("", 0, 0.25, 40, "dataset"),
        ("", -20, 1, 41, "dataset"),
        ("", 0, 1, 11, "dataset"),
        ("angle\tforce\n", 0, 15, 40, "dataset"),
        ("time\tforce\n", 0, 0.25, 40, "series"),
        ("", 1, 1, 40, "series"),
        ("", 1950, 1, 40, "series"),
    ],
)
def test_even_steps_are_times_only_if_they_look_it(saved, header, first, step, count, kind):
    path = saved(header + "".join(f"{first + k * step}\t{np.sin(k):.3f}\n" for k in range(count)))
    assert likely_kind(open_source(path), Reading()) == kind
