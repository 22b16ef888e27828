"""The files in a folder or a zip, nested as a course's site gives them."""

import io
import os
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import IO

from nnstudio.core.messages import InputError, Message
from nnstudio.files.archives import DESCRIPTION, ZIP_FAULTS
from nnstudio.files.disk import reading

MAX_FILES = 5000
MAX_TOTAL_BYTES = 2**31  # unpacked
MAX_ONE_BYTES = 2**27  # of a project, or of a zip inside another, unpacked
MAX_DEPTH = 3  # of zips
_LONGEST_DIRECTORY = 1000 * MAX_FILES  # bytes
_READ = (".nnstudio", ".zip")
_MOODLE = re.compile(r"(?:^|/)([^/]+?)_(\d+)_assignsubmission_")
_SYSTEM_FILE = re.compile(r"(^|/)(__MACOSX/|\._|\.DS_Store$|Thumbs\.db$|desktop\.ini$)")
NOT_A_PROJECT = Message("This is not an NN Studio project.")


@dataclass(frozen=True)
class Submission:
    """A file, which can be found again by its path and the members that lead to it."""

    name: str  # the whole way to it, with slashes
    path: Path
    members: tuple[str, ...] = ()
    changed: tuple[int, ...] = ()  # the date and the time

    @property
    def sender(self) -> tuple[str, str] | None:
        """The name and the number that Moodle has put in its path."""
        found = _MOODLE.search(self.name)
        return (found[1], found[2]) if found else None

    def read(self) -> bytes:
        with reading(self.path) as file:
            inner: IO[bytes] = file
            for member in self.members:
                with _opened(inner) as archive:
                    inner = io.BytesIO(_unpacked(archive, member))
            return _whole(inner)


Found = tuple[Submission, bytes | Message]  # a project's bytes, or why there are none


def submissions(source: Path) -> Iterator[Found]:
    """What is past the limits as a whole is refused. A single bad file is only reported."""
    search = _Search()
    if source.is_dir():
        for path in _files_under(source):
            yield from search.on_disk(Submission(path.relative_to(source).as_posix(), path))
        return
    with reading(source) as file, _opened(file) as archive:
        if DESCRIPTION in archive.namelist():
            yield from search.on_disk(Submission(source.name, source))
        else:
            search.charge(archive)
            yield from search.members(Submission("", source), archive)


def _files_under(folder: Path) -> list[Path]:
    def refuse(error: OSError) -> None:
        raise InputError("The folder “{name}” cannot be read.", name=Path(error.filename).name)

    paths: list[Path] = []
    for seen, (parent, _, names) in enumerate(os.walk(folder, onerror=refuse)):
        paths += [Path(parent, name) for name in names]
        if max(seen, len(paths)) > MAX_FILES:
            raise _too_much()
    return sorted(path for path in paths if not _SYSTEM_FILE.search(path.as_posix()))


class _Search:
    """Counts what the zips unpack to, all together."""

    def __init__(self) -> None:
        self._files = self._bytes = 0

    def charge(self, archive: zipfile.ZipFile) -> None:
        members = [member for member in archive.infolist() if not member.is_dir()]
        files = self._files + (1 if DESCRIPTION in archive.namelist() else len(members))
        size = self._bytes + sum(member.file_size for member in members)
        if files > MAX_FILES or size > MAX_TOTAL_BYTES:
            raise _too_much()
        self._files, self._bytes = files, size

    def on_disk(self, place: Submission) -> Iterator[Found]:
        if not (place.name.lower().endswith(_READ) and place.path.is_file()):
            yield place, NOT_A_PROJECT
            return
        try:
            with reading(place.path) as file:
                changed = datetime.fromtimestamp(os.fstat(file.fileno()).st_mtime).timetuple()[:6]
                yield from self._within(Submission(place.name, place.path, (), changed), file)
        except InputError as error:
            yield place, error.message

    def members(self, outer: Submission, archive: zipfile.ZipFile) -> Iterator[Found]:
        for member in sorted(archive.infolist(), key=lambda member: member.filename):
            name = f"{outer.name}/{member.filename}".replace("\\", "/").lstrip("/")
            if member.is_dir() or _SYSTEM_FILE.search(name):
                continue
            way = (*outer.members, member.filename)
            place = Submission(name, outer.path, way, member.date_time)
            try:
                if name.lower().endswith(_READ):
                    yield from self._within(place, io.BytesIO(_unpacked(archive, member.filename)))
                else:
                    yield place, NOT_A_PROJECT
            except InputError as error:
                yield place, error.message

    def _within(self, place: Submission, file: IO[bytes]) -> Iterator[Found]:
        if not zipfile.is_zipfile(file) and not place.name.lower().endswith(".zip"):
            yield place, _whole(file)  # the reader of projects says what is wrong with it
            return
        with _opened(file) as archive:
            if DESCRIPTION in archive.namelist():
                _check_size(sum(member.file_size for member in archive.infolist()))
                self.charge(archive)
                yield place, _whole(file)
            elif len(place.members) >= MAX_DEPTH:
                raise InputError("Zips may be nested at most {limit} deep.", limit=MAX_DEPTH)
            elif all(member.is_dir() for member in archive.infolist()):
                yield place, NOT_A_PROJECT
            else:
                self.charge(archive)
                yield from self.members(place, archive)


def _opened(file: IO[bytes]) -> zipfile.ZipFile:
    # Listing a million members takes seconds, but the zip's last record says how long the list is.
    file.seek(max(0, file.seek(0, os.SEEK_END) - 2**16 - 22))
    _, found, record = file.read().rpartition(b"PK\x05\x06")
    if found and _LONGEST_DIRECTORY < int.from_bytes(record[8:12], "little") < 2**32 - 1:
        raise _too_much()
    try:
        return zipfile.ZipFile(file)
    except ZIP_FAULTS:
        raise InputError("This is not a zip file, or it is damaged.") from None


def _unpacked(archive: zipfile.ZipFile, name: str) -> bytes:
    try:
        member = archive.getinfo(name)
        if member.file_size <= MAX_ONE_BYTES and member.compress_type <= zipfile.ZIP_DEFLATED:
            with archive.open(member) as stream:
                return stream.read(member.file_size)
        _check_size(member.file_size)
    except InputError:
        raise
    except ZIP_FAULTS:
        pass
    raise InputError("It cannot be unpacked: it is damaged, encrypted, or packed in a rare way.")


def _whole(file: IO[bytes]) -> bytes:
    _check_size(file.seek(0, os.SEEK_END))
    file.seek(0)
    return file.read()


def _check_size(size: int) -> None:
    if size > MAX_ONE_BYTES:
        raise InputError("A hand-in holds at most {limit} MB.", limit=MAX_ONE_BYTES // 2**20)


def _too_much() -> InputError:
    return InputError(
        "At most {files} files are marked at once, and zips may unpack to {size} GB.",
        files=MAX_FILES,
        size=MAX_TOTAL_BYTES // 2**30,
    )
