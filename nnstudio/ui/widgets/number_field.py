"""The application's one number field. It reads 0,5 and 0.5, 1/3 and 1e-3."""

import math
from typing import Any

from PySide6.QtCore import QEvent, QSize, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from nnstudio.core.messages import InputError
from nnstudio.core.numbers import parse_number
from nnstudio.core.symbols import short

_STEP_KEYS = (Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Home)
_UNDO_KEYS = (Qt.Key.Key_Z, Qt.Key.Key_Y)


class NumberField(QLineEdit):
    """Enter or leaving the field commits it, Escape restores it, and Up and Down nudge it."""

    committed = Signal(object)  # a number, or None for an empty field that has a placeholder
    refused = Signal(object)  # a Message
    left = Signal()  # by Escape, or for another control

    def __init__(self, whole: bool = False, digits: int = 6, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._whole, self._digits = whole, digits
        self._value: float | None = None
        self.entered = False  # the user is done with the field, though it keeps the focus
        self.editingFinished.connect(self._commit)

    def set_value(self, value: float | None) -> None:
        if value != self._value or not self.isModified():
            self._value = value
            self._show()

    def value(self) -> float | None:
        return self._value

    def sizeHint(self) -> QSize:
        sample = max("0" * self._digits, self.placeholderText(), key=len)
        return QSize(self.fontMetrics().horizontalAdvance(sample) + 12, super().sizeHint().height())

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self.entered = False
        self.selectAll()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.entered = False
        super().mousePressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.entered = False
        super().focusOutEvent(event)
        self.left.emit()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and not self.isModified():
            assert isinstance(event, QKeyEvent)
            control = event.modifiers() & Qt.KeyboardModifier.ControlModifier
            run_key = event.key() == Qt.Key.Key_Space or (
                self.entered and event.key() in _STEP_KEYS
            )
            if run_key or (control and event.key() in _UNDO_KEYS):
                return False  # with nothing typed, Run and Undo belong to the window
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in (Qt.Key.Key_Shift, Qt.Key.Key_Control):
            self.entered = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        direction = {Qt.Key.Key_Up: 1, Qt.Key.Key_Down: -1}.get(Qt.Key(event.key()))
        if direction and self._value is not None:
            size = abs(self._value) or 1
            nudge = 1 if self._whole else 10 ** (math.floor(math.log10(size)) - 1)
            nudged = self._value + direction * nudge
            self._take(nudged if self._whole else float(f"{nudged:.12g}"))
            return
        if event.key() == Qt.Key.Key_Escape:
            self._show()
            self.left.emit()
        super().keyPressEvent(event)
        if self.entered:
            self.selectAll()

    def _commit(self) -> None:
        if not self.isModified():
            return
        text = self.text().strip()
        try:
            if not text and self.placeholderText():
                self._take(None)
            else:  # a long whole number, such as a seed, would lose digits as a float
                self._take(int(text) if text.isdecimal() and len(text) < 20 else parse_number(text))
        except InputError as error:
            self._show()
            self.refused.emit(error.message)

    def _take(self, value: float | None) -> None:
        self._value = value
        self._show()
        self.committed.emit(value)

    def _show(self) -> None:
        self.setText("" if self._value is None else short(self._value, 6))
        self.setCursorPosition(0)


class TextField(NumberField):
    """For several numbers on one line, which whoever takes the text reads."""

    def __init__(self) -> None:
        super().__init__()
        self._text = ""

    def set_value(self, value: Any) -> None:
        if value != self._text or not self.isModified():
            self._text = value
            self._show()

    def _commit(self) -> None:
        if self.isModified():
            typed = self.text()
            self._show()  # until it is accepted
            self.committed.emit(typed)

    def _show(self) -> None:
        self.setText(self._text)
        self.setCursorPosition(0)
