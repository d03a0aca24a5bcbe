# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""A million switches with their stacks, against a million samples of the same program."""

import json
import os
import subprocess
from pathlib import Path

from measuring import WEFT, median, take_turns

RECORD = "perf record -q -g -m 2048"


def record() -> None:
    if os.path.exists("handover.data"):
        return
    source = Path(__file__).parent.parent / "workloads/handover.c"
    subprocess.run(["gcc", "-O1", "-fno-omit-frame-pointer", "-pthread", source, "-o", "handover"],
                   check=True)
    # On one processor each turn is a switch. The kernel may sample less often than it is asked to.
    for options, run in [("-e sched:sched_switch --switch-events -o switches.data", "560000"),
                         ("-e cpu-clock -c 10000 -o handover.data", "0 36")]:
        subprocess.run(f"{RECORD} {options} -- taskset -c 0 ./handover {run}".split(), check=True)


def count_samples(name):
    return json.loads(subprocess.check_output([WEFT, "info", "--json", name]))["counts"]["sample"]


def show_switches():
    record()
    names = "switches.data", "handover.data"
    ours, theirs = map(median, take_turns(*(f"{WEFT} report {name}" for name in names)))
    n_switches, n_samples = map(count_samples, names)
    print(f"A report of {n_switches} switches takes {ours.seconds:.2f} s in {ours.megabytes:.0f} "
          f"MB, and of {n_samples} samples {theirs.seconds:.2f} s: for each, "
          f"{ours.seconds / n_switches / (theirs.seconds / n_samples):.1f} times as long, aim 2")
