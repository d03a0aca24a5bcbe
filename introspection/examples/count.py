# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""Counts a recording's samples and thread runs: count.py FILE"""
import collections
import sys

import gi
gi.require_version("Weft", "1")
from gi.repository import Gio, GLib, Weft  # noqa: E402

reader = Weft.Reader.open(Gio.File.new_for_path(sys.argv[1]), None)
kind = "sample" if isinstance(reader, Weft.PerfReader) else "run-thread"
counts, loop = collections.Counter[str](), GLib.MainLoop()
reader.connect(kind, lambda _, record: counts.update([record.get_kind()]))
reader.read_async(GLib.PRIORITY_DEFAULT_IDLE, None, lambda _, r: (loop.quit(), _.read_finish(r)))
loop.run()
print(counts[kind], kind)
