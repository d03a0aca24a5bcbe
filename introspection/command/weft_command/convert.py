# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""weft convert and weft merge"""

from __future__ import annotations

import argparse
import os
from collections.abc import Iterator
from locale import gettext as _

from gi.repository import Gio, GLib, Weft

from .runner import DAMAGED, DONE, FAILED, Runner, open_input, report, say, standard_output

DEFAULT_FORMAT = "syscap"
OPTIONS = ("weight", "clock-offset", "green-threads", "inline", "sysroot", "debug-dir", "kallsyms")
INPUT_EXTENSIONS = (".gz", ".zst", ".data", ".eventlog")


def choose_exporter(arguments: argparse.Namespace) -> Weft.Exporter:
    registry = Weft.Registry.get_default()
    exporters = registry.get_exporters()
    if arguments.to is None and arguments.output is not None:
        matching = [e for e in exporters if arguments.output.endswith(e.get_extension())]
        if matching:
            return max(matching, key=lambda exporter: len(exporter.get_extension()))
    name = arguments.to or DEFAULT_FORMAT
    for exporter in exporters:
        if exporter.get_name() == name:
            return exporter
    arguments.parser.error(_("there is no format “{name}”; choose from {names}").format(
        name=name, names=", ".join(sorted(e.get_name() for e in exporters))))


def name_outputs(files: list[str], folder: str, extension: str) -> Iterator[str]:
    """Names each output after its input. None takes another's name, or an input's."""
    taken: set[str] = set()
    inputs = {os.path.realpath(file) for file in files}
    for file in files:
        stem = "stdin" if file == "-" else os.path.basename(os.path.abspath(file))
        for ending in INPUT_EXTENSIONS:
            stem = stem.removesuffix(ending) or stem
        path, number = os.path.join(folder, stem + extension), 1
        while path in taken or os.path.realpath(path) in inputs:
            number += 1
            path = os.path.join(folder, f"{stem}-{number}{extension}")
        taken.add(path)
        yield path


def make_job(arguments: argparse.Namespace, files: list[str]) -> Weft.Job:
    job = Weft.Job.new()
    for file in files:
        job.add_input(open_input(file))
    for option in OPTIONS:
        given = getattr(arguments, option.replace("-", "_"))
        for value in [given] if isinstance(given, str) else given or []:
            job.add_option(option, value)
    return job


def print_notices(job: Weft.Job, already_said: str) -> None:
    inputs = job.get_inputs()
    subject = f"{inputs[0].get_name()}: " if len(inputs) == 1 else ""
    for notice in job.get_notices():
        if not already_said.endswith(notice.get_message()):
            advice = f". {notice.get_advice()}" if notice.get_advice() else ""
            say(f"{subject}{notice.get_message()}{advice}")


def write(runner: Runner, job: Weft.Job, exporter: Weft.Exporter, output: str) -> int:
    if output == "-" and os.isatty(1) and not exporter.is_text():
        say(_("{format} is not text, so it is not written to a terminal; give -o a file").format(
            format=exporter.get_name()))
        return FAILED
    try:
        if output == "-":
            job.write_finish(runner.wait(job.write_async, exporter, standard_output()))
        else:
            job.save_finish(runner.wait(job.save_async, exporter, Gio.File.new_for_path(output)))
    except GLib.Error as error:
        status = report(error)
        if status == DAMAGED:
            print_notices(job, error.message)
        return status
    print_notices(job, "")
    return DONE


def convert(runner: Runner, arguments: argparse.Namespace) -> int:
    if arguments.output is not None and len(arguments.files) > 1:
        arguments.parser.error(_("-o takes one FILE; use -d for several, or weft merge"))
    exporter = choose_exporter(arguments)
    if arguments.directory:
        os.makedirs(arguments.directory, exist_ok=True)
    outputs = [arguments.output] if arguments.output is not None else name_outputs(
        arguments.files, arguments.directory or "", exporter.get_extension())
    statuses = {write(runner, make_job(arguments, [file]), exporter, output)
                for file, output in zip(arguments.files, outputs)}
    return FAILED if FAILED in statuses else max(statuses)


def merge(runner: Runner, arguments: argparse.Namespace) -> int:
    if arguments.files.count("-") > 1:
        arguments.parser.error(_("standard input can be given only once"))
    return write(runner, make_job(arguments, arguments.files), choose_exporter(arguments),
                 arguments.output)
