# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""The weft command. It only steers: every record is handled in C."""

import contextlib
import locale
import os
import signal
import sys


def fill_closed_streams() -> None:
    """Keeps the next file that is opened from passing for a standard stream that was closed."""
    for stream, mode in (sys.stdin, os.O_WRONLY), (sys.stdout, os.O_RDONLY), \
            (sys.stderr, os.O_WRONLY):
        if stream is None:
            os.open(os.devnull, mode)
    sys.stdout = sys.stdout or open(1, "w", closefd=False)
    sys.stderr = sys.stderr or open(2, "w", closefd=False)


def start(version: str, localedir: str, typelibdir: str, librarydirs: str, plugindir: str) -> int:
    """Makes this installation's files findable, then runs the command line."""
    fill_closed_streams()
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    with contextlib.suppress(locale.Error):
        locale.setlocale(locale.LC_ALL, "")
    # Python decodes what gettext returns by the locale, and an untranslated message is UTF-8.
    with contextlib.suppress(locale.Error):
        locale.setlocale(locale.LC_CTYPE, "C.UTF-8")
    # The C library's gettext, unlike Python's, does not search the disk for every message.
    locale.bindtextdomain("weft", localedir)
    locale.textdomain("weft")

    from .usage import parse
    arguments = parse(sys.argv[1:], version)

    if plugindir:
        os.environ["WEFT_PLUGIN_PATH"] = f"{plugindir}:{os.environ.get('WEFT_PLUGIN_PATH', '')}"
    from .bindings import load
    load(typelibdir, librarydirs.split(":"))

    from .main import run
    return run(arguments)
