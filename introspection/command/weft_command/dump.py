# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""weft dump"""

import argparse
import os

from gi.repository import GLib, Weft

from .jobs import make_filter
from .runner import (DONE, FAILED, Runner, open_recordings, report_error, say_notice,
                     standard_output)

# What makes the dump itself incomplete, or out of order. weft info has the other notices.
SAID_NOTICES = ("damage", "late-records")


def dump_reader(runner: Runner, arguments: argparse.Namespace, reader: Weft.Reader) -> int:
    reader.set_filter(make_filter(arguments))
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


def dump(runner: Runner, arguments: argparse.Namespace) -> int:
    make_filter(arguments)  # wrong usage is said before any input is waited for
    sources, status = open_recordings(arguments.file, arguments.follow)
    statuses = [dump_reader(runner, arguments, runner.open_reader(source)) for source in sources]
    return FAILED if FAILED in statuses else max(status, *statuses)
