"""A lecturer's controls for a goal: its conditions, and what the student must leave alone."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QVBoxLayout, QWidget

from nnstudio.core.answers import Condition, Goal
from nnstudio.core.messages import Message, tr
from nnstudio.teaching.goals import goal_facts, goal_parts
from nnstudio.ui.widgets.controls import Bar, described, label, row
from nnstudio.ui.widgets.notice import notify
from nnstudio.ui.widgets.number_field import NumberField

_CONDITIONS = 2


class _ConditionRow(QWidget):
    edited = Signal()

    def __init__(self, family: str, number: int) -> None:
        super().__init__()
        self._facts = goal_facts(family)
        tip = tr("What the run must give.")
        self.fact = described(QComboBox(), tr("Condition {number}", number=number), tip)
        self.fact.addItem(tr("No goal") if number == 1 else tr("No other condition"), "")
        for key, fact in self._facts.items():
            self.fact.addItem(fact.label.translated(), key)
        self.relation = described(QComboBox(), tr("Relation {number}", number=number), tip)
        self.relation.addItems(["<", "=", ">"])
        self.value = described(NumberField(), tr("Value {number}", number=number), tip)
        self.value.set_value(1)
        self.option = described(QComboBox(), tr("Value {number}", number=number), tip)
        for box in (self.fact, self.option):
            box.setSizeAdjustPolicy(
                QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
            )
            box.setMinimumContentsLength(10)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(row(self.fact, self.relation, self.value, self.option, stretch=0))
        self.fact.activated.connect(self._fit)
        for changed in (self.fact.activated, self.relation.activated, self.option.activated):
            changed.connect(self.edited)
        self.value.committed.connect(self.edited)
        self.value.refused.connect(self._refuse)
        self._fit()

    def condition(self) -> Condition | None:
        if not (fact := self.fact.currentData()):
            return None
        if self.option.count():
            return Condition(fact, "=", self.option.currentData())
        return Condition(fact, self.relation.currentText(), float(self.value.value() or 0))  # type: ignore[arg-type]

    def show_condition(self, condition: Condition) -> None:
        if self.fact.findData(condition.fact) < 0:
            self.fact.addItem(condition.fact, condition.fact)
        self.fact.setCurrentIndex(self.fact.findData(condition.fact))
        self._fit()
        self.relation.setCurrentText(condition.relation)
        if not isinstance(condition.value, str):
            self.value.set_value(condition.value)
            return
        if self.option.findData(condition.value) < 0:
            self.option.addItem(condition.value, condition.value)
        self.option.setCurrentIndex(self.option.findData(condition.value))

    def _fit(self) -> None:
        fact = self._facts.get(self.fact.currentData())
        options = (fact and fact.options) or {}
        self.option.clear()
        for key, words in options.items():
            self.option.addItem(words.translated(), str(key))
        self.option.setVisible(bool(options))
        for widget in (self.relation, self.value):
            widget.setVisible(bool(self.fact.currentData()) and not options)

    def _refuse(self, message: Message) -> None:
        notify(message, self.value)


class GoalEditor(QWidget):
    edited = Signal()

    def __init__(self, family: str, goal: Goal | None = None) -> None:
        super().__init__()
        conditions = goal.conditions if goal else ()
        count = max(_CONDITIONS, len(conditions))
        self._rows = [_ConditionRow(family, number + 1) for number in range(count)]
        for line, condition in zip(self._rows, conditions, strict=False):
            line.show_condition(condition)
        names = {path: words.translated() for path, words in goal_parts(family).items()}
        kept = goal.kept if goal else tuple(names)[:1]
        self._parts, self._ticks = Bar(margin=0), dict[str, QCheckBox]()
        self._parts.add(label(tr("Must not change:")))
        for path in dict.fromkeys([*names, *kept]):
            name = names.get(path, path)
            tick = self._ticks[path] = QCheckBox(name)
            described(tick, name, tr("The student must not change this."))
            tick.setChecked(path in kept)
            tick.clicked.connect(self.edited)
            self._parts.add(tick)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(4)
        for line in self._rows:
            line.edited.connect(self.edited)
            layout.addWidget(line)
        layout.addWidget(self._parts)
        self.edited.connect(self._fit)
        self._fit()

    def goal(self) -> Goal | None:
        if not self._rows[0].condition():
            return None
        conditions = tuple(filter(None, (line.condition() for line in self._rows)))
        return Goal(conditions, tuple(p for p, tick in self._ticks.items() if tick.isChecked()))

    def _fit(self) -> None:
        for widget in (*self._rows[1:], self._parts):
            widget.setVisible(self.goal() is not None)
