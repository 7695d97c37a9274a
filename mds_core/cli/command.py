"""The `mds` command: `mds [FILE]` opens the dashboard, and `mds analyze FILE` writes a map."""

import argparse
import atexit
import gc
import os
import shlex
import sys
from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

from mds_core.cli.launcher import launch
from mds_core.data.read_options import CHOICES, ReadOptions
from mds_core.errors import InputError, Question
from mds_core.settings import Settings
from mds_core.support.parallel import Progress, silent

OUTPUTS = (".csv", ".xlsx", ".html", ".mds", ".txt", ".py")


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else list(arguments)
    try:
        if arguments[:1] == ["analyze"]:
            _analyze(_analyze_parser().parse_args(arguments[1:]))
        else:
            given = _launch_parser().parse_args(arguments)
            launch(given.file, given.host, given.port, not given.no_browser, given.allow_host)
    except BrokenPipeError:
        # The reader, such as `head`, has had enough. Python would complain again when it flushes on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (InputError, OSError) as error:
        print(f"mds: {error}", file=sys.stderr)
        for answer in error.answers if isinstance(error, Question) else ():
            flags = shlex.join(f"{_flag(name)}={value}" for name, value in answer.to_set.items())
            print(f"  {flags}: {answer.text}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


def _launch_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "mds", description="Open the dashboard.", epilog="For a map without the dashboard, see `mds analyze --help`."
    )
    parser.add_argument("file", nargs="?", type=Path, help="a spreadsheet or .mds project to open")
    parser.add_argument("--port", type=int, help="default: 8501, or the next free one")
    parser.add_argument("--host", default="127.0.0.1", help="default: 127.0.0.1, this computer only")
    parser.add_argument("--allow-host", action="append", default=[], metavar="NAME", help="the name behind a proxy")
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    return parser


def _analyze_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("mds analyze", description="Map a file. Notes go to standard error.")
    parser.add_argument("file", help="a spreadsheet or .mds project; - for standard input")
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        action="append",
        help="coordinates (.csv), workbook (.xlsx), report (.html), project (.mds), methods paragraph (.txt) or "
        "reproducing script (.py); may be repeated; default: coordinates on standard output",
    )
    parser.add_argument("--color", metavar="COLUMN", help="colour the map by it, and test its groups")
    group = parser.add_argument_group("settings")
    for setting in fields(Settings):
        rule = setting.metadata
        values = {"choices": rule["options"]} if "options" in rule else {"type": rule["type"], "metavar": "N"}
        default = "suits the data" if setting.default is None else setting.default
        group.add_argument(_flag(setting.name), help=f"{rule['title']} (default: {default})", **values)
    group = parser.add_argument_group("reading", "Each overrides a guess.")
    for option in fields(ReadOptions):
        group.add_argument(_flag(option.name), **_READ_FLAGS[option.name])
    group = parser.add_argument_group("columns and objects", "The first four may be repeated.")
    group.add_argument("--variable", action="append", default=[], metavar="COLUMN", help="let it enter the distance")
    group.add_argument("--annotation", action="append", default=[], metavar="COLUMN", help="keep it only for colouring")
    group.add_argument("--ignore", action="append", default=[], metavar="COLUMN", help="leave it out altogether")
    group.add_argument("--exclude", action="append", default=[], metavar="LABEL", help="keep an object off the map")
    group.add_argument("--join", metavar="FILE", help="a file of annotations, joined by label")
    group.add_argument("--join-sheet", metavar="NAME", help="a sheet of annotations, in that file or in the main one")
    return parser


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def _header_or_number(text: str) -> str | int:
    return int(text) if text.isdecimal() else text


_READ_FLAGS: dict[str, dict[str, Any]] = {
    "sheet": {"metavar": "NAME"},
    "encoding": {"help": "such as utf-8 or cp1252"},
    "delimiter": {"type": lambda text: "\t" if text in ("tab", r"\t") else text, "help": "one character, or tab"},
    "decimal": {"choices": CHOICES["decimal"], "metavar": "MARK", "help": ". or ,"},
    "header_row": {"type": int, "metavar": "N", "help": "from 1; 0 for no header"},
    "label_column": {
        "type": _header_or_number,
        "help": "a header, or a number from 1; 0 numbers the rows",
    },
    "kind": {"choices": CHOICES["kind"]},
    "triangle": {"choices": CHOICES["triangle"], "help": "which half of an unsymmetric matrix to use"},
    "bad_cells": {
        "choices": CHOICES["bad_cells"],
        "help": "text among numbers: empty the cells, or make the column text",
    },
    "value_column": {
        "type": _header_or_number,
        "help": "the values of a pair list or long table: a header, or a number from 1",
    },
    "transpose": {"action": "store_true", "default": None, "help": "the objects are in the columns"},
}


def _analyze(given: argparse.Namespace) -> None:
    if unknown := [path for path in given.output or () if path.suffix.lower() not in OUTPUTS]:
        raise InputError(f"Cannot tell what to write to '{unknown[0]}'. End its name in one of {', '.join(OUTPUTS)}.")
    sources = [Path(name) for name in (given.file, given.join) if name and Path(name).exists()]
    if clashes := [path for path in given.output or () if path.exists() and any(map(path.samefile, sources))]:
        raise InputError(f"Writing to '{clashes[0]}' would overwrite the input. Choose another name.")

    # Imported late, so that `--help` and a mistyped flag answer at once.
    from mds_core.cli import batch

    # On exit, Python would search all the libraries' objects for garbage: a fifth of a small run.
    atexit.register(gc.freeze)

    def chosen(options: Any) -> dict[str, Any]:
        return {field.name: value for field in fields(options) if (value := getattr(given, field.name)) is not None}

    roles = {"variable": given.variable, "annotation": given.annotation, "ignored": given.ignore}
    request = batch.Request(
        source=sys.stdin.buffer.read() if given.file == "-" else Path(given.file),
        read_options=chosen(ReadOptions),
        roles={column: role for role, columns in roles.items() for column in columns},
        excluded=given.exclude,
        join=given.join,
        join_sheet=given.join_sheet,
        settings=chosen(Settings),
        color=given.color,
    )
    project = batch.run(request, _progress_line())
    if sys.stderr.isatty():
        print(_CLEAR_LINE, end="", file=sys.stderr)
    for line in batch.remarks(project.analysis):
        print(line, file=sys.stderr)
    for path in given.output or ():
        batch.write(project, path, request.source)
    if not given.output:
        sys.stdout.buffer.write(batch.coordinates(project))
        sys.stdout.buffer.flush()


_CLEAR_LINE = "\r\033[K"


def _progress_line() -> Progress:
    def show(share: float, doing: str) -> None:
        print(f"{_CLEAR_LINE}{doing} {share:.0%}", end="", file=sys.stderr, flush=True)

    return show if sys.stderr.isatty() else silent
