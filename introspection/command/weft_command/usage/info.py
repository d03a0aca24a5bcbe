# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""The arguments of weft info."""

import argparse
from locale import gettext as _

from .shared import DEFAULT_FILE, file_name


def define(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", type=file_name, nargs="?", default=DEFAULT_FILE)
    parser.add_argument("--json", action="store_true", help=_("print one JSON object"))
