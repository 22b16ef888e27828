"""Forms made from declared parameters."""

import math
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import replace
from operator import attrgetter
from typing import Any

from PySide6.QtCore import QObject, QRect, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QPalette, QWheelEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QGridLayout,
    QHBoxLayout,
    QLabel,
    QSizePolicy,
    QSlider,
    QStyle,
    QStyleOptionComboBox,
    QWidget,
)

from nnstudio.core.messages import Message
from nnstudio.core.parameters import Choice, Flag, Number, Parameter, Text, parameters
from nnstudio.core.values import replace_at
from nnstudio.project.project import Project
from nnstudio.ui.studio import Studio
from nnstudio.ui.theme import DARK, control_font, control_scale, theme
from nnstudio.ui.widgets.controls import Bar, described, label, row
from nnstudio.ui.widgets.notice import notify
from nnstudio.ui.widgets.number_field import NumberField, TextField

_NOTCHES = 1000


def title_width() -> int:
    """At least, so that forms line up one above another."""
    return round(84 * control_scale())


class Slider(QSlider):
    """Over a number's useful range, giving round values. A drag is one gesture."""

    moved = Signal(float, object)

    def __init__(self, number: Number) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        assert number.slider
        self._number, self._gesture = number, object()
        self._warp = math.log if number.logarithmic else float
        self._low, self._high = map(self._warp, number.slider)
        self.setRange(0, _NOTCHES)
        self.setSingleStep(10)
        self.setPageStep(50)
        self.sliderPressed.connect(self._begin)
        self.sliderReleased.connect(self._begin)
        self.valueChanged.connect(self._move)

    def notch(self, value: float) -> int:
        if self._number.logarithmic and value <= 0:
            return 0
        share = (self._warp(value) - self._low) / (self._high - self._low)
        return round(_NOTCHES * min(max(share, 0), 1))

    def set_value(self, value: float | None) -> None:
        if not self.isSliderDown() and (value is None or value != self._at(self.value())):
            self.blockSignals(True)
            self.setValue(_NOTCHES if value is None else self.notch(value))
            self.blockSignals(False)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling the settings must not change them

    def _at(self, notch: int) -> float:
        place = self._low + (self._high - self._low) * notch / _NOTCHES
        if self._number.logarithmic:
            value = float(f"{math.exp(place):.2g}")
        else:
            value = round(place, 2 - math.floor(math.log10(self._high - self._low) + 0.5))
        return round(value) if self._number.whole else value

    def _begin(self) -> None:
        self._gesture = object()

    def _move(self, notch: int) -> None:
        self.moved.emit(self._at(notch), self._gesture)


class ChoiceBox(QComboBox):
    def __init__(self, options: Mapping[str, Message]) -> None:
        super().__init__()
        for value, text in options.items():
            self.addItem(text.translated(), value)
        self.setMaxVisibleItems(30)

    def set_value(self, value: str) -> None:
        self.setCurrentIndex(self.findData(value))

    def show_only(self, offered: Callable[[str], bool]) -> None:
        """Hide the other options."""
        for index in range(self.count()):
            if self.itemData(index) is None:  # a separator
                continue
            item = self.model().item(index)  # type: ignore[attr-defined]
            item.setEnabled(offered(self.itemData(index)))
            self.view().setRowHidden(index, not item.isEnabled())  # type: ignore[attr-defined]

    def needed_width(self) -> int:
        """For the present option, without its remark."""
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        text = self.fontMetrics().horizontalAdvance(self.currentText().partition(" (")[0])
        return self.width() - self._room(option) + text + 1

    def _room(self, option: QStyleOptionComboBox) -> int:
        box, field = QStyle.ComplexControl.CC_ComboBox, QStyle.SubControl.SC_ComboBoxEditField
        return self.style().subControlRect(box, option, field, self).width()

    def showPopup(self) -> None:
        self.view().setMinimumWidth(self.view().sizeHintForColumn(0) + 24)
        super().showPopup()

    def paintEvent(self, event: QPaintEvent) -> None:
        """An option that does not fit ends in an ellipsis, and not in half a letter."""
        option, controls = QStyleOptionComboBox(), QStyle.ComplexControl
        self.initStyleOption(option)
        room, text = self._room(option), option.currentText
        if self.fontMetrics().horizontalAdvance(text) > room:  # the open list has the remark
            text = text.partition(" (")[0]
        option.currentText = self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, room)
        with QPainter(self) as painter:
            painter.setPen(self.palette().color(QPalette.ColorRole.Text))
            self.style().drawComplexControl(controls.CC_ComboBox, option, painter, self)
            self.style().drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option, painter, self)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class _ChoiceLine(QHBoxLayout):
    """Across a form's row, it lines a box up with the other controls if its option fits there.

    Otherwise the box begins right after its title, or failing that goes under it.
    """

    def __init__(self, grid: QGridLayout, title: QLabel, box: ChoiceBox) -> None:
        super().__init__()
        self._grid, self._title, self._box = grid, title, box
        # Its longest option must not widen the column.
        box.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        box.currentTextChanged.connect(box.updateGeometry)
        above = (box.sizeHint().height() - title.sizeHint().height()) // 2
        title.setContentsMargins(0, above, 0, 0)  # level with the box's text
        self.addWidget(box)

    def hasHeightForWidth(self) -> bool:
        return True

    def heightForWidth(self, width: int) -> int:
        return 0 if self.isEmpty() else self._place(width).bottom() + 1

    def minimumHeightForWidth(self, width: int) -> int:
        return self.heightForWidth(width)

    def setGeometry(self, rect: QRect) -> None:
        if not self.isEmpty():
            self._box.setGeometry(self._place(rect.width()).translated(rect.topLeft()))

    def _place(self, width: int) -> QRect:
        title, gap = self._title.sizeHint(), self._grid.spacing()
        height, spare = self._box.sizeHint().height(), width - self._box.needed_width()
        if spare < title.width() + gap:
            return QRect(0, title.height() + 2, width, height)
        left = min(max(self._grid.cellRect(1, 0).width(), title.width()) + gap, spare)
        return QRect(left, 0, width - left, height)


class Form(QObject):
    """A control for each parameter, in `controls` by name: along a bar, or in `widget`'s column.

    `source` is a class with declared parameters, or the parameters themselves by name.
    """

    edited = Signal(str, object, QWidget, object)  # name, value, control, gesture

    def __init__(
        self,
        source: type | Mapping[str, Parameter],
        names: Sequence[str] | None = None,
        bar: Bar | None = None,
        digits: int = 5,
    ) -> None:
        self.widget = bar or QWidget()
        super().__init__(self.widget)
        self._digits = digits  # that a number's field has room for
        declared = parameters(source) if isinstance(source, type) else source
        self.parameters = {name: declared[name] for name in names or declared}
        self.controls: dict[str, Any] = {}
        self.sliders: dict[str, Slider] = {}
        self._titles: dict[str, QLabel] = {}
        self._rows: dict[str, list[QWidget]] = {}
        self._applying = set(self.parameters)
        self._folded = False
        if bar is None:
            self._grid = QGridLayout(self.widget)
            self._grid.setContentsMargins(0, 0, 0, 0)
            self._grid.setSpacing(4)
            self._grid.setColumnStretch(1, 1)
            self._grid.setColumnMinimumWidth(0, title_width())
        for name, parameter in self.parameters.items():
            self._add(name, parameter, bar)

    def show_value(self, owner: Any) -> None:
        """Show an object's fields, and hide the parameters that do not apply to it."""
        for name, parameter in self.parameters.items():
            self.set_shown(name, parameter.applies(owner))
            self.set_value(name, getattr(owner, name))
            if name in self._titles:
                title = f"{parameter.label.translated()} {parameter.symbol_for(owner)}"
                self._titles[name].setText(title)

    def set_shown(self, name: str, shown: bool) -> None:
        (self._applying.add if shown else self._applying.discard)(name)
        for widget in self._rows[name]:
            widget.setVisible(shown and not (self._folded and self.parameters[name].rare))

    def fold(self, folded: bool) -> None:
        """Hide the rare parameters, or show them."""
        if folded != self._folded:
            self._folded = folded
            for name in self.rare_names():
                self.set_shown(name, True)

    def set_rare(self, name: str, rare: bool) -> None:
        if self.parameters[name].rare != rare:
            self.parameters[name] = replace(self.parameters[name], rare=rare)
            self.set_shown(name, name in self._applying)

    def rare_names(self) -> list[str]:
        return [k for k, each in self.parameters.items() if each.rare and k in self._applying]

    def set_value(self, name: str, value: Any) -> None:
        control = self.controls[name]
        control.setChecked(value) if isinstance(control, QCheckBox) else control.set_value(value)
        if name in self.sliders:
            self.sliders[name].set_value(value)

    def _add(self, name: str, parameter: Parameter, bar: Bar | None) -> None:
        title, tip = parameter.label.translated(), parameter.help.translated()
        field = control = described(self._control(name, parameter), title, tip)
        self.controls[name] = control
        if isinstance(parameter, Number) and parameter.slider:
            slider = self.sliders[name] = described(Slider(parameter), title, tip)
            slider.moved.connect(lambda value, drag: self.edited.emit(name, value, slider, drag))
            field = row(slider, control, stretch=0)
        if isinstance(control, NumberField) and (bar or field is not control):
            control.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        widgets = [field] if isinstance(parameter, Flag) else [label(title), field]
        widgets[0].setToolTip(tip)
        if parameter.symbol and isinstance(widgets[0], QLabel):
            self._titles[name] = widgets[0]
        if bar:
            widgets = [row(*widgets)]
            bar.add(*widgets)
        elif isinstance(control, ChoiceBox) and isinstance(heading := widgets[0], QLabel):
            place, corner = self._grid.rowCount(), Qt.AlignmentFlag.AlignTop
            self._grid.addWidget(heading, place, 0, corner | Qt.AlignmentFlag.AlignLeft)
            self._grid.addLayout(_ChoiceLine(self._grid, heading, control), place, 0, 1, 2)
        else:
            place = self._grid.rowCount()
            for column, widget in enumerate(widgets):
                self._grid.addWidget(widget, place, column, 1, 3 - len(widgets))
        self._rows[name] = widgets

    def _control(self, name: str, parameter: Parameter) -> QWidget:
        def report(value: Any) -> None:
            self.edited.emit(name, value, self.controls[name], None)

        if isinstance(parameter, Flag):
            box = QCheckBox(parameter.label.translated())
            if theme().paper == DARK.paper:  # Fusion's outline vanishes there
                border = f"border: 1px solid {theme().muted}"
                box.setStyleSheet(f"QCheckBox::indicator:unchecked {{ {border} }}")
                box.setFont(control_font())  # with a style sheet, it inherits no font
            box.clicked.connect(lambda: report(box.isChecked()))
            return box
        if isinstance(parameter, Choice):
            choice = ChoiceBox(parameter.options)
            choice.activated.connect(lambda: report(choice.currentData()))
            return choice
        if isinstance(parameter, Text):
            text = TextField()
            text.committed.connect(report)
            return text
        assert isinstance(parameter, Number)
        small = parameter.whole and parameter.high < 1e4
        field = NumberField(parameter.whole, 4 if small else self._digits)
        field.setPlaceholderText(parameter.blank.translated() if parameter.blank else "")
        field.committed.connect(report)
        field.refused.connect(lambda message: notify(message, field))
        return field


class Settings(Form):
    """A form on the value at a dotted `path` in the project. It hides for another kind of value.

    `change(project, name, value)` gives the edited project, where more than the field changes.
    """

    def __init__(
        self,
        studio: Studio,
        path: str,
        owner: type,
        names: Sequence[str] | None = None,
        change: Callable[[Project, str, Any], Project] | None = None,
        bar: Bar | None = None,
    ) -> None:
        super().__init__(owner, names, bar)
        self._studio, self._path, self._owner = studio, path, owner
        self._change = change or (
            lambda project, name, value: replace_at(project, f"{path}.{name}".lstrip("."), value)
        )
        self._shown: Any = None
        self.edited.connect(self._edit)
        studio.changed.connect(self.follow)
        self.follow()

    def follow(self) -> None:
        project = self._studio.project
        value = attrgetter(self._path)(project) if self._path else project
        if value is self._shown and value is not None:
            return
        self._shown = value
        if isinstance(value, self._owner):
            self.show_value(value)
        else:
            for name in self.parameters:
                self.set_shown(name, False)

    def _edit(self, name: str, value: Any, control: QWidget, gesture: Hashable) -> None:
        what = self.parameters[name].label
        self._studio.edit(
            what, lambda project: self._change(project, name, value), control, gesture
        )
        self._shown = None
        self.follow()
