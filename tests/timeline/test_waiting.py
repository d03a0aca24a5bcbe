# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""Records programs that wait. The expected times are those that perf shows in the same file."""

import functools
import gzip
import json
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from time import sleep

from harness import TESTS, Skip, check_recorded, main, need, run, weft

KEPT = tempfile.TemporaryDirectory()
PARTS = ("running", "preempted", "runnable", "blocked", "unknown")
WAITING = ("flush_under_lock", "query_wait_lock", "short_nap", "long_sleep")


def record(*arguments):
    done = weft("record", "--off-cpu", "-N", "-m", "32M", *arguments, status=None)
    check_recorded(done)
    if b"this user may" in done.stderr:
        raise Skip("this user may not record the scheduler's tracepoints")


def report(*arguments):
    return json.loads(weft("report", "--json", "--top", 100, *arguments).stdout)


def fold(*arguments):
    lines = weft("convert", "--to", "folded", "-o", "-", *arguments).stdout.decode().splitlines()
    return [(line.rsplit(" ", 1)[0].split(";"), int(line.rsplit(" ", 1)[1])) for line in lines]


@functools.cache
def record_locks():
    program, data = Path(KEPT.name, "locks"), Path(KEPT.name, "locks.data")
    run("gcc", "-O1", "-pthread", TESTS / "programs/locks.c", "-o", program)
    record("--call-graph", "dwarf,2048", "-o", data, program, 400)
    return data


@functools.cache
def ask_perf():
    """Each record of the locks' recording: its tid, its time and its text, with the stack."""
    need("perf")
    text = run("perf", "script", "-i", record_locks(), "--ns", "--no-inline", "--show-task-events",
               "--show-switch-events", "-F", "tid,time,event,ip,sym").stdout.decode()
    fields = re.split(r"^ *(\d+) +(\d+)\.(\d{9}): ", text, flags=re.M)[1:]
    return [(int(fields[i]), int(fields[i + 1] + fields[i + 2]), fields[i + 3])
            for i in range(0, len(fields), 4)]


def test_functions_wait_as_long_as_perf_says():
    expected, stacks, left = Counter(), {}, {}
    for tid, time, text in ask_perf():
        if "sched_switch" in text:
            stacks[tid] = text
        elif "SWITCH OUT" in text:
            left[tid] = time
        elif "SWITCH IN" in text and tid in left:
            expected.update({name: time - left[tid] for name in WAITING if name in stacks[tid]})
    folded = fold(record_locks(), "--event", "off-cpu")
    event, = report(record_locks(), "--event", "off-cpu")["events"]
    reported = {function["name"]: function["total"] for function in event["own_functions"]}
    assert expected["long_sleep"] >= 250e6
    for name in WAITING:
        total = sum(time for frames, time in folded if name in frames)
        assert total == reported[name] == expected[name], (name, total, reported, expected)


def test_parts_add_up_to_each_life():
    births, lives = {}, {}
    for tid, time, text in ask_perf():
        if match := re.search(r"FORK\(\d+:(\d+)|COMM exec: .*/(\d+)", text):
            births[int(match[1] or match[2])] = time
        elif "RECORD_EXIT" in text:
            lives[tid] = time - births[tid]
    summary = report(record_locks())
    wall, = (event for event in summary["events"] if event["name"] == "wall")
    assert summary["events"][0]["name"] != "wall" and len(lives) == 6
    assert {t["tid"]: sum(t[part] for part in PARTS)
            for t in summary["off_cpu"]["threads"]} == lives
    assert {thread["tid"]: thread["total"] for thread in wall["threads"]} == lives


def test_wakers():
    wakers = {(wait["thread"], wait["waker"]): wait
              for wait in report(record_locks())["off_cpu"]["wakers"]}
    for_flusher, asleep = wakers["worker", "flusher"], wakers["poller", "timer"]
    assert for_flusher["function"] == "query_wait_lock", for_flusher
    assert "pthread_mutex_lock" in for_flusher["call"], for_flusher
    assert "flush_under_lock" in for_flusher["waker_stack"], for_flusher
    assert asleep["function"] == "long_sleep" and asleep["total"] > 240e6, asleep
    assert ("poller", "worker") not in wakers
    assert re.search(r"worker in query_wait_lock.*, for flusher",
                     weft("report", "--top", 20, record_locks()).stdout.decode())


def test_trace_has_flows():
    events = json.loads(weft("convert", record_locks(), "--to", "trace", "-o", "-").stdout)[
        "traceEvents"]
    names = {e["tid"]: e["args"]["name"] for e in events if e["name"] == "thread_name"}
    starts = {e["id"]: e for e in events if e["ph"] == "s"}
    flows = [(starts[e["id"]], e) for e in events if e["ph"] == "f"]
    wake_ups = {(tid, time) for tid, time, text in ask_perf() if "sched_waking" in text}
    from_flusher = [start for start, end in flows
                    if (names[start["tid"]], names[end["tid"]]) == ("flusher", "worker")]
    assert any((start["tid"], round(start["ts"] * 1000)) in wake_ups for start in from_flusher)
    runnable = {(e["tid"], e["ts"]) for e in events if e["name"] == "runnable"}
    assert all((end["tid"], end["ts"]) in runnable for _start, end in flows)


def test_every_output_takes_the_derived_events():
    for event in "off-cpu", "wall":
        for output in "flamegraph", "pprof", "trace", "syscap":
            data = weft("convert", record_locks(), "--event", event, "--to", output,
                        "-o", "-").stdout
            assert b"long_sleep" in (gzip.decompress(data) if output == "pprof" else data)


def test_pprof_keeps_the_derived_events():
    weft("convert", record_locks(), "-o", "stored.pb.gz")
    totals = [{event["name"]: event["total"] for event in report(file)["events"]}
              for file in ("stored.pb.gz", record_locks())]
    assert totals[0]["off-cpu"] == totals[1]["off-cpu"] and totals[0]["wall"] == totals[1]["wall"]


def test_threads_that_never_run():
    script = ("import sys, threading, time; thread = threading.Thread(target=sys.stdin.read); "
              "thread.start(); time.sleep(0.2); print(thread.native_id, flush=True)\n"
              "while thread.is_alive(): time.sleep(0.01) if sys.argv[1:] else thread.join()")
    for others_run in ["yes"], []:
        with subprocess.Popen([sys.executable, "-c", script, *others_run], stdin=subprocess.PIPE,
                              stdout=subprocess.PIPE) as program:
            tid = int(program.stdout.readline())
            while any(") S " not in Path(f"/proc/{task}/stat").read_text()
                      for task in (tid, program.pid)):
                sleep(0.01)
            record("-p", program.pid, "sleep", 0.5)
        summary = report("perf.data")
        notice, = (notice for notice in summary["notices"] if notice["code"] == "silent-threads")
        assert notice["count"] == 2 - len(others_run), notice
        if others_run:
            hung, = (thread for thread in summary["off_cpu"]["threads"] if thread["tid"] == tid)
            assert hung["unknown"] > 0.3e9 and hung["running"] == 0, hung


def test_run_queue_agrees_with_schedstat():
    threads = report(TESTS / "fixtures/run-queue.data")["off_cpu"]["threads"]
    sleeper, = (thread for thread in threads
                if thread["name"] == "run-queue" and thread["tid"] == thread["pid"])
    expected = int((TESTS / "fixtures/run-queue.data.expected").read_text())
    assert sleeper["runnable"] > sleeper["blocked"] > 30e6, sleeper
    assert abs(sleeper["runnable"] + sleeper["preempted"] - expected) < 0.05 * expected, sleeper


@functools.cache
def build_holdups():
    need("ghc")
    run("ghc", "-O", "-g", "-threaded", "-eventlog", "-rtsopts", "-outputdir", ".",
        TESTS / "programs/Holdups.hs", "-o", Path(KEPT.name, "holdups"))
    return Path(KEPT.name, "holdups")


def report_holdups(mode):
    record("--eventlog", "-o", "run.data", build_holdups(), mode, "+RTS", "-N2")
    return report("run.data", "run.eventlog")


def test_foreign_call_is_named():
    waits = {(wait["thread"], wait["reason"]): wait
             for wait in reversed(report_holdups("safe")["green_waits"])}
    assert waits["thread culprit", "foreign-call"]["call"] == "usleep", waits
    assert waits["thread main", "mvar"]["waker"] == "thread culprit", waits


def find_holdup(mode):
    summary = report_holdups(mode)
    return next(sync for sync in summary["gc"]["syncs"]
                if sync.get("held_up_by") == "thread culprit")


def test_unsafe_call_that_holds_up_a_sync():
    sync = find_holdup("unsafe")
    assert (sync["state"], sync["call"]) == ("asleep", "usleep") and "safe" in sync["advice"], sync
    assert re.search(r"thread culprit, asleep in .*usleep",
                     weft("report", "--top", 20, "run.data", "run.eventlog").stdout.decode())


def test_loop_that_holds_up_a_sync():
    sync = find_holdup("loop")
    assert "checksum" in sync["function"] and "state" not in sync, sync
    assert "-fno-omit-yields" in sync["advice"], sync


main(globals())
