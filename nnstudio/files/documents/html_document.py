"""A document as one HTML file that needs nothing else, in the subset that Qt can lay out too."""

import base64
from collections.abc import Callable, Sequence
from html import escape
from html.parser import HTMLParser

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
from nnstudio.files.documents.equations import NOTHING, Node
from nnstudio.files.documents.images import drawings_of, fitted_size
from nnstudio.files.documents.lines import Equation, Line, prose_lines
from nnstudio.files.documents.outline import caption_line, sections, title_of
from nnstudio.files.documents.tables import columns_of, is_numeric

_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
_STYLE = """
body { font-family: "Segoe UI", "Helvetica Neue", "DejaVu Sans", sans-serif; font-size: 13px;
       color: #1d2733; background-color: #ffffff }
h1 { font-size: 24px; margin: 0 0 6px 0 }
h2 { font-size: 18px; margin: 22px 0 8px 0 }
h3 { font-size: 14px; margin: 16px 0 4px 0 }
p { margin: 6px 0 }
.small, .note { font-size: 11px; color: #4a5563 }
.caption { font-size: 12px }
p.number { white-space: pre; margin: 0 }
.remark { color: #5f6b7a }
table { border-collapse: collapse; margin: 4px 0 8px 0 }
th { border-top: 1px solid #1d2733; border-bottom: 1px solid #1d2733 }
td { border-bottom: 1px solid #e3e7ec }
th, td { padding: 2px 7px; font-size: 12px }
th.tight, td.tight { padding: 1px 3px; font-size: 10px }
td.bare { border: none; padding: 0 6px 0 0 }
"""
_BROWSER_STYLE = f"""
body {{ max-width: {WIDTH}px; margin: 32px auto; padding: 0 16px; line-height: 1.4 }}
img {{ max-width: 100%; height: auto }}
table {{ display: block; overflow-x: auto; width: fit-content; max-width: 100%; margin: 4px auto }}
p, h1, h2, h3 {{ overflow-wrap: anywhere }}
math {{ font-size: 115% }}
math[display="block"] {{ overflow-x: auto; padding: 2px 0 }}
.aligned mtd {{ text-align: left; padding: 2px 0 }}
.aligned mtd:first-child {{ text-align: right; text-align: -webkit-right }}
.figure {{ margin: 16px 0 }}
.pair {{ display: flex; flex-wrap: wrap; gap: 0 16px; justify-content: center }}
.pair > div {{ flex: 0 1 {HALF_WIDTH}px }}
.figure, section {{ break-inside: avoid }}
h2, h3 {{ break-after: avoid }}
h1.page:not(:first-child) {{ break-before: page; margin-top: 48px }}
"""
_ROOMY = 80  # characters in a row of a table
_DRAWINGS_IN_A_ROW = 8
_TOKENS = {"letter": "mi", "function": "mi", "number": "mn", "sign": "mo"}

FormulaWriter = Callable[[Equation], str]


def html_page(blocks: Sequence[Block], formula: FormulaWriter | None = None) -> str:
    """Qt knows no MathML, so a preview gives its own way to write a `formula`."""
    body = []
    for section, together in sections(blocks):
        text = "\n".join(_html(block, formula or _math) for block in section)
        body.append(f"<section>{text}</section>" if together and not formula else text)
    return (
        '<!DOCTYPE html>\n<html><head><meta charset="utf-8">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{escape(title_of(blocks))}</title>\n"
        f"<style>{_STYLE}{'' if formula else _BROWSER_STYLE}</style></head>\n<body>\n"
        + "\n".join(body)
        + "\n</body></html>\n"
    )


def _html(block: Block, formula: FormulaWriter) -> str:
    match block:
        case Title():
            facts = " &emsp; ".join(_text(f"{name}: {value}") for name, value in block.facts)
            return (
                f'<p align="center">{_text(block.course)}</p>'
                f'<h1 align="center">{_text(block.text)}</h1><p align="center">{facts}</p><hr>'
            )
        case Heading():
            tag = f"h{min(max(block.level, 1), 3)}"
            return f'<{tag} class="page">{_text(block.text)}</{tag}>'
        case Words():
            lead = f"<b>{_text(block.lead)}</b> " if block.lead else ""
            opening = '<p class="small">' if block.small else "<p>"
            return f"{opening}{lead}{_text(block.text)}</p>"
        case Prose():
            return "\n".join(_paragraph(line, formula) for line in prose_lines(block.text))
        case Working():
            return "\n".join(f"<p>{cleaned(paragraph)}</p>" for paragraph in block.paragraphs)
        case Pair():
            return (
                f'<div class="pair">{_html(block.left, formula)}{_html(block.right, formula)}</div>'
            )
        case Picture() | Grid():
            return _figure(Figure(block, block.caption), formula)
        case Figure():
            return _figure(block, formula)


def _runs(line: Line, formula: FormulaWriter) -> str:
    return "".join(formula(run) if isinstance(run, Equation) else _text(run.text) for run in line)


def _paragraph(line: Line, formula: FormulaWriter) -> str:
    centred = ' align="center"' * (isinstance(line[0], Equation) and line[0].display)
    return f"<p{centred}>{_runs(line, formula)}</p>"


def _figure(figure: Figure, formula: FormulaWriter) -> str:
    label = f"<b>{_text(figure.label)} {figure.number}.</b> " * bool(figure.label)
    lines = {"caption": label + _runs(caption_line(figure), formula), "note": _text(figure.note)}
    caption = "".join(
        f'<p class="{k}" align="center">{text}</p>' for k, text in lines.items() if text
    )
    content = figure.content
    if isinstance(content, Picture):
        picture = image(content.png.tobytes(), *fitted_size(content))
        body = f'<p align="center">{picture}</p>{caption}'
    else:
        body = _drawings(content) + caption if content.drawn else caption + _table(content)
    return f'<div class="figure">{body}</div>'


def image(png: bytes, width: float, height: float, more: str = "") -> str:
    source = f"data:image/png;base64,{base64.b64encode(png).decode()}"
    return f'<img alt="" width="{round(width)}" height="{round(height)}" src="{source}"{more}>'


def _drawings(grid: Grid) -> str:
    cells = [
        f'<td class="bare" align="center">{image(png, width, height)}<br>{_text(name)}</td>'
        for name, png, width, height in drawings_of(grid)
    ]
    rows = (cells[k : k + _DRAWINGS_IN_A_ROW] for k in range(0, len(cells), _DRAWINGS_IN_A_ROW))
    lines = "".join(f"<tr>{''.join(row)}</tr>" for row in rows)
    return f'<table align="center">{lines}</table>'


def _table(grid: Grid) -> str:
    columns = columns_of(grid)
    widest = sum(min(max(map(len, column[1:]), default=0), 20) + 2 for column in columns)
    kind = ' class="tight"' * (widest > _ROOMY)
    sides = ["right" if is_numeric(column) else "left" for column in columns]

    def line(tag: str, row: Sequence[str]) -> str:
        cells = []
        for side, text in zip(sides, map(_text, row), strict=False):
            text = f'<p class="number">{text}</p>' if (tag, side) == ("td", "right") else text
            cells.append(f'<{tag}{kind} align="{side}">{text}</{tag}>')
        return f"<tr>{''.join(cells)}</tr>"

    head = f"<thead>{line('th', grid.headers)}</thead>" * any(grid.headers)
    rows = "\n".join(line("td", row) for row in grid.rows)
    return f'<table align="center">{head}\n{rows}</table>'


def _math(formula: Equation) -> str:
    return (
        f'<math display="{"block" if formula.display else "inline"}">{_mathml(formula.node)}</math>'
    )


def _mathml(node: Node) -> str:
    parts = [_mathml(part) for part in node.parts]
    inner, text = "".join(parts), escape(node.text)
    match node.kind:
        case "row":
            return f"<mrow>{inner}</mrow>"
        case "bold":
            return f'<mrow style="font-weight: bold">{inner}</mrow>'
        case "scripts" | "limits" | "fraction":
            tag = {"scripts": "msubsup", "limits": "munderover", "fraction": "mfrac"}[node.kind]
            return f"<{tag}>{inner}</{tag}>"
        case "root":
            return (
                f"<msqrt>{parts[0]}</msqrt>"
                if node.parts[1] == NOTHING
                else f"<mroot>{inner}</mroot>"
            )
        case "accent":
            return f'<mover accent="true">{inner}<mo>{text}</mo></mover>'
        case "brackets":
            left, right = (f"<mo>{escape(end)}</mo>" for end in node.text)
            return f"<mrow>{left}{inner}{right}</mrow>"
        case "matrix":
            rows = ("".join(f"<mtd>{_mathml(c)}</mtd>" for c in row.parts) for row in node.parts)
            opening = '<mtable class="aligned">' if node.text else "<mtable>"
            return f"{opening}{''.join(f'<mtr>{row}</mtr>' for row in rows)}</mtable>"
        case "sign":
            return f'<mo stretchy="false">{text}</mo>'
    tag = _TOKENS.get(node.kind, "mtext")
    return f"<{tag}>{text.replace(' ', '&nbsp;')}</{tag}>"


def _text(text: str) -> str:
    """Plain text, with its line breaks and its runs of spaces."""
    return escape(text).replace("  ", "&nbsp; ").replace("\n", "<br>")


def cleaned(markup: str) -> str:
    """Only what a formula needs. A project may come from anyone, and its report is opened."""
    cleaner = _Cleaner()
    cleaner.feed(markup)
    cleaner.close()
    return "".join(cleaner.parts + [f"</{tag}>" for tag in reversed(cleaner.unclosed)])


class _Cleaner(HTMLParser):
    _KEPT = ("i", "b", "sub", "sup", "span", "table", "tr", "td")
    _CLASSES = (("span", ' class="remark"'), ("td", ' class="bare"'))

    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []
        self.unclosed: list[str] = []

    def handle_starttag(self, tag: str, attrs: object) -> None:
        if tag == "br":
            self.parts.append("<br>")
        elif tag in self._KEPT:
            self.parts.append(f"<{tag}{dict(self._CLASSES).get(tag, '')}>")
            self.unclosed.append(tag)

    def handle_endtag(self, tag: str) -> None:
        if self.unclosed[-1:] == [tag]:
            self.parts.append(f"</{self.unclosed.pop()}>")

    def handle_data(self, data: str) -> None:
        self.parts.append(escape(data))
