# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""The file at a recorded path need not be the recorded file."""

import contextlib
import os
import shutil
import subprocess
import time
from pathlib import Path

from folding import USER_CLOCK, count, fold
from harness import TESTS, Skip, main, need, record, run, weft


def build(function, output):
    run("gcc", "-O1", f"-DNAME={function}", TESTS / "programs/named.c", "-o", output)


def need_namespaces(*options):
    need("unshare")
    if run("unshare", *options, "true", status=None).returncode != 0:
        raise Skip("this user cannot make namespaces")


def in_container(command):
    """Runs ./inside as box/program, where the host has another file."""
    need_namespaces("--mount")
    os.mkdir("box")
    build("outside", "box/program")
    build("inside", "inside")
    return ["unshare", "--mount", "sh", "-c",
            f"mount -t tmpfs none box && cp inside box/program && exec box/program {command}"]


@contextlib.contextmanager
def running(*command):
    """The program says when it has begun, and works until its input ends."""
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        yield process


def attach(pid, *options):
    record(*USER_CLOCK, "--no-buildid-cache", *options, "-p", pid, "sleep", "0.2")


def test_container_that_has_ended():
    command = in_container("")
    os.makedirs(f"root/{os.getcwd()}/box")
    shutil.copy("inside", f"root/{os.getcwd()}/box/program")
    for options in [], ["--no-buildid"]:
        record(*USER_CLOCK, *options, *command)
        stacks, notices = fold()
        assert count(stacks, r"^program;program\+0x") and not count(stacks, "outside")
        assert "another file system" in notices
        assert count(fold("--sysroot", "root")[0], "^program;inside$")


def test_container_that_runs():
    with running(*in_container("wait")) as process:
        attach(process.pid, "--no-buildid")
        assert count(fold()[0], "^program;inside$")


def test_deleted_program():
    build("former", "program")
    os.mkdir("kept")
    shutil.copy("program", "kept")
    with running("./program", "wait") as process:
        os.remove("program")
        build("latter", "program")
        attach(process.pid, "--no-buildid")
        assert count(fold()[0], ";former$")
    stacks, notices = fold()
    assert not count(stacks, "former|latter") and "had been deleted" in notices
    assert count(fold("--debug-dir", "kept")[0], ";former$")


def test_program_replaced_during_the_run():
    build("former", "program")
    build("latter", "next")
    record(*USER_CLOCK, "sh", "-c", "./program; mv next program; ./program")
    stacks, notices = fold()
    listing = weft("dump", "perf.data").stdout.decode().splitlines()
    last_exec = max(i for i, line in enumerate(listing) if " comm " in line)
    assert 0 < count(stacks, ";latter$") <= sum(" sample " in line for line in listing[last_exec:])
    assert count(stacks, r";program\+0x") and "has been replaced" in notices


def test_program_overwritten_in_place():
    build("former", "program")
    build("latter", "next")
    record(*USER_CLOCK, "--no-buildid", "./program")
    Path("program").write_bytes(Path("next").read_bytes())
    os.utime("program", (time.time() + 1,) * 2)
    assert not count(fold()[0], "latter")


def test_identical_rebuild_keeps_its_names():
    build("same", "program")
    record(*USER_CLOCK, "--no-buildid-cache", "./program")
    build("same", "next")
    os.replace("next", "program")
    assert count(fold()[0], ";same$")


def build_jit():
    if os.uname().machine != "x86_64":
        raise Skip("the generated code is for x86-64")
    need_namespaces("--pid", "--fork", "--mount")
    run("gcc", TESTS / "programs/generator.c", "-o", "generator")
    os.makedirs("root/tmp")


def test_jit_in_a_pid_namespace():
    build_jit()
    Path("root/tmp/perf-2.map").write_text("1000 10 stranger\n")
    record(*USER_CLOCK, "unshare", "--pid", "--fork", "./generator", "root/tmp")
    assert os.path.exists("root/tmp/perf-1.map")
    assert count(fold("--sysroot", "root")[0], ";generated_loop$")
    os.utime("root/tmp/perf-1.map", (time.time() - 3600,) * 2)
    assert not count(fold("--sysroot", "root")[0], "generated_loop")


def test_jit_in_a_container_that_runs():
    build_jit()
    with running("unshare", "--pid", "--fork", "--mount", "sh", "-c",
                 "mount -t tmpfs none /tmp && exec ./generator /tmp wait") as process:
        attach(Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().strip())
        assert count(fold()[0], ";generated_loop$")


def build_both():
    """They differ in one name of the same length, so only dates tell them apart."""
    build("former", "first")
    build("latter", "second")


def need_birth_dates():
    if run("stat", "-c", "%W", ".").stdout.strip() in (b"0", b"?"):
        raise Skip("this file system does not keep when a file was made")


def assert_refused():
    stacks, notices = fold()
    assert count(stacks, r";program\+0x") and not count(stacks, "latter"), stacks
    assert "has been replaced" in notices


def assert_trusted():
    stacks, notices = fold()
    assert count(stacks, ";former$") and "/program" not in notices, notices


def test_program_overwritten_during_the_run():
    need_birth_dates()
    build_both()
    for options in [], ["-N"], ["--no-buildid"], ["-k", "monotonic"]:
        record(*USER_CLOCK, *options, "sh", "-c",
               "rm -f program; cp first program; ./program; sleep 0.05; cp second program")
        assert_refused()


def test_program_made_during_the_run_keeps_its_names():
    need_birth_dates()
    build_both()
    for options in [], ["-N"], ["--no-buildid"], ["-k", "monotonic"]:
        record(*USER_CLOCK, *options, "sh", "-c", "rm -f program; cp first program; ./program")
        assert_trusted()


def test_program_overwritten_with_an_old_date():
    need_birth_dates()
    build_both()
    os.utime("second", (time.time() - 60,) * 2)
    shutil.copy("first", "program")
    record(*USER_CLOCK, "--no-buildid", "./program")
    time.sleep(0.05)
    run("cp", "-p", "second", "program")
    assert_refused()


def test_mapping_tells_a_larger_program():
    build("former", "program")
    Path("padding.s").write_text(".text\n.skip 200000\n")
    run("gcc", "-O1", "-DNAME=latter", TESTS / "programs/named.c", "padding.s", "-o", "second")
    record(*USER_CLOCK, "--no-buildid", "./program")
    time.sleep(0.05)
    run("cp", "-p", "second", "program")
    assert_refused()


def test_chmod_does_not_hide_a_replacement():
    need_birth_dates()
    build_both()
    shutil.copy("first", "program")
    record(*USER_CLOCK, "-N", "sh", "-c", "./program; cp second next; mv next program")
    time.sleep(0.05)
    os.chmod("program", 0o700)
    assert_refused()


def test_harmless_changes_keep_the_names():
    build("former", "program")
    record(*USER_CLOCK, "-N", "./program", output="with-ids.data")
    record(*USER_CLOCK, "--no-buildid", "./program")
    time.sleep(0.05)
    os.chmod("program", 0o700)
    stacks, notices = fold()
    assert count(stacks, ";former$") and "may have changed" in notices
    assert b"/program" not in weft("convert", "with-ids.data", "-o", "out.folded").stderr

    record(*USER_CLOCK, "./program", output="later.data")
    assert os.stat("program").st_nlink == 2
    assert_trusted()


main(globals())
