# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""The arguments of weft open."""

import argparse
from locale import gettext as _

from .shared import add_files, add_import_options


def define(parser: argparse.ArgumentParser) -> None:
    add_files(parser, _("a perf recording or an eventlog; several are joined"))
    add_import_options(parser, joins=True)
