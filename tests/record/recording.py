# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""What the tests of weft record share."""

import contextlib
import functools
import os
import re
import resource
import signal
import subprocess
from pathlib import Path

from harness import WEFT, Skip, check_recorded, run, weft

# A user's recordings share one allowance of locked memory, so each test program has its own user.
NOBODY = 50000 + os.getpid() % 10000


@functools.cache
def probe(*flags):
    return weft("record", "-o", "/dev/null", *flags, "true", status=None)


def record(*arguments, **options):
    check_recorded(probe(*{"-a"}.intersection(arguments)))
    return weft("record", *arguments, timeout=120, **options)


@contextlib.contextmanager
def running(*command, **options):
    with subprocess.Popen(command, start_new_session=True, stdin=subprocess.DEVNULL,
                          **options) as process:
        try:
            yield process
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def linux_version():
    return tuple(map(int, re.findall(r"\d+", os.uname().release)[:2]))


def as_nobody():
    level = int(Path("/proc/sys/kernel/perf_event_paranoid").read_text())
    if os.getuid() or level != 2 or run("test", "-x", WEFT, user=NOBODY, status=None).returncode:
        raise Skip("it needs root, perf_event_paranoid 2, and a build that others may read")
    os.chmod(".", 0o777)
    return {"user": NOBODY, "group": NOBODY, "extra_groups": [],
            "preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_MEMLOCK, (0, 0))}
