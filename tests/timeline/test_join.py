# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""Joins fresh recordings."""

import json
import os
import re
import signal
import struct
import subprocess
import time
from pathlib import Path

from harness import main, need, record, run, weft
from haskell import (BLOCK_MARKER, build, calls, events_of, fold, phases, profile, share_right,
                     with_second_recording)

MONO = ("-k", "mono")


def check(files, least, method, status=0):
    stacks, notices = fold(*files, status=status)
    assert method in notices, notices
    assert all(re.fullmatch("thread .+|GC|GC sync|runtime", frames[1])
               for frames, _count in stacks if frames[0] != "perf-exec")
    assert share_right(stacks) >= least, (share_right(stacks), notices)
    return notices


def report(*arguments):
    return json.loads(weft("report", "--json", *arguments).stdout)


def drop_global_block(path):
    """Leaves what a killed program leaves: the capabilities' blocks, and no start-up events."""
    log = Path(path).read_bytes()
    start = next(at for at, kind in events_of(log)
                 if kind == BLOCK_MARKER and log[at + 22:at + 24] == b"\xff\xff")
    Path(path).write_bytes(log[:start])


@with_second_recording
def test_wall_clock():
    files = profile(phases(), *MONO)
    check(files, 0.995, "by the wall clock")
    counted = re.search(rb"SAMPLE events: +(\d+)", run("perf", "report", "--stats", "-i",
                                                       files[0]).stdout)
    assert sum(count for _frames, count in fold(*files)[0]) == int(counted[1])
    with open(files[0], "rb") as recording:
        piped = weft("merge", files[1], "-", "--to", "folded", "-o", "-", input=recording.read())
    assert piped.stdout == weft("merge", *files, "--to", "folded", "-o", "-").stdout


def test_fitted_clock():
    check(profile(phases()), 0.99, "by fitting")


@with_second_recording
def test_fit_finds_the_wall_clock_offset():
    data, log = profile(phases(), *MONO)
    offset = int(re.search(r"clock offset (\d+)ns", fold(data, log)[1])[1])
    content = bytearray(Path(log).read_bytes())
    at = next(at for at, kind in events_of(content) if kind == 43)
    block = 10 + max(start for start, kind in events_of(content)
                     if kind == BLOCK_MARKER and start < at)
    struct.pack_into(">I", content, block, struct.unpack_from(">I", content, block)[0] - 26)
    Path("timeless.eventlog").write_bytes(content[:at] + content[at + 26:])
    found = re.search(r"by fitting.*clock offset (\d+)ns, likely error (\d+)",
                      fold(data, "timeless.eventlog")[1])
    assert abs(int(found[1]) - offset) < 1000 * int(found[2]) + 10_000, (found[0], offset)

    given, notices = fold(data, "timeless.eventlog", "--clock-offset", f"{offset}ns")
    assert "as --clock-offset says" in notices and share_right(given) >= 0.995
    assert share_right(fold(data, log, "--clock-offset", f"{offset + 3_000_000}ns")[0]) < 0.9


def test_drifting_clock():
    data, log = profile(phases(1500))
    content = bytearray(Path(log).read_bytes())
    for at, _kind in list(events_of(content)):
        (nanoseconds,) = struct.unpack_from(">Q", content, at + 2)
        struct.pack_into(">Q", content, at + 2, nanoseconds + nanoseconds * 200 // 10 ** 6)
    Path(log).write_bytes(content)
    check([data, log], 0.99, "by fitting")


def test_stripped_program():
    run("strip", "-o", "phases", phases()[0])
    assert "by when its threads began" in fold(*profile(["./phases", 100]))[1]


def test_killed_run():
    files = profile(phases())
    drop_global_block(files[1])
    check(files, 0.9, "on a guess", status=3)

    log = Path(files[1]).read_bytes()
    Path(files[1]).write_bytes(log[:next(events_of(log))[0]])
    stacks, notices = fold(*files, status=3)
    assert {frames[1] for frames, _count in stacks if "Loop" in frames[-1]} == {"thread ?"}
    assert "does not cover" in notices


def test_different_runs():
    first, second = profile(phases(100), *MONO), profile(calls("foreign", 100), name="other")
    refusal = weft("merge", first[0], second[1], "-o", "out.folded", status=1).stderr.decode()
    assert "not from the same run: the log is of process" in refusal
    assert not os.path.exists("out.folded")

    # In containers, different runs do have the same pid.
    third = profile(phases(100), *MONO, name="third")
    log = bytearray(Path(third[1]).read_bytes())
    pid = json.loads(weft("info", "--json", first[1]).stdout)["header"]["pid"]
    struct.pack_into(">I", log, next(at for at, kind in events_of(log) if kind == 32) + 14, pid)
    Path(third[1]).write_bytes(log)
    assert " s apart" in fold(first[0], third[1], status=1)[1]
    drop_global_block(third[1])
    longer = profile(phases(), name="longer")
    assert "of the samples agree" in fold(longer[0], third[1], status=1)[1]


@with_second_recording
def test_foreign_calls():
    check(profile(calls("foreign"), *MONO), 0.97, "by the wall clock")
    check(profile(calls("foreign")), 0.97, "by fitting")


@with_second_recording
def test_bound_threads_on_more_capabilities_than_cores():
    check(profile(calls("bound"), *MONO, rts=[f"-N{min(os.cpu_count() + 2, 8)}"]), 0.97, "wall")


@with_second_recording
def test_callbacks():
    check(profile(calls("callback"), *MONO), 0.97, "wall")


@with_second_recording
def test_workers_on_the_wrong_capability():
    """Samples mend what the log is made to say: that all later workers begin on capability 0."""
    data, log = profile(calls("callback", 600), *MONO)
    content = bytearray(Path(log).read_bytes())
    for at in [at for at, kind in events_of(content) if kind == 55][3:]:
        struct.pack_into(">H", content, at + 18, 0)
    Path(log).write_bytes(content)
    check([data, log], 0.95, "wall")


@with_second_recording
def test_runtime_without_threads():
    check(profile([build("calls"), "foreign", 150], *MONO, rts=[]), 0.995, "wall")


@with_second_recording
def test_several_programs():
    both = " & ".join(f"{' '.join(map(str, command))} +RTS -N2 -l -ol{name}.eventlog"
                      for name, command in [("a", phases(400)), ("b", calls("foreign", 200)),
                                            ("left-out", phases(100))])
    record("-e", "cpu-clock", "-F", "5000", "-m", "1024", *MONO, "sh", "-c", f"{both}; wait")
    files = ["a.eventlog", "perf.data", "b.eventlog"]
    for log in "a", "b", "left-out":
        pid = json.loads(weft("info", "--json", f"{log}.eventlog").stdout)["header"]["pid"]
        stacks, _notices = fold(*files, "--pid", pid)
        if log == "left-out":
            assert stacks and not any(frames[1].startswith("thread ") for frames, _count in stacks)
        else:
            assert share_right(stacks) >= 0.97


def test_holdup():
    files = profile(calls("holdup", 8), *MONO)
    summary = report(*files)
    # On a busy machine, a longer wait may be for the kernel.
    longest = next(sync for sync in summary["gc"]["syncs"] if "held_up_by" in sync)
    assert longest["held_up_by"] == "thread hog" and longest["duration"] > 10 ** 7, longest
    assert "GC sync" in [activity["name"] for activity in summary["events"][0]["activities"]]
    assert "thread hog" in [sync.get("held_up_by") for sync in report(files[1])["gc"]["syncs"]]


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
    files = profile(["taskset", "-c", core, *calls("foreign", 200)], *MONO, "--switch-events")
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
    record("-e", "sched:sched_switch", "-a", "sleep", "0.3")
    summary = report("perf.data", "--comm", "sleep")
    assert 0.3e9 <= summary["off_cpu"]["blocked"] <= summary["end_time"] - summary["begin_time"] \
        * summary["off_cpu"]["thread_count"], summary["off_cpu"]
    trace = json.loads(weft("convert", "perf.data", "-o", "-", "--to", "trace").stdout)
    assert any(event["name"] == "thread_name" and event["args"]["name"].startswith("CPU ")
               for event in trace["traceEvents"])

    record("-e", "sched:sched_switch", "sh", "-c", "sleep 0.05; sleep 0.05")
    assert "missing-switches" in [notice["code"] for notice in report("perf.data")["notices"]]


def test_running_program():
    need("perf")
    command = [*map(str, phases(10 ** 6)), "+RTS", "-N2", "-l", "-olrun.eventlog"]
    with subprocess.Popen(command, env={}) as program:
        try:
            time.sleep(0.3)
            record("-e", "cpu-clock", "-F", "5000", "-m", "1024", "-p", program.pid, "sleep", "1")
        finally:
            # The runtime then ends its log in order.
            program.send_signal(signal.SIGINT)
    stacks, notices = fold("perf.data", "run.eventlog")
    assert "by fitting" in notices and share_right(stacks) >= 0.99, notices


def test_total_eventlog():
    need("ghc-events")
    data, log = profile(phases(100), *MONO, "-e", "sched:sched_switch")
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


def test_capability_filter():
    files = profile(phases(200), *MONO)
    total = sum(count for _frames, count in fold(*files)[0])
    parts = [sum(count for _frames, count in fold(*files, "--cap", cap)[0]) for cap in (0, 1)]
    assert all(parts) and 0.9 * total < sum(parts) <= total


def test_filters_reach_every_part():
    files = profile(calls("holdup", 4), *MONO)
    names = [thread["name"] for thread in report(*files, "--cap", 1)["green_threads"]]
    assert "thread tidy" in names and "thread hog" not in names

    counts = []
    for flags in [], ["--cap", 0], ["--cap", 1]:
        weft("merge", *files, *flags, "-o", "total.eventlog")
        kinds = [kind for _at, kind in events_of(Path("total.eventlog").read_bytes())]
        counts.append(kinds.count(141))
    assert 0 < counts[1] < counts[0] and 0.9 * counts[0] < counts[1] + counts[2] <= counts[0]


def test_label_filter():
    files = profile(phases(100), *MONO)
    assert sorted(fold(*files, "--label", "alpha")[0]) \
        == sorted(stack for stack in fold(*files)[0] if stack[0][1:2] == ["thread alpha"]) != []
    assert [t["name"] for t in report(files[1], "--label", "beta")["green_threads"]] \
        == ["thread beta"]
    trace = weft("convert", files[1], "--label", "beta", "--to", "trace", "-o", "-").stdout
    assert b'"beta"' in trace and b'"alpha"' not in trace
    assert "needs an eventlog" in fold(files[0], "--label", "alpha", status=1)[1]
    assert b"cannot choose records" in weft("merge", *files, "--label", "alpha", "-o", "x.eventlog",
                                            status=1).stderr


def test_allocation_in_a_range():
    log = profile(phases(200))[1]
    whole, first, second = (report(log, "--time", span)["heap"]["allocated"]
                            for span in ("0s..", "..60ms", "60ms.."))
    assert first + second == whole


@with_second_recording
def test_time_is_counted_once():
    """Neither a call back nor performGC counts as its caller's running."""
    for mode in "callback", "foreign":
        summary = report(*profile(calls(mode), *MONO, "--switch-events"), "--top", 1000)
        sampled = sum(activity["total"] for activity in summary["events"][0]["activities"]
                      if activity["name"].startswith("thread "))
        running = sum(thread["running"] for thread in summary["green_threads"])
        assert 0.8 < running / sampled < 1.2, (mode, running, sampled)


def test_mistakes_are_named():
    data, log = profile(calls("foreign", 50), *MONO)
    assert "outside the recording" in fold(data, log, "--clock-offset", "1ns")[1]
    assert "given twice" in fold(data, log, f"./{log}", status=1)[1]
    assert "only once" in fold(data, "--time", "..1s", "--time", "2s..", status=2)[1]
    drop_global_block(log)
    assert "does not name its kernel threads" in fold(data, log, status=3)[1]


main(globals())
