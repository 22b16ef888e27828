"""An empty Word document with a report's page and styles, which a department can restyle."""

from datetime import UTC, datetime
from typing import Any

import docx
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH as ALIGN
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Mm, Pt, RGBColor

from nnstudio.files.documents.tables import TEXT_WIDTH

_FONT = "Times New Roman"
# The size of type, whether it is bold, the space before and after, and the alignment.
_PARAGRAPHS = {
    "Normal": (11, False, 0, 6, ALIGN.LEFT),
    "Body Text": (11, False, 0, 6, ALIGN.JUSTIFY),
    "Title": (20, True, 0, 8, ALIGN.CENTER),
    "Subtitle": (12, False, 0, 8, ALIGN.CENTER),
    "Heading 1": (16, True, 14, 6, ALIGN.LEFT),
    "Heading 2": (13, True, 14, 6, ALIGN.LEFT),
    "Heading 3": (11, True, 10, 4, ALIGN.LEFT),
    "Caption": (10, False, 6, 4, ALIGN.CENTER),
    "Figure": (11, False, 8, 0, ALIGN.CENTER),
    "Figure Note": (9, False, 0, 8, ALIGN.CENTER),
    "Small Print": (9.5, False, 0, 5, ALIGN.LEFT),
    "Worked Step": (10, False, 0, 3, ALIGN.LEFT),
    "Table Text": (9.5, False, 0.5, 0.5, ALIGN.LEFT),
    "Table Number": (9.5, False, 0.5, 0.5, ALIGN.RIGHT),
    "Table Gap": (4, False, 0, 4, ALIGN.LEFT),
}
_RULED = f"""<w:style {nsdecls("w")} w:type="table" w:customStyle="1" w:styleId="ReportTable">
<w:name w:val="Report Table"/><w:basedOn w:val="TableNormal"/>
<w:tblPr><w:tblBorders><w:top w:val="single" w:sz="6"/><w:bottom w:val="single" w:sz="6"/>
</w:tblBorders></w:tblPr>
<w:tblStylePr w:type="firstRow"><w:rPr><w:b/></w:rPr>
<w:tcPr><w:tcBorders><w:bottom w:val="single" w:sz="4"/></w:tcBorders></w:tcPr></w:tblStylePr>
</w:style>"""
_PAGE_NUMBER = f'<w:fldSimple {nsdecls("w")} w:instr="PAGE"><w:r><w:t>1</w:t></w:r></w:fldSimple>'


def empty_document(title: str, language: str) -> Document:
    document = docx.Document()
    facts, page = document.core_properties, document.sections[0]
    facts.title, facts.author, facts.comments, facts.language = title[:255], "", "", language
    facts.created = facts.modified = datetime.now(UTC)
    page.page_width, page.page_height = Mm(210), Mm(297)
    page.left_margin = page.right_margin = Pt((Mm(210).pt - TEXT_WIDTH) / 2)
    page.top_margin, page.bottom_margin, page.footer_distance = Mm(18), Mm(21), Mm(10)
    for name, settings in _PARAGRAPHS.items():
        if name not in document.styles:
            added = document.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
            added.base_style = document.styles["Normal"]
        _restyle(document.styles[name], *settings)
    document.styles["Figure Note"].font.color.rgb = RGBColor(80, 80, 80)
    worked = document.styles["Worked Step"].paragraph_format
    worked.left_indent, worked.first_line_indent = Pt(32), Pt(-20)
    document.styles.element.append(parse_xml(_RULED))
    for element in document.styles.element.iter(qn("w:lang")):
        element.set(qn("w:val"), language)
    for setting in document.settings.element.iter(qn("w:compatSetting")):
        if setting.get(qn("w:name")) == "compatibilityMode":
            setting.set(qn("w:val"), "15")
    foot = page.footer.paragraphs[0]
    foot.style, foot.alignment = document.styles["Normal"], ALIGN.CENTER
    foot._p.append(parse_xml(_PAGE_NUMBER))
    return document


def _restyle(style: Any, size: float, bold: bool, before: float, after: float, side: ALIGN) -> None:
    for element in style.element.xpath("w:rPr | w:pPr/w:pBdr | w:pPr/w:numPr"):
        element.getparent().remove(element)
    style.font.name, style.font.size, style.font.bold = _FONT, Pt(size), bold or None
    spacing = style.paragraph_format
    spacing.space_before, spacing.space_after = Pt(before), Pt(after)
    spacing.alignment, spacing.line_spacing = side, 1.0
