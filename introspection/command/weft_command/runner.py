# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""What every subcommand needs: inputs, the main loop, messages and exit statuses."""

from __future__ import annotations

import os
import signal
import sys
from collections.abc import Callable, Iterator
from locale import gettext as _

from gi.repository import Gio, GLib, Weft

TYPE_CHECKING = False  # importing typing costs more than counting a small file
if TYPE_CHECKING:
    from typing import Any, TextIO

DONE, FAILED, DAMAGED = 0, 1, 3
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
# How long a cancelled call gets to clean up. One that is stuck in a write would never end.
GRACE_SECONDS = 0.5
# A recorded command gets five and a half to end.
RECORDING_GRACE_SECONDS = 8
GETTERS = {"b": "get_boolean", "d": "get_double", "i": "get_int32", "u": "get_uint32",
           "x": "get_int64", "t": "get_uint64"}


def printable(text: str) -> str:
    """Keeps text from a recording, or a file's name, on one line and harmless to a terminal."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def is_terminal(stream: TextIO) -> bool:
    return stream.isatty() and os.environ.get("TERM") != "dumb"


def styled(text: str, code: str, stream: TextIO) -> str:
    is_plain = not is_terminal(stream) or os.environ.get("NO_COLOR")
    return text if is_plain else f"\033[{code}m{text}\033[m"


class StatusLine:
    """The terminal's last line, which each new text replaces."""

    _is_used = False

    @classmethod
    def show(cls, text: str) -> None:
        if text or cls._is_used:
            print(f"\r\033[K{text}", end="", file=sys.stderr, flush=True)
        cls._is_used = bool(text)


def say(message: str) -> None:
    StatusLine.show("")
    print(f"weft: {printable(message)}", file=sys.stderr)


def describe_notice(notice: Weft.Notice) -> str:
    if notice.get_code() == "minor-notices":
        return _("{} (see weft report --json)").format(notice.get_message())
    return ". ".join(filter(None, [notice.get_message(), notice.get_advice()]))


def fold_notices(entries: list[dict[str, Any]]) -> list[Weft.Notice]:
    """A summary's notices, arranged for a person to read."""
    return list(Weft.Notice.fold([
        Weft.Notice.new_full(entry["code"], getattr(Weft.Severity, entry["severity"].upper()),
                             entry["count"], entry.get("share", -1), entry["message"],
                             entry.get("advice"))
        for entry in entries]))


def say_notice(notice: Weft.Notice, subject: str = "") -> None:
    text = describe_notice(notice)
    # A notice about one of an archive's recordings names that itself.
    say(text if text.startswith(subject.removesuffix(": ") + "/") and subject else subject + text)


def say_notices(notices: list[Weft.Notice], subject: str = "") -> None:
    """Says what matters most first, and only counts what is minor."""
    for notice in Weft.Notice.fold(notices):
        say_notice(notice, subject)


def write_text(text: str) -> None:
    sys.stdout.buffer.write(f"{text}\n".encode(sys.stdout.encoding, "backslashreplace"))


def unpack(value: GLib.Variant) -> Any:
    """A summary as Python's own values."""
    kind = value.get_type_string()
    if kind == "s":
        return value.get_string()[0]
    if kind[0] == "a":
        children = [value.get_child_value(index) for index in range(value.n_children())]
        if kind[1] != "{":
            return list(map(unpack, children))
        return {child.get_child_value(0).get_string()[0]: unpack(child.get_child_value(1))
                for child in children}
    return unpack(value.get_variant()) if kind == "v" else getattr(value, GETTERS[kind])()


def items(model: Gio.ListModel) -> Iterator[Any]:
    return map(model.get_item, range(model.get_n_items()))


def has_code(error: GLib.Error, code: Weft.Error) -> bool:
    return (GLib.quark_from_string(error.domain), error.code) == (Weft.error_quark(), code)


def report_error(error: GLib.Error) -> int:
    """Prints an error, and returns its exit status."""
    say(error.message)
    return DAMAGED if Weft.error_is_damage(error) else FAILED


def open_input(name: str) -> Weft.Input:
    if name == "-":
        return Weft.Input.new_for_stream(Gio.UnixInputStream.new(0, False), _("standard input"))
    source = Weft.Input.new_for_file(Gio.File.new_for_path(name))
    source.set_name(GLib.filename_display_name(name))
    return source


def open_recordings(name: str, follow: bool = False) -> tuple[list[Weft.Input], int]:
    """A file's input, or those of an archive's recordings; and the exit status so far."""
    source = open_input(name)
    source.set_follow(follow)
    if not Weft.Archive.recognizes(source, None):
        return [source], DONE
    archive = Weft.Archive.new(source, None)
    damage = archive.get_damage()
    return archive.get_recordings(), report_error(damage) if damage else DONE


def standard_output() -> Gio.OutputStream:
    return Gio.UnixOutputStream.new(1, False)


class Stopped(Exception):
    """A signal asked the command to end, and what it was doing has been cleaned up."""


class Runner:
    """Runs asynchronous calls. Python cannot see Ctrl-C inside a blocking one."""

    def __init__(self) -> None:
        self.stop_signal = 0
        self.on_stop: Callable[[], None] | None = None  # takes the place of cancelling
        self.may_stall = False  # on_stop waits for whoever reads the output
        self._cancellable = Gio.Cancellable()
        self._n_running = 0
        self._results: list[tuple[Any, Gio.AsyncResult]] = []
        # Until a call has started there is nothing to clean up, and a signal may end the process.
        self._unwatched = [n for n in STOP_SIGNALS if signal.getsignal(n) != signal.SIG_IGN]
        for number in self._unwatched:
            signal.signal(number, signal.SIG_DFL)

    def watch_signals(self) -> None:
        """Python's handlers, unlike GLib's, also run while this thread is stuck in a write."""
        if not self._unwatched:
            return
        reading, writing = os.pipe2(os.O_NONBLOCK | os.O_CLOEXEC)
        signal.set_wakeup_fd(writing)
        GLib.io_add_watch(GLib.IOChannel.unix_new(reading), GLib.PRIORITY_HIGH, GLib.IOCondition.IN,
                          lambda _channel, _condition: bool(os.read(reading, 64)))
        for number in self._unwatched:
            signal.signal(number, self._stop)
        self._unwatched = []

    def _stop(self, number: int, _frame: object) -> None:
        signal.signal(number, signal.SIG_DFL)  # a second one ends the process at once
        signal.signal(signal.SIGALRM, lambda *_arguments: signal.raise_signal(number))
        if self.on_stop:
            self.on_stop()
            if self.may_stall and number != signal.SIGINT:
                signal.setitimer(signal.ITIMER_REAL, RECORDING_GRACE_SECONDS)
            return
        self.stop_signal = number
        self._cancellable.cancel()
        signal.setitimer(signal.ITIMER_REAL, GRACE_SECONDS)
        if self._n_running == 0:
            signal.raise_signal(number)

    def _iterate(self, may_block: bool) -> None:
        GLib.MainContext.default().iteration(may_block)

    def check_signals(self) -> None:
        """Raises Stopped after a signal, once every call has cleaned up."""
        self._iterate(False)
        while self.stop_signal and len(self._results) < self._n_running:
            self._iterate(True)
        if self.stop_signal:
            raise Stopped

    def start(self, call: Callable[..., None], *arguments: object) -> None:
        self.watch_signals()
        call(*arguments, GLib.PRIORITY_DEFAULT, self._cancellable,
             lambda source, result: self._results.append((source, result)))
        self._n_running += 1

    def wait_for_any(self) -> tuple[Any, Gio.AsyncResult]:
        """Returns the object of a call that has ended, and its result."""
        while not self._results:
            self._iterate(True)
        self.check_signals()
        self._n_running -= 1
        return self._results.pop(0)

    def wait(self, call: Callable[..., None], *arguments: object) -> Gio.AsyncResult:
        self.start(call, *arguments)
        return self.wait_for_any()[1]

    def open_reader(self, source: Weft.Input) -> Weft.Reader:
        return Weft.Reader.open_finish(self.wait(Weft.Reader.open_input_async, source))
