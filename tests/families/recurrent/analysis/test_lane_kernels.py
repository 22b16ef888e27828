import numpy as np
import pytest

from nnstudio.core.activations import LOGISTIC, SIN, TANH
from nnstudio.families.recurrent.analysis.ensemble_kernels import TILE_WIDTH
from nnstudio.families.recurrent.analysis.lane_kernels import (
    WIDTH,
    linearised,
    outputs,
    weighted_sums,
)

LANE_COUNTS = [1, WIDTH, WIDTH + 1, TILE_WIDTH]
EXACT = {
    TANH: (np.tanh, lambda z: np.cosh(z) ** -2),
    LOGISTIC: (lambda z: 1 / (1 + np.exp(-z)), lambda z: np.cosh(z / 2) ** -2 / 4),
    SIN: (np.sin, np.cos),
}


def test_a_tile_holds_whole_vectors():
    assert TILE_WIDTH % WIDTH == 0


@pytest.mark.parametrize("lanes", LANE_COUNTS)
@pytest.mark.parametrize("count", [1, 2])
def test_weighted_sums_are_numpys(count, lanes):
    rng = np.random.default_rng(0)
    weights, bases = rng.normal(size=(count, 5)), rng.normal(size=count)
    rows, totals = rng.normal(size=(10, TILE_WIDTH))[::2], np.zeros((count, TILE_WIDTH))
    weighted_sums(tuple(weights), rows, tuple(bases), tuple(totals), lanes)
    expected = bases[:, None] + weights @ rows
    assert totals[:, :lanes] == pytest.approx(expected[:, :lanes], abs=1e-14)


@pytest.mark.parametrize("lanes", LANE_COUNTS)
@pytest.mark.parametrize("code", EXACT)
def test_outputs_and_their_changes_are_numpys(code, lanes):
    f, slope = EXACT[code]
    gain, u, du = 2 * np.random.default_rng(0).normal(size=(3, TILE_WIDTH))
    alone, y, dy = np.zeros((3, TILE_WIDTH))
    outputs(code, gain, u, alone, lanes)
    linearised(code, gain, u, du, y, dy, lanes)
    expected = f(gain * u), f(gain * u), gain * slope(gain * u) * du
    for found, exact in zip((alone, y, dy), expected, strict=True):
        np.testing.assert_allclose(found[:lanes], exact[:lanes], rtol=1e-14)
