# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""Runs every block of README.md and docs/*.md that names a language, beside the files it uses."""

import functools
import os
import re
import shlex
import shutil
import sys
import tempfile
from pathlib import Path

from harness import QUEENS, SPIN, TESTS, WEFT, check_recorded, main, need, record, run, weft

ROOT = TESTS.parent
BUILD = Path(WEFT).parent.parent
BUILT = tempfile.TemporaryDirectory()

# These build Weft, which tests/packaging covers, or they wait for a window to be closed.
NOT_RUN = re.compile(r"(git clone|cd|meson|build-aux/test|tests/\w+/run|tests/hardening/races"
                     r"|sysprof|xdg-open|weft-viewer|weft open)\b")
GUIDES_ON_WORDS = ("profiling.md", "scripting.md")

PYTHON_START = """import gi
gi.require_version("Weft", "1")
from gi.repository import Gio, GLib, GObject, Weft
stream = Gio.MemoryOutputStream.new_resizable()
"""


@functools.cache
def program():
    need("ghc")
    folder = Path(BUILT.name)
    run("ghc", "-threaded", "-eventlog", "-rtsopts", "-outputdir", folder, TESTS / "docs/Main.hs",
        "-o", folder / "prog")
    return folder / "prog"


def lay_out_inputs(code):
    shutil.copy(TESTS / "docs/Main.hs", ".")
    os.makedirs("build-aux")
    os.symlink(WEFT, "build-aux/run")
    os.symlink(ROOT / "data", "data")
    os.mkdir("runs")
    for path in SPIN, QUEENS:
        shutil.copy(path, "runs")
    if re.search(r"(perf|weft) record", code):
        record("true", output="probe.data")  # skips where that is forbidden
    if re.search("^ghc ", code, re.MULTILINE):
        need("ghc")
    elif "./prog" in code:
        shutil.copy(program(), ".")
    elif "perf.data" in code and "prog.eventlog" in code:
        record("-e", "cpu-clock", "-k", "mono", program(), "+RTS", "-l")
    else:
        shutil.copy(SPIN, "perf.data")
        shutil.copy(QUEENS, "prog.eventlog")


def run_program(code, *command):
    done = run(*command, timeout=60)
    # A binding only prints what a handler raises.
    assert done.stderr == b"", done.stderr
    assert done.stdout or not re.search(r"print\w* ?\(", code), "nothing was printed"
    return done.stdout


def run_sh(code):
    code = code.replace("in 1 2 3 4 5;", "in 1 2;")
    # Given a pipe, perf would write its recording there.
    with open("printed", "wb") as printed:
        run("bash", "-e", "-o", "pipefail", "-c", code, stdout=printed, timeout=300,
            env=os.environ | {"PATH": f"{Path(WEFT).parent}:{os.environ['PATH']}"})
    words = shlex.split(code, comments=True)
    for flag, output in zip(words, words[1:]):
        if flag == "-o" and output != "-" and "$" not in output:
            assert os.path.getsize(output) > 0, output


def run_python(code):
    start = "" if "import gi" in code else PYTHON_START
    return run_program(code, sys.executable, "-c", start + code)


def run_js(code):
    need("gjs")
    Path("example.js").write_text(code)
    os.symlink(ROOT / "introspection/gjs/weft.js", "weft.js")
    run_program(code, "gjs", "-m", "example.js")


def run_c(code):
    whole = re.search(r"^(int )?main \(", code, re.MULTILINE)
    frame = "@FRAGMENT@" if whole else (TESTS / "docs/fragment.c.in").read_text()
    Path("example.c").write_text(frame.replace("@FRAGMENT@", code))
    search_path = f"{BUILD}/meson-uninstalled:{os.environ.get('PKG_CONFIG_PATH', '')}"
    flags = run("pkg-config", "--cflags", "--libs", "weft-1",
                env=os.environ | {"PKG_CONFIG_PATH": search_path}).stdout.decode()
    run("gcc", "-Wall", "-Werror", "example.c", *shlex.split(flags))
    run_program(code, "./a.out")


RUNNERS = {"sh": run_sh, "python": run_python, "js": run_js, "c": run_c}


def check(language, code):
    lay_out_inputs(code)
    RUNNERS[language](code)


def check_guide(blocks):
    """Its blocks go on from one another, and are about one program."""
    source = (TESTS / "programs/words.c").read_text()
    Path("words.c").write_text(source.replace("N_WORDS 600000", "N_WORDS 80000"))
    check_recorded(weft("record", "-N", "true", status=None))
    if scripts := [code for language, code in blocks if language == "python"]:
        run("gcc", "-O1", "-g", "words.c", "-o", "words")
        weft("record", "-N", "-F", "1000", "--call-graph", "dwarf", "./words")
        shutil.copy(SPIN, "old.data")
        printed = run_python("".join(scripts))
        assert b"from count" in printed and b"while (word != NULL" in printed, printed
    for language, code in blocks:
        if language != "python":
            RUNNERS[language](code)


def collect():
    tests = {}
    for page in ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")):
        text = page.read_text() if page.name != "recipes.md" else ""  # see test_recipes.py
        blocks = list(re.finditer(r"^```(\w*)\n(.*?)^```$", text, re.MULTILINE | re.DOTALL))
        if page.name in GUIDES_ON_WORDS:
            tests[f"test_{page.name}"] = functools.partial(
                check_guide, [block.groups() for block in blocks if block[1]])
            continue
        for block in blocks:
            language, code = block.groups()
            if language == "sh":
                code = "\n".join(line for line in code.splitlines() if not NOT_RUN.match(line))
            # The widgets need a screen, so test_widgets.py runs their blocks.
            if language and code and "WeftGtk" not in code:
                line = text.count("\n", 0, block.start()) + 1
                tests[f"test_{page.name}:{line}"] = functools.partial(check, language, code)
    assert tests
    return tests


main(collect())
