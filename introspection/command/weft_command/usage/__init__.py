# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""The command line. Each command has a module here, which is read before the library is."""

import argparse
import importlib
from locale import gettext as _

from .shared import protect_files


class Formatter(argparse.RawDescriptionHelpFormatter):
    """Has a fixed width. Asking for the terminal's imports several compression libraries."""

    def __init__(self, prog: str) -> None:
        super().__init__(prog, width=80)


def describe_examples(examples: list[str]) -> str:
    return "\n  weft ".join([_("examples:"), *examples])


def list_commands() -> dict[str, tuple[str, list[str]]]:
    """Each command's summary and examples. The man page is made from these too."""
    return {
        "record": (_("sample a command, processes or the whole system"),
                   ["record --eventlog -- ./prog", "record -p 1234 --call-graph dwarf sleep 10"]),
        "info": (_("say what a file is and how healthy"),
                 ["info perf.data", "info --json prog.eventlog"]),
        "dump": (_("print every record"),
                 ["dump prog.eventlog --kind gc-start,gc-end", "dump --json --time 1s..1.2s"]),
        "convert": (_("write each file in another format"),
                    ["convert perf.data -o flames.svg", "convert runs/ --to pprof -d profiles"]),
        "merge": (_("put several files on one timeline"),
                  ["merge perf.data prog.eventlog -o prog.syscap",
                   "merge perf.data prog.eventlog -o total.eventlog"]),
        "report": (_("say where the time went"),
                   ["report perf.data prog.eventlog", "report --comm prog --top 40",
                    "report --callers malloc", "report --lines"]),
        "annotate": (_("show a function's source and instructions with their costs"),
                     ["annotate --function parse", "annotate perf.data --asm"]),
        "diff": (_("say what got faster or slower"),
                 ["diff old.data new.data", "diff base/ new/ --fail-over 15% --markdown"]),
        "archive": (_("pack recordings with the symbols that they need"),
                    ["archive perf.data prog.eventlog -o run.tar.zst"]),
        "open": (_("show files in Sysprof"), ["open perf.data prog.eventlog"]),
    }


def make_parser(name: str) -> argparse.ArgumentParser:
    summary, examples = list_commands()[name]
    parser = argparse.ArgumentParser(
        prog=f"weft {name}", description=summary, epilog=describe_examples(examples),
        allow_abbrev=False, formatter_class=Formatter)
    parser.set_defaults(parser=parser, command=name)
    importlib.import_module(f".{name}", __package__).define(parser)
    return parser


def make_overview(version: str) -> argparse.ArgumentParser:
    """For a command line that does not begin with a command."""
    commands = list_commands()
    parser = argparse.ArgumentParser(
        prog="weft", allow_abbrev=False, formatter_class=Formatter,
        description=_("Reads Linux perf.data recordings and GHC eventlogs."),
        epilog=describe_examples([examples[0] for _s, examples in commands.values()]) + "\n\n"
        + _("With no FILE, perf.data is taken. A FILE or OUT of - is standard input or\n"
            "output. Exit status: 0 done, 1 failed, 2 wrong usage, 3 the input was damaged\n"
            "and the output holds what was readable, 4 a limit of weft diff was exceeded."))
    parser.add_argument("--version", action="version", version=f"weft {version}")
    subparsers = parser.add_subparsers(metavar="COMMAND")
    for name, (summary, _examples) in commands.items():
        subparsers.add_parser(name, help=summary)
    return parser


def parse(words: list[str], version: str) -> argparse.Namespace:
    if not words or words[0] not in list_commands():
        overview = make_overview(version)
        overview.parse_args(words[:1])
        overview.error(_("give a COMMAND; weft --help lists them"))
    parser = make_parser(words[0])
    if words[0] != "record":
        # Only this way may files follow options that follow files.
        return parser.parse_intermixed_args(protect_files(words[1:]))
    arguments = parser.parse_args(words[1:])
    del arguments.words[:arguments.words[:1] == ["--"]]
    return arguments
