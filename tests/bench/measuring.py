# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""What the files in rows/ share.

Each of those may have RACES, a list of Race, and functions called show_NAME, which print what fits
no table. All of it runs in the folder of the workloads.
"""

import os
import shlex
import statistics
import subprocess
import time
from typing import Callable, NamedTuple

WEFT = os.environ["WEFT"]
MIN_RUNS = 3
MAX_RUNS = 9
# A race takes turns for about this many seconds.
BUDGET = 8


class Race(NamedTuple):
    name: str
    ours: str
    theirs: str
    aim: float | str  # of the peer's time to Weft's
    prepare: Callable[[], object] | None = None


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


class Failure(Exception):
    pass


def measure(command):
    """Runs a command once. Its output, if it has one, is called "out"."""
    if os.path.isfile("out"):
        os.remove("out")
    begun = time.perf_counter()
    with subprocess.Popen(shlex.split(command), stdin=subprocess.DEVNULL,
                          stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as child:
        _, child.returncode, usage = os.wait4(child.pid, 0)
    if child.returncode != 0:
        raise Failure(f"{command} failed")
    return Cost(time.perf_counter() - begun, usage.ru_utime + usage.ru_stime,
                usage.ru_maxrss / 1024)


def median(costs):
    return Cost(*map(statistics.median, zip(*costs)))


slow_runs: dict[str, list[Cost]] = {}


def take_turns(ours, theirs):
    """The costs of each side's runs. A peer that needs more than the budget runs only once, and
    that run serves all its races."""
    measure(ours)  # brings the input into memory
    our_runs, their_runs = [], slow_runs.get(theirs, [])
    end = time.perf_counter() + BUDGET
    while len(our_runs) < MIN_RUNS or len(our_runs) < MAX_RUNS and time.perf_counter() < end:
        if theirs not in slow_runs:
            their_runs.append(measure(theirs))
            if their_runs[0].seconds > BUDGET:
                slow_runs[theirs] = their_runs
        our_runs.append(measure(ours))
    return our_runs, their_runs
