# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""A million switches with their stacks, against a million samples of the same program."""

import os
import subprocess
from pathlib import Path

from measuring import WEFT, Race

RECORD = "perf record -q -g -m 2048"


def record() -> None:
    if os.path.exists("handover.data"):
        return
    source = Path(__file__).parent.parent / "workloads/handover.c"
    subprocess.run(["gcc", "-O1", "-fno-omit-frame-pointer", "-pthread", source, "-o", "handover"],
                   check=True)
    # On one processor each turn is a switch, and 10 s have a million samples.
    for options, run in [("-e sched:sched_switch --switch-events -o switches.data", "500000"),
                         ("-e cpu-clock -c 10000 -o handover.data", "0 10")]:
        subprocess.run(f"{RECORD} {options} -- taskset -c 0 ./handover {run}".split(), check=True)


RACES = [Race("report-switches", f"{WEFT} report switches.data", f"{WEFT} report handover.data",
              0.5, record)]
