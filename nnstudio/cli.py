"""The command line. Each command imports what it needs, so that none waits for another's."""

import argparse
import os
import re
import signal
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from nnstudio import __version__
from nnstudio.content.languages import languages
from nnstudio.core.messages import InputError
from nnstudio.families import FAMILIES


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError("{problem}", problem=message)


def _window_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="nnstudio",
        description="NN Studio teaches classic neural networks. With no command it opens a window.",
        epilog="Commands, each with its own --help: run FILE prints the verdict without a window; "
        "predict PROJECT ROWS answers new rows; report FILE -o OUT writes the lab report; "
        "mark KEY FOLDER marks handed-in variants; self-test FOLDER checks the installation.",
    )
    parser.add_argument("file", nargs="?", metavar="FILE", help="a project, or a file to import")
    parser.add_argument("--version", action="version", version=f"NN Studio {__version__}")
    return parser


def _run_parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="nnstudio run", description="Run without a window; print the verdict.")
    add = parser.add_argument
    add(
        "file",
        metavar="FILE",
        help="a project, a matrix, or with --target or --method a table",
    )
    add("--json", action="store_true", help="print the facts as JSON")
    add("--save", metavar="OUT", type=Path, help="also save the finished run, as a .nnstudio file")
    for family in FAMILIES.values():
        for name, details in family.options.items():
            if "borrowed" not in details:  # from the family that declares it
                add(f"--{name}", **details)
    add("--seed", type=int)
    return _with_reading(parser)


def _predict_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="nnstudio predict",
        description="Answer new rows with a project's saved, trained network. It never trains.",
    )
    add = parser.add_argument
    add("project", metavar="PROJECT", type=Path, help="a project that was saved after training")
    add("rows", metavar="ROWS", type=Path, help="a table with the inputs, by name or in order")
    add("-o", "--output", metavar="OUT", type=Path, help="a .csv file; by default, print the rows")
    return _with_reading(parser)


def _with_reading(parser: argparse.ArgumentParser) -> argparse.ArgumentParser:
    add = parser.add_argument
    add("--decimal", choices=[".", ","], help="the decimal mark, where a table is ambiguous")
    add("--part", help="the sheet or variable to read, where a file has several")
    return parser


def _report_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="nnstudio report",
        description="Write a project's lab report without a window. If nothing has been added to "
        "it, run the project and report its main views and verdict.",
    )
    add = parser.add_argument
    add("file", metavar="FILE", type=Path, help="a project")
    add("-o", "--output", metavar="OUT", type=Path, required=True, help="a .pdf, .docx or .html")
    add("--language", choices=languages(), help="by default, the window's")
    return parser


def _mark_parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="nnstudio mark", description="Mark a class's handed-in variants.")
    add = parser.add_argument
    add("key", metavar="KEY", type=Path, help="the .nnstudio file saved beside the answer key")
    add("folder", metavar="FOLDER", type=Path, help="a folder or a zip, nested in any way")
    add("-o", "--output", metavar="OUT", type=Path, help="a .csv file; by default, print the marks")
    add("--decimal", choices=[".", ","], default=".", help="with a comma, OUT has semicolons")
    return parser


def _self_test_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="nnstudio self-test",
        description="Work the window through a lesson, a training, an export and a save.",
    )
    parser.add_argument("folder", metavar="FOLDER", type=Path, help="for its pictures and files")
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    # Python's own handler would wait for a kernel or the compiler, and is ignored inside Qt.
    earlier = signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        return _obey(list(sys.argv[1:] if arguments is None else arguments))
    finally:
        signal.signal(signal.SIGINT, earlier)


def _obey(words: list[str]) -> int:
    try:
        if words[:1] == ["run"]:
            options = _run_parser().parse_args(_with_lists_attached(words[1:]))
            from nnstudio.runtime.headless import run_file

            return _print(run_file(options))
        if words[:1] == ["predict"]:
            return _predict(_predict_parser().parse_args(words[1:]))
        if words[:1] == ["report"]:
            options = _report_parser().parse_args(words[1:])
            from nnstudio.ui.reports.headless import write_report

            write_report(options.file, options.output, options.language)
            return 0
        if words[:1] == ["mark"]:
            return _mark(_mark_parser().parse_args(words[1:]))
        if words[:1] == ["self-test"]:
            options = _self_test_parser().parse_args(words[1:])
            from nnstudio.ui.startup.self_test import self_test

            return self_test(options.folder)
        options = _window_parser().parse_args(words)
        from nnstudio.ui.application import launch

        return launch(options.file)
    except InputError as error:
        print("nnstudio:", " ".join(str(error).split()), file=sys.stderr)
        return 2


def _predict(options: argparse.Namespace) -> int:
    from nnstudio.files.export import csv_text, write_table
    from nnstudio.runtime.headless import answers_for

    if options.output is None:
        return _print(csv_text(answers_for(options)).removesuffix("\n"))
    if (
        options.output.suffix.lower() != ".csv"
        or options.output.resolve() == options.rows.resolve()
    ):
        raise InputError("The answers are written to a .csv file of their own.")
    write_table(answers_for(options), options.output)
    return 0


def _mark(options: argparse.Namespace) -> int:
    from nnstudio.core.work import finished
    from nnstudio.files.export import csv_text, write_table
    from nnstudio.teaching.marking import load_key, marking

    if options.output and options.output.suffix.lower() != ".csv":
        raise InputError("The marks are written to a .csv file.")
    marks = finished(marking(load_key(options.key), options.folder))
    if options.output is None:
        return _print(csv_text(marks.table()).removesuffix("\n"))
    write_table(marks.table(), options.output, options.decimal)
    remarks = (" ".join(f"{file.name}: {cause}".split()) for file, cause in marks.remarks)
    return _print("\n".join([f"Students marked: {len(marks.works)}.", *remarks]))


def _with_lists_attached(words: list[str]) -> list[str]:
    """Otherwise argparse takes a list such as -1,1 for an option."""
    attached: list[str] = []
    for word in words:
        if attached and re.fullmatch("--[a-z]+", attached[-1]) and re.match(r"-[\d.]", word):
            attached[-1] += f"={word}"
        else:
            attached.append(word)
    return attached


def _print(text: str) -> int:
    encoding = sys.stdout.encoding or "utf-8"  # an old console cannot show every letter
    try:
        print(text.replace("−", "-").encode(encoding, "replace").decode(encoding), flush=True)
    except BrokenPipeError:  # a reader such as `head` has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0
