"""A document for Word, with its own headings, captions, tables and equations.

The body is written as XML, since python-docx takes minutes over large tables.
"""

import io
from collections.abc import Generator, Sequence
from xml.sax.saxutils import escape, quoteattr

from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part as PackagePart
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from nnstudio.core.blocks import (
    HALF_WIDTH,
    WIDTH,
    Block,
    Figure,
    Grid,
    Heading,
    Pair,
    Picture,
    Prose,
    Title,
    Words,
    Working,
)
from nnstudio.files.documents.images import checked_png, drawings_of, fitted_size
from nnstudio.files.documents.lines import Equation, Line, StyledText, prose_lines, worked_lines
from nnstudio.files.documents.outline import caption_line, printable, sections, title_of
from nnstudio.files.documents.tables import TEXT_WIDTH, Part, fitted_parts
from nnstudio.files.documents.word_equations import equation_pieces, omml
from nnstudio.files.documents.word_styles import empty_document

_KEEP, _FREE = "<w:keepNext/>", '<w:keepNext w:val="0"/>'
_EMU = 9525  # in a pixel
_KEPT_WHOLE = 24  # rows
_NAMESPACES = nsdecls("w", "m", "r", "wp", "a", "pic")


def word_document(blocks: Sequence[Block], language: str) -> Generator[float, None, bytes]:
    """Yields the share that is done."""
    writer, parts = _Writer(printable(title_of(blocks)), language), sections(blocks)
    ending = writer.document.element.body.sectPr
    for done, (section, together) in enumerate(parts):
        xml = "".join(map(writer.block, section))
        if together:  # each paragraph but the last stays with the next
            xml = xml.replace(_FREE, _KEEP) + _paragraph("TableGap", "")
        for element in list(parse_xml(f"<w:body {_NAMESPACES}>{printable(xml)}</w:body>")):
            ending.addprevious(element)
        yield 0.8 * done / len(parts)
    file = io.BytesIO()
    writer.document.save(file)
    return file.getvalue()


class _Writer:
    def __init__(self, title: str, language: str) -> None:
        self.document = empty_document(title, language)
        self._images = 0
        self._begun = self._kept_one = False

    def block(self, block: Block) -> str:
        begun, self._begun = self._begun, True
        match block:
            case Title():
                facts = "\u2003\u2003".join(f"{name}: {value}" for name, value in block.facts)
                rule = '<w:pBdr><w:bottom w:val="single" w:sz="4" w:space="8"/></w:pBdr>'
                return (
                    _paragraph("Subtitle", _run(StyledText(block.course))) * bool(block.course)
                    + _paragraph("Title", _run(StyledText(block.text)))
                    + _paragraph("Subtitle", _run(StyledText(facts)), more=rule)
                )
            case Heading():
                level = min(max(block.level, 1), 3)
                # Not every word processor keeps a table with what follows it.
                later = block.together and self._kept_one
                self._kept_one |= block.together
                page = "<w:pageBreakBefore/>" * ((level == 1 and begun) or later)
                return _paragraph(f"Heading{level}", _run(StyledText(block.text)), True, page)
            case Words():
                runs = _run(StyledText(block.lead + " ", bold=True)) * bool(block.lead)
                style = "SmallPrint" if block.small else "Normal"
                return _paragraph(style, runs + _run(StyledText(block.text)), bool(block.lead))
            case Prose():
                return "".join(map(_prose, prose_lines(block.text)))
            case Working():
                lines = (line for each in block.paragraphs for line in worked_lines(each))
                return "".join(_paragraph("WorkedStep", _runs(line)) for line in lines)
            case Pair():
                halves = [self._figure(each, HALF_WIDTH) for each in (block.left, block.right)]
                rows = list(zip(*halves, strict=True))
                return _layout_table(rows, TEXT_WIDTH / 2) + _paragraph("TableGap", "")
            case Picture() | Grid():
                return "".join(self._figure(Figure(block, block.caption), WIDTH))
            case Figure():
                return "".join(self._figure(block, WIDTH))

    def _figure(self, figure: Figure, room: float) -> tuple[str, str]:
        """Its upper and its lower half: a table's caption stands above, and a figure's below."""
        content = figure.content
        above = isinstance(content, Grid) and not content.drawn
        caption = _caption(figure, above)
        if isinstance(content, Picture):
            png = checked_png(content.png.tobytes())
            image = self._image(png, *fitted_size(content, room), figure.caption)
            return _paragraph("Figure", image, bool(caption)), caption
        if above:
            return caption, "".join(map(_table, fitted_parts(content, 0.75 * room)))
        drawings = list(drawings_of(content))
        width = max((each.width for each in drawings), default=1) + 14
        across, tables = max(1, int(room // width)), ""
        for first in range(0, len(drawings), across):
            cells = [
                _paragraph("Figure", self._image(png, wide, tall, name), True)
                + _paragraph("TableText", _run(StyledText(name)), True, '<w:jc w:val="center"/>')
                for name, png, wide, tall in drawings[first : first + across]
            ]
            tables += _layout_table([cells], 0.75 * width) + _paragraph("TableGap", "", True)
        return tables, caption

    def _image(self, png: bytes, width: float, height: float, description: str) -> str:
        self._images += 1
        number, main = self._images, self.document.part
        name = PackURI(f"/word/media/figure{number}.png")
        part = PackagePart(name, CONTENT_TYPE.PNG, png, main.package)
        link = main.relate_to(part, RELATIONSHIP_TYPE.IMAGE)
        size = f'cx="{round(width * _EMU)}" cy="{round(height * _EMU)}"'
        named = f'id="{number}" name="Figure {number}" descr={quoteattr(description)}'
        return (
            f"<w:r><w:drawing><wp:inline><wp:extent {size}/><wp:docPr {named}/><a:graphic>"
            '<a:graphicData uri="http://schemas.openxmlformats.org/drawingml/2006/picture">'
            f"<pic:pic><pic:nvPicPr><pic:cNvPr {named}/><pic:cNvPicPr/></pic:nvPicPr>"
            f'<pic:blipFill><a:blip r:embed="{link}"/><a:stretch><a:fillRect/></a:stretch>'
            f'</pic:blipFill><pic:spPr><a:xfrm><a:off x="0" y="0"/><a:ext {size}/></a:xfrm>'
            '<a:prstGeom prst="rect"/></pic:spPr></pic:pic>'
            "</a:graphicData></a:graphic></wp:inline></w:drawing></w:r>"
        )


def _paragraph(style: str, runs: str, keep: bool = False, more: str = "") -> str:
    settings = f'<w:pStyle w:val="{style}"/>{_KEEP if keep else _FREE}{more}'
    return f"<w:p><w:pPr>{settings}</w:pPr>{runs}</w:p>"


def _prose(line: Line) -> str:
    """Word would stretch a justified line that ends in a break, such as an item of a list."""
    runs = _runs(line)
    side = '<w:jc w:val="left"/>' * ("<w:br/>" in runs)
    if isinstance(line[0], Equation) and line[0].display:
        side = '<w:jc w:val="center"/>'
    return _paragraph("BodyText", runs, more=side)


def _run(run: StyledText, more: str = "") -> str:
    style = "<w:b/>" * run.bold + "<w:i/>" * run.italic + '<w:color w:val="505050"/>' * run.muted
    if run.script:
        more += f'<w:vertAlign w:val="{"sub" if run.script == "sub" else "super"}script"/>'
    opening = '<w:t xml:space="preserve">'
    text = escape(run.text).replace("\n", f"</w:t><w:br/>{opening}")
    return (
        f"<w:r>{f'<w:rPr>{style}{more}</w:rPr>' * bool(style or more)}{opening}{text}</w:t></w:r>"
    )


def _runs(line: Line) -> str:
    def written(run: StyledText | Equation) -> str:
        if isinstance(run, StyledText):
            return _run(run)
        pieces = equation_pieces(run.node)
        if run.display and len(pieces) <= 3:  # more than that is wider than the page
            return f"<m:oMathPara><m:oMath>{omml(run.node)}</m:oMath></m:oMathPara>"
        return "".join(
            _run(StyledText(piece))
            if isinstance(piece, str)
            else f"<m:oMath>{omml(piece)}</m:oMath>"
            for piece in pieces
        )

    # Word centres an equation that is alone in its paragraph.
    alone = len(line) == 1 and isinstance(line[0], Equation) and not line[0].display
    return "".join(map(written, line)) + _run(StyledText(" ")) * alone


def _caption(figure: Figure, above: bool) -> str:
    runs = _runs(caption_line(figure)) if figure.caption else ""
    if figure.label:  # a field, so that Word renumbers it and lists it among the figures
        number = _run(StyledText(str(figure.number), bold=True))
        field = f"<w:fldSimple w:instr={quoteattr('SEQ ' + figure.label)}>"
        label, stop = (_run(StyledText(text, bold=True)) for text in (figure.label + " ", ". "))
        runs = f"{label}{field}{number}</w:fldSimple>{stop}{runs}"
    caption = _paragraph("Caption", runs, above or bool(figure.note)) * bool(runs)
    return caption + _paragraph("FigureNote", _run(StyledText(figure.note)), above) * bool(
        figure.note
    )


def _opening(widths: Sequence[float], style: str = "", more: str = "") -> str:
    columns = "".join(f'<w:gridCol w:w="{round(20 * width)}"/>' for width in widths)
    return (
        f'<w:tbl><w:tblPr>{style}<w:tblW w:w="{round(20 * sum(widths))}" w:type="dxa"/>'
        f'<w:jc w:val="center"/><w:tblLayout w:type="fixed"/>{more}</w:tblPr>'
        f"<w:tblGrid>{columns}</w:tblGrid>"
    )


def _margins(points: float) -> str:
    sides = (f'<w:{side} w:w="{int(20 * points)}" w:type="dxa"/>' for side in ("left", "right"))
    return f"<w:tblCellMar>{''.join(sides)}</w:tblCellMar>"


def _layout_table(rows: Sequence[Sequence[str]], width: float) -> str:
    """Without lines: it only puts things side by side."""
    text = _opening([width] * len(rows[0]), more=_margins(2))
    for place, row in enumerate(rows):
        low = '<w:vAlign w:val="bottom"/>' * (place == 0 and len(rows) > 1)
        settings = f'<w:tcPr><w:tcW w:w="{round(20 * width)}" w:type="dxa"/>{low}</w:tcPr>'
        cells = (f"<w:tc>{settings}{cell or '<w:p/>'}</w:tc>" for cell in row)
        text += f"<w:tr><w:trPr><w:cantSplit/></w:trPr>{''.join(cells)}</w:tr>"
    return text + "</w:tbl>"


def _table(part: Part) -> str:
    rows = list(zip(*part.columns, strict=True))[not part.headed :]
    styles = ["TableNumber" if numeric else "TableText" for numeric in part.numeric]
    size = f'<w:sz w:val="{round(2 * part.size)}"/>' * (part.size < 9.5)
    mark = f"<w:rPr>{size}</w:rPr>" * bool(size)
    look = f'<w:tblLook w:val="{"0620" if part.headed else "0600"}" w:firstRow="{part.headed:d}"/>'
    style = '<w:tblStyle w:val="ReportTable"/>'
    lines = [_opening(part.widths, style, _margins(0.75 * part.padding) + look)]
    for place, row in enumerate(rows):
        after = len(rows) - 1 - place
        keep = after > 0 and (len(rows) <= _KEPT_WHOLE or place < 3 or after < 4)
        header = "<w:tblHeader/>" * (part.headed and not place)
        cells = (
            f"<w:tc>{_paragraph(style, _run(StyledText(cell), size), keep, mark)}</w:tc>"
            for style, cell in zip(styles, row, strict=True)
        )
        lines.append(f"<w:tr><w:trPr><w:cantSplit/>{header}</w:trPr>{''.join(cells)}</w:tr>")
    return "".join(lines) + "</w:tbl>" + _paragraph("TableGap", "")
