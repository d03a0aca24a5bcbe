# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""weft dump"""

import argparse
import os

from gi.repository import GLib, Weft

from .jobs import make_filter
from .runner import DONE, Runner, report_error, say, standard_output


def dump(runner: Runner, arguments: argparse.Namespace) -> int:
    chosen = make_filter(arguments)
    reader = runner.open_reader(arguments.file, arguments.follow)
    reader.set_filter(chosen)
    reader.set_order(Weft.Order.FILE if arguments.order == "file" else Weft.Order.TIME)
    flags = Weft.DumpFlags.JSON if arguments.json else Weft.DumpFlags.NONE
    if os.isatty(1):
        flags |= Weft.DumpFlags.ESCAPE
    try:
        reader.dump_finish(runner.wait(reader.dump_async, standard_output(), flags))
    except GLib.Error as error:
        status = report_error(error)
        for notice in reader.dup_notices():
            if notice.get_code() == "damage" and not error.message.endswith(notice.get_message()):
                say(f"{reader.get_input().get_name()}: {notice.get_message()}")
        return status
    return DONE
