"""What a file says of itself is obeyed."""

from pathlib import Path

import numpy as np
import pytest
import scipy.io
import scipy.sparse

import nnstudio as nn

X, Y = np.arange(12).reshape(6, 2) / 4, np.array([3, 1, 2, 3, 1, 2])
ARFF = """% Invented
@RELATION 'a test'
@attribute 'air temp' NUMERIC
@attribute age {10-19, 20-29}
@attribute grade {1,2,3}
@attribute windy {TRUE, FALSE}
@attribute play {yes, 'not, today'}

@data
1.5,20-29,3,TRUE,'not, today'
% a comment
?, 10-19, 1, FALSE, yes
2.5,10-19,3,FALSE,yes
"""


def test_arff_gives_the_names_and_the_kinds(tmp_path):
    (tmp_path / "a").write_text(ARFF)
    with pytest.raises(nn.InputError, match=r"Row 12, column 1 \(air temp\)"):
        nn.read_dataset(tmp_path / "a")
    data = nn.read_dataset(tmp_path / "a", missing="fill")
    names = "air temp", "age = 10-19", "age = 20-29", "grade = 1", "grade = 3", "windy"
    assert (data.input_names, data.classes) == (names, ("yes", "not, today"))
    assert data.inputs.tolist() == [[1.5, 0, 1, 0, 1, 1], [2, 1, 0, 1, 0, 0], [2.5, 1, 0, 0, 1, 0]]


def test_a_target_declared_numeric_stays_numbers(tmp_path):
    head = "@relation r\n@attribute a real\n@attribute class integer\n@data\n"
    (tmp_path / "a").write_text(head + "0.5,2\n1.5,3\n" * 3)
    assert nn.read_dataset(tmp_path / "a").targets[:2].tolist() == [[2], [3]]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (ARFF + "{0 1.5}", "sparse"),
        (ARFF.partition("@data")[0], "lacks"),
        (ARFF + "1,2", "Row 14 has 2 numbers"),
        ("3 2 1\n0 0\n0\n0 1\n1\n", "says that it has 3 rows, but holds 2"),
    ],
)
def test_a_broken_declaration_is_named(tmp_path, content, cause):
    (tmp_path / "a").write_text(content)
    with pytest.raises(nn.InputError, match=cause):
        nn.read_dataset(tmp_path / "a")


def test_a_matrix_is_not_taken_for_fann():
    assert nn.parse_matrix("1 3 3\n4 5 6\n7 8 9").shape == (3, 3)


def test_an_old_workbook():
    data = nn.read_dataset(Path(__file__).with_name("samples") / "old_workbook.xls")
    assert data.inputs.tolist() == [[5.1, 3.5], [4.9, 3], [7, 3.2]]
    assert data.classes == ("żółty", "biały")


@pytest.mark.parametrize(
    "write",
    [
        lambda file: np.savez(file, X=X, y=Y, names=np.array(["a", "b"]), deep=np.ones((2,) * 4)),
        lambda file: scipy.io.savemat(file, {"X": X, "y": Y, "about": {"a": 1}}),
        lambda file: scipy.io.savemat(file, {"P": X.T, "T": Y[None]}, do_compression=True),
        lambda file: file.write(f"X = {X.tolist()}\ny = {Y.tolist()}".encode()),
    ],
)
def test_inputs_and_targets_in_two_variables(tmp_path, write):
    with (tmp_path / "a").open("wb") as file:
        write(file)
    data = nn.read_dataset(tmp_path / "a")
    assert np.array_equal(data.inputs, X)
    assert np.array_equal(data.labels, Y - 1)


@pytest.mark.parametrize(
    ("write", "cause"),
    [
        (lambda file: scipy.io.savemat(file, {"W": X}, format="4"), "version 4"),
        (lambda file: scipy.io.savemat(file, {"W": scipy.sparse.csc_matrix(X)}), "W.*sparse"),
        (lambda file: scipy.io.savemat(file, {"W": {"a": X}}), "W.*struct"),
        (lambda file: scipy.io.savemat(file, {"W": X * 1j}), "W.*complex"),
        (lambda file: scipy.sparse.save_npz(file, scipy.sparse.csr_matrix(X)), "sparse"),
        (lambda file: np.savez(file, W=np.array(["a", "b"])), "W.*text"),
    ],
)
def test_a_refusal_names_its_real_cause(tmp_path, write, cause):
    with (tmp_path / "a").open("wb") as file:
        write(file)
    with pytest.raises(nn.InputError, match=cause):
        nn.read_matrix(tmp_path / "a")


def test_an_array_of_pictures_keeps_its_grid(tmp_path):
    pictures = np.random.default_rng(0).random((50, 6, 4))
    np.savez(tmp_path / "pictures.npz", X=pictures, y=np.arange(50) % 3)
    data = nn.read_dataset(tmp_path / "pictures.npz")
    assert data.picture_shape == (6, 4) and np.array_equal(data.inputs[7], pictures[7].ravel())
