# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""Stored profiles: real ones beside what their own tools say, and odd ones built here."""

import gzip
import json
import struct
from pathlib import Path

from harness import QUEENS, SPIN, TESTS, main, weft

FIXTURES = TESTS / "import/fixtures"
KERNEL, USER = 2 ** 64 - 128, 2 ** 64 - 512


def report(*arguments, **options):
    return json.loads(weft("report", "--json", "--top", 1000, *arguments, **options).stdout)


def costs(*arguments, **options):
    return {function["name"]: (function["self"], function["total"])
            for function in report(*arguments, **options)["events"][0]["functions"]}


def fold(data, *arguments, **options):
    done = weft("convert", "-", "--to", "folded", "-o", "-", *arguments, input=data, **options)
    return sorted(line.lstrip(";") for line in done.stdout.decode().splitlines())


def refusal(data, *arguments, status=1):
    return weft("report", "-", *arguments, input=data, status=status).stderr.decode()


def test_profiles_from_go():
    for name, unit, event in ("cpu", "ns", "cpu"), ("heap", "B", "alloc_space"):
        rows = [line.split() for line in (FIXTURES / f"{name}.expected").read_text().splitlines()]
        assert costs(FIXTURES / f"{name}.pb.gz", "--event", event) == {
            row[5]: (int(row[0].removesuffix(unit)), int(row[3].removesuffix(unit)))
            for row in rows}
    # Go names the default among its four.
    assert report(FIXTURES / "heap.pb.gz")["events"][0]["name"] == "inuse_space"


def test_capture_from_sysprof():
    rows = [line.split() for line in (FIXTURES / "busy.expected").read_text().splitlines()]
    assert {name: own for name, (own, _total) in costs(FIXTURES / "busy.syscap").items() if own} \
        == {name: int(count) for count, name in rows}


def test_own_exports_come_back():
    for recording in SPIN, QUEENS:
        original = costs(recording)
        for format in "pprof", "folded", "syscap":
            weft("convert", recording, "--to", format, "-o", "stored")
            stored = costs("stored")
            assert {name: stored[name] for name in original} == original, format
    weft("convert", SPIN, "-o", "stored.syscap")
    assert fold(Path("stored.syscap").read_bytes()) == fold(SPIN.read_bytes())
    threads = [sorted(thread["name"] for thread in report(file)["events"][0]["threads"])
               for file in (SPIN, "stored.syscap")]
    assert threads[0] == threads[1]


def test_uneven_weights_come_back_from_a_capture():
    weft("convert", FIXTURES / "heap.pb.gz", "--event", "alloc_space", "-o", "stored.syscap")
    rows = [line.split() for line in (FIXTURES / "heap.expected").read_text().splitlines()]
    event = report("stored.syscap")["events"][0]
    assert (event["name"], event["unit"], event["total"]) == (
        "alloc_space", "bytes", sum(int(row[0].removesuffix("B")) for row in rows))


def test_sums_are_taken_apart_for_a_capture():
    weights = {"hot": 9000, "warm": 700, "cold": 300}
    for factor, weight in (1, "period"), (1, "samples"), (10 ** 5, "period"):
        Path("sums.folded").write_text(
            "".join(f"main;{name} {count * factor}\n" for name, count in weights.items()))
        weft("convert", "sums.folded", "--weight", weight, "-o", "stored.syscap")
        stored = costs("stored.syscap")
        for name, count in weights.items():
            assert abs(stored[name][0] / stored["main"][1] - count / 10000) < 1e-5, stored
        assert Path("stored.syscap").stat().st_size < 100 << 20

    Path("sums.folded").write_text("main;hot 9000\nmain;warm 700\n")
    trace = weft("convert", "sums.folded", "--to", "trace", "--weight", "samples", "-o", "-").stdout
    assert [sample["weight"] for sample in json.loads(trace)["samples"]] == [9000, 700]


def test_folded_as_people_save_it():
    text = "main;größe;a b 7\nmain;rest 2\nmain;größe;a b 1\n"
    for variant in (text, text.rstrip(), "\ufeff" + text, text.replace("\n", "\r\n"),
                    text.replace("\n", "\r"), "# made by hand\n\n" + text.replace("\n", " \n"),
                    text.replace(" 7", "\t7"), text.replace(" 7", " 7.0"), text + "main;idle 0\n"):
        assert fold(variant.encode()) == ["main;größe;a b 8", "main;rest 2"], variant
    assert fold(gzip.compress(text.encode())) == ["main;größe;a b 8", "main;rest 2"]
    assert costs(FIXTURES / "marked.folded")["vfs_read"] == (120, 120)


def test_folded_with_faults():
    text = b"a;b 1\r\na;c 2\r\na;d many\r\na;e 3\r\n"
    assert fold(text, status=3) == ["a;b 1", "a;c 2", "a;e 3"]
    assert "line 3 " in refusal(text, status=3)
    assert b"rounded" in weft("report", "-", input=b"a;b 1.234\n").stdout
    assert "no times" in refusal(b"a;b 1\n", "--time", "1s..2s")
    assert "16 MiB" in refusal(b"a;b 1\n" + b"x" * (17 << 20))
    assert "known format" in refusal(b"version 3\nwidth 80\n")
    deep = fold(b";".join(b"f%d" % depth for depth in range(9000)) + b" 1\n")[0].split(";")
    assert (len(deep), deep[0], deep[-1]) == (8192, "[truncated]", "f8999 1")


def varint(number):
    number %= 2 ** 64
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def message(*fields):
    return b"".join(varint(number << 3) + varint(value) if isinstance(value, int)
                    else varint(number << 3 | 2) + varint(len(value)) + value
                    for number, value in fields)


def profile(*samples):
    """Has its strings first, ids that are far apart, an inlined call, and a bare address."""
    strings = [b"", b"delay", b"milliseconds", b"outer", b"inner", b"/lib/libz.so"]
    return message(
        *[(6, text) for text in strings], (1, message((1, 1), (2, 2))),
        (3, message((1, 9), (2, 0x5000), (3, 0x9000), (4, 0x100), (5, 5))),
        (5, message((1, 7), (2, 3))), (5, message((1, 8), (2, 4))),
        (4, message((1, 2 ** 40), (4, message((1, 8))), (4, message((1, 7))))),
        (4, message((1, 1), (2, 9), (3, 0x5020))), *[(2, sample) for sample in samples])


def test_pprof_layouts():
    packed = message((1, varint(1) + varint(2 ** 40)), (2, varint(2)))
    apart = message((1, 1), (1, 2 ** 40), (2, 3))
    assert fold(profile(packed, apart)) == ["libz.so;outer;inner;libz.so+0x120 5000000"]


def test_heap_profile_as_go_writes_it():
    """Go scales one sample of a 16-byte object up to 32,768 objects and 512 KiB."""
    strings = [b"", b"alloc_objects", b"count", b"alloc_space", b"bytes", b"inuse_objects",
               b"inuse_space", b"space", b"small", b"large"]
    data = message(
        *[(6, text) for text in strings],
        *[(1, message((1, name), (2, unit))) for name, unit in ((1, 2), (3, 4), (5, 2), (6, 4))],
        (11, message((1, 7), (2, 4))), (12, 1 << 19),
        *[(5, message((1, name), (2, name))) for name in (8, 9)],
        *[(4, message((1, name), (4, message((1, name))))) for name in (8, 9)],
        (2, message((1, 8), (2, 3 * 32768), (2, 3 << 19), (2, 0), (2, 0))),
        (2, message((1, 9), (2, 2), (2, 2 << 30), (2, 1), (2, 1 << 30))))
    assert fold(data) == [f"large {1 << 30}"]
    assert {event["name"]: event["samples"] for event in report("-", input=data)["events"]} \
        == {"inuse_space": 1, "inuse_objects": 1, "alloc_space": 5, "alloc_objects": 5}


def test_pprof_with_faults():
    good = message((1, 1), (2, 3))
    assert "negative" in refusal(profile(message((1, 1), (2, -3))))
    for bad in profile(good, good)[:-2], profile(good, message((1, 77), (2, 3))), \
            profile(good, message((1, 1), (2, 3), (2, 3))):
        assert fold(bad, status=3) == ["libz.so;libz.so+0x120 3000000"]
    assert "16 MiB" in refusal(profile(good) + b"\x12" + varint(1 << 40))
    assert "limit of 256" in refusal(profile(good) + message((1, message((1, 1)))) * 256)
    whole = gzip.decompress((FIXTURES / "cpu.pb.gz").read_bytes())
    assert "before its names" in refusal(whole[:100])
    # Each location uses a name of 1 MiB once more.
    many = range(10, 700)
    assert "512 MiB" in refusal(gzip.compress(
        profile(message(*[(1, id) for id in many], (2, 1)))
        + message((6, b"x" * (1 << 20)), (5, message((1, 1), (2, 6))),
                  *[(4, message((1, id), (4, message((1, 1))))) for id in many])))


def capture(order):
    """Has the traits of Sysprof 45 and later: packed files, kallsyms, and ranges that touch."""
    def record(kind, pid, format, *values, tail=b""):
        body = struct.pack(order + format, *values) + tail
        body += bytes(-len(body) % 8)
        return struct.pack(order + "HhiqB7x", 24 + len(body), 0, pid, 2000, kind) + body

    def sample(pid, *addresses):
        return record(2, pid, f"H2xi{len(addresses)}Q", len(addresses), pid, *addresses)

    def file(path, data):
        packed = gzip.compress(data)
        return b"".join(record(13, -1, "HH256s", 0, len(part), path, tail=part)
                        for part in (packed[:9], packed[9:]))

    symbols = struct.pack(order + "QQiII4x" * 2 + "32x", 0x1000, 0x1010, 7, 96, 0,
                          0x1010, 0x1020, 7, 102, 0) + b"first\0second\0"
    counter = 1 << 8 if order == ">" else 1
    return b"".join([
        struct.pack(order + "I68xqq168x", 0xfdca975e, 1000, 0),
        record(4, 7, "", tail=b"/usr/bin/app --flag\0"), record(5, 7, "i", 8),
        record(3, 7, "4Q", 0x1000, 0x3000, 0x400, 0, tail=b"/usr/bin/app\0@abcd\0"),
        record(7, 7, "IQ", 1, 0xe << 60, tail=b"script\0"),
        sample(7, KERNEL, 0xffffffff81000010, USER, 0x1010, 0x100f), sample(8, USER, 0x2000),
        sample(7, 0xe << 60), record(99, 7, "Q", 0),
        record(14, 7, "QqiH2xQ", 0x50, 4096, 7, 1, 0x1000),
        record(14, 7, "QqiH2x", 0x50, 0, 7, 0),
        record(10, 7, "q24s40s", 500, b"gtk", b"frame", tail=b"late\0"),
        record(8, 7, "H6x32s32s52sIq", 1, b"Memory", b"Used", b"", counter, 0),
        record(9, 7, "H6x8I8q", 1, 1, *[0] * 7, 12345, *[0] * 7),
        file(b"/proc/kallsyms.gz", b"ffffffff81000000 T vfs_read\nffffffff81000020 t next\t[m]\n"),
        file(b"__symbols__.gz", symbols)])


def test_newer_captures():
    for order in "<>":
        data = capture(order)
        assert fold(data) == ["app;app+0x1400 1", "app;first;second;vfs_read 1", "app;script 1"]
        assert fold(data, "--event", "allocated") == ["app;first 4096"]
        trace = json.loads(weft("convert", "-", "--to", "trace", "-o", "-", input=data).stdout)
        events = trace["traceEvents"]
        assert [event["ts"] for event in events if event.get("name") == "frame"] == [2, 2.5]
        assert any(12345 in event["args"].values() for event in events if event["ph"] == "C")


def test_captures_with_faults():
    data = capture("<")
    assert "cut at byte" in refusal(data[:-5], status=3)
    assert "damaged at byte" in refusal(data + bytes(24), status=3)
    assert "header" in refusal(data[:100])
    assert b"holds no name" in weft("report", "-", input=data[:-5], status=3).stdout


main(globals())
