# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""Joins fresh recordings, so that the runtime gets to hand its capabilities over in new ways."""

import json
import os
import re
import shutil
import signal
import struct
import subprocess
import time
from pathlib import Path

from harness import main, need, record, run, weft
from haskell import build, calls, events_of, fold, profile, report, share_right, true_offset

MONO = ("-k", "mono")


def with_offset(files):
    return [*files, "--clock-offset", f"{true_offset(files[1])}ns"]


def check(files, least):
    stacks, notices = fold(*files)
    assert all(re.fullmatch("thread .+|GC|GC sync|runtime", frames[1])
               for frames, _count in stacks if frames[0] != "perf-exec")
    assert share_right(stacks) >= least, (share_right(stacks), notices)
    return stacks, notices


def test_foreign_calls():
    files = profile(calls("foreign", 100), *MONO)
    stacks, _notices = check(with_offset(files), 0.97)
    counted = re.search(rb"SAMPLE events: +(\d+)", run("perf", "report", "--stats", "-i",
                                                       files[0]).stdout)
    assert sum(count for _frames, count in stacks) == int(counted[1])
    assert "by the wall clock" in fold(*files)[1]


def test_drifting_clock():
    data, log = profile(calls("foreign", 600))
    content = bytearray(Path(log).read_bytes())
    for at, _kind in list(events_of(content)):
        (nanoseconds,) = struct.unpack_from(">Q", content, at + 2)
        struct.pack_into(">Q", content, at + 2, nanoseconds + nanoseconds * 200 // 10 ** 6)
    Path(log).write_bytes(content)
    assert "by fitting" in check([data, log], 0.97)[1]


def test_bound_threads_on_more_capabilities_than_cores():
    crowd = f"-N{min(os.cpu_count() + 2, 8)}"
    check(with_offset(profile(calls("bound", 150), *MONO, rts=[crowd])), 0.97)


def test_callbacks():
    files = with_offset(profile(calls("callback", 600), *MONO, "--switch-events"))
    check(files, 0.97)

    # A call back does not count as its caller's running too.
    summary = report(*files, "--top", 10000)
    assert sum(thread["running"] for thread in summary["green_threads"]) \
        < 1.02 * summary["off_cpu"]["running"]

    # Samples mend what the log is made to say: that all later workers begin on capability 0.
    content = bytearray(Path(files[1]).read_bytes())
    for at in [at for at, kind in events_of(content) if kind == 55][3:]:
        struct.pack_into(">H", content, at + 18, 0)
    Path(files[1]).write_bytes(content)
    check(files, 0.95)


def test_runtime_without_threads():
    files = with_offset(profile([build("calls"), "foreign", 100], *MONO, rts=[]))
    check(files, 0.995)
    assert "thread main" in [thread["name"] for thread in report(files[1])["green_threads"]]


def test_several_programs():
    program = " ".join(map(str, calls("foreign", 100)))
    names = "a", "b", "left-out"
    record("-e", "cpu-clock", "-F", "5000", "-m", "1024", *MONO, "sh", "-c",
           "".join(f"{program} +RTS -N2 -l -ol{name}.eventlog & " for name in names) + "wait")
    files = ["a.eventlog", "perf.data", "b.eventlog",
             *(f"--clock-offset={true_offset(f'{name}.eventlog')}ns" for name in "ab")]
    for name in names:
        pid = json.loads(weft("info", "--json", f"{name}.eventlog").stdout)["header"]["pid"]
        stacks, _notices = fold(*files, "--pid", pid)
        if name == "left-out":
            assert stacks and not any(frames[1].startswith("thread ") for frames, _count in stacks)
        else:
            assert share_right(stacks) >= 0.97


def test_holdup():
    files = with_offset(profile(calls("holdup", 4), *MONO))
    summary = report(*files)
    # On a busy machine, a longer wait may be for the kernel.
    longest = next(sync for sync in summary["gc"]["syncs"] if "held_up_by" in sync)
    assert longest["held_up_by"] == "thread hog" and longest["duration"] > 10 ** 7, longest

    # GHC 9.0's leader spins. Later ones sleep, and may have no sample at all.
    sampled = run("perf", "script", "-i", files[0], "-F", "period,ip,sym").stdout
    spun = sum(map(int, re.findall(rb"(\d+) +\w+ waitForGcThreads", sampled)))
    activities = {a["name"]: a["total"] for a in summary["events"][0]["activities"]}
    assert activities.get("GC sync", 0) >= spun, (activities, spun)

    assert "thread hog" in [sync.get("held_up_by") for sync in report(files[1])["gc"]["syncs"]]
    names = [thread["name"] for thread in report(*files, "--cap", 1)["green_threads"]]
    assert "thread tidy" in names and "thread hog" not in names


def test_wall_time():
    for files in profile(calls("waits", 1), *MONO, "--switch-events"), ["run.eventlog"]:
        threads = {thread["name"]: thread for thread in report(*files)["green_threads"]}
        for thread in threads.values():
            assert thread["lifetime"] == sum(thread[part] for part in (
                "running", "preempted", "runnable", "stopped_for_gc", "blocked"))
            assert thread["blocked"] == sum(thread["blocked_on"].values())
        for name, reason in ("sleeper", "foreign-call"), ("retrier", "stm"), ("taker", "mvar"):
            assert threads[f"thread {name}"]["blocked_on"][reason] > 100_000_000


def add_up_runs(recording):
    """The nanoseconds from each switch in to the switch out, as perf shows them."""
    listing = run("perf", "script", "-i", recording, "--ns", "--show-switch-events",
                  "-F", "tid,time").stdout.decode()
    total, since = 0, {}
    for tid, seconds, rest, way in re.findall(r"(\d+) +(\d+)\.(\d+): +\w+SWITCH (\w+)", listing):
        if way == "IN":
            since[tid] = int(seconds + rest)
        elif tid in since:
            total += int(seconds + rest) - since.pop(tid)
    return total


def test_preemption():
    """On one core, threads that never block take turns."""
    need("taskset")
    core = min(os.sched_getaffinity(0))
    files = profile(["taskset", "-c", core, *calls("foreign", 100)], *MONO, "--switch-events")
    summary = report(*files)
    sampled = {a["name"]: a["total"] for a in summary["events"][0]["activities"]}
    for thread in summary["green_threads"]:
        if thread["name"] in ("thread zeta", "thread alpha"):
            # A hypervisor that takes the core lengthens runs, but adds no samples.
            assert thread["running"] > 0.7 * sampled[thread["name"]], (thread, sampled)
    assert sum(thread["preempted"] for thread in summary["green_threads"]) > 10 ** 7
    running = summary["off_cpu"]["running"]
    assert sum(thread["running"] for thread in summary["green_threads"]) < 1.05 * running
    assert add_up_runs(files[0]) <= running <= summary["end_time"] - summary["begin_time"]


def test_sched_switch():
    # The whole system is recorded, where others may run sleep too.
    os.symlink(shutil.which("sleep"), "napper")
    record("-e", "sched:sched_switch", "-a", "./napper", "0.3")
    summary = report("perf.data", "--comm", "napper")
    assert 0.3e9 <= summary["off_cpu"]["blocked"] \
        <= (summary["end_time"] - summary["begin_time"]) * summary["off_cpu"]["thread_count"], \
        summary["off_cpu"]
    trace = json.loads(weft("convert", "perf.data", "-o", "-", "--to", "trace").stdout)
    assert any(event["name"] == "thread_name" and event["args"]["name"].startswith("CPU ")
               for event in trace["traceEvents"])

    record("-e", "sched:sched_switch", "sh", "-c", "sleep 0.05; sleep 0.05")
    assert "missing-switches" in [notice["code"] for notice in report("perf.data")["notices"]]


def test_running_program():
    need("perf")
    command = [*map(str, calls("foreign", 10 ** 6)), "+RTS", "-N2", "-l", "-olrun.eventlog"]
    with subprocess.Popen(command, env={}) as program:
        try:
            time.sleep(0.3)
            record("-e", "cpu-clock", "-F", "5000", "-m", "1024", "-p", program.pid, "sleep", "0.7")
        finally:
            # The runtime then ends its log in order.
            program.send_signal(signal.SIGINT)
    stacks, notices = fold("perf.data", "run.eventlog")
    assert "by fitting" in notices and share_right(stacks) >= 0.97, notices


def test_total_eventlog():
    need("ghc-events")
    data, log = profile(calls("foreign", 40), *MONO, "-e", "sched:sched_switch")
    notices = weft("merge", data, log, "-o", "total.eventlog").stderr.decode()
    offset = int(re.search(r"clock offset (\d+)ns", notices)[1])
    shown = run("ghc-events", "show", "total.eventlog").stdout.decode().split("\nEvents:\n")[1]
    original = run("ghc-events", "show", log).stdout.decode().split("\nEvents:\n")[1]
    assert sorted(line for line in shown.splitlines() if ": perf event " not in line) \
        == sorted(original.splitlines())

    script = run("perf", "script", "-i", data, "--ns", "-F", "tid,time,event").stdout.decode()
    samples = [(int(t.replace(".", "")), int(tid), event.startswith("sched"))
               for tid, t, event in re.findall(r"(\d+) +([\d.]+): +(\S+)", script)]

    def perf_events(text):
        return sorted((int(t), int(tid), "tracepoint" in what) for t, what, tid in re.findall(
            r"(\d+): perf event (.*) in OS thread (\d+)", text))

    assert perf_events(shown) == sorted((t - offset, *rest) for t, *rest in samples if t > offset)
    weft("convert", data, "--to", "eventlog", "-o", "alone.eventlog")
    alone = perf_events(run("ghc-events", "show", "alone.eventlog").stdout.decode())
    assert [event[1:] for event in alone] == [sample[1:] for sample in sorted(samples)]

    order = [kind for _at, kind in events_of(Path("total.eventlog").read_bytes())
             if kind in (53, 10)]
    assert (53, 10) in zip(order, order[1:])


main(globals())
