# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""weft open"""

from __future__ import annotations

import argparse
import contextlib
import hashlib
import os
import shutil
import signal
import subprocess
from locale import gettext as _

from gi.repository import GLib

from .batch import name_outputs
from .convert import find_exporter, run_tasks
from .runner import FAILED, STOP_SIGNALS, Runner, say

MAX_CACHE_BYTES = 1 << 30
MAX_CACHE_FILES = 20


def trim_cache(folder: str, newest: str) -> None:
    """Removes the oldest captures. A Sysprof that shows one keeps it open, and is not harmed."""
    with contextlib.suppress(FileNotFoundError):  # another run is trimming too
        entries = sorted(os.scandir(folder), key=lambda entry: -entry.stat().st_mtime)
        size = 0
        for index, entry in enumerate(e for e in entries if e.name.endswith(".syscap")):
            size += entry.stat().st_size
            if entry.path != newest and (size > MAX_CACHE_BYTES or index >= MAX_CACHE_FILES):
                os.unlink(entry.path)


def open(runner: Runner, arguments: argparse.Namespace) -> int:
    sysprof = shutil.which("sysprof")
    if sysprof is None:
        say(_("Sysprof is not installed. Install the package sysprof, or use weft-viewer."))
        return FAILED
    folder = os.path.join(GLib.get_user_cache_dir(), "weft")
    os.makedirs(folder, mode=0o700, exist_ok=True)
    paths = b"\0".join(os.fsencode(os.path.abspath(file)) for file in arguments.files)
    capture = next(name_outputs(arguments.files, folder,
                                f"-{hashlib.sha256(paths).hexdigest()[:8]}.syscap"))

    status = run_tasks(runner, arguments, find_exporter(arguments, "syscap"),
                       [(arguments.files, capture)])[0]
    if status == FAILED:
        return status
    trim_cache(folder, capture)
    for number in STOP_SIGNALS:
        signal.signal(number, signal.SIG_DFL)
    return FAILED if subprocess.call([sysprof, capture]) != 0 else status
