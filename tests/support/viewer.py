# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""Works the viewer through tests/viewer/drive.c, which WEFT_DRIVE names."""

import contextlib
import os
import subprocess
import time

from harness import display


class Viewer:
    def __init__(self, process):
        self.process = process

    def ask(self, line):
        self.process.stdin.write(f"{line}\n")
        self.process.stdin.flush()
        answer = self.process.stdout.readline()
        assert answer, f"the viewer ended at {line}"
        return answer[:-1]

    def until(self, line, condition):
        deadline = time.monotonic() + 60
        while not condition(answer := self.ask(line)):
            assert time.monotonic() < deadline, (line, answer)
            time.sleep(0.02)
        return answer

    def settle(self):
        return self.until("state", lambda state: state != "loading")

    def shows(self, text):
        return self.until("texts", lambda texts: text in texts)

    def selection(self):
        return tuple(map(int, self.ask("selection").split()))

    def rows(self, n_cells=6):
        rows = [row.split("\t")[:-1] for row in self.ask("texts").split("|")]
        return [row for row in rows if len(row) == n_cells]


@contextlib.contextmanager
def start(*files):
    with subprocess.Popen([os.environ["WEFT_DRIVE"], *files], text=True, stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE) as process:
        try:
            yield Viewer(process)
            process.stdin.close()
            assert process.wait(60) == 0
        finally:
            process.kill()


@contextlib.contextmanager
def viewer(*files):
    with display(), start(*files) as running:
        yield running
