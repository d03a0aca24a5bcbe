# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""Names in binaries of many makes: stripped, static, 32-bit, or with packed or split DWARF."""

import os
import platform
import re
from pathlib import Path

from folding import USER_CLOCK, count, fold
from harness import TESTS, Skip, main, need, record, run, weft

NAMED = ["-O1", "-g", "-DNAME=work", TESTS / "programs/named.c"]
DWARF = ["--no-buildid-cache", "--call-graph", "dwarf,2048"]


def list_symbols(path):
    listing = run("nm", path).stdout.decode()
    return {name: int(address, 16) for address, name in re.findall(r"(\w+) \w (\S+)", listing)}


def test_stripped_code_is_grouped_by_function():
    run("gcc", *NAMED, "-fPIE", "-pie", "-o", "program")
    start = list_symbols("program")["work"]
    run("strip", "program")
    record(*USER_CLOCK, "./program")
    stacks = fold()[0]
    assert count(stacks, rf";program\+{start:#x}$") > 0.9 * count(stacks, r";program\+")


def test_stripped_go():
    need("go")
    Path("spin.go").write_text("""package main
var sum int
//go:noinline
func spin() { for i := 0; i < 30000000; i++ { sum += i ^ sum } }
func main() { spin() }
""")
    run("go", "build", "-ldflags=-s -w", "spin.go")
    record(*USER_CLOCK, "-g", "./spin")
    assert count(fold()[0], ";runtime.main;main.main;main.spin$|;runtime.main;main.spin$")


def test_public_aliases_and_static_stubs():
    source = b"""#include <stdlib.h>
    #include <string.h>
    int main (int n, char **words) {
      for (int i = 0; i < 5000000; i++)
        free (malloc (strlen (words[0]) + strlen (words[0] + 1) + strlen (words[0] + 2)));
    }"""
    for flags in [], ["-static"]:
        run("gcc", "-fno-builtin", "-Wl,-z,now", *flags, "-xc", "-", "-o", "program", input=source)
        sections = run("readelf", "-SW", "program").stdout.decode()
        start, size = (int(number, 16) for number in
                       re.search(r" \.plt +\w+ +\w+ (\w+) (\w+)", sections).groups())
        unnamed_stubs = "|".join(rf";program\+{at:#x}$" for at in range(start, start + size))
        record(*USER_CLOCK, "./program")
        stacks = fold()[0]
        # A sample may also fall into start-up code, which has only inner names or none.
        assert count(stacks, ";free$") and count(stacks, ";malloc$"), stacks
        assert not count(stacks, rf"__GI___libc_(free|malloc)$|@GLIBC|{unnamed_stubs}"), stacks


def test_static_functions_of_one_name():
    for name in "first", "second":
        Path(f"{name}.c").write_text(f"""
            static __attribute__ ((noinline)) void helper (void) {{
              for (volatile int i = 0; i < 20000000; i++); }}
            void {name} (void) {{ helper (); }}""")
    run("gcc", "first.c", "second.c", "-xc", "-", "-o", "program",
        input=b"void first (), second (); int main () { first (); second (); }")
    record(*USER_CLOCK, "./program")
    stacks = fold()[0]
    assert count(stacks, r";helper.*first\.c") and count(stacks, r";helper.*second\.c")


def test_zstd():
    run("gcc", *NAMED, "-o", "program")
    if run("objcopy", "--compress-debug-sections=zstd", "program", status=None).returncode != 0:
        raise Skip("objcopy cannot pack with zstd")
    record(*USER_CLOCK, "--no-buildid-cache", "./program")
    stacks, notices = fold("--inline")
    assert count(stacks, ";work;inlined_loop$") and "debug information" not in notices

    Path("program").write_bytes(Path("program").read_bytes().replace(b"\x28\xb5\x2f\xfd", b"junk"))
    stacks, notices = fold("--inline")
    assert count(stacks, ";work$") and "debug information" in notices


def test_split_dwarf():
    for version in 5, 4:
        flags = [f"-gdwarf-{version}", "-gsplit-dwarf", "-c"]
        run("gcc", "-g", *flags, "-xc", "-", "-o", "first.o", input=b"int first () { return 1; }")
        run("gcc", *NAMED, *flags)
        run("gcc", "first.o", "named.o", "-o", "program")
        record(*USER_CLOCK, "./program")
        assert count(fold("--inline")[0], ";work;inlined_loop$")

    # GNU's dwp knows only DWARF 4.
    need("dwp")
    run("dwp", "-e", "program")
    os.remove("named.dwo")
    os.mkfifo("named.dwo")
    assert count(fold("--inline", timeout=120)[0], ";work;inlined_loop$")
    os.remove("program.dwp")
    stacks, notices = fold("--inline", timeout=120)
    assert count(stacks, ";work$") and "named.dwo is missing" in notices


def test_32_bit_x86_is_unwound():
    if platform.machine() != "x86_64" \
            or run("gcc", "-m32", *NAMED, "-o", "program", status=None).returncode != 0:
        raise Skip("gcc-multilib is not installed")
    record(*USER_CLOCK, *DWARF, "./program")
    stacks = fold()[0]
    # The kernel cannot always copy the stack, as when its page is being moved.
    assert count(stacks, "^program;_start;.*;main;work") > 0.9 * count(stacks, ";work")


def test_damaged_dwarf():
    run("gcc", *NAMED, "-o", "whole")
    run("cp", "whole", "program")
    record(*USER_CLOCK, "--no-buildid-cache", "./program")
    assert b"damaged" not in weft("report", "--lines").stdout
    for section in "line", "abbrev", "info":
        for junk in b"\xff" * 200, bytes(range(7, 207)), b"junk" * 50:
            Path("junk").write_bytes(junk)
            run("objcopy", "--update-section", f".debug_{section}=junk", "whole", "program")
            text = b" ".join(weft("report", "--lines").stdout.split())
            assert b"/program is damaged" in text and b"needs -g" not in text, (section, text)
        said = weft("annotate", status=None).stderr
        assert b"/program is damaged" in said and b"with -g" not in said, said


def test_frames_alone_are_no_damage():
    run("gcc", *NAMED, "-fno-asynchronous-unwind-tables", "-o", "program")
    run("objcopy", "-R", ".debug_info", "program")
    record(*USER_CLOCK, "--no-buildid-cache", "./program")
    text = weft("report", "--lines").stdout
    assert b"damaged" not in text and b"needs -g" in text
    assert b"Build it with -g" in weft("annotate", status=None).stderr


def test_32_bit_system_calls_are_unwound():
    source = b"""#include <unistd.h>
        __attribute__ ((noinline)) void ask (void) { for (int i = 0; i < 400000; i++) getppid (); }
        int main (void) { ask (); return 0; }"""
    if platform.machine() != "x86_64" or run("gcc", "-m32", "-O1", "-xc", "-", "-o", "program",
                                             input=source, status=None).returncode != 0:
        raise Skip("gcc-multilib is not installed")
    record(*USER_CLOCK, *DWARF, "./program")
    stacks, notices = fold()
    whole = count(stacks, r"^program;_start;.*;main;ask;getppid;\[vdso32]")
    assert whole > 0.9 * count(stacks, "vdso32") and "--debug-dir" not in notices, (stacks, notices)


main(globals())
