"""The .deb: the program in /opt, with its menu entry, icons and file type."""

import os
import re
import shutil
from pathlib import Path

from commands import DIST, HERE, ROOT, VERSION, fresh, output, run

CONTROL = """\
Package: nnstudio
Version: {version}
Architecture: {architecture}
Maintainer: The NN Studio project
Installed-Size: {kilobytes}
Depends: {depends}, fonts-dejavu-core | fonts-liberation | fonts-noto-core
Recommends: shared-mime-info, desktop-file-utils, hicolor-icon-theme
Section: education
Priority: optional
Description: teaches classic neural networks
 Recurrent networks, associative memory, stochastic neurons and
 backpropagation, with lessons, and every step open to checking by hand.
"""


def package(work: Path, level: int) -> Path:
    tree = fresh(work / "deb")
    shutil.copytree(work / "frozen/nnstudio", tree / "opt/nnstudio", symlinks=True)
    shared = {
        "applications/nnstudio.desktop": HERE / "linux/nnstudio.desktop",
        "mime/packages/nnstudio.xml": HERE / "linux/nnstudio.xml",
        "doc/nnstudio/copyright": work / "LICENCES.txt",
    }
    for name, place, artwork in [
        ("nnstudio", "apps/nnstudio", "nnstudio/content/icon.svg"),
        ("project", "mimetypes/application-x-nnstudio", "resources/icons/project.svg"),
    ]:
        shared[f"icons/hicolor/scalable/{place}.svg"] = ROOT / artwork
        for picture in work.glob(f"{name}-*.png"):
            size = picture.stem.rpartition("-")[2]
            shared[f"icons/hicolor/{size}x{size}/{place}.png"] = picture
    for name, source in shared.items():
        (tree / "usr/share" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, tree / "usr/share" / name)
    (tree / "usr/bin").mkdir()
    (tree / "usr/bin/nnstudio").symlink_to("/opt/nnstudio/nnstudio")
    architecture = output("dpkg", "--print-architecture").strip()
    control = CONTROL.format(
        version=VERSION,
        architecture=architecture,
        kilobytes=sum(file.lstat().st_size for file in tree.rglob("*")) // 1024,
        depends=", ".join(dependencies(tree / "opt/nnstudio")),
    )
    (tree / "DEBIAN").mkdir()
    (tree / "DEBIAN/control").write_text(control)
    run("chmod", "-R", "u=rwX,go=rX", tree)
    deb = DIST / f"nnstudio_{VERSION}_{architecture}.deb"
    output("dpkg-deb", "--root-owner-group", "-Zxz", f"-z{level}", "--build", tree, deb)
    return deb


def dependencies(program: Path) -> list[str]:
    """The packages of the libraries that the program's files name but do not bring."""
    brought = {file.name for file in _machine_code(program)}
    needed = set(re.findall(r"NEEDED +(\S+)", _headers(program))) - brought
    needed.add("libdbus-1.so.3")  # Qt may load it by name
    triplet = f"{os.uname().machine}-linux-gnu"
    owners = output("dpkg", "--search", *(f"*lib/{triplet}/{name}" for name in needed))
    # Newer systems add t64 to some names, and still answer to the old ones.
    packages = {line.partition(":")[0].removesuffix("t64") for line in owners.splitlines()}
    return [f"libc6 (>= 2.{glibc_needed(program)})", *sorted(packages - {"libc6"})]


def glibc_needed(program: Path) -> int:
    """The 35 of 2.35."""
    return max(map(int, re.findall(r"\bGLIBC_2\.(\d+)", _headers(program))))


def _machine_code(program: Path) -> list[Path]:
    return [program / "nnstudio", *program.rglob("*.so"), *program.rglob("*.so.*")]


def _headers(program: Path) -> str:
    return output("objdump", "-p", *_machine_code(program), env={**os.environ, "LC_ALL": "C"})
