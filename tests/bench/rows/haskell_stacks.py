# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""weft record --haskell: how many stacks are whole, how true they are, and what they cost.

It measures the preloaded library and ptrace, and as root also BPF. A program whose packages are
absent is left out: they are libghc-aeson-dev, libghc-warp-dev with wrk, and pandoc.
"""

import os
import re
import shutil
import statistics
import subprocess
from collections import Counter
from pathlib import Path

from measuring import WEFT

TESTS = Path(__file__).resolve().parents[2]
WITHOUT_BPF = ["setpriv", "--bounding-set", "-bpf,-sys_admin"]
# What comes before weft, and before the program. Only the command itself is preloaded into.
WAYS = {"BPF": ([], []), "preloading": (WITHOUT_BPF, []), "ptrace": (WITHOUT_BPF, ["env"])} \
    if os.getuid() == 0 else {"preloading": ([], []), "ptrace": ([], ["env"])}
TRUE_SHARES = {"viaParse": 10, "viaCheck": 30, "viaPrint": 60}
# A stack this long was cut by the limit of 1,024, which also counts the ends of chunks.
DEEP = 1000


def build(name, *flags):
    built = subprocess.run(["ghc", "-v0", "-O", "-threaded", "-eventlog", "-rtsopts", *flags,
                            "-outputdir", f"{name}.o", TESTS / f"bench/workloads/{name}.hs",
                            "-o", name.lower()], stderr=subprocess.DEVNULL)
    return built.returncode == 0


def run(command):
    return subprocess.run(command, check=True, capture_output=True, text=True)


def record(way, *options):
    before, launcher = WAYS[way]
    return [*before, WEFT, "record", "-N", "--haskell", "-F", "1000", "-o", "haskell.data",
            *options, "--", *launcher]


def run_server(command):
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                          stderr=subprocess.DEVNULL) as server:
        run(["wrk", "-t1", "-c8", "-d10s", f"http://127.0.0.1:{int(server.stdout.readline())}/"])


def list_programs():
    # The body of leafWork is a local loop, which has a name only in DWARF.
    if build("Stages", "-g"):
        yield run, ["./stages", "1500"]
    if build("Json"):
        yield run, ["./json", "400"]
    if shutil.which("wrk") and build("Server"):
        yield run_server, ["./server", "+RTS", "-N2"]
    if shutil.which("pandoc"):
        pages = "".join(page.read_text() for page in sorted(TESTS.parent.glob("docs/*.md")))
        Path("pages.md").write_text(pages * 3)
        yield run, ["pandoc", "pages.md", "-o", "pages.html"]


def fold_haskell_threads():
    """Without an eventlog, every sample counts."""
    logs = list(Path().glob("haskell.eventlog"))
    folded = run([WEFT, "merge", "haskell.data", *logs, "--bookkeeping-frames", "--to", "folded",
                  "--weight", "samples", "-o", "-"]).stdout
    lines = (line.rsplit(" ", 1) for line in folded.splitlines())
    return Counter({stack: int(count) for stack, count in lines if ";thread " in stack or not logs})


def count(stacks, wanted):
    return sum(samples for stack, samples in stacks.items() if wanted(stack))


def show_haskell_stacks():
    print("\n| Program | Way | Samples | Whole, or only too deep (aim 99%) | Callers |\n"
          "|---|---|---|---|---|")
    for start, command in list_programs():
        for way in WAYS:
            Path("haskell.eventlog").unlink(missing_ok=True)
            start([*record(way, "-e", "cpu-clock:u"), *command])
            stacks = fold_haskell_threads()
            cut = count(stacks, lambda stack: "[truncated]" in stack and stack.count(";") < DEEP)
            print(f"| {command[0]} | {way} | {stacks.total()} | {1 - cut / stacks.total():.2%} "
                  f"| {describe_callers(command[0], stacks)} |", flush=True)


def describe_callers(program, stacks):
    if program == "./stages":
        found = {name: count(stacks, re.compile(rf"{name};Main\.(\$w)?leafWork").search)
                 for name in TRUE_SHARES}
        error = max(abs(100 * found[name] / sum(found.values()) - share)
                    for name, share in TRUE_SHARES.items())
        return f"within {error:.1f} points of the truth (aim 3)"
    if program == "./json":
        return (f"{count(stacks, re.compile(';Main.*memcmp').search)} of "
                f"{count(stacks, lambda stack: 'memcmp' in stack)} samples in memcmp have them")
    return ""


def show_haskell_slowdown():
    """The program's own wall time, as its runtime tells it."""
    def measure(*prefix):
        said = run([*prefix, "./stages", "500", "+RTS", "-t", "--machine-readable"]).stderr
        return float(re.search(r'"total_wall_seconds", "([\d.]+)"', said)[1])

    build("Stages", "-g")
    rounds = [[measure(), *(measure(*record(way)) for way in WAYS)]
              for _ in range(9)]
    for index, way in enumerate(WAYS, 1):
        ratio = statistics.median(times[index] / times[0] for times in rounds)
        print(f"At 1 kHz, --haskell by {way} slows Stages by {ratio - 1:.1%}: aim under "
              f"{3 if way == 'BPF' else 10}%")
