# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""Finding source lines."""

from measuring import WEFT, Race, measure, median

LINES = f"{WEFT} report --lines dwarf.data"
PATIENCE = 30

RACES = [Race("lines", LINES, f"{WEFT} report --inline dwarf.data", 0.67)]


def show_srcline():
    ours = median(measure(LINES) for _ in range(3)).seconds
    theirs = measure(f"sh -c 'timeout -s KILL {PATIENCE} perf report -i dwarf.data --stdio "
                     "--no-children -g none -s srcline || [ $? = 137 ]'").seconds
    bound = "more than " if theirs >= PATIENCE else ""
    print(f"--lines takes {ours:.2f} s, and perf report -s srcline {bound}{theirs:.1f} s: "
          f"ratio {bound}{theirs / ours:.0f}, aim 10")
