# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""weft diff. The statistics and the matching of names have tests of their own, in C."""

import json
import os
import re
import shutil
import xml.etree.ElementTree as ET
from pathlib import Path

from harness import QUEENS, SPIN, main, weft

BEFORE = {"main;parse;lex": 2000, "main;render": 7000, "main;old": 1000}
AFTER = {"main;parse;lex": 4500, "main;render": 7020, "main;fresh": 800}


def write(path, stacks, factor=1):
    Path(path).parent.mkdir(exist_ok=True)
    Path(path).write_text("".join(f"{stack} {round(count * factor)}\n"
                                  for stack, count in stacks.items()))
    return path


def diff(*arguments, **options):
    return json.loads(weft("diff", "--json", *arguments, **options).stdout)


def text(*arguments, **options):
    return " ".join(weft("diff", *arguments, **options).stdout.decode().split())


def test_single_runs():
    files = write("a", BEFORE), write("b", AFTER)
    event = diff(*files)["events"][0]
    assert (event["before"], event["after"], event["significant"]) == (10000, 12320, True)
    assert [(row["name"], row["before"], row["after"], row["delta"], row["significant"])
            for row in event["functions"]] == [
        ("lex", 2000, 4500, 2500, True), ("old", 1000, 0, -1000, True),
        ("fresh", 0, 800, 800, True), ("render", 7000, 7020, 20, False)]
    assert {row["name"]: row["delta"] for row in event["functions_by_total"]}["parse"] == 2500
    said = text(*files)
    assert "sampling alone" in said and "gone old" in said and "new fresh" in said
    assert "render" not in said and said.count("lex") == 1


def test_folders_and_gates():
    for run, factor in enumerate([0.98, 1, 1.02, 0.99, 1.01]):
        write(f"a/{run}.folded", BEFORE, factor)
        write(f"b/{run}.folded", AFTER, factor)
        write(f"busy/{run}.folded", BEFORE, 1.3 * factor)
    Path("a/notes.txt").write_text("These are the runs of the old build.\n")
    summary = diff("a", "b", "--fail-over", "15%", status=4)
    assert summary["noise"] == "runs" and len(summary["before"]["runs"]) == 5
    assert summary["gates"][0]["failed"]
    assert "but within noise" in text("a", "b", "--fail-over", "23%")
    weft("diff", "b", "a", "--fail-over", "0%")
    weft("diff", "a", "b", "--fail-over", "function:render=5%", "--fail-over", "self:main=0%",
         status=1)
    weft("diff", "a", "b", "--fail-over", "function:parse=100%", status=4)
    assert b"allocation" in weft("diff", "a", "b", "--fail-over", "allocation=5%", status=1).stderr
    weft("diff", "a", "b", "--fail-over", "15", status=2)
    assert "moved alike" in text("a", "busy") and "moved alike" not in text("a", "b")
    os.mkdir("empty")
    assert b"no recordings" in weft("diff", "a", "empty", status=1).stderr


def test_runs_in_a_folder():
    os.mkdir("runs")
    for name in "1.data", "2.data", "2.data.old":
        shutil.copy(SPIN, f"runs/{name}")
    weft("convert", SPIN, "-o", "runs/1.pb.gz")
    weft("convert", SPIN, "-o", "runs/3.pb.gz")
    assert diff("runs", SPIN)["before"]["runs"] == [
        ["runs/1.data"], ["runs/2.data"], ["runs/3.pb.gz"]]
    Path("runs/4.data").touch()
    assert b"4.data" in weft("diff", "runs", SPIN, status=1).stderr


def test_stored_baselines():
    """A stored profile compares as its recording does, down to the noise."""
    for recording in SPIN, QUEENS:
        same = diff(recording, recording)["events"][0]
        weft("convert", recording, "-o", "base.pb.gz")
        summary = diff("base.pb.gz", recording)
        stored = summary["events"][0]
        assert not [notice for notice in summary["notices"] if notice["code"].startswith("diff")]
        for key in "functions", "functions_by_total":
            assert stored[key] == same[key] and not any(row["delta"] for row in stored[key])


def test_different_events():
    weft("convert", SPIN, "-o", "counts.folded", "--weight", "samples")
    summary = diff("counts.folded", SPIN)
    assert summary["events"][0]["shares_only"]
    assert "different-events" in [notice["code"] for notice in summary["notices"]]
    assert not any(row["significant"] for row in summary["events"][0]["functions"])
    refusal = weft("diff", "counts.folded", SPIN, "--fail-over", "5%", status=1).stderr
    assert b"cannot judge" in refusal


def test_folded_in_different_units():
    Path("counts").write_text("main;work 300\nmain;rest 100\n")
    Path("periods").write_text("main;work 3000000000\nmain;rest 1000000000\n")
    summary = diff("counts", "periods")
    notice, = (notice for notice in summary["notices"] if notice["code"] == "different-events")
    assert "different units" in notice["message"] and summary["events"][0]["shares_only"]


def test_gate_with_nothing_to_judge():
    done = weft("diff", SPIN, SPIN, "--comm", "misspelt", "--fail-over", "5%", status=1)
    assert b"cannot judge" in done.stderr
    done = weft("diff", SPIN, SPIN, "--fail-over", "band:Map=5%", status=1)
    assert b"was not recorded" in done.stderr

    Path("cut.data").write_bytes(SPIN.read_bytes()[:SPIN.stat().st_size // 2])
    for sides in ("cut.data", SPIN), (SPIN, "cut.data"):
        assert diff(*sides, "--fail-over", "5%", status=3)["gates"] == []


def test_weights_that_are_periods():
    """20 samples against 24 are no finding, however many nanoseconds they stand for."""
    files = [write(name, {"a;b": count, "a;c": 41}, 1001001)
             for name, count in [("a", 20), ("b", 24)]]
    assert not any(row["significant"] for row in diff(*files)["events"][0]["functions"])


def test_markdown_and_flame_graph():
    odd = "a|b`c<i>&[x](y)"
    files = write("a", BEFORE), write("b", AFTER | {f"main;{odd}": 500})
    lines = weft("diff", *files, "--markdown", "-o", "diff.svg").stdout.decode().splitlines()
    table = [line for line in lines if line.startswith("|")]
    assert len({line.count("|") for line in table}) == 1 and "`lex`" in table[2]
    cell = re.search("<code>(.*)</code>", "\n".join(table))[0]
    assert ET.fromstring(cell).text == odd

    boxes = {box.get("data-name"): box for box in ET.parse("diff.svg").iterfind(".//*[@data-name]")}
    hues = {name: box[1].get("fill").partition(",")[0] for name, box in boxes.items()}
    assert hues["lex"] == hues["fresh"] == hues[odd] != hues["old"] != hues["render"] != hues["lex"]
    assert abs(float(boxes["old"].get("data-share")) - 1000 / 22820) < 1e-6


main(globals())
