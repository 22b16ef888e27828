"""Pictures as the writers need them."""

import io
import struct
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from PIL import Image

from nnstudio.core.blocks import WIDTH, Grid, Picture
from nnstudio.core.messages import InputError

TALLEST = 440  # pixels
_MOST_PIXELS = 16_000_000
# The window's blue and orange. The blue is paler, so that +1 is the darker in a grey print too.
_OFF, _ON = (199, 221, 240), (240, 138, 29)
_DRAWING_SIDE = 56  # pixels, for a drawing of a usual size


class Drawing(NamedTuple):
    name: str
    png: bytes
    width: int
    height: int


def fitted_size(picture: Picture, room: float = WIDTH) -> tuple[float, float]:
    scale = min(1, room / picture.width, TALLEST / picture.height)
    return picture.width * scale, picture.height * scale


def drawings_of(grid: Grid) -> Iterator[Drawing]:
    """The cells of a `drawn` grid, where # is a pixel that is on."""
    for row in grid.rows:
        for name, cell in zip((*grid.headers, *[""] * len(row)), row, strict=False):
            lines = [line[:1000] for line in cell.split("\n")[:1000]]
            columns = max(1, *map(len, lines))
            on = np.array([[mark == "#" for mark in line.ljust(columns)] for line in lines])
            zoom = max(1, min(16, 400 // max(on.shape)))
            pixels = np.where(on[..., None], _ON, _OFF).astype(np.uint8)
            pixels = pixels.repeat(zoom, 0).repeat(zoom, 1)
            if zoom > 7:
                pixels[::zoom] = pixels[:, ::zoom] = 255
            scale = min(max(_DRAWING_SIDE, 2 * max(on.shape)), 140) / max(on.shape)
            width, height = (max(1, round(n * scale)) for n in (columns, len(lines)))
            yield Drawing(name, _png(Image.fromarray(pixels)), width, height)


def _png(image: Image.Image) -> bytes:
    file = io.BytesIO()
    image.save(file, "PNG", compress_level=3)
    return file.getvalue()


def checked_png(png: bytes) -> bytes:
    """In 8-bit RGB, not interlaced. A report's own pictures are that already."""
    try:
        with Image.open(io.BytesIO(png), formats=["PNG"]) as image:
            if image.width * image.height > _MOST_PIXELS:
                raise ValueError("too large")
            if png[24:29] == b"\x08\x02\0\0\0":
                image.verify()
                return png
            paper = Image.new("RGBA", image.size, "white")
            return _png(Image.alpha_composite(paper, image.convert("RGBA")).convert("RGB"))
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        raise InputError("A picture in the report is unreadable.") from None


def png_as_pdf(png: bytes) -> bytes:
    """A PDF holds a PNG's packed pixels as they are, where Typst would unpack and keep them all."""
    png, place, packed = checked_png(png), 8, []
    width, height = struct.unpack(">II", png[16:24])
    while place + 8 <= len(png):
        length, kind = struct.unpack_from(">I4s", png, place)
        packed += [png[place + 8 : place + 8 + length]] * (kind == b"IDAT")
        place += length + 12

    def stream(entries: str, data: bytes) -> bytes:
        return f"<<{entries}/Length {len(data)}>>\nstream\n".encode() + data + b"\nendstream"

    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Kids[3 0 R]/Count 1>>",
        f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 {width} {height}]/Contents 4 0 R"
        "/Resources<</XObject<</P 5 0 R>>>>>>".encode(),
        stream("", f"{width} 0 0 {height} 0 0 cm /P Do".encode()),
        stream(
            f"/Type/XObject/Subtype/Image/Width {width}/Height {height}/ColorSpace/DeviceRGB"
            "/BitsPerComponent 8/Filter/FlateDecode"
            f"/DecodeParms<</Predictor 15/Colors 3/Columns {width}>>",
            b"".join(packed),
        ),
    ]
    body, index = b"%PDF-1.4\n", "xref\n0 6\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        index += f"{len(body):010} 00000 n \n"
        body += b"%d 0 obj\n%s\nendobj\n" % (number, content)
    return body + f"{index}trailer<</Size 6/Root 1 0 R>>\nstartxref\n{len(body)}\n%%EOF".encode()
