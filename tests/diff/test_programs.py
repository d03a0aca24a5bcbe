# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""weft diff on real programs: two builds with a planted regression."""

import gzip
import json
import math
import os
import re
import shutil
from pathlib import Path

from harness import TESTS, check_recorded, main, need, record, run, weft

FIXTURES = TESTS / "diff/fixtures"
LOGS = [FIXTURES / "old.eventlog.gz", FIXTURES / "new.eventlog.gz"]


def diff(*arguments, **options):
    return json.loads(weft("diff", "--json", *arguments, **options).stdout)


def list_codes(summary):
    return [notice["code"] for notice in summary["notices"]]


def read_expected(side):
    """What the runtime's statistics, its heap profile and ghc-events say of a run."""
    text = gzip.decompress((FIXTURES / f"{side}.expected.gz").read_bytes()).decode()
    stats = dict(re.findall(r'\("(\w+)", "(\d+)"\)', text))
    marks = list(map(int, re.findall(r"^(\d+): cap 0: ST\w+ request", text, re.MULTILINE)))
    spans = sorted(stop - start for start, stop in zip(marks[::2], marks[1::2]))
    return {("allocated", ""): int(stats["allocated_bytes"]),
            ("peak_live", ""): int(stats["max_live_bytes"]),
            ("gc_pauses", ""): int(stats["num_GCs"]),
            ("heap_band", "ghc-prim:GHC.Types.I#"): max(map(int, re.findall(r"I#\t(\d+)", text))),
            ("span_median", "request"): spans[math.ceil(len(spans) * 0.5) - 1],
            ("span_p99", "request"): spans[math.ceil(len(spans) * 0.99) - 1]}


def test_eventlogs():
    summary, old, new = diff(*LOGS), read_expected("old"), read_expected("new")
    rows = {(figure, row["name"]): row for figure, rows in summary["figures"].items()
            for row in rows}
    for key in old:
        assert (rows[key]["before"], rows[key]["after"], rows[key]["significant"]) \
            == (old[key], new[key], True), (key, rows[key], old[key], new[key])
    assert summary["figures"]["green_thread_running"][0]["name"] == "thread parser"
    assert not rows["heap_band", "MUT_ARR_PTRS_CLEAN"]["significant"]
    assert "different-commands" not in list_codes(summary)


def test_gates_on_eventlogs():
    growth = read_expected("new")["allocated", ""] / read_expected("old")["allocated", ""] - 1
    limits = {f"allocation={100 * growth - 1:.1f}%": True,
              f"allocation={100 * growth + 1:.1f}%": False,
              "peak-live=100%": True, "p99:request=15%": True, "label:parser=50%": True,
              "label:thread renderer=0%": False,
              "band:MUT_ARR_PTRS_CLEAN=0%": False, "15%": True}
    gates = diff(*LOGS, *(f"--fail-over={limit}" for limit in limits), status=4)["gates"]
    assert [gate["failed"] for gate in gates] == list(limits.values())
    assert gates[-1]["figure"] == "elapsed"
    done = weft("diff", *reversed(LOGS), "--fail-over", "allocation=0%", "--markdown",
                "-o", "a.svg")
    assert b"Passed" in done.stdout and b"a.svg was not drawn" in done.stderr
    assert b"p99:reqest" in weft("diff", *LOGS, "--fail-over", "p99:reqest=5%", status=1).stderr


def test_c_after_a_rebuild():
    """The new build takes the old one's place, and is sampled at another rate."""
    for name, flags, rate in ("old", [], 4000), ("new", ["-DSLOWER=10"], 1000):
        run("gcc", "-O2", "-fno-omit-frame-pointer", *flags, TESTS / "programs/regress.c",
            "-o", "prog")
        record("-ge", "cpu-clock:u", "-F", rate, "./prog", 100, output=f"{name}.data")
    summary = diff("old.data", "new.data")
    rows = summary["events"][0]["functions"]
    assert rows[0]["name"] == "checksum" and rows[0]["significant"] and rows[0]["before"] > 0, rows
    assert "different-commands" not in list_codes(summary)

    record("-e", "cpu-clock:u", "./prog", 10, output="flat.data")
    refusal = weft("diff", "flat.data", "new.data", "--fail-over", "function:parse=9%", status=1)
    assert b"lack their callers" in refusal.stderr
    weft("diff", "old.data", "new.data", "--fail-over", "function:parse=9%", status=4)

    record("-e", "cpu-clock:u", "--call-graph", "fp", "./prog", 10, output="short.data")
    for baseline in "old.pb.gz", "old.syscap":
        weft("convert", "old.data", "-o", baseline)
        message = diff(baseline, "short.data")["notices"][0]["message"]
        assert "“./prog 100” and “./prog 10”" in message
    host = os.uname().nodename.encode()
    Path("moved.syscap").write_bytes(Path("old.syscap").read_bytes().replace(
        b"\0" + host + b"\0", b"\0" + b"?" * len(host) + b"\0"))
    assert "different-hosts" in list_codes(diff("moved.syscap", "new.data"))


def test_haskell_after_a_rebuild():
    need("ghc")
    shutil.copy(TESTS / "programs/Regress.hs", ".")
    for name, flags in ("old", []), ("new", ["-DSLOWER=10"]):
        run("ghc", "-O", "-g", "-eventlog", "-rtsopts", "-fforce-recomp", *flags, "Regress.hs",
            "-o", "prog")
        os.mkdir(name)
        check_recorded(weft("record", "--eventlog", "-o", f"{name}/1.data", "./prog", 60,
                            status=None))
    summary = diff("old", "new")
    assert summary["before"]["runs"] == [["old/1.data", "old/1.eventlog"]]
    event = summary["events"][0]
    for rows, name in (event["functions"], "Main.checksum"), (event["activities"], "thread parser"):
        assert rows[0]["name"] == name and rows[0]["significant"] and rows[0]["before"] > 0, rows


main(globals())
