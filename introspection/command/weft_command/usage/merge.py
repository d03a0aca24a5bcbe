# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""The arguments of weft merge."""

import argparse
from locale import gettext as _

from .shared import add_files, add_import_options, add_output_options, file_name


def define(parser: argparse.ArgumentParser) -> None:
    add_files(parser, _("a perf recording or an eventlog"))
    parser.add_argument("-o", "--output", metavar="OUT", type=file_name, required=True,
                        help=_("the output"))
    add_output_options(parser)
    add_import_options(parser, joins=True)
