# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""The arguments of weft report."""

import argparse
from locale import gettext as _

from .shared import add_files, add_import_options, count


def define(parser: argparse.ArgumentParser) -> None:
    add_files(parser, _("a perf recording or an eventlog; several are joined"))
    parser.add_argument("--json", action="store_true", help=_("print one JSON object"))
    parser.add_argument("--top", metavar="N", type=count,
                        help=_("list so many of each (default: what fits one screen; 20 in JSON)"))
    add_import_options(parser, joins=True)
