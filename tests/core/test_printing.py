"""Numbers are printed without rounding noise, and small ones stay visible."""

import pytest

from nnstudio.core.formulas import factor, number, weighted_sum
from nnstudio.core.grids import as_printed, exact, excerpt, pattern_grid
from nnstudio.core.messages import Message
from nnstudio.core.noise import denoised
from nnstudio.core.table import Table

NOISE = 0.1 + 0.2 - 0.3


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (-1 / 3, "−1/3"),
        (1 - 2 / 3, "1/3"),
        (35 / 216, "35/216"),
        (0.1 + 0.2, "0.3"),
        (1 / 4096, "0.000244140625"),
        (2**0.5, "1.41421"),
        (450.0, "450"),
        (1234567.891234, "1234568"),
        (3e-9, "3×10⁻⁹"),
        (-2.5e12, "−2.5×10¹²"),
        (-0.0, "0"),
    ],
)
def test_a_document_prints_what_can_be_read_back(value, text):
    assert exact(value) == text
    assert exact(float(as_printed(value))) == text


def test_noise_is_judged_by_its_terms():
    assert denoised([NOISE, 3e-9, 1e-30], [0.6, 0.6, 1e-29]).tolist() == [0, 3e-9, 1e-30]


def test_a_table_loses_its_noise_and_keeps_small_and_typed_numbers():
    (shown,) = excerpt(Table(list("abcd"), [[1e6, NOISE, 3e-9 / 7, 1e-15]]))
    assert shown.rows == (("1000000", "0", "4.28571×10⁻¹⁰", "1×10⁻¹⁵"),)


def test_a_formula_has_fractions_and_no_noise():
    assert [number(2 / 3), factor(1 / 3), number(0.125)] == ["2/3", "(1/3)", "0.125"]
    assert "&nbsp;0 <span" in weighted_sum([1] * 6 + [0.1, 0.2, 0.3], [1] * 5 + [-1, 1, 1, -1])


def test_a_sentence_writes_its_numbers_out():
    message = Message("{large:.2g} and {small:.1g}", large=450.0, small=3e-9)
    assert str(message) == "450 and 3×10⁻⁹"


def test_only_data_short_enough_to_work_by_hand_is_printed_in_fractions():
    rows = [[k + 1.0, -3 + 6 * k / 29, "oak"] for k in range(30)]
    assert pattern_grid("nxd", rows).rows[1] == ("2", "−2.7931", "oak")
    assert pattern_grid("nxd", rows[:4]).rows[1] == ("2", "−81/29", "oak")
