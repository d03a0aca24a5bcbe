# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""Callers, trees, groups, lines and instructions, beside perf's and binutils'."""

import functools
import json
import os
import re
import shutil
import struct
import sys
import tempfile
from collections import Counter
from pathlib import Path

import gi
from harness import QUEENS, TESTS, check_recorded, main, need, record, run, weft

sys.path.append(str(TESTS.parent / "introspection/command"))


@functools.cache
def record_words():
    """Returns a folder with words.c, the program and its recording, which no test may change."""
    folder = tempfile.TemporaryDirectory()
    shutil.copy(TESTS / "programs/words.c", folder.name)
    # Its own strcmp, with a frame, keeps the samples where the frame pointers are whole.
    Path(folder.name, "compare.c").write_text(
        '__attribute__ ((optimize ("O0"))) int strcmp (const char *a, const char *b)\n'
        "{ while (*a && *a == *b) a++, b++; return *a - *b; }\n")
    run("gcc", "-O1", "-g", "-fno-omit-frame-pointer", "-fno-builtin", "-DN_WORDS=150000",
        "words.c", "compare.c", "-o", "words", cwd=folder.name)
    record("-e", "cpu-clock:u", "-F", "2000", "-g", "./words", cwd=folder.name)
    return folder


def words(name="perf.data"):
    return Path(record_words().name, name)


def ask(command, *arguments):
    return json.loads(weft(command, "--json", *arguments).stdout)


def report(*arguments):
    return ask("report", "--top", 10000, *arguments)["events"][0]


@functools.cache
def perf_samples():
    """Each sample's period, and its frames from the leaf: a name, an offset in it and a library.

    Whether perf prints an address or a place in the file depends on its version."""
    text = run("perf", "script", "-i", words(), "-F", "period,ip,sym,symoff,dso",
               "--no-inline").stdout.decode()
    return [(int(block.split()[0]),
             re.findall(r"^\s+[0-9a-f]+ (\S+?)(?:\+0x(\w+))? \((.*)\)$", block, re.MULTILINE))
            for block in text.strip("\n").split("\n\n")]


def test_callers_and_callees():
    callers, callees = Counter(), Counter()
    for period, frames in perf_samples():
        names = [name for name, _offset, _library in frames]
        if "find" in names[:-1]:
            callers[names[names.index("find") + 1]] += period
        if "find" in names[1:]:
            callees[names[names.index("find") - 1]] += period
    event = report(words(), "--callers", "find", "--callees", "find")
    ours = {key: Counter({row["name"]: row["total"] for row in event[key]})
            for key in ("callers", "callees")}
    assert min(callers["count"], callers["main"]) > 0
    assert [ours["callers"][name] for name in ("count", "main")] \
        == [callers["count"], callers["main"]]
    assert ours["callees"]["strcmp"] == callees["strcmp"] > 0

    tree = report(words(), "--callers", "find", "--tree", "--cut", 0)["tree"]
    find, = tree["children"]
    assert find["total"] == event["callers_of"]["total"]
    assert ours["callers"] == +Counter({node["name"]: node["total"] for node in find["children"]
                                        if node["name"] in ours["callers"]})
    assert re.search(rb"% .* count  \(words\)", weft("report", words(), "--callers", "fin").stdout)
    assert b"nothing-so" in weft("report", words(), "--callers", "nothing-so", status=1).stderr


def test_tree():
    def walk(node):
        yield node
        for child in node["children"]:
            yield from walk(child)

    whole = report(words(), "--tree", "--cut", "0%")["tree"]
    assert whole["total"] == sum(node["self"] for node in walk(whole)) \
        == sum(period for period, _frames in perf_samples())
    large = [node["name"] for node in walk(whole) if node["total"] / whole["total"] >= 0.2]
    assert [node["name"] for node in walk(report(words(), "--tree", "--cut", 20)["tree"])] == large
    assert len(large) < len(list(walk(whole)))
    event = report(words(), "--inverted", "--cut", 0)
    assert {node["name"]: node["total"] for node in event["tree"]["children"]} \
        == {row["name"]: row["self"] for row in event["functions"] if row["self"]}
    assert "├ " in weft("report", words(), "--inverted", "--cut", 0).stdout.decode()


def test_groups():
    theirs = Counter()
    for period, frames in perf_samples():
        theirs[frames[0][2]] += period
    libraries, files = (report(words(), "--by", key)["groups"] for key in ("library", "file"))
    assert theirs == {row["name"]: row["self"] for row in libraries if row["self"]}
    files = {Path(row["name"]).name: row["self"] for row in files}
    assert files["compare.c"] == sum(period for period, frames in perf_samples()
                                     if frames[0][0] == "strcmp" and "words" in frames[0][2])


def own_offsets(function=None):
    """The weight of each of the program's addresses."""
    symbols = run("nm", "--defined-only", words("words")).stdout.decode().splitlines()
    starts = {name: int(start, 16) for start, _kind, name in map(str.split, symbols)}
    totals = Counter()
    for period, ((name, offset, library), *_callers) in perf_samples():
        if library == str(words("words")) and name in starts and function in (None, name):
            totals[starts[name] + int(offset, 16)] += period
    return totals


def lines_by_addr2line(offsets):
    places = run("addr2line", "-e", words("words"), *map(hex, offsets)).stdout.decode().splitlines()
    totals = Counter()
    for place, period in zip(places, offsets.values()):
        if found := re.match(r"(.*\.c):([1-9]\d*)", place):
            totals[found[1], int(found[2])] += period
    return totals


def test_lines():
    ours = Counter()
    for row in report(words(), "--lines")["lines"]:
        if row["library"] == str(words("words")):
            ours[row["file"], row["line"]] += row["self"]
    assert +ours == lines_by_addr2line(own_offsets())


def test_lines_of_cost_centres():
    source = (TESTS / "programs/Queens.hs").read_text().splitlines()
    row = next(row for row in report(QUEENS, "--lines")["lines"] if row["name"] == "Main.attacked")
    assert source[row["line"] - 1].lstrip().startswith("attacked") and row["self"] > 0
    text = weft("annotate", QUEENS, "--function", "attacked", "--source-dir", TESTS / "programs")
    assert re.search(rf"% +{row['line']} +attacked", text.stdout.decode())


def test_instructions():
    result = ask("annotate", words(), "--function", "find")
    listing = run("objdump", "--disassemble=find", "--no-show-raw-insn", words("words")).stdout
    theirs = re.findall(r"^ +([0-9a-f]+):\t(\w+)", listing.decode(), re.MULTILINE)
    assert [row["address"] for row in result["instructions"]] == [f"0x{a}" for a, _m in theirs]
    assert {int(row["address"], 16): row["self"] for row in result["instructions"] if row["self"]} \
        == own_offsets("find")
    assert {(row["file"], row["line"]): row["self"] for row in result["lines"] if row["self"]} \
        == lines_by_addr2line(own_offsets("find"))
    call = next(row for row in result["instructions"] if row["text"].endswith("<strcmp>"))
    callees = {row["name"]: row["total"] for row in report(words(), "--callees", "find")["callees"]}
    assert call["total"] - call["self"] == callees["strcmp"]
    assert "hash" in {row["name"] for row in result["instructions"]}
    assert ask("annotate", words())["function"]["name"] == report(words())["functions"][0]["name"]

    text = weft("annotate", words(), "--function", "find", "--asm").stdout.decode()
    assert re.search(r"words.c:\d+  while \(word != NULL.*\n(.*\n)*.*%.*<strcmp>", text)


def test_finding_sources():
    def annotate(*options):
        done = weft("annotate", "--function", "find", *options)
        return done.stdout.decode(), done.stderr.decode()

    os.makedirs("then/src")
    shutil.copy(TESTS / "programs/words.c", "then/src")
    run("gcc", "-O1", "-g", "-DN_WORDS=150000", "src/words.c", "-o", "../words", cwd="then")
    record("-N", "-e", "cpu-clock:u", "-F", "2000", "./words")
    text, said = annotate()
    assert "while (word != NULL" in text and "words.c" not in said

    os.rename("then", "now")
    text, said = annotate()
    assert "words.c was not found" in said and "<strcmp@plt>" in text
    for options in ["--source-dir", "now"], ["--source-dir", "now/src"], \
            ["--source-map", f"{Path.cwd()}/then=now"]:
        text, said = annotate(*options)
        assert "while (word != NULL" in text and "words.c" not in said

    source = Path("now/src/words.c")
    source.write_bytes(source.read_bytes().replace(b"while (word", b"\x1b[2J\xff while (word"))
    os.utime(source, (0, os.stat("words").st_mtime + 10))
    text, said = annotate("--source-dir", "now")
    assert "newer than the binary" in said and "while (word" in text and "\x1b" not in text


def test_pprof():
    need("go")
    weft("convert", words(), "-o", "words.pb.gz")
    pprof = "go", "tool", "pprof", "-unit=ms"
    assert re.search(rb"\d+ms .*while \(word != NULL",
                     run(*pprof, "-list=^find$", "words.pb.gz").stdout)
    assert re.search(rb"\d+ms +[0-9a-f]+: CALL", run(*pprof, "-disasm=find", "words.pb.gz").stdout)


def test_long_names():
    gi.require_version("Weft", "1")
    from weft_command.report_text.names import shorten

    string = "std::__cxx11::basic_string<char, std::char_traits<char>, std::allocator<char> >"
    name = f"std::map<{string}, std::vector<int, std::allocator<int> > >::operator[]"
    for name, width, expected in [
        (name, 200, "std::map<std::string, std::vector<int, std::allocator<int> > >::operator[]"),
        (name, 55, "std::map<std::string, std::vector<…> >::operator[]"),
        (name, 30, "std::map<…>::operator[]"),
        (name, 16, "std::…operator[]"),
        ("ns::operator<< <Some<Long, Arguments> >", 30, "ns::operator<< <Some<…> >"),
        ("<alloc::vec::Vec<T, A> as core::Drop>::drop", 42,
         "<alloc::vec::Vec<…> as core::Drop>::drop"),
        ("call<fn(u8) -> Result<u8, Error>>::now", 20, "call<…>::now"),
    ]:
        assert shorten(name, width) == expected, shorten(name, width)


def test_no_advice_on_lines_without_a_binary():
    Path("a.folded").write_text("main;hot 3\nmain;script_[j] 2\n")
    for function in "hot", "script":
        said = weft("annotate", "a.folded", "--function", function, status=None).stderr
        assert b"are not known" in said and b"-g" not in said, said
    assert b"-g" not in weft("report", "a.folded", "--lines").stdout


def test_copies_keep_the_date_of_a_binary():
    shutil.copy(TESTS / "programs/named.c", ".")
    run("gcc", "-O1", "-g", "-DNAME=work", "named.c", "-o", "program")
    built = os.stat("program").st_mtime - 1000
    os.utime("program", (built, built))
    check_recorded(weft("record", "-e", "cpu-clock:u", "-o", "perf.data", "./program", status=None))
    archives = ["run.tar", "run.zip"]
    for archive in archives:
        weft("archive", "perf.data", "-o", archive)
    os.remove("program")
    for later in -100, 100:
        os.utime("named.c", (built + later,) * 2)
        for file in "perf.data", *archives:
            done = weft("annotate", file, "--function", "work")
            assert b"sum = sum + i" in done.stdout
            assert (b"newer than the binary" in done.stderr) == (later > 0), (file, done.stderr)


def write_cost_centres():
    """An eventlog with three ticks in the collector, two in Main.go and one in Lib.Deep.fib."""
    centre, tick, begin = 161, 167, 168
    log = b"hdrbhetb" + b"".join(b"etb\0" + struct.pack(">HhII", kind, size, 0, 0) + b"ete\0"
                                 for kind, size in [(centre, -1), (tick, -1), (begin, 8)])
    log += b"hetehdredatb" + struct.pack(">HQQ", begin, 1, 10 ** 6)
    events = [(centre, struct.pack(">I", number) + text + b"\0c") for number, text in enumerate(
        [b"GC\0GC\0<built-in>", b"go\0Main\0M.hs:2:1-9", b"fib\0Lib.Deep\0D.hs:3:1-9"], 1)]
    events += [(tick, struct.pack(">IQBI", 0, count, 1, number))
               for count, number in enumerate([1, 1, 1, 2, 2, 3], 1)]
    for time, (kind, payload) in enumerate(events, 1):
        log += struct.pack(">HQH", kind, time * 10 ** 6, len(payload)) + payload
    Path("run.eventlog").write_bytes(log + b"\xff\xff")
    return "run.eventlog"


def test_cost_centres():
    log = write_cost_centres()
    Path("M.hs").write_text("module Main where\ngo = go\n")
    for unit, expected in [("module", {"GC": 3, "Main": 2, "Lib.Deep": 1, "MAIN": 0}),
                           ("package", {"[unknown]": 6})]:
        groups = report(log, "--by", unit)["groups"]
        assert {row["name"]: row["samples"] for row in groups} == expected, groups
    text = weft("report", log, "--lines").stdout
    assert b"50.0% is in other code" in text and b"-g" not in text
    assert b"go = go" in weft("annotate", log).stdout


def test_shortened_names_stay_apart():
    filler = ", ".join(["std::allocator<some::rather_long_type>"] * 8)
    Path("a.folded").write_text("".join(f"main;Tree<{key}, {filler}>::erase {count}\n"
                                        for key, count in [("int", 3), ("double", 2)]))
    text = weft("report", "a.folded").stdout.decode()
    assert "Tree<…>::erase [int]" in text and "Tree<…>::erase [double]" in text, text
    said = weft("report", "a.folded", "--callers", "erase").stderr.decode()
    assert "erase [int], the hottest" in said and "[double]" in said and len(said) < 200, said


main(globals())
