# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""weft report"""

from __future__ import annotations

import argparse
import json
import os
import sys

from gi.repository import GLib, Weft

from .jobs import make_job
from .progress import Progress
from .report_text import ROOMIEST, fit, in_full
from .report_text.page import Page
from .runner import DAMAGED, DONE, Runner, is_terminal, report_error, unpack, write_text

JSON_LIMIT = 20
# The screen that is assumed when the output is not a terminal.
DEFAULT_SCREEN = os.terminal_size((100, 40))


def report(runner: Runner, arguments: argparse.Namespace) -> int:
    job, sink, status = make_job(arguments, arguments.files), Weft.Report.new(), DONE
    try:
        with Progress(arguments.files) as progress:
            progress.watch(job, arguments.files)
            job.load_finish(runner.wait(job.load_async, sink))
    except GLib.Error as error:
        status = report_error(error)
        if status != DAMAGED:
            return status

    limit = arguments.top or (JSON_LIMIT if arguments.json else ROOMIEST)
    summary = unpack(sink.dup_summary(limit))
    summary["files"] = [source.get_name() for source in job.get_inputs()]
    summary["complete"] = status == DONE
    if arguments.json:
        write_text(json.dumps(summary, indent=2, sort_keys=True))
        return status
    screen = os.get_terminal_size() if is_terminal(sys.stdout) else DEFAULT_SCREEN
    page = Page(summary, max(screen.columns or DEFAULT_SCREEN.columns, 60))
    write_text("\n".join(in_full(page, arguments.top) if arguments.top
                         else fit(page, (screen.lines or DEFAULT_SCREEN.lines) - 1)))
    return status
