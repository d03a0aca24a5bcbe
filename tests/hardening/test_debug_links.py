# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""A binary names the file that dwz has moved its strings to, and is not trusted with that path."""

import os

from harness import compile_spin, main, need, record, run, weft


def fold():
    return weft("convert", "perf.data", "--inline", "--to", "folded", "-o", "-", timeout=120).stdout


def test_shared_debug_file():
    need("dwz")
    for name in "spin", "twin":
        compile_spin("-gdwarf-4", output=name)
    run("dwz", "-m", "shared.debug", "spin", "twin")
    record("-e", "cpu-clock", "-c", "250000", "--no-buildid-cache", "./spin", "threads", "20")
    assert b";in_main;inlined_loop " in fold()

    os.remove("shared.debug")
    os.mkfifo("shared.debug")
    stacks = fold()
    assert b";in_main" in stacks and b"inlined_loop" not in stacks


main(globals())
