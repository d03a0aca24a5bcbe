# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""Measures Weft beside its peers: bench.py FOLDER [NAME...]

FOLDER holds the workloads, and is made if it is missing; WEFT_WORKLOADS names another. The runs
of Weft and a peer take turns, and the median of each side counts. A peer that is absent is left
out. Without names, everything in rows/ runs; "scale" runs only by name.
"""

import contextlib
import importlib
import os
import shlex
import shutil
import subprocess
import sys
import traceback
from pathlib import Path

from measuring import measure, median, take_turns

HERE = Path(__file__).resolve().parent
MODULES = [importlib.import_module(f"rows.{path.stem}") for path in sorted(HERE.glob("rows/*.py"))]
RACES = [race for module in MODULES for race in getattr(module, "RACES", [])]
SHOWS = {name.removeprefix("show_").replace("_", "-"): show
         for module in MODULES for name, show in vars(module).items() if name.startswith("show_")}
NAMES = sys.argv[2:]
failed = []


@contextlib.contextmanager
def going_on_after(name):
    """A row that fails must not cost the others."""
    try:
        yield
    except Exception:
        traceback.print_exc()
        failed.append(name)
    sys.stdout.flush()


def describe(runs):
    cost = median(runs)
    return (f"{cost.seconds:.3f} s, {cost.cpu_seconds:.2f} s of CPU, {cost.megabytes:.0f} MB "
            f"({len(runs)} {'run' if len(runs) == 1 else 'runs'})")


def run_race(race):
    if race.prepare is not None:
        race.prepare()
    if shutil.which(shlex.split(race.theirs)[0]) is None:
        print(f"| {race.name} | | not installed | | |")
        return
    ours, theirs = take_turns(race.ours, race.theirs)
    print(f"| {race.name} | {describe(ours)} | {describe(theirs)} "
          f"| {median(theirs).seconds / median(ours).seconds:.3g} | {race.aim} |")


def scale():
    """Weft against itself, on inputs about ten times as large."""
    if not Path("large/busy.eventlog").exists():
        subprocess.run([HERE / "workloads/make-large", "."], check=True)
    print("\n| Work | Input | Time | Memory |\n|---|---|---|---|")
    for race in RACES:
        files = [word for word in race.ours.split() if word.endswith((".data", ".eventlog"))]
        if race.name.endswith("-workers") or not files \
                or not all(Path("large", file).exists() for file in files):
            continue
        sizes, costs = [], []
        for folder in ".", "large":
            with contextlib.chdir(folder):
                sizes.append(sum(map(os.path.getsize, files)))
                costs.append(median(measure(race.ours) for _ in range(3)))
                Path("out").unlink(missing_ok=True)
        print(f"| {race.name} | {sizes[1] / 1e9:.1f} GB, {sizes[1] / sizes[0]:.1f} times "
              f"| {costs[1].seconds / costs[0].seconds:.1f} times "
              f"| {costs[0].megabytes:.0f} to {costs[1].megabytes:.0f} MB |", flush=True)


def main():
    known = [race.name for race in RACES] + [*SHOWS, "scale"]
    if not set(NAMES) <= set(known):
        sys.exit(f"the names are: {' '.join(known)}")
    folder = Path(os.environ.get("WEFT_WORKLOADS", sys.argv[1]))
    if not (folder / "busy.eventlog").exists():
        subprocess.run([HERE / "workloads/make", folder], check=True)
    os.chdir(folder)

    print("| Work | Weft | Peer | Ratio | Aim |\n|---|---|---|---|---|")
    for race in RACES:
        if not NAMES or race.name in NAMES:
            with going_on_after(race.name):
                run_race(race)
    for name, show in SHOWS.items():
        if not NAMES or name in NAMES:
            with going_on_after(name):
                show()
    if "scale" in NAMES:
        scale()
    if failed:
        sys.exit(f"failed: {' '.join(failed)}")


main()
