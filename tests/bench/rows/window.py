# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""The viewer."""

import glob
import os
import statistics
import time
from pathlib import Path

from harness import display
from measuring import measure
from viewer import start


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
        theirs = measure(f"{parser} --input {name} --output /dev/null").seconds
        print(f"hotspot's parser takes {theirs:.1f} s: ratio {theirs / seconds:.1f}, aim 4")


def show_viewer():
    if "WEFT_DRIVE" in os.environ:
        race_viewer("stacks.data", "/usr/lib/*/libexec/hotspot-perfparser")
        race_viewer("chatter.eventlog", "")
