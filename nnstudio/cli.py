"""The command line."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from nnstudio import __version__
from nnstudio.core.messages import InputError


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError("{problem}", problem=message)


def _window_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="nnstudio",
        description="NN Studio teaches classic neural networks. With no command it opens a window.",
        epilog="Commands, each with its own --help: run FILE prints the verdict without a window; "
        "report FILE -o OUT writes the lab report; self-test FOLDER checks the installation.",
    )
    parser.add_argument("file", nargs="?", metavar="FILE", help="a project, or a file to import")
    parser.add_argument("--version", action="version", version=f"NN Studio {__version__}")
    return parser


def _run_parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="nnstudio run", description="Run without a window; print the verdict.")
    add = parser.add_argument
    add("file", metavar="FILE", help="a project, or a weight matrix")
    add("--json", action="store_true", help="print the facts as JSON")
    add("--dynamics", choices=["synchronous", "parallel", "sequential", "continuous"])
    add("--blocks", help='parallel blocks of neurons numbered from 1, such as "1 2; 3 4"')
    add("--share", help="the share of neurons in a random parallel group")
    add("--order", help="cyclic, shuffled, random, by-output, greedy, or neurons numbered from 1")
    add("--activation", help="sign, step, levels, tanh, logistic, arctan, saturating, sin, ...")
    add("--gain")
    add("--tie", help="keep, up or down")
    add("--start", help='one number for each neuron, such as "1 -1 1"')
    add("--seed", type=int)
    add("--decimal", choices=[".", ","], help="the decimal mark, where a matrix file is ambiguous")
    add("--part", help="the sheet or variable to read, where a file has several")
    return parser


def _report_parser() -> argparse.ArgumentParser:
    from nnstudio.content.languages import languages

    parser = _Parser(
        prog="nnstudio report",
        description="Write a project's lab report without a window. If nothing has been added to "
        "it, run the project and report its main views and verdict.",
    )
    add = parser.add_argument
    add("file", metavar="FILE", type=Path, help="a project")
    add("-o", "--output", metavar="OUT", type=Path, required=True, help="an .html or .pdf file")
    add("--language", choices=languages(), help="by default, the window's")
    return parser


def _self_test_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="nnstudio self-test",
        description="Work the window through a lesson, a training, an export and a save.",
    )
    parser.add_argument("folder", metavar="FOLDER", type=Path, help="for its pictures and files")
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if arguments is None else arguments)
    try:
        if words[:1] == ["run"]:
            options = _run_parser().parse_args(_with_start_attached(words[1:]))
            from nnstudio.runtime.headless import run_file

            return _print(run_file(options))
        if words[:1] == ["report"]:
            options = _report_parser().parse_args(words[1:])
            from nnstudio.ui.reports.headless import write_report

            write_report(options.file, options.output, options.language)
            return 0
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


def _with_start_attached(words: list[str]) -> list[str]:
    """Otherwise argparse takes a start such as -1,1 for an option."""
    if "--start" not in words[:-1]:
        return words
    place = words.index("--start")
    return [*words[:place], f"--start={words[place + 1]}", *words[place + 2 :]]


def _print(text: str) -> int:
    encoding = sys.stdout.encoding or "utf-8"  # an old console cannot show every letter
    print(text.replace("−", "-").encode(encoding, "replace").decode(encoding))
    return 0
