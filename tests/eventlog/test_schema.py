# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""What a later release adds to a schema leaves the released API as it was."""

import re
import sys
from pathlib import Path

from harness import TESTS, main, run

RELEASED = 'kind(1, "old", "Old.", u32("a", "a"))'
GROWN = '''kind(1, "old", "Old.", u32("a", "a"), u32("b", "b").optional().since("1.1")),
           kind(2, "new", "New.", u32("c", "c")).since("1.1")'''


def declare(kinds, status=0):
    Path("schema.py").write_text("from schemagen.model import *\n"
                                 f'SCHEMA = Schema("eventlog", [], [{kinds}], constructible=True)')
    done = run(sys.executable, TESTS.parent / "build-aux/generate.py", "schema.py", "code", ".",
               status=status)
    return done.stderr if status else set(re.findall(
        r"WEFT_AVAILABLE_IN_(\w+)\n(.*);", Path("weft-eventlog-records.h").read_text()))


def test_additions_are_marked():
    released, grown = declare(RELEASED), declare(GROWN)
    assert released == {entry for entry in grown if entry[0] == "1_0"}
    for text in ("old_new_with_b (guint64 time, int cap, guint a, guint b)", "old_get_b (",
                 "new_new (guint64 time, int cap, guint c)", "new_get_type ("):
        assert [version for version, function in grown if text in function] == ["1_1"], text
    assert re.search(r"old_get_b:[^/]*Since: 1\.1", Path("weft-eventlog-records.c").read_text())


def test_new_fields_come_last():
    assert b"before a released one" in declare(
        'kind(1, "old", "Old.", u32("b", "b").since("1.1"), u32("a", "a"))', status=1)


main(globals())
