# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""perf must read what --to perf writes."""

import json
import os
import re
import signal
import subprocess
import time
from collections import Counter
from pathlib import Path

from harness import QUEENS, SPIN, compile_spin, main, record, run, weft

CLOCK = ["-e", "cpu-clock", "-c", "500000", "-g"]


def script(name, *options, fields="comm,tid,time,event,period,ip,sym,dso", **more):
    """Each sample with its stack and names."""
    text = run("perf", "script", "-i", name, "--ns", "-F", fields, *options, **more).stdout
    return Counter(" ".join(sample.split()) for sample in
                   re.split(r"\n(?![\t\n])", text.decode()) if sample.strip())


def rewrite(*options, **more):
    weft("convert", "perf.data", "-o", "new.data", *options, **more)
    return script("new.data")


def header(name):
    return json.loads(weft("info", "--json", name).stdout)["header"]


def test_every_container_becomes_a_plain_file():
    compile_spin()
    for options in [], ["-z"], ["--threads"], ["-e", "page-faults"]:
        run("rm", "-rf", "perf.data")
        record(*CLOCK, *options, "./spin", "threads", "30")
        assert rewrite() == script("perf.data") != Counter()
        assert not {"compressed", "dir-format"} & header("new.data")["features"].keys()


def test_pipes_both_ways():
    compile_spin()
    with open("perf.data", "wb") as file:
        record(*CLOCK, "-e", "sched:sched_process_exit", "./spin", "threads", "30", output="-",
               stdout=file)
    wanted = script("-", input=Path("perf.data").read_bytes())
    assert rewrite() == wanted and not header("new.data")["pipe"]
    piped = weft("convert", "new.data", "--to", "perf", "-o", "-").stdout
    assert script("-", input=piped) == wanted


def test_build_ids_survive_a_pipe():
    compile_spin()
    record(*CLOCK, "./spin", "threads", "10")
    piped = weft("convert", "perf.data", "--to", "perf", "-o", "-").stdout
    weft("convert", "-", "-o", "new.data", input=piped)
    old, new = (run("perf", "buildid-list", "-i", f"{name}.data").stdout
                for name in ("perf", "new"))
    assert b"/spin" in old and new == old


def test_cut_keeps_names():
    compile_spin()
    record(*CLOCK, "./spin", "fork", "60", "./spin", "threads", "60")
    whole = script("perf.data")
    for tid in {sample.split()[1] for sample in whole}:
        assert rewrite("--tid", tid) == script("perf.data", "--tid", tid)
        assert os.path.getsize("new.data") < os.path.getsize("perf.data")

    times = sorted(float(sample.split()[2].rstrip(":")) for sample in whole)
    start = json.loads(weft("info", "--json", "perf.data").stdout)["begin_time"] / 1e9
    first, second = (f"{times[len(times) * i // 3] - start:.6f}" for i in (1, 2))
    parts = [rewrite("--time", span)
             for span in (f"..{first}", f"{first}..{second}", f"{second}..")]
    assert all(parts) and sum(parts, Counter()) == whole
    weft("convert", "-", "--time", f"{second}..", "-o", "new.data",
         input=run("gzip", "-c", "perf.data").stdout)
    assert script("new.data") == parts[2]


def test_cut_drops_other_processes():
    compile_spin()
    record(*CLOCK, "sh", "-c", "ls; ./spin threads 20; ls")
    assert {sample.split()[0] for sample in rewrite("--comm", "spin")} == {"spin"}
    assert b"/ls" not in weft("dump", "--kind", "mmap", "new.data").stdout


def test_cut_of_running_totals():
    compile_spin()
    record("-e", "{cpu-clock,task-clock}:S", "-c", "500000", "./spin", "fork", "60", "/bin/true")
    whole = script("perf.data")
    assert rewrite("--time", "..20ms") + rewrite("--time", "20ms..") == whole
    assert rewrite("--event", "task-clock") \
        == Counter({line: n for line, n in whole.items() if "task-clock" in line})


def test_repair():
    compile_spin()
    record("true", output="probe.data")
    command = ["perf", "record", "-q", "-o", "perf.data", *CLOCK, "./spin", "threads", "9000"]
    with subprocess.Popen(command, start_new_session=True, env={"PATH": "/usr/bin"}) as perf:
        while perf.poll() is None and sum(f.stat().st_size for f in Path().glob("perf.*")) < 50000:
            time.sleep(0.05)
        os.killpg(perf.pid, signal.SIGKILL)
    repaired = rewrite(status=3)
    counts = json.loads(weft("info", "--json", "perf.data", status=3).stdout)["counts"]
    assert sum(repaired.values()) == counts["sample"] and "in_main" in "".join(repaired)


def test_refusals():
    for inputs in [QUEENS], [SPIN, QUEENS]:
        assert b"recording alone" in weft("merge", *inputs, "-o", "x.data", status=1).stderr
    assert not os.path.exists("x.data")


main(globals())
