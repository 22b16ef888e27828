"""What every family's question topics must do. One that is added to `TOPICS` is tested here."""

import numpy as np
import pytest

from nnstudio.core.answers import ChoiceAnswer, Goal
from nnstudio.core.work import finished
from nnstudio.families import FAMILIES
from nnstudio.teaching.gallery import LESSONS
from nnstudio.teaching.practice import problem_kinds

KINDS = {str(kind.practice.title): kind for kind in problem_kinds()}


def check_numbers(answer, tolerance):
    values = answer.values
    assert answer.accepts(values.tolist(), tolerance)
    for place in np.ndindex(values.shape):
        wrong = values.copy()
        wrong[place] += 0.1 * max(1, abs(values[place]))
        assert not answer.accepts(wrong, tolerance)
    assert not answer.accepts("no") and not answer.accepts(np.append(values, 0))
    if answer.before is not None and not np.allclose(answer.before, values, rtol=0):
        assert not answer.accepts(answer.before, tolerance)


def check_question(question):
    assert question.prompt and question.working
    answer = question.answer
    if isinstance(answer, ChoiceAnswer):
        assert [key for key, _ in answer.options if question.accepts(key)] == [answer.right]
    elif not isinstance(answer, Goal):
        check_numbers(answer, question.tolerance)
    for intermediate in question.intermediates:
        assert intermediate.name
        check_numbers(intermediate.answer, question.tolerance)


@pytest.mark.parametrize("family", FAMILIES)
def test_every_topic_has_its_own_key_and_can_be_asked_or_says_why_not(family):
    topics, setup = FAMILIES[family].part("questions").TOPICS, FAMILIES[family].setup_type.default()
    assert len({topic.key for topic in topics}) == len(topics)
    assert any(topic.practice for topic in topics), "every family has problems to practise"
    scenes = [step.scene for lesson in LESSONS.values() for step in lesson.steps()]
    in_lessons = [scene.setup for scene in scenes if scene.workspace == family]
    for topic in topics:
        fitting = [each for each in (setup, *in_lessons) if topic.obstacle(each) is None]
        assert fitting or topic.practice, f"nothing would test {topic.key}"
        for each in fitting[:1]:
            check_question(finished(topic.ask(each, 0)))


def test_practice_titles_differ():
    assert len(KINDS) == len(problem_kinds())


@pytest.mark.parametrize("kind", KINDS.values(), ids=list(KINDS))
def test_practice_problems_are_fresh_small_and_can_be_worked_to_three_decimals(kind):
    problems = [finished(kind.drawing(number)) for number in range(6)]
    assert finished(kind.drawing(0)) == problems[0]
    assert len({repr(problem.statement) for problem in problems}) >= 5
    for problem in problems:
        question = problem.question
        check_question(question)
        assert not any(block in problem.statement for block in question.working)
        if not isinstance(question.answer, ChoiceAnswer):
            assert question.answer.values.size <= 36
            assert question.accepts(question.answer.values.round(3))
        for topic in kind.family.part("questions").TOPICS:
            topic.obstacle(problem.setup)  # each must know what to say of the others' networks
