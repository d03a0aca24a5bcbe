# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""Every format gives perf's totals, and keeps odd names as text."""

import gzip
import json
import os
import re
import shutil
import struct
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

import gi
from harness import QUEENS, SPIN, TESTS, compile_spin, main, need, record, run, weft

gi.require_version("Weft", "1")
from gi.repository import Gio, Weft  # noqa: E402

SVG = "{http://www.w3.org/2000/svg}"
ODD = b"<b>&\"';\n\x01\xff\xef\xbf\xbe]]>"


def convert(path, to, *options):
    return weft("convert", path, "--to", to, "-o", "-", *options).stdout


def read_varint(data, at):
    number = shift = 0
    while True:
        number |= (data[at] & 0x7f) << shift
        at, shift = at + 1, shift + 7
        if data[at - 1] < 0x80:
            return number, at


def read_message(data):
    """The values of each field, by protobuf's wire format."""
    fields, at = {}, 0
    while at < len(data):
        key, at = read_varint(data, at)
        value, at = read_varint(data, at)
        if key & 7 == 2:
            value, at = data[at:at + value], at + value
        fields.setdefault(key >> 3, []).append(value)
    return fields


def read_packed(data):
    at = 0
    while at < len(data):
        number, at = read_varint(data, at)
        yield number


class Profile:
    def __init__(self, packed):
        self.fields = read_message(gzip.decompress(packed))
        self.strings = [text.decode() for text in self.fields[6]]
        self.types = [tuple(self.strings[t[i][0]] for i in (1, 2)) for t in self.parts(1)]
        functions = {f[1][0]: self.strings[f[2][0]] for f in self.parts(5)}
        self.locations = {location[1][0]: [(functions[line[1][0]], line.get(2, [0])[0])
                                           for line in map(read_message, location[4])]
                          for location in self.parts(4)}

    def parts(self, number):
        return list(map(read_message, self.fields.get(number, [])))

    def leaves(self, column=0):
        totals = Counter()
        for sample in self.parts(2):
            leaf = self.locations[next(read_packed(sample[1][0]))][0][0]
            totals[leaf] += list(read_packed(sample[2][0]))[column]
        return +totals

    def labels(self, key):
        return {self.strings[label[2][0]] if 2 in label else label[3][0]
                for sample in self.parts(2) for label in map(read_message, sample[3])
                if self.strings[label[1][0]] == key}


def folded_leaves(path, *options):
    totals = Counter()
    for line in convert(path, "folded", *options).decode().splitlines():
        stack, weight = line.rsplit(" ", 1)
        totals[stack.split(";")[-1]] += int(weight)
    return totals


def trace_leaves(path):
    trace, totals = json.loads(convert(path, "trace")), Counter()
    for sample in trace["samples"]:
        totals[trace["stackFrames"][str(sample["sf"])]["name"]] += sample["weight"]
    assert len(trace["samples"]) == sum(e.get("cat") == "sample" for e in trace["traceEvents"])
    return totals


def boxes_of(svg):
    return list(ElementTree.fromstring(svg).find(f"{SVG}g[@id='graph']"))


def flame_leaves(path):
    totals, callers = Counter(), {}
    for box in boxes_of(convert(path, "flamegraph")):
        name, depth = box.get("data-name"), int(box.get("data-depth"))
        callers[depth] = name
        totals[name] += int(box.get("data-weight"))
        if depth > 0:
            totals[callers[depth - 1]] -= int(box.get("data-weight"))
    return +totals


def report_leaves(path):
    totals = Counter()
    summary = json.loads(weft("report", "--json", "--top", 10000, path).stdout)
    for function in summary["events"][0]["functions"]:
        totals[function["name"]] += function["self"]
    return +totals


def syscap_frames(capture):
    at = 256
    while at < len(capture):
        length, = struct.unpack_from("=H", capture, at)
        yield capture[at + 16], capture[at:at + length]
        at += length


def check_agreement(path):
    totals = folded_leaves(path)
    assert totals == Profile(convert(path, "pprof")).leaves() == trace_leaves(path) \
        == flame_leaves(path) == report_leaves(path)
    n_samples = sum(kind == 2 for kind, _frame in syscap_frames(convert(path, "syscap")))
    assert n_samples == sum(folded_leaves(path, "--weight", "samples").values()) \
        == sum(Profile(convert(path, "pprof", "--weight", "samples")).leaves().values())
    return totals


def add_up(stacks):
    """Each function's own weight and its total, from pairs of a stack (root first) and a weight."""
    selves, totals = Counter(), Counter()
    for stack, weight in stacks:
        selves[stack[-1]] += weight
        totals.update(dict.fromkeys(stack, weight))
    return {name: (selves[name], total) for name, total in totals.items() if total}


def flame_stacks(svg):
    """A box counts for its stack, and against its caller's."""
    stack = []
    for box in boxes_of(svg):
        stack[int(box.get("data-depth")):] = [box.get("data-name")]
        if len(stack) > 2:
            yield stack[2:], int(box.get("data-weight"))
        if len(stack) > 3:
            yield stack[2:-1], -int(box.get("data-weight"))


def test_one_model():
    run("g++", "-O1", "-g", "-fno-omit-frame-pointer", "-static", TESTS / "programs/namesakes.cc",
        "-o", "namesakes")
    record("-e", "cpu-clock:u", "-F", "2000", "-g", "./namesakes")
    lines = [line.rsplit(" ", 1)
             for line in convert("perf.data", "folded", "--inline").decode().splitlines()]
    folded = add_up((stack.split(";")[1:], int(weight)) for stack, weight in lines)
    assert {"work(int)", "work(double)", "Parser::step", "Writer::step"} <= set(folded)

    event = json.loads(weft("report", "--json", "--inline", "--top", 1000).stdout)["events"][0]
    assert folded == {row["name"]: (row["self"], row["total"]) for row in event["functions"]}
    svg = convert("perf.data", "flamegraph", "--inline")
    assert folded == add_up(flame_stacks(svg))
    pprof = Profile(convert("perf.data", "pprof", "--inline"))
    assert folded == add_up(
        ([name for id in read_packed(sample[1][0]) for name, _line in pprof.locations[id]][::-1],
         next(read_packed(sample[2][0]))) for sample in pprof.parts(2))
    job, profile = Weft.Job.new(), Weft.Profile.new()
    job.add_file(Gio.File.new_for_path("perf.data"))
    job.add_option("inline", "true")
    job.load(profile, None)
    assert folded == {cost.props.name: (cost.props.self, cost.props.total)
                      for cost in profile.select().list_functions()}

    theirs = run("perf", "report", "--stdio", "--no-children", "--no-inline", "--no-demangle", "-g",
                 "none", "-F", "period,sym").stdout.decode()
    for name, symbol in ("work(int)", "_Z4worki"), ("work(double)", "_Z4workd"):
        assert folded[name][0] == sum(map(int, re.findall(rf"(\d+) +\[.\] {symbol}\b", theirs)))
    assert {stack.split(";")[0] for stack, _weight in lines} == pprof.labels("process") \
        == {box.get("data-name") for box in boxes_of(svg) if box.get("data-depth") == "1"} \
        == {process["name"] for process in event["processes"]} == {"renamed"}


def perf_totals(*options):
    lines = run("perf", "report", "--stdio", "--no-children", "-g", "none", "-F", "period,sym",
                *options).stdout.decode()
    totals = Counter()
    for period, name in re.findall(r"^ +(\d+) +\[.\] (\S+)", lines, re.MULTILINE):
        totals[name] += int(period)
    return totals


def record_spin(*options):
    compile_spin()
    record("-F", "2000", *options, "./spin", "threads", 100)


def check_burners(ours, theirs):
    """By name: the two threads do equal work, so their ranks may tie."""
    for name in "in_main", "in_thread":
        assert ours[name] == theirs[name] > 0, (name, ours, theirs)


def test_totals_agree_with_perf():
    record_spin("-e", "cpu-clock", "-g")
    ours, theirs = check_agreement("perf.data"), perf_totals()
    assert sum(ours.values()) == sum(theirs.values())
    check_burners(ours, theirs)


def test_totals_agree_for_an_eventlog():
    need("ghc-events")
    assert sum(check_agreement(QUEENS).values()) > 0
    assert sum(folded_leaves(QUEENS, "--weight", "samples").values()) \
        == run("ghc-events", "show", QUEENS).stdout.count(b", prof sample ")


def test_go_reads_the_profile():
    need("go")
    record_spin("-e", "cpu-clock", "-g")
    weft("convert", "-o", "spin.pb.gz")
    top = run("go", "tool", "pprof", "-top", "-unit=ns", "-nodefraction=0", "spin.pb.gz",
              env={"PATH": os.environ["PATH"], "HOME": os.getcwd(), "CGO_ENABLED": "0"}).stdout
    rows = re.findall(r"^ *(\d+)ns .*%  (\S+)", top.decode(), re.MULTILINE)
    check_burners({name: int(flat) for flat, name in rows}, perf_totals())


def test_pprof_details():
    record_spin("-e", "cpu-clock,page-faults", "-g")
    profile = Profile(convert("perf.data", "pprof", "--inline"))
    assert profile.types == [("cpu-clock", "nanoseconds"), ("page-faults", "count")]
    assert sum(profile.leaves(1).values()) \
        == sum(folded_leaves("perf.data", "--event", "page-faults").values())
    program = profile.parts(3)[0]
    build_id = re.search(rb"Build ID: (\w+)", run("readelf", "-n", "spin").stdout)[1].decode()
    assert [profile.strings[program[i][0]] for i in (5, 6)] == [os.path.abspath("spin"), build_id]
    assert any(len(lines) > 1 and all(line for _name, line in lines)
               for lines in profile.locations.values())
    pids = set(map(int, run("perf", "script", "-F", "pid", "-G").stdout.split()))
    assert profile.labels("pid") == pids and "spin" in profile.labels("process")


def test_cpu_use():
    record_spin("-e", "cpu-clock")
    capture = convert("perf.data", "syscap")
    begin, end = struct.unpack_from("=qq", capture, 72)
    frames = list(syscap_frames(capture))
    definition = next(frame for kind, frame in frames if kind == 8)
    assert b"CPU Percent" in definition and b"Combined" in definition
    n_cpus = int(re.search(rb"processors: (\d+)", definition)[1])
    percents = [struct.unpack_from("=d", frame, 64)[0] for kind, frame in frames if kind == 9]
    busy = sum(percents) / len(percents) / 100 * n_cpus * (end - begin)
    assert 0.85 < busy / sum(perf_totals().values()) < 1.15


def test_trace_of_an_eventlog():
    need("ghc-events")
    shown = run("ghc-events", "show", QUEENS).stdout.decode()
    events = json.loads(convert(QUEENS, "trace"))["traceEvents"]
    tracks = {e["tid"]: e["args"]["name"] for e in events if e["name"] == "thread_name"}
    assert sorted(tracks.values()) == ["Capability 0", "Capability 1", "Program"]
    starts = {(round(e["ts"] * 1000), tracks[e["tid"]][-1]) for e in events
              if e["ph"] == "X" and not e["name"].startswith("GC")}
    assert starts == {(int(t), cap) for t, cap in re.findall(r"(\d+): cap (\d): running", shown)}
    assert {"sets", "lists", "GC", "GC sync", "Heap: Size"} <= {e["name"] for e in events}
    for tid in tracks:
        slices = sorted((e["ts"], e["dur"]) for e in events if e["ph"] == "X" and e["tid"] == tid)
        assert all(a + length <= b + 1e-4 for (a, length), (b, _) in zip(slices, slices[1:]))

    events = json.loads(convert(QUEENS, "trace", "--green-threads"))["traceEvents"]
    assert sum(e["name"] == "thread_name" for e in events) == 3 + shown.count("creating thread")


def test_trace_shows_notices():
    """chrome://tracing warns of metadata that it does not know, and does not show it."""
    Path("cut.eventlog").write_bytes(Path(QUEENS).read_bytes()[:50000])
    result = weft("convert", "cut.eventlog", "--to", "trace", "-o", "-", status=3)
    events = json.loads(result.stdout)["traceEvents"]
    assert {e["name"] for e in events if e["ph"] == "M"} == {"process_name", "thread_name",
                                                             "thread_sort_index"}
    notices = [e for e in events if e.get("cat") == "notice"]
    assert notices
    for notice in notices:
        assert (notice["ph"], notice["s"], notice["ts"]) == (
            "i", "g", min(e["ts"] for e in events if "ts" in e))
        assert notice["name"].split(": ")[-1] in result.stderr.decode()


def test_heap_chart():
    need("ghc-events")
    censuses = run("ghc-events", "show", QUEENS).stdout.decode().split("start heap prof sample")[1:]
    sizes = [sum(map(int, re.findall(r"residency (\d+)", census))) for census in censuses]
    chart = ElementTree.fromstring(convert(QUEENS, "heap"))
    top_band = chart.find(f"{SVG}g[@class='band']/{SVG}path").get("d")
    heights = [604 - float(y) for y in re.findall(r"L[\d.]+ ([\d.]+)", top_band)]
    scale = max(heights) / max(sizes)
    assert [round(height) for height in heights] == [round(size * scale) for size in sizes]
    assert "seconds" in "".join(chart.itertext())

    refusal = weft("convert", SPIN, "--to", "heap", status=1).stderr
    assert b"+RTS -hT" in refusal and not os.listdir()


def test_odd_names():
    compile_spin()
    shutil.copy("spin", ODD)
    record("-e", "cpu-clock", "-g", "-F", "2000", os.fsdecode(b"./" + ODD), "threads", 30)
    valid = ODD.decode(errors="replace")[:10]
    assert any(name.startswith(valid) for name in Profile(convert("perf.data", "pprof")).strings)
    assert any(event.get("args", {}).get("name", "").startswith(valid)
               for event in json.loads(convert("perf.data", "trace"))["traceEvents"])
    assert any(box.get("data-name").startswith("<b>&\"';\\x0a\\x01\ufffd\ufffd")
               for box in boxes_of(convert("perf.data", "flamegraph")))
    assert all(re.fullmatch(r"[^\x00-\x1f]+ \d+", line)
               for line in convert("perf.data", "folded").decode().splitlines())
    assert not re.search(rb"[\x00-\x09\x0b-\x1f]", weft("report").stdout)

    label = b"Main\0Queens.hs"
    log = QUEENS.read_bytes()
    Path("odd.eventlog").write_bytes(log.replace(label, b"<&\xff\x01\0Queens.hs"))
    assert "<&\ufffd\\x01." in "".join(
        ElementTree.fromstring(convert("odd.eventlog", "heap")).itertext())


main(globals())
