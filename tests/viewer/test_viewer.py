# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""The viewer in a real window, worked by the pointer and the keyboard."""

import gzip
import json
import os
import re
import shutil
import struct
from pathlib import Path

from harness import (N_SPIN_SAMPLES, QUEENS, SPIN, TESTS, check_recorded, compile_spin, main, need,
                     record, run, weft)
from haskell import unpack
from viewer import viewer

UNITS = {"ns": 1, "µs": 1e3, "ms": 1e6, "s": 1e9}
GHC = TESTS / "fixtures/ghc/9.10.3"
STACKS = "main;parse;read 50\nmain;walk;walk;walk;leaf 30\nmain;walk;read 20\n"
# Where the parts of a timeline are, at the usual size of text.
NAMES_WIDTH, FIRST_LANE, LANE_HEIGHT = 180, 82, 24
# The warnings of a toolkit with no session around it are not the viewer's.
os.environ["G_DEBUG"] = "fatal-criticals"


def lane(number):
    """The middle of a lane below the first heading."""
    return FIRST_LANE + number * LANE_HEIGHT + LANE_HEIGHT // 2


def agrees(cell, nanoseconds):
    """A cell has three digits."""
    number, unit = (cell or "0 ns").split()
    return abs(float(number) * UNITS[unit] - nanoseconds) <= 0.005 * nanoseconds


def report(*arguments):
    return json.loads(weft("report", "--json", "--top", 1000, *arguments).stdout)


def compare_with_report(window, files):
    window.settle()
    begin, end, *tids = window.selection()
    event = report(*files, "--time", f"{begin}ns..{end}ns",
                   *(f"--tid={tid}" for tid in tids))["events"][0]
    expected = {(f["name"], os.path.basename(f.get("library", ""))): f for f in event["functions"]}
    window.shows(f" in {event['samples']} samples")
    rows = window.rows()
    assert len(rows) >= 5 and agrees(rows[0][2], event["functions"][0]["self"]), rows
    for name, library, own, share, total, _share in (row for row in rows if row[2]):
        function = expected[name, library]
        assert agrees(own, function["self"]) and agrees(total, function["total"]), (rows, function)
        assert share == f"{100 * function['self'] / event['total']:.1f}%"


def shows_rows(window, expected, *columns):
    window.until("state", lambda _: [[row[column] for column in columns]
                                     for row in window.rows()] == expected)


def test_table_follows_the_selection():
    files = [TESTS.parent / "data/samples/speller.tar.gz"]
    with viewer(*files) as window:
        window.click("Functions")
        texts = window.shows("|Caller|")
        assert all(f"|{kind}|" in texts for kind in ("Running", "GC", "GC sync", "Blocked"))
        assert "joined to process" not in texts, "a good join needs no banner"
        compare_with_report(window, files)

        whole = window.selection()
        left, top, width, _height = window.where("weft-timeline")
        x = [left + NAMES_WIDTH + (width - NAMES_WIDTH) * tenths // 10 for tenths in range(10)]
        run("xdotool", "mousemove", x[1], top + 10, "mousedown", 1, "mousemove", x[2], top + 10,
            "mousemove", x[6], top + 10, "mouseup", 1)
        window.until("selection", lambda now: 0.59 < int(now.split()[1]) / whole[1] < 0.61)
        compare_with_report(window, files)

        # The pauses and the two capabilities come before the busiest thread.
        window.press("Down", "Down", "Down", "Down")
        window.until("selection", lambda now: int((now + " 0").split()[2]) > 1)
        compare_with_report(window, files)

        window.press("Escape", "ctrl+f")
        run("xdotool", "type", "wEDIT.istance$")
        window.until("texts", lambda _texts: len(window.rows()) == 1)
        assert window.selection() == whole and "editDistance" in window.rows()[0][0]
        window.click("Notices")
        window.shows("joined to process")


def test_keyboard_alone():
    Path("stacks").write_text(STACKS)
    with viewer("stacks") as window:
        window.settle()
        window.press("alt+4")
        window.until("state", lambda state: state == "idle" and window.rows())
        window.press("Menu")
        window.shows("Hide")

    tids = {int(line.split()[0])
            for line in SPIN.with_suffix(".data.expected").read_text().splitlines()}
    with viewer(SPIN) as window:
        window.click("weft-timeline", NAMES_WIDTH // 2, 10)
        window.press("Down")
        first = int(window.until("selection", lambda now: len(now.split()) == 3).split()[2])
        window.press("Menu")
        window.shows("Leave This Out")
        window.press("Down", "Return")
        window.until("selection", lambda now: {*map(int, now.split()[2:])} == tids - {first})


def test_trees_menu_and_search():
    Path("stacks").write_text(STACKS)
    with viewer("stacks") as window:
        window.click("Call Tree")
        window.click("walk")
        window.press("asterisk")
        top = [["(no name)", "100"], ["main", "100"], ["parse", "50"], ["read", "50"],
               ["walk", "50"]]
        shows_rows(window, top + [["walk", "30"], ["walk", "30"], ["leaf", "30"], ["read", "20"]],
                   0, 2)
        window.click("Fold Recursion")
        shows_rows(window, top + [["leaf", "30"], ["read", "20"]], 0, 2)
        window.click("Bottom Up")
        shows_rows(window, [["read", "70"], ["leaf", "30"]], 0, 2)

        window.click("read", button=3)
        window.click("Hide Function")
        shows_rows(window, [["parse", "50"], ["leaf", "30"], ["walk", "20"]], 0, 2)
        window.click("Hidden: read")
        shows_rows(window, [["read", "70"], ["leaf", "30"]], 0, 2)

        window.click("Bottom Up")
        window.click("Flame Graph")
        # The rows are all, the process, main, and then its callees.
        window.point("weft-flame-graph", 900, 76)
        window.shows("walk Total 50 (50.0%)")
        window.click("weft-flame-graph", 900, 76, button=3)
        window.click("Focus on Function")
        window.shows("|Focus: walk|50 in 50 samples|")
        window.click("Search")
        run("xdotool", "type", "^(l|x)")
        window.shows("|60.0% match|")


def test_source_of_the_hottest_line():
    compile_spin()
    record("-e", "cpu-clock", "-g", "./spin", "threads", 30)
    with viewer("perf.data") as window:
        window.click("Functions")
        window.click("in_thread", times=2)
        texts = window.shows("|BURNER (in_thread, 2);|")
        assert "|in_thread|spin.c|Instructions|" in texts, texts


def test_wait_leads_to_its_waker():
    run("gcc", "-O1", "-g", "-pthread", TESTS / "programs/dinner.c", "-o", "dinner")
    check_recorded(weft("record", "--off-cpu", "--call-graph", "dwarf", "./dinner", status=None))
    threads = {thread["name"]: thread["tid"]
               for thread in report("perf.data", "--event", "wall")["events"][0]["threads"]}
    with viewer("perf.data") as window:
        window.click("Summary")
        window.shows("|woken by cook|")
        whole = window.selection()[1]
        width = window.where("weft-timeline")[2] - NAMES_WIDTH
        window.click("weft-timeline", 40, lane(0))
        row = int(window.until("selection", lambda now: len(now.split()) == 3).split()[2]
                  != str(threads["dinner"]))
        window.point("weft-timeline", NAMES_WIDTH + width // 2, lane(row))
        texts = window.shows("Woken by cook")
        assert texts.index("wait_for_dinner") < texts.index("Woken by") < texts.index("serve_din")
        run("xdotool", "click", 1)
        window.until("selection", lambda now: now.endswith(f" {threads['cook']}"))
        begin, end, _tid = window.selection()
        assert 0.2e9 < end - begin < whole

        # The keyboard gets there too.
        window.click("weft-timeline", 40, lane(row))
        window.until("selection", lambda now: now.endswith(f" {threads['dinner']}"))
        window.press("n", "p", "w")
        window.until("selection", lambda now: now == f"{begin} {end} {threads['cook']}")

        window.press("Escape")
        window.click("Functions")
        window.click("Event")
        window.click("off-cpu")
        window.shows("|off-cpu|")
        window.settle()
        window.click(window.rows()[0][0], button=3)
        window.click("Hide the Kernel and the C Library")
        window.shows("|wait_for_dinner\t")
        window.click("weft-timeline", 40, lane(row), button=3)
        window.click("Leave This Out")
        window.until("texts", lambda texts: "|cook\t" in texts and "|wait_for_din" not in texts)


def test_heap_has_all_bands():
    censuses = gzip.decompress((GHC / "leak-bands.hp.gz").read_bytes()).decode()
    peaks = {}
    for name, size in (line.split("\t") for line in censuses.splitlines() if "\t" in line):
        peaks[name] = max(peaks.get(name, 0), int(size))
    names = sorted(peaks, key=peaks.get, reverse=True)
    with viewer(GHC / "leak-bands.eventlog.gz") as window:
        window.click("Heap")
        window.shows("|Peak|")
        window.settle()
        rows = window.rows(4)
        assert [row[2] for row in rows[:3]] == [f"{peaks[name] / 1e6:.1f}\xa0MB"
                                                for name in names[:3]]
        window.point("weft-heap-chart", 500, window.where("weft-heap-chart")[3] - 30)
        window.shows(f"|{rows[0][0]} ")
        assert len(names) > 20, "some have no colour"
        window.click("Search")
        run("xdotool", "type", names[-1])
        window.shows(f"|{names[-1]}\t")


def test_haskell_threads_and_pauses():
    log = GHC / "black-hole.eventlog.gz"
    longest = report(log)["gc"]["longest"]
    with viewer(log) as window:
        texts = window.shows("|Longest Pauses|").split("|Longest Pauses|")[1].split("|")
        assert agrees(texts[2], longest), texts
        assert "Runnable" not in window.ask("texts")
        window.click("Haskell Threads")
        window.shows("|Runnable|")


def test_comparison():
    Path("new").write_text("main;parse 5000\nmain;walk 9000\n")
    Path("old").write_text("main;parse 5000\nmain;walk 3000\nmain;sort 1000\n")
    with viewer("new") as window:
        window.settle()
        window.press("ctrl+d")
        window.shows("|Cancel|")
        window.ask("choose old")
        window.until("accept", lambda _: "|Comparison|" in window.ask("texts"))
        texts = window.shows("|samples: 9000 → 14000, +55.6%|")
        rows = [row.split() for row in texts.split("|")]
        assert ["walk", "3000", "9000", "+6000"] in [row[:4] for row in rows], rows
        assert ["sort", "1000", "−1000"] in [row[:3] for row in rows], rows
        assert "parse" not in texts
        # In the third row, walk grew, parse stayed, and sort is gone.
        rows = window.picture("weft-flame-graph")
        blue = [row for row in rows if row[-12][2] > row[-12][0] + 80]
        grown, same = (blue[1][len(blue[1]) * percent // 100] for percent in (45, 90))
        assert grown[0] > grown[2] + 60 and max(same) - min(same) < 10, (grown, same)


def write_sparse_log():
    """An hour in which a capability runs 2,000 times for 20 ms."""
    sizes = {0: 4, 1: 4, 2: 10, 18: 14}
    types = b"".join(b"etb\0" + struct.pack(">HHII", kind, size, 0, 0) + b"ete\0"
                     for kind, size in sizes.items())
    events = struct.pack(">HQI", 0, 0, 1) + b"".join(
        struct.pack(">HQIHQIHI", 1, time, 1, 2, time + 20 * 10**6, 1, 3, 0)
        for time in range(0, 3600 * 10**9, 1800 * 10**6))
    block = struct.pack(">HQIQH", 18, 0, 24 + len(events), 3600 * 10**9, 0)
    Path("sparse").write_bytes(b"hdrbhetb" + types + b"hetehdredatb" + block + events + b"\xff\xff")


def test_everything_gets_a_pixel():
    write_sparse_log()
    with viewer("sparse") as window:
        rows = window.picture("weft-timeline")[FIRST_LANE:FIRST_LANE + LANE_HEIGHT]
        for column in list(zip(*rows))[NAMES_WIDTH + 5:-20]:
            assert any(green > red + 60 for red, green, _blue in column), column


def test_odd_names_spoil_no_others():
    def count_ink(names):
        Path("stacks").write_text("".join(f"{name};leaf 10\n" for name in names))
        window.ask("drop stacks")
        leaves = window.picture("weft-flame-graph")[66:86]
        return sum(max(pixel) < 128 for row in leaves for pixel in row)

    with viewer() as window:
        assert count_ink(["a\ufffeb", "a\u202eb"]) == count_ink(["ab", "ac"]) > 0
        count_ink(["a\u202eb"])
        window.click("Functions")
        window.shows("|a\ufffdb\t")


def test_small_window_and_next_recording():
    Path("many").write_text("".join(f"main;function_{n} {n}\n" for n in range(1, 300)))
    with viewer(SPIN) as window:
        window.click("Functions")
        run("xdotool", "getwindowfocus", "windowsize", 640, 480)
        window.until("where weft-profile-view", lambda place: int(place.split()[2]) <= 640)
        for page in "Summary", "Source", "Flame Graph", "Call Tree", "Functions":
            window.click(page)
            window.settle()
            _left, top, width, height = window.where("weft-profile-view")
            assert width <= 640 and top + height <= 480, page
        window.ask("drop many")
        assert window.where("function_299")[2] > 150
        window.click("function_299")
        window.press("End")
        window.shows("|main\t")
        window.ask("drop many")
        window.settle()
        left, top, _width, _height = window.where("function_299")
        assert 0 < top - window.where("Function")[1] < 40


def test_states():
    Path("<b>notes").write_text("no recording")
    Path("cut").write_bytes(QUEENS.read_bytes()[:-5000])
    os.mkfifo("slow")
    with viewer() as window, open("slow", "r+b", buffering=0):
        window.shows("|Open a Recording|")
        window.ask("drop <b>notes")
        window.shows("|Cannot Open the Recording|<b>notes: not a perf.data file")
        window.ask("drop cut")
        assert "cut: " in window.shows("|Summary|")
        window.ask(f"drop {SPIN}")
        window.shows(f" in {N_SPIN_SAMPLES} samples")

        window.ask("drop slow")
        window.shows("|Cancel|")
        window.press("Escape")
        assert "spin.data|" in window.shows(f" in {N_SPIN_SAMPLES} samples")
        window.click("Record…")
        window.shows("|Call Stacks|")
        window.press("Escape")
        window.shows(f" in {N_SPIN_SAMPLES} samples")


def test_export():
    shutil.copy(SPIN, "spin.data")
    with viewer("spin.data") as window:
        window.settle()
        window.ask("select 2000000 9000000")
        window.click("Export")
        for line in weft("convert", "--list-formats").stdout.decode().splitlines():
            window.shows(line[24:])
        window.click("Only the Selected Time and Tracks")
        window.until("texts", lambda texts: "Only the" not in texts)
        window.ask("win.export 'folded'")
        window.until("accept", lambda _: os.path.exists("spin.folded"))
        window.shows("Exported “spin.folded”")
    assert Path("spin.folded").read_bytes() == weft("convert", SPIN, "--to", "folded", "-o", "-",
                                                    "--time", "2ms..9ms").stdout


def test_export_says_what_it_left_out():
    shutil.copy(TESTS.parent / "data/samples/speller.tar.gz", "speller.tar.gz")
    with viewer("speller.tar.gz") as window:
        window.click("weft-timeline", 40, lane(1), button=3)
        window.click("Leave This Out")
        window.click("Export")
        window.click("Only the Selected Time and Tracks")
        window.until("texts", lambda texts: "Only the" not in texts)
        window.ask("win.export 'folded'")
        window.until("accept", lambda _: os.path.exists("speller.folded"))
        window.shows("may also have tracks that are not selected")


def test_export_of_whole_files():
    shutil.copy(SPIN, "spin.data")
    with viewer("spin.data") as window:
        window.settle()
        window.ask("win.export 'archive'")
        window.until("accept", lambda _: list(Path().glob("spin.tar*")))
        window.shows("Exported “spin.tar")
        window.ask("win.export 'perf'")
        window.until("accept", lambda _: os.path.exists("spin-export.data"))
    assert Path("spin.data").read_bytes() == SPIN.read_bytes()


def test_export_refuses_an_overwritten_file():
    shutil.copy(SPIN, "spin.data")
    with viewer("spin.data") as window:
        window.settle()
        window.ask("win.export 'folded'")
        shutil.copy(SPIN.with_name("tracepoint.data"), "spin.data")
        window.until("accept", lambda _: "has changed" in window.ask("texts"))
    assert not os.path.exists("spin.folded")


def test_importer_from_outside():
    os.makedirs("plugins")
    Path("stacks").write_text("main;work 7\nmain;rest 2\nmain;work;main 1\n")
    shutil.copy(os.environ["WEFT_FOLDED_IMPORTER"], "plugins")
    known = os.environ["WEFT_PLUGIN_PATH"]
    os.environ["WEFT_PLUGIN_PATH"] += ":plugins"
    with viewer("stacks") as window:
        os.environ["WEFT_PLUGIN_PATH"] = known
        window.click("Functions")
        shows_rows(window, [["work", "7", "8"], ["rest", "2", "2"], ["main", "1", "10"]], 0, 2, 4)
        assert window.rows(3) == [["main", "8", "80.0%"], ["main", "1", "10.0%"]]
        window.click("Total %")
        shows_rows(window, [["main"], ["work"], ["rest"]], 0)


def test_links_no_decoder():
    linked = run("ldd", os.environ["WEFT_DRIVE"]).stdout
    assert b"libweft-gtk-1" in linked and b"libweft-1" not in linked


def test_record_and_stop():
    need("xdotool")
    check_recorded(weft("record", "true", status=None))
    os.mkdir("elsewhere")
    compile_spin(output="elsewhere/spin")
    with viewer() as window:
        window.click("Record…")
        window.shows("|Call Stacks|")
        run("xdotool", "type", "./spin threads 1000000")
        window.click("Working Folder")
        run("xdotool", "type", os.path.abspath("elsewhere"))
        window.click("Event")
        window.press("ctrl+a")
        run("xdotool", "type", "task-clock")
        window.press("alt+s")
        window.until("texts", lambda texts: "|0:" in texts and "|0:00|" not in texts)
        window.press("Return")
        window.click("Functions")
        assert "|task-clock|" in window.shows("|in_thread\t")


def seconds(nanoseconds):
    return f"{nanoseconds // 10**9}.{nanoseconds % 10**9:09} s"


def test_records_of_a_log():
    shown = gzip.decompress(QUEENS.with_suffix(".eventlog.expected.gz").read_bytes()).decode()
    events = [(int(time), text)
              for time, text in re.findall(r"^(\d+): (.*)", shown.split("Events:")[1], re.M)]

    def shows_first(wanted):
        window.shows(f"|{len(wanted)} records of all lanes|")
        expected = [[seconds(time), QUEENS.name, text] for time, text in wanted[:5]]
        window.until("state", lambda _state: window.rows(3)[:5] == expected)

    shutil.copy(QUEENS, ".")
    with viewer(QUEENS.name) as window:
        window.click("Records")
        shows_first(events)

        whole = window.selection()
        left, top, width, _height = window.where("weft-timeline")
        run("xdotool", "mousemove", left + width // 2, top + 10, "mousedown", 1, "mousemove",
            left + width * 6 // 10, top + 10, "mousemove", left + width * 8 // 10, top + 10,
            "mouseup", 1)
        window.until("selection", lambda now: 0.7 < int(now.split()[1]) / whole[1] < 0.8)
        begin, end = window.selection()
        within = [event for event in events if begin <= event[0] < end]
        shows_first(within)

        window.press("ctrl+f")
        run("xdotool", "type", "GC$")
        shows_first([event for event in within if event[1].lower().endswith("gc")])

        shutil.copy(SPIN, QUEENS.name)
        window.press("BackSpace")
        window.shows("has changed since it was opened")
        assert not window.rows(3)


def test_records_of_a_pair_share_a_clock():
    os.mkdir("root")
    os.rename(*unpack(GHC.name, "calls"), "root/calls")
    for name in "wall", "fitted":
        arguments = [*unpack(GHC.name, f"{name}.data", f"{name}.eventlog"),
                     "--sysroot", "root", "--debug-dir", "root"]
        summary = report(*arguments)
        with viewer(*arguments) as window:
            window.click("Records")
            window.press("ctrl+f")
            run("xdotool", "type", "starting GC")
            window.until("state", lambda state: state == "idle" and window.rows(3)
                         and all(row[2].endswith("starting GC") for row in window.rows(3)))
            rows = window.rows(3)
        for row in rows:
            time = summary["origin_time"] + int(row[0].split()[0].replace(".", ""))
            assert any(0 <= time - pause["time"] <= pause["duration"]
                       for pause in summary["gc"]["pauses"]), (name, row)


def test_imported_profile_has_no_records():
    Path("stacks").write_text(STACKS)
    with viewer("stacks") as window:
        assert "|Records|" not in window.shows("|Functions|")


def test_other_events_get_columns():
    Path("faults.c").write_text("""
        #include <sys/mman.h>
        void spin (void) { for (volatile int i = 0; i < 100000000; i++); }
        void touch (int size) {
          char *data = mmap (0, size, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
          for (int i = 0; i < size; i += 4096) data[i] = 1; }
        int main (void) { spin (); touch (1 << 20); }""")
    run("cc", "faults.c", "-o", "faults")
    record("-e", "cpu-clock:u", "-e", "page-faults/period=1/u", "./faults")
    faults = run("perf", "script", "-F", "event,ip,sym").stdout.decode()
    symbols = [line.split()[-1] for line in faults.splitlines() if "page-faults" in line]
    expected = [(name, f"{100 * symbols.count(name) / len(symbols):.1f}%" * (name in symbols))
                for name in ("spin", "touch")]
    assert "touch" in symbols
    with viewer("perf.data") as window:
        window.click("Functions")
        window.click("Other Events")
        window.press("ctrl+f")
        run("xdotool", "type", "--", "^(spin|touch)$")
        window.until("state", lambda _: [(row[0], row[3]) for row in window.rows(5)] == expected)
        window.click("Other Events")
        window.until("state", lambda _state: not window.rows(5) and window.rows(6))


def time_sparks(events):
    """How long each spark ran, from the lines of ghc-events."""
    running, sizes, present = {}, [], {}
    for time, cap, text in re.findall(r"^(\d+): cap (\d+): (.*)", events, re.M):
        if match := re.match(r"running thread (\d+)", text):
            running[cap] = match[1], int(time)
        elif re.match("stopping thread|stealing a spark|running a local spark", text):
            thread, since = running[cap]
            running[cap] = thread, int(time)
            if thread in present:
                sizes[present[thread]] += int(time) - since
            if "spark" in text:
                present[thread] = len(sizes)
                sizes.append(0)
    return sizes


def test_sparks_by_running_time():
    need("ghc-events")
    log, = unpack(GHC.name, "good-sparks.eventlog")
    sizes = time_sparks(run("ghc-events", "show", log).stdout.decode())
    with viewer(log) as window:
        texts = window.shows("|Sparks by Running Time|")
    bars = re.findall(r"\|([\d.]+) (\w+) – [^|]+\|(\d+) sparks?\|([^|]+)", texts)
    assert sum(int(bar[2]) for bar in bars) == len(sizes) and len(bars) > 1, texts
    for number, unit, count, total in bars:
        least = float(number) * UNITS[unit]
        within = [size for size in sizes if least <= size < 10 * least]
        assert int(count) == len(within) and agrees(total, sum(within))


main(globals())
