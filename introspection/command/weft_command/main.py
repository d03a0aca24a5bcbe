# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""Runs one subcommand."""

import argparse
import gc
import importlib
import os
import signal
import sys
from locale import gettext as _

from gi.repository import GLib

from .runner import FAILED, Runner, Stopped, report_error, say

MODULES = {"merge": "convert"}


def run(arguments: argparse.Namespace) -> int:
    module = importlib.import_module(f".{MODULES.get(arguments.command, arguments.command)}",
                                     __package__)
    runner = Runner()
    gc.freeze()
    gc.enable()
    try:
        status: int = getattr(module, arguments.command)(runner, arguments)
        sys.stdout.flush()
    except GLib.Error as error:
        status = report_error(error)
    except OSError as error:
        name = error.filename or _("standard output")
        say(f"{name}: {error.strerror}")
        status = FAILED
    except Stopped:
        # A shell stops its loop only for a child that the signal itself has ended.
        signal.signal(runner.stop_signal, signal.SIG_DFL)
        signal.raise_signal(runner.stop_signal)
        status = 128 + runner.stop_signal
    # Tearing the interpreter down takes longer than reading a small file.
    sys.stderr.flush()
    os._exit(status)
