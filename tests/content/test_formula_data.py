import time
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy import cos, e, exp, log, pi, sin, sqrt

import nnstudio as nn
from nnstudio.content.formula_data import series_data
from nnstudio.core.expressions.tree import FormulaError

X = np.linspace(0.2, 1.4, 7)


def values(text):
    return nn.function_data(text, 0.2, 1.4, points=7).targets[:, 0]


def outputs(text):
    return "".join(str(int(bit)) for bit in nn.truth_table(text).targets[:, 0])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("sin(t² − 2t + 3)", sin(X**2 - 2 * X + 3)),
        ("y = exp(-x)*cos(3x)", exp(-X) * cos(3 * X)),
        ("f(x) = 3(x+1)(x–2)", 3 * (X + 1) * (X - 2)),
        ("2.5 cos 0.35k + 1.2 sin 0.8k", 2.5 * cos(0.35 * X) + 1.2 * sin(0.8 * X)),
        ("0,5x + 1,25", 0.5 * X + 1.25),
        ("-x^2 + 2^-x", -(X**2) + 2**-X),
        ("2^x^2", 2 ** (X**2)),
        ("x**3 : 2 × x⁻¹", X**2 / 2),
        ("sin²x + cos^2(x)", 1),
        ("sin(x)^2 - sin x^2", sin(X) ** 2 - sin(X**2)),
        ("sin x cos x", sin(X) * cos(X)),
        ("sin2pix", sin(2 * pi * X)),
        ("xe^-x cos πx", X * exp(-X) * cos(pi * X)),
        ("e^{-x^2/2}", exp(-(X**2) / 2)),
        ("TG X + ctg x", np.tan(X) + 1 / np.tan(X)),
        ("ln x + log(x) + lg x + xlog2(x)", 2 * log(X) + np.log10(X) + X * np.log2(X)),
        ("2|x - 1| + ||x| - 2|", 2 * abs(X - 1) + abs(X - 2)),
        ("√x + √(x + 1) + ½x", sqrt(X) + sqrt(X + 1) + X / 2),
        ("max(0,x - 1) + min(x; 0,5)", np.maximum(0, X - 1) + np.minimum(X, 0.5)),
        ("1e-2x + 2e", 0.01 * X + 2 * e),
        ("𝑥² + х", X**2 + X),
        ("1/2*x", X / 2),
        ("7", 7),
    ],
)
def test_a_formula_reads_as_in_a_textbook_and_its_name_reads_the_same(text, expected):
    assert values(text) == pytest.approx(expected + 0 * X, abs=1e-12)
    assert values(nn.function_data(text, 0.2, 1.4).name) == pytest.approx(values(text))


@pytest.mark.parametrize(
    ("make", "text", "marked", "said"),
    [
        (values, "1 + 1/2x", "1/2x", "Write (1/2)·x or 1/(2·x)."),
        (values, "e^2x", "e^2x", "Write (e^2)·x or e^(2·x)."),
        (values, "sin^-1 x", "^-", "arcsin"),
        (values, "2 sni(x)", "sni", "is not known"),
        (values, "sin(x + 1", "(", "not closed"),
        (values, "x + 1)", ")", "no opening"),
        (values, "x + * 2", "*", "missing before “*”"),
        (values, "x −", "−", "missing after “−”"),
        (values, "x 2", "2", "operation is missing"),
        (values, "x $ 2", "$", "cannot be used"),
        (values, "max(1,2)", "max(1,2", "two values"),
        (values, "y = y + x", "y", "both sides"),
        (values, "f(x) = x + t", "t", "not among"),
        (values, "a+b+c+d+x", "a+b+c+d+x", "limit is 4"),
        (values, "2 + 1/(x - 0.6)", "1/(x - 0.6)", "no finite value at x = 0.6."),
        (values, "x + sqrt(1 - x)", "sqrt(1 - x)", "no finite value at x = 1.2."),
        (values, "10^(100x)", "10^(100x)", "too large at x = 1.2."),
        (values, "__import__('os')", "_", "cannot be used"),
        (lambda text: series_data(text, 20), "k + x", "x", "one variable"),
        (outputs, "a adn b", "adn", "is not known"),
        (outputs, "a and", "and", "missing after"),
        (outputs, "a or 2", "2", "0 and 1"),
        (outputs, "0120", "2", "0 and 1"),
        (outputs, "011", "011", "4, not 3"),
        (outputs, "1 or 0", "1 or 0", "needs a variable"),
    ],
)
def test_a_fault_is_named_and_placed(make, text, marked, said):
    with pytest.raises(FormulaError) as caught:
        make(text)
    assert text[slice(*caught.value.span)] == marked
    assert said in str(caught.value)


def test_the_grid_holds_both_ends_and_a_step_that_does_not_fit_stops_short():
    data, t = nn.function_data("sin(t^2 - 2t + 3)", 0, 6, step=0.025), np.arange(241) / 40
    assert (data.inputs[:, 0] == t).all() and data.input_names == ("t",)
    assert data.targets[:, 0] == pytest.approx(sin(t**2 - 2 * t + 3))
    assert nn.function_data("x", 0, 0.3, step=0.1).inputs[:, 0].tolist() == [0, 0.1, 0.2, 0.3]
    assert nn.function_data("x", 0, 2 * pi, step=0.1).inputs[-1] == pytest.approx(6.2)


def test_each_variable_has_its_range_and_the_first_changes_slowest():
    data = nn.function_data("z = x^2y + xy", [0, 10], [1, 30], points=3)
    grid = list(product([0, 0.5, 1], [10, 20, 30]))
    assert data.rows().tolist() == [[x, y, x * x * y + x * y] for x, y in grid]
    assert data.headers == ["x", "y", "z"]
    assert nn.function_data("x10 + x_2 + x₁", 0, 1).input_names == ("x₁", "x₂", "x₁₀")


@pytest.mark.parametrize(("text", "low", "high"), [("1/x", -0.3, 0.7), ("tg x", 0, pi)])
def test_rounding_does_not_hide_a_pole(text, low, high):
    with pytest.raises(nn.InputError, match="no finite value"):
        nn.function_data(text, low, high, points=11)


def test_points_that_would_coincide_are_refused():
    with pytest.raises(nn.InputError, match="too narrow"):
        nn.function_data("x", 1e15, 1e15 + 1)


def test_noise_has_its_deviation_and_follows_the_seed():
    first, again, other = (series_data("sin 0.3k", 5000, noise=0.2, seed=s) for s in (1, 1, 2))
    assert first == again != other
    assert np.std(first.values - sin(0.3 * np.arange(1, 5001))) == pytest.approx(0.2, rel=0.03)


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("x+" * 10**6, {}),
        ("(" * 200 + "x" + ")" * 200, {}),
        ("-" * 500 + "x", {}),
        ("x^" * 200 + "x", {}),
        ("sin " * 100 + "x", {}),
        ("9^9^9^9", {}),
        ("x", {"step": 1e-320}),
        ("x", {"step": 2}),
        ("x", {"step": 0.1, "points": 5}),
        ("xyzt", {"points": 100_000}),
        ("x", {"noise": -1}),
        (None, {}),
    ],
    ids=range(12),
)
def test_what_is_past_a_limit_is_refused_quickly(text, options):
    start = time.process_time()
    with pytest.raises(nn.InputError):
        nn.function_data(text, 0, 1, **options)
    assert time.process_time() - start < 0.5


def test_the_longest_formulas_are_read():
    assert values("x" * 600) == pytest.approx(X**600)
    assert outputs("a" * 600) == "01"


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["a and not b", "A ∧ ¬B", "a & !b", "ab'", "a && ~b", "a b\u0304", "a и не b"], "0010"),
        (["x1 xor x2", "x₁ ⊕ x₂", "a ^ b", "0110", "0 1 1 0", "f = (0, 1, 1, 0)"], "0110"),
        (["a -> b", "a → b", "¬a v b", "f(q, p) = q => p"], "1101"),
        (["a <-> b", "a ≡ b", "a xnor b"], "1001"),
        (["a nand b"], "1110"),
        (["a ↓ b"], "1000"),
        (["a or b and c", "a + bc", "a | b & c"], "00011111"),
        (["a → b → c"], "11111101"),
        (["f(a, b) = a", "a and (v or true)"], "0011"),
    ],
)
def test_boolean_spellings(texts, expected):
    assert [outputs(text) for text in texts] == [expected] * len(texts)


def test_a_truth_table_is_coded_as_the_built_in_ones_and_shows_its_order_of_operations():
    assert (nn.truth_table("a ⊕ b ⊕ c").rows() == nn.built_in_data("parity-3").rows()).all()
    assert nn.truth_table("a or b and not c -> d").name == "(a ∨ (b ∧ ¬c)) → d"


def trees(leaves, operations):
    """Pairs of a bracketed text and its values, worked out without the parser."""

    def join(sign, left, right):
        return f"({left[0]} {sign} {right[0]})", operations[sign](left[1], right[1])

    return st.recursive(
        st.sampled_from(leaves),
        lambda inner: st.builds(join, st.sampled_from(list(operations)), inner, inner),
        max_leaves=10,
    )


@given(
    trees(
        [("x", X), ("2,5x", 2.5 * X), ("sin x", sin(X)), ("-x²", -(X**2))],
        {"+": np.add, "−": np.subtract, "·": np.multiply},
    )
)
def test_random_arithmetic_agrees_with_numpy(tree):
    assert values(tree[0]) == pytest.approx(tree[1], abs=1e-9)


A, B, C = np.array(list(product([False, True], repeat=3))).T


@given(
    trees(
        [("a", A), ("not b", ~B), ("c'", ~C)],
        {"and": np.bitwise_and, "∨": np.bitwise_or, "xor": np.not_equal, "->": lambda p, q: ~p | q},
    )
)
def test_random_logic_agrees_with_numpy(tree):
    assert outputs(f"f(a, b, c) = {tree[0]}") == "".join(str(int(bit)) for bit in tree[1])


PIECES = [*"xyav012.,;+-*/^()[]|²⁻√=π ¬∧→'_₁½İ①", "sin", "max", "not ", "e", "log2"]


@settings(max_examples=600)
@given(st.lists(st.sampled_from(PIECES), max_size=9).map("".join) | st.text(max_size=9))
def test_any_text_gives_data_that_its_name_gives_too_or_a_fault_within_it(text):
    for make in (lambda text: nn.function_data(text, 0.2, 1.4, points=3), nn.truth_table):
        try:
            data = make(text)
        except FormulaError as error:
            assert 0 <= error.span[0] <= error.span[1] <= len(text)
        else:
            if "=" not in text:  # a name does not list variables that are not used
                assert make(data.name).targets == pytest.approx(data.targets)
