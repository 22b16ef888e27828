"""Moving through a project's lesson, and writing one."""

import re
from collections.abc import Iterable, Sequence
from itertools import count
from typing import Any

from nnstudio.core.blocks import Picture
from nnstudio.core.values import same
from nnstudio.project.lesson import Lesson, Step
from nnstudio.project.project import Project
from nnstudio.project.run import Run
from nnstudio.project.scene import Scene


def step_index(project: Project) -> int:
    """An undone edit can leave the layout pointing past the last step."""
    return min(max(project.layout.step, 0), len(_steps(project)) - 1)


def present_step(project: Project) -> Step | None:
    return project.lesson.steps[step_index(project)] if project.lesson else None


def at_step(project: Project, index: int) -> Project:
    """The project on that step, with the step's scene set."""
    if scene := _steps(project)[index].scene:
        layout = scene.layout.replace(predict_first=project.layout.predict_first)
        project = project.with_setup(scene.setup, seed=scene.seed, layout=layout)
    return _on(project, index)


def shows(project: Project, scene: Scene) -> bool:
    """Whether the project has this scene's setup and seed, whatever the views."""
    family = scene.workspace
    return project.seed_of(family) == scene.seed and same(project.setup_of(family), scene.setup)


def loses_work(project: Project, scene: Scene) -> bool:
    """Whether setting the scene would replace a setup or a seed that is the user's own."""
    return not has_only_scenes(project, Project(), [scene.workspace])


def has_only_scenes(project: Project, other: Project, families: Iterable[str]) -> bool:
    """Whether its seed and these setups all come from its lesson's scenes, or from `other`."""
    scenes = [step.scene for step in _steps(project) if step.scene]
    return project.seed in (other.seed, *(scene.seed for scene in scenes)) and all(
        any(
            same(project.setup_of(key), known)
            for known in (other.setup_of(key), *(s.setup for s in scenes))
        )
        for key in families
    )


def scene_of(project: Project, run: Run | None = None) -> Scene:
    return Scene(project.setup, project.seed, project.layout.replace(step=0)).at(run)


def repeats(project: Project, run: Run) -> bool:
    """Whether the run is one that the lesson plays, or invites: following it leaves no work."""
    lesson, step = project.lesson, present_step(project)
    if not (lesson and step and step.scene and run.is_of(step.scene.setup, step.scene.seed)):
        return False
    scene = step.scene
    played = step.play is None or run.end <= max(
        scene.position + step.play, scene.run.end if scene.run else 0
    )
    return run.marks == (scene.run.marks if scene.run else ()) and (played or bool(lesson.built_in))


def with_lesson(project: Project, lesson: Lesson) -> Project:
    return at_step(project.replace(lesson=lesson), 0)


def handout(project: Project) -> Project:
    """The lesson alone, on its first step: not the author's report, nor the other workspace."""
    first = at_step(project, 0)
    assert first.lesson
    lesson = first.lesson.replace(pictures=_used_pictures(first.lesson))
    return Project(seed=first.seed, layout=first.layout, lesson=lesson).with_setup(first.setup)


def retitle(project: Project, title: str) -> Project:
    return _edited(project, title=title)


def add_picture(project: Project, picture: Picture, words: str, place: int) -> Project:
    """In a paragraph of its own, at a place in the present step's text."""
    assert project.lesson
    pictures, text = _used_pictures(project.lesson), _steps(project)[step_index(project)].text
    name = next(name for k in count(1) if (name := f"picture-{k}") not in pictures)
    mark = f"![{re.sub(r'[][$`]', '', words)}]({name})"
    text = "\n\n".join(filter(None, (text[:place].rstrip(), mark, text[place:].lstrip())))
    return change_step(_edited(project, pictures=pictures | {name: picture}), text=text)


def _used_pictures(lesson: Lesson) -> dict[str, Picture]:
    texts = "".join(step.text + step.question + step.answer for step in lesson.steps)
    return {name: picture for name, picture in lesson.pictures.items() if f"]({name})" in texts}


def _edited(project: Project, **changes: Any) -> Project:
    assert project.lesson
    return project.replace(lesson=project.lesson.replace(built_in="", **changes))


def change_step(project: Project, **changes: Any) -> Project:
    steps, index = list(_steps(project)), step_index(project)
    steps[index] = steps[index].replace(**changes)
    return _with_steps(project, steps, index)


def add_step(project: Project, step: Step) -> Project:
    """After the present one."""
    steps, index = list(_steps(project)), step_index(project) + 1
    steps.insert(index, step)
    return _with_steps(project, steps, index)


def remove_step(project: Project) -> Project:
    steps, index = list(_steps(project)), step_index(project)
    del steps[index]
    return _with_steps(project, steps, min(index, len(steps) - 1))


def move_step(project: Project, by: int) -> Project:
    steps, index = list(_steps(project)), step_index(project)
    place = min(max(index + by, 0), len(steps) - 1)
    steps.insert(place, steps.pop(index))
    return _with_steps(project, steps, place)


def _steps(project: Project) -> tuple[Step, ...]:
    return project.lesson.steps if project.lesson else ()


def _with_steps(project: Project, steps: Sequence[Step], index: int) -> Project:
    return _on(_edited(project, steps=tuple(steps)), index)


def _on(project: Project, index: int) -> Project:
    return project.replace(layout=project.layout.replace(step=index))
