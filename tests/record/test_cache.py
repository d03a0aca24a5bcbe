# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""weft record keeps the sampled binaries in perf's build-id cache."""

import os
import re
import shutil
from pathlib import Path

from harness import Skip, check_recorded, compile_spin, main, need, run, weft

SPINNING = "./spin threads 100"


def record(*arguments, **options):
    done = weft("record", *arguments, status=None, **options)
    check_recorded(done)
    return done.stderr


def has_names():
    return b"in_thread" in weft("convert", "--to", "folded", "-o", "-").stdout


def test_names_outlast_the_binary():
    need("perf")
    compile_spin()
    shutil.copy("spin", "saved")
    record("sh", "-c", f"{SPINNING}; until ls -l /proc/$PPID/fd | grep -q /spin; do sleep 0.05; "
           "done; rm spin", timeout=120)
    assert has_names()
    assert b"in_thread" in run("perf", "script", "-F", "ip,sym").stdout
    shutil.copy("saved", "spin")  # perf lists only what it could still add
    assert os.path.abspath("spin").encode() in run("perf", "buildid-cache", "--list").stdout
    [kept] = Path(".debug").glob("**/spin/*/elf")
    assert kept.read_bytes() == Path("saved").read_bytes()


def test_binary_of_a_container_is_kept():
    need("unshare")
    if run("unshare", "--mount", "true", status=None).returncode != 0:
        raise Skip("this user cannot make namespaces")
    compile_spin()
    os.mkdir("box")
    record("unshare", "--mount", "sh", "-c",
           "mount -t tmpfs none box; mv spin box; box/spin threads 90000 & "
           "until ls -l /proc/$PPID/fd | grep -q /spin; do sleep 0.05; done; "
           "box/spin threads 100; kill $!", timeout=120)
    assert has_names() and not list(Path("box").iterdir())


def test_only_sampled_binaries_are_kept():
    compile_spin()
    run("gcc", "-shared", "-nostdlib", "-xc", "-", "-o", "idle.so", input=b"void idle(void) {}")
    record("env", "LD_PRELOAD=./idle.so", *SPINNING.split(), env={"PERF_BUILDID_DIR": "cache"})
    kept = {path.parent.parent.name for path in Path("cache").glob("**/elf")}
    assert "spin" in kept and "idle.so" not in kept and not os.path.exists(".debug")


def test_kernel_and_vdso_are_kept():
    run("gcc", "-xc", "-", "-o", "clock", input=b"#include <time.h>\nint main(void) { struct "
        b"timespec t; for (int i = 0; i < 4000000; i++) clock_gettime(i % 20 ? 1 : 2, &t); }")
    said = record("./clock")
    [vdso] = Path(".debug/[vdso]").glob("*/vdso")
    assert vdso.parent.name.encode() in run("readelf", "--notes", vdso).stdout
    if b"kptr_restrict" in said or b"perf_event_paranoid" in said:
        assert not os.path.exists(".debug/[kernel.kallsyms]")
        return
    [kept] = Path(".debug/[kernel.kallsyms]").glob("*/kallsyms")
    kept.write_text(re.sub(r" ([tT]) (?!_s?text$)", r" \1 kept_", kept.read_text(), flags=re.M))
    assert b";kept_" in weft("convert", "--to", "folded", "-o", "-").stdout


def test_turned_off_or_unwritable():
    compile_spin()
    record("--no-buildid-cache", *SPINNING.split())
    assert not os.path.exists(".debug")
    Path(".debug").touch()
    assert b"binaries were not kept" in record(*SPINNING.split()) and has_names()


main(globals())
