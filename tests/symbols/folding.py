# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""What the tests of names share."""

import re

from harness import run, weft

CLOCK = ["-e", "cpu-clock", "-c", "250000"]
# Without the kernel, whose names take perf and Weft longer to read than all the rest.
USER_CLOCK = ["-e", "cpu-clock:u", "-c", "250000"]


def fold(*options, **more):
    done = weft("convert", "perf.data", "--weight", "samples", "--to", "folded", "-o", "-",
                *options, **more)
    lines = (line.rsplit(" ", 1) for line in done.stdout.decode().splitlines())
    return {stack: int(count) for stack, count in lines}, done.stderr.decode()


def count(stacks, pattern):
    return sum(number for stack, number in stacks.items() if re.search(pattern, stack))


def find_build_id(path):
    return re.search(r"Build ID: (\w+)", run("readelf", "-n", path).stdout.decode())[1]
