"""Typst in a process of its own, which can be stopped at once and gives all its memory back."""

import multiprocessing
import time
from collections.abc import Generator
from multiprocessing.connection import Connection
from threading import Thread

from nnstudio.core.messages import InputError

_BYTES_A_SECOND = 150_000  # of document.json, roughly


def typesetting(
    files: dict[str, bytes], system_fonts: bool, strict: bool
) -> Generator[float, None, bytes]:
    """Yields an estimate of the share that is done. Unless `strict`, a failure gives no bytes."""
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=_typeset, args=(theirs, system_fonts), daemon=True)
    process.start()
    theirs.close()
    sender = Thread(target=_send, args=(ours, files), daemon=True)
    sender.start()
    began, expected = time.monotonic(), 0.5 + len(files["document.json"]) / _BYTES_A_SECOND
    try:
        while not ours.poll(0.02):
            yield 1 - 0.7 * 0.3 ** ((time.monotonic() - began) / expected)
        answer = ours.recv()
    except (EOFError, OSError):
        answer = ""
    finally:
        process.kill()
        process.join()
        sender.join()
        ours.close()
    if isinstance(answer, str) and strict:
        raise InputError("The pages could not be typeset. {cause}", cause=answer)
    return b"" if isinstance(answer, str) else answer


def _send(connection: Connection, files: dict[str, bytes]) -> None:
    try:
        for file in [*files.items(), None]:
            connection.send(file)
    except OSError:  # it was stopped
        return


def _typeset(connection: Connection, system_fonts: bool) -> None:
    try:
        import typst

        files = dict(iter(connection.recv, None))
        try:
            pdf = typst.Compiler(files, ignore_system_fonts=not system_fonts).compile(
                pdf_tags=False
            )
        except typst.TypstError as error:
            connection.send(error.message)
        else:
            connection.send(pdf)
    except (KeyboardInterrupt, EOFError, OSError):  # whoever asked has gone
        return
