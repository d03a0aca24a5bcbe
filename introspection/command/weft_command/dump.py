# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""weft dump"""

import argparse
import os

from gi.repository import GLib, Weft

from .jobs import make_filter
from .runner import DONE, Runner, report_error, say_notice, standard_output

# What makes the dump itself incomplete, or out of order. weft info has the other notices.
SAID_NOTICES = ("damage", "late-records")


def dump(runner: Runner, arguments: argparse.Namespace) -> int:
    chosen = make_filter(arguments)
    reader = runner.open_reader(arguments.file, arguments.follow)
    reader.set_filter(chosen)
    reader.set_order(Weft.Order.FILE if arguments.order == "file" else Weft.Order.TIME)
    flags = Weft.DumpFlags.JSON if arguments.json else Weft.DumpFlags.NONE
    if os.isatty(1):
        flags |= Weft.DumpFlags.ESCAPE
    said = ""
    try:
        reader.dump_finish(runner.wait(reader.dump_async, standard_output(), flags))
        return DONE
    except GLib.Error as error:
        said = error.message
        return report_error(error)
    finally:  # also after Ctrl-C, which is how --follow often ends
        for notice in reader.dup_notices():
            if notice.get_code() in SAID_NOTICES and not said.endswith(notice.get_message()):
                say_notice(notice, f"{reader.get_input().get_name()}: ")
