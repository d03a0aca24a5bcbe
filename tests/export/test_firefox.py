# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""The Firefox Profiler's processed profile, read as the Profiler's documentation describes it."""

import gzip
import json
import re
from collections import Counter
from pathlib import Path

from harness import QUEENS, SPIN, TESTS, compile_spin, main, record, weft
from haskell import phases, profile


def convert(*arguments):
    weft("merge", *arguments, "-o", "out.json.gz")
    result = json.loads(gzip.decompress(Path("out.json.gz").read_bytes()))
    tables = [*result["shared"].values(), *(counter["samples"] for counter in result["counters"]),
              *(thread[key] for thread in result["threads"] for key in ("samples", "markers"))]
    for table in tables:
        if isinstance(table, dict):
            assert {len(column) for column in table.values() if isinstance(column, list)} \
                == {table["length"]}
    assert all(prefix is None or prefix < row
               for row, prefix in enumerate(result["shared"]["stackTable"]["prefix"]))
    assert len({thread["tid"] for thread in result["threads"]}) == len(result["threads"])
    return result


def list_leaves(result):
    """The function, line, category and weight of each sample."""
    shared = result["shared"]
    frames = shared["frameTable"]
    for thread in result["threads"]:
        for stack, weight in zip(thread["samples"]["stack"], thread["samples"]["weight"]):
            frame = shared["stackTable"]["frame"][stack]
            yield (shared["stringArray"][shared["funcTable"]["name"][frames["func"][frame]]],
                   frames["line"][frame],
                   result["meta"]["categories"][frames["category"][frame]]["name"], weight)


def test_threads_and_samples():
    printed = [line.split() for line in (TESTS / "fixtures/spin.data.expected").open()]
    counts = Counter(tid for tid, _time, _address in printed)
    result = convert(SPIN)
    threads, meta = result["threads"], result["meta"]
    assert {thread["tid"]: thread["samples"]["length"] for thread in threads} == counts
    assert threads[meta["initialSelectedThreads"][0]]["tid"] == counts.most_common(1)[0][0]
    assert meta["symbolicated"] and meta["sampleUnits"]["threadCPUDelta"] == "ns"
    assert sum(category == "Kernel" for _name, _line, category, _weight in list_leaves(result)) \
        == sum(address.startswith("ffff") for _tid, _time, address in printed)
    times = [time for thread in threads for time in thread["samples"]["time"]]
    seconds = [float(time.rstrip(":")) for _tid, time, _address in printed]
    assert abs(max(times) - min(times) - 1000 * (max(seconds) - min(seconds))) < 1e-3


def test_functions_and_lines():
    compile_spin()
    record("-e", "cpu-clock:u", "-F", "2000", "-g", "./spin", "threads", 30)
    leaves = list(list_leaves(convert("perf.data")))
    rows = json.loads(weft("report", "--json", "--top", 1000).stdout)["events"][0]["functions"]
    assert Counter(name for name, *_rest in leaves) \
        == {row["name"]: row["samples"] for row in rows if row["samples"]}
    n_lines = len((TESTS / "programs/spin.c").read_text().splitlines())
    assert {(0 < line <= n_lines, category) for name, line, category, _weight in leaves
            if name == rows[0]["name"] and line} == {(True, "C")}


def test_markers_and_counters():
    shown = gzip.decompress(Path(f"{QUEENS}.expected.gz").read_bytes()).decode()
    result = convert(QUEENS)
    strings = result["shared"]["stringArray"]
    marked = [(index, strings[name]) for index, thread in enumerate(result["threads"])
              for name in thread["markers"]["name"] if thread["name"].startswith("Capability")]
    assert sum(name == "GC" for _index, name in marked) == shown.count(": starting GC")
    assert {index for index, _name in marked} <= set(result["meta"]["initialVisibleThreads"])
    size = next(counter for counter in result["counters"] if counter["name"] == "Size")
    assert sum(size["samples"]["count"]) == int(re.findall(r"size of heap .*: (\d+)", shown)[-1])


def test_categories_of_a_join():
    categories = Counter((category, re.match(r"Main\.|evacuate|scavenge|", name)[0])
                         for name, _line, category, _weight
                         in list_leaves(convert(*profile(phases(100)))))
    assert categories["Haskell", "Main."] > 10 * categories["GC", "Main."]
    assert categories["GC", "evacuate"] > categories["C", "evacuate"]


def test_stored_profile_with_odd_names():
    name = 'a"b\\c</script>\u2028'
    Path("odd.folded").write_text(f"main;{name} 7\nmain;rest 2\n")
    assert {(leaf, round(weight)) for leaf, _line, _category, weight
            in list_leaves(convert("odd.folded"))} == {(name, 7), ("rest", 2)}


main(globals())
