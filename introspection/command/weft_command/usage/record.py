# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""The arguments of weft record."""

import argparse
import os
from locale import gettext as _

from .shared import DEFAULT_FILE, count, file_name

HIGHEST_FREQUENCY = 2 ** 31 - 1
CALL_GRAPH_SIZES = {"dwarf": range(8, 65529), "haskell": range(1, 8001)}


def ascii_name(word: str) -> str:
    return word.encode("ascii", "backslashreplace").decode()


def process_ids(word: str) -> list[int]:
    return [count(part) for part in word.split(",")]


def frequency(word: str) -> int:
    return HIGHEST_FREQUENCY if word == "max" else count(word)


def call_graph(word: str) -> tuple[str, int | None]:
    method, comma, size = word.partition(",")
    if method in ("fp", "dwarf", "haskell", "none") and not comma:
        return method, None
    if method not in CALL_GRAPH_SIZES or count(size) not in CALL_GRAPH_SIZES[method]:
        raise argparse.ArgumentTypeError(
            _("give fp, none, dwarf, dwarf,BYTES up to 65528, haskell, or haskell,FRAMES up to "
              "8000"))
    return method, count(size)


def buffer_size(word: str) -> int:
    unit = {"K": 1 << 10, "M": 1 << 20}.get(word[-1:].upper())
    size = count(word[:-1]) * unit if unit else count(word) * os.sysconf("SC_PAGESIZE")
    if size > 1 << 30:
        raise argparse.ArgumentTypeError(_("give at most 1024M"))
    return size


def define(parser: argparse.ArgumentParser) -> None:
    parser.usage = _("%(prog)s [OPTION…] [--] [COMMAND [ARGUMENT…]]")
    parser.add_argument("words", metavar="COMMAND", nargs=argparse.REMAINDER,
                        help=_("what to run; its exit ends the recording"))
    parser.add_argument("-o", "--output", metavar="OUT", type=file_name, default=DEFAULT_FILE,
                        help=_("the output (default: perf.data)"))
    target = parser.add_mutually_exclusive_group()
    target.add_argument("-p", "--pid", metavar="N,…", type=process_ids, action="extend",
                        help=_("record these running processes"))
    target.add_argument("-a", "--all-cpus", action="store_true", help=_("record the whole system"))
    parser.add_argument("-e", "--event", metavar="NAME", type=ascii_name, action="append",
                        help=_("an event or a tracepoint to sample; may be repeated (default: "
                               "cycles, or else cpu-clock)"))
    parser.add_argument("-F", "--freq", metavar="HZ", type=frequency,
                        help=_("samples for each second, or max (default: 4000)"))
    parser.add_argument("--call-graph", metavar="HOW", type=call_graph,
                        help=_("fp for frame pointers (the default), dwarf[,BYTES], "
                               "haskell[,FRAMES], or none"))
    parser.add_argument("-g", dest="call_graph", action="store_const", const=("fp", None),
                        help=_("the same as --call-graph fp"))
    parser.add_argument("-m", "--mmap-pages", metavar="SIZE", type=buffer_size,
                        help=_("each processor's buffer, in pages or as in 512K or 8M"))
    parser.add_argument("--switch-events", action="store_true",
                        help=_("record context switches, for the time off the processor"))
    parser.add_argument("--off-cpu", action="store_true",
                        help=_("record where threads wait and who wakes them; the defaults become "
                               "--call-graph dwarf and -F 1000"))
    parser.add_argument("--eventlog", action="store_true",
                        help=_("also ask a Haskell program for its eventlog"))
    parser.add_argument("--haskell", action="store_true",
                        help=_("record a Haskell program's call stacks and threads; the same as "
                               "--call-graph haskell --eventlog --switch-events"))
    parser.add_argument("-N", "--no-buildid-cache", action="store_true",
                        help=_("do not keep copies of the sampled binaries in ~/.debug"))
