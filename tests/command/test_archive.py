# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""weft archive, and reading archives: its own, perf's, and hostile ones."""

import gzip
import io
import json
import lzma
import os
import shutil
import tarfile
import zipfile
from pathlib import Path

from harness import QUEENS, SPIN, compile_spin, main, need, record, run, weft

DWARF = ["-e", "cpu-clock", "-F", "500", "--call-graph", "dwarf"]


def report(*arguments, **options):
    summary = json.loads(weft("report", "--json", "--inline", *arguments, **options).stdout)
    return summary["events"], [notice["code"] for notice in summary["notices"]]


def fold(*arguments, **options):
    return weft("merge", "--to", "folded", "-o", "-", *arguments, **options).stdout


def lose_binaries():
    for path in Path().glob("spin*"):
        path.unlink()
    shutil.rmtree(".debug", ignore_errors=True)


def pack(members, mode="w"):
    """@members has (name, content) for a file, and (name, type, target) for a link."""
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode=mode) as archive:
        for name, *rest in members:
            entry = tarfile.TarInfo(name)
            if len(rest) == 1:
                entry.size = len(rest[0])
            else:
                entry.type, entry.linkname = rest
            archive.addfile(entry, io.BytesIO(rest[0]) if entry.size else None)
    return packed.getvalue()


def test_same_report_without_the_binaries():
    compile_spin()
    run("sh", "-ec", "objcopy --only-keep-debug spin spin.debug; strip spin; "
        "objcopy --add-gnu-debuglink=spin.debug spin")
    record(*DWARF, "./spin", "threads", "60")
    expected = report("perf.data")
    assert "in_thread" in str(expected)
    weft("archive", "perf.data", "-o", "run.tar.zst")
    lose_binaries()
    assert report("perf.data") != expected == report("run.tar.zst")
    assert b"not on this machine" not in weft("info", "run.tar.zst").stdout
    weft("archive", "-", "-o", "again.tar", input=Path("run.tar.zst").read_bytes())
    assert report("again.tar") == expected

    os.mkdir(".debug")
    run("tar", "xf", "again.tar", "-C", ".debug")
    assert b"in_thread" in run("perf", "script", "-F", "ip,sym", "--no-inline").stdout


def test_no_build_id_and_no_single_file():
    compile_spin("-Wl,--build-id=none")
    record("-e", "cpu-clock:u", "-g", "--threads", "./spin", "threads", "60")
    expected = fold("perf.data")
    weft("archive", "perf.data", "-o", "run.tar")
    lose_binaries()
    assert b"in_thread" in expected and fold("run.tar") == expected


def test_perf_archive():
    need("bzip2")
    compile_spin()
    record("-e", "cpu-clock:u", "-g", "./spin", "threads", "60")
    # What `perf archive` does, but without the C library, which takes bzip2 a second.
    [cached] = Path(".debug").glob("**/spin/*/elf")
    run("tar", "cjf", "symbols", "-C", ".debug", cached.parent.relative_to(".debug"))
    expected = fold("perf.data")
    lose_binaries()
    assert b"in_thread" in expected and b"in_thread" not in fold("perf.data")
    assert fold("symbols", "perf.data") == fold("perf.data", "symbols") == expected
    assert b"only a recording's symbols" in weft("report", "symbols", status=1).stderr
    symbols = Path("symbols").read_bytes()
    assert fold("-", input=pack([("perf.data", Path("perf.data").read_bytes()),
                                 ("perf.symbols.tar.bz2", symbols)], "w:bz2")) == expected
    Path("perf.data.tar.bz2").write_bytes(symbols)
    assert fold("perf.data") == expected
    Path("perf.data.tar.bz2").write_bytes(symbols[:-500])
    assert "unreadable-archive" in report("perf.data")[1]


def test_every_container_and_command():
    with gzip.open("queens.eventlog.gz", "wb") as packed:
        packed.write(QUEENS.read_bytes())
    for name in "a.tar", "a.tgz", "a.tar.xz", "a.tar.bz2":
        weft("archive", "queens.eventlog.gz", "-o", name)
        with tarfile.open(name) as archive:
            assert archive.extractfile("queens.eventlog").read() == QUEENS.read_bytes()
        assert weft("convert", name, "--to", "eventlog", "-o", "-").stdout == QUEENS.read_bytes()
    weft("archive", QUEENS, "queens.eventlog.gz", "-o", "two.zip")
    assert zipfile.ZipFile("two.zip").namelist() == ["queens.eventlog", "queens-2.eventlog"]
    assert weft("dump", "two.zip").stdout == 2 * weft("dump", QUEENS).stdout
    listed = json.loads(weft("info", "--json", "two.zip").stdout)["recordings"]
    assert [entry["name"] for entry in listed] == [
        "two.zip/queens.eventlog", "two.zip/queens-2.eventlog"]
    assert weft("info", "--json", "a.tar").stdout == weft("info", "--json", QUEENS).stdout


def test_folders_of_archives():
    os.mkdir("runs")
    weft("archive", QUEENS, "-o", "runs/a.zip")
    assert b"so this is a .tar.zst" in weft("archive", QUEENS, QUEENS, "-o", "runs/b.pack").stderr
    said = weft("convert", "runs", "--to", "folded", "-d", "out").stderr
    assert Path("out/a.folded").read_bytes() == fold(QUEENS)
    assert b"runs/b.pack -> out/b.pack.folded" in said and b"b.pack: runs/b.pack" not in said
    shutil.copy(SPIN, "runs")
    weft("convert", "runs", "--to", "folded", "-d", "plain")
    assert os.listdir("plain") == ["spin.folded"]


def test_names_decide_nothing():
    os.makedirs("deep/tmp")
    Path("victim").write_text("kept")
    Path("deep/a.tar").write_bytes(pack([
        ("link", tarfile.SYMTYPE, os.getcwd()), ("link/victim", b"changed"),
        ("hard", tarfile.LNKTYPE, "../victim"), ("../victim", b"changed"),
        ("by-path/../../victim", b"changed"), (".build-id/ab/cd/../../../../victim", b"changed"),
        (os.path.abspath("victim"), SPIN.read_bytes())]))
    assert fold("a.tar", cwd="deep", env={"TMPDIR": "tmp"}) == fold(SPIN)
    assert Path("victim").read_text() == "kept"
    assert sorted(map(str, Path().rglob("*"))) == ["deep", "deep/a.tar", "deep/tmp", "victim"]


def test_limits():
    zeros = bytes(24 << 20)
    twice_packed = pack([("perf.data.gz", gzip.compress(SPIN.read_bytes() + 4 * zeros, 1))])
    for bomb in pack([("skipped", zeros)], "w:bz2"), lzma.compress(twice_packed):
        assert b"grows past the limit" in weft("info", "-", input=bomb, status=1).stderr


def test_damaged_and_empty_archives():
    whole = pack([("queens.eventlog", QUEENS.read_bytes()), ("by-path/x/elf", bytes(30000))])
    for command in "info", "dump", "report":
        assert b"archive is cut" in weft(command, "-", input=whole[:-20000], status=3).stderr
    assert b"GC" in weft("report", "-", input=whole[:100000], status=3).stdout
    assert b"archive is cut" in weft("report", "-", input=whole[:520], status=1).stderr
    os.mkdir("runs")
    Path("runs/notes.tar").write_bytes(pack([("notes.txt", b"nothing")]))
    assert b"no perf recording" in weft("report", "runs/notes.tar", status=1).stderr
    shutil.copy(SPIN, "runs")
    weft("convert", "runs")


main(globals())
