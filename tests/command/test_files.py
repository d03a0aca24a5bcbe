# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""What the command does to files that it should leave alone, and how it ends on a signal."""

import array
import bz2
import fcntl
import gzip
import lzma
import os
import shutil
import signal
import subprocess
import termios
import time
from pathlib import Path

from harness import QUEENS, SPIN, WEFT, main, weft
from haskell import BLOCK_MARKER, events_of


def start(*arguments, **options):
    def take_signals():
        for number in signal.SIGINT, signal.SIGHUP:
            signal.signal(number, signal.SIG_DFL)

    return subprocess.Popen([WEFT, *map(str, arguments)], preexec_fn=take_signals, **options)


def test_descriptors_are_written_in_place():
    folded = weft("convert", QUEENS, "--to", "folded", "-o", "-").stdout
    os.symlink("/dev/stdout", "link")
    for name in "/dev/stdout", "/dev/fd/1", "link":
        Path("log").write_text("kept\n")
        with open("log", "a") as log:
            weft("convert", QUEENS, "--to", "folded", "-o", name, stdout=log)
        assert Path("log").read_bytes() == b"kept\n" + folded


def test_standard_input_is_not_overwritten():
    shutil.copy(SPIN, "perf.data")
    with open("perf.data") as source:
        child = start("convert", "-", "-o", "perf.data", "--time", "..1ms", stdin=source,
                      stderr=subprocess.PIPE)
    assert b"overwrite" in child.communicate()[1] and child.returncode == 1
    with open("perf.data", "a") as output:
        assert b"overwrite" in weft("convert", "-o", "-", stdout=output, status=1).stderr
    assert Path("perf.data").read_bytes() == SPIN.read_bytes()


def test_two_dashes_end_the_options():
    for name in "-d.data", "--json", "--":
        shutil.copy(SPIN, name)
        assert weft("info", "--", name).stdout.startswith(b"File")
    weft("convert", QUEENS, "--to", "folded", "--", "-d.data", "--json")
    assert len(list(Path().glob("*.folded"))) == 3


def test_signals_leave_nothing_behind():
    for number in signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGKILL:
        os.mkfifo("fifo")
        child = start("convert", "fifo", "-o", "out.syscap", stderr=subprocess.PIPE)
        with open("fifo", "wb", buffering=0) as fifo:  # the output is opened before the input
            fifo.write(QUEENS.read_bytes()[:5000])
            child.send_signal(number)
            assert child.wait(60) == -number and child.stderr.read() == b""
        os.unlink("fifo")
        assert os.listdir() == []


def wait_until_full(pipe):
    unread = array.array("i", [0])
    while unread[0] < fcntl.fcntl(pipe, fcntl.F_GETPIPE_SZ):
        time.sleep(0.01)
        fcntl.ioctl(pipe, termios.FIONREAD, unread)


def test_a_signal_ends_a_blocked_write():
    os.mkfifo("fifo")
    for words in (["convert", "--to", "eventlog", "-o", "fifo"], ["info", "--json"],
                  ["convert", "--to", "eventlog", "-o", "-"]):
        pipe = os.open("fifo", os.O_RDWR)
        fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, 4096)
        child = start(*words, QUEENS, stdout=pipe)
        wait_until_full(pipe)
        child.terminate()
        assert child.wait(60) == -signal.SIGTERM
        os.close(pipe)


def test_following_counts_late_events():
    """The last block has the start-up events, so its times lie before those already printed."""
    log = QUEENS.read_bytes()
    last_block = [at for at, kind in events_of(log) if kind == BLOCK_MARKER][-1]
    for is_interrupted in False, True:
        Path("log").write_bytes(log[:last_block])
        child = start("dump", "--follow", "--json", "log", stdout=subprocess.PIPE,
                      stderr=subprocess.PIPE, bufsize=0)
        child.stdout.readline()
        with open("log", "ab") as growing:
            growing.write(log[last_block:-2] if is_interrupted else log[last_block:])
        if is_interrupted:
            next(line for line in child.stdout if b"program-args" in line)
            child.send_signal(signal.SIGINT)
        assert b"too late to be put in time order" in child.communicate()[1]


def test_unknown_extension():
    assert b"no format has the extension .html" in weft("convert", QUEENS, "-o", "a.html").stderr
    assert Path("a.html").read_bytes()[:4] == (0xFDCA975E).to_bytes(4, "little")
    assert weft("convert", QUEENS, "-o", "a.html", "--to", "folded").stderr == b""


def test_foreign_files_are_named():
    script = b"spin 4125 [001]  5130.561002:     500000 cpu-clock:u: \n\t  11a9 leaf+0x9 (/spin)\n"
    report = b"\tSat Dec 26 12:00 2026 Time and Allocation Profiling Report  (Final)\n"
    for content, words in [
            (lzma.compress(SPIN.read_bytes()), b"xz -dc"),
            (bz2.compress(SPIN.read_bytes()), b"bzip2 -dc"),
            (b"7z\xbc\xaf\x27\x1c" + bytes(40), b"7z archive"),
            (script, b"perf script"), (gzip.compress(script), b"perf script"),
            (report, b"+RTS -p -l"), (Path("/bin/sh").read_bytes(), b"weft record")]:
        Path("file").write_bytes(content)
        for command in ["info", "file"], ["report", SPIN, "file"]:
            assert words in weft(*command, status=1).stderr, (words, command)


def test_c_locale():
    shutil.copy(QUEENS, "café.eventlog")
    commands = [["info"], ["dump"], ["report"], ["convert", "--mirror"], ["merge", "-o", "a.svg"]]
    for command in commands:
        weft(*command, "café.eventlog", env={"LC_ALL": "C"})
        weft(*command, "--help", env={"LC_ALL": "C"})
    weft("dump", "--time", "é..", status=2, env={"LC_ALL": "C"})
    assert b"No such file" in weft("report", "thé", status=1, env={"LC_ALL": "C"}).stderr


main(globals())
