"""The `.nnstudio` file: a zip of `project.json` and the large arrays that it names."""

import hashlib
import zipfile
from pathlib import Path
from typing import IO, Any

import msgspec
import numpy as np

from nnstudio.core.arrays import frozen
from nnstudio.core.limits import MAX_DESCRIPTION_BYTES, MAX_PROJECT_BYTES
from nnstudio.core.messages import InputError, Message
from nnstudio.files.archives import DESCRIPTION, ZIP_FAULTS
from nnstudio.files.disk import PathLike, reading, replacing
from nnstudio.files.npy import read_npy
from nnstudio.project.encoding import ValueDecoder, ValueEncoder
from nnstudio.project.migrations import VERSION, migrate
from nnstudio.project.project import Project

SUFFIX = ".nnstudio"
_MISSHAPEN = (AttributeError, TypeError)  # what a migration meets in JSON of the wrong shape


class _Envelope(msgspec.Struct):
    format: str
    version: int
    project: msgspec.Raw = msgspec.Raw(b"null")


def save(project: Project, path: PathLike) -> None:
    """Write the project. If that fails, or the process dies, the earlier file stays whole."""
    if not isinstance(project, Project):
        raise InputError("Expected a project, and then the name of a file.")
    with replacing(path) as file:
        write_project(project, file)


def load(path: PathLike) -> Project:
    with reading(path) as file:
        return read_project(file)


def digest(path: PathLike) -> str:
    """Of a file's content, since dates tell nothing of a copied file. Empty if there is none."""
    try:
        with Path(path).open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return ""


def is_project(path: PathLike) -> bool:
    """Whether the file is named as a project, or else is one."""
    if str(path).lower().endswith(SUFFIX):
        return True
    try:
        with zipfile.ZipFile(path) as archive:
            return DESCRIPTION in archive.namelist()
    except ZIP_FAULTS:
        return False


def write_project(project: Project, file: IO[bytes]) -> None:
    """Equal projects give equal bytes."""
    encoder = ValueEncoder()
    content = {"format": "nnstudio", "version": VERSION, "project": project.with_used_families()}
    description, arrays = encoder.encode(content), encoder.arrays
    _check_size(len(description), sum(array.nbytes + 256 for array in arrays.values()))
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(_member(DESCRIPTION), description)
        for name, array in arrays.items():
            entry = _member(name)
            if _is_large_and_blank(array):
                entry.compress_type = zipfile.ZIP_DEFLATED
            with archive.open(entry, "w") as member:
                np.lib.format.write_array(member, array, allow_pickle=False)


def _is_large_and_blank(array: np.ndarray) -> bool:
    """Such as an identity matrix. Other numbers pack too slowly, and by too little."""
    return array.nbytes > 2**20 and int(np.count_nonzero(array)) < array.size / 200


def _member(name: str) -> zipfile.ZipInfo:
    member = zipfile.ZipInfo(name)  # undated, and the same on every system
    member.create_system, member.external_attr = 3, 0o100644 << 16
    return member


def _check_size(description: int, arrays: int) -> None:
    if description > MAX_DESCRIPTION_BYTES or description + arrays > MAX_PROJECT_BYTES:
        raise InputError(
            "A project holds at most {arrays} MB, of which {text} MB may be names and settings.",
            arrays=MAX_PROJECT_BYTES // 2**20,
            text=MAX_DESCRIPTION_BYTES // 2**20,
        )


def read_project(file: IO[bytes]) -> Project:
    if file.read(2) != b"PK":
        raise InputError("This is not an NN Studio project.")
    try:
        with zipfile.ZipFile(file) as archive:
            return _decoded(archive)
    except InputError:
        raise
    except msgspec.ValidationError as error:
        cause: BaseException | None = error
        while isinstance(cause, msgspec.ValidationError):
            cause = cause.__cause__
        raise _damaged(cause.message if isinstance(cause, InputError) else str(error)) from None
    except (*ZIP_FAULTS, *_MISSHAPEN):
        raise _damaged(Message("A part of it is missing or unreadable.")) from None


def _damaged(cause: Message | str) -> InputError:
    if isinstance(cause, str):
        cause = " ".join(cause.split())[:200]
    return InputError("This project is damaged. {cause}", cause=cause)


def _decoded(archive: zipfile.ZipFile) -> Project:
    members = {member.filename: member for member in archive.infolist()}
    if DESCRIPTION not in members:
        raise InputError("This is not an NN Studio project.")
    if any(member.compress_type > zipfile.ZIP_DEFLATED for member in members.values()):
        raise zipfile.BadZipFile  # the other methods unpack without a bound on memory
    description = members.pop(DESCRIPTION)
    _check_size(description.file_size, sum(member.file_size for member in members.values()))
    with archive.open(description) as text:
        envelope = msgspec.json.decode(text.read(description.file_size), type=_Envelope)
    if envelope.format != "nnstudio" or envelope.version < 1:
        raise InputError("This is not an NN Studio project.")
    if envelope.version > VERSION:
        raise InputError(
            "This project was saved by a newer NN Studio, in format {version}. Update to open it.",
            version=envelope.version,
        )

    def array(name: str) -> np.ndarray:
        member = members.pop(name)
        with archive.open(member) as stream:
            return frozen(read_npy(stream, most=member.file_size))

    plain = msgspec.json.decode(envelope.project, type=dict[str, Any])
    migrate(plain, envelope.version)
    project: Project = ValueDecoder(array).decode(plain, Project)
    try:
        for family, run in project.runs.items():
            run.check(family)
    except InputError as error:
        raise _damaged(error.message) from None
    return project
