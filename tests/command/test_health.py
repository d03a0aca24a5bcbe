# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""What Health says about made-up recordings, whose faults have known sizes."""

import json
from pathlib import Path
from struct import pack

from harness import main, weft

PID = 4194000
IN_USER_SPACE = 2**64 - 512
MMAP, COMM, SAMPLE, ATTR, FEATURE = 1, 3, 9, 64, 80
VERSION, CMDLINE = 5, 11
IP, TID, TIME, CALLCHAIN = 1, 2, 4, 32
JIT, JVM, NODE = "//anon", "/absent/lib/server/libjvm.so", "/absent/node"
WHOLE, BROKEN = 6, 1


def padded(text):
    return text.encode() + bytes(8 - len(text) % 8)


def counted(text):
    return pack("=I", len(padded(text))) + padded(text)


def record(kind, body):
    body += bytes(-len(body) % 8)
    return pack("=IHH", kind, 2, 8 + len(body)) + body


def make(command, samples, mapped=()):
    """A recording in perf's pipe format. Each of @samples is a path, a depth and a count."""
    words = command.split()
    attr = pack("=IIQQQ", 1, 64, 0, 250000, IP | TID | TIME | CALLCHAIN).ljust(64, b"\0")
    paths = list(dict.fromkeys([*mapped, *(path for path, _depth, _count in samples)]))
    records = [
        record(ATTR, attr + pack("=Q", 1)),
        record(FEATURE, pack("=Q", VERSION) + counted("weft 1.1" if words[0] == "weft" else "6.1")),
        record(FEATURE, pack("=QI", CMDLINE, len(words)) + b"".join(map(counted, words))),
        record(COMM, pack("=II", PID, PID) + padded("prog")),
        *(record(MMAP, pack("=IIQQQ", PID, PID, number << 20, 1 << 20, 0) + padded(path))
          for number, path in enumerate(paths, 1))]
    for path, depth, count in samples:
        chain = [(paths.index(path) + 1 << 20) + 16 * level for level in range(1, depth + 1)]
        for _ in range(count):
            records.append(record(SAMPLE, pack(f"=QIIQQQ{depth}Q", chain[0], PID, PID, len(records),
                                               depth + 1, IN_USER_SPACE, *chain)))
    Path("perf.data").write_bytes(b"PERFILE2" + pack("=Q", 16) + b"".join(records))


def notices():
    return json.loads(weft("report", "--json").stdout)["notices"]


def advice(code, *recording):
    make(*recording)
    return next((notice.get("advice", "") for notice in notices() if notice["code"] == code), None)


def test_broken_chains():
    def advice_for(tool, n_broken):
        return advice("no-frame-pointers", f"{tool} record -g prog",
                      [("/absent/a", BROKEN, n_broken), ("/absent/a", WHOLE, 100 - n_broken)])

    assert advice_for("perf", 10) is None
    assert "perf record --call-graph dwarf" in advice_for("perf", 70)
    assert "weft record --call-graph dwarf" in advice_for("weft", 70)
    assert b"70 (70.0%)" in weft("report").stdout


def test_flags_of_a_jvm():
    samples = [(JIT, BROKEN, 10), (JIT, WHOLE, 90)]
    plain = "perf record -g java Main", samples, [JVM]
    assert "-XX:+PreserveFramePointer" in advice("no-frame-pointers", *plain)
    assert "-XX:+DumpPerfMapAtExit" in advice("no-jit-names", *plain)
    flagged = "perf record java -XX:+PreserveFramePointer -XX:+DumpPerfMapAtExit", samples, [JVM]
    assert advice("no-frame-pointers", *flagged) is None
    assert "-XX" not in advice("no-jit-names", *flagged)


def test_flags_of_node_and_python():
    generated = [(JIT, WHOLE, 100)]
    assert "--perf-basic-prof" in advice("no-jit-names", "weft record node", generated, [NODE])
    assert "--perf" not in advice("no-jit-names", "weft record node --perf-basic-prof", generated,
                                  [NODE])
    for version, words in ("3.11", "3.12 or later"), ("3.13", "Run python with -X perf"):
        assert words in advice("interpreted-code", "weft record python3",
                               [(f"/absent/python{version}", WHOLE, 100)])


def test_minor_notices_fold_and_advice_is_given_once():
    make("perf record -g prog", [("/absent/large", WHOLE, 700), ("/absent/small", WHOLE, 285),
                                 *((f"/absent/tiny{n}", WHOLE, 5) for n in range(3))])
    assert [(notice["severity"], notice["share"]) for notice in notices()] \
        == [("warning", 0.7), ("warning", 0.285), *3 * [("minor", 0.005)]]
    assert all("--debug-dir" in notice["advice"] for notice in notices())
    for text in (weft("report", "--top", 20).stdout.split(b"Health")[1],
                 weft("convert", "-o", "out.folded").stderr):
        assert text.index(b"/large") < text.index(b"/small") < text.index(b"3 minor notices")
        assert b"tiny" not in text and text.count(b"--debug-dir") == 1


main(globals())
