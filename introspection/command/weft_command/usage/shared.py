# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""Arguments that several commands take."""

import argparse
from locale import gettext as _

DEFAULT_FILE = "perf.data"
FILE_MARK = "\0"  # no real argument can hold it


def protect_files(words: list[str]) -> list[str]:
    """Marks what follows "--" as files, since parse_intermixed_args forgets that it saw one."""
    end = words.index("--") if "--" in words else len(words)
    return words[:end] + [FILE_MARK + word if word.startswith("-") else word
                          for word in words[end + 1:]]


def file_name(word: str) -> str:
    word = word.removeprefix(FILE_MARK)
    if not word:
        raise argparse.ArgumentTypeError(_("a file's name cannot be empty"))
    return word


def numbers(word: str) -> list[int]:
    parts = word.split(",")
    if not all(part.isascii() and part.isdigit() and len(part) <= 10 and int(part) < 2 ** 31
               for part in parts):
        raise argparse.ArgumentTypeError(_("give numbers, with commas between them"))
    return list(map(int, parts))


def count(word: str) -> int:
    values = numbers(word)
    if len(values) != 1 or values[0] == 0:
        raise argparse.ArgumentTypeError(_("give a number above 0"))
    return values[0]


def add_files(parser: argparse.ArgumentParser, summary: str) -> None:
    parser.add_argument("files", metavar="FILE", type=file_name, nargs="*", default=[DEFAULT_FILE],
                        help=summary)


def add_filters(parser: argparse.ArgumentParser, by_kind: bool = False) -> None:
    group = parser.add_argument_group(_("filters (all but --time may be repeated)"))
    for flag, summary in [("--pid", _("only these processes")),
                          ("--tid", _("only these kernel threads")),
                          ("--cap", _("only these capabilities"))]:
        group.add_argument(flag, metavar="N,…", type=numbers, action="extend", help=summary)
    group.add_argument("--comm", metavar="NAME", action="append",
                       help=_("only the processes and threads of this name"))
    group.add_argument("--event", metavar="NAME", action="append", help=_("only this event"))
    group.add_argument("--time", metavar="START..END", action="append",
                       help=_("only this time from the start, as in 1.5s..2s or 200ms.."))
    if by_kind:
        group.add_argument("--kind", metavar="KIND,…", type=lambda word: word.split(","),
                           action="extend", help=_("only these kinds of record"))
    else:
        group.add_argument("--label", metavar="NAME", action="append",
                           help=_("only the Haskell threads with this label or number"))
        group.add_argument("--span", metavar="NAME", action="append",
                           help=_("only the samples between the messages START NAME and STOP NAME"))
        group.add_argument("--slower-than", metavar="TIME",
                           help=_("with --span, only the spans that last at least a time such as "
                                  "50ms, or a percentile such as p99"))


def add_symbol_places(names: argparse._ArgumentGroup) -> None:
    names.add_argument("--sysroot", metavar="DIR", help=_("the recorded machine's root folder"))
    names.add_argument("--debug-dir", metavar="DIR", action="append",
                       help=_("a folder of binaries and debug files; may be repeated"))
    names.add_argument("--kallsyms", metavar="FILE",
                       help=_("a copy of the recorded kernel's /proc/kallsyms"))


def add_jobs(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-j", "--jobs", metavar="N", type=count,
                        help=_("work on so many cores (default: all that may be used)"))


def add_import_options(parser: argparse.ArgumentParser, joins: bool) -> None:
    add_jobs(parser)
    if joins:
        parser.add_argument("--clock-offset", metavar="TIME", action="append",
                            help=_("perf's time at an eventlog's time 0, as in 5130.561s; once for "
                                   "each eventlog"))
    add_filters(parser)
    names = parser.add_argument_group(_("function names"))
    names.add_argument("--inline", action="store_const", const="true",
                       help=_("also find files, lines and inlined functions"))
    names.add_argument("--bookkeeping-frames", action="store_const", const="true",
                       help=_("show the update, apply and catch frames in Haskell stacks"))
    add_symbol_places(names)


def add_output_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--to", metavar="FORMAT",
                        help=_("syscap, folded, flamegraph, heap, pprof, firefox, trace, eventlog, "
                               "perf, archive, or a plugin's format; without it, OUT's extension "
                               "decides, or else syscap"))
    parser.add_argument("--weight", choices=["period", "samples"],
                        help=_("what a stack's weight adds up (default: period)"))
    parser.add_argument("--green-threads", action="store_const", const="true",
                        help=_("give each Haskell thread a track of its own"))
