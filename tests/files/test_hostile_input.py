"""Whatever the bytes, a reader gives a result or an InputError, and absurd sizes cost little."""

import io
import struct
import tracemalloc
import zipfile
import zlib

import numpy as np
import openpyxl
import pytest
import scipy.io
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

import nnstudio as nn
from nnstudio.core import limits
from nnstudio.project.file import write_project
from tests.files.fuzz import read_every_way
from tests.files.test_matrices import FORMS


def written(write):
    file = io.BytesIO()
    write(file)
    return file.getvalue()


def zipped(**members):
    def write(file):
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in members.items():
                archive.writestr(name, content)

    return written(write)


def workbook(*places):
    book = openpyxl.Workbook()
    for place in places:
        book.active[place] = 1
    return written(book.save)


SEEDS = [
    *(text.encode() for text in FORMS.values()),
    b"T\n###\n.#.\n\nL\n#..\n###",
    b"No. of patterns : 1\nNo. of input units : 2\nNo. of output units : 1\n1 0 1",
    written(lambda file: np.save(file, np.eye(2))),
    written(lambda file: scipy.io.savemat(file, {"W": np.eye(2)})),
    written(lambda file: Image.new("L", (4, 4)).save(file, "PNG")),
    written(lambda file: write_project(nn.Project(), file)),
    workbook("A1", "B2"),
]


@given(st.binary(max_size=200) | st.text('01-.,; \t\n"[]#%e/x=', max_size=40).map(str.encode))
@settings(max_examples=300)
def test_arbitrary_bytes(data):
    read_every_way(data)


@given(st.sampled_from(SEEDS), st.floats(0, 1), st.integers(0, 9), st.binary(max_size=3))
@settings(max_examples=300)
def test_damaged_files(seed, where, removed, inserted):
    place = int(where * len(seed))
    read_every_way(seed[:place] + inserted + seed[place + removed :])


@pytest.mark.parametrize("data", [b"[[[0, 2],],\x1c]"])
def test_what_the_fuzzer_found(data):
    read_every_way(data)


def npy(shape):
    header = {"descr": "<f8", "fortran_order": False, "shape": shape}
    return written(lambda file: np.lib.format.write_array_header_1_0(file, header))


def png(side):
    chunks = [b"IHDR" + struct.pack(">IIBBBBB", side, side, 8, 0, 0, 0, 0), b"IDAT"]
    packed = (struct.pack(">I", len(c) - 4) + c + struct.pack(">I", zlib.crc32(c)) for c in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(packed)


REPEATED = (
    '<d><table:table><table:table-row table:number-rows-repeated="900000"><table:table-cell '
    'table:number-columns-repeated="4000" office:value="1"/></table:table-row></table:table></d>'
)
ABSURD = {
    "rows": (lambda: b"1\n" * (2 * limits.MAX_ROWS + 2000), "more rows"),
    "rows, just over": (lambda: b"1\n" * (limits.MAX_ROWS + 5000), "more rows"),
    "columns": (lambda: (b"1," * 6000 + b"1\n") * 2, "more columns"),
    "one line": (lambda: b"1," * 30_000_000, "more numbers"),
    "nesting": (lambda: b"[" * 100 + b"1" + b"]" * 100, "nested too deeply"),
    "endless nesting": (lambda: b"[" * 1_000_000, "No table"),
    "json nesting": (lambda: b'{"a":' * 100_000, "does not hold a table"),
    "npy": (lambda: npy((10**6, 10**6)), "more numbers"),
    "snns": (lambda: b"No. of patterns : 99999999999\nNo. of input units : 9\n1", "more rows"),
    "image": (lambda: png(60_000), "million pixels"),
    "far corner": (lambda: workbook("A1", "ZZ900000"), "more numbers"),
    "repeats": (lambda: zipped(**{"content.xml": REPEATED}), "more numbers"),
    "entities": (
        lambda: zipped(**{"content.xml": '<!DOCTYPE d [<!ENTITY a "a">]><d/>'}),
        "damaged",
    ),
}


@pytest.mark.parametrize(("make", "cause"), ABSURD.values(), ids=ABSURD)
def test_absurd_sizes_are_refused_in_little_memory(tmp_path, make, cause):
    (tmp_path / "file").write_bytes(make())
    tracemalloc.start()
    try:
        with pytest.raises(nn.InputError, match=cause):
            nn.read_matrix(tmp_path / "file")
        assert tracemalloc.get_traced_memory()[1] < 50e6
    finally:
        tracemalloc.stop()


def test_the_stated_sizes_are_read(tmp_path):
    (tmp_path / "rows.csv").write_text("0.5,1,a\n1.5,2,b\n" * 50_000)
    assert nn.read_dataset(tmp_path / "rows.csv").targets.sum(axis=0).tolist() == [50_000] * 2
    (tmp_path / "patterns.csv").write_text(("1,0," * 127 + "1,0\n") * 1000)
    assert nn.read_patterns(tmp_path / "patterns.csv").shape == (1000, 256)


def test_a_project_that_unpacks_without_end(tmp_path):
    description = b" " * (limits.MAX_DESCRIPTION_BYTES + 1)
    (tmp_path / "p").write_bytes(zipped(**{"project.json": description}))
    with pytest.raises(nn.InputError, match="at most"):
        nn.load(tmp_path / "p")
