"""Pictures in blocks, and the figures of their compression."""

import math

import numpy as np
import pytest
from PIL import Image

import nnstudio as nn
from nnstudio.content.picture import lighthouse
from nnstudio.core.compression import (
    Compression,
    codebook_ratio,
    comparable,
    layer_ratio,
    with_block,
    with_kept,
)


def noise(*shape):
    return np.random.default_rng(0).integers(256, size=shape, dtype=np.uint8)


@pytest.mark.parametrize("shape", [(1, 1, 1), (16, 24, 1), (13, 7, 3), (3, 41, 3)])
@pytest.mark.parametrize("block", [2, 5, 8])
def test_a_picture_of_any_size_comes_back_from_its_blocks(shape, block):
    data = nn.picture_data(noise(*shape), block)
    assert len(data) == math.ceil(shape[0] / block) * math.ceil(shape[1] / block)
    assert np.array_equal(nn.picture_of(data), noise(*shape))
    assert np.array_equal(nn.picture_of(with_block(data, 3)), noise(*shape))


def test_blocks_are_read_row_by_row_and_repeat_the_edge():
    data = nn.picture_data([[0, 0.1, 0.2], [0.3, 0.4, 0.5]], 2)
    assert data.inputs.tolist() == [[0, 0.1, 0.3, 0.4], [0.2, 0.2, 0.5, 0.5]]
    assert data.with_rows(data.rows()[:1]).tiling is None


def test_the_figures_by_hand():
    data = lighthouse()
    assert data.tiling.shape == (256, 256, 1)
    assert layer_ratio(data, 16, 1024) == 65536 / (1024 * 16 + 1024)
    assert codebook_ratio(data, 128) == 65536 / (1024 * 7 / 8 + 128 * 64)
    assert nn.psnr([0, 0], [3, 4]) == pytest.approx(10 * math.log10(255**2 / 12.5))
    assert nn.psnr([7], [7]) == math.inf


@pytest.mark.parametrize(
    ("pixels", "cause"),
    [(noise(2, 1025), "limit is 1024"), (noise(4, 4, 2), "three colours"), ([[2.0]], "0 to 1")],
)
def test_what_is_no_picture_is_refused(pixels, cause):
    with pytest.raises(nn.InputError, match=cause):
        nn.picture_data(pixels)


def test_an_image_file_keeps_its_colours_and_is_scaled_to_the_limit(tmp_path):
    Image.fromarray(noise(9, 12, 3)).save(path := tmp_path / "a.png")
    assert np.array_equal(nn.picture_of(nn.read_picture(path)), noise(9, 12, 3))
    grey = nn.picture_of(nn.read_picture(path, grey=True))[..., 0]
    assert np.abs(grey - np.asarray(Image.open(path).convert("L"), int)).max() <= 1
    Image.new("RGB", (2048, 100), "grey").save(path)
    assert nn.read_picture(path).tiling.shape == (50, 1024, 1)


@pytest.mark.parametrize("side", [4, 40])
def test_kept_results_are_saved_and_only_one_picture_is_compared(side, tmp_path):
    data, other = nn.picture_data(noise(side, side)), nn.picture_data(noise(5, 5))
    kept = ()
    for each, size, share in ((other, 1, 1), (data, 1, 0.5), (data, 2, 0.7), (data, 1, 0.9)):
        kept = with_kept(kept, Compression.of("A", size, 2.0, each, share * each.inputs))
    assert [each.size for each in comparable(kept)] == [2, 1] and len(kept) == 3
    nn.save(nn.Project(compressions=kept), tmp_path / "a")
    assert nn.load(tmp_path / "a").compressions == kept
