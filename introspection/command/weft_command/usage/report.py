# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""The arguments of weft report."""

import argparse
from locale import gettext as _

from .shared import add_files, add_import_options, count


def percentage(word: str) -> float:
    try:
        number = float(word.removesuffix("%"))
    except ValueError:
        number = -1
    if not 0 <= number <= 100:
        raise argparse.ArgumentTypeError(_("give a percentage from 0 to 100"))
    return number / 100


def define(parser: argparse.ArgumentParser) -> None:
    add_files(parser, _("a perf recording or an eventlog; several are joined"))
    parser.add_argument("--json", action="store_true", help=_("print one JSON object"))
    parser.add_argument("--top", metavar="N", type=count,
                        help=_("list so many of each (default: what fits one screen; 20 in JSON)"))
    questions = parser.add_argument_group(_("other questions"))
    questions.add_argument("--callers", metavar="NAME", help=_("what calls this function"))
    questions.add_argument("--callees", metavar="NAME", help=_("what this function calls"))
    questions.add_argument("--tree", action="store_true",
                           help=_("the call tree, or that of the callers or the callees"))
    questions.add_argument("--inverted", action="store_true",
                           help=_("the tree from the hot functions up to their callers"))
    questions.add_argument("--cut", metavar="PERCENT", type=percentage, default=0.02,
                           help=_("leave smaller branches out of a tree (default: 2%%)"))
    questions.add_argument("--by", choices=["library", "package", "module", "file"],
                           help=_("add functions up by what holds them"))
    questions.add_argument("--lines", action="store_const", const="true",
                           help=_("the hottest source lines"))
    add_import_options(parser, joins=True)
