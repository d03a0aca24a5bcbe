# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""What the Python tests share. They report in TAP, as GLib's tests do."""

import contextlib
import os
import re
import shutil
import subprocess
import sys
import tempfile
import traceback
from pathlib import Path

TESTS = Path(__file__).resolve().parent.parent
SPIN = TESTS / "fixtures/spin.data"
N_SPIN_SAMPLES = len((TESTS / "fixtures/spin.data.expected").read_text().splitlines())
QUEENS = TESTS / "fixtures/queens.eventlog"
WEFT = os.environ.get("WEFT", "weft")
# What perf and Weft say when the system forbids recording, or hides its tracepoints.
FORBIDDEN = re.compile(
    r"Access to performance monitoring|may not have permission to collect|No permission to"
    r"|can't access trace events|Unable to find debugfs|No CONFIG_PERF_EVENTS"
    r"|syscall returned with (1|13|38) |perf_event_paranoid is|forbids perf_event_open")


class Skip(Exception):
    pass


def need(*programs):
    for program in programs:
        if shutil.which(program) is None:
            raise Skip(f"{program} is not installed")


def run(*command, status=0, **options):
    """Runs a program other than Weft, so without a sanitizer's runtime."""
    environment = {name: value for name, value in os.environ.items() if name != "LD_PRELOAD"}
    options.setdefault("env", environment)
    options.setdefault("stdout", subprocess.PIPE)
    if "input" not in options:
        options["stdin"] = subprocess.DEVNULL
    done = subprocess.run(list(map(str, command)), stderr=subprocess.PIPE, **options)
    assert status is None or done.returncode == status, (command, done.returncode, done.stderr)
    return done


def weft(*arguments, **options):
    done = run(WEFT, *arguments, env=os.environ | options.pop("env", {}), **options)
    assert b"Traceback" not in done.stderr and b"Warning: " not in done.stderr, done.stderr
    return done


def check_recorded(done):
    """A recording that failed is a skip if the system forbids it, and otherwise a failure."""
    if done.returncode != 0 and (cause := FORBIDDEN.search(done.stderr.decode(errors="replace"))):
        raise Skip(f"the system forbids this recording ({cause[0]})")
    assert done.returncode == 0, (done.args, done.returncode, done.stderr)


def record(*arguments, output="perf.data", **options):
    need("perf")
    # Watching for BPF programs adds a second to perf's exit.
    check_recorded(run("perf", "record", "--no-bpf-event", "-o", output, *arguments, status=None,
                       **options))


def compile_spin(*flags, output="spin"):
    run("gcc", "-O1", "-g", "-fno-omit-frame-pointer", "-pthread", *flags,
        TESTS / "programs/spin.c", "-o", output, "-ldl")


@contextlib.contextmanager
def display():
    """Gives the programs that are started meanwhile a screen of their own."""
    need("Xvfb")
    with subprocess.Popen(["Xvfb", "-displayfd", "1", "-screen", "0", "1280x900x24"],
                          stdout=subprocess.PIPE, stderr=subprocess.DEVNULL,
                          env={"PATH": os.environ["PATH"]}) as server:
        os.environ.update(DISPLAY=f":{int(server.stdout.readline())}", GDK_BACKEND="x11",
                          GSK_RENDERER="cairo", GTK_A11Y="none", GSETTINGS_BACKEND="memory",
                          DBUS_SESSION_BUS_ADDRESS="disabled:", ADW_DISABLE_PORTAL="1")
        try:
            yield
        finally:
            server.terminate()


def main(namespace):
    """Runs each test_ function in an empty folder, which is also its home."""
    tests = [(name, test) for name, test in namespace.items()
             if name.startswith("test_") and (len(sys.argv) == 1 or name in sys.argv)]
    print(f"1..{len(tests)}")
    os.environ.pop("DEBUGINFOD_URLS", None)
    for number, (name, test) in enumerate(tests, 1):
        with tempfile.TemporaryDirectory() as folder:
            os.chdir(folder)
            os.environ["HOME"] = folder
            try:
                test()
                print(f"ok {number} {name}", flush=True)
            except Skip as reason:
                print(f"ok {number} {name} # SKIP {reason}", flush=True)
            except Exception:
                traceback.print_exc()
                print(f"not ok {number} {name}", flush=True)
            os.chdir("/")
