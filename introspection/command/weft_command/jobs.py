# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""From the command line to jobs and filters."""

from __future__ import annotations

import argparse
from locale import gettext as _

from gi.repository import GLib, Weft

from .runner import open_input, printable, say_notices

OPTIONS = ("weight", "green-threads", "clock-offset", "slower-than", "inline", "lines", "addresses",
           "source-dir", "source-map", "sysroot", "debug-dir", "kallsyms", "container",
           "bookkeeping-frames")


def parse_duration(arguments: argparse.Namespace, flag: str, text: str) -> int:
    try:
        return int(Weft.parse_duration(printable(text))[1])
    except GLib.Error as error:
        arguments.parser.error(f"{flag}: {error.message}")
        raise


def parse_range(arguments: argparse.Namespace) -> tuple[int, int]:
    if len(arguments.time) > 1:
        arguments.parser.error(_("--time can be given only once"))
    first, dots, last = arguments.time[0].partition("..")
    begin = parse_duration(arguments, "--time", first) if first else 0
    end = parse_duration(arguments, "--time", last) if last else GLib.MAXUINT64
    if not dots or not 0 <= begin < end:
        arguments.parser.error(_("--time takes START..END, with the end after the start"))
    return begin, end


def make_filter(arguments: argparse.Namespace) -> Weft.Filter:
    chosen = Weft.Filter.new()
    for key in "pid", "tid", "cap", "comm", "event", "kind", "label", "span":
        for value in getattr(arguments, key, None) or []:
            if isinstance(value, int):
                chosen.add_number(getattr(Weft.FilterKey, key.upper()), value)
            else:
                chosen.add_name(getattr(Weft.FilterKey, key.upper()),
                                value.encode(errors="surrogateescape").decode(errors="replace"))
    if arguments.time is not None:
        chosen.set_time_range(*parse_range(arguments))
    return chosen


def make_job(arguments: argparse.Namespace, files: list[str]) -> Weft.Job:
    if files.count("-") > 1:
        arguments.parser.error(_("standard input can be given only once"))
    for text in getattr(arguments, "clock_offset", None) or []:
        parse_duration(arguments, "--clock-offset", text)
    if getattr(arguments, "slower_than", None) is not None and not arguments.span:
        arguments.parser.error(_("--slower-than needs --span"))
    job = Weft.Job.new()
    job.set_filter(make_filter(arguments))
    for file in files:
        job.add_input(open_input(file))
    for option in OPTIONS:
        given = getattr(arguments, option.replace("-", "_"), None)
        for value in [given] if isinstance(given, str) else given or []:
            job.add_option(option, value)
    if getattr(arguments, "jobs", None):
        job.add_option("workers", str(arguments.jobs))
    return job


def print_notices(job: Weft.Job, already_said: str) -> None:
    inputs = job.get_inputs()
    subject = f"{inputs[0].get_name()}: " if len(inputs) == 1 else ""
    say_notices([notice for notice in job.get_notices()
                 if not already_said.endswith(notice.get_message())], subject)
