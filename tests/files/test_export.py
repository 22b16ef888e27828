import csv

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

import nnstudio as nn
from nnstudio.core.table import Table
from nnstudio.files.export import table_text, write_table
from nnstudio.files.matrices import matrix_text

NUMBERS = st.floats(-1e100, 1e100) | st.integers(-9999, 9999).map(lambda n: n / 1000)
BLOCKS = arrays(float, array_shapes(min_dims=2, max_dims=2, max_side=12), elements=NUMBERS)
DECIMALS = st.sampled_from(".,")


@given(BLOCKS, DECIMALS, st.sampled_from([".csv", ".npy", ".M", ".tex"]))
@example(np.array([[1.5], [2.5]]), ",", ".csv")
@example(np.array([[1.0, 2.0]]), ".", ".csv")
@example(np.array([[1.0, 2.0], [3, 45], [6, 7]]), ".", ".csv")
@example(np.array([[1.234]]), ",", ".csv")
@example(np.array([[1e-7], [-2e30]]), ".", ".tex")
def test_exported_weights_come_back_unchanged(tmp_path, weights, decimal, suffix):
    nn.write_matrix(weights, tmp_path / f"W{suffix}", decimal)
    assert nn.read_matrix(tmp_path / f"W{suffix}").tolist() == weights.tolist()


@given(BLOCKS, DECIMALS)
@example(np.array([[1.234, 2]]), ",")
def test_copied_weights_paste_unchanged(weights, decimal):
    assert nn.parse_matrix(matrix_text(weights, decimal)).tolist() == weights.tolist()


NAMES = st.text("abż=+-@'\",; <>#%", min_size=1, max_size=6).map(
    lambda t: " ".join(t.split()) + "q"
)


@given(st.lists(NAMES, min_size=4, max_size=4, unique=True), DECIMALS)
def test_names_come_back_as_they_were(tmp_path, names, decimal):
    rows = [[0.5, 1, names[2]], [-2, 1e-9, names[3]]]
    write_table(Table([*names[:2], "class"], rows), tmp_path / "t.csv", decimal)
    data = nn.read_dataset(tmp_path / "t.csv")
    assert (*data.input_names, *data.classes) == tuple(names)
    assert data.inputs.tolist() == [[0.5, 1], [-2, 1e-9]]


def test_a_spreadsheet_gets_its_own_marks_and_no_formula(tmp_path):
    table = Table(["=1+1", "Żółć"], [["@SUM(A1)", -0.5], [" -2+3", None], ["a;b", 1e-20]])
    write_table(table, tmp_path / "t.csv", ",")
    assert (tmp_path / "t.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    with (tmp_path / "t.csv").open(encoding="utf-8-sig", newline="") as file:
        assert list(csv.reader(file, delimiter=";")) == [
            ["'=1+1", "Żółć"],
            ["'@SUM(A1)", "-0,5"],
            ["' -2+3", ""],
            ["a;b", "1e-20"],
        ]
    assert table_text(table).startswith("'=1+1\tŻółć\n'@SUM(A1)\t-0.5\n")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("W.m", "W = [\n  0 -1.5;\n  2e-7 10;\n];\n"),
        (
            "W.tex",
            "\\begin{bmatrix}\n  0 & -1.5 \\\\\n  2 \\times 10^{-7} & 10 \\\\\n\\end{bmatrix}\n",
        ),
        ("W.csv", "0.0,-1.5\n2e-7,10.0\n"),
    ],
)
def test_the_written_forms(tmp_path, name, text):
    nn.write_matrix([[-0.0, -1.5], [2e-7, 10]], tmp_path / name)
    assert (tmp_path / name).read_text() == text
