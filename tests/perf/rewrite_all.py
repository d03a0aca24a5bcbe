# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""Rewrites each recording that is named, in both formats. Its samples must stay the same."""

import sys
import tempfile
from pathlib import Path

from harness import run, weft


def samples(path):
    ours = weft("dump", "--json", "--kind", "sample", path, status=None)
    return ours.returncode, ours.stdout


def listed_by_perf(path):
    done = run("perf", "script", "-f", "-i", path, "-G", "--ns", "-F", "tid,ip,event", "--itrace=e",
               status=None)
    return None if done.returncode else sorted(line.split() for line in done.stdout.splitlines())


def check(path, folder):
    status, wanted = samples(path)
    if status == 1:
        return
    plain, piped = folder / "plain", folder / "piped"
    weft("convert", path, "--to", "perf", "-o", plain, status=status)
    piped.write_bytes(weft("convert", path, "--to", "perf", "-o", "-", status=status).stdout)
    assert samples(plain) == (0, wanted) and samples(piped) == (0, wanted), path
    by_perf = listed_by_perf(path) if status == 0 else None
    assert by_perf is None or listed_by_perf(plain) == by_perf, path


with tempfile.TemporaryDirectory() as scratch:
    for name in sys.argv[1:]:
        check(name, Path(scratch))
