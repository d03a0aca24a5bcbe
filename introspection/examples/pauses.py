# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""Draws a histogram of an eventlog's GC pauses, with a sink: pauses.py FILE"""
import collections
import sys

import gi
gi.require_version("Weft", "1")
from gi.repository import Gio, GObject, Weft  # noqa: E402

counts = collections.Counter[int]()


class Pauses(GObject.Object, Weft.Sink):  # type: ignore[misc]
    def do_add_span(self, track: int, begin: int, end: int, kind: int, *rest: object) -> bool:
        if kind == Weft.SpanKind.GC_PAUSE:
            counts[((end - begin) // 1000).bit_length()] += 1
        return True  # anything else ends the import


job = Weft.Job.new()
job.add_file(Gio.File.new_for_path(sys.argv[1]))
job.load(Pauses(), None)
for bits, count in sorted(counts.items()):
    print(f"< {2**bits:7} µs {count:7}", "#" * (50 * count // max(counts.values())))
