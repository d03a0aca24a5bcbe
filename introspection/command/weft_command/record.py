# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""weft record"""

from __future__ import annotations

import argparse
import os
import resource
import shlex
import signal
import sys
from locale import gettext as _
from pathlib import Path

from gi.repository import Gio, GLib, Weft

from .runner import DONE, Runner, has_code, say, say_notices, standard_output, unpack

STACK_METHODS = {"fp": "FRAME_POINTER", "dwarf": "DWARF", "haskell": "HASKELL", "none": "NONE"}
SUITABLE_FREQUENCY = 0
OFF_CPU_FREQUENCY = 1000
# Advice for what the user has asked for.
NEEDLESS = ("no-stacks",)


def choose_stacks(arguments: argparse.Namespace) -> tuple[str, int | None]:
    # Most waits are in the C library, where frame pointers would skip the caller.
    usual = "haskell" if arguments.haskell else "dwarf" if arguments.off_cpu else "fp"
    return arguments.call_graph or (usual, None)


def make_options(arguments: argparse.Namespace) -> Weft.RecordingOptions:
    method, size = choose_stacks(arguments)
    options = Weft.RecordingOptions(
        whole_system=arguments.all_cpus, stacks=getattr(Weft.StackMethod, STACK_METHODS[method]),
        frequency=arguments.freq or (OFF_CPU_FREQUENCY if arguments.off_cpu
                                     else SUITABLE_FREQUENCY),
        switches=arguments.switch_events or arguments.haskell, off_cpu=arguments.off_cpu,
        eventlog=arguments.eventlog or arguments.haskell,
        keep_binaries=not arguments.no_buildid_cache)
    events = arguments.event and ",".join(arguments.event)
    for name, value in [("event", events), ("buffer-size", arguments.mmap_pages),
                        ("stack-depth" if method == "haskell" else "stack-size", size)]:
        if value is not None:
            options.set_properties(**{name: value})
    if arguments.output != "-":
        options.set_properties(file=Gio.File.new_for_path(arguments.output))
    elif sys.stdout.isatty():
        arguments.parser.error(_("a recording is not text; redirect it, or give -o FILE"))
    else:
        options.set_properties(stream=standard_output())
    for pid in arguments.pid or []:
        options.add_pid(pid)
    options.set_command(arguments.words)
    # Python and this command have both added to the environment since.
    options.set_environment(Path("/proc/self/environ").read_bytes().split(b"\0")[:-1])
    return options


def shorten(file: Gio.File) -> str:
    path: str = Gio.File.new_for_path(".").get_relative_path(file) or file.get_path()
    return f"./{path}" if path.startswith("-") else path


def suggest(files: list[str]) -> None:
    stem = os.path.splitext(files[0])[0]
    words = ["merge", *files, "-o", f"{stem}.syscap"] if len(files) > 1 else ["report", *files]
    print(shlex.join(["weft", *words]), file=sys.stderr)


def record(runner: Runner, arguments: argparse.Namespace) -> int:
    # Python ignores it, and the command would inherit that.
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    if arguments.pid:  # each of its threads takes a descriptor for each processor
        most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    try:
        recorder = Weft.Recorder.new(make_options(arguments), None)
    except GLib.Error as error:
        if not has_code(error, Weft.Error.INVALID_OPTION):
            raise
        arguments.parser.error(error.message)
    runner.on_stop = recorder.stop
    runner.may_stall = arguments.output == "-" or not os.path.isfile(arguments.output)
    runner.watch_signals()
    early = recorder.dup_notices()
    say_notices(early)
    summary = unpack(recorder.summarize_finish(runner.wait(recorder.summarize_async)))
    say_notices([notice for notice in recorder.dup_notices()[len(early):]
                 if notice.get_code() not in NEEDLESS])

    files = list(map(shorten, recorder.dup_files()))
    say(_("samples recorded: {count}").format(count=summary["counts"].get("sample", 0)))
    if files:
        suggest(files)
    return max(int(recorder.get_exit_status()), DONE)
