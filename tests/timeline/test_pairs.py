# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""Joins the checked-in recordings of each GHC. A sample's own symbol tells its thread."""

import json
import os
import re
import struct
from pathlib import Path

from harness import main, weft
from haskell import (BLOCK_MARKER, GHCS, events_of, fold, pair, report, share_right, true_offset,
                     unpack)

PID, WALL_CLOCK = 32, 43


def offset_in(notices):
    found = re.search(r"clock offset (\d+)ns(?:, likely error (\d+))?", notices)
    return int(found[1]), 1000 * int(found[2] or 0)


def drop_global_blocks(path):
    """Leaves what a killed program leaves: the capabilities' blocks, and no start-up events."""
    log = Path(path).read_bytes()
    starts = [at for at, kind in events_of(log) if kind == BLOCK_MARKER]
    blocks = [log[start:end] for start, end in zip(starts, [*starts[1:], -2])]
    Path(path).write_bytes(log[:starts[0]] + b"".join(b for b in blocks if b[22:24] != b"\xff\xff"))


def test_logs_read_as_their_own_ghc_events_shows_them():
    for ghc in GHCS:
        log, expected = unpack(ghc, "wall.eventlog", "wall.expected")
        assert weft("dump", log).stdout == Path(expected).read_bytes(), ghc
        assert weft("convert", log, "--to", "eventlog", "-o", "-").stdout == Path(log).read_bytes()


def test_clocks():
    for ghc in GHCS:
        stacks, notices = fold(*pair(ghc, "wall"))
        assert "by the wall clock" in notices and share_right(stacks) >= 0.995, (ghc, notices)
        assert abs(offset_in(notices)[0] - true_offset("wall.eventlog")) < 5000, ghc
        assert sum(count for frames, count in stacks if frames[1] == "thread ?") \
            < 0.01 * sum(count for _frames, count in stacks)

        stacks, notices = fold(*pair(ghc, "fitted"))
        assert "by fitting" in notices and share_right(stacks) >= 0.98, (ghc, notices)


def test_spinning_for_a_collection():
    """GHC 9.0 waits for the other capabilities on its processor, so the wait has samples."""
    stacks, _notices = fold(*pair("9.0.2", "wall"))
    assert any(frames[1] == "GC sync" for frames, _count in stacks)


def test_fit_finds_the_wall_clock_offset():
    data, log, *options = pair(GHCS[0], "wall")
    offset, content = true_offset(log), bytearray(Path(log).read_bytes())
    at = next(at for at, kind in events_of(content) if kind == WALL_CLOCK)
    block = 10 + max(start for start, kind in events_of(content)
                     if kind == BLOCK_MARKER and start < at)
    struct.pack_into(">I", content, block, struct.unpack_from(">I", content, block)[0] - 26)
    Path(log).write_bytes(content[:at] + content[at + 26:])
    notices = fold(data, log, *options)[1]
    found, error = offset_in(notices)
    assert "by fitting" in notices and abs(found - offset) < error + 10_000, (notices, offset)

    given, notices = fold(data, log, *options, "--clock-offset", f"{offset}ns")
    assert "as --clock-offset says" in notices and share_right(given) >= 0.995
    late = fold(data, log, *options, "--clock-offset", f"{offset + 10_000_000}ns")[0]
    assert share_right(late) < 0.95


def test_program_without_symbols():
    data, log, *options = pair(GHCS[0], "fitted")
    os.remove("calls")
    assert "by when its threads began" in fold(data, log, *options)[1]


def test_piped_recording():
    data, log, *options = pair(GHCS[0], "wall")
    options += ["--to", "folded", "-o", "-"]
    assert weft("merge", log, "-", *options, input=Path(data).read_bytes()).stdout \
        == weft("merge", data, log, *options).stdout


def test_killed_run():
    for ghc in GHCS[0], GHCS[-1]:
        data, log, *options = pair(ghc, "fitted")
        drop_global_blocks(log)
        stacks, notices = fold(data, log, *options, status=3)
        assert "on a guess" in notices and "does not name its kernel threads" in notices, notices
        assert share_right([stack for stack in stacks if "Work" not in stack[0][-1]], 100) >= 0.9

    content = Path(log).read_bytes()
    Path(log).write_bytes(content[:next(events_of(content))[0]])
    stacks, notices = fold(data, log, *options, status=3)
    assert {frames[1] for frames, _count in stacks if "Loop" in frames[-1]} == {"thread ?"}
    assert "does not cover" in notices


def test_different_runs():
    data, log, *options = pair(GHCS[0], "wall")
    other = pair(GHCS[0], "fitted")[1]
    refusal = weft("merge", data, other, "-o", "out.folded", status=1).stderr.decode()
    assert "not from the same run: the log is of process" in refusal
    assert not os.path.exists("out.folded")

    # In containers, different runs do have the same pid.
    content = bytearray(Path(other).read_bytes())
    pid = json.loads(weft("info", "--json", log).stdout)["header"]["pid"]
    struct.pack_into(">I", content, next(at for at, kind in events_of(content) if kind == PID) + 14,
                     pid)
    Path(other).write_bytes(content)
    assert " s apart" in fold(data, other, *options, status=1)[1]

    data, other, _program = unpack(GHCS[-1], "nonmoving.data", "leak.eventlog", "troubles")
    drop_global_blocks(other)
    assert "of the samples agree" in fold(data, other, *options, status=1)[1]


def test_separate_logs_add_up():
    logs = unpack(GHCS[0], "wall.eventlog", "fitted.eventlog")
    both, first, second = report(*logs), report(logs[0]), report(logs[1])
    assert "separate-runs" in [notice["code"] for notice in both["notices"]]
    for part, key in ("gc", "count"), ("gc", "total"), ("gc", "elapsed"), ("heap", "allocated"):
        assert both[part][key] == first[part][key] + second[part][key], key
    assert both["heap"]["peak_live"] == max(first["heap"]["peak_live"], second["heap"]["peak_live"])


def test_separate_recordings_are_named():
    first, second = unpack(GHCS[0], "wall.data", "fitted.data")
    Path("copy.data").write_bytes(Path(first).read_bytes())
    for other, is_separate in (second, True), ("copy.data", False):
        codes = [notice["code"] for notice in report(first, other)["notices"]]
        assert ("separate-runs" in codes) == is_separate, codes


def test_forked_child():
    for ghc in GHCS:
        files = unpack(ghc, "forks.data", "parent.eventlog", "child.eventlog", "forks")[:3]
        stacks, notices = fold(*files, "--sysroot", ".", "--debug-dir", ".")
        owners = {(frames[1], re.search("parent|child", frames[-1])[0])
                  for frames, _count in stacks if "Loop" in frames[-1]}
        assert owners == {("thread parent", "parent"), ("thread child", "child")}, (ghc, owners)
        alone = report(*files[1:])
        assert alone["end_time"] - alone["begin_time"] < 10 ** 9, ghc


def test_threads_run_no_longer_than_their_kernel_threads():
    """Those that sleep in a foreign call, above all, must not get another kernel thread's time."""
    for ghc in GHCS:
        summary = report(*pair(ghc, "wall"))
        sampled = {a["name"]: a["total"] for a in summary["events"][0]["activities"]}
        assert sum(t["running"] for t in summary["green_threads"]) <= summary["off_cpu"]["running"]
        for thread in summary["green_threads"]:
            assert abs(thread["running"] - sampled.get(thread["name"], 0)) \
                < 0.25 * thread["running"] + 10 ** 6, (ghc, thread, sampled)


def test_nonmoving_collector_is_gc():
    files = unpack(GHCS[-1], "nonmoving.data", "nonmoving.eventlog", "troubles")[:2]
    stacks = fold(*files, "--sysroot", ".", "--debug-dir", ".", "--comm", "nonmoving-mark")[0]
    assert sum(count for frames, count in stacks if "GC" in frames[1:3]) \
        > 0.99 * sum(count for _frames, count in stacks) > 100
    trace = json.loads(weft("convert", files[1], "--to", "trace", "-o", "-").stdout)
    assert {"GC mark", "GC sweep"} <= {event["name"] for event in trace["traceEvents"]}


def test_capability_filter():
    files = pair(GHCS[0], "wall")
    total = sum(count for _frames, count in fold(*files)[0])
    parts = [sum(count for _frames, count in fold(*files, "--cap", cap)[0]) for cap in (0, 1)]
    assert all(parts) and 0.9 * total < sum(parts) <= total

    counts = []
    for flags in [], ["--cap", 0], ["--cap", 1]:
        weft("merge", *files, *flags, "-o", "total.eventlog")
        kinds = [kind for _at, kind in events_of(Path("total.eventlog").read_bytes())]
        counts.append(kinds.count(141))
    assert 0 < counts[1] < counts[0] and 0.9 * counts[0] < counts[1] + counts[2] <= counts[0]


def test_label_filter():
    files = pair(GHCS[0], "wall")
    assert sorted(fold(*files, "--label", "alpha")[0]) \
        == sorted(stack for stack in fold(*files)[0] if stack[0][1:2] == ["thread alpha"]) != []
    trace = weft("convert", files[1], "--label", "beta", "--to", "trace", "-o", "-").stdout
    assert b'"beta"' in trace and b'"alpha"' not in trace
    for label in "beta", "main", "5":
        assert [t["name"] for t in report(files[1], "--label", label)["green_threads"]] \
            == [f"thread {label}"]
    assert "needs an eventlog" in fold(files[0], "--label", "alpha", status=1)[1]
    assert b"cannot choose records" in weft("merge", *files, "--label", "alpha", "-o", "x.eventlog",
                                            status=1).stderr


def test_mistakes_are_named():
    data, log, *_options = pair(GHCS[0], "wall")
    assert "outside the recording" in fold(data, log, "--clock-offset", "1ns")[1]
    assert "given twice" in fold(data, log, f"./{log}", status=1)[1]
    assert "only once" in fold(data, "--time", "..1s", "--time", "2s..", status=2)[1]


main(globals())
