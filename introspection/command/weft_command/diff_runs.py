# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""Finds and loads the runs on each side of a comparison."""

from __future__ import annotations

import argparse
import os
import re
from locale import gettext as _

from gi.repository import GLib, Weft

from .batch import is_input, list_folder
from .jobs import make_job
from .progress import Progress
from .runner import DONE, FAILED, Runner, report_error

# The files of one run, which are joined.
Run = list[str]
JOINED = re.compile(r"(.*)\.(data|eventlog)(\.gz|\.zst)?", re.DOTALL)
# Such a file is a run too, unless it lies beside a recording of its name, as perf's copy of an
# earlier run, a heap profile and the outputs of weft convert do.
STORED = re.compile(r"(.*?)\.(data\.old|hp|folded|pb\.gz|syscap|zip|tar(\.\w+)?)", re.DOTALL)


def find_runs(path: str) -> list[Run]:
    """In a folder, NAME.data and NAME.eventlog are one run, and folders hold further runs."""
    if path == "-" or not os.path.isdir(path) or is_input(path):
        return [[path]]
    files = list_folder(path)
    joined: dict[str, Run] = {}
    for match in filter(None, map(JOINED.fullmatch, files)):
        # weft record numbers the logs of further processes: NAME.2.eventlog.
        stem = re.sub(r"\.[0-9]+$", "", match[1])
        is_further = f"{stem}.eventlog" in files and f"{stem}.data" in files \
            and f"{match[1]}.data" not in files
        joined.setdefault(stem if is_further else match[1], []).append(match[0])
    runs = list(joined.values())
    for file in files:
        stored = STORED.fullmatch(file)
        if JOINED.fullmatch(file) or (stored and stored[1] in joined):
            continue
        if stored or os.path.isdir(file) or is_input(file):
            runs += find_runs(file)
    return runs


def find_sides(arguments: argparse.Namespace) -> tuple[list[Run], list[Run]]:
    if arguments.before == arguments.after == "-":
        arguments.parser.error(_("standard input can be given only once"))
    sides = find_runs(arguments.before), find_runs(arguments.after)
    for path, runs in zip([arguments.before, arguments.after], sides):
        if not runs:
            raise OSError(0, _("the folder holds no recordings"), path)
    return sides


def load(runner: Runner, arguments: argparse.Namespace,
         runs: list[Run]) -> tuple[list[Weft.Profile], int]:
    """Returns a profile for each run, and the exit status so far."""
    profiles = [Weft.Profile.new() for _run in runs]
    waiting = list(zip(runs, profiles))
    n_running, status = 0, DONE
    n_cores = arguments.jobs or len(os.sched_getaffinity(0))
    at_once = min(n_cores, len(runs))
    with Progress([file for run in runs for file in run]) as progress:
        while waiting or n_running:
            while waiting and n_running < at_once:
                files, profile = waiting.pop(0)
                job = make_job(arguments, files)
                job.add_option("workers", str(n_cores // at_once))
                runner.start(job.load_async, profile)
                progress.watch(job, files)
                n_running += 1
            job, result = runner.wait_for_any()
            n_running -= 1
            progress.finish(job)
            try:
                job.load_finish(result)
            except GLib.Error as error:
                status = report_error(error)
                if status == FAILED:
                    break
    return profiles, status
