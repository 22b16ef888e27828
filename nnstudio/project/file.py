"""The `.nnstudio` file: a zip of `project.json` and the large arrays that it names.

The JSON follows the fields of the model's values, so a new field needs nothing here.
"""

import struct
import zipfile
import zlib
from typing import IO, Any

import msgspec
import numpy as np

from nnstudio.core.arrays import frozen
from nnstudio.core.limits import MAX_DESCRIPTION_BYTES, MAX_PROJECT_BYTES
from nnstudio.core.matrix import Matrix
from nnstudio.core.messages import InputError, Message
from nnstudio.families.recurrent.network import Network
from nnstudio.files.disk import PathLike, reading, replacing
from nnstudio.files.npy import read_npy
from nnstudio.project.project import Project

SUFFIX = ".nnstudio"
VERSION = 1
DESCRIPTION = "project.json"
_LARGEST_INLINE = 256  # numbers: a network of 16 neurons can still be read in the JSON
ZIP_FAULTS = (
    zipfile.BadZipFile,
    zlib.error,
    struct.error,
    EOFError,
    KeyError,
    OSError,
    OverflowError,
    RuntimeError,  # encrypted, packed in an unknown way, or nested without end
    ValueError,
)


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
    arrays: dict[str, np.ndarray] = {}

    def plain(value: Any) -> Any:
        if isinstance(value, Network):
            return value.arguments()
        if isinstance(value, np.generic):
            return value.item()
        if isinstance(value, Matrix):
            value = value.dense()
        if not isinstance(value, np.ndarray):
            raise TypeError(f"A project file cannot hold a {type(value).__name__}")
        if 0 < value.size <= _LARGEST_INLINE and np.isfinite(value).all():
            return value.tolist()
        name = f"arrays/{len(arrays)}.npy"
        arrays[name] = np.ascontiguousarray(value)
        return name

    content = {"format": "nnstudio", "version": VERSION, "project": project}
    description = msgspec.json.format(
        msgspec.json.encode(content, enc_hook=plain, order="deterministic"), indent=1
    )
    _check_size(len(description), sum(array.nbytes + 256 for array in arrays.values()))
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(_member(DESCRIPTION), description)
        for name, array in arrays.items():
            with archive.open(_member(name), "w") as member:
                np.lib.format.write_array(member, array, allow_pickle=False)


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
        cause = error.__cause__
        raise _damaged(cause.message if isinstance(cause, InputError) else str(error)) from None
    except ZIP_FAULTS:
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

    def array(value: Any) -> np.ndarray:
        if not isinstance(value, str):
            return np.array(value)
        member = members.pop(value)  # each serves once, so a small file cannot claim much memory
        with archive.open(member) as stream:
            return frozen(read_npy(stream, most=member.file_size))

    def built(kind: type, value: Any) -> Any:
        if kind is Network:
            arguments: dict[str, Any] = dict(value)
            arrays = {key: array(value[key]) for key in ("weights", "bias", "tau") if key in value}
            arguments.update(arrays)
            return Network(**arguments)
        return Matrix.of(array(value)) if kind is Matrix else array(value)

    return msgspec.json.decode(envelope.project, type=Project, dec_hook=built)
