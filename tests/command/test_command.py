# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""The weft command, as a user meets it."""

import gzip
import json
import os
import pty
import resource
import signal
import subprocess
from pathlib import Path

from harness import N_SPIN_SAMPLES, QUEENS, SPIN, TESTS, WEFT, main, need, run, weft


def test_info():
    summary = json.loads(weft("info", "--json", SPIN).stdout)
    assert (summary["format"], summary["complete"]) == ("perf", True)
    assert summary["counts"]["sample"] == N_SPIN_SAMPLES
    assert summary["header"]["events"][0]["sample_period"] == 500000
    assert b"GHC-9.0.2" in weft("info", QUEENS).stdout


def test_dump_prints_what_ghc_events_shows():
    expected = gzip.decompress((TESTS / "fixtures/queens.eventlog.expected.gz").read_bytes())
    assert weft("dump", QUEENS).stdout == expected
    assert sorted(weft("dump", "--order", "file", QUEENS).stdout.split(b"\n")) \
        == sorted(expected.split(b"\n"))


def test_packed_piped_and_oddly_named():
    need("zstd")
    for path in SPIN, QUEENS:
        data, expected = path.read_bytes(), weft("dump", "--json", path).stdout
        halves = data[:5000], data[5000:]
        for packed in (data, b"".join(map(gzip.compress, halves)),
                       b"".join(run("zstd", input=half).stdout for half in halves)):
            name = os.fsdecode(b"-caf\xe9 \n.txt")
            Path(name).write_bytes(packed)
            assert weft("dump", "--json", "--", name).stdout == expected
            assert weft("dump", "--json", "-", input=packed).stdout == expected
        assert b"cut short" in weft("info", "-", input=gzip.compress(data)[:-6], status=3).stderr


def test_bad_input_gets_one_line():
    Path("empty").touch()
    Path("foreign").write_text("hello, world\n" * 9)
    os.mkdir("folder")
    Path("out.syscap").write_text("old")
    for name, cause in [("missing", "No such file"), ("empty", "empty"), ("folder", "folder"),
                        ("foreign", "not a perf.data"), ("empty/below", "Not a directory")]:
        for command in ["info"], ["dump"], ["convert", "-o", "out.syscap"]:
            lines = weft(*command, name, status=1).stderr.decode().splitlines()
            assert len(lines) == 1 and name in lines[0] and cause in lines[0], lines
    assert Path("out.syscap").read_text() == "old" and len(os.listdir()) == 4


def test_wrong_usage():
    for words in ([], ["merge"], ["convert", SPIN, "--to", "gif"],
                  ["convert", SPIN, SPIN, "-o", "x"]):
        assert b"usage" in weft(*words, status=2).stderr
    assert b"cpu-clock" in weft("convert", SPIN, "--event", "cycles", status=1).stderr


def test_odd_surroundings():
    assert b"no event" in weft("convert", SPIN, "--event", os.fsdecode(b"\xff"), status=1).stderr
    weft("info", "", status=2)
    weft("info", "-", status=1, timeout=60, preexec_fn=lambda: os.close(0))
    weft("convert", SPIN, preexec_fn=lambda: os.close(1))
    weft("info", SPIN, status=1, preexec_fn=lambda: os.close(1))
    assert weft("info", "missing", status=1, preexec_fn=lambda: os.close(2)).stdout == b""


def test_cut_file():
    Path("cut").write_bytes(SPIN.read_bytes()[:4000])
    done = weft("dump", "--json", "cut", status=3)
    n_samples = done.stdout.count(b'"kind":"sample"')
    assert 0 < n_samples < N_SPIN_SAMPLES and b"at byte 39" in done.stderr
    weft("convert", "cut", "--weight", "samples", "-o", "out.folded", status=3)
    assert sum(int(line.split()[-1]) for line in open("out.folded")) == n_samples


def test_outputs():
    Path("a").mkdir()
    Path("a/spin.data").write_bytes(SPIN.read_bytes())
    weft("convert", SPIN, "missing", "a/spin.data", "--to", "folded", "-d", "new/dir", status=1)
    assert sorted(os.listdir("new/dir")) == ["spin-2.folded", "spin.folded"]
    os.symlink("a/spin.data", "link.syscap")
    assert b"overwrite" in weft("convert", "a/spin.data", "-o", "link.syscap", status=1).stderr
    weft("convert", QUEENS)
    piped = weft("convert", "-", "-o", "-", input=QUEENS.read_bytes()).stdout
    saved = Path("queens.syscap").read_bytes()
    assert (len(piped), piped[72:320]) == (len(saved), saved[72:320])
    assert weft("convert", QUEENS, "--to", "eventlog", "-o", "-").stdout == QUEENS.read_bytes()


def test_failed_write_keeps_the_old_output():
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))

    for name in "out.syscap", "out.eventlog":
        Path(name).write_text("old")
        weft("convert", QUEENS, "-o", name, status=1, preexec_fn=limit_files)
        assert Path(name).read_text() == "old"
    assert len(os.listdir()) == 2
    with open("/dev/full", "w") as full:
        for command in "info", "dump":
            assert b"No space" in weft(command, QUEENS, stdout=full, status=1).stderr


def test_closed_pipe():
    reading, writing = os.pipe()
    os.close(reading)
    assert weft("dump", QUEENS, stdout=writing, status=-signal.SIGPIPE).stderr == b""
    os.close(writing)


def test_terminal():
    Path("log").write_bytes(QUEENS.read_bytes().replace(b"searching", b"\x1b[2J\xc2\x9b\xff\x07!"))
    assert b"marker: \x1b[2J" in weft("dump", "log").stdout
    for arguments, wanted in [(["dump", "log"], rb"marker: \x1b[2J\xc2\x9b\xff\x07!"),
                              (["dump", "--json", "log"], rb"\u001B[2J\u009b"),
                              (["convert", "log", "-o", "-"], b"not written to a terminal")]:
        screen, terminal = pty.openpty()
        child = subprocess.Popen([WEFT, *arguments], stdout=terminal, stderr=terminal)
        os.close(terminal)
        shown = bytearray()
        try:
            while chunk := os.read(screen, 65536):
                shown += chunk
        except OSError:
            child.wait()
        assert wanted in shown and b"\x1b" not in shown


def test_ghc_events_reads_a_merged_log():
    need("ghc-events")
    weft("merge", QUEENS, "-", "-o", "both.eventlog", input=QUEENS.read_bytes())
    shown = run("ghc-events", "show", "both.eventlog").stdout
    assert shown == weft("dump", "both.eventlog").stdout
    assert shown.count(b"running thread") == 2 * weft("dump", QUEENS).stdout.count(b"running thr")
    assert b"Valid" in run("ghc-events", "validate", "threads", "both.eventlog").stdout


main(globals())
