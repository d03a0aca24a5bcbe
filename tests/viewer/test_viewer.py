# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""The viewer in a real window."""

import json
import os
import shutil
from pathlib import Path

from harness import N_SPIN_SAMPLES, QUEENS, SPIN, check_recorded, main, need, run, weft
from haskell import phases, profile
from viewer import viewer

UNITS = {"ns": 1, "µs": 1e3, "ms": 1e6, "s": 1e9}
# The warnings of a toolkit with no session around it are not the viewer's.
os.environ["G_DEBUG"] = "fatal-criticals"


def agrees(cell, nanoseconds):
    """A cell has three digits."""
    number, unit = (cell or "0 ns").split()
    return abs(float(number) * UNITS[unit] - nanoseconds) <= 0.005 * nanoseconds


def compare_with_report(window, files):
    begin, end, tid = window.selection()
    start = json.loads(weft("report", "--json", *files).stdout)["origin_time"]
    event = json.loads(weft("report", "--json", "--top", 1000, *files,
                            "--time", f"{begin - start}ns..{end - start}ns",
                            *(["--tid", tid] if tid >= 0 else [])).stdout)["events"][0]
    expected = {(f["name"], os.path.basename(f.get("library", ""))): f for f in event["functions"]}
    window.shows(f" in {event['samples']} samples")
    rows = window.rows()
    assert len(rows) >= 5 and agrees(rows[0][0], event["functions"][0]["self"]), rows
    for own, share, total, _share, name, library in (row for row in rows if row[0]):
        function = expected[name, library]
        assert agrees(own, function["self"]) and agrees(total, function["total"]), (rows, function)
        assert share == f"{100 * function['self'] / event['total']:.1f}%"


def test_table_follows_the_selection():
    need("xdotool")
    files = profile(phases(), "-k", "mono", "--switch-events", "-g")
    with viewer(*files) as window:
        assert window.settle() == "content"
        window.ask("page.show 'functions'")
        texts = window.ask("texts")
        assert all(f"|{kind}|" in texts for kind in ("Running", "GC", "GC sync", "Blocked"))
        assert "joined to process" in texts
        compare_with_report(window, files)

        whole = window.selection()
        run("xdotool", "mousemove", 300, 200, "mousedown", 1, "mousemove", 400, 200,
            "mousemove", 800, 200, "mouseup", 1)
        window.until("selection", lambda now: (
            0.55 < (int(now.split()[1]) - whole[0]) / (whole[1] - whole[0]) < 0.65))
        compare_with_report(window, files)

        # The pauses and the two capabilities come before the busiest thread.
        run("xdotool", "search", "--onlyvisible", "--name", "run.data", "windowfocus", "--sync",
            "key", "Down", "Down", "Down", "Down")
        window.until("selection", lambda now: int(now.split()[2]) > 1)
        compare_with_report(window, files)

        run("xdotool", "key", "Escape", "ctrl+f", "type", "ALPHAloop")
        window.until("texts", lambda _texts: len(window.rows()) == 1)
        assert window.selection() == whole and "alphaLoop" in window.rows()[0][4]
        assert window.rows(3), "it has callers"


def test_states():
    Path("<b>notes").write_text("no recording")
    Path("cut").write_bytes(QUEENS.read_bytes()[:-5000])
    os.mkfifo("slow")
    with viewer() as window, open("slow", "r+b", buffering=0):
        assert window.settle() == "empty"
        window.ask("drop <b>notes")
        assert window.settle() == "error"
        window.shows("<b>notes: not a perf.data file")
        window.ask("drop cut")
        assert window.settle() == "content"
        window.shows("cut: ")
        window.ask(f"drop {SPIN}")
        window.shows(f" in {N_SPIN_SAMPLES} samples")

        window.ask("drop slow")
        window.shows("|Cancel|")
        window.ask("win.cancel")
        state = window.ask("state")
        assert state == "content", state
        window.shows("spin.data|")


def test_export():
    shutil.copy(QUEENS, "queens.eventlog")
    with viewer("queens.eventlog") as window:
        window.settle()
        window.ask("win.choose-export")
        for line in weft("convert", "--list-formats").stdout.decode().splitlines():
            window.shows(line[24:])
        window.ask("win.choose-export")
        window.ask("win.export 'folded'")
        window.until("accept", lambda _: os.path.exists("queens.folded"))
        window.shows("Exported “queens.folded”")
    assert Path("queens.folded").read_bytes() == weft("convert", QUEENS, "--to", "folded",
                                                      "-o", "-").stdout


def test_export_says_what_it_left_out():
    shutil.copy(SPIN, "spin.data")
    with viewer("spin.data", SPIN.with_name("tracepoint.data")) as window:
        window.settle()
        window.ask("win.export 'folded'")
        window.until("accept", lambda _: os.path.exists("spin.folded"))
        window.shows("The output shows the event cpu-clock")


def test_importer_from_outside():
    os.makedirs("plugins")
    Path("stacks").write_text("main;work 7\nmain;rest 2\nmain;work;main 1\n")
    shutil.copy(os.environ["WEFT_FOLDED_IMPORTER"], "plugins")
    os.environ["WEFT_PLUGIN_PATH"] += ":plugins"
    with viewer("stacks") as window:
        assert window.settle() == "content"
        window.ask("page.show 'functions'")
        assert [[row[0], row[2], row[4]] for row in window.rows()] == [
            ["7", "8", "work"], ["2", "2", "rest"], ["1", "10", "main"]]
        assert window.rows(3) == [["8", "80.0%", "main"], ["1", "10.0%", "main"]]


def test_links_the_host_library_alone():
    linked = run("ldd", os.environ["WEFT_DRIVE"]).stdout
    assert b"libweft-host-1" in linked and b"libweft-1" not in linked


def test_record_and_stop():
    need("xdotool")
    check_recorded(weft("record", "true", status=None))
    with viewer() as window:
        window.ask("win.record")
        run("xdotool", "search", "--onlyvisible", "--name", "Weft", "windowfocus", "--sync",
            "type", f"{phases()[0]} 1000000 +RTS -N2")
        run("xdotool", "key", "Tab", "Tab", "Tab", "space", "alt+s")
        window.shows("0:01")
        run("xdotool", "key", "Return")
        window.until("state", lambda state: state == "content")
        window.shows("|GC pause|")
        window.ask("page.show 'functions'")
        window.shows("alphaLoop")


main(globals())
