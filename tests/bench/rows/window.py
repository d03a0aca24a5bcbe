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
    """The times are those until the result is on the screen, but a redraw's is the CPU's."""
    with display():
        begun = time.perf_counter()
        with start(name) as window:
            window.until("texts", lambda texts: "|Samples|" in texts or "|Running|" in texts)
            seconds = time.perf_counter() - begun
            memory = Path(f"/proc/{window.process.pid}/status").read_text().split("VmHWM:")[1]
            window.settle()
            begin, end = window.selection()
            steps = [f"profile.zoom 'timeline.zoom-{way}'" for way in ["in"] * 10 + ["out"] * 10]
            has_flames = bool(window.ask("where weft-flame-graph"))
            steps += ["redraw weft-flame-graph"] * 10 * has_flames
            redraws = [float(window.ask(step).split()[1]) for step in steps]
            selections = [float(window.ask(f"select {begin} {end * tenths // 10}").split()[0])
                          for tenths in (9, 7, 5, 3, 1)]
    print(f"The viewer shows {name} after {seconds:.2f} s, in {int(memory.split()[0]) / 1024:.0f} "
          f"MB; a redraw takes {statistics.median(redraws):.1f} ms, and at most {max(redraws)}; "
          f"a selection's {'flame graph' if has_flames else 'summary'} takes "
          f"{statistics.median(selections):.0f} ms, and at most {max(selections):.0f}")
    for parser in glob.glob(peer):
        theirs = measure(f"{parser} --input {name} --output /dev/null").seconds
        print(f"hotspot's parser takes {theirs:.1f} s: ratio {theirs / seconds:.1f}, aim 4")


def show_viewer():
    if "WEFT_DRIVE" in os.environ:
        race_viewer("stacks.data", "/usr/lib/*/libexec/hotspot-perfparser")
        race_viewer("chatter.eventlog", "")
