# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""Follows docs/recipes.md for each language."""

import json
import os
import pwd
import re
import shlex
import shutil
from pathlib import Path

from harness import TESTS, WEFT, Skip, check_recorded, main, need, run, weft

# In each program, `outer` calls `middle`, which calls `inner`, where the time goes.
C = """volatile long sum;
#define CALLED __attribute__((noinline)) void
CALLED inner(void) { for (long i = 0; i < 100000000; i++) sum += i; }
CALLED middle(void) { inner(); sum++; }
CALLED outer(void) { middle(); sum++; }
int main(void) { outer(); return sum == 1; }
"""
RUST = """static mut SUM: u64 = 0;
fn add(i: u64) { unsafe { std::ptr::write_volatile(std::ptr::addr_of_mut!(SUM), i) } }
#[inline(never)] fn inner() { for i in 0..400_000_000 { add(i) } }
#[inline(never)] fn middle() { inner(); add(1) }
#[inline(never)] fn outer() { middle(); add(2) }
fn main() { outer(); add(3) }
"""
GO = """package main
var sum int
//go:noinline
func inner() { for i := 0; i < 200000000; i++ { sum += i } }
//go:noinline
func middle() { inner() }
//go:noinline
func outer() { middle() }
func main() { outer() }
"""
PYTHON = """def inner():
    total = 0
    for i in range(5000000): total += i
def middle(): inner()
def outer(): middle()
outer()
"""
JS = """function inner() { let s = 0; for (let i = 0; i < 3e8; i++) s ^= i; return s; }
function middle() { return inner() + 1; }
function outer() { return middle() + 1; }
outer();
"""
JAVA = """public class Main {
  static volatile long sum;
  static void inner() { for (int i = 0; i < 60000000; i++) sum += i; }
  public static void main(String[] words) { inner(); }
}
"""


def record(*command):
    check_recorded(weft("record", "-N", *command, status=None))


def warnings(*arguments):
    notices = json.loads(weft("report", "--json", *arguments).stdout)["notices"]
    return {notice["code"]: notice.get("advice") for notice in notices
            if notice["severity"] == "warning"}


def share_of(pattern, name="perf.data"):
    lines = weft("convert", name, "--to", "folded", "-o", "-").stdout.decode().splitlines()
    weights = [(re.search(pattern, line), int(line.split()[-1])) for line in lines]
    return sum(weight for found, weight in weights if found) / sum(w for _found, w in weights)


def follow(heading, pattern, compiler="gcc"):
    """Runs the page's commands. Much of the time must be in stacks that match."""
    page = (TESTS.parent / "docs/recipes.md").read_text()
    code = re.search(rf"^## {re.escape(heading)}$.*?^```sh\n(.*?)^```", page, re.M | re.S)[1]
    for words in map(shlex.split, code.replace("gcc", compiler).splitlines()):
        if words[0] == "weft":
            record(*words[2:])
        else:
            run(*words)
    assert share_of(pattern) > 0.3


def remove_map():
    for pid in set(re.findall(rb'"pid":(\d+)', weft("dump", "--json", "--kind", "comm").stdout)):
        Path(f"/tmp/perf-{int(pid)}.map").unlink(missing_ok=True)


def check_map_is_missed():
    """Weft has recognized the runtime if it then asks for the map, and for no flag."""
    remove_map()
    assert "perf-PID.map is not here" in warnings()["no-jit-names"]


def test_no_frame_pointers():
    Path("main.c").write_text(C)
    run("gcc", "-O2", "-fomit-frame-pointer", "main.c", "-o", "prog")
    record("./prog")
    if share_of("main;") < 0.5:  # the C library's own frame pointer may lead on
        assert "weft record --call-graph dwarf" in warnings()["no-frame-pointers"]
    follow("A program that you cannot rebuild", "main;outer;middle;inner")
    assert "no-frame-pointers" not in warnings()


def test_c():
    Path("main.c").write_text(C)
    follow("C and C++", "main;outer;(middle;)?inner")
    assert "no-frame-pointers" not in warnings()


def test_cpp():
    need("g++")
    Path("main.c").write_text(C.replace("CALLED inner", "namespace shop {\nCALLED inner")
                              .replace("int main(void) { ", "}\nint main(void) { shop::"))
    follow("C and C++", "main;shop::outer;(shop::middle;)?shop::inner", compiler="g++")


def test_rust():
    if not shutil.which("rustc") or run("rustc", "--version", status=None).returncode != 0:
        raise Skip("rustc is not installed")
    Path("main.rs").write_text(RUST)
    follow("Rust", "main::outer;main::middle;main::inner")
    assert "no-frame-pointers" not in warnings()


def test_go():
    need("go")
    Path("main.go").write_text(GO)
    follow("Go", "main.main;main.outer;(main.middle;)?main.inner")
    assert "no-frame-pointers" not in warnings()


def test_python():
    Path("main.py").write_text(PYTHON)
    record(Path(WEFT).read_text().split()[0].removeprefix("#!"), "main.py")
    assert "-X perf" in warnings()["interpreted-code"]


def test_python_with_names():
    settings = run("python3", "-m", "sysconfig").stdout
    if b'HAVE_PERF_TRAMPOLINE = "1"' not in settings:
        raise Skip("python3 is older than 3.12")
    Path("main.py").write_text(PYTHON)
    follow("Python", "py::outer.*py::middle.*py::inner")
    assert "interpreted-code" not in warnings()
    remove_map()


def test_node():
    need("node")
    Path("main.js").write_text(JS)
    follow("Node", "outer.*middle.*inner")
    check_map_is_missed()


def test_java():
    need("java", "javac")
    Path("Main.java").write_text(JAVA)
    follow("Java", "JavaMain;.*Main.inner")
    weft("archive", "-o", "run.tar")
    check_map_is_missed()
    assert share_of("Main.inner", "run.tar") > 0.3


# Each test gets a home of its own, where rustup would find no compiler.
os.environ.setdefault("RUSTUP_HOME", os.path.expanduser(f"~{pwd.getpwuid(os.getuid())[0]}/.rustup"))
main(globals())
