# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""Reading and rewriting records, with no profile made of them."""

import os
import statistics
import subprocess
import sys
from pathlib import Path

from measuring import WEFT, Race

COUNTER = Path(__file__).resolve().parent.parent / "Count.hs"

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


def write_handlers():
    Path("weft_handler.py").write_text(WEFT_HANDLER)
    Path("handler.py").write_text(PERF_HANDLER)


def build_counter():
    subprocess.run(["ghc", "-v0", "-O", "-outputdir", "count.o", COUNTER, "-o", "count"])


RACES = [
    Race("start", f"{WEFT} --version", f"{sys.executable} -c 'from gi.repository import Gio'", 0.5),
    Race("python", f"{sys.executable} weft_handler.py", "perf script -i stacks.data -s handler.py",
         6, write_handlers),
    Race("info-perf", f"{WEFT} info stacks.data", "perf report --stats -i stacks.data", 1),
    Race("rewrite", f"{WEFT} convert stacks.data --to perf -o out",
         "perf inject -i stacks.data -o out", "none"),
    Race("info-eventlog", f"{WEFT} info chatter.eventlog", "./count chatter.eventlog", 12,
         build_counter),
    Race("report-eventlog", f"{WEFT} report chatter.eventlog",
         f"{WEFT} info chatter.eventlog", 0.2),
    Race("dump-eventlog", f"{WEFT} dump chatter.eventlog", "ghc-events show chatter.eventlog", 15),
]


def show_deliver():
    for name in "stacks.data", "chatter.eventlog":
        runs = [map(float, subprocess.check_output([os.environ["WEFT_DELIVER"], name]).split())
                for _ in range(3)]
        rate, longest, bare = map(statistics.median, zip(*runs))
        print(f"A C handler on {name}: {rate / 1e6:.1f} million records a second, where bare "
              f"emissions reach {bare / 1e6:.1f}; the longest iteration takes {longest} ms of CPU")
