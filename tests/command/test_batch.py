# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""Filters, the report, and converting many files."""

import gzip
import json
import os
import pty
import re
import resource
import shutil
import signal
import statistics
import struct
import subprocess
from pathlib import Path

from harness import N_SPIN_SAMPLES, QUEENS, SPIN, TESTS, WEFT, main, run, weft
from haskell import BLOCK_MARKER, events_of

SHOWN = gzip.decompress((TESTS / "fixtures/queens.eventlog.expected.gz").read_bytes()).decode()


def dump(path, *options):
    return [json.loads(line) for line in weft("dump", "--json", path, *options).stdout.splitlines()]


def report(*arguments, **options):
    return json.loads(weft("report", "--json", *arguments, **options).stdout)


def count_folded(*arguments):
    lines = weft("convert", "--to", "folded", "--weight", "samples", "-o", "-", *arguments).stdout
    return sum(int(line.split()[-1]) for line in lines.splitlines())


def test_perf_filters():
    records = dump(SPIN)
    start = min(record["time"] for record in records if record.get("time"))
    samples = [record for record in records if record["kind"] == "sample"]
    tid, middle = samples[-1]["tid"], samples[len(samples) // 2]["time"] - start
    for options, passes in [
            (["--tid", f"{tid},1"], lambda s: s["tid"] == tid),
            (["--pid", samples[0]["pid"]], lambda s: s["pid"] == samples[0]["pid"]),
            (["--time", f"..{middle}ns"], lambda s: s["time"] - start < middle),
            (["--time", f"{middle / 1000}us..", "--tid", tid],
             lambda s: s["time"] - start >= middle and s["tid"] == tid),
            (["--comm", "spin", "--event", "cpu-clock"], lambda s: True)]:
        expected = list(filter(passes, samples))
        assert expected and dump(SPIN, "--kind", "sample", *options) == expected, options
        assert count_folded(SPIN, *options) == len(expected)
        assert report(SPIN, *options)["events"][0]["samples"] == len(expected)
        weft("convert", SPIN, "-o", "part.eventlog", *options)
        assert len(dump("part.eventlog", "--kind", "perf-counter")) == len(expected)
    assert dump(SPIN, "--comm", "nobody") == []
    refused = weft("convert", SPIN, "--comm", "nobody", "--to", "folded", status=1)
    assert b"filters" in refused.stderr
    assert b"passes the filters" in weft("convert", SPIN, "--comm", "nobody").stderr


def test_eventlog_filters():
    expected = [int(t) for t in re.findall(r"^(\d+): cap 1: (?:starting|finished) GC", SHOWN, re.M)
                if 10 ** 8 <= int(t) < 3 * 10 ** 8]
    options = ["--cap", "1", "--time", "100ms..0.3"]
    assert [r["time"] for r in dump(QUEENS, "--kind", "gc-start,gc-end", *options)] == expected
    weft("convert", QUEENS, "-o", "part.eventlog", *options)
    assert [r["time"] for r in dump("part.eventlog", "--kind", "gc-start,gc-end")] == expected
    assert dump(QUEENS, "--comm", "queens") == dump(QUEENS) and dump(QUEENS, "--pid", "1") == []

    trace = json.loads(weft("convert", QUEENS, "--to", "trace", "-o", "-", *options).stdout)
    assert all(1e5 <= e["ts"] and e["ts"] + e.get("dur", 0) <= 3e5 + 1e-3
               for e in trace["traceEvents"] if e["ph"] != "M")
    assert "Capability 0" not in json.dumps(trace)
    threads = report(QUEENS, "--time", "100ms..0.3")["green_threads"]
    assert max(thread["lifetime"] for thread in threads) == 2 * 10 ** 8


def test_filters_that_cannot_apply():
    for status, words, arguments in [
            (2, "START..END", [SPIN, "--time", "2s..1s"]),
            (2, "START..END", [SPIN, "--time", "2s"]),
            (2, "not a time", [SPIN, "--time", "1x.."]),
            (2, "not a time", [SPIN, "--time", "nan.."]),
            (2, "numbers", [SPIN, "--pid", "x"]), (2, "numbers", [SPIN, "--pid", "9" * 30]),
            (1, "needs an eventlog", [SPIN, "--cap", "0"]),
            (1, "needs a perf recording", [QUEENS, "--tid", "1"]),
            (1, "the recording has cpu-clock", [SPIN, "--event", "cycles"])]:
        for command in "dump", "convert", "report":
            assert words in weft(command, *arguments, status=status).stderr.decode()
    assert b"gc-start" in weft("dump", QUEENS, "--kind", "sample", status=1).stderr


def test_report_figures():
    pauses, since, leader = [], None, None
    for t, cap, what in re.findall(r"^(\d+): cap (\d): (requesting \w+ GC|finished GC)",
                                   SHOWN, re.M):
        if what != "finished GC":
            since, leader = int(t), cap
        elif cap == leader:
            pauses.append(int(t) - since)
            leader = None
    summary = report(QUEENS)
    assert {key: summary["gc"][key] for key in ("count", "total", "median", "p99", "longest")} == {
        "count": len(pauses), "total": sum(pauses), "median": statistics.median_low(pauses),
        "p99": sorted(pauses)[-(len(pauses) // 100) - 1], "longest": max(pauses)}
    assert summary["heap"]["peak_size"] == max(
        map(int, re.findall(r"size of heap capset 0: (\d+)", SHOWN)))
    assert summary["green_thread_count"] == SHOWN.count("creating thread")
    functions = {f["name"]: f for f in summary["events"][0]["functions_by_total"]}
    assert functions["MAIN"]["total"] == summary["events"][0]["total"]


def test_report_of_a_cut_file():
    Path("perf.data").write_bytes(SPIN.read_bytes()[:SPIN.stat().st_size // 2])
    summary = report(status=3)
    assert not summary["complete"] and 0 < summary["events"][0]["samples"] < N_SPIN_SAMPLES
    assert summary["files"] == ["perf.data"]


def on_terminal(*arguments, env=None, rows=24, feed=None):
    """What the command shows, with both of its outputs on a terminal."""
    ours, theirs = pty.openpty()
    run("stty", "-F", os.ttyname(theirs), "rows", rows, "cols", 80)
    with subprocess.Popen([WEFT, *map(str, arguments)], stdin=subprocess.PIPE, stdout=theirs,
                          stderr=theirs, env=os.environ | {"TERM": "xterm"} | (env or {})) as child:
        os.close(theirs)
        shown = b""
        try:
            while True:
                shown += os.read(ours, 4096)
                if feed and b"%" in shown:
                    child.stdin.write(feed)
                    child.stdin.close()
                    feed = None
        except OSError:
            os.close(ours)
    return shown.decode()


def test_report_fits_the_screen():
    for rows in 24, 50:
        lines = on_terminal("report", QUEENS, env={"NO_COLOR": "1"}, rows=rows).splitlines()
        assert rows // 2 < len(lines) < rows and max(map(len, lines)) <= 80
        assert "\033[1m" not in "".join(lines)
    assert "\033[1m" in on_terminal("report", QUEENS)
    assert b"\033" not in weft("report", QUEENS).stdout


def test_progress_bar():
    shown = on_terminal("convert", "-", "-o", "out.folded", feed=QUEENS.read_bytes())
    assert re.search(r"\[.*-+\] +0%", shown) and shown.endswith("\r\033[K")
    assert weft("convert", QUEENS, "-o", "out.folded").stderr == b""


def test_batch():
    for path in "runs/a/perf.data", "runs/b/perf.data", "runs/b/c/log":
        os.makedirs(os.path.dirname(path), exist_ok=True)
        shutil.copy(SPIN if path.endswith("data") else QUEENS, path)
    Path("runs/notes.txt").write_text("not a recording")
    Path("runs/cut.eventlog").write_bytes(QUEENS.read_bytes()[:-50])
    os.symlink(".", "runs/loop")
    listed = weft("convert", "runs", "--to", "trace", "-d", "out", "-j", 3,
                  status=3).stderr.decode()
    assert sorted(os.listdir("out")) == ["cut.json", "log.json", "perf-2.json", "perf.json"]
    assert listed.endswith("in part: 1 of 4\nweft:   runs/cut.eventlog\n")
    assert "weft: runs/b/perf.data -> out/perf-2.json\n" in listed

    os.mkdir("empty")
    listed = weft("convert", "missing", "runs", "-d", "more", "empty", status=1).stderr.decode()
    assert listed.endswith("failed: 2 of 6\nweft:   missing\nweft:   empty\n")
    assert len(os.listdir("more")) == 4


def list_files(folder):
    return sorted(str(path.relative_to(folder)) for path in Path(folder).rglob("*.*"))


def test_mirrored_folders():
    for path in "runs/a/perf.data", "runs/b/c/perf.data":
        os.makedirs(os.path.dirname(path))
        shutil.copy(SPIN, path)
    for inputs, expected in [
            (["runs"], ["a/perf.folded", "b/c/perf.folded"]),
            (["runs/b/"], ["c/perf.folded"]),
            (["runs/a/perf.data", "runs/b/../b/c/perf.data"], ["a/perf.folded", "b/c/perf.folded"]),
            (["runs/a/perf.data"], ["perf.folded"])]:
        weft("convert", *inputs, "--mirror", "--to", "folded", "-d", "out")
        assert list_files("out") == expected
        shutil.rmtree("out")
    for _second_time in range(2):
        weft("convert", "runs", "--mirror", "--to", "folded", "-d", "runs")
        assert len(list_files("runs")) == 4


def test_folder_of_stored_profiles():
    os.mkdir("stored")
    weft("convert", SPIN, "-o", "stored/run.pb.gz")
    weft("convert", "stored", "--to", "folded", "-d", "again")
    assert os.listdir("again") == ["run.folded"]


def test_bad_links_and_unreadable_folders():
    os.makedirs("runs/locked", mode=0)
    os.chmod("runs", 0o700)
    os.symlink("loop", "runs/loop")
    os.symlink("nowhere", "runs/dangling")
    shutil.copy(SPIN, "runs/z.data")
    as_user = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] * (os.getuid() == 0)
    said = run(*as_user, WEFT, "convert", "runs", status=1, env=os.environ).stderr.decode()
    assert os.path.exists("z.syscap") and "runs/locked: Permission denied" in said
    assert "runs/loop is skipped" in said and "runs/dangling is skipped" in said


def test_jobs_run_at_once():
    """Each pipe is fed only once all are open, so this ends only if all are read together."""
    names = [f"pipe{i}" for i in range(12)]
    for name in names:
        os.mkfifo(name)
    with subprocess.Popen([WEFT, "convert", "-j", "12", "--to", "folded", *names]) as child:
        for pipe in [open(name, "wb") for name in names]:
            with pipe:
                pipe.write(QUEENS.read_bytes())
    assert child.returncode == 0 and len(list(Path().glob("*.folded"))) == 12


def test_cores_change_nothing():
    for command in ["report", "--json"], ["merge", "-o", "-", "--to", "folded"]:
        assert weft(*command, SPIN, "-j", 1).stdout == weft(*command, SPIN, "-j", 5).stdout
    weft("convert", SPIN, QUEENS, "--to", "folded", "-j", 5)
    assert Path("spin.folded").read_bytes() \
        == weft("convert", SPIN, "--to", "folded", "-o", "-").stdout
    assert b"above 0" in weft("report", SPIN, "-j", 0, status=2).stderr


def test_interrupted_batch():
    for name in "a", "b", "c":
        os.mkfifo(name)
    with subprocess.Popen([WEFT, "convert", "-j", "2", "-d", "out", "a", "b", "c"]) as child:
        with open("a", "wb"), open("b", "wb"):
            child.send_signal(signal.SIGINT)
            assert child.wait() == -signal.SIGINT
    assert os.listdir("out") == []


def test_no_room():
    def limit_size():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (200, 200))

    for line in weft("convert", "--list-formats").stdout.decode().splitlines():
        name = line.split()[0]
        source = SPIN if name == "perf" else QUEENS
        Path("old").write_text("kept")
        weft("convert", source, "--to", name, "-o", "old", status=1, preexec_fn=limit_size)
        assert os.listdir() == ["old"] and Path("old").read_text() == "kept", name
        assert b"No space" in weft("convert", source, "--to", name, "-o", "/dev/full",
                                   status=1).stderr, name


def test_no_recording_is_overwritten():
    Path("spin.eventlog").write_text("a program's log")
    weft("convert", SPIN, "--to", "eventlog")
    assert Path("spin.eventlog").read_text() == "a program's log"
    assert os.path.exists("spin-2.eventlog")


def test_what_is_left_out_is_named():
    said = weft("merge", SPIN, SPIN.with_name("tracepoint.data"), "-o", "both.folded").stderr
    assert b"Choose another with --event: sched:" in said, said
    for question in [], ["--tree"]:
        said = weft("report", SPIN.with_name("run-queue.data"), *question).stdout
        assert b"sched:sched_switch (70), sched:sched_waking (43)" in b" ".join(said.split()), said
    assert b"nothing in the recording" in weft("report", QUEENS, "--label", "nobody").stdout
    assert b"one program" in weft("merge", QUEENS, "-", "-o", "both.heap.svg", status=1,
                                  input=QUEENS.read_bytes()).stderr


def test_label_without_a_join():
    lines = weft("convert", QUEENS, "--label", "lists", "--to", "folded", "-o", "-").stdout
    assert b"placeInLists" in lines and b"attacked" not in lines


def test_times_count_from_the_start():
    """A time that is shown can be given to --time, however late the log's first event comes."""
    log = bytearray(QUEENS.read_bytes())
    for at, kind in list(events_of(log)):
        for field in [at + 2, at + 14] if kind == BLOCK_MARKER else [at + 2]:
            struct.pack_into(">Q", log, field, struct.unpack_from(">Q", log, field)[0] + 7 * 10**9)
    Path("late.eventlog").write_bytes(log)

    for path, delay in (QUEENS, 0), ("late.eventlog", 7):
        longest = report(path)["gc"]["syncs"][0]["time"]
        for flags in [], ["--time", f"{delay + 0.05}.."]:
            assert report(path, *flags)["origin_time"] == 0
            text = weft("report", path, "--top", 1, *flags).stdout.decode()
            number, unit = text.split("held up by")[1].splitlines()[1].split()[2:4]
            assert abs(float(number) * {"ms": 1e6, "s": 1e9}[unit] / longest - 1) < 0.005

    chart = weft("convert", "late.eventlog", "--to", "heap", "-o", "-").stdout
    assert b">7.1<" in chart and b">0.1<" not in chart
    assert report(SPIN, "--time", "1ms..")["origin_time"] \
        == min(record["time"] for record in dump(SPIN) if record.get("time"))


def test_open():
    os.makedirs("bin")
    options = {"env": {"PATH": os.path.abspath("bin"), "XDG_CACHE_HOME": os.path.abspath("cache")}}
    assert b"not installed" in weft("open", SPIN, status=1, **options).stderr
    Path("bin/sysprof").write_text('#!/bin/sh\necho "$1"\n')
    os.chmod("bin/sysprof", 0o755)
    os.makedirs("cache/weft")
    for age in range(30):
        Path(f"cache/weft/{age}.syscap").touch()
        os.utime(f"cache/weft/{age}.syscap", (0, 1000 - age))
    shown = Path(weft("open", SPIN, **options).stdout.decode().strip())
    assert shown.read_bytes()[:4] == struct.pack("=I", 0xFDCA975E)
    assert set(os.listdir("cache/weft")) == {shown.name, *(f"{age}.syscap" for age in range(19))}
    os.truncate("cache/weft/3.syscap", 1 << 30)
    os.utime("cache/weft/3.syscap", (0, 997))
    weft("open", SPIN, **options)
    assert set(os.listdir("cache/weft")) == {shown.name, "0.syscap", "1.syscap", "2.syscap"}
    assert weft("open", "bin/sysprof", status=1, **options).stdout == b""


main(globals())
