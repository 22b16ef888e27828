"""What every format asks of a list of blocks."""

import re
from collections.abc import Sequence

from nnstudio.core.blocks import Block, Figure, Heading, Title
from nnstudio.files.documents.lines import Equation, Line, StyledText, prose_lines

_BLANK = re.compile("\r(?!\n)|[\t\x0b\x0c\x85\u2028\u2029]")
_UNPRINTABLE = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def title_of(blocks: Sequence[Block]) -> str:
    return next((block.text for block in blocks if isinstance(block, Title | Heading)), "")


def sections(blocks: Sequence[Block]) -> list[tuple[list[Block], bool]]:
    """Each block alone, but for the sections that are kept together on a page."""
    found: list[tuple[list[Block], bool]] = []
    level = 0  # of the section that is being kept together
    for block in blocks:
        if isinstance(block, Heading) and (not level or block.level <= level):
            level = block.level * block.together
        elif level:
            found[-1][0].append(block)
            continue
        found.append(([block], bool(level)))
    return found


def caption_line(figure: Figure) -> Line:
    """A numbered figure's caption is the student's, and may hold formulas."""
    if not figure.label:
        return [StyledText(figure.caption)]
    runs = (run for line in prose_lines(figure.caption) for run in line)
    return [run._replace(display=False) if isinstance(run, Equation) else run for run in runs]


def printable(text: str) -> str:
    """Without control characters. Those that part words, such as a tab, become spaces."""
    return _UNPRINTABLE.sub("", _BLANK.sub(" ", text))
