"""Compiled kernels on disk. Whatever is wrong with the cache costs time and nothing else.

Each entry is one file that is written whole and carries its own checksum, so any number of
processes can share the folder, and damaged machine code is never run.
"""

import ast
import hashlib
import os
import re
import shutil
import sys
import time
import uuid
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

import llvmlite
import numba
import platformdirs
from llvmlite import binding

from nnstudio.core.renaming import replace_patiently

_PACKAGE = Path(__file__).parents[1]
_SHIPPED = _PACKAGE / "compiled"  # a bundle brings a cache of its own, which is only read
_CHECKSUM_BYTES = 32
_DEFINITION = re.compile(r"^(?:def |class |@)", re.MULTILINE)
_KEPT_UNUSED = 30 * 24 * 3600  # seconds


def kernel_sources() -> list[Path]:
    return sorted(_PACKAGE.rglob("*_kernels.py"))


def with_imports(sources: list[Path]) -> set[Path]:
    """These modules and all of the package's that they import, directly or through others."""
    found, waiting = set(sources), list(sources)
    while waiting:
        source = waiting.pop()
        for module in _imported(_head(source).body, source):
            for file in (module.with_suffix(".py"), module / "__init__.py"):
                if file not in found and file.is_relative_to(_PACKAGE) and file.is_file():
                    found.add(file)
                    waiting.append(file)
    return found


def _head(source: Path) -> ast.Module:
    """The module up to its last import. Parsing the rest would slow every launch."""
    text = source.read_text("utf-8")
    rest = _DEFINITION.search(text, text.rfind("import ") + 1)
    return ast.parse(text[: rest.start()] if rest else text)


def _imported(statements: list[ast.stmt], source: Path) -> Iterator[Path]:
    """Where each imported name would lie, if it were a module."""
    for node in statements:
        if isinstance(node, ast.Import):
            yield from (_PACKAGE.parent.joinpath(*each.name.split(".")) for each in node.names)
        elif isinstance(node, ast.ImportFrom):
            root = source.parents[node.level - 1] if node.level else _PACKAGE.parent
            module = root.joinpath(*(node.module or "").split("."))
            yield from (module, *(module / each.name for each in node.names))
        else:
            for block in ("body", "handlers", "orelse", "finalbody"):
                yield from _imported(getattr(node, block, []), source)


def cache_folder() -> Path:
    root = os.environ.get("NNSTUDIO_CACHE") or platformdirs.user_cache_dir("nnstudio", False)
    return Path(root) / _folder_name()


@cache
def _folder_name() -> str:
    """A hash of all that machine code depends on: callees, constants, compiler and processor."""
    config = numba.config
    compiler = numba.__version__, llvmlite.__version__, sys.implementation.cache_tag
    processor = (
        config.CPU_NAME or binding.get_host_cpu_name(),
        config.CPU_FEATURES or binding.get_host_cpu_features().flatten(),
    )
    target = (
        sys.platform,
        binding.get_process_triple().partition("-")[0],
        processor,
        config.BOUNDSCHECK,
    )
    digest = hashlib.sha256(repr((compiler, target)).encode())
    for source in sorted(with_imports(kernel_sources())):
        digest.update(source.read_bytes())
    return f"kernels-{digest.hexdigest()[:16]}"


def read(name: str) -> bytes | None:
    for folder in (cache_folder(), _SHIPPED / _folder_name()):
        with suppress(OSError):
            entry = (folder / name).read_bytes()
            if entry[:_CHECKSUM_BYTES] == _checksum(name, entry[_CHECKSUM_BYTES:]):
                return entry[_CHECKSUM_BYTES:]
    return None


def write(name: str, content: bytes) -> bool:
    """Gives whether the entry was kept."""
    draft = cache_folder() / f"{uuid.uuid4().hex[:12]}.part"
    try:
        draft.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(_checksum(name, content) + content)
        replace_patiently(draft, cache_folder() / name)
    except OSError:
        with suppress(OSError):
            draft.unlink()
        return False
    return True


def is_full() -> bool:
    return read("full") == b"yes"


def mark_full(full: bool) -> bool:
    return write("full", b"yes" if full else b"no")


def _checksum(name: str, content: bytes) -> bytes:
    return hashlib.sha256(f"{_folder_name()}/{name}".encode() + content).digest()


def forget_unused_folders() -> None:
    """Those of other versions and processors go once nobody has used them for a month."""
    with suppress(OSError):
        os.utime(cache_folder())
    with suppress(OSError):
        for folder in cache_folder().parent.glob("kernels-" + "[0-9a-f]" * 16):
            if time.time() - folder.stat().st_mtime > _KEPT_UNUSED:
                shutil.rmtree(folder, ignore_errors=True)
