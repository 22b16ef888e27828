"""A document as one HTML file that needs nothing else, in the subset that Qt can lay out too."""

import base64
import re
from collections.abc import Sequence
from html import escape
from html.parser import HTMLParser
from itertools import zip_longest

from nnstudio.core.blocks import Block, Grid, Heading, Picture, Words, Working

WIDTH = 680  # of the text, in CSS pixels
TALLEST = 440
_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
_STYLE = """
body { font-family: "Segoe UI", "Helvetica Neue", "DejaVu Sans", sans-serif; font-size: 13px;
       color: #1d2733; background-color: #ffffff }
h1 { font-size: 26px; margin: 0 0 6px 0 }
h2 { font-size: 18px; color: #1769aa; margin: 26px 0 8px 0 }
h3 { font-size: 14px; margin: 16px 0 4px 0 }
h4 { font-size: 12px; margin: 8px 0 0 0 }
p { margin: 5px 0 }
.small { font-size: 11px; color: #5f6b7a }
p.number { white-space: pre; margin: 0 }
.remark { color: #5f6b7a }
table { border-collapse: collapse; margin: 4px 0 8px 0 }
th { background-color: #f1f3f6 }
th, td { border: 1px solid #d3d9e0; padding: 2px 7px; font-size: 12px }
th.tight, td.tight { padding: 1px 4px; font-size: 10px }
td.bare { border: none; padding: 0 6px 0 0 }
td.drawn { font-family: "DejaVu Sans Mono", Consolas, Menlo, monospace; font-size: 9px;
           line-height: 70%; padding: 6px }
"""
_BROWSER_STYLE = f"""
body {{ max-width: {WIDTH}px; margin: 32px auto; padding: 0 16px; line-height: 1.4 }}
img {{ max-width: 100%; height: auto }}
table {{ display: block; overflow-x: auto }}
p {{ overflow-wrap: anywhere }}
h2, h3, h4 {{ break-after: avoid }}
h1:not(:first-child) {{ break-before: page; margin-top: 48px }}
"""
_ROOMY = 80  # characters in a row of a table
_NUMBER = re.compile(r"[−+-]?[\d.]+(e[−+-]?\d+|×10⁻?[⁰¹²³⁴-⁹]+|/\d+)?%?")


def html_page(blocks: Sequence[Block], browser: bool = True) -> str:
    title = next((block.text for block in blocks if isinstance(block, Heading)), "")
    return (
        '<!DOCTYPE html>\n<html><head><meta charset="utf-8">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{escape(title)}</title>\n"
        f"<style>{_STYLE}{_BROWSER_STYLE if browser else ''}</style></head>\n<body>\n"
        + "\n".join(map(_html, blocks))
        + "\n</body></html>\n"
    )


def _html(block: Block) -> str:
    match block:
        case Heading():
            tag = f"h{min(max(block.level, 1), 3)}"
            return f"<{tag}>{_text(block.text)}</{tag}>"
        case Words():
            lead = f"<b>{_text(block.lead)}</b> " if block.lead else ""
            opening = '<p class="small">' if block.small else "<p>"
            return f"{opening}{lead}{_text(block.text)}</p>"
        case Working():
            return "\n".join(f"<p>{cleaned(paragraph)}</p>" for paragraph in block.paragraphs)
        case Picture():
            scale = min(1, WIDTH / block.width, TALLEST / block.height)
            return (
                f'<p><img alt="" width="{int(block.width * scale)}" '
                f'height="{int(block.height * scale)}" '
                f'src="data:image/png;base64,{base64.b64encode(block.png.tobytes()).decode()}"></p>'
            )
        case Grid():
            return _table(block)


def _table(grid: Grid) -> str:
    columns = zip_longest(*grid.rows, fillvalue="")
    widest = sum(min(max(map(len, column)), 20) + 2 for column in columns)
    kind = ' class="tight"' if widest > _ROOMY and not grid.drawn else ""

    def cell(text: str) -> str:
        if grid.drawn:
            return f'<td class="drawn">{_text(text)}</td>'
        if _NUMBER.fullmatch(text):
            return f'<td{kind} align="right"><p class="number">{text}</p></td>'
        return f"<td{kind}>{_text(text)}</td>"

    caption = f"<h4>{_text(grid.caption)}</h4>" if grid.caption else ""
    head = "".join(f"<th{kind}>{_text(header)}</th>" for header in grid.headers)
    head = f"<thead><tr>{head}</tr></thead>" if any(grid.headers) else ""
    rows = "\n".join(f"<tr>{''.join(map(cell, row))}</tr>" for row in grid.rows)
    return f"{caption}<table>{head}\n{rows}</table>"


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
