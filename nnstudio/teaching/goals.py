"""Goals: their words, and whether a setup reaches one when it is run afresh."""

import time
from collections.abc import Mapping
from contextlib import closing
from operator import attrgetter
from typing import Any

from nnstudio.core.answers import Goal
from nnstudio.core.engine import Setup
from nnstudio.core.grids import figure
from nnstudio.core.messages import InputError, Joined, Message, tr
from nnstudio.core.questions import Fact
from nnstudio.core.values import same
from nnstudio.core.work import Work
from nnstudio.families import FAMILIES
from nnstudio.teaching.checking import Judgement

LONGEST_RUN = 20  # seconds of computing, since a student's settings may never end
MISSED = Message("These settings do not reach the goal.")


def goal_facts(family: str) -> Mapping[str, Fact]:
    return getattr(FAMILIES[family].part("questions"), "FACTS", {})


def goal_parts(family: str) -> Mapping[str, Message]:
    return getattr(FAMILIES[family].part("questions"), "PARTS", {})


def goal_words(goal: Goal, family: str) -> str:
    conditions = "; ".join(
        f"{_name(each.fact, family)} {each.relation} {_value(each.fact, each.value, family)}"
        for each in goal.conditions
    )
    words = tr("Change the settings so that the run ends with: {facts}.", facts=conditions)
    if not goal.kept:
        return words
    parts = ", ".join(_part(path, family).translated().lower() for path in goal.kept)
    return f"{words} " + tr("Leave unchanged: {parts}.", parts=parts)


def reaching(goal: Goal, given: Setup, setup: Setup, seed: int) -> Work[tuple[Judgement, str]]:
    """Whether `setup`, made from the `given` one, reaches the goal; and what its run gave."""
    family = given.family
    if setup.family != family:
        return Judgement(False, Message("These are the settings of another workspace.")), ""
    engine_type = FAMILIES[family].engine_type

    def running() -> Work[Message | dict[str, Any]]:
        model = yield from engine_type.preparing(given)
        ready = yield from engine_type.preparing(setup)
        if changed := changed_parts(goal, model, ready):
            part = _part(changed[0], family).translated().lower()
            return Message("This had to stay unchanged: {part}.", part=part)
        engine = engine_type(ready, seed)
        if run := getattr(FAMILIES[family].part("questions"), "goal_run", None):
            return (yield from run(engine, [each.fact for each in goal.conditions]))
        return (yield from engine.concluding())

    deadline = time.thread_time() + LONGEST_RUN
    with closing(running()) as work:
        try:
            while time.thread_time() < deadline:
                yield next(work)
        except StopIteration as end:
            facts = end.value
        except InputError as error:
            facts = Joined(MISSED, error.message)
        else:
            slow = Message("The run was stopped after {limit} seconds.", limit=LONGEST_RUN)
            return Judgement(False, slow, complete=False), ""
    if isinstance(facts, Message):
        return Judgement(False, facts), ""
    found = "; ".join(
        f"{_name(fact, family)} = {_value(fact, facts.get(fact), family)}"
        for fact in dict.fromkeys(each.fact for each in goal.conditions)
    )
    reached = goal.accepts(facts)
    judgement = Judgement(reached, Message("The goal is reached.") if reached else MISSED)
    return judgement, tr("Run from the start, they give: {facts}.", facts=found)


def changed_parts(goal: Goal, given: Setup, setup: Setup) -> list[str]:
    return [path for path in goal.kept if not same(_at(given, path), _at(setup, path))]


def _at(setup: Setup, path: str) -> Any:
    try:
        return attrgetter(path)(setup)
    except AttributeError:  # another kind of network, without that part
        return None


def _part(path: str, family: str) -> Message:
    return goal_parts(family).get(path) or Joined(path)


def _name(fact: str, family: str) -> str:
    known = goal_facts(family).get(fact)
    return known.label.translated() if known else fact


def _value(fact: str, value: Any, family: str) -> str:
    known = goal_facts(family).get(fact)
    words = {str(key): text for key, text in ((known and known.options) or {}).items()}
    if isinstance(value, str) and value in words:
        return words[value].translated()
    return tr("none") if value is None else figure(value, 4)
