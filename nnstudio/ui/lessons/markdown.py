"""Markdown with formulas, as a text document that loads nothing and leads nowhere."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from PySide6.QtCore import QSize, Qt, QUrl
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetricsF,
    QImage,
    QTextBlock,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextDocumentFragment,
    QTextFormat,
    QTextFrameFormat,
    QTextImageFormat,
)

from nnstudio.files.documents.equations import FORMULA
from nnstudio.ui.lessons.formulas import formula_image
from nnstudio.ui.theme import theme, usual_points

# Code and escapes come first, so that a dollar sign in them stays one.
_TOKEN = re.compile(
    rf"```.*?```|`[^`\n]*`|\\[\\$]|{FORMULA}"
    r"|!\[[^][\n]*\]\((?P<picture>picture-\d+)\)",
    re.DOTALL,
)
_SLOT = "\ue000"  # stands for a formula while the Markdown is read, around its number
PICTURE_LINES = 12  # the height of a picture, at most
_NOTE = 0.85  # the type of a block quote, which serves as a note
_DIALECT = (
    QTextDocument.MarkdownFeature.MarkdownDialectGitHub
    | QTextDocument.MarkdownFeature.MarkdownNoHTML
)


class MarkdownDocument(QTextDocument):
    def __init__(
        self,
        font: QFont,
        width: float,
        density: float = 1.0,
        pictures: Mapping[str, QImage] | None = None,
        picture_lines: int = PICTURE_LINES,
    ) -> None:
        super().__init__()
        self._pictures, self._picture_lines = pictures or {}, picture_lines
        self.formulas: list[str] = []
        self.faults: list[str] = []  # the formulas that could not be typeset
        self._density = density
        self._gap = usual_points(font) * 0.7
        self.setUndoRedoEnabled(False)
        self.setDefaultFont(font)
        self.setDocumentMargin(0)
        self.setIndentWidth(2 * usual_points(font))
        self.setTextWidth(width)

    def loadResource(self, kind: int, name: QUrl | str) -> Any:
        return None

    def add(self, markdown: str, tint: QColor | None = None) -> None:
        """Append some Markdown. With a tint it stands in a box."""
        cursor, width = self.rootFrame().lastCursorPosition(), self.textWidth() - 2
        if tint:
            box = QTextFrameFormat()
            box.setBackground(tint)
            box.setPadding(self._gap)
            box.setTopMargin(self._gap)
            if not cursor.block().text():  # Qt keeps an empty line between two boxes
                box.setTopMargin(self._gap - QFontMetricsF(self.defaultFont()).height())
            cursor.insertFrame(box)
            width -= 2 * self._gap
        formulas: list[re.Match[str]] = []

        def set_aside(token: re.Match[str]) -> str:
            if not token.lastgroup or (token["picture"] and token["picture"] not in self._pictures):
                return token[0]
            formulas.append(token)
            slot = f"{_SLOT}{len(formulas) - 1}{_SLOT}"
            return slot if token["inline"] else f"\n\n{slot}\n\n"

        start = cursor.position()
        cursor.insertFragment(self._read(_TOKEN.sub(set_aside, markdown.replace(_SLOT, ""))))
        for number, token in enumerate(formulas):
            if not (slot := self.find(f"{_SLOT}{number}{_SLOT}", start)).isNull():
                (self._place_picture if token["picture"] else self._typeset)(slot, token, width)

    def _read(self, markdown: str) -> QTextDocumentFragment:
        """In a document that is never laid out, since laying out a picture opens its file."""
        draft = QTextDocument()
        draft.setDefaultFont(self.defaultFont())
        draft.setMarkdown(markdown, _DIALECT)
        outward = []
        for block in _blocks(draft):
            spacing = block.blockFormat()
            spacing.setTopMargin(0)
            spacing.setBottomMargin(self._gap if block.next().isValid() else 0)
            spacing.setNonBreakableLines(False)
            if _is_note(block):
                spacing.setLeftMargin(0)
                spacing.setRightMargin(0)
                smaller, whole = QTextCharFormat(), QTextCursor(block)
                smaller.setFontPointSize(self._font_of(block).pointSizeF())
                whole.movePosition(
                    QTextCursor.MoveOperation.EndOfBlock, QTextCursor.MoveMode.KeepAnchor
                )
                whole.mergeCharFormat(smaller)
            QTextCursor(block).setBlockFormat(spacing)
            outward += [
                (block.position() + run.start, run.length, QTextCharFormat(run.format))
                for run in block.textFormats()
                if run.format.isImageFormat() or run.format.isAnchor()
            ]
        for position, length, style in reversed(outward):
            cursor = QTextCursor(draft)
            cursor.setPosition(position)
            cursor.setPosition(position + length, QTextCursor.MoveMode.KeepAnchor)
            words = cursor.selectedText()
            if style.isImageFormat():
                words = style.stringProperty(QTextFormat.Property.ImageAltText)
            cursor.removeSelectedText()
            cursor.insertText(words, QTextCharFormat())
        return QTextDocumentFragment(draft)

    def _font_of(self, block: QTextBlock) -> QFont:
        font = self.defaultFont()
        if _is_note(block):
            font.setPointSizeF(_NOTE * font.pointSizeF())
        return font

    def _place_picture(self, slot: QTextCursor, token: re.Match[str], width: float) -> None:
        """Its height follows the type, so that a step shrinks to fit its panel as a whole."""
        image, lines = self._pictures[token["picture"]], QFontMetricsF(self.defaultFont()).height()
        room = QSize(max(1, int(width)), int(self._picture_lines * lines)).boundedTo(image.size())
        size = image.size().scaled(room, Qt.AspectRatioMode.KeepAspectRatio).expandedTo(QSize(1, 1))
        image = image.scaled(size * self._density, mode=Qt.TransformationMode.SmoothTransformation)
        image.setDevicePixelRatio(self._density)
        self._insert(slot, image, f"lesson:{token['picture']}", False)

    def _typeset(self, slot: QTextCursor, token: re.Match[str], width: float) -> None:
        inline, latex = bool(token["inline"]), (token["inline"] or token["display"]).strip()
        font = self._font_of(slot.block())
        image = formula_image(latex, inline, font, theme().ink, width, self._density)
        if image is None:
            self.faults.append(latex)
            wrong = QTextCharFormat()
            wrong.setForeground(QColor(theme().error))
            slot.insertText(token[0], wrong)
            return
        self.formulas.append(latex)
        self._insert(slot, image, f"formula:{len(self.formulas)}", inline)

    def _insert(self, slot: QTextCursor, image: QImage, name: str, inline: bool) -> None:
        picture = QTextImageFormat()
        picture.setName(name)
        picture.setWidth(image.deviceIndependentSize().width())
        picture.setHeight(image.deviceIndependentSize().height())
        self.addResource(QTextDocument.ResourceType.ImageResource, QUrl(picture.name()), image)
        if inline:
            picture.setVerticalAlignment(QTextCharFormat.VerticalAlignment.AlignMiddle)
        else:
            centred = slot.blockFormat()
            centred.setAlignment(Qt.AlignmentFlag.AlignHCenter)
            slot.setBlockFormat(centred)
        slot.insertImage(picture)


def _is_note(block: QTextBlock) -> bool:
    return block.blockFormat().intProperty(QTextFormat.Property.BlockQuoteLevel) > 0


def _blocks(document: QTextDocument) -> Iterator[QTextBlock]:
    block = document.begin()
    while block.isValid():
        yield block
        block = block.next()
