"""The flags of `mds` and `mds analyze`. Those of the settings and the reading follow from their records."""

import argparse
import os
import re
import shlex
from collections.abc import Mapping
from dataclasses import Field, fields
from pathlib import Path
from types import NoneType
from typing import Any, Literal, get_args, get_origin

from mds_core.data.read_options import ReadOptions
from mds_core.data.shape import How, Part
from mds_core.settings import Settings
from mds_core.view import MAX_CLUSTERS, PICTURE_BACKGROUNDS, PICTURE_SIZES

_READING_HELP = {
    "decimal": "the decimal mark",
    "label_column": "a header, or a number from 1; 0 numbers the rows",
    "label_also": "a further column that names a long table's objects, such as the year; may be repeated",
    "delimiter": "one character, or tab",
    "kind": "what the file holds",
    "triangle": "which half of an unsymmetric matrix to use",
    "transpose": "whether the objects are in the columns",
    "bad_cells": "text among numbers: empty the cells, make the column text, or take '<2' as 1 and empty the rest",
    "value_column": "the values of a pair list or long table: a header, or a number from 1",
    "variable_column": "the column of a long table that names the variables; with the label and value columns",
    "blanks": "what a blank cell among numbers means",
    "na_values": 'a code for "no answer", such as 99, or COLUMN=CODE; may be repeated',
    "negatives": "what becomes of a dissimilarity below zero",
    "diagonal": "whether a triangle has each object's value with itself",
    "keep": "read a part that looks like no data, or leave codes, lists, dittos or text as they are; may be repeated",
}
"""For the options that their rule does not explain."""


def launch_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "mds", description="Open the dashboard.", epilog="For a map without the dashboard, see `mds analyze --help`."
    )
    add = parser.add_argument
    add("file", nargs="?", type=Path, help="a spreadsheet or .mds project to open")
    add("--port", type=int, help="default: 8501, or the next free one")
    add("--host", default="127.0.0.1", help="default: 127.0.0.1, this computer only")
    add("--allow-host", action="append", default=[], metavar="NAME", help="a name by which a proxy's visitors come")
    add("--no-browser", action="store_true", help="do not open a browser")
    add("--version", action="store_true", help="print the version")
    return parser


def analyze_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("mds analyze", description="Map a file. Notes go to standard error.")
    parser.add_argument("file", help="a spreadsheet or .mds project; - for standard input")
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        action="append",
        default=[],
        help="coordinates (.csv), picture (.png, .svg, .pdf), workbook (.xlsx), report (.html), project (.mds), "
        "methods paragraph (.txt) or script (.py); may be repeated; default: coordinates on standard output",
    )
    parser.add_argument("--table", action="store_true", help="as CSV, write your rows with the axes and the segment")
    parser.add_argument("--like", type=Path, metavar="PROJECT", help="make the choices of this .mds project again")
    _add_view(parser.add_argument_group("display"))
    group = parser.add_argument_group("settings")
    for setting in fields(Settings):
        rule = setting.metadata
        values = {"choices": rule["options"]} if "options" in rule else {"type": rule["type"], "metavar": "N"}
        default = "suits the data" if setting.default is None else setting.default
        group.add_argument(flag(setting.name), help=f"{rule['title']} (default: {default})", **values)
    group = parser.add_argument_group("reading", "Each overrides a guess.")
    for option in fields(ReadOptions):
        wanted = option.metadata.get("wanted", "").removeprefix("It must be ").removesuffix(".")
        group.add_argument(flag(option.name), help=_READING_HELP.get(option.name, wanted), **_values(option))
    _add_dots(parser.add_argument_group("what a dot stands for"))
    _add_columns(parser.add_argument_group("columns and objects", "All but the last two may be repeated."))
    return parser


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def as_typed(options: Mapping[str, Any]) -> str:
    """The flags that give these values, to paste into a shell."""
    words = []
    for name, value in options.items():
        if isinstance(value, bool):
            words.append(flag(name if value else f"no_{name}"))
        else:
            values = value if isinstance(value, tuple | list) else [value]
            words += [f"{flag(name)}={_quoted('tab' if each == chr(9) else str(each))}" for each in values]
    return " ".join(words)


def _quoted(text: str) -> str:
    """Double quotes are the only ones that cmd.exe knows, and serve in the other shells unless these expand in them."""
    if re.fullmatch(r"[\w-]+", text):
        return text
    if os.name != "nt" and re.search(r'[$`\\!"]', text):
        return shlex.quote(text)
    return '"' + re.sub(r'(\\+)(?="|$)', r"\1\1", text).replace('"', '""') + '"'


def _add_view(group: Any) -> None:
    group.add_argument("--color", metavar="COLUMN", help="colour the map by it, and test its groups")
    group.add_argument(
        "--segments",
        choices=["auto", *map(str, range(2, MAX_CLUSTERS + 1))],
        metavar="N",
        help=f"divide the objects into 2 to {MAX_CLUSTERS} segments; auto takes the suggested number",
    )
    group.add_argument(
        "--stability",
        action="store_true",
        help="resample the respondents: draw 95%% regions, and say which dots differ",
    )
    group.add_argument("--title", metavar="TEXT", help="of the map")
    group.add_argument("--size", dest="picture_size", choices=PICTURE_SIZES, help="of a picture (default: slide)")
    group.add_argument("--background", choices=PICTURE_BACKGROUNDS, help="of a picture (default: white)")


def _add_dots(group: Any) -> None:
    add = group.add_mutually_exclusive_group().add_argument
    add("--one-per", metavar="COLUMN", help="each value of this column, pooling its rows")
    add("--one-per-header", choices=get_args(Part), help="each name in this part of headers such as fresh_Zest")
    add("--one-per-column", action="store_true", help="each numeric variable, by correlation")
    add("--one-per-respondent", action="store_true", help="each respondent behind a matrix or a sort")
    group.add_argument("--rater", metavar="COLUMN", help="whose answers a row holds (default: found if evident)")
    group.add_argument("--how", choices=get_args(How), help="default: counts are summed, and the rest averaged")


def _add_columns(group: Any) -> None:
    def repeated(name: str, metavar: Any, help: str, **more: Any) -> None:
        group.add_argument(name, action="append", default=[], metavar=metavar, help=help, **more)

    repeated("--where", "COLUMN=VALUE", "keep the rows with this value; or COLUMN=LOW..HIGH, or COLUMN!=VALUE")
    repeated("--variable", "COLUMN", "let it enter the distance")
    repeated("--annotation", "COLUMN", "keep it only for colouring")
    repeated("--ignore", "COLUMN", "leave it out altogether")
    repeated("--weight", "COLUMN=N", "count a variable N times")
    repeated("--reverse", "COLUMN", "turn its scale or ranking round")
    repeated("--category", "COLUMN", "take its numbers as names")
    repeated("--score", ("COLUMN", "ANSWER", "N"), "give an answer in words a number, or 'gap'", nargs=3)
    repeated("--exclude", "LABEL", "keep an object off the map")
    group.add_argument("--without-empty-rows", action="store_true", help="exclude rows in which nothing was counted")
    group.add_argument("--label-parts", action="store_true", help="make columns of the parts of labels like plot3_2021")
    group.add_argument("--join", metavar="FILE", help="a file of annotations, joined by label")
    group.add_argument("--join-sheet", metavar="NAME", help="a sheet of annotations, in that file or in the main one")


def _values(option: Field[Any]) -> dict[str, Any]:
    """How argparse takes a reading option, from its type."""
    types = [each for each in get_args(option.type) if each is not NoneType]
    if get_origin(option.type) is tuple:
        metavar = "CODE" if option.name == "na_values" else "COLUMN"
        return {"action": "append", **({"choices": parts} if (parts := get_args(types[0])) else {"metavar": metavar})}
    if get_origin(types[0]) is Literal:
        return {"choices": get_args(types[0])}
    if types == [bool]:
        return {"action": argparse.BooleanOptionalAction}
    if types == [int]:
        return {"type": int, "metavar": "N"}
    if int in types:
        return {"type": lambda text: int(text) if text.isdecimal() else text, "metavar": "COLUMN"}
    if option.name == "delimiter":
        return {"type": lambda text: "\t" if text in ("tab", r"\t") else text, "metavar": "CHARACTER"}
    return {"metavar": "NAME"}
