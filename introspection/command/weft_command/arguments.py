# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""The command line."""

import argparse
from locale import gettext as _


class Formatter(argparse.HelpFormatter):
    """Has a fixed width. Asking for the terminal's imports several compression libraries."""

    def __init__(self, prog: str) -> None:
        super().__init__(prog, width=80)


def file_name(word: str) -> str:
    if not word:
        raise argparse.ArgumentTypeError(_("a file's name cannot be empty"))
    return word


def add_output_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--to", metavar="FORMAT",
                        help=_("syscap, folded, eventlog, or a plugin's format; without it, "
                               "OUT's extension decides, or else syscap"))
    parser.add_argument("--event", metavar="NAME", help=_("the perf event to show"))
    parser.add_argument("--weight", choices=["period", "samples"],
                        help=_("what a stack's weight adds up (default: period)"))
    parser.add_argument("--clock-offset", action="append")
    parser.add_argument("--green-threads", action="store_const", const="true")
    names = parser.add_argument_group(_("function names"))
    names.add_argument("--inline", action="store_const", const="true",
                       help=_("also find files, lines and inlined functions"))
    names.add_argument("--sysroot", metavar="DIR", help=_("the recorded machine's root folder"))
    names.add_argument("--debug-dir", metavar="DIR", action="append",
                       help=_("a folder of binaries and debug files; may be repeated"))
    names.add_argument("--kallsyms", metavar="FILE",
                       help=_("a copy of the recorded kernel's /proc/kallsyms"))


def parse(words: list[str], version: str) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="weft", allow_abbrev=False, formatter_class=Formatter,
        description=_("Reads Linux perf.data recordings and GHC eventlogs."),
        epilog=_("A FILE or OUT of - is standard input or output. Exit status: 0 done, 1 failed, "
                 "2 wrong usage, 3 the input was damaged and the output holds what was readable."))
    parser.add_argument("--version", action="version", version=f"weft {version}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)

    def add_command(name: str, summary: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=summary, description=summary, allow_abbrev=False,
                                   formatter_class=Formatter)

    info = add_command("info", _("say what a file is and how healthy"))
    info.add_argument("file", metavar="FILE", type=file_name)
    info.add_argument("--json", action="store_true", help=_("print one JSON object"))

    dump = add_command("dump", _("print every record"))
    dump.add_argument("file", metavar="FILE", type=file_name)
    dump.add_argument("--json", action="store_true", help=_("print one JSON object per line"))
    dump.add_argument("--order", choices=["time", "file"], default="time",
                      help=_("the order of the records (default: time)"))
    dump.add_argument("--follow", action="store_true",
                      help=_("wait for more while the file is being written"))

    convert = add_command("convert", _("write each file in another format"))
    convert.add_argument("files", metavar="FILE", type=file_name, nargs="+")
    target = convert.add_mutually_exclusive_group()
    target.add_argument("-o", "--output", metavar="OUT", type=file_name,
                        help=_("the output, for one FILE"))
    target.add_argument("-d", "--directory", metavar="DIR",
                        help=_("the outputs' folder (default: the present one)"))
    add_output_options(convert)

    merge = add_command("merge", _("put several eventlogs on one timeline"))
    merge.add_argument("files", metavar="FILE", type=file_name, nargs="+")
    merge.add_argument("-o", "--output", metavar="OUT", type=file_name,
                       required=True, help=_("the output"))
    add_output_options(merge)

    arguments = parser.parse_args(words)
    arguments.parser = commands.choices[arguments.command]
    return arguments
