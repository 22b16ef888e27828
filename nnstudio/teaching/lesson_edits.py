"""Moving through a project's lesson, and writing one."""

from collections.abc import Sequence
from typing import Any

from nnstudio.project.lesson import Lesson, Scene, Step
from nnstudio.project.project import Project


def step_index(project: Project) -> int:
    """An undone edit can leave the layout pointing past the last step."""
    return min(max(project.layout.step, 0), len(_steps(project)) - 1)


def present_step(project: Project) -> Step | None:
    return project.lesson.steps[step_index(project)] if project.lesson else None


def at_step(project: Project, index: int) -> Project:
    """The project on that step, with the step's scene set."""
    if scene := _steps(project)[index].scene:
        setup = {scene.workspace: getattr(scene, scene.workspace)}
        project = project.replace(
            workspace=scene.workspace, seed=scene.seed, layout=scene.layout, **setup
        )
    return _on(project, index)


def shows(project: Project, scene: Scene) -> bool:
    """Whether the project has this scene's setup and seed, whatever the views."""
    return project.seed == scene.seed and bool(
        getattr(project, scene.workspace) == getattr(scene, scene.workspace)
    )


def loses_work(project: Project, scene: Scene) -> bool:
    """Whether setting the scene would replace a setup or a seed that is the user's own."""
    known = [*(step.scene for step in _steps(project) if step.scene), Project()]
    return not all(
        any(getattr(project, name) == getattr(each, name) for each in known)
        for name in (scene.workspace, "seed")
    )


def scene_of(project: Project, position: int = 0) -> Scene:
    setup = {project.workspace: project.setup}
    layout = project.layout.replace(step=0)
    return Scene(seed=project.seed, layout=layout, position=position, **setup)


def with_lesson(project: Project, lesson: Lesson) -> Project:
    return at_step(project.replace(lesson=lesson), 0)


def handout(project: Project) -> Project:
    """The lesson alone, on its first step: not the author's report, nor the other workspace."""
    first = at_step(project, 0)
    names = ("workspace", first.workspace, "seed", "layout", "lesson")
    return Project(**{name: getattr(first, name) for name in names})


def retitle(project: Project, title: str) -> Project:
    return project.replace(lesson=Lesson(title, _steps(project)))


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
    assert project.lesson
    return _on(project.replace(lesson=Lesson(project.lesson.title, tuple(steps))), index)


def _on(project: Project, index: int) -> Project:
    return project.replace(layout=project.layout.replace(step=index))
