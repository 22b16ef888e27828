"""Build the packages of this system into dist/: `uv run python packaging/build.py`."""

import argparse
import os
import platform
import re
import shutil
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

import debian
import wine
from commands import BUILD, DIST, HERE, ROOT, VERSION, fresh, run, run_patiently

LEAST_GLIBC = 35  # 2.35, of Ubuntu 22.04


def requirements(work: Path) -> list[str | Path]:
    """For `uv pip install`: the wheel, the locked versions of what it needs, and PyInstaller."""
    locked = work / "requirements.txt"
    only_bundle = ["--no-default-groups", "--group", "bundle", "--no-emit-project", "--no-hashes"]
    run("uv", "export", "--quiet", "--frozen", *only_bundle, "-o", locked, cwd=ROOT)
    run("uv", "build", "--quiet", "--wheel", "-o", DIST, cwd=ROOT)
    wheel = DIST / f"nnstudio-{VERSION}-py3-none-any.whl"
    return ["--quiet", "--reinstall-package", "nnstudio", "-r", locked, wheel]


def freeze_here(work: Path) -> None:
    """In an environment of its own, so that no development tool slips into the bundle."""
    python = work / ("python/Scripts/python.exe" if os.name == "nt" else "python/bin/python")
    run("uv", "venv", "--quiet", "--clear", "--python", sys.executable, work / "python")
    run("uv", "pip", "install", "--python", python, *requirements(work))
    run(python, HERE / "freeze.py", work)


def freeze_under_wine(work: Path) -> None:
    target = ["--python-platform", "windows", "--python-version", wine.PYTHON_VERSION]
    with wine.session(work / "building") as windows:
        libraries = windows.python.parent / "Lib/site-packages"
        run("uv", "pip", "install", "--target", libraries, *target, *requirements(work))
        windows.run_python(HERE / "freeze.py", work)


def package_for_linux(work: Path, quick: bool) -> list[Path]:
    libraries, level = work / "frozen/nnstudio/_internal", 0 if quick else 6
    if not quick:
        check_glibc(work / "frozen/nnstudio")
    pythons = [*libraries.glob("libpython*"), *libraries.glob("python*/lib-dynload/*.so")]
    run("strip", "--strip-debug", *pythons)
    archive = DIST / f"nnstudio-{VERSION}-linux-{platform.machine()}.tar.xz"
    with tarfile.open(archive, "w:xz", preset=level) as tar:
        tar.add(work / "frozen/nnstudio", f"nnstudio-{VERSION}", filter=_without_owner)
    return [archive, debian.package(work, level)]


def check_glibc(program: Path) -> None:
    """Python and a few libraries come from the building system, and may need one as new as it."""
    if (needed := debian.glibc_needed(program)) > LEAST_GLIBC and platform.machine() == "x86_64":
        sys.exit(f"This bundle needs glibc 2.{needed}, not 2.{LEAST_GLIBC}. Build on Debian 12.")


def _without_owner(entry: tarfile.TarInfo) -> tarfile.TarInfo:
    entry.uid, entry.gid, entry.uname, entry.gname = 0, 0, "", ""
    return entry


def package_for_windows(work: Path, quick: bool) -> list[Path]:
    program, stem = work / "frozen/nnstudio", f"nnstudio-{VERSION}-windows"
    shutil.copy(work / "project.ico", program / "_internal")
    paths = sorted(program.rglob("*"), reverse=True)  # a folder after what it holds
    level = 1 if quick else 9
    with zipfile.ZipFile(DIST / f"{stem}.zip", "w", zipfile.ZIP_DEFLATED, True, level) as archive:
        for path in paths:
            archive.write(path, "NN Studio" / path.relative_to(program))
    # The uninstaller removes what was installed, by name, and so nothing of the user's.
    removals = []
    for path in paths:
        name = "\\".join(path.relative_to(program).parts).replace("$", "$$")
        removals.append(f'{"RMDir" if path.is_dir() else "Delete"} "$INSTDIR\\{name}"\n')
    (work / "remove.nsh").write_text("".join(removals), "utf-8-sig")
    setup = DIST / f"{stem}-setup.exe"
    names = {
        "VERSION": VERSION,
        "NUMBERS": ".".join([*re.findall(r"\d+", VERSION)[:3], "0"]),
        "WORK": work,
        "PROGRAM": program / "*",
        "OUT": setup,
        "COMPRESSOR": "zlib" if quick else "lzma",
    }
    makensis = shutil.which("makensis") or r"C:\Program Files (x86)\NSIS\makensis.exe"
    definitions = [f"-D{name}={value}" for name, value in names.items()]
    run(makensis, "-V2", "-INPUTCHARSET", "UTF8", *definitions, HERE / "windows/installer.nsi")
    return [setup, DIST / f"{stem}.zip"]


def package_for_macos(work: Path, quick: bool) -> list[Path]:
    image, disk = DIST / f"nnstudio-{VERSION}-macos-{platform.machine()}.dmg", fresh(work / "disk")
    run("ditto", work / "frozen/NN Studio.app", disk / "NN Studio.app")
    shutil.copy(work / "LICENCES.txt", disk)
    shutil.copytree(ROOT / "resources/samples", disk / "samples")
    (disk / "Applications").symlink_to("/Applications")
    options = ["-volname", "NN Studio", "-format", "UDZO" if quick else "ULMO", "-ov"]
    # It says "Resource busy" while the system is still scanning the new files.
    run_patiently("hdiutil", "create", *options, "-srcfolder", disk, image)
    return [image]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--wine", action="store_true", help="on Linux, build for Windows instead")
    parser.add_argument("--quick", action="store_true", help="for a trial: less packed, any glibc")
    options = parser.parse_args()
    under_wine = options.wine
    system = "windows" if under_wine else platform.system().lower().replace("darwin", "macos")
    work = BUILD / system
    work.mkdir(parents=True, exist_ok=True)
    (freeze_under_wine if under_wine else freeze_here)(work)
    package = {"linux": package_for_linux, "windows": package_for_windows}
    for file in package.get(system, package_for_macos)(work, options.quick):
        print(f"{file.stat().st_size / 1e6:6.1f} MB  {file}")


if __name__ == "__main__":
    try:
        main()
    except subprocess.CalledProcessError as error:
        sys.exit(str(error))
