# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""The arguments of weft dump."""

import argparse
from locale import gettext as _

from .shared import DEFAULT_FILE, add_filters, file_name


def define(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", type=file_name, nargs="?", default=DEFAULT_FILE)
    parser.add_argument("--json", action="store_true", help=_("print one JSON object per line"))
    parser.add_argument("--order", choices=["time", "file"], default="time",
                        help=_("the order of the records (default: time)"))
    parser.add_argument("--follow", action="store_true",
                        help=_("wait for more while the file is being written"))
    add_filters(parser, by_kind=True)
