"""Typst in a process of its own, which can be stopped at once and gives all its memory back."""

import multiprocessing
import time
from collections.abc import Generator
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from nnstudio.core.messages import InputError

_BYTES_A_SECOND = 150_000  # of document.json, roughly
_MAIN, _PDF, _CAUSE = "main.typ", "pages.pdf", "cause.txt"


def typesetting(files: dict[str, bytes], system_fonts: bool) -> Generator[float, None, bytes]:
    """Yields an estimate of the share that is done. Typst can read nothing but these files."""
    expected = 0.5 + len(files["document.json"]) / _BYTES_A_SECOND
    try:
        with TemporaryDirectory(prefix="nnstudio-", ignore_cleanup_errors=True) as name:
            folder, began = Path(name), time.monotonic()
            (folder / _MAIN).write_bytes(Path(__file__).with_name("page.typ").read_bytes())
            for file in list(files):  # given up, so that they are not held beside Typst's copies
                (folder / file).write_bytes(files.pop(file))
            context = multiprocessing.get_context("spawn")
            process = context.Process(target=_typeset, args=(folder, system_fonts), daemon=True)
            process.start()
            try:
                while process.is_alive():
                    yield 1 - 0.7 * 0.3 ** ((time.monotonic() - began) / expected)
                    process.join(0.02)
            finally:
                process.kill()
                process.join()
            if not process.exitcode and (folder / _PDF).exists():
                return (folder / _PDF).read_bytes()
            cause = (folder / _CAUSE).read_text("utf-8") if (folder / _CAUSE).exists() else ""
    except OSError as error:
        cause = error.strerror or ""
    raise InputError("The pages could not be typeset. {cause}", cause=cause)


def _typeset(folder: Path, system_fonts: bool) -> None:
    with suppress(KeyboardInterrupt):
        import typst

        try:
            compiler = typst.Compiler(folder / _MAIN, folder, ignore_system_fonts=not system_fonts)
            compiler.compile(output=folder / _PDF, pdf_tags=False)  # tags would double the memory
        except RuntimeError as error:
            (folder / _CAUSE).write_text(str(error), "utf-8")
