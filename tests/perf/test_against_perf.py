# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""Fresh recordings must list the same samples in Weft as in perf."""

import collections
import json
import os
import signal
import subprocess
import time
from pathlib import Path

from harness import compile_spin, main, record, run, weft

CLOCK = ["-e", "cpu-clock", "-c", "500000"]


def listed_by_perf():
    lines = run("perf", "script", "-i", "perf.data", "--ns", "-G", "-F", "tid,time,ip").stdout
    return [(int(tid), int(when.strip(b":").replace(b".", b"")), int(ip, 16))
            for tid, when, ip in map(bytes.split, lines.splitlines())]


def listed_by_weft(status=0):
    dump = weft("dump", "--json", "perf.data", status=status).stdout
    records = map(json.loads, dump.splitlines())
    return [(r["tid"], r["time"], int(r["ip"], 16)) for r in records if r["kind"] == "sample"]


def check(*options, **more):
    compile_spin()
    record(*options, "./spin", "threads", "30", **more)
    ours = listed_by_weft()
    assert len(ours) > 0 and sorted(ours) == sorted(listed_by_perf())
    assert ours == sorted(ours, key=lambda sample: sample[1])


def test_compressed():
    check(*CLOCK, "-z", "-g", "-m", "8")


def test_threads():
    check(*CLOCK, "--threads")


def test_compressed_threads():
    check(*CLOCK, "--threads", "-z")


def test_system_wide():
    check(*CLOCK, "-a")


def test_data_addresses():
    check("-e", "page-faults", "-c", "1", "-d")


def test_overwrite():
    check(*CLOCK, "--overwrite")


def test_dwarf():
    check(*CLOCK, "--call-graph", "dwarf")


def test_switch_events():
    check(*CLOCK, "--switch-events")


def test_build_ids_in_mappings():
    check(*CLOCK, "--buildid-mmap")


def test_tracepoint():
    check("-e", "sched:sched_switch", "-e", "sched:sched_process_exit")


def test_pipe():
    with open("perf.data", "wb") as saved:
        check(*CLOCK, "-g", output="-", stdout=saved)


def test_group():
    compile_spin()
    record("-e", "{cpu-clock,page-faults}:S", "-c", "100000", "./spin", "libraries", "1")
    expected = collections.defaultdict(lambda: [0, 0])
    for line in run("perf", "script", "-F", "period,event").stdout.decode().splitlines():
        period, event = line.split()
        expected[event.rstrip(":")][0] += 1
        expected[event.rstrip(":")][1] += int(period)
    events = json.loads(weft("info", "--json", "perf.data").stdout)["header"]["events"]
    assert {e["name"]: [e["samples"], e["period"]] for e in events} == expected
    assert set(listed_by_weft()) == set(listed_by_perf())
    folded = weft("convert", "perf.data", "--event", "page-faults", "--to", "folded", "-o", "-")
    assert sum(int(line.split()[-1]) for line in folded.stdout.splitlines()) \
        == expected["page-faults"][1]
    for event, (n_samples, _period) in expected.items():
        dump = weft("dump", "perf.data", "--kind", "sample", "--event", event, "--json").stdout
        assert len(dump.splitlines()) == n_samples, event


def test_killed():
    compile_spin()
    record(*CLOCK, "true")
    os.remove("perf.data")
    perf = subprocess.Popen(["env", "-u", "LD_PRELOAD", "perf", "record", "-q", *CLOCK, "-m", "2",
                             "-o", "perf.data",
                             "./spin", "threads", "99999"], start_new_session=True)
    while perf.poll() is None and not (Path("perf.data").exists()
                                       and os.path.getsize("perf.data") > 60000):
        time.sleep(0.02)
    os.killpg(perf.pid, signal.SIGKILL)
    perf.wait()
    assert len(listed_by_weft(status=3)) > 100
    done = weft("convert", "perf.data", "--to", "folded", "-o", "-", status=3)
    assert b"killed" in done.stderr and b"spin;in_thread " in done.stdout


main(globals())
