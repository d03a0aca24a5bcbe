# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""The arguments of weft convert."""

import argparse
from locale import gettext as _

from .shared import add_files, add_import_options, add_output_options, file_name


def define(parser: argparse.ArgumentParser) -> None:
    add_files(parser, _("a recording, or a folder to search for them"))
    target = parser.add_mutually_exclusive_group()
    target.add_argument("-o", "--output", metavar="OUT", type=file_name,
                        help=_("the output, for one FILE"))
    target.add_argument("-d", "--directory", metavar="DIR",
                        help=_("the outputs' folder (default: the present one)"))
    parser.add_argument("--mirror", action="store_true",
                        help=_("arrange the outputs in folders, as the inputs are"))
    parser.add_argument("--list-formats", action="store_true",
                        help=_("print each format's name, extension and title"))
    add_output_options(parser)
    add_import_options(parser, joins=False)
