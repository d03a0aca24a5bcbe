# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""The progress bar, which only a terminal gets."""

from __future__ import annotations

import os
import sys
import time
from locale import gettext as _

from gi.repository import GLib, Weft

from .runner import StatusLine, is_terminal, styled

FIRST_DELAY = 0.25
INTERVAL_MS = 100


def measure(file: str) -> int:
    """A pipe, or a file that will fail, counts as a byte."""
    try:
        if os.path.isdir(file):
            return max(1, sum(entry.stat().st_size for entry in os.scandir(file)))
        return max(1, os.stat(0 if file == "-" else file).st_size)
    except OSError:
        return 1


class Progress:
    """Shows how much of all the files is done, while it is used as a context manager."""

    def __init__(self, files: list[str], is_hidden: bool = False) -> None:
        self._is_shown = is_terminal(sys.stderr) and not is_hidden
        self._sizes = {file: measure(file) if self._is_shown else 1 for file in files}
        self._total = sum(self._sizes[file] for file in files)
        self._done = 0
        self._running: dict[Weft.Job, int] = {}
        self._start = time.monotonic()
        self._timer = 0

    def __enter__(self) -> Progress:
        if self._is_shown:
            self._timer = GLib.timeout_add(GLib.PRIORITY_DEFAULT, INTERVAL_MS, self._draw)
        return self

    def __exit__(self, *exception: object) -> None:
        if self._timer:
            GLib.source_remove(self._timer)
            StatusLine.show("")

    def watch(self, job: Weft.Job, files: list[str]) -> None:
        self._running[job] = sum(self._sizes[file] for file in files)

    def finish(self, job: Weft.Job) -> None:
        self._done += self._running.pop(job)

    def _describe(self, done: float, elapsed: float) -> str:
        if self._total == len(self._sizes) or done == 0:
            return _("{:.0f} s so far").format(elapsed)
        left = round(elapsed * (self._total - done) / done)
        return _("{rate}/s, {minutes}:{seconds:02} left").format(
            rate=GLib.format_size(int(done / elapsed)), minutes=left // 60, seconds=left % 60)

    def _draw(self) -> bool:
        elapsed = time.monotonic() - self._start
        if elapsed < FIRST_DELAY:
            return True
        done = self._done + sum(job.get_progress() * size for job, size in self._running.items())
        text = f"{done / self._total:4.0%}  {self._describe(done, elapsed)}"
        columns = os.get_terminal_size(sys.stderr.fileno()).columns or 80
        width = max(0, min(40, columns - 40))
        filled = round(width * done / self._total)
        bar = styled("#" * filled, "32", sys.stderr) + "-" * (width - filled)
        StatusLine.show(f"[{bar}] {text[:max(0, columns - width - 4)]}")
        return True
