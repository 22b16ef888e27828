# The one PyInstaller recipe, for every system. freeze.py runs it.
import os
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules

sys.path.insert(0, SPECPATH)
import contents
import notices

from nnstudio import __version__

work = Path(os.environ["NNSTUDIO_WORK"])  # holds the icons and compiled kernels
found = Analysis(
    [os.path.join(SPECPATH, "launcher.py")],
    hiddenimports=[*collect_submodules("nnstudio"), *contents.HIDDEN_MODULES],
    datas=[
        # Sources too: the kernel cache is named by a hash of them.
        *collect_data_files("nnstudio", include_py_files=True, excludes=["**/__pycache__"]),
        *(entry for package in contents.DATA_PACKAGES for entry in collect_data_files(package)),
        # With its sources, for their folders: it opens parts/../templates.
        *collect_data_files("docx", include_py_files=True, excludes=["**/__pycache__"]),
        (str(work / "compiled"), "nnstudio/compiled"),
    ],
    excludes=contents.UNUSED_MODULES,
)
files = contents.kept([*found.binaries, *found.datas])
notices.write(work, [*found.pure, *files])
files.append(("nnstudio/content/bundled.json", str(work / "bundled.json"), "DATA"))
modules = PYZ(found.pure)


def program(name, console):
    windows = {"icon": str(work / "nnstudio.ico"), "version": str(work / "version.txt")}
    return EXE(
        modules,
        found.scripts,
        name=name,
        console=console,
        exclude_binaries=True,
        **(windows if sys.platform == "win32" else {}),
    )


# A Windows program has a console or it has none, so there the command line is a second one.
programs = [program("nnstudio", console=sys.platform != "darwin")]
if sys.platform == "win32":
    programs.append(program("NN Studio", console=False))
folder = COLLECT(*programs, files, name="nnstudio")

if sys.platform == "darwin":
    # Otherwise a failure to sign is only a warning, and macOS calls the application damaged.
    os.environ["PYINSTALLER_STRICT_BUNDLE_CODESIGN_ERROR"] = "1"
    os.environ["PYINSTALLER_VERIFY_BUNDLE_SIGNATURE"] = "1"
    kind = "org.nnstudio.project"
    BUNDLE(
        folder,
        name="NN Studio.app",
        icon=str(work / "nnstudio.icns"),
        bundle_identifier="org.nnstudio.NNStudio",
        version=__version__,
        info_plist={
            "LSMinimumSystemVersion": contents.LEAST_MACOS,
            "NSHighResolutionCapable": True,
            "LSApplicationCategoryType": "public.app-category.education",
            "CFBundleAllowMixedLocalizations": True,
            "CFBundleDocumentTypes": [
                {
                    "CFBundleTypeName": "NN Studio project",
                    "CFBundleTypeRole": "Editor",
                    "LSHandlerRank": "Owner",
                    "LSItemContentTypes": [kind],
                }
            ],
            "UTExportedTypeDeclarations": [
                {
                    "UTTypeIdentifier": kind,
                    "UTTypeDescription": "NN Studio project",
                    "UTTypeConformsTo": ["public.data", "public.content"],
                    "UTTypeTagSpecification": {"public.filename-extension": ["nnstudio"]},
                }
            ],
        },
    )
