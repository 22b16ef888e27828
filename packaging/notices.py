"""The licences of all that a bundle holds, for the About box and for LICENCES.txt.

The build stops at a file that nothing here accounts for, or at anything under the plain GPL.
"""

import platform
import re
import sys
import sysconfig
from importlib import metadata
from pathlib import Path

import msgspec
import ziafont
from PySide6.QtCore import qVersion

from nnstudio.content.licences import Component, components, content_components, described

_TEXTS = Path(__file__).with_name("licences")
# Libraries from outside any wheel, by the start of their file's name, and their text in _TEXTS.
_LOOSE = {
    "python": None,
    "ffi": "libffi",
    "bz2": "bzip2",
    "bzip2": "bzip2",
    "lzma": "xz",
    "zlib": "zlib",
    "z.": "zlib",
    "expat": "expat",
    "mpdec": None,  # Python's licence includes it
    "xcb-": "xcb-util",
    "vcruntime": "Visual C++ runtime",
    "msvcp": "Visual C++ runtime",
}
_PLAIN_GPL = re.compile(r"(?<!L)GPL|GNU General")


def write(folder: Path, files: list[tuple[str, str, str]]) -> None:
    """`files` are PyInstaller's: the name in the bundle, the source, the kind."""
    sources = {Path(source).resolve() for _, source, kind in files if kind != "SYMLINK" and source}
    parts, owned = [*_python(), *_qt(), *_fonts(sources)], set()
    for distribution in metadata.distributions():
        used = sources & {Path(file.locate()).resolve() for file in distribution.files or []}
        owned |= used
        if used and distribution.name.lower() not in ("nnstudio", "pyinstaller"):
            parts.append(_wheel(distribution))
    loose = [Path(source) for _, source, kind in files if kind == "BINARY"]
    names = {_loose_name(path) for path in loose if path.resolve() not in owned} - {None}
    parts += [Component(name, "", "", _text(name)) for name in names]
    for part in parts:
        if all(_PLAIN_GPL.search(choice) for choice in part.licence.split(" OR ")):
            sys.exit(f"{part.name} is under the GPL and may not be bundled.")
    parts.sort(key=lambda part: part.name.casefold())
    parts = [components()[0], *content_components(), *parts]
    (folder / "bundled.json").write_bytes(msgspec.json.encode(parts))
    pages = (f"{'=' * 79}\n{p.name} {p.version}\n{p.licence}\n\n{p.text.strip()}\n" for p in parts)
    (folder / "LICENCES.txt").write_text("\n".join(pages), "utf-8")


def _text(name: str) -> str:
    return (_TEXTS / f"{name}.txt").read_text("utf-8")


def _loose_name(path: Path) -> str | None:
    for start, name in _LOOSE.items():
        if path.name.lower().removeprefix("lib").startswith(start):
            return name
    sys.exit(f"No licence is known for {path}. Leave it out in contents.py, or add it here.")


def _wheel(distribution: metadata.Distribution) -> Component:
    part = described(distribution)
    if "LGPL" in part.licence:
        return msgspec.structs.replace(part, text="Used under the LGPL 3: see Qt.")
    if (_TEXTS / f"{part.name}.txt").exists():  # what its wheel leaves unsaid
        return msgspec.structs.replace(part, text=f"{part.text}\n\n{_text(part.name)}")
    return part


def _python() -> list[Component]:
    folders = Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix)
    text = next(file for folder in folders for file in folder.glob("LICENSE*.txt"))
    return [
        Component("Python", platform.python_version(), "PSF-2.0", text.read_text("utf-8")),
        Component("PyInstaller's start-up code", "", "", _text("PyInstaller")),
    ]


def _qt() -> list[Component]:
    text = "\n\n".join(map(_text, ("Qt", "LGPL-3.0", "GPL-3.0")))
    icu = [Component("ICU", "", "Unicode", _text("ICU"))] if sys.platform == "linux" else []
    inside, version = _text("Inside Qt"), qVersion()
    if f"inside Qt {version.rpartition('.')[0]}." not in inside:
        sys.exit(f"Bring 'licences/Inside Qt.txt' up to Qt {version}: see docs/packaging.md.")
    others = Component("Qt: other people's code", version, "", inside)
    return [Component("Qt", version, "LGPL-3.0-only", text), others, *icu]


def _fonts(sources: set[Path]) -> list[Component]:
    parts = [Component("SIL Open Font Licence", "1.1", "", _text("OFL-1.1"))]
    for file in sources:
        if file.suffix == ".ttf":
            names = ziafont.Font(file).info.names
            parts.append(Component(names.family, "", "", f"{names.copyright}\n\n{names.license}"))
    return parts
