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
from importlib.util import resolve_name
from pathlib import Path

import llvmlite
import numba
import platformdirs
from llvmlite import binding

from nnstudio import __version__
from nnstudio.core.renaming import replace_patiently

_PACKAGE = Path(__file__).parents[1]
_SHIPPED = _PACKAGE / "compiled"  # a bundle brings a cache of its own, which is only read
_CHECKSUM_BYTES = 32
_DEFINITION = re.compile(r"^(?:def |class |@)", re.MULTILINE)
_KEPT_UNUSED = 30 * 24 * 3600  # seconds


@cache
def _modules() -> dict[str, str]:
    """The file of each of the package's modules, by its dotted name."""
    modules = {}
    for folder, _, files in os.walk(_PACKAGE):
        package = _PACKAGE.name + folder.removeprefix(str(_PACKAGE)).replace(os.sep, ".")
        for file in (file for file in files if file.endswith(".py")):
            modules[f"{package}.{file[:-3]}".removesuffix(".__init__")] = folder + os.sep + file
    return modules


def kernel_sources() -> list[Path]:
    return [Path(file) for name, file in _modules().items() if name.endswith("_kernels")]


@cache
def _imports(name: str) -> frozenset[str]:
    modules = _modules()
    source = Path(modules[name])
    package = name if source.stem == "__init__" else name.rpartition(".")[0]
    return frozenset(modules.keys() & _imported(_head(source).body, package))


@cache
def fingerprint(*modules: str) -> str:
    """A hash of these modules, and of all of the package's that they import, directly or not."""
    found, waiting = set(modules), list(modules)
    while waiting:
        waiting += (new := _imports(waiting.pop()) - found)
        found |= new
    digest = hashlib.sha256()
    for name in sorted(found):
        digest.update(Path(_modules()[name]).read_bytes())
    return digest.hexdigest()[:16]


def _head(source: Path) -> ast.Module:
    """The module up to its last import. Parsing the rest would slow every launch."""
    text = source.read_text("utf-8")
    rest = _DEFINITION.search(text, text.rfind("import ") + 1)
    return ast.parse(text[: rest.start()] if rest else text)


def _imported(statements: list[ast.stmt], package: str) -> Iterator[str]:
    """Each imported name, in full, whether or not it is a module."""
    for node in statements:
        if isinstance(node, ast.Import):
            yield from (each.name for each in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (module, *(f"{module}.{each.name}" for each in node.names))
        else:
            for block in ("body", "handlers", "orelse", "finalbody"):
                yield from _imported(getattr(node, block, []), package)


def cache_folder() -> Path:
    root = os.environ.get("NNSTUDIO_CACHE") or platformdirs.user_cache_dir("nnstudio", False)
    return Path(root) / _folder_name()


@cache
def _folder_name() -> str:
    """A hash of the release, compiler and processor. An entry's name has that of its sources."""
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
    digest = hashlib.sha256(repr((__version__, compiler, target)).encode())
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


def _full_name() -> str:
    return "full-" + fingerprint(*(name for name in _modules() if name.endswith("_kernels")))


def is_full() -> bool:
    return read(_full_name()) == b"yes"


def mark_full(full: bool) -> bool:
    return write(_full_name(), b"yes" if full else b"no")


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
