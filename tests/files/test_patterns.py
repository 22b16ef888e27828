import re

import numpy as np
import pytest
from PIL import Image

import nnstudio as nn
from nnstudio.files.patterns import read_pattern_set

DRAWN = "T\n###\n.#.\n.#.\n\nX\n#.#\n.#.\n#.#\n"
BITS = np.array([[1, 1, 1, 0, 1, 0, 0, 1, 0], [1, 0, 1, 0, 1, 0, 1, 0, 1]])
PIXELS = (2 * BITS - 1).tolist()
NAMED, NUMBERED = ("T", "X"), ("1", "2")


@pytest.mark.parametrize(
    ("text", "names", "columns"),
    [
        (DRAWN, NAMED, 3),
        (DRAWN.replace("\n\n", "\n"), NAMED, 3),
        (DRAWN.replace("\n", " \r\n"), NAMED, 3),
        (DRAWN.replace("#", "# ").replace(".", ". "), NAMED, 3),
        (DRAWN.replace(".", " "), NAMED, 3),
        (DRAWN.replace("#", "█").replace(".", "·"), NAMED, 3),
        (DRAWN.replace("#", "1").replace(".", "0"), NAMED, 3),
        (DRAWN.replace("#", "1;").replace(".", "-1;"), NAMED, 3),
        (DRAWN.replace("T", "# T").replace("X", "X:"), NAMED, 3),
        ("Letters for the first lab\n\n" + DRAWN, NAMED, 3),
        (DRAWN.replace("T", "0").replace("X", "1"), ("0", "1"), 3),
        (DRAWN.replace("T", "+").replace("X", "-"), ("+", "-"), 3),
        (DRAWN.replace("T\n", "").replace("X\n", ""), NUMBERED, 3),
        ("1 1 1\n0 1 0\n0 1 0\n\n1 0 1\n0 1 0\n1 0 1", NUMBERED, 3),
        ("1,1,1,0,1,0,0,1,0\n1,0,1,0,1,0,1,0,1", NUMBERED, None),
        ("1,1,1,0,1,0,0,1,0\n\n1,0,1,0,1,0,1,0,1", NUMBERED, None),
        ("111010010\n101010101", NUMBERED, None),
        ("T;1;1;1;0;1;0;0;1;0\nX;1;0;1;0;1;0;1;0;1", NAMED, None),
        ("Name,a,b,c,d,e,f,g,h,i\n1,1,1,1,0,1,0,0,1,0\n0,1,0,1,0,1,0,1,0,1", ("1", "0"), None),
        ("1,1,1,0,1,0,0,1,0,T\n1,0,1,0,1,0,1,0,1,X", NAMED, None),
        ("+1 +1 +1 −1 +1 −1 −1 +1 −1\n+1 −1 +1 −1 +1 −1 +1 −1 +1", NUMBERED, None),
        ("\n".join(" ".join(f"{bit:.1f}" for bit in row) for row in BITS), NUMBERED, None),
        (str(BITS.reshape(2, 3, 3)), NUMBERED, 3),
    ],
)
def test_every_form_gives_the_same_patterns(tmp_path, text, names, columns):
    (tmp_path / "p.txt").write_bytes(text.encode())
    found = read_pattern_set(tmp_path / "p.txt")
    assert (found.pixels.tolist(), found.names, found.columns) == (PIXELS, names, columns)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (DRAWN.replace("###", "##"), "Row 2 has 2 pixels where the others have 3"),
        (DRAWN + "...\n", "“X” has 4 rows where the first has 3"),
        (DRAWN.replace("###\n.#.", "###\n.?."), "Row 3 of the drawing"),
        ("1,0,1\n1,2,0", "Row 2, column 2 holds 2"),
        ("1,0,1\n1,-1,1", "Row 1, column 2 holds 0"),
        ("1,0,1\n1,,0", "Row 2, column 2 is empty"),
        ("No. of patterns : 2\nNo. of input units : 2\n1 0 1", "announces 2 patterns"),
    ],
)
def test_faults_are_named(tmp_path, text, cause):
    (tmp_path / "p.txt").write_text(text)
    with pytest.raises(nn.InputError, match=re.escape(cause)):
        nn.read_patterns(tmp_path / "p.txt")


def test_a_grid_joins_the_rows_of_a_picture(tmp_path):
    np.savetxt(tmp_path / "p.csv", BITS.reshape(6, 3), "%d", ",")
    assert nn.read_patterns(tmp_path / "p.csv", grid=(3, 3)).tolist() == PIXELS
    with pytest.raises(nn.InputError, match="each pattern has 3"):
        nn.read_patterns(tmp_path / "p.csv", grid=(2, 2))


def letter(dark, light, dtype=np.uint8):
    large = np.kron(BITS[0].reshape(3, 3), np.ones((40, 40), int))
    return Image.fromarray(np.array([light, dark], dtype)[large])


@pytest.mark.parametrize(
    ("name", "image"),
    [
        ("t.png", letter(0, 255)),
        ("t.JPG", letter((0, 0, 120), (255, 255, 255))),
        ("t.bmp", letter(0, 255).convert("1")),
        ("t.gif", letter(0, 255)),
        ("dim.png", letter(10, 110)),
        ("transparent.png", letter((0, 0, 0, 255), (0, 0, 0, 0))),
        ("deep.png", letter(5000, 60000, np.uint16)),
    ],
)
def test_dark_is_on_and_transparent_is_background(tmp_path, name, image):
    image.save(tmp_path / name)
    assert nn.read_patterns(tmp_path / name, grid=(3, 3)).tolist() == PIXELS[:1]
    assert nn.read_patterns(tmp_path / name).shape == (1, 64 * 64)


def test_a_photograph_is_turned_upright(tmp_path):
    orientation = Image.Exif()
    orientation[0x0112] = 6
    letter(0, 255).rotate(90).save(tmp_path / "t.jpg", exif=orientation)
    assert nn.read_patterns(tmp_path / "t.jpg", grid=(3, 3)).tolist() == PIXELS[:1]
