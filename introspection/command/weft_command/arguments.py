# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""The command line."""

import argparse
import os
from locale import gettext as _

DEFAULT_FILE = "perf.data"


class Formatter(argparse.RawDescriptionHelpFormatter):
    """Has a fixed width. Asking for the terminal's imports several compression libraries."""

    def __init__(self, prog: str) -> None:
        super().__init__(prog, width=80)


def file_name(word: str) -> str:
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


def add_import_options(parser: argparse.ArgumentParser, joins: bool) -> None:
    if joins:
        parser.add_argument("--clock-offset", metavar="TIME", action="append",
                            help=_("perf's time at an eventlog's time 0, as in 5130.561s; once for "
                                   "each eventlog"))
    add_filters(parser)
    names = parser.add_argument_group(_("function names"))
    names.add_argument("--inline", action="store_const", const="true",
                       help=_("also find files, lines and inlined functions"))
    names.add_argument("--sysroot", metavar="DIR", help=_("the recorded machine's root folder"))
    names.add_argument("--debug-dir", metavar="DIR", action="append",
                       help=_("a folder of binaries and debug files; may be repeated"))
    names.add_argument("--kallsyms", metavar="FILE",
                       help=_("a copy of the recorded kernel's /proc/kallsyms"))


def add_output_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--to", metavar="FORMAT",
                        help=_("syscap, folded, flamegraph, heap, pprof, trace, eventlog, perf, or "
                               "a plugin's format; without it, OUT's extension decides, or else "
                               "syscap"))
    parser.add_argument("--weight", choices=["period", "samples"],
                        help=_("what a stack's weight adds up (default: period)"))
    parser.add_argument("--green-threads", action="store_const", const="true",
                        help=_("give each Haskell thread a track of its own"))


def define_info(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", type=file_name, nargs="?", default=DEFAULT_FILE)
    parser.add_argument("--json", action="store_true", help=_("print one JSON object"))


def define_dump(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", type=file_name, nargs="?", default=DEFAULT_FILE)
    parser.add_argument("--json", action="store_true", help=_("print one JSON object per line"))
    parser.add_argument("--order", choices=["time", "file"], default="time",
                        help=_("the order of the records (default: time)"))
    parser.add_argument("--follow", action="store_true",
                        help=_("wait for more while the file is being written"))
    add_filters(parser, by_kind=True)


def add_files(parser: argparse.ArgumentParser, summary: str) -> None:
    parser.add_argument("files", metavar="FILE", type=file_name, nargs="*", default=[DEFAULT_FILE],
                        help=summary)


def define_convert(parser: argparse.ArgumentParser) -> None:
    add_files(parser, _("a recording, or a folder to search for them"))
    target = parser.add_mutually_exclusive_group()
    target.add_argument("-o", "--output", metavar="OUT", type=file_name,
                        help=_("the output, for one FILE"))
    target.add_argument("-d", "--directory", metavar="DIR",
                        help=_("the outputs' folder (default: the present one)"))
    parser.add_argument("-j", "--jobs", metavar="N", type=count,
                        help=_("convert so many files at once (default: the cores)"))
    parser.add_argument("--list-formats", action="store_true",
                        help=_("print each format's name, extension and title"))
    add_output_options(parser)
    add_import_options(parser, joins=False)


def define_merge(parser: argparse.ArgumentParser) -> None:
    add_files(parser, _("a perf recording or an eventlog"))
    parser.add_argument("-o", "--output", metavar="OUT", type=file_name, required=True,
                        help=_("the output"))
    add_output_options(parser)
    add_import_options(parser, joins=True)


def define_report(parser: argparse.ArgumentParser) -> None:
    add_files(parser, _("a perf recording or an eventlog; several are joined"))
    parser.add_argument("--json", action="store_true", help=_("print one JSON object"))
    parser.add_argument("--top", metavar="N", type=count,
                        help=_("list so many of each (default: what fits one screen; 20 in JSON)"))
    add_import_options(parser, joins=True)


def define_open(parser: argparse.ArgumentParser) -> None:
    add_files(parser, _("a perf recording or an eventlog; several are joined"))
    add_import_options(parser, joins=True)


def ascii_name(word: str) -> str:
    return word.encode("ascii", "backslashreplace").decode()


def process_ids(word: str) -> list[int]:
    return [count(part) for part in word.split(",")]


def call_graph(word: str) -> tuple[str, int | None]:
    method, comma, size = word.partition(",")
    if method in ("fp", "dwarf", "none") and not comma:
        return method, None
    if method != "dwarf" or not 8 <= count(size) <= 65528:
        raise argparse.ArgumentTypeError(_("give fp, none, dwarf, or dwarf,BYTES up to 65528"))
    return method, count(size)


def buffer_size(word: str) -> int:
    unit = {"K": 1 << 10, "M": 1 << 20}.get(word[-1:].upper())
    size = count(word[:-1]) * unit if unit else count(word) * os.sysconf("SC_PAGESIZE")
    if size > 1 << 30:
        raise argparse.ArgumentTypeError(_("give at most 1024M"))
    return size


def define_record(parser: argparse.ArgumentParser) -> None:
    parser.usage = _("%(prog)s [OPTION…] [--] [COMMAND [ARGUMENT…]]")
    parser.add_argument("words", metavar="COMMAND", nargs=argparse.REMAINDER,
                        help=_("what to run; its exit ends the recording"))
    parser.add_argument("-o", "--output", metavar="OUT", type=file_name, default=DEFAULT_FILE,
                        help=_("the output (default: perf.data)"))
    target = parser.add_mutually_exclusive_group()
    target.add_argument("-p", "--pid", metavar="N,…", type=process_ids, action="extend",
                        help=_("record these running processes"))
    target.add_argument("-a", "--all-cpus", action="store_true", help=_("record the whole system"))
    parser.add_argument("-e", "--event", metavar="NAME", type=ascii_name,
                        help=_("what to sample (default: cycles, or else cpu-clock)"))
    parser.add_argument("-F", "--freq", metavar="HZ", type=count,
                        help=_("samples for each second (default: 4000)"))
    parser.add_argument("--call-graph", metavar="HOW", type=call_graph, default=("fp", None),
                        help=_("fp for frame pointers (the default), dwarf[,BYTES], or none"))
    parser.add_argument("-g", dest="call_graph", action="store_const", const=("fp", None),
                        help=_("the same as --call-graph fp"))
    parser.add_argument("-m", "--mmap-pages", metavar="SIZE", type=buffer_size,
                        help=_("each processor's buffer, in pages or as in 512K or 8M"))
    parser.add_argument("--switch-events", action="store_true",
                        help=_("record context switches, for the time off the processor"))
    parser.add_argument("--eventlog", action="store_true",
                        help=_("also ask a Haskell program for its eventlog"))


def describe_examples(examples: list[str]) -> str:
    return "\n  weft ".join([_("examples:"), *examples])


def parse(words: list[str], version: str) -> argparse.Namespace:
    commands = {
        "record": (define_record, _("sample a command, processes or the whole system"),
                   ["record --eventlog -- ./prog", "record -p 1234 --call-graph dwarf sleep 10"]),
        "info": (define_info, _("say what a file is and how healthy"),
                 ["info perf.data", "info --json prog.eventlog"]),
        "dump": (define_dump, _("print every record"),
                 ["dump prog.eventlog --kind gc-start,gc-end", "dump --json --time 1s..1.2s"]),
        "convert": (define_convert, _("write each file in another format"),
                    ["convert perf.data -o flames.svg", "convert runs/ --to pprof -d profiles"]),
        "merge": (define_merge, _("put several files on one timeline"),
                  ["merge perf.data prog.eventlog -o prog.syscap",
                   "merge perf.data prog.eventlog -o total.eventlog"]),
        "report": (define_report, _("say where the time went"),
                   ["report perf.data prog.eventlog", "report --comm prog --top 40"]),
        "open": (define_open, _("show files in Sysprof"), ["open perf.data prog.eventlog"]),
    }
    parser = argparse.ArgumentParser(
        prog="weft", allow_abbrev=False, formatter_class=Formatter,
        description=_("Reads Linux perf.data recordings and GHC eventlogs."),
        epilog=describe_examples([examples[0] for _d, _s, examples in commands.values()]) + "\n\n"
        + _("With no FILE, perf.data is taken. A FILE or OUT of - is standard input or\n"
            "output. Exit status: 0 done, 1 failed, 2 wrong usage, 3 the input was damaged\n"
            "and the output holds what was readable."))
    parser.add_argument("--version", action="version", version=f"weft {version}")
    subparsers = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, (define, summary, examples) in commands.items():
        subparser = subparsers.add_parser(
            name, help=summary, description=summary, epilog=describe_examples(examples),
            allow_abbrev=False, formatter_class=Formatter)
        subparser.set_defaults(parser=subparser, command=name)
        if words[:1] == [name]:
            define(subparser)
            if name == "record":
                arguments = subparser.parse_args(words[1:])
                del arguments.words[:arguments.words[:1] == ["--"]]
                return arguments
            # Only this way may files follow options that follow files.
            return subparser.parse_intermixed_args(words[1:])
    return parser.parse_args(words)
