# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""How much of a conversion more cores can share. Weft is profiled while it has one worker."""

import collections
import re
import subprocess

from measuring import WEFT
from rows.conversions import FOLD, UNWIND

N_CORES = 16
N_RUNS = 3
PERIOD = 500000
# A stack belongs to the first part whose function it has, or else to Python's start.
PARTS = {
    "kallsyms": "read_kallsyms",
    "naming": "_weft_namer_find_in_file|_weft_site_load_rule",  # one worker at a time in a binary
    "pooled": "walk_parcel|print_page",
    "reader": "_weft_source_next",
    "serial": "weft_job_write",
}


def divide(command):
    """Seconds of CPU time in each part."""
    subprocess.run(["perf", "record", "-q", "-N", "-e", "cpu-clock", "-c", str(PERIOD),
                    "-m", "4096", "--call-graph", "dwarf,32768", "-o", "out", "sh", "-c",
                    f"{command} -j 1; " * N_RUNS],
                   stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
    folded = subprocess.run([WEFT, "convert", "out", "--to", "folded", "-o", "-"],
                            capture_output=True, text=True, check=True).stdout
    parts = collections.defaultdict(float)
    for line in folded.splitlines():
        part = next((part for part, names in PARTS.items() if re.search(rf";({names})\b", line)),
                    "start")
        parts[part] += int(line.rsplit(" ", 1)[1]) / 1e9 / N_RUNS
    return parts


def show_cores():
    for name, command in ("Folding", FOLD), ("Unwinding", UNWIND):
        parts = divide(command)
        start = parts.pop("start")
        work = sum(parts.values())
        # The threads run side by side, so the busiest one decides.
        predicted = start + max(parts["serial"] + parts["pooled"] / N_CORES, parts["reader"],
                                parts["naming"], parts["kallsyms"], work / N_CORES)
        print(f"{name} takes {work:.3f} s of CPU, after {start:.3f} s to start: "
              + ", ".join(f"{part} {seconds / work:.0%}" for part, seconds in sorted(parts.items()))
              + f". On {N_CORES} cores that predicts {predicted:.3f} s, "
              f"{(start + work) / predicted:.1f} times as fast as on one")
