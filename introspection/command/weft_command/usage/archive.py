# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""The arguments of weft archive."""

import argparse
from locale import gettext as _

from .shared import add_files, add_jobs, add_symbol_places, file_name


def define(parser: argparse.ArgumentParser) -> None:
    add_files(parser, _("a perf recording or an eventlog"))
    parser.add_argument("-o", "--output", metavar="OUT", type=file_name, required=True,
                        help=_("the archive: .tar.zst (the default), .tar.gz, .tar.xz, .tar.bz2, "
                               ".tar or .zip"))
    add_jobs(parser)
    add_symbol_places(parser.add_argument_group(_("function names")))
    parser.set_defaults(time=None)
