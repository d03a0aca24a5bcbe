# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""weft record."""

import json
import os
import statistics
import subprocess
from pathlib import Path

from measuring import WEFT


def show_record():
    """The recorder's own CPU time, without its command's."""
    def cost(*recorder):
        with subprocess.Popen([*recorder, "record", "-e", "cpu-clock", "-F", "10000", "-g", "-o",
                               "out", "--", "./forest", "5"], stderr=subprocess.DEVNULL) as child:
            os.waitid(os.P_PID, child.pid, os.WEXITED | os.WNOWAIT)
            ticks = Path(f"/proc/{child.pid}/stat").read_text().split()[13:15]
        counts = json.loads(subprocess.check_output([WEFT, "info", "--json", "out"]))["counts"]
        return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK"), counts.get("lost", 0)

    ours, theirs = zip(*((cost(WEFT), cost("perf")) for _ in range(3)))
    seconds_a, seconds_b = (statistics.median(run[0] for run in runs) for runs in (ours, theirs))
    print(f"Recording forest at 10 kHz takes {seconds_a:.2f} s of CPU, and perf "
          f"{seconds_b:.2f} s: ratio {seconds_b / seconds_a:.1f}, aim 1; losses "
          f"{sum(lost for _seconds, lost in ours)} and {sum(lost for _seconds, lost in theirs)}")
