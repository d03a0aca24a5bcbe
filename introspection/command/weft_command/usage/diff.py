# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""The arguments of weft diff."""

import argparse
import re
from locale import gettext as _

from .shared import add_import_options, count, file_name

# What --fail-over can be aimed at: a word, and the figure's name in the library.
FIGURES = {"total": "TOTAL", "elapsed": "ELAPSED", "allocation": "ALLOCATED",
           "peak-live": "PEAK_LIVE", "gc-time": "GC_TIME", "longest-pause": "GC_LONGEST"}
NAMED_FIGURES = {"function": "FUNCTION_TOTAL", "self": "FUNCTION_SELF",
                 "label": "GREEN_THREAD_RUNNING", "waiting": "THREAD_WAITING", "band": "HEAP_BAND",
                 "median": "SPAN_MEDIAN", "p99": "SPAN_P99"}


class Gate:
    """A limit on the growth of one figure, as in function:parse=15%."""

    def __init__(self, word: str) -> None:
        aim, _equals, limit = word.rpartition("=")
        kind, colon, name = (aim or "total").partition(":")
        figures = NAMED_FIGURES if colon else FIGURES
        if not re.fullmatch(r"[0-9]{1,6}(\.[0-9]+)?%", limit):
            raise argparse.ArgumentTypeError(_("give a percentage, as in 15%"))
        if kind not in figures:
            raise argparse.ArgumentTypeError(_("before the =, give one of {figures}").format(
                figures=", ".join([*FIGURES, *(f"{word}:NAME" for word in NAMED_FIGURES)])))
        self.aim = aim or "total"
        self.figure = figures[kind]
        self.name = name if colon else None
        self.growth = float(limit[:-1]) / 100

    def aims_at(self, name: str) -> bool:
        """A Haskell thread may be given by its label, and a function without what tells it from
        its namesakes."""
        if self.figure == NAMED_FIGURES["label"]:
            return name in (self.name, f"thread {self.name}")
        return self.name in (None, name) or name.startswith((f"{self.name}(", f"{self.name} ("))

    def do_without_samples(self) -> None:
        """The total of runs that are only eventlogs is the time that they took."""
        if self.aim == "total":
            self.aim, self.figure = "elapsed", FIGURES["elapsed"]


def svg_name(word: str) -> str:
    if word != "-" and not word.lower().endswith(".svg"):
        raise argparse.ArgumentTypeError(_("give a name that ends in .svg"))
    return word


def define(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("before", metavar="BEFORE", type=file_name,
                        help=_("a recording, a stored profile, or a folder of repeated runs"))
    parser.add_argument("after", metavar="AFTER", type=file_name,
                        help=_("the same, after the change"))
    forms = parser.add_mutually_exclusive_group()
    forms.add_argument("--json", action="store_true", help=_("print one JSON object"))
    forms.add_argument("--markdown", action="store_true",
                       help=_("print a short table for a pull request"))
    parser.add_argument("-o", "--output", metavar="OUT.svg", type=svg_name,
                        help=_("also draw a differential flame graph"))
    parser.add_argument("--top", metavar="N", type=count,
                        help=_("list so many of each (default: 10; 100 in JSON)"))
    parser.add_argument("--fail-over", metavar="LIMIT", type=Gate, action="append", default=[],
                        help=_("exit with 4 if the total grew by more than this percentage, beyond "
                               "noise; to aim at one figure, put function:NAME=, allocation=, "
                               "peak-live= or p99:SPAN= before it; may be repeated"))
    add_import_options(parser, joins=False)
