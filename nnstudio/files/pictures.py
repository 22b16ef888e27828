"""Patterns drawn in text, and images."""

import math
import re
import warnings
from dataclasses import dataclass
from typing import IO

import numpy as np

from nnstudio.core.arrays import Floats, frozen
from nnstudio.core.limits import MAX_IMAGE_PIXELS, MAX_NEURONS, MAX_PATTERNS, MAX_PICTURE_SIDE
from nnstudio.core.matrix import check_size
from nnstudio.core.messages import InputError
from nnstudio.core.pixels import check_pattern_count

IMAGE_MAGIC = re.compile(
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|BM.{4}\0\0\0\0|II\*\0|MM\0\*|RIFF.{4}WEBP"
    rb"|P[1-6]\s+(?:#.*?\n\s*)?\d+\s+\d+\s",
    re.DOTALL,
)
_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "TIFF", "WEBP", "PPM")
_ON, _OFF = "#Xx*@█■●+1", ".·-_□░○oO0"
_DRAWN = re.compile(rf"[{re.escape(_ON + _OFF)}\s,;]+")


@dataclass(frozen=True, eq=False)
class PatternSet:
    pixels: Floats  # -1/+1, one pattern a row
    names: tuple[str, ...]  # their numbers, where the file gives none
    columns: int | None = None  # of the grid, where the file shows it


@dataclass(frozen=True, eq=False)
class Bitmap:
    ink: np.ndarray  # how much of each pixel is dark, from 0 to 1
    shades: np.ndarray  # bytes, in height × width × channels: one for grey, or three
    scaled_down: bool = False

    @property
    def grid(self) -> tuple[int, int]:
        """Its own pixels, or as many as a network can have."""
        rows, columns = self.ink.shape
        shrink = min(1.0, math.sqrt(MAX_NEURONS / self.ink.size))
        return max(1, int(rows * shrink)), max(1, int(columns * shrink))

    def scaled(self, grid: tuple[int, int]) -> Floats:
        """One pattern. A cell is on if it is half dark, or half as dark as the darkest cell."""
        from PIL import Image

        rows, columns = grid
        check_size(rows * columns if rows > 0 else 0)
        cover = np.asarray(Image.fromarray(self.ink).resize((columns, rows), Image.Resampling.BOX))
        return np.where((cover > 0) & (cover >= cover.max() / 2), 1.0, -1.0).ravel()


def read_image(file: IO[bytes]) -> Bitmap:
    from PIL import Image, ImageOps

    too_large = InputError(
        "The image has more than {limit} million pixels.", limit=MAX_IMAGE_PIXELS // 10**6
    )
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(file, formats=_FORMATS) as opened:
            if opened.width * opened.height > MAX_IMAGE_PIXELS:
                raise too_large
            scaled_down = max(opened.size) > MAX_PICTURE_SIDE
            opened.draft(None, (MAX_PICTURE_SIDE, MAX_PICTURE_SIDE))
            image = ImageOps.exif_transpose(opened)
            if image.mode.startswith(("I", "F")):  # deeper than eight bits
                deep = np.nan_to_num(np.asarray(image, np.float32), posinf=0, neginf=0).clip(0)
                image = Image.fromarray((deep / max(deep.max(), 1) * 255).astype(np.uint8))
            mode = "L" if image.mode in ("1", "L", "LA") else "RGB"
            if image.has_transparency_data:
                layer, image = image.convert("RGBA"), Image.new(mode, image.size, "white")
                image.paste(layer, mask=layer.getchannel("A"))
            elif image.mode != mode:
                image = image.convert(mode)
            grey = image.convert("L")
    except InputError:
        raise
    except Image.DecompressionBombError:
        raise too_large from None
    except Image.UnidentifiedImageError:
        raise InputError("This kind of image cannot be read. Save it as PNG.") from None
    except Exception:  # each of Pillow's decoders fails in ways of its own
        raise InputError("This image is damaged.") from None
    shades = np.asarray(grey)
    darkest, lightest = int(shades.min()), int(shades.max())
    middle = (darkest + lightest) / 2 if lightest - darkest > 64 else 128  # for dim photographs
    ink = grey.point([255 * (shade < middle) for shade in range(256)])
    shrink = min(1.0, MAX_PICTURE_SIDE / max(ink.size))
    size = max(1, round(ink.width * shrink)), max(1, round(ink.height * shrink))
    kept = np.atleast_3d(np.asarray(image.resize(size, Image.Resampling.BOX)))
    kept = kept[..., :1] if (kept == kept[..., :1]).all() else kept
    cover = np.asarray(ink.resize(size, Image.Resampling.BOX), np.float32) / 255
    return Bitmap(cover, kept, scaled_down)


def read_drawings(lines: list[str]) -> PatternSet | None:
    """Blocks of # and . or of 0 and 1, each under its name. None if the text is no drawing."""
    if len(lines) > MAX_PATTERNS * 140 or max(map(len, lines), default=0) > 3 * MAX_NEURONS:
        return None
    rows = [_drawn_row(line) for line in lines]
    drawn = [row for row in rows if row.strip()]
    marks = set("".join(drawn))
    numeric = marks <= set("01 ")
    if not marks & set(_ON) or len(drawn) * 2 < sum(bool(line.strip(" \t,;")) for line in lines):
        return None
    widths = [len(row.replace(" ", "")) for row in drawn]
    long_marks = set("".join(row for row in drawn if len(row.strip()) > 1))
    if long_marks & set("01"):
        numeric = long_marks <= set("01 ")
        if not numeric and long_marks & set("1.-+"):
            return None  # numbers such as 1.0, or rows with a label such as X
    spaced = not long_marks & set(_OFF) and not numeric  # then blanks are the background
    rows = [row.rstrip() if spaced else row.replace(" ", "") for row in rows]
    width = max(map(len, rows)) if spaced else max(set(widths), key=lambda w: (widths.count(w), w))
    if width < 2:
        return None
    blocks = _blocks(lines, rows, width, spaced)
    if not blocks:
        return None
    if numeric and not _are_pictures(blocks, width):
        if any(re.search(r"\d[\s,;]+[-+−]?\d", line) for line in lines):
            return None  # a table
        blocks = [("", [row]) for _, block in blocks for row in block]  # 0110, a pattern a line
    return _stacked(blocks, width, spaced)


Blocks = list[tuple[str, list[tuple[int, str]]]]  # names, and rows with their places in the file


def _drawn_row(line: str) -> str:
    line = re.sub("[-−]1", "0", line).replace("+1", "1") if "1" in line else line
    return re.sub(r"[\s,;]", " ", line) if _DRAWN.fullmatch(line) else ""


def _blocks(lines: list[str], rows: list[str], width: int, spaced: bool) -> Blocks:
    blocks: Blocks = []
    name, inside = "", False
    for place, (line, row) in enumerate(zip(lines, rows, strict=True), 1):
        label = line.strip(" \t,;")
        # X, 0 and + are both marks and likely names.
        alone = not spaced or (label.isalnum() and "#" in "".join(rows[place : place + 2]))
        titled = len(label) < min(width, 3) and label.strip("#.") and alone
        if row and not titled:
            if not inside:
                blocks.append((name, []))
            blocks[-1][1].append((place, row))
            name, inside = "", True
        elif label.startswith("```") or not label:
            inside = False
        else:
            if (
                inside
                and len(label) == width
                and sum(mark in _ON + _OFF for mark in label) > width / 2
            ):
                raise InputError(
                    "Row {row} of the drawing has a mark that is not # or a dot.", row=place
                )
            name, inside = re.sub(r"^(?:#|%|//) *(?=\S)", "", label).rstrip(":") or label, False
    return blocks


def _are_pictures(blocks: Blocks, width: int) -> bool:
    """Whether blocks of 0 and 1 are pictures, rather than rows with gaps among them."""
    heights = {len(rows) for _, rows in blocks}
    named = all(name for name, _ in blocks)
    if len(blocks) < 2 or min(heights) < 2:
        return False
    return named or (len(heights) == 1 and width <= 2 * min(heights))


def _stacked(blocks: Blocks, width: int, spaced: bool) -> PatternSet:
    check_pattern_count(len(blocks))
    height = len(blocks[0][1])
    check_size(height * width)
    names = tuple(name or str(number) for number, (name, _) in enumerate(blocks, 1))
    for name, (_, rows) in zip(names, blocks, strict=True):
        for place, row in rows:
            if len(row) != width and not spaced:
                raise InputError(
                    "Row {row} has {count} pixels where the others have {width}.",
                    row=place,
                    count=len(row),
                    width=width,
                )
        if len(rows) != height:
            raise InputError(
                "The drawing “{name:.40}” has {count} rows where the first has {height}.",
                name=name,
                count=len(rows),
                height=height,
            )
    marks = "".join(row.ljust(width) for _, rows in blocks for _, row in rows)
    on = np.isin(np.frombuffer(marks.encode("utf-32-le"), "<u4"), [ord(mark) for mark in _ON])
    pixels = np.where(on.reshape(len(blocks), -1), 1.0, -1.0)
    return PatternSet(frozen(pixels), names, width if height > 1 else None)
