# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""weft diff: its speed, and how often it is right about real runs."""

import json
import subprocess
from pathlib import Path

from measuring import WEFT, Race

PROGRAM = Path(__file__).resolve().parents[2] / "programs/regress.c"
BUILDS = {"old": [], "new": ["-DSLOWER=2"]}
N_TRIALS = 100
N_RUNS = 5

RACES = [
    Race("diff", f"{WEFT} diff stacks.data stacks.data",
         f"{WEFT} convert stacks.data --to folded -o -", 0.45),
]


def record_trials():
    """One side's runs follow the other's, so a change in the machine's load falls between them."""
    for build, flags in BUILDS.items():
        Path("trials", build).mkdir(parents=True)
        subprocess.run(["gcc", "-O2", "-fno-omit-frame-pointer", *flags, PROGRAM, "-o",
                        f"trials/{build}/prog"], check=True)
    for trial in range(N_TRIALS + 1):
        for build in BUILDS:
            Path("trials", build, str(trial)).mkdir()
            for run in range(N_RUNS):
                subprocess.run(["perf", "record", "-q", "-N", "--no-bpf-event", "-e", "cpu-clock",
                                "-g", "-o", f"{trial}/{run}.data", "./prog", "100"],
                               cwd=f"trials/{build}", check=True)


def compare(before, after):
    done = subprocess.run([WEFT, "diff", "--json", "--fail-over", "15%", f"trials/{before}",
                           f"trials/{after}"], stdout=subprocess.PIPE)
    return json.loads(done.stdout)["events"][0], done.returncode == 4


def show_findings():
    if not Path("trials").exists():
        record_trials()
    n_alarms = n_first = n_found = 0
    for trial in range(N_TRIALS):
        event, has_failed = compare(f"old/{trial}", f"old/{trial + 1}")
        n_alarms += has_failed or any(
            row["significant"] for row in event["functions"] + event["functions_by_total"])
        first = compare(f"old/{trial}", f"new/{trial}")[0]["functions"][0]
        n_first += first["name"] == "checksum"
        n_found += first["name"] == "checksum" and first["significant"]
    print(f"Of {N_TRIALS} comparisons with {N_RUNS} runs a side, equal programs failed the gate or "
          f"had a significant function in {n_alarms} (aim: at most 5%). The doubled function was "
          f"first in {n_first} (aim: 95%), and also significant in {n_found}.")
