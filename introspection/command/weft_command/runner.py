# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""What every subcommand needs: inputs, the main loop, messages and exit statuses."""

from __future__ import annotations

import signal
import sys
from collections.abc import Callable
from locale import gettext as _

from gi.repository import Gio, GLib, Weft

DONE, FAILED, DAMAGED = 0, 1, 3
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def printable(text: str) -> str:
    """Keeps text from a recording, or a file's name, on one line and harmless to a terminal."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def say(message: str) -> None:
    print(f"weft: {printable(message)}", file=sys.stderr)


def report(error: GLib.Error) -> int:
    """Prints an error, and returns its exit status."""
    say(error.message)
    return DAMAGED if Weft.error_is_damage(error) else FAILED


def open_input(name: str) -> Weft.Input:
    if name == "-":
        return Weft.Input.new_for_stream(Gio.UnixInputStream.new(0, False), _("standard input"))
    return Weft.Input.new_for_file(Gio.File.new_for_path(name))


def standard_output() -> Gio.OutputStream:
    return Gio.UnixOutputStream.new(1, False)


class Stopped(Exception):
    """A signal asked the command to end, and what it was doing has been cleaned up."""


class Runner:
    """Runs asynchronous calls one at a time. Python cannot see Ctrl-C inside a blocking one."""

    def __init__(self) -> None:
        self.stop_signal = 0
        self._cancellable = Gio.Cancellable()
        for number in STOP_SIGNALS:
            if signal.getsignal(number) != signal.SIG_IGN:
                GLib.unix_signal_add(GLib.PRIORITY_HIGH, number, self._stop, number)

    def _stop(self, number: int) -> bool:
        # The source goes away, so a second signal ends the process at once.
        self.stop_signal = number
        self._cancellable.cancel()
        return False

    def wait(self, start: Callable[..., None], *arguments: object) -> Gio.AsyncResult:
        results: list[Gio.AsyncResult] = []
        start(*arguments, GLib.PRIORITY_DEFAULT, self._cancellable,
              lambda _source, result: results.append(result))
        while not results:
            # PyGObject's own wrapper would take Ctrl-C over.
            GLib.MainContext.iteration(GLib.MainContext.default(), True)
        if self.stop_signal:
            raise Stopped
        return results[0]

    def open_reader(self, name: str, follow: bool = False) -> Weft.Reader:
        source = open_input(name)
        source.set_follow(follow)
        return Weft.Reader.open_finish(self.wait(Weft.Reader.open_input_async, source))
