# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""The report on Haskell programs, against the runtime's own figures and against planted faults."""

import ast
import itertools
import re
import statistics
from collections import defaultdict
from pathlib import Path
from xml.etree import ElementTree

from harness import QUEENS, SPIN, main, need, run, weft
from haskell import FIXTURES, GHCS, fold, report, unpack

OLDEST, NEWEST = GHCS[0], GHCS[-1]
SVG = "{http://www.w3.org/2000/svg}"
FINDINGS = {
    (NEWEST, "tiny-sparks"): ["sparks-overflowed"],
    (NEWEST, "lazy-sparks"): ["sparks-idle"],
    (NEWEST, "good-sparks"): [],
    (NEWEST, "leak"): ["growing-heap"],
    (NEWEST, "leak-bands"): ["growing-band"],
    (NEWEST, "no-leak-bands"): [],
    (NEWEST, "churn"): ["gc-minor"],
    (NEWEST, "nonmoving"): ["gc-minor"],
    (NEWEST, "black-hole"): ["black-holes"],
    (NEWEST, "slow-requests"): ["slow-spans"],
    (NEWEST, "waiting-requests"): ["slow-spans"],
    (NEWEST, "stalled-requests"): ["slow-spans", "gc-stall"],
    (NEWEST, "requests"): [],
    (NEWEST, "idle"): [],
    (OLDEST, "crowded"): ["gc-unbalanced"],
    (OLDEST, "tiny-sparks"): ["sparks-overflowed", "gc-syncs"],  # on a busy machine
    (OLDEST, "wall"): None,
    (GHCS[1], "wall"): None,
}


def log_of(name, ghc=NEWEST):
    return FIXTURES / ghc / f"{name}.eventlog.gz"


def check_against_runtime(summary, stats):
    """stats is what +RTS -t --machine-readable wrote."""
    rts = {key.strip(): float(value)
           for key, value in ast.literal_eval(stats.split("\n", 1)[1].strip())}
    gc, heap, sparks = summary["gc"], summary["heap"], summary.get("sparks", defaultdict(int))
    exact = {"num_GCs": gc["count"] - gc.get("nonmoving", {}).get("count", 0),
             "allocated_bytes": heap["allocated"], "copied_bytes": gc["copied"],
             "max_live_bytes": heap["peak_live"], "max_mem_in_use_bytes": heap["peak_size"],
             "n_capabilities": len(summary["parallelism"]["capabilities"]),
             "sparks_count": sparks["created"], "sparks_gcd": sparks["collected"],
             **{f"sparks_{key}": sparks[key]
                for key in ("converted", "overflowed", "dud", "fizzled")}}
    rounded = {"work_balance": gc.get("work_balance", 0)}
    for generation in gc["generations"]:
        prefix = f"gen_{generation['generation']}"
        exact[f"{prefix}_collections"] = generation["count"]
        rounded[f"{prefix}_wall_seconds"] = generation["total"] / 1e9
        rounded[f"{prefix}_max_pause_seconds"] = generation["longest"] / 1e9
    assert exact == {key: rts[key] for key in exact}, (exact, rts)
    assert all(abs(value - rts[key]) <= 1e-6 for key, value in rounded.items()), (rounded, rts)
    # The runtime's start and end lie a little beside the events that stand for them.
    assert abs(gc["elapsed"] / 1e9 - rts["total_wall_seconds"]) < 0.002, (gc, rts)
    assert abs(gc["productivity"] - rts["productivity_wall_percent"]) < 0.006, (gc, rts)
    if "nonmoving" in gc:
        assert abs(gc["nonmoving"]["total"] / 1e9 - rts["nonmoving_sync_wall_seconds"]) < 1e-4
    # Its rate is by processor time, which is the running time where nothing waited or span.
    if abs(rts["mut_cpu_seconds"] / rts["mut_wall_seconds"] - 1) < 0.02 and "sparks" not in summary:
        assert abs(gc["allocation_rate"] / rts["alloc_rate"] - 1) < 0.05, (gc, rts)


def test_figures_and_findings():
    for (ghc, name), codes in FINDINGS.items():
        summary = report(log_of(name, ghc))
        check_against_runtime(summary, Path(*unpack(ghc, f"{name}.stats")).read_text())
        assert codes is None or [finding["code"] for finding in summary["findings"]] == codes
        assert [thread["name"] for thread in summary["green_threads"]].count("thread main") == 1
        assert ("idle" in summary["gc"]) == (name == "idle")


def test_findings_give_their_evidence():
    for name, words in [("tiny-sparks", "86% of the 60000 sparks"),
                        ("leak-bands", "Main.bump at Troubles.hs:31"),
                        ("black-hole", "a thunk that thread owner"),
                        ("stalled-requests", "held up by thread hog"),
                        ("waiting-requests", "blocked (mvar), waiting for a timer"),
                        ("waiting-requests", "request, for TimerManager")]:
        text = weft("report", log_of(name)).stdout.decode()
        assert text.split("\n", 1)[1].lstrip().startswith("* ") and words in " ".join(text.split())


def test_idle_collections_stay_out_of_the_percentiles():
    gc = report(log_of("idle"), "--top", 1000)["gc"]
    assert gc["idle"]["count"] == 1 and len(gc["pauses"]) == gc["count"] - 1
    assert sum(pause["duration"] for pause in gc["pauses"]) + gc["idle"]["total"] == gc["total"]
    assert gc["median"] == statistics.median_low(pause["duration"] for pause in gc["pauses"])


def test_spark_sizes():
    need("ghc-events")
    shown = run("ghc-events", "show", *unpack(NEWEST, "good-sparks.eventlog")).stdout.decode()
    sparks = report(log_of("good-sparks"))["sparks"]
    assert sparks["sizes"]["count"] == len(re.findall("running a local spark|stealing a", shown))
    assert 0.99 * sparks["time"] < sparks["sizes"]["total"] <= sparks["time"]


def test_spans():
    need("ghc-events")
    shown = run("ghc-events", "show", *unpack(NEWEST, "waiting-requests.eventlog")).stdout.decode()
    starts, stops = ([int(time) for time in re.findall(rf"(\d+): cap \d: {word} request", shown)]
                     for word in ("START", "STOP"))
    durations = sorted(stop - start for start, stop in zip(starts, stops))
    [spans] = report(log_of("waiting-requests"))["spans"]
    assert [spans[key] for key in ("name", "count", "total", "median", "p99", "longest")] \
        == ["request", 400, sum(durations), durations[199], durations[395], durations[-1]]
    assert {span["time"] for span in spans["slowest"][:4]} == set(starts[99::100])
    for span in spans["slowest"]:
        assert span["duration"] == sum(span[part] for part in (
            "running", "preempted", "runnable", "stopped_for_gc", "blocked", "unknown"))
    assert all(span["blocked_on"]["mvar"] > 55e6 for span in spans["slowest"][:4])
    assert spans["tail"]["count"] == 5 and spans["tail"]["total"] == sum(durations[395:])

    stalled = report(log_of("stalled-requests"))["spans"][0]["slowest"][0]
    assert stalled["stopped_for_gc"] > 0.9 * stalled["duration"]


def test_samples_inside_spans():
    """Every hundredth request runs checksum, and nothing else does."""
    files = [*unpack(NEWEST, "slow-requests.data", "slow-requests.eventlog", "troubles")[:2],
             "--sysroot", ".", "--debug-dir", "."]

    def count(*flags):
        stacks = fold(*files, *flags)[0]
        slow = sum(count for frames, count in stacks if "checksum" in frames[-1])
        return slow, sum(count for _frames, count in stacks) - slow

    slow, rest = count()
    inside = count("--span", "request")
    assert inside[0] == slow > 1000 and 0.8 * rest < inside[1] < rest
    for limit in "50ms", "p99.25":
        chosen = count("--span", "request", "--slower-than", limit)
        assert chosen[0] == slow and chosen[1] < rest / 20
    slowest = report(*files)["spans"][0]["slowest"][0]
    assert slowest["functions"][0]["name"] == "Main.$wchecksum"
    assert slowest["functions"][0]["total"] > 0.95 * slowest["duration"]

    assert b"no span called" in weft("report", *files, "--span", "reqest").stdout
    assert "takes a time" in fold(*files, "--span", "request", "--slower-than", "p101", status=1)[1]
    assert "needs --span" in fold(*files, "--slower-than", "1s", status=2)[1]
    assert "needs an eventlog" in fold(SPIN, "--span", "request", status=1)[1]


def test_halves_add_up():
    whole, first, second = (report(log_of("tiny-sparks"), "--time", span)
                            for span in ("0s..", "..60ms", "60ms.."))
    for part, key in [("heap", "allocated"), ("gc", "total"), ("gc", "copied"), ("gc", "elapsed"),
                      ("sparks", "converted"), ("sparks", "created")]:
        assert first[part][key] + second[part][key] == whole[part][key], key
    assert [a["running"] + b["running"] for a, b in zip(
        first["parallelism"]["capabilities"], second["parallelism"]["capabilities"])] \
        == [use["running"] for use in whole["parallelism"]["capabilities"]]


def read_hp(path):
    censuses = [(float(time), dict(line.split("\t") for line in body.splitlines()))
                for time, body in re.findall(r"BEGIN_SAMPLE (\S+)\n(.*?)END_SAMPLE",
                                             Path(path).read_text(), re.S) if body]
    names = {name for _time, bands in censuses for name in bands}
    return [time for time, _bands in censuses], \
        {name: [int(bands.get(name, 0)) for _time, bands in censuses] for name in names}


def test_bands_agree_with_the_hp_file():
    [path] = unpack(NEWEST, "leak-bands.hp")
    times, sizes = read_hp(path)
    from_hp, from_log = (report(file, "--top", 1000) for file in (path, log_of("leak-bands")))
    assert {band["name"]: band["peak"] for band in from_hp["heap"]["bands"]} \
        == {name: max(values) for name, values in sizes.items()}
    for band in from_hp["heap"]["bands"]:
        slope = statistics.linear_regression(times, sizes[band["name"]]).slope
        assert abs(band["growth"] - slope) < 1e-6 * abs(slope) + 1e-3, band
    assert [notice["code"] for notice in from_hp["notices"]] == ["unnamed-bands"]

    for key in "censuses", "peak_census":
        assert from_log["heap"][key] == from_hp["heap"][key]
    assert [band["peak"] for band in from_log["heap"]["bands"][:10]] \
        == [band["peak"] for band in from_hp["heap"]["bands"][:10]]
    assert from_log["heap"]["bands_by_growth"][0]["source"] == "Troubles.hs:31:46-56"


def write_hp(censuses):
    Path("made.hp").write_text(
        'JOB "made"\nDATE "today"\nSAMPLE_UNIT "seconds"\nVALUE_UNIT "bytes"\n' + "".join(
            f"BEGIN_SAMPLE {time}\n" + "".join(f"{name}\t{size}\n" for name, size in bands.items())
            + f"END_SAMPLE {time}\n" for time, bands in censuses.items()))
    return "made.hp"


# Megabytes at each share of the run.
LEAKS = {"line": lambda t: 50 * t,
         "stairs": lambda t: 10 * int(12 * t),
         "noise": lambda t: 100 * t + 8 * (int(997 * t) % 2),
         "late": lambda t: 10 + 200 * max(t - 0.6, 0),
         "after a start-up": lambda t: 100 * min(20 * t, 1) + 60 * t,
         "freed at the end": lambda t: 50 * t if t < 0.85 else 0}
NO_LEAKS = {"warm-up": lambda t: 50 * min(t, 0.4),
            "long warm-up": lambda t: 50 * min(t, 0.7),
            "hump": lambda t: 100 * min(t, 1 - t),
            "two rounds": lambda t: 100 * (t % 0.501),
            "noise": lambda t: 50 + 20 * (int(997 * t) % 2),
            "late step": lambda t: 50 * min(t, 0.4) + 30 * (t > 0.9),
            "tiny": lambda t: t / 2}


def test_leaks_are_told_at_any_interval():
    for shapes, codes in (LEAKS, ["growing-band"]), (NO_LEAKS, []):
        for (name, shape), count in itertools.product(shapes.items(), (13, 101, 5003)):
            summary = report(write_hp({i + 1: {"T": 8 + int(1e6 * shape(i / count))}
                                       for i in range(count + 1)}))
            assert [finding["code"] for finding in summary["findings"]] == codes, (name, count)


def test_largest_bands_are_kept():
    tiny = {f"tiny{i}": 8 for i in range(10_500)}
    summary = report(write_hp({1: tiny, 2: tiny | {"late": 10 ** 9}}))
    assert [(band["name"], band["peak"]) for band in summary["heap"]["bands"][:2]] \
        == [("late", 10 ** 9), ("(other)", 8 * 501)]
    assert [notice["code"] for notice in summary["notices"]] == ["too-many-bands"]


def test_cut_hp_file():
    path = Path(write_hp({1: {"a": 8, "b": 8}, 2: {"a": 16, "b": 16}}))
    path.write_text(path.read_text().rpartition("b\t")[0])
    assert b"ends inside a census" in weft("report", path, status=3).stderr


def test_live_bytes():
    need("ghc-events")
    censuses = run("ghc-events", "show", QUEENS).stdout.decode().split("start heap prof sample")[1:]
    largest = max(sum(map(int, re.findall(r"residency (\d+)", census))) for census in censuses)
    lines = weft("convert", QUEENS, "--event", "live-bytes", "--to", "folded", "-o", "-").stdout
    assert sum(int(line.rsplit(b" ", 1)[1]) for line in lines.splitlines()) == largest
    assert b";MAIN;Main.main" in lines

    path = write_hp({1: {"(7)leaf/main": 24, "(8)main": 8}})
    assert sorted(weft("convert", path, "--to", "folded", "-o", "-").stdout.splitlines()) \
        == [b"made;MAIN;main 8", b"made;MAIN;main;leaf 24"]


def draw(file):
    return ElementTree.fromstring(weft("convert", file, "--to", "heap", "-o", "-").stdout)


def test_chart():
    chart = draw(write_hp({2: {
        "containers-0.6.4.1:Data.Map.Internal.Bin": 300,
        "my-app-1.0-Zx81:Some.Very.Long.Path.Of.Modules.Internal.Types.Session": 100}}))
    bands = chart.findall(f"{SVG}g[@class='band']")
    assert [band.find(f"{SVG}text").text for band in bands] \
        == ["…Path.Of.Modules.Internal.Types.Session", "Data.Map.Internal.Bin"]
    (left, top), (right, same_top) = re.findall(r"L([\d.]+) ([\d.]+)",
                                                bands[0].find(f"{SVG}path").get("d"))
    assert top == same_top and float(left) < float(right)

    chart = draw(log_of("leak-bands"))
    assert [marker.find(f"{SVG}title").text
            for marker in chart.findall(f"{SVG}g[@class='marker']")] == ["half"]
    assert "Main.bump Troubles.hs:31:46" in chart.itertext()


main(globals())
