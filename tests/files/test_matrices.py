# ruff: noqa: E501
import io
import re

import numpy as np
import pytest
import scipy.io

import nnstudio as nn
from nnstudio.core.numbers import parse_number
from nnstudio.files.pasting import parse_pasted
from nnstudio.files.sheet import Ambiguous

W = [[0, 0.5, -1.25], [0.5, 0, 2], [-1.25, 2, 0]]
CSV = "0,0.5,-1.25\n0.5,0,2\n-1.25,2,0\n"
SEMICOLONS = "0;0,5;-1,25\r\n0,5;0;2\r\n-1,25;2;0\r\n"
BLANKS = "0 0.5 -1.25\n0.5 0 2\n-1.25 2 0\n"

FORMS = {
    "csv": CSV,
    "spaced csv": CSV.replace(",", ", "),
    "commas and tabs": CSV.replace(",", ",\t"),
    "trailing commas": CSV.replace("\n", ",\n"),
    "rows ending in semicolons": CSV.replace("\n", ";\n"),
    "old mac": CSV.replace("\n", "\r"),
    "double-spaced": CSV.replace("\n", "\r\r\n"),
    "decimal commas": SEMICOLONS,
    "decimal commas and tabs": SEMICOLONS.replace(";", "\t"),
    "decimal commas and blanks": SEMICOLONS.replace(";", " "),
    "quoted decimal commas": '0,"0,5","-1,25"\n"0,5",0,2\n"-1,25",2,0',
    "both decimal marks": "0;0.5;-1,25\n0,5;0;2\n-1.25;2;0",
    "hard spaces": BLANKS.replace(" ", "\u00a0"),
    "tabs for alignment": "0\t\t0.5\t-1.25\n0.5\t0\t2\n-1.25\t2\t\t0",
    "slides": "0\t1/2\t−5/4\n1/2\t0\t2\n–5/4\t+2\t0\n",
    "quoted slides": '"0"\t"1/2"\t"−5/4"\n"1/2"\t"0"\t"2"\n"−5/4"\t"2"\t"0"\n',
    "dated slides": "# Exported: 2024-12-11\n0\t1/2\t−5/4\n1/2\t0\t2\n−5/4\t2\t0\n",
    "remarks": "a,b,c,Remarks\n" + CSV.replace("\n", ",checked\n"),
    "round brackets": "(0 0,5 -1,25)\n(0,5 0 2)\n(-1,25 2 0)",
    "years as labels": "name,2019,2020,2021\na,0,0.5,-1.25\nb,0.5,0,2\nc,-1.25,2,0",
    "vulgar fractions": "0;½;-1¼\n½;0;2\n-1 1/4;2;0",
    "exponents": "0 5e-1 -1.25E+00\n.5 0. 2\n-125e-2 0.2D1 0",
    "said separator": "sep=;\n" + SEMICOLONS,
    "title": "Weights, exercise 3\n\n" + CSV,
    "title with a number": "Lab 3\n" + BLANKS,
    "title of three words": "My weight matrix\n" + BLANKS,
    "details": "Exported;2024\nAuthor;me\n\n" + SEMICOLONS + "\nSource: lecture 4\n",
    "comments": "# weights\n0 0.5 -1.25  # first\n% more\n0.5 0 2\n// last\n-1.25 2 0",
    "margins": ";;;;\n;0;0,5;-1,25;\n;0,5;0;2;\n;;;;\n;-1,25;2;0;\n;;;;",
    "labels": ",n1,n2,n3\nn1,0,0.5,-1.25\nn2,0.5,0,2\nn3,-1.25,2,0\n",
    "labels with spaces": "W\tn 1\tn 2\tn 3\nn 1\t0\t0.5\t-1.25\nn 2\t0.5\t0\t2\nn 3\t-1.25\t2\t0",
    "row labels": "a 0 0.5 -1.25\nb 0.5 0 2\nc -1.25 2 0",
    "numbers as labels": ";1;2;3\n1;0;0,5;-1,25\n2;0,5;0;2\n3;-1,25;2;0",
    "numbers and a corner": "i\\j;1;2;3\n1;0;0,5;-1,25\n2;0,5;0;2\n3;-1,25;2;0",
    "code fence": "```csv\n" + CSV + "```\n",
    "markdown": "| | a | b | c |\n|--|--:|:-:|--|\n|a|0|0.5|-1.25|\n|b|0.5|0|2|\n|c|-1.25|2|0|",
    "matlab": "W = [0 0.5 -1.25; 0.5 0 2; -1.25 2 0];",
    "matlab commas": "[0,0.5,-1.25;0.5,0,2;-1.25,2,0]",
    "matlab decimal commas": "[0 0,5 -1,25; 0,5 0 2; -1,25 2 0]",
    "matlab script": "% lab\nW = [0 0.5 ...\n -1.25 % first [row]\n 0.5 0 2\n -1.25 2 0\n];",
    "matlab factor": "W = 1/4 * [0 2 -5; 2 0 8; -5 8 0]",
    "matlab divisor": "W = [0 2 -5; 2 0 8; -5 8 0] / 4;",
    "matlab factor on its own line": "W = 1/4 * ...\n [0 2 -5; 2 0 8; -5 8 0];",
    "factor above the rows": "W = 1/4 *\n0 2 -5\n2 0 8\n-5 8 0",
    "bare factor above the rows": "0,25 ×\n0 2 -5\n2 0 8\n-5 8 0",
    "script that only looks": f"W = np.array({W})\nn = len(W)  # W = W / n\nplt.imshow(W, cmap='gray')",
    "matlab echo": ">> W = [0 0.5 -1.25; 0.5 0 2; -1.25 2 0]\n\nW =\n\n" + BLANKS,
    "rows in another order": ",A,B,C\nB,0.5,0,2\nC,-1.25,2,0\na,0,0.5,-1.25",
    "short fractions": r"W = \frac14 \cdot \left[\begin{array}{ccc} 0 & \frac42 & -5 \\ \frac{6}3 & 0 & 8 \\ -5 & 8 & 0 \end{array}\right]",
    "matlab without brackets": "0 0.5 -1.25; 0.5 0 2; -1.25 2 0",
    "matlab display": ">> W\n\nW =\n\n   0    0.5000   -1.2500\n  0.5000  0  2.0000\n -1.2500 2 0\n\n>> ",
    "matlab common factor": "W =\n\n   1.0e+02 *\n\n 0 0.005 -0.0125\n 0.005 0 0.02\n -0.0125 0.02 0",
    "matlab wrapped": "W =\n\n  Columns 1 through 2\n\n 0 0.5\n 0.5 0\n -1.25 2\n\n  Column 3\n\n -1.25\n 2\n 0\n",
    "octave": "# Created by Octave\n# name: W\n# type: matrix\n# rows: 3\n# columns: 3\n" + BLANKS,
    "numpy print": str(np.array(W)),
    "numpy repr": repr(np.array(W, np.float32)),
    "numpy source": "import numpy as np\nW = np.array([[0, 0.5, -1.25],  # one\n[.5, 0, 2], [-1.25, 2, 0],])",
    "numpy scalars": str([list(row) for row in np.array(W)]),
    "python": str(W),
    "a list a line": "\n".join(map(str, W)),
    "tuples": str(tuple(map(tuple, W))),
    "braces": "{{0, 1/2, -5/4}, {1/2, 0, 2}, {-5/4, 2, 0}}",
    "pandas print": "      0    1     2\n0  0.00  0.5 -1.25\n1  0.50  0.0  2.00\n2 -1.25  2.0  0.00",
    "pandas wrapped": "      a    b  \\\n0  0.00  0.5   \n1  0.50  0.0   \n2 -1.25  2.0   \n\n      c  \n0 -1.25  \n1  2.00  \n2  0.00  \n\n[3 rows x 3 columns]",
    "pandas csv": ",0,1,2\n0,0.0,0.5,-1.25\n1,0.5,0.0,2.0\n2,-1.25,2.0,0.0\n",
    "pandas csv without index": "0,1,2\n" + CSV,
    "pandas json": '{"0":{"0":0,"1":0.5,"2":-1.25},"1":{"0":0.5,"1":0,"2":2},"2":{"0":-1.25,"1":2,"2":0}}',
    "r print": "      [,1] [,2]  [,3]\n[1,]  0.00  0.5 -1.25\n[2,]  0.50  0.0  2.00\n[3,] -1.25  2.0  0.00",
    "latex": r"W = \frac{1}{2}\begin{pmatrix} 0 & 1 & -\frac{5}{2} \\ 1 & 0 & 4 \\ -2{,}5 & 4 & 0 \end{pmatrix}",
}  # fmt: skip


@pytest.mark.parametrize("text", FORMS.values(), ids=FORMS)
def test_every_form_gives_the_same_matrix(text, tmp_path):
    np.testing.assert_allclose(nn.parse_matrix(text), W, rtol=1e-15)
    for encoding in ("utf-8", "utf-8-sig", "utf-16"):
        path = tmp_path / "W.CSV"
        path.write_bytes(text.encode(encoding))
        np.testing.assert_allclose(nn.read_matrix(path), W, rtol=1e-15)


@pytest.mark.parametrize(
    ("text", "block"),
    [
        ("0,5", [[0.5]]),
        ("-3", [[-3]]),
        ("1\t2\t3\n", [[1, 2, 3]]),
        ("0,5\t1,5", [[0.5, 1.5]]),
        ("1,2,3", [[1, 2, 3]]),
        ("    ⎡0 0.5 −1.25⎤\nW = ⎢0.5 0 2⎥\n    ⎣−1.25 2 0⎦", W),
        ("[0,1]", [[0, 1]]),
        ("0,1\n1,0", [[0, 1], [1, 0]]),
        ("[0 1; 1 0]", [[0, 1], [1, 0]]),
        ("[1 2; 3 4]'", [[1, 3], [2, 4]]),
        ("-[1 2; 3 4]", [[-1, -2], [-3, -4]]),
        ("np.array([[1, 2], [3, 4]]).T", [[1, 3], [2, 4]]),
        ("0,5\n2\n1,25", [[0.5], [2], [1.25]]),
        ("0 1 2\n1 0 3", [[0, 1, 2], [1, 0, 3]]),
        ("0,1,2\n1,0,3\n2,3,0", [[0, 1, 2], [1, 0, 3], [2, 3, 0]]),
        ("0,1,2\n0,1,2\n1,0,3\n2,3,0", [[0, 1, 2], [1, 0, 3], [2, 3, 0]]),
        ("[0 1 2; 0 0 0; 0 1 1; 1 0 1]", [[0, 1, 2], [0, 0, 0], [0, 1, 1], [1, 0, 1]]),
        ("100 200\n300 400", [[100, 200], [300, 400]]),
        ("0,5 100\n100 0,5", [[0.5, 100], [100, 0.5]]),
        ("1 000,5;2\n3;4\u00a0000", [[1000.5, 2], [3, 4000]]),
        ('"1,234.5",2\n3,"4,000"', [[1234.5, 2], [3, 4000]]),
        ('"1,234",0.5\n3,4', [[1234, 0.5], [3, 4]]),
        ("1.234,5;2\n3;4.000", [[1234.5, 2], [3, 4000]]),
        ("1,234;2\n3;4", [[1.234, 2], [3, 4]]),
        ("TRUE,FALSE\nFALSE,TRUE", [[1, 0], [0, 1]]),
        (str(np.arange(50.0)), [np.arange(50)]),
        (repr(np.arange(50.0)), [np.arange(50)]),
        (str(np.arange(900.0).reshape(30, 30)), np.arange(900).reshape(30, 30)),
        ("# name: D\n# type: diagonal matrix\n# rows: 2\n# columns: 2\n3\n4\n", [[3, 0], [0, 4]]),
        ("# name: B\n# type: int8 matrix\n# ndims: 2\n 2 2\n 1\n 2\n 3\n 4\n", [[1, 3], [2, 4]]),
    ],
)
def test_blocks(text, block):
    np.testing.assert_array_equal(nn.parse_matrix(text), block)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("0 0.5 -1.25\n0.5 0\n-1.25 2 0", "Row 2 has 2 numbers where the others have 3"),
        ("0 0.5\n0.5 0 2\n-1.25 2 0", "Row 1 has 2 numbers"),
        ("0 0.5 1\n0.5 0 2\n-1.25", "Row 3 has 1 number "),
        ("0,1,2\n1,0,3,4\n2,3,0", "Row 2 has 4 numbers"),
        ("[1 2; 3]", "Row 2 has 1 number "),
        ("0,1,2\n1,,3\n2,3,0", "Row 2, column 2 is empty"),
        ("0,1,\n1,0,3\n2,3,0", "Row 1, column 3 is empty"),
        (",5,7\n5,0,3\n7,3,0", "Row 1, column 1 is empty"),
        ("0,,2\n1,,3\n2,,0", "Row 1, column 2 is empty"),
        ("0\t1\t2\n1\t\t3\n2\t3\t0", "Row 2, column 2 is empty"),
        ("NaN NaN\n1 0", "Row 1, column 1 holds “NaN”"),
        ("O 1 5\n1 0 3\n5 3 0", "Row 1, column 1 holds “O”"),
        ("0 1\n1 inf", "Row 2, column 2 holds “inf”"),
        ("0;1\n#DIV/0!;0", "Row 2, column 1 holds “#DIV/0!”"),
        ("0 1/0\n1 0", "Row 1, column 2 holds “1/0”"),
        ("0 1e999\n1 0", "Row 1, column 2 holds “1e999”"),
        ("0 1e200\n1 0", "beyond"),
        ("[0 1+2i; 1 0]", "Row 1, column 2 holds “1+2i”"),
        ("[[0, nan], [1, 0]]", "Row 1, column 2 holds “nan”"),
        ("W = inv([2 1; 1 2])", "The function inv"),
        ("W = [0 1; 0 0];\nW = W + W';", "“W = W + W'” cannot be calculated here"),
        ("W = [0 1; 1 0]; W(1,2) = 5;", "“W(1,2) = 5” cannot be calculated here"),
        ("W = [0 1; 1 0];\nW(W == 0) = -1;\nb = [1 2];", "“W(W == 0) = -1” cannot be"),
        ("X = [1 1 -1; 1 -1 1];\nW = X'*X;", "“W = X'*X” cannot be calculated here"),
        ("W = np.array([[1, 1], [1, 1]])\nW /= 2", "“W /= 2” cannot be calculated here"),
        ("W = np.array([[1, 1], [1, 1]])\nnp.fill_diagonal(W, 0)", "cannot be calculated here"),
        ("W = eye(2) - ...\n[0 1; 1 0]", "cannot be calculated here"),
        ("W = 1/N *\n0 1\n1 0", "“1/N” is not a usable factor"),
        ("W = 1/3\n0 1\n1 0", "“W = 1/3” cannot be calculated here"),
        ("W = (\n np.array([[0, 1], [1, 0]])\n / 2\n)", "cannot be calculated here"),
        ("W = 1/3 * 0 1\n1 0", "cannot be calculated here"),
        (r"W = \frac1N \begin{bmatrix} 0 & 1 \\ 1 & 0 \end{bmatrix}", "cannot be calculated here"),
        (r"\begin{bmatrix} 0 & 1 \\ 1 & 0 \end{bmatrix} - I", "After the closing bracket"),
        ("[0 1; 1 0", "never closed"),
        ("[0 1; 1 0] + eye(2)", "After the closing bracket"),
        (str(np.zeros((100, 100))), "in place of numbers"),
        (
            "# name: W\n# type: matrix\n# rows: 3\n# columns: 2\n 1 2\n 3 4",
            "says that it has 3 rows",
        ),
        ("just words", "No table of numbers"),
        ("", "No table of numbers"),
    ],
)
def test_faults_are_named(text, cause):
    with pytest.raises(nn.InputError, match=re.escape(cause)):
        nn.parse_matrix(text)


@pytest.mark.parametrize(
    ("text", "with_point", "with_comma"),
    [
        ("1,234\t2\n3\t4", [[1234, 2], [3, 4]], [[1.234, 2], [3, 4]]),
        ("1,5\n2,5\n7,25", [[1, 5], [2, 5], [7, 25]], [[1.5], [2.5], [7.25]]),
        ("0,5, 1,5", [[0, 5, 1, 5]], [[0.5, 1.5]]),
        ("1.234;0,5", [[1.234, 0.5]], [[1234, 0.5]]),
    ],
)
def test_a_doubtful_comma_is_asked_about(text, with_point, with_comma):
    with pytest.raises(Ambiguous, match="Choose the decimal mark"):
        nn.parse_matrix(text)
    assert nn.parse_matrix(text, decimal=".").tolist() == with_point
    assert nn.parse_matrix(text, decimal=",").tolist() == with_comma


def test_pasted_cells_follow_the_regional_settings():
    assert parse_pasted("1,5\n2,125", ",").tolist() == [[1.5], [2.125]]
    assert parse_pasted("1.234\t2", ",").tolist() == [[1.234, 2]]
    assert parse_pasted("0,1,2", ",").tolist() == [[0, 1, 2]]


def test_one_of_several_variables_is_chosen():
    text = "W = [0 1; 1 0]; b = [2 3];"
    with pytest.raises(Ambiguous, match="W, b"):
        nn.parse_matrix(text)
    assert nn.parse_matrix(text, part="b").tolist() == [[2, 3]]


A = np.array([[1, 2, 3], [4, 5, 6]])


@pytest.mark.parametrize(
    "write",
    [
        lambda file: np.save(file, A),
        lambda file: np.save(file, np.asfortranarray(A, ">f4")),
        lambda file: np.savez_compressed(file, A=A),
        lambda file: np.savetxt(file, A, header="a b c"),
        lambda file: scipy.io.savemat(file, {"A": A.astype(float), "note": "text", "n": 3}),
        lambda file: scipy.io.savemat(file, {"A": A.astype(np.uint8)}, do_compression=True),
    ],
)
def test_what_numpy_and_matlab_write(write, tmp_path):
    file = io.BytesIO()
    write(file)
    (tmp_path / "A").write_bytes(file.getvalue())
    assert nn.read_matrix(tmp_path / "A").tolist() == A.tolist()


def test_a_pickle_is_never_run(tmp_path):
    np.save(tmp_path / "A.npy", np.array([{}], object))
    with pytest.raises(nn.InputError, match="other than real numbers"):
        nn.read_matrix(tmp_path / "A.npy")


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(nn.InputError, match=r"gone\.csv.*no such file"):
        nn.read_matrix(tmp_path / "gone.csv")


@pytest.mark.parametrize(
    ("text", "value"),
    [("0,5", 0.5), (" .5 ", 0.5), ("1/3", 1 / 3), ("1e-3", 0.001), ("−2", -2), ("2×10⁻³", 0.002)],
)
def test_typed_numbers(text, value):
    assert parse_number(text) == value


@pytest.mark.parametrize("text", ["", "nan", "inf", "1/0", "1e999", "1,2,3", "1_0", "--1", "1 2"])
def test_typed_text_that_is_no_number(text):
    with pytest.raises(nn.InputError):
        parse_number(text)


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("footer", ["", "\x1a", "Źródło: pomiar", "# the end"])
def test_a_wide_file_reads_like_its_text(tmp_path, ending, footer):
    weights = np.random.default_rng(0).normal(size=(3, 5000))
    rows = [",".join(map(repr, row)) for row in weights.tolist()]
    (path := tmp_path / "wide.csv").write_bytes(ending.join([*rows, footer]).encode())
    assert np.array_equal(nn.read_matrix(path), weights)


def test_a_short_row_of_a_wide_file_is_named(tmp_path):
    rows = [",".join(["0.5"] * (5000 - (row == 60))) for row in range(130)]
    (path := tmp_path / "wide.csv").write_text("\n".join(rows))
    with pytest.raises(nn.InputError, match="Row 61 has 4999 numbers"):
        nn.read_matrix(path)
