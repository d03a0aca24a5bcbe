# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""The arguments of weft annotate."""

import argparse
from locale import gettext as _

from .shared import add_files, add_import_options


def mapping(word: str) -> str:
    if "=" not in word:
        raise argparse.ArgumentTypeError(_("give OLD=NEW"))
    return word


def define(parser: argparse.ArgumentParser) -> None:
    add_files(parser, _("a recording; several are joined"))
    parser.add_argument("--function", metavar="NAME",
                        help=_("the function to show (default: the hottest)"))
    parser.add_argument("--asm", action="store_true",
                        help=_("show the instructions among the lines"))
    parser.add_argument("--json", action="store_true", help=_("print one JSON object"))
    parser.add_argument("--source-dir", metavar="DIR", action="append",
                        help=_("a folder with the sources; may be repeated"))
    parser.add_argument("--source-map", metavar="OLD=NEW", type=mapping, action="append",
                        help=_("look under NEW for sources that were under OLD; may be repeated"))
    add_import_options(parser, joins=True)
    parser.set_defaults(lines="true", addresses="true")
