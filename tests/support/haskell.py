# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""Builds and profiles Haskell programs. A sample's own symbol tells which thread it should have."""

import functools
import re
import shutil
import struct
import tempfile
from collections import Counter
from pathlib import Path

from harness import TESTS, need, record, run, weft

BUILT = tempfile.TemporaryDirectory()
BLOCK_MARKER = 18


@functools.cache
def build(name, *flags):
    need("ghc")
    folder = Path(tempfile.mkdtemp(dir=BUILT.name))
    sources = {"forks": ["programs/Forks.hs"],
               "phases": ["bench/workloads/Phases.hs"],
               "calls": ["programs/Calls.hs", "programs/calls.c"]}[name]
    for source in sources:
        shutil.copy(TESTS / source, folder)
    run("ghc", "-O", "-g", "-eventlog", "-rtsopts", *flags, *(Path(s).name for s in sources),
        "-o", name, cwd=folder)
    return folder / name


def phases(rounds=400):
    return [build("phases", "-threaded"), rounds]


def calls(mode, rounds=300):
    return [build("calls", "-threaded"), mode, rounds]


def profile(command, *options, rts=("-N2",), name="run"):
    record("-e", "cpu-clock", "-F", "5000", "-m", "1024", *options, "--", *command, "+RTS", *rts,
           "-l", f"-ol{name}.eventlog", output=f"{name}.data")
    return [f"{name}.data", f"{name}.eventlog"]


def fold(*arguments, status=0):
    done = weft("merge", "--to", "folded", "--weight", "samples", "-o", "-", *arguments,
                status=status)
    lines = [line.rsplit(" ", 1) for line in done.stdout.decode().splitlines()]
    return [(stack.split(";"), int(count)) for stack, count in lines], done.stderr.decode()


def events_of(log):
    """The offset and id of each event, by the format's own framing."""
    sizes, at = {}, 8
    while log[at:at + 4] == b"etb\0":
        kind, sizes[kind], length = struct.unpack_from(">HHI", log, at + 4)
        at += 12 + length
        at += 8 + struct.unpack_from(">I", log, at)[0]
    at += 12
    while (kind := struct.unpack_from(">H", log, at)[0]) != 0xffff:
        yield at, kind
        is_variable = sizes[kind] == 0xffff
        at += 10 + (2 + struct.unpack_from(">H", log, at + 10)[0] if is_variable else sizes[kind])


def share_right(stacks):
    verdicts = Counter()
    for frames, count in stacks:
        named = re.search(r"(alpha|beta|delta|epsilon|zeta|hog)(Loop|Work)", frames[-1])
        if named or frames[-1].startswith(("evacuate", "scavenge")):
            verdicts[frames[1] == (f"thread {named[1]}" if named else "GC")] += count
    assert sum(verdicts.values()) > 200, verdicts
    return verdicts[True] / sum(verdicts.values())


def with_second_recording(test):
    """In one run of some hundreds, an interrupt falls between the runtime's readings of its two
    clocks, and the log lies further from the recording than Weft can know."""
    @functools.wraps(test)
    def attempt():
        try:
            test()
        except AssertionError as failure:
            print(f"# recording again after {failure!r:.200}")
            test()
    return attempt
