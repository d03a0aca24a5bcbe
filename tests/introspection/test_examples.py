# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""The programs in introspection/examples, held against what perf and ghc-events printed."""

import gzip
import os
import re
import subprocess
import sys
from collections import Counter

from harness import N_SPIN_SAMPLES, QUEENS, SPIN, TESTS, main, need, run

EXAMPLES = TESTS.parent / "introspection/examples"
SHOWN = gzip.open(TESTS / "fixtures/queens.eventlog.expected.gz").read().decode()


def lines_of(*command):
    return run(*command, env=None, timeout=60).stdout.decode().splitlines()


def test_count():
    need("gjs")
    for command in [sys.executable, EXAMPLES / "count.py"], ["gjs", "-m", EXAMPLES / "count.js"]:
        assert lines_of(*command, SPIN) == [f"{N_SPIN_SAMPLES} sample"]
        assert lines_of(*command, QUEENS) == [f"{SHOWN.count('running thread')} run-thread"]


def test_pauses():
    rows = [line.split() for line in lines_of(sys.executable, EXAMPLES / "pauses.py", QUEENS)]
    assert len(rows) > 1
    assert sum(int(row[3]) for row in rows) == len(re.findall(r"requesting \w+ GC", SHOWN))


def test_hottest():
    samples = (TESTS / "fixtures/spin.data.expected").read_text().splitlines()
    threads = Counter(line.split()[0] for line in samples)
    assert len(threads) > 1
    for tid, total in threads.items():
        counts = [int(line.split()[0]) for line in lines_of(os.environ["WEFT_HOTTEST"], SPIN, tid)]
        assert counts == sorted(counts, reverse=True)
        assert sum(counts) == total or (len(counts) == 10 and sum(counts) < total)


def test_live():
    need("gjs")
    log = QUEENS.read_bytes()
    with open("growing", "wb", buffering=0) as file:
        file.write(log[:len(log) // 2])
        with subprocess.Popen(["timeout", "60", "gjs", "-m", EXAMPLES / "live.js", "growing"],
                              stdout=subprocess.PIPE, text=True) as view:
            # The second half is written only once the first has been shown.
            lines = [view.stdout.readline()]
            file.write(log[len(log) // 2:])
            lines += view.stdout
    assert view.returncode == 0
    assert sorted(line.split()[2] for line in lines) \
        == sorted(re.findall(r"live data in heap capset 0: (\d+)", SHOWN))


main(globals())
