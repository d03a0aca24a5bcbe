# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""Measures Weft beside its peers: bench.py DELIVER FOLDER [NAME...]

FOLDER holds the workloads, and is made if it is missing; WEFT_WORKLOADS names another. The runs
of Weft and a peer take turns, and the fastest of each counts. A peer that is absent is left out.
"""

import contextlib
import glob
import json
import os
import shlex
import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path

from harness import display
from viewer import start

HERE = Path(__file__).resolve().parent
DELIVER = os.path.abspath(sys.argv[1])
WEFT = os.environ["WEFT"]

WEFT_HANDLER = """import gi
gi.require_version("Weft", "1")
from gi.repository import Gio, GLib, Weft
def handle(reader, sample):
    global total
    total += sample.get_tid() + len(sample.get_callchain())
total, loop = 0, GLib.MainLoop()
reader = Weft.Reader.open(Gio.File.new_for_path("stacks.data"), None)
reader.connect("sample", handle)
reader.read_async(GLib.PRIORITY_DEFAULT_IDLE, None, lambda *_: loop.quit())
loop.run()
"""
PERF_HANDLER = """total = 0
def process_event(event):
    global total
    total += event["sample"]["tid"] + len(event["callchain"])
"""

# Each is a name, Weft's command, the peer's, the ratio that is aimed at, and the peer's runs.
RACES = [
    ("start", f"{WEFT} --version", f"{sys.executable} -c 'from gi.repository import Gio'", 0.5, 9),
    ("python", f"{sys.executable} weft_handler.py", "perf script -i stacks.data -s handler.py",
     6, 1),
    ("info-perf", f"{WEFT} info stacks.data", "perf report --stats -i stacks.data", 1, 9),
    ("fold", f"{WEFT} convert stacks.data --to folded -o -",
     "perf report -i stacks.data --stdio --no-children -g folded,0,caller,count -s comm", 10, 2),
    ("unwind", f"{WEFT} convert dwarf.data --to folded -o -",
     "samply import -s -o samply.json.gz dwarf.data", 1.5, 5),
    ("info-eventlog", f"{WEFT} info chatter.eventlog", "./count chatter.eventlog", 12, 2),
    ("dump-eventlog", f"{WEFT} dump chatter.eventlog", "ghc-events show chatter.eventlog", 15, 1),
    *[(f"{to}-perf", f"{WEFT} convert stacks.data --to {to} -o out",
       "samply import -s -o samply.json.gz stacks.data", 6, 2) for to in ("syscap", "pprof")],
    *[(f"{to}-eventlog", f"{WEFT} convert chatter.eventlog --to {to} -o out",
       "ghc-events show chatter.eventlog", 10, 1) for to in ("syscap", "trace")],
    *[(f"merge-{name}", f"{WEFT} merge {name}.data {name}.eventlog -o out",
       f"sh -c '{WEFT} convert {name}.data -o out && {WEFT} convert {name}.eventlog -o out'",
       0.67, 5) for name in ("phases", "noclock", "busy")],
    ("rewrite", f"{WEFT} convert stacks.data --to perf -o out",
     "perf inject -i stacks.data -o out", "none", 2),
    ("batch", f"{WEFT} convert {'stacks.data ' * 4} --to folded -d batch",
     f"{WEFT} convert {'stacks.data ' * 4} --to folded -d batch -j 1", "the cores", 3),
]


def measure(command):
    """Seconds and peak megabytes."""
    begun = time.perf_counter()
    child = subprocess.Popen(shlex.split(command), stdout=subprocess.DEVNULL,
                             stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        sys.exit(f"{command} failed")
    return time.perf_counter() - begun, usage.ru_maxrss / 1024


def race(name, ours, theirs, aim, n_runs):
    if shutil.which(shlex.split(theirs)[0]) is None:
        print(f"| {name} | | not installed | | |")
        return
    our_runs, their_runs = [], []
    for _ in range(n_runs):
        our_runs += [measure(ours) for _ in range(max(1, 4 // n_runs))]
        their_runs.append(measure(theirs))
    (time_a, memory_a), (time_b, memory_b) = min(our_runs), min(their_runs)
    print(f"| {name} | {time_a:.3f} s, {memory_a:.0f} MB | {time_b:.3f} s, {memory_b:.0f} MB "
          f"| {time_b / time_a:.1f} | {aim} |", flush=True)


def race_viewer(name, peer):
    """From the start until the first frame with the recording, and then the slowest redraw."""
    with display():
        begun = time.perf_counter()
        with start(name) as window:
            assert window.settle() == "content"
            seconds = time.perf_counter() - begun
            begin, end, _lane = window.selection()
            steps = [f"select (uint64 {begin}, uint64 {begin + (end - begin) * tenths // 10})"
                     for tenths in (9, 5, 1, 10)]
            steps += ["page.zoom 2"] * 10 + ["page.zoom -2"] * 10
            redraws = [float(window.ask(step)) for step in steps]
            window.ask("page.show 'functions'")
            redraws += [float(window.ask(step)) for step in steps]
            status = Path(f"/proc/{window.process.pid}/status").read_text()
    print(f"The viewer shows {name} after {seconds:.2f} s, in "
          f"{int(status.split('VmHWM:')[1].split()[0]) / 1024:.0f} MB; redraws take "
          f"{statistics.median(redraws):.1f} ms of CPU, and at most {max(redraws)}")
    for parser in glob.glob(peer):
        theirs = measure(f"{parser} --input {name} --output /dev/null")[0]
        print(f"hotspot's parser takes {theirs:.1f} s: ratio {theirs / seconds:.1f}, aim 4")


def race_recorders():
    """The recorder's own CPU time, without its command's."""
    def cost(*recorder):
        with subprocess.Popen([*recorder, "record", "-e", "cpu-clock", "-F", "10000", "-g", "-o",
                               "out", "--", "./forest", "5"], stderr=subprocess.DEVNULL) as child:
            os.waitid(os.P_PID, child.pid, os.WEXITED | os.WNOWAIT)
            ticks = Path(f"/proc/{child.pid}/stat").read_text().split()[13:15]
        counts = json.loads(subprocess.check_output([WEFT, "info", "--json", "out"]))["counts"]
        return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK"), counts.get("lost", 0)

    ours, theirs = zip(*((cost(WEFT), cost("perf")) for _ in range(3)))
    print(f"Recording forest at 10 kHz takes {min(ours)[0]:.2f} s of CPU, and perf "
          f"{min(theirs)[0]:.2f} s: ratio {min(theirs)[0] / min(ours)[0]:.1f}, aim 1; losses "
          f"{sum(lost for _seconds, lost in ours)} and {sum(lost for _seconds, lost in theirs)}")


def scale():
    """Weft against itself, on inputs about ten times as large."""
    if not Path("large/busy.eventlog").exists():
        subprocess.run([HERE / "workloads/make-large", "."], check=True)
    print("\n| Work | Input | Time | Memory |\n|---|---|---|---|")
    for name, command, *_peer in RACES:
        files = [word for word in command.split() if word.endswith((".data", ".eventlog"))]
        if name == "batch" or not files or not all(Path("large", f).exists() for f in files):
            continue
        results = []
        for folder in ".", "large":
            with contextlib.chdir(folder):
                results.append((sum(map(os.path.getsize, files)),
                                *min(measure(command) for _ in range(2))))
                Path("out").unlink(missing_ok=True)
        (size_a, time_a, memory_a), (size_b, time_b, memory_b) = results
        print(f"| {name} | {size_b / 1e9:.1f} GB, {size_b / size_a:.1f} times "
              f"| {time_b / time_a:.1f} times | {memory_a:.0f} to {memory_b:.0f} MB |", flush=True)


def is_chosen(name):
    return len(sys.argv) == 3 or name in sys.argv


def main():
    folder = Path(os.environ.get("WEFT_WORKLOADS", sys.argv[2]))
    if not (folder / "chatter.eventlog").exists():
        subprocess.run([HERE / "workloads/make", folder], check=True)
    os.chdir(folder)
    Path("weft_handler.py").write_text(WEFT_HANDLER)
    Path("handler.py").write_text(PERF_HANDLER)
    subprocess.run(["ghc", "-v0", "-O", "-outputdir", "count.o", HERE / "Count.hs", "-o", "count"])

    print("| Work | Weft | Peer | Ratio | Aim |\n|---|---|---|---|---|")
    for entry in RACES:
        if is_chosen(entry[0]):
            race(*entry)
    if "WEFT_DRIVE" in os.environ and is_chosen("viewer"):
        race_viewer("stacks.data", "/usr/lib/*/libexec/hotspot-perfparser")
        race_viewer("chatter.eventlog", "")
    for name in ("stacks.data", "chatter.eventlog") * is_chosen("deliver"):
        runs = [subprocess.check_output([DELIVER, name]).split() for _ in range(3)]
        print(f"A C handler on {name}: {max(float(r[0]) for r in runs) / 1e6:.1f} million records "
              f"a second, where bare emissions reach {max(float(r[2]) for r in runs) / 1e6:.1f}; "
              f"longest iterations {', '.join(r[1].decode() for r in runs)} ms of CPU")
    if is_chosen("record"):
        race_recorders()
    if is_chosen("scale"):
        scale()


main()
