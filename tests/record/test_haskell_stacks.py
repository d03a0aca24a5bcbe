# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""Haskell call stacks, of programs whose true stacks are known, in each way of reading them."""

import ctypes
import functools
import json
import os
import platform
import re
import shlex
import shutil
import signal
import struct
import subprocess
import tempfile
import time
import unittest.mock
from collections import Counter
from pathlib import Path

from harness import TESTS, WEFT, Skip, main, need, run, weft
from recording import as_nobody, linux_version, record, running

BUILT = tempfile.TemporaryDirectory()
HOTSPOT = next(Path("/usr/lib").glob("*/libexec/hotspot-perfparser"), "hotspot-perfparser")
SYS_BPF = 321
# It keeps a sanitizer out of the program, and also Weft's preloaded library.
LAUNCHER = ["env", "-u", "LD_PRELOAD"]
LEAF = r"Main\.(\$w)?leaf(;Main[^;]*)?"
UNNAMED = re.escape("Main (unnamed code)")


@functools.cache
def build(*flags):
    need("ghc")
    if platform.machine() != "x86_64":
        raise Skip("Haskell stacks are recorded only on x86-64")
    os.chmod(BUILT.name, 0o755)
    folder = Path(tempfile.mkdtemp(dir=BUILT.name))
    folder.chmod(0o755)
    for source in "Stacks.hs", "stacks.c":
        shutil.copy(TESTS / "programs" / source, folder)
    run("ghc", "-O", "-rtsopts", *flags, "Stacks.hs", "stacks.c", "-o", "stacks", cwd=folder)
    return folder / "stacks"


def plain(*arguments, rts=()):
    return [*LAUNCHER, build("-threaded", "-eventlog"), *map(str, arguments),
            "+RTS", "-N2", *rts]


def with_dwarf(*arguments):
    return [*LAUNCHER, build("-g", "-dynamic"), *map(str, arguments)]


def ghc_version():
    return tuple(map(int, run("ghc", "--numeric-version").stdout.split(b".")))


def as_root():
    """It tries to make an array of perf events, the map type 4."""
    build("-threaded", "-eventlog")
    bpf_map = ctypes.CDLL(None).syscall(SYS_BPF, 0, struct.pack("4I", 4, 4, 4, 1), 16)
    if bpf_map >= 0:
        os.close(bpf_map)
    if (bpf_map < 0 or os.getuid() != 0 or linux_version() < (5, 15)
            or not os.path.exists("/sys/kernel/btf/vmlinux")):
        raise Skip("the system forbids BPF, or has too little of it")
    return {}


def as_user():
    scope = Path("/proc/sys/kernel/yama/ptrace_scope")
    if scope.exists() and int(scope.read_text()) > 1:
        raise Skip("the system forbids ptrace")
    return as_nobody() if os.getuid() == 0 else {}


def in_ways(*ways):
    def run_in(way, test):
        with unittest.mock.patch.dict(globals(), LAUNCHER=[] if way == "preload" else LAUNCHER):
            test(way, as_root() if way == "bpf" else as_user())

    return lambda test: globals().update(
        {f"test_{test.__name__}_by_{way}": functools.partial(run_in, way, test) for way in ways})


in_every_way = in_ways("bpf", "preload", "ptrace")


def fold(*options):
    """The samples of each stack, without its process."""
    folded = weft("merge", "perf.data", *Path().glob("perf.eventlog"), "--to", "folded", "--weight",
                  "samples", "-o", "-", *options).stdout.decode()
    stacks = Counter()
    for line in folded.splitlines():
        stack, samples = line.split(";", 1)[1].rsplit(" ", 1)
        stacks[stack] += int(samples)
    return stacks


def profile(command, *options, user=None):
    said = record("-N", "-e", "cpu-clock:u", "-F", "4000", *options, "--", *command, **user or {})
    return fold(), said.stderr.decode()


def count(stacks, pattern):
    return sum(samples for stack, samples in stacks.items() if re.search(pattern, stack))


def assert_callers(stacks, callee, whole):
    """A thread is traced only after its first samples, and those have no callers."""
    known = {stack: n for stack, n in stacks.items() if "[truncated]" not in stack}
    assert count(known, callee) == count(known, whole) > count(stacks, callee) / 2, stacks


def notices():
    """All the advice for each code. A C library without names has a notice of its own."""
    report = json.loads(weft("report", "--json", "perf.data").stdout)
    advice = {}
    for notice in report["notices"]:
        advice[notice["code"]] = advice.get(notice["code"], "") + (notice.get("advice") or "")
    return advice


def test_layout_is_ghcs():
    need("ghc")
    if platform.machine() != "x86_64":
        raise Skip("Weft knows only x86-64's layout")
    shutil.copy(TESTS / "programs/stg-layout.c.in", "layout.c")
    run("ghc", "-c", f"-I{TESTS.parent}/lib/symbols/binaries", "layout.c")


@in_every_way
def shares(way, user):
    stacks, said = profile(plain("shares", 1000), "--haskell", user=user)
    assert {"bpf": "with BPF", "preload": "preloaded", "ptrace": "with ptrace"}[way] in said
    assert count(stacks, "^thread first;") and count(stacks, "^thread second;")
    callers = [count(stacks, rf"{name};{LEAF}$") for name in ("small", "medium", "large")]
    assert sum(callers) > 0.5 * sum(stacks.values()), stacks
    for samples, truth in zip(callers, (0.1, 0.3, 0.6)):
        assert abs(samples / sum(callers) - truth) < 0.08, callers


@in_every_way
def chunks_and_the_depth_limit(way, user):
    stacks, _said = profile(plain("deep", 100, rts=["-kc4k", "-kb256"]), "--haskell", user=user)
    depths = {(stack.count("descend"), "[truncated]" in stack)
              for stack in stacks if re.search(rf"descend;{LEAF}$", stack)}
    assert {depth for depth, is_cut in depths if not is_cut} == {901}, depths
    # The leaf and the ends of chunks count too.
    assert 1000 < min(depth for depth, is_cut in depths if is_cut), depths
    assert max(depth for depth, _is_cut in depths) < 1024, depths
    assert "haskell,8000" in notices()["deep-stacks"]

    stacks, _said = profile(plain("deep", 30), "--call-graph", "haskell,8000", "--eventlog",
                            user=user)
    assert max(stack.count("descend") for stack in stacks) == 3001
    assert "deep-stacks" not in notices()


@in_every_way
def foreign_calls(way, user):
    stacks, _said = profile(plain("foreign", 1500), "--haskell", user=user)
    assert_callers(stacks, "c_inner$", r"viaUnsafe\d*;c_outer;c_inner$")
    assert_callers(stacks, "gmpn_mul", r"viaInteger\d*;.*gmpn_mul")
    assert count(stacks, rf"large;{LEAF}$") > 0


@in_every_way
def stack_that_moves_during_a_call(way, user):
    stacks, _said = profile(plain("moved", 200), "--haskell", user=user)
    assert_callers(stacks, "c_inner$", r"viaSafe\d*;c_outer;c_inner$")
    assert count(stacks, ";evacuate1?$") == count(
        stacks, ";(GarbageCollect|gcWorkerThread);.*;evacuate1?$") > 0, stacks


@in_ways("bpf", "ptrace")
def running_program(way, user):
    if way == "ptrace" and Path("/proc/sys/kernel/yama/ptrace_scope").exists() and int(
            Path("/proc/sys/kernel/yama/ptrace_scope").read_text()):
        raise Skip("the system lets a user trace only their own children")
    with running(*plain("shares", 10 ** 9), stdout=subprocess.PIPE, **user) as program:
        program.stdout.readline()
        stacks, said = profile(["sleep", "1"], "--haskell", "-p", program.pid, user=user)
        assert program.poll() is None
    assert "cannot be asked for an eventlog" in said
    assert count(stacks, rf"large;{LEAF}$") > 0


@in_every_way
def program_is_not_disturbed(way, user):
    """Without threads and ticks, the runtime sends no signals of its own."""
    done = record("-N", "--haskell", "-F", "4000", "--", *with_dwarf("calm", 400), "+RTS", "-V0",
                  status=7, **user)
    assert done.stdout == b"ready\n0\n"
    assert count(fold(), r"large;Main\.leaf") > 0


@in_every_way
def program_that_takes_the_signals(way, user):
    done = record("-N", "--call-graph", "haskell", "-F", "4000", "--", *plain("urgent", 300),
                  **user)
    assert done.stdout == b"ready\n0\n"
    assert count(fold(), rf"small;{LEAF}$") > 0 and count(fold(), rf"large;{LEAF}$") > 0


@in_ways("preload")
def environment_is_kept(way, user):
    for others in {}, {"LD_PRELOAD": f"{os.environ.get('LD_PRELOAD', '')} libm.so.6"}:
        done = record("-N", "--call-graph", "haskell", "--", *plain("environment", 0),
                      env=others, **user)
        assert b"preloaded" in done.stderr
        assert set(done.stdout.decode().splitlines()[1:]) == {
            f"{name}={value}" for name, value in (os.environ | others).items()
            if name == "LD_PRELOAD"}


@in_ways("preload")
def program_survives_a_killed_recorder(way, user):
    with running(WEFT, "record", "-N", "--haskell", "-F", "4000", "--", *plain("urgent", 1500),
                 stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, **user) as recorder:
        assert recorder.stdout.readline() == b"ready\n"
        time.sleep(0.1)
        recorder.kill()
        assert recorder.stdout.read() == b"0\n"


def tracers(pid):
    return {int(re.search(r"TracerPid:\s*(\d+)", status.read_text())[1])
            for status in Path(f"/proc/{pid}/task").glob("*/status")} - {0}


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_traced_program_survives_job_control_and_a_killed_recorder():
    user = as_user()
    record("-o", "/dev/null", "true")
    script = 'echo $$; "$@" & echo $!; wait $!; echo $?'
    with running(WEFT, "record", "-N", "--haskell", "-F", "4000", "sh", "-c", script, "sh",
                 *with_dwarf("calm", 3000), "+RTS", "-V0", stdout=subprocess.PIPE,
                 stderr=subprocess.DEVNULL, **user) as recorder:
        first_lines = [recorder.stdout.readline() for _ in range(3)]
        pid = int([line for line in first_lines if line != b"ready\n"][1])
        wait_until(lambda: tracers(pid))
        recorder.kill()
        assert recorder.stdout.read() == b"0\n7\n"

    with running(WEFT, "record", "-N", "--haskell", "sh", "-c", 'echo $$; exec "$@"', "sh",
                 *with_dwarf("shares", 10 ** 9), stdout=subprocess.PIPE, stderr=subprocess.DEVNULL,
                 **user) as recorder:
        pid = int(recorder.stdout.readline())
        wait_until(lambda: tracers(pid))
        os.kill(pid, signal.SIGSTOP)
        wait_until(lambda: has_rested(pid))
        os.kill(pid, signal.SIGCONT)
        wait_until(lambda: not has_rested(pid))
        os.kill(pid, signal.SIGTERM)
        assert recorder.wait(120) == 128 + signal.SIGTERM


def has_rested(pid):
    before = Path(f"/proc/{pid}/schedstat").read_text()
    time.sleep(0.2)
    return Path(f"/proc/{pid}/schedstat").read_text() == before


def test_names_without_dwarf():
    stacks, _said = profile(plain("names", 600), "--haskell")
    assert_callers(stacks, rf"viaLocal;.*{LEAF}$", rf"viaLocal;{UNNAMED};{LEAF}$")
    assert count(stacks, r"stacks\+0x") < 0.05 * sum(stacks.values())
    assert count(stacks, "stg_[^;]*_info;") == 0
    assert count(fold("--bookkeeping-frames"),
                 "catch_frame_info;.*stg_atomically_frame_info;stg_catch_retry_frame_info;") > 0
    assert "ghc -g" in notices()["no-symbols"]
    assert b"with ghc -g to name it" in weft("report", "--callers", "hidden", status=None).stderr


def test_names_by_dwarf():
    stacks, said = profile(with_dwarf("names", 600), "--haskell")
    assert_callers(stacks, rf"viaLocal;.*{LEAF}$", rf"viaLocal;Main\.hidden;{LEAF}$")
    assert count(stacks, rf"{UNNAMED}|[;.](c\d\w*|L\d+)(;|$)") == 0, stacks
    assert b"(%rbp)" in weft("annotate", "--function", "Main.hidden", "--asm").stdout
    assert ("with ghc -eventlog" in said) == (ghc_version() < (9, 4))


def test_stripped_program():
    """Its functions are still told apart, each by where it begins."""
    program = build("-threaded", "-eventlog")
    run("strip", program, "-o", "bare")
    stacks, _said = profile(["./bare", "names", "400"], "--haskell")
    start = re.search(rb"(\w+) T Main_zdwlarge_info", run("nm", program).stdout)[1]
    base = re.search(rb"LOAD +0x0+ +0x(\w+)", run("readelf", "-lW", program).stdout)[1]
    assert count(stacks, rf";bare\+{int(start, 16) - int(base, 16):#x};") > 0, stacks
    assert "Do not strip" in notices()["no-symbols"]


def add_info_tables(log, tables):
    """Declares the event 169 in a log's header, and puts one for each table before the others."""
    declaration = b"etb\0" + struct.pack(">HHII", 169, 0xffff, 0, 0) + b"ete\0"
    events = b""
    for address, name, label, location in tables:
        texts = "\0".join([name, "14", "", label, "Main", location, ""]).encode()
        events += struct.pack(">HQHQ", 169, 0, 8 + len(texts), address) + texts
    declaration *= declaration[:8] not in log
    return log.replace(b"hetehdredatb", declaration + b"hetehdredatb" + events, 1)


def test_names_by_info_tables_at_either_end():
    """Older runtimes log where a table ends, and newer ones where it begins."""
    program = build("-threaded", "-eventlog")
    run("strip", program, "-o", "bare")
    profile(["./bare", "shares", "200"], "--haskell")
    log, symbols = Path("perf.eventlog").read_bytes(), run("nm", program).stdout.decode()
    large, small = (int(re.search(rf"(\w+) T Main_zdw{name}_info", symbols)[1], 16)
                    for name in ("large", "small"))
    for back in 0, 16:
        Path("perf.eventlog").write_bytes(add_info_tables(log, [
            (large - back, "sat_s1Ab_info", "large", "Stacks.hs:39:1-44"),
            (small - back, "go_r2Cd_info", "", ":")]))
        stacks = fold()
        assert count(stacks, r";Main\.large;bare") > count(stacks, r";Main\.go;bare") > 0
        named = set(re.findall(r";(Main\b[^;]*)", ";".join(stacks)))
        assert named == {"Main.large", "Main.go"}, named
        assert b"Stacks.hs:39" in weft("report", "--lines", "--top", "99", "perf.data",
                                       "perf.eventlog").stdout


def test_names_by_real_info_tables():
    need("ghc")
    if ghc_version() < (9, 2):
        raise Skip("this GHC has no -finfo-table-map")
    run("strip", build("-finfo-table-map", "-eventlog"), "-o", "bare")
    stacks, _said = profile(["./bare", "names", "400"], "--haskell")
    assert count(stacks, r"Main\.viaLocal;Main\.hidden;Main\.leaf") > 0, stacks


def test_sample_has_its_names():
    """The empty root stands for a machine that has none of the binaries."""
    os.mkdir("root")
    done = weft("convert", TESTS.parent / "data/samples/speller.tar.gz", "--sysroot", "root",
                "--to", "folded", "-o", "-")
    assert re.search(rb"thread index;.*Main.indexText;.*insertWord;.*;__memcmp", done.stdout)
    assert b"libc.so.6+0x" not in done.stdout and b"not found" not in done.stderr


def test_peers_show_the_same_callers():
    need("perf")
    stacks, _said = profile(plain("shares", 200), "--call-graph", "haskell")
    samples = run("perf", "script", "-F", "ip,sym").stdout.decode().split("\n\n")
    for name in "small", "medium", "large":
        assert sum(bool(re.search(f"Main_(zdw)?{name}_info", sample)) for sample in samples) == (
            count(stacks, rf"Main\.(\$w)?{name}")) > 0
    assert not re.search(rb"REGS_USER|STACK_USER|RAW", run("perf", "evlist", "-v").stdout)
    if shutil.which(HOTSPOT):
        assert re.search(rb"Main_(zdw)?large_info", run(HOTSPOT, "--input", "perf.data").stdout)


def test_other_programs():
    build("-threaded", "-eventlog")
    said = record("-N", "--haskell", "-F", "4000", "sh", "-c",
                  "i=0; while [ $i -lt 200000 ]; do i=$((i + 1)); done").stderr
    assert b"no sample was in Haskell code" in said and not Path("perf.eventlog").exists()
    assert b"haskell,FRAMES" in record("--call-graph", "haskell,8001", "true", status=2).stderr


def test_child_that_cannot_log():
    if ghc_version() >= (9, 4):
        raise Skip("this GHC's programs can all write an eventlog")
    logging, other = (shlex.join(map(str, command))
                      for command in (plain("shares", 1), with_dwarf("shares", 1)))
    said = record("-N", "--haskell", "sh", "-c", f"{logging}; {other}", plain()[3], status=1).stderr
    assert f"{with_dwarf()[3]} was linked without -eventlog".encode() in said


def test_forked_child():
    stacks, _said = profile(plain("fork", 300, rts=["-A64k"]), "--call-graph", "haskell",
                            user=as_root())
    # The stack of the parent's thread shows for as long as the child has not overwritten it.
    assert count(stacks, "(^|;forkProcess;)rts_evalStableIOMain;.*;GarbageCollect") > 0, stacks
    assert not count(stacks, r"truncated.*rts_evalStableIOMain"), stacks


def test_waits_need_no_advice():
    record("-N", "--haskell", "--off-cpu", "-m", "32M", *plain("shares", 20), **as_root())
    report = json.loads(weft("report", "--json", "--event", "sched:sched_switch").stdout)
    assert report["events"][0]["samples"] > 0
    assert "haskell-stacks-cut" not in [notice["code"] for notice in report["notices"]]


def test_advice_for_a_flat_profile():
    record("-N", *plain("shares", 100))
    assert "weft record --haskell" in notices()["haskell-stacks"]
    record("-N", "--call-graph", "none", *plain("shares", 100))
    assert "weft record --haskell" in notices()["no-stacks"]


main(globals())
