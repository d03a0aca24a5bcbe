# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""weft report"""

from __future__ import annotations

import argparse
import json
import os
import sys
from locale import gettext as _

from gi.repository import GLib, Weft

from . import questions
from .jobs import make_job
from .progress import Progress
from .report_text import ROOMIEST, fit, in_full, with_answers
from .report_text.page import Page
from .runner import DONE, Runner, is_terminal, report_error, unpack, write_text

LIST_LIMIT = 20
# The screen that is assumed when the output is not a terminal.
DEFAULT_SCREEN = os.terminal_size((100, 40))


def measure_screen() -> os.terminal_size:
    screen = os.get_terminal_size() if is_terminal(sys.stdout) else DEFAULT_SCREEN
    return os.terminal_size((max(screen.columns or DEFAULT_SCREEN.columns, 60),
                             screen.lines or DEFAULT_SCREEN.lines))


def load(runner: Runner, job: Weft.Job, sink: Weft.Sink, files: list[str]) -> int:
    """Returns the exit status. After damage, the sink has what was readable."""
    try:
        with Progress(files) as progress:
            progress.watch(job, files)
            job.load_finish(runner.wait(job.load_async, sink))
    except GLib.Error as error:
        if not Weft.error_is_damage(error):
            raise
        return report_error(error)
    return DONE


def report(runner: Runner, arguments: argparse.Namespace) -> int:
    if arguments.callers and arguments.callees and (arguments.tree or arguments.inverted):
        arguments.parser.error(_("a tree is of the callers or of the callees, not of both"))
    job, sink = make_job(arguments, arguments.files), Weft.Report.new()
    if arguments.by == "file":
        job.add_option("lines", "true")
    status = load(runner, job, sink, arguments.files)

    has_questions = questions.are_asked(arguments)
    limit = arguments.top or (LIST_LIMIT if arguments.json or has_questions else ROOMIEST)
    summary = unpack(sink.dup_summary(limit))
    summary["files"] = [source.get_name() for source in job.get_inputs()]
    summary["complete"] = status == DONE
    if has_questions:
        questions.add_answers(summary["events"], sink.get_profile(), arguments, limit)
    if arguments.json:
        write_text(json.dumps(summary, indent=2, sort_keys=True))
        return status
    screen = measure_screen()
    page = Page(summary, screen.columns)
    write_text("\n".join(with_answers(page, limit) if has_questions
                         else in_full(page, arguments.top) if arguments.top
                         else fit(page, screen.lines - 1)))
    return status
