"""Make the self-contained program in WORK/frozen: `freeze.py WORK`.

build.py runs this with a Python of the target system that holds NN Studio and PyInstaller alone.
"""

import io
import os
import shutil
import subprocess
import sys
from pathlib import Path

from launcher import choose_processor

import nnstudio

HERE = Path(__file__).parent
ARTWORK = {
    "nnstudio": HERE.parent / "nnstudio/content/icon.svg",
    "project": HERE.parent / "resources/icons/project.svg",
}
ICON_SIZES = (16, 24, 32, 48, 64, 128, 256)


def draw_icons(work: Path) -> None:
    from PIL import Image
    from PySide6.QtCore import QBuffer
    from PySide6.QtGui import QImage, QPainter
    from PySide6.QtSvg import QSvgRenderer

    def drawn(artwork: Path, size: int) -> Image.Image:
        image, buffer = QImage(size, size, QImage.Format.Format_ARGB32), QBuffer()
        image.fill(0)
        with QPainter(image) as painter:
            QSvgRenderer(str(artwork)).render(painter)
        image.save(buffer, "PNG")
        return Image.open(io.BytesIO(buffer.data().data()))

    for name, artwork in ARTWORK.items():
        images = [drawn(artwork, size) for size in ICON_SIZES]
        for image in images:
            image.save(work / f"{name}-{image.width}.png")
        sizes = [image.size for image in images]
        images[-1].save(work / f"{name}.ico", sizes=sizes, append_images=images[:-1])
        drawn(artwork, 1024).save(work / f"{name}.icns")


def describe_for_windows(work: Path) -> None:
    """What Explorer and Task Manager say about the programs."""
    numbers = (*map(int, nnstudio.__version__.split(".")[:3]), 0)
    facts = {
        "FileDescription": "NN Studio",
        "ProductName": "NN Studio",
        "FileVersion": nnstudio.__version__,
        "ProductVersion": nnstudio.__version__,
    }
    strings = ", ".join(f"StringStruct{fact}" for fact in facts.items())
    (work / "version.txt").write_text(
        f"VSVersionInfo(ffi=FixedFileInfo(filevers={numbers}, prodvers={numbers}), kids=["
        f"StringFileInfo([StringTable('080904B0', [{strings}])]),"
        "VarFileInfo([VarStruct('Translation', [0x809, 1200])])])"
    )


def compile_kernels(work: Path) -> None:
    """An earlier build's are kept if they still apply."""
    if not choose_processor():
        sys.exit("Build on a processor with AVX2, and without NUMBA_CPU_NAME set.")
    os.environ["NNSTUDIO_CACHE"] = str(work / "compiled")
    from nnstudio.jit.kernel_cache import cache_folder
    from nnstudio.runtime.warm_up import fill_cache

    fill_cache()
    for stale in set((work / "compiled").iterdir()) - {cache_folder()}:
        shutil.rmtree(stale)


def freeze(work: Path) -> None:
    work.mkdir(parents=True, exist_ok=True)
    draw_icons(work)
    describe_for_windows(work)
    compile_kernels(work)
    options = ["--noconfirm", "--clean", "--log-level", "WARN"]
    folders = ["--workpath", work / "pyinstaller", "--distpath", work / "frozen"]
    subprocess.run(
        [sys.executable, "-m", "PyInstaller", *options, *folders, HERE / "nnstudio.spec"],
        env={**os.environ, "NNSTUDIO_WORK": str(work)},
        check=True,
    )
    shutil.copy(work / "LICENCES.txt", work / "frozen/nnstudio")
    samples = HERE.parent / "resources/samples"
    shutil.copytree(samples, work / "frozen/nnstudio/samples", copy_function=shutil.copy)
    # Compressing takes minutes, so first see that the program runs at all.
    program = work / "frozen/nnstudio/nnstudio"
    subprocess.run([program, "run", samples / "three_neurons.m"], check=True)


if __name__ == "__main__":
    freeze(Path(sys.argv[1]).absolute())
