from itertools import product as combinations

import numpy as np
import pytest

from nnstudio.families.layered.product_kernels import LANES, product


@pytest.mark.parametrize("transposed", [False, True])
@pytest.mark.parametrize("in_place", [False, True])
def test_every_shape_of_tile_gives_numpys_product_and_writes_nothing_else(transposed, in_place):
    rng = np.random.default_rng(0)
    for rows, columns, depth in combinations([1, 3, 4, 9], range(1, 7 * LANES + 2), [0, 1, 7]):
        padded = -(-columns // LANES) * LANES
        width = padded + 16
        memory = rng.normal(size=(4, 10, width))
        expected = memory.copy()
        c, s, a, b = expected
        kept = c if in_place else s
        left = (a.T if transposed else a)[:rows, :depth]
        c[:rows, :padded] = 0.9 * kept[:rows, :padded] - 0.3 * left @ b[:depth, :padded]

        starts = [10 * width * k for k in range(4)]
        product(
            memory.ravel(),
            (starts[0], width),
            (starts[0 if in_place else 1], width),
            (starts[2], 1, width) if transposed else (starts[2], width, 1),
            (starts[3], width),
            (0.9, -0.3),
            (rows, columns, depth),
        )
        assert np.abs(memory - expected).max() < 1e-14, (rows, columns, depth)


@pytest.mark.parametrize("in_place", [False, True])
@pytest.mark.parametrize("rows, depth", [(1, 129), (65, 3), (130, 0), (131, 300)])
def test_a_product_in_several_blocks_keeps_its_start_just_once(rows, depth, in_place):
    side, columns = 304, 5 * LANES
    memory = np.random.default_rng(0).normal(size=(4, side, side))
    expected = memory.copy()
    c, s, a, b = expected
    kept = (c if in_place else s)[:rows, :columns]
    c[:rows, :columns] = 0.9 * kept - 0.3 * a[:rows, :depth] @ b[:depth, :columns]

    c, s, a, b = ((k * side**2, side) for k in range(4))
    shape = rows, columns, depth
    product(memory.ravel(), c, c if in_place else s, (*a, 1), b, (0.9, -0.3), shape)
    assert np.abs(memory - expected).max() < 1e-12
