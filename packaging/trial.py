"""Install what build.py made, as a user would, and run `nnstudio self-test` on it.

Each trial leaves its screenshots in build/trials/NAME.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import wine
from commands import BUILD, DIST, ROOT, VERSION, fresh, output, run, screen
from PIL import ImageGrab

USER = "Żółć Студент"
SAVED = "Zażółć сеть"  # the project that the self-test saves
REPORTS = "command.pdf", "command.docx", "command.html"
COMPILING = {"NUMBA_CPU_NAME": "generic"}  # as on a processor too old for a bundle's own kernels


def check(condition: object, what: str) -> None:
    print("ok    " if condition else "FAILED", what, flush=True)
    if not condition:
        sys.exit(1)


def comes_true(condition: Callable[[], object], seconds: float = 120) -> bool:
    deadline = time.monotonic() + seconds
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.5)
    return bool(condition())


def built(pattern: str) -> Path:
    found = list(DIST.glob(f"nnstudio?{VERSION}{pattern}"))
    return found[0] if found else sys.exit(f"dist/ has no {pattern}: run build.py first.")


def check_window_opens(display: str, results: Path) -> None:
    search = ["xdotool", "search", "--onlyvisible", "--name", "NN Studio$", "getwindowname", "%@"]
    environment = {**os.environ, "DISPLAY": display, "LC_ALL": "C.UTF-8"}
    opened = comes_true(lambda: SAVED in output(*search, env=environment, check=False))
    time.sleep(4)
    ImageGrab.grab(xdisplay=display).save(results / "double-click.png")
    check(opened, "a double-clicked project opens")


def try_linux(results: Path) -> None:
    """The .deb and the archive in a minimal Debian, for a user without rights or a network."""
    base, root, home = BUILD / "debian", BUILD / "debian-trial", f"/home/{USER}"
    if not base.exists():
        output("debootstrap", "--variant=minbase", "bookworm", base)
    run("cp", "--archive", f"{base}/.", fresh(root))
    shutil.copy(built("_*.deb"), root / "tmp/nnstudio.deb")

    def as_root(*command: str) -> str:
        environment = {**os.environ, "DEBIAN_FRONTEND": "noninteractive", "LC_ALL": "C.UTF-8"}
        return output("chroot", root, *command, env=environment, stderr=subprocess.STDOUT)

    install = ["apt-get", "install", "--yes", "--no-install-recommends"]
    as_root("apt-get", "update")
    as_root(*install, "/tmp/nnstudio.deb")
    as_root("useradd", "--create-home", "--home-dir", home, "student")
    check(not list(root.glob("usr/bin/python*")), "the .deb installs, and brings no Python")
    own = root / home[1:]
    with screen() as display:

        def as_student(*command: str, **variables: str) -> list[str | Path]:
            socket = f"/tmp/.X11-unix/X{display[1:]}"
            (root / socket[1:]).parent.mkdir(exist_ok=True)
            (root / socket[1:]).touch()
            apart = ["--net", "--pid", "--kill-child", f"--mount-proc={root}/proc"]
            # The shell stays, as root: --kill-child forgets a process that changes its user.
            share = ["sh", "-c", 'mount --bind "$1" "$2$1" && shift 2 && "$@"; exit $?', "-"]
            enter = [socket, root, "chroot", "--userspec=student:student", root]
            variables |= {"HOME": home, "DISPLAY": display, "PATH": "/usr/bin", "LANG": "C.UTF-8"}
            settings = [f"{name}={value}" for name, value in variables.items()]
            return ["unshare", *apart, *share, *enter, "env", "-i", *settings, *command]

        run(*as_student("nnstudio", "self-test", f"{home}/test"))
        shutil.copytree(own / "test", results, dirs_exist_ok=True)
        check(not list(own.glob(".cache/nnstudio/*/*")), "it has nothing to compile")
        project = f"{home}/test/{SAVED}.nnstudio"
        check(output(*as_student("nnstudio", "run", project)).startswith("Solved"), "run prints")
        for report in REPORTS:
            run(*as_student("nnstudio", "report", project, "-o", f"{home}/{report}"))
            shutil.copy(own / report, results)
        as_root(*install, "libglib2.0-bin", "shared-mime-info", "desktop-file-utils")
        double_click = as_student("sh", "-c", 'gio open "$0" && sleep 300', project)
        with subprocess.Popen(double_click) as desktop:
            try:
                check_window_opens(display, results)
            finally:
                desktop.kill()
        as_root("dpkg", "--purge", "nnstudio")
        check(not (root / "opt/nnstudio").exists(), "the .deb is removed")

        run("tar", "-xf", built("-linux-*.tar.xz"), "-C", fresh(root / "media/Общая półka"))
        portable = f"/media/Общая półka/nnstudio-{VERSION}/nnstudio"
        run(*as_student(portable, "self-test", f"{home}/portable", **COMPILING))
        shutil.copytree(own / "portable", results / "archive")
        check(list(own.glob(".cache/nnstudio/*/*")), "the archive runs read-only, and can compile")


def try_windows(results: Path) -> None:
    """The installer and the zip, in a newly made Wine."""
    with wine.session(BUILD / "windows/trial", USER) as windows:
        profile = windows.prefix / "drive_c/users" / USER
        program = profile / "AppData/Local/Programs/NN Studio"
        cache = profile / "AppData/Local/nnstudio/Cache"
        windows.run(built("-windows-setup.exe"), "/S")
        check(list(profile.rglob("Start Menu/Programs/NN Studio.lnk")), "it installs silently")
        check(VERSION in windows.run(program / "nnstudio.exe", "--version"), "--version prints")
        print(windows.run(program / "nnstudio.exe", "self-test", profile / "test"), end="")
        shutil.copytree(profile / "test", results, dirs_exist_ok=True)
        check(not list(cache.glob("*/*")), "it has nothing to compile")
        project = profile / f"test/{SAVED}.nnstudio"
        check("Solved" in windows.run(program / "nnstudio.exe", "run", project), "run prints")
        for report in REPORTS:
            windows.run(program / "nnstudio.exe", "report", project, "-o", results / report)
        windows.start(project)
        check_window_opens(windows.display, results)
        (program / "LICENCES.txt").unlink()
        windows.run(built("-windows-setup.exe"), "/S", check=False)
        check(not (program / "LICENCES.txt").exists(), "the installer spares an open program")
        windows.stop()

        shutil.copy(project, program / "samples")
        windows.run(built("-windows-setup.exe"), "/S")  # as an upgrade does
        check((program / "LICENCES.txt").exists(), "and replaces a closed one")
        windows.run(program / "Uninstall NN Studio.exe", "/S")
        windows.wait()
        left = [file.name for file in program.rglob("*") if file.is_file()]
        check(left == [project.name], f"uninstalling leaves only the user's files: {left}")
        kinds = windows.run("reg", "query", r"HKCU\Software\Classes", check=False)
        check("nnstudio" not in kinds.lower(), "and forgets the file type")
        check(not list(profile.rglob("NN Studio.lnk")), "and the Start menu entry")

        shutil.unpack_archive(built("-windows.zip"), profile / "Общая półka")
        portable = profile / "Общая półka/NN Studio/NN Studio.exe"
        windows.run(portable, "self-test", results / "zip", **COMPILING)
        check(list(cache.glob("*/*")), "the zip's window passes too, and can compile")


def try_python(results: Path, python: str, tool: bool) -> None:
    """`pip install` of the wheel, or `uv tool install` of the repository, with an empty cache."""
    with tempfile.TemporaryDirectory(prefix=USER) as folder, screen() as display:
        place = Path(folder)
        if tool:
            folders = {"UV_TOOL_DIR": f"{place}/tools", "UV_TOOL_BIN_DIR": f"{place}/bin"}
            source = ["--python", python, f"git+{ROOT.as_uri()}"]
            run("uv", "tool", "install", "--quiet", *source, env=os.environ | folders, cwd=place)
        else:
            run("uv", "venv", "--quiet", "--seed", "--python", python, place, cwd=place)
            run(place / "bin/python", "-m", "pip", "install", "--quiet", built("-*.whl"))
        environment = {"HOME": folder, "DISPLAY": display, "LANG": "C.UTF-8"}
        run(place / "bin/nnstudio", "self-test", results, env=environment, cwd="/")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="+", choices=["linux", "windows", "wheel", "git"])
    parser.add_argument("--python", default=sys.executable, help="for wheel and git")
    options = parser.parse_args()
    for name in options.names:
        results = fresh(BUILD / "trials" / name)
        print(f"{name}: screenshots go to {results}", flush=True)
        if name in ("wheel", "git"):
            try_python(results, options.python, tool=name == "git")
        else:
            (try_linux if name == "linux" else try_windows)(results)


if __name__ == "__main__":
    main()
