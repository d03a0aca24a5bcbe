# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""Works the viewer through tests/viewer/drive.c, which WEFT_DRIVE names."""

import contextlib
import os
import subprocess
import time

from harness import display, need, run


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
        return self.until("state", lambda state: state == "idle")

    def shows(self, text):
        return self.until("texts", lambda texts: text in texts)

    def selection(self):
        return tuple(map(int, self.ask("selection").split()))

    def where(self, name):
        """The left, top, width and height of a widget, by its text, tooltip or CSS name."""
        return tuple(map(int, self.until(f"where {name}", bool).split()))

    def point(self, name, x=None, y=None):
        """Moves the pointer to the middle of a widget, or so far from its corner."""
        self.settle()
        left, top, width, height = self.where(name)
        x, y = left + (width // 2 if x is None else x), top + (height // 2 if y is None else y)
        # A tooltip needs a move within its area, and GTK merges the moves of one frame.
        run("xdotool", "mousemove", x, y ^ 1)
        self.ask("state")
        run("xdotool", "mousemove", x, y)

    def click(self, name, x=None, y=None, button=1, times=1):
        self.point(name, x, y)
        run("xdotool", "click", "--repeat", times, "--delay", 1, button)

    def press(self, *keys):
        run("xdotool", "key", *keys)

    def picture(self, name):
        """A widget's rows of pixels, each as red, green and blue."""
        self.settle()
        left, top, width, height = self.where(name)
        data = run("import", "-window", "root", "-crop", f"{width}x{height}+{left}+{top}",
                   "-depth", 8, "rgb:-").stdout
        return [[tuple(data[at:at + 3]) for at in range(3 * width * y, 3 * width * (y + 1), 3)]
                for y in range(height)]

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
    need("xdotool")
    # Tests aim at lanes and boxes, whose size follows the font's.
    os.makedirs(".config/gtk-4.0", exist_ok=True)
    with open(".config/gtk-4.0/settings.ini", "w") as settings:
        settings.write("[Settings]\ngtk-font-name=Sans 10\ngtk-enable-animations=0\n")
    os.environ.pop("XDG_CONFIG_HOME", None)
    with display(), start(*files) as running:
        running.ask("state")
        run("xdotool", "search", "--onlyvisible", "--class", "drive", "windowfocus",
            "--sync")
        yield running
