# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""Builds and profiles Haskell programs. A sample's own symbol tells which thread it should have."""

import functools
import gzip
import json
import re
import shutil
import struct
import tempfile
from collections import Counter
from pathlib import Path

from harness import TESTS, need, record, run, weft

BUILT = tempfile.TemporaryDirectory()
BLOCK_MARKER, USER_MSG, INFO_TABLE = 18, 19, 169
SIX_STRINGS = re.compile(rb"([^\0]*\0){6}")
FIXTURES = TESTS / "fixtures/ghc"
GHCS = ["9.0.2", "9.6.6", "9.10.3"]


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


def unpack(ghc, *names):
    for name in names:
        Path(name).write_bytes(gzip.decompress((FIXTURES / ghc / f"{name}.gz").read_bytes()))
    return list(names)


def pair(ghc, name):
    """A checked-in recording and its log, with the options that find its program and no other."""
    return [*unpack(ghc, f"{name}.data", f"{name}.eventlog", "calls")[:2],
            "--sysroot", ".", "--debug-dir", "."]


def report(*arguments):
    return json.loads(weft("report", "--json", *arguments).stdout)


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
        if kind == INFO_TABLE:  # GHC 9.6 to 9.10 overstate its length, so its six strings end it
            at = SIX_STRINGS.match(log, at + 20).end()
        elif sizes[kind] == 0xffff:
            at += 12 + struct.unpack_from(">H", log, at + 10)[0]
        else:
            at += 10 + sizes[kind]


def share_right(stacks, least_samples=200):
    verdicts = Counter()
    for frames, count in stacks:
        named = re.search(r"(alpha|beta|delta|epsilon|zeta|hog)(Loop|Work)", frames[-1])
        if named or frames[-1].startswith(("evacuate", "scavenge")):
            verdicts[frames[1] == (f"thread {named[1]}" if named else "GC")] += count
    assert sum(verdicts.values()) > least_samples, verdicts
    return verdicts[True] / sum(verdicts.values())


def true_offset(path):
    """The monotonic clock at the time 0 of a log of Calls.hs, which logs readings of that clock.

    The log's own wall clock can be off: an interrupt may fall between the runtime's two readings.
    """
    log = Path(path).read_bytes()
    return max(int(text.split()[1]) - time for at, kind in events_of(log) if kind == USER_MSG
               for time, length in [struct.unpack_from(">QH", log, at + 2)]
               for text in [log[at + 12:at + 12 + length]])
