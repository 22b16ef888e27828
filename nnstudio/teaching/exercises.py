"""Each variant as an exercise, and the sheets and the key that show its questions."""

from collections.abc import Generator
from dataclasses import dataclass

from nnstudio.core.blocks import Block, Description, Heading, Prose, Words
from nnstudio.core.engine import Setup
from nnstudio.core.messages import InputError, Message, tr
from nnstudio.core.questions import Question, Topic
from nnstudio.core.work import Work
from nnstudio.families import FAMILIES
from nnstudio.project.project import Project
from nnstudio.teaching.description import describe
from nnstudio.teaching.goals import goal_words
from nnstudio.teaching.report_layout import conventions_block, facts_text, made_with
from nnstudio.teaching.variants import Variants, drawing


@dataclass(frozen=True)
class Exercise:
    project: Project
    questions: tuple[Question, ...]
    handed_out: Setup  # the project's setup, less any answer that it holds

    @property
    def description(self) -> Description:
        return describe(self.project.setup, self.project.seed)

    def given(self) -> list[Block]:
        """The settings, less any table that a question asks for."""
        description, seed = self.description, (tr("Seed"), str(self.project.seed))
        asked = [block for question in self.questions for block in question.working]
        tables = [table for table in description.tables if table not in asked]
        return [Words(facts_text((*description.facts, seed))), *tables]

    def asked(self, answered: bool = False) -> list[Block]:
        return [
            block
            for number, question in enumerate(self.questions, 1)
            for block in (
                Words(question.prompt, f"{number}."),
                *(question.working if answered else question.given),
            )
        ]


def topics(project: Project) -> tuple[Topic, ...]:
    return FAMILIES[project.workspace].part("questions").TOPICS


def obstacles(project: Project) -> dict[str, Message]:
    """The topics that cannot be asked of this project, and why."""
    found = {topic.key: topic.obstacle(project.setup) for topic in topics(project)}
    return {key: obstacle for key, obstacle in found.items() if obstacle is not None}


def making_exercises(project: Project, plan: Variants) -> Generator[int, None, list[Exercise]]:
    """Yields how many are done. Questions that cannot be asked are left out."""
    if not plan.goal and not any(topic.label for topic in _chosen(project, plan)):
        raise InputError("Choose at least one thing to ask for.")
    exercises: list[Exercise] = []

    def adding(variant: Project) -> Work[None]:
        questions, handed_out = [], variant.setup
        for topic in _chosen(variant, plan):
            front = tuple(dict.fromkeys([*topic.front, *variant.layout.front]))
            variant = variant.replace(layout=variant.layout.replace(front=front))
            questions.append((yield from topic.ask(variant.setup, variant.seed)))
            handed_out = topic.without_answer(handed_out)
        if plan.goal:
            working = Words(tr("Marking runs the student's own settings again."), small=True)
            questions.append(
                Question(goal_words(plan.goal, variant.workspace), plan.goal, (working,))
            )
        exercises.append(Exercise(variant, tuple(questions), handed_out))

    for variant in drawing(project, plan):
        yield len(exercises)
        for _ in adding(variant) if variant else ():
            yield len(exercises)
    return exercises


def _chosen(project: Project, plan: Variants) -> list[Topic]:
    unasked = {*plan.left_out, *obstacles(project)}
    return [topic for topic in topics(project) if topic.key not in unasked]


def exercise_sheets(exercises: list[Exercise], title: str, task: str) -> list[Block]:
    """A page for each student, which stands alone."""
    blocks: list[Block] = []
    for number, exercise in enumerate(exercises, 1):
        heading = tr("{title}: variant {number}", title=title, number=number)
        blocks.append(Heading(heading, 1, together=True))
        blocks += [Prose(task.strip())] if task.strip() else []
        blocks += [*exercise.given(), Heading(tr("To do"), 3), *exercise.asked()]
        blocks.append(conventions_block(exercise.description).replace(small=False))
    return blocks


def answer_key(exercises: list[Exercise], title: str, plan: Variants) -> list[Block]:
    blocks: list[Block] = [
        Heading(tr("{title}: answer key", title=title), 1),
        conventions_block(exercises[0].description),  # if last, it would go to variant 1's page
        Words(tr("The variants were drawn with the seed {seed}.", seed=plan.seed)),
    ]
    for number, exercise in enumerate(exercises, 1):
        blocks += [Heading(tr("Variant {number}", number=number), together=True), *exercise.given()]
        blocks += exercise.asked(answered=True)
    return [*blocks, made_with()]
