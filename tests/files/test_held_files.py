"""Saving while another program holds the file, which on Windows forbids replacing it."""

import errno
import sys
import time
from pathlib import Path

import pytest

from nnstudio.core.messages import InputError
from nnstudio.files.disk import write_bytes
from nnstudio.jit import kernel_cache


@pytest.fixture
def held(tmp_path, monkeypatch):
    """Gives a file that cannot be replaced for so many tries, and a list of the pauses made."""
    replace, pauses = Path.replace, []

    def hold(tries, system="win32"):
        def refusing(part, target):
            if len(pauses) < tries:
                raise PermissionError(errno.EACCES, "Access is denied")
            return replace(part, target)

        (file := tmp_path / "lab.nnstudio").write_bytes(b"old")
        monkeypatch.setattr(Path, "replace", refusing)
        monkeypatch.setattr(time, "sleep", pauses.append)
        monkeypatch.setattr(sys, "platform", system)
        return file, pauses

    return hold


def test_a_file_held_for_a_moment_is_saved(held):
    file, _ = held(tries=5)
    write_bytes(file, b"new")
    assert [each.read_bytes() for each in file.parent.iterdir()] == [b"new"]


def test_a_compiled_kernel_held_for_a_moment_is_kept(held, tmp_path, monkeypatch):
    monkeypatch.setenv("NNSTUDIO_CACHE", str(tmp_path / "cache"))
    kernel_cache.cache_folder()  # named while the system is still the real one
    held(tries=5)
    assert kernel_cache.write("entry", b"code")
    assert kernel_cache.read("entry") == b"code"


@pytest.mark.parametrize(("system", "longest"), [("win32", 2), ("linux", 0)])
def test_a_file_held_for_good_is_left_as_it_was(held, system, longest):
    file, pauses = held(tries=1000, system=system)
    with pytest.raises(InputError, match=r"another program has it open.*unchanged"):
        write_bytes(file, b"new")
    assert [each.read_bytes() for each in file.parent.iterdir()] == [b"old"]
    assert sum(pauses) <= longest
