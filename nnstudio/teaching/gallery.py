"""Every family's built-in lessons. Families that name the same chapter share it."""

from pathlib import Path

from nnstudio.content import lessons as shared_lessons
from nnstudio.core.messages import Message
from nnstudio.families import FAMILIES
from nnstudio.teaching.lesson_writing import BuiltInLesson

_MODULES = [family.part("lessons") for family in FAMILIES.values()]
CHAPTERS: dict[Message, list[BuiltInLesson]] = {
    title: [] for module in _MODULES for title in module.CHAPTERS
}
_FOLDERS: dict[str, Path] = {}
for _module in (shared_lessons, *_MODULES):
    for _title, _lessons in _module.CHAPTERS.items():
        CHAPTERS.setdefault(_title, []).extend(_lessons)
        _FOLDERS |= {lesson.key: Path(str(_module.__file__)).parent for lesson in _lessons}
LESSONS = {lesson.key: lesson for chapter in CHAPTERS.values() for lesson in chapter}


def thumbnail_path(key: str) -> Path:
    return _FOLDERS[key] / "thumbnails" / f"{key}.png"
