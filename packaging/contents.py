"""What goes into a bundle, beyond what PyInstaller works out, and what is left out."""

import os
import re
import sys
from pathlib import Path

from nnstudio.content.languages import languages

Entry = tuple[str, str, str]  # PyInstaller's: the name in the bundle, the source, the kind

LEAST_MACOS = "14.0"  # as the wheels of Qt and NumPy need
HIDDEN_MODULES = ["PySide6.QtOpenGL", "PySide6.QtOpenGLWidgets"]  # pyqtgraph imports them by name
DATA_PACKAGES = ["ziamath", "ziafont", "latex2mathml"]
UNUSED_MODULES = [
    *("readline", "curses", "_curses"),  # libreadline is under the GPL
    *("ssl", "_ssl", "_hashlib", "PySide6.QtNetwork"),  # nothing uses the network
    *("sqlite3", "tkinter", "setuptools", "pkg_resources", "pydoc_data", "_uuid", "_zstd"),
    *("PySide6.QtUiTools", "PySide6.QtDBus", "PySide6.QtSvgWidgets", "PySide6.QtPrintSupport"),
    *("pyqtgraph.examples", "pyqtgraph.opengl", "pyqtgraph.jupyter", "pyqtgraph.flowchart"),
    *("PIL._avif", "PIL._imagingft", "PIL._imagingcms", "PIL._imagingtk"),
    *("lxml.html", "lxml.isoschematron", "lxml.objectify", "lxml.sax", "lxml.builder"),
    *("numba.np.ufunc.tbbpool", "numba.np.ufunc.omppool", "numpy.f2py"),
]

# Qt is listed by what is kept, since some of its modules are under the plain GPL.
_QT_LIBRARIES = {
    *("Core", "Gui", "Widgets", "Svg", "OpenGL", "OpenGLWidgets", "Test", "DBus", "XcbQpa"),
}
_QT_PLUGINS = {
    *("qxcb", "qwindows", "qcocoa", "qoffscreen", "qxdgdesktopportal"),
    *("composeplatforminputcontextplugin", "ibusplatforminputcontextplugin"),
    *("qsvgicon", "qsvg", "qjpeg", "qgif"),
}
# Linux supplies its own libraries, except Python's and some small ones that desktops often lack.
_CARRIED_ON_LINUX = re.compile(
    r"lib(python|ffi|bz2|lzma|mpdec|xcb-(cursor|icccm|image|keysyms|render-util|util))"
)
_UNUSED_FILES = re.compile(
    r"opengl32sw|libgles|libegl\.dll|d3dcompiler"  # the window is drawn without OpenGL
    r"|^api-ms-win|^ucrtbase|^icu\w+\.dll"  # part of Windows 10 and later
    r"|\.callee$"  # each kernel that Python calls holds its callees already
    r"|\.pyi$|^peegee",
    re.I,
)


def kept(entries: list[Entry]) -> list[Entry]:
    """A link stays only if it leads to something that stays: a hollow framework can't be signed."""
    entries = [entry for entry in entries if _wanted(*entry)]
    links = {Path(name): source for name, source, kind in entries if kind == "SYMLINK"}
    files = {Path(name) for name, _, kind in entries if kind != "SYMLINK"}
    present = files | {folder for file in files for folder in file.parents}
    return [entry for entry in entries if _followed(Path(entry[0]), links) in present]


def _followed(path: Path, links: dict[Path, str]) -> Path:
    """Where a path in the bundle will lead. Any folder on the way may be a link too."""
    place = Path()
    for part in path.parts:
        place /= part
        if place in links:
            place = _followed(Path(os.path.normpath(place.parent / links[place])), links)
    return place


def _wanted(name: str, source: str, kind: str) -> bool:
    path = Path(name)
    if _UNUSED_FILES.search(path.name):
        return False
    if "PySide6" in path.parts:
        if "plugins" in path.parts:
            return path.stem.removeprefix("lib") in _QT_PLUGINS
        if "translations" in path.parts:
            return path.stem in {f"qtbase_{code}" for code in languages()}
        if library := re.search(r"/(?:lib)?Qt6?([A-Z]\w+)\.", path.as_posix()):
            return library[1] in _QT_LIBRARIES
    if sys.platform == "linux" and kind == "BINARY" and "site-packages" not in source:
        return bool(_CARRIED_ON_LINUX.match(path.name))
    return True
