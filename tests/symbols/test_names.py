# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""Names and stacks of real programs, against perf's and against what the programs do."""

import collections
import functools
import os
import platform
import re
import shutil
import sys
from pathlib import Path

from folding import CLOCK, USER_CLOCK, count, find_build_id, fold
from harness import TESTS, Skip, compile_spin, main, need, record, run, weft

NAMELESS = re.compile(r".*\+0x[0-9a-f]+|\[.*\]")


@functools.cache
def list_libc_aliases():
    """Gives the addresses of the C library's names, among which perf chooses otherwise."""
    libc = run("gcc", "-print-file-name=libc.so.6").stdout.decode().strip()
    build_id = find_build_id(libc)
    debug_file = f"/usr/lib/debug/.build-id/{build_id[:2]}/{build_id[2:]}.debug"
    listing = run("nm", debug_file, status=None).stdout + run("nm", "-D", libc).stdout
    return {name: address for address, name
            in re.findall(r"^(\w+) [TtWi] (\w+)(?:@.*)?$", listing.decode(), re.MULTILINE)}


def assert_agrees_with_perf():
    def key(name):
        # perf 6.1 misnames PLT stubs, and gives the padding after a function to that function.
        if NAMELESS.fullmatch(name) or name.endswith("@plt") or name == "_init":
            return ""
        name = re.sub(r"\([^()]*\)( const)?$", "", name)  # Weft tells overloads apart
        return list_libc_aliases().get(name.split("@")[0], name)

    ours = collections.Counter()
    stacks = fold()[0]
    for stack, number in stacks.items():
        ours[key(stack.rsplit(";", 1)[1])] += number
    # Whether perf's own demangling shows parameters depends on its version.
    mangled = run("perf", "script", "-G", "-F", "ip,sym", "--no-demangle").stdout
    listing = run("c++filt", "--no-params", "--no-verbose",
                  input=mangled).stdout.decode().splitlines()
    theirs = collections.Counter(key(line.split(None, 1)[1]) for line in listing)
    share = (ours & theirs).total() / theirs.total()
    print(f"# {share:.2%} of {theirs.total()} samples agree")
    assert ours.total() == theirs.total() and share >= 0.995, (ours - theirs, theirs - ours)
    return stacks


def test_fork_and_exec():
    compile_spin()
    compile_spin("-no-pie", output="fixed")
    record(*CLOCK, "./spin", "fork", "40", "./fixed", "threads", "40")
    stacks = assert_agrees_with_perf()
    assert all(count(stacks, f"^{name}$") for name in ("spin;in_child", "fixed;in_thread"))
    assert count(stacks, "^fixed;in_child|^spin;in_thread") == 0


def test_replaced_library():
    compile_spin()
    for name in "first", "second":
        run("gcc", "-O1", "-shared", "-fPIC", f"-DNAME={name}", TESTS / "programs/guest.c",
            "-o", f"{name}.so")
    record(*CLOCK, "./spin", "libraries", "60", "./first.so", "./second.so")
    stacks = assert_agrees_with_perf()
    assert count(stacks, ";first$") and count(stacks, ";second$")


def test_lld():
    need("ld.lld")
    compile_spin("-fuse-ld=lld")
    record(*CLOCK, "./spin", "threads", "60")
    assert count(assert_agrees_with_perf(), ";in_main$")


def test_cxx():
    need("g++")
    run("g++", "-O2", TESTS / "programs/sorter.cc", "-o", "sorter")
    record(*CLOCK, "./sorter")
    assert count(assert_agrees_with_perf(), r";shop::Shelf<.*>::stock$")


def test_gcc():
    record(*CLOCK, "gcc", "-O2", "-c", TESTS / "programs/spin.c")
    assert count(assert_agrees_with_perf(), "^cc1;")


def test_python():
    record(*CLOCK, sys.executable, "-c", "sorted(str(n) for n in range(5 * 10**5))")
    assert count(assert_agrees_with_perf(), ";_PyEval_EvalFrameDefault$")


def test_unwinding_through_signals_and_the_vdso():
    for flags in [], ["-fno-asynchronous-unwind-tables"]:
        compile_spin("-fomit-frame-pointer", *flags)
        record(*CLOCK, "--call-graph", "dwarf,16384", "./spin", "signal", "40")
        stacks = fold()[0]
        for function, path in [("in_handler", "interrupted;.*;on_signal;in_handler"),
                               ("ask_the_time", "ask_the_time")]:
            assert count(stacks, f"^spin;_start;.*;main;{path}") == count(stacks, function) > 0
        assert count(stacks, "clock_gettime") == count(stacks, "main;ask_the_time;.*clock_gettime")


def test_call_frame_without_a_cfa():
    if platform.machine() != "x86_64":
        raise Skip("the program is x86-64 assembly")
    run("gcc", TESTS / "programs/frameless.s", "-o", "frameless")
    record(*CLOCK, "--call-graph", "dwarf,1024", "./frameless")
    stacks = fold()[0]
    assert count(stacks, r"^frameless;\[truncated\];main(;|$)") == count(stacks, ";main(;|$)") > 0


def test_forest():
    source = run(sys.executable, TESTS / "bench/workloads/forest.py", 4).stdout
    run("gcc", "-fno-omit-frame-pointer", "-pthread", "-xc", "-", "-o", "forest", input=source)
    record("-e", "cpu-clock", "-c", "500000", "--call-graph", "dwarf,2048", "./forest", "0.2")
    stacks = assert_agrees_with_perf()
    assert count(stacks, ";worker;layer0_step0") > 0.99 * count(stacks, ";layer")


def test_short_stack_copies_are_marked():
    compile_spin()
    record(*CLOCK, "--call-graph", "dwarf,64", "./spin", "signal", "20")
    stacks, notices = fold()
    assert count(stacks, r"^spin;\[truncated\];.*in_handler") == count(stacks, "in_handler") > 0
    assert "--call-graph dwarf,65528" in notices


def record_spin():
    compile_spin()
    record(*USER_CLOCK, "--no-buildid-cache", "./spin", "threads", "20")


def is_named(*options, **more):
    stacks = fold(*options, **more)[0]
    assert bool(count(stacks, ";in_main$")) != bool(count(stacks, r";spin\+0x") > 5)
    return count(stacks, ";in_main$") > 0


def test_inline():
    record_spin()
    assert count(fold("--inline")[0], "^spin;in_main;inlined_loop$")


def test_debug_files():
    need("xz")
    record_spin()
    build_id = find_build_id("spin")
    run("objcopy", "--only-keep-debug", "spin", "spin.debug")
    run("strip", "spin")
    assert not is_named()
    run("objcopy", "--add-gnu-debuglink=spin.debug", "spin")
    assert is_named()
    run("xz", "-k", "spin.debug")
    by_id = Path(f"symbols/.build-id/{build_id[:2]}/{build_id[2:]}.debug")
    os.renames("spin.debug", by_id)
    assert not is_named() and is_named("--debug-dir", "symbols")
    run("objcopy", "--add-section", ".gnu_debugdata=spin.debug.xz", "spin")
    assert is_named()
    os.remove("spin")
    assert is_named("--debug-dir", "symbols")


def test_debuginfod():
    if b"libdebuginfod" not in run("/sbin/ldconfig", "-p").stdout:
        raise Skip("libdebuginfod is not installed")
    record_spin()
    build_id = find_build_id("spin")
    os.renames("spin", f"server/buildid/{build_id}/executable")
    assert not is_named()
    assert is_named(env={"DEBUGINFOD_URLS": Path("server").absolute().as_uri(),
                         "DEBUGINFOD_CACHE_PATH": "cache"})


def test_sysroot_and_cache():
    compile_spin()
    record(*USER_CLOCK, "./spin", "threads", "20")
    os.renames("spin", f"root/{os.getcwd()}/spin")
    assert is_named()
    shutil.rmtree(".debug")
    assert not is_named() and is_named("--sysroot", "root")


def test_bad_binaries_cost_only_names():
    record_spin()
    whole = Path("spin").read_bytes()
    for spoil, cause in [(lambda: compile_spin("-O0"), "another build id"),
                         (lambda: Path("spin").write_bytes(whole[:5000]), "is cut"),
                         (lambda: shutil.copy(TESTS / "fixtures/chain-aarch64.elf", "spin"),
                          "another build id"),
                         (lambda: os.mkfifo("spin"), "not found"),
                         (lambda: os.symlink("/dev/zero", "spin"), "not found")]:
        os.remove("spin")
        spoil()
        assert not is_named(timeout=60) and cause in fold()[1]
        assert (b"another build id" in weft("info", "perf.data").stdout) == ("another" in cause)


def test_replaced_binary_without_a_build_id():
    compile_spin()
    record(*USER_CLOCK, "--no-buildid", "./spin", "threads", "20")
    device = os.stat("spin").st_dev
    if f"major={os.major(device)} minor={os.minor(device)} ".encode() \
            not in weft("dump", "perf.data").stdout:
        raise Skip("the kernel reports another device for this file system")
    assert is_named()
    compile_spin(output="rebuilt")
    os.replace("rebuilt", "spin")
    assert not is_named() and "has been replaced" in fold()[1] and is_named("--sysroot", "/")


def test_haskell():
    need("ghc")
    run("ghc", "-v0", "-O", "-g", "-threaded", "-outputdir", ".",
        TESTS / "bench/workloads/Phases.hs", "-o", "phases")
    record(*CLOCK, "-g", "./phases", "100")
    stacks = fold()[0]
    alpha = r"Main\.\$walphaLoop"
    assert count(stacks, rf"^[^;]*;\[truncated\];{alpha}") == count(stacks, alpha) > 0
    assert count(stacks, "frame_dummy") == 0
    assert count(stacks, r";phases\+0x\w+$") < 0.5 * sum(stacks.values())


main(globals())
