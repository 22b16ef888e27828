"""Opening and replacing files, with the system's failures put in words."""

import errno
import os
import secrets
import shutil
import stat
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from nnstudio.core.messages import InputError, Joined, Message
from nnstudio.core.renaming import replace_patiently

PathLike = str | os.PathLike[str]

_UNFINISHED = ".nnstudio-{}.part"
_ABANDONED_AFTER = 3600  # seconds: a younger part may be another window's save in progress
_CAUSES = {
    errno.ENOENT: Message("There is no such file or folder."),
    errno.ENOTDIR: Message("There is no such file or folder."),
    errno.EISDIR: Message("It is a folder."),
    errno.EACCES: Message("It is protected, or another program has it open."),
    errno.EPERM: Message("It is protected, or another program has it open."),
    errno.EROFS: Message("The disk is read-only."),
    errno.ENOSPC: Message("The disk is full."),
    errno.EDQUOT: Message("The disk is full."),
    errno.EFBIG: Message("The file is too large for this disk."),
}


def _cause(error: OSError) -> Message | str:
    return _CAUSES.get(error.errno or 0, error.strerror or str(error))


def _checked(path: PathLike) -> Path:
    if not isinstance(path, str | os.PathLike) or "\0" in str(path):
        raise InputError("Expected the name of a file.")
    return Path(path)


@contextmanager
def reading(path: PathLike) -> Iterator[BinaryIO]:
    path = _checked(path)
    try:
        with path.open("rb") as file:
            yield file
    except OSError as error:
        raise InputError(
            "“{name}” cannot be opened. {cause}", name=path.name or path, cause=_cause(error)
        ) from None


@contextmanager
def replacing(path: PathLike) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` once it is whole. Until then the old one stays."""
    target = Path(os.path.realpath(_checked(path)))  # a link stays a link
    part = target.parent / _UNFINISHED.format(secrets.token_hex(6))
    existed = False
    try:
        existed = target.is_file()
        if existed and not (os.access(target, os.W_OK) and target.stat().st_mode & stat.S_IWUSR):
            raise PermissionError(errno.EACCES, "")  # renaming would get round its protection
        if target.exists() and not existed:
            raise OSError(errno.EISDIR if target.is_dir() else errno.EACCES, "")
        with part.open("xb") as file:
            if existed:
                with suppress(OSError):  # some disks keep no permissions
                    shutil.copymode(target, part)
            yield file
            file.flush()
            os.fsync(file.fileno())
        replace_patiently(part, target)
    except OSError as error:
        failed = Message("“{name}” was not saved. {cause}", name=target.name, cause=_cause(error))
        kept = Message("The earlier file is unchanged.")
        raise InputError(Joined(failed, kept) if existed else failed) from None
    finally:
        with suppress(OSError):
            part.unlink()
    _remove_abandoned_parts(target.parent)


def write_bytes(path: PathLike, data: bytes) -> None:
    with replacing(path) as file:
        file.write(data)


def _remove_abandoned_parts(folder: Path) -> None:
    with suppress(OSError):
        for part in folder.glob(_UNFINISHED.format("*")):
            if time.time() - part.stat().st_mtime > _ABANDONED_AFTER:
                part.unlink()
