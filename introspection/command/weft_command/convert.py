# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""weft convert and weft merge"""

from __future__ import annotations

import argparse
import contextlib
import os
from locale import gettext as _

from gi.repository import Gio, GLib, Weft

from .batch import find_inputs, find_root, name_outputs
from .jobs import make_job, print_notices
from .progress import Progress
from .runner import DAMAGED, DONE, FAILED, Runner, report_error, say, standard_output, write_text

DEFAULT_FORMAT = "syscap"

# The inputs and the output of one job.
Task = tuple[list[str], str]


def find_exporter(arguments: argparse.Namespace, name: str) -> Weft.Exporter:
    exporters = Weft.Registry.get_default().get_exporters()
    for exporter in exporters:
        if exporter.get_name() == name:
            return exporter
    arguments.parser.error(_("there is no format “{name}”; choose from {names}").format(
        name=name, names=", ".join(sorted(e.get_name() for e in exporters))))


def choose_exporter(arguments: argparse.Namespace) -> Weft.Exporter:
    if arguments.to is None and arguments.output is not None:
        matching = [e for e in Weft.Registry.get_default().get_exporters()
                    if arguments.output.endswith(e.get_extension())]
        if matching:
            return max(matching, key=lambda exporter: len(exporter.get_extension()))
        if extension := os.path.splitext(arguments.output)[1]:
            say(_("{output}: no format has the extension {extension}, so this is a Sysprof "
                  "capture. Choose another format with --to.").format(
                output=arguments.output, extension=extension))
    return find_exporter(arguments, arguments.to or DEFAULT_FORMAT)


def start(runner: Runner, job: Weft.Job, exporter: Weft.Exporter, output: str) -> None:
    if output == "-":
        runner.start(job.write_async, exporter, standard_output())
    else:
        runner.start(job.save_async, exporter, Gio.File.new_for_path(output))


def conclude(job: Weft.Job, result: Gio.AsyncResult, output: str) -> int:
    try:
        (job.write_finish if output == "-" else job.save_finish)(result)
    except GLib.Error as error:
        status = report_error(error)
        if status == DAMAGED:
            print_notices(job, error.message)
        return status
    print_notices(job, "")
    return DONE


def run_tasks(runner: Runner, arguments: argparse.Namespace, exporter: Weft.Exporter,
              tasks: list[Task]) -> list[int]:
    """Returns each task's exit status. The tasks that run at once share the cores."""
    n_cores = arguments.jobs or len(os.sched_getaffinity(0))
    at_once = min(n_cores, len(tasks))
    statuses = [FAILED] * len(tasks)
    if tasks[0][1] == "-" and os.isatty(1) and not exporter.is_text():
        say(_("{format} is not text, so it is not written to a terminal; give -o a file").format(
            format=exporter.get_name()))
        return statuses
    waiting = list(reversed(range(len(tasks))))
    running: dict[Weft.Job, int] = {}
    shares_screen = tasks[0][1] == "-" and os.isatty(1)
    with Progress([file for files, _output in tasks for file in files], shares_screen) as progress:
        while waiting or running:
            while waiting and len(running) < at_once:
                index = waiting.pop()
                job = make_job(arguments, tasks[index][0])
                if at_once > 1:
                    job.add_option("workers", str(n_cores // at_once))
                start(runner, job, exporter, tasks[index][1])
                progress.watch(job, tasks[index][0])
                running[job] = index
            job, result = runner.wait_for_any()
            index = running.pop(job)
            progress.finish(job)
            statuses[index] = conclude(job, result, tasks[index][1])
            if len(tasks) > 1 and statuses[index] != FAILED:
                say(f"{tasks[index][0][0]} -> {tasks[index][1]}")
    return statuses


def list_failures(files: list[str], statuses: list[int]) -> None:
    for status, heading in [(DAMAGED, _("damaged, and converted in part: {count} of {total}")),
                            (FAILED, _("failed: {count} of {total}"))]:
        if status in statuses:
            say(heading.format(count=statuses.count(status), total=len(files)))
        for file in (file for file, outcome in zip(files, statuses) if outcome == status):
            say(f"  {file}")


def prepare_outputs(arguments: argparse.Namespace, files: list[str], extension: str) -> list[str]:
    """Names the output of each file, and makes its folder."""
    if arguments.directory:
        os.makedirs(arguments.directory, exist_ok=True)
    outputs = list(name_outputs(files, arguments.directory or "", extension,
                                find_root(arguments.files, files) if arguments.mirror else ""))
    for folder in {os.path.dirname(output) for output in outputs}:
        with contextlib.suppress(OSError):  # its outputs will fail, and say why
            os.makedirs(folder, exist_ok=True)
    return outputs


def convert(runner: Runner, arguments: argparse.Namespace) -> int:
    if arguments.list_formats:
        write_text("\n".join(f"{e.get_name():12}{e.get_extension():12}{e.get_title()}"
                             for e in Weft.Registry.get_default().get_exporters()))
        return DONE
    exporter = choose_exporter(arguments)
    make_job(arguments, arguments.files)
    if arguments.output is not None and arguments.mirror:
        arguments.parser.error(_("--mirror goes with -d, and not with -o"))
    files = [file for path in arguments.files for file in find_inputs(runner, path)]
    if arguments.output is not None and len(files) > 1:
        arguments.parser.error(_("-o takes one FILE; use -d for several, or weft merge"))
    outputs = [arguments.output] if arguments.output is not None else prepare_outputs(
        arguments, files, exporter.get_extension())
    statuses = run_tasks(runner, arguments, exporter,
                         [([file], output) for file, output in zip(files, outputs)])
    if len(files) > 1:
        list_failures(files, statuses)
    return FAILED if FAILED in statuses else max(statuses)


def merge(runner: Runner, arguments: argparse.Namespace) -> int:
    return run_tasks(runner, arguments, choose_exporter(arguments),
                     [(arguments.files, arguments.output)])[0]
