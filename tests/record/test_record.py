# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""What weft record writes, as its peers read it."""

import glob
import json
import os
import re
import resource
import shlex
import shutil
import signal
import stat
import subprocess
import time
from pathlib import Path

from harness import WEFT, Skip, compile_spin, main, need, run, weft
from haskell import build, fold, phases
from recording import as_nobody, linux_version, record, running

HOTSPOT = next(Path("/usr/lib").glob("*/libexec/hotspot-perfparser"), "hotspot-perfparser")
SPINNING = ["./spin", "threads", "100"]
ENDLESS = ["./spin", "threads", "90000"]


def info(name="perf.data"):
    return json.loads(weft("info", "--json", name).stdout)


def check_names(*wanted, name="perf.data"):
    need("perf")
    done = run("perf", "script", "-f", "-i", name, "-F", "comm,tid,ip,sym")
    folded = weft("convert", name, "--to", "folded", "-o", "-").stdout
    assert done.stderr == b"" or "lost" in info(name)["counts"], done.stderr
    for word in wanted:
        assert word.encode() in done.stdout and word.encode() in folded, word
    counted = run("perf", "report", "-f", "--stats", "-i", name).stdout
    assert int(re.search(rb"SAMPLE events: +(\d+)", counted)[1]) == info(name)["counts"]["sample"]


def wait_for_samples(process):
    while process.poll() is None and sum(f.stat().st_size for f in Path().glob("*.data")) < 30000:
        time.sleep(0.02)


def test_command():
    compile_spin()
    said = record("--", "./spin", "fork", "50", *SPINNING).stderr.decode()
    check_names("in_child", "in_main", "in_thread")
    assert f"samples recorded: {info()['counts']['sample']}\nweft report perf.data" in said
    features = info()["header"]["features"]
    assert features["clock-data"]["clockid"] == time.CLOCK_MONOTONIC
    build_id = re.search(rb"Build ID: (\w+)", run("readelf", "-n", "spin").stdout)[1]
    assert build_id in run("perf", "buildid-list", "-i", "perf.data").stdout
    assert b"python" not in weft("dump", "--kind", "mmap,comm").stdout


def record_in_each_way():
    compile_spin()
    yield record(*SPINNING)
    with running(*ENDLESS) as spin:
        time.sleep(0.2)
        yield record("-p", spin.pid, "sleep", "0.3")
    yield record(*SPINNING, **as_nobody())


def test_hotspot():
    need(HOTSPOT)
    for _ in record_in_each_way():
        assert b"in_thread" in run(HOTSPOT, "--input", "perf.data").stdout
    record("--call-graph", "dwarf", *SPINNING)
    assert b"thread_start" in run(HOTSPOT, "--input", "perf.data").stdout


def test_samply():
    need("samply")
    for _ in record_in_each_way():
        check_samply()


def check_samply():
    run("samply", "import", "--save-only", "-o", "profile.json", "perf.data")
    profile = json.loads(Path("profile.json").read_text())
    assert sum(t["samples"]["length"] for t in profile["threads"]) == info()["counts"]["sample"]

    # It stores each frame's place in its binary, and looks the names up when it is viewed.
    symbol = re.search(rb"(\w+) (\w+) t in_thread", run("nm", "-S", "spin").stdout)
    start, size = (int(number, 16) for number in symbol.groups())
    assert os.path.abspath("spin") in [library["path"] for library in profile["libs"]]
    assert any(start <= address < start + size
               for thread in profile["threads"] for address in thread["frameTable"]["address"])


def test_dwarf_stacks():
    compile_spin("-fomit-frame-pointer")
    record("--call-graph", "dwarf,4096", *SPINNING)
    check_names("thread_start", "__libc_start_main")


def test_running_process():
    compile_spin()
    with running(*ENDLESS) as spin:
        time.sleep(0.2)
        record("-p", spin.pid, "sleep", "0.3")
    check_names("spin", "in_main", "in_thread")


def test_ends_with_its_process():
    record("true")
    with running("sleep", "3") as sleeper:
        record("-p", sleeper.pid)
    assert info()["counts"]["exit"] == 1
    assert f"no process {sleeper.pid}" in record("-p", sleeper.pid, status=1).stderr.decode()


def test_whole_system():
    compile_spin()
    with running(*ENDLESS):
        record("-a", "--switch-events", "sh", "-c", "for i in $(seq 100); do /bin/true; done")
    check_names("in_main")
    assert info()["counts"]["switch"] > 100


def test_kernel_names():
    said = record("env", "-i", "/bin/dd", "if=/dev/zero", "of=/dev/null", "bs=1",
                  "count=300000").stderr
    if b"sysctl" in said:
        raise Skip("the kernel may not be sampled")
    check_names("vfs_read")


def test_unprivileged_user():
    user = as_nobody()
    compile_spin()
    said = record("-m", "64M", *SPINNING, **user).stderr.decode()
    assert "only user space" in said and "perf_event_mlock_kb" in said
    check_names("in_main", "in_thread")
    assert b"kernel.perf_event_paranoid=0" in weft("record", "-a", "true", status=1, **user).stderr
    assert b"another user's" in record("-p", os.getpid(), status=1, **user).stderr


def test_events_and_rates():
    compile_spin()
    record("-e", "faults:u", "--call-graph", "none", *SPINNING)
    assert run("perf", "evlist", "-i", "perf.data").stdout == b"page-faults:u\n"
    assert b"the most that the kernel allows" in record("-F", "2000000000", "true").stderr
    assert b"not an event" in record("-e", "r01c2", "true", status=2).stderr
    assert b"nothing to record" in record(status=2).stderr


def test_several_events():
    need("perf")
    compile_spin()
    record("-e", "cpu-clock:u", "-e", "faults:u,page-faults:u", *SPINNING)
    assert run("perf", "evlist", "-i", "perf.data").stdout == b"cpu-clock:u\npage-faults:u\n"
    shown = run("perf", "script", "-i", "perf.data", "-G", "-F", "event").stdout.split()
    for event in "cpu-clock:u", "page-faults:u":
        dumped = weft("dump", "--kind", "sample", "--event", event).stdout.splitlines()
        assert len(dumped) == shown.count(f"{event}:".encode()) > 0
    assert b"not an event" in record("-e", "cycles,", "true", status=2).stderr


def test_highest_frequency():
    need("perf")
    highest = Path("/proc/sys/kernel/perf_event_max_sample_rate").read_text().strip()
    assert b"the most that" not in record("-F", "max", "true").stderr
    assert f"sample_freq={highest}".encode() in run("perf", "evlist", "-F").stdout


def test_c_locale():
    record("true", env={"LC_ALL": "C"})
    assert b"COMMAND" in weft("record", "--help", env={"LC_ALL": "C"}).stdout


def test_losses_are_counted():
    compile_spin()
    said = record("-m", "1", "--call-graph", "dwarf", *SPINNING).stderr.decode()
    assert re.search(r"records lost to a full buffer: [1-9]", said), said
    weft("convert", "--time", "..1ns", "-o", "cut.data")
    assert "lost-samples" not in info("cut.data")["counts"]
    assert stat.S_IMODE(os.stat("cut.data").st_mode) == 0o600


def test_command_keeps_its_status_streams_and_environment():
    record("sh", "-c", "exit 7", status=7)
    record("sh", "-c", "kill -TERM $$", status=143)
    assert record("cat", input=b"text").stdout == b"text"
    show = ["grep", "-E", "Sig(Ign|Blk)", "/proc/self/status"]
    assert record(*show).stdout == run(*show).stdout
    given = {"WEFT_PLUGIN_PATH": "/", "ODD": "\udcff"}
    assert record("printenv", *given, env=given).stdout == b"/\n\xff\n"
    assert record("echo", "-o", "--", "\udcff").stdout == b"-o -- \xff\n"


def test_outputs():
    Path("perf.data").write_text("old")
    assert b"missing" in record("--eventlog", "./missing", status=1).stderr
    assert os.listdir() == ["perf.data"]
    assert b"cannot write" in record("-o", "no/folder", "touch", "ran", status=1).stderr
    assert b"-eventlog" in record("-N", "--eventlog", "true").stderr
    assert sorted(os.listdir()) == ["perf.data", "perf.data.old"]
    assert Path("perf.data.old").read_text() == "old"
    assert stat.S_IMODE(os.stat("perf.data").st_mode) == 0o600


def test_links():
    os.mkdir("far")
    Path("far/real").touch()
    os.symlink("far/real", "link")
    record("-o", "link", "true")
    assert os.path.islink("link") and info("far/real")["complete"]
    os.symlink("/proc/self/fd/1", "out")
    assert weft("info", "-", input=record("-o", "out", "echo", "noise").stdout)


def test_failed_start_keeps_old_logs():
    for name in "perf.eventlog", "perf.eventlog.old":
        Path(name).write_text(name)
    record("--eventlog", "./missing", status=1)
    assert [file.read_text() == file.name for file in Path().iterdir()] == [True, True]


def test_nohup():
    record("sh", "-c", "kill -HUP $$",
           preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN))


def test_thread_stands_for_its_process():
    compile_spin()
    with running(*ENDLESS) as spin:
        while len(tids := os.listdir(f"/proc/{spin.pid}/task")) < 2:
            time.sleep(0.01)
        record("-p", ",".join(sorted(tids, reverse=True)), "sleep", "0.3")
    check_names("in_main", "in_thread")


def test_replaced_binary():
    compile_spin("-O0", output="new")
    compile_spin()
    record("sh", "-c", "./spin threads 1; mv new spin; ./spin threads 50")
    if linux_version() < (5, 12):
        raise Skip("this kernel does not give build ids")
    assert b"in_thread" in weft("convert", "--to", "folded", "-o", "-").stdout


def test_pipe():
    need("perf")
    compile_spin()
    done = record("-o", "-", "sh", "-c", f"echo noise; {shlex.join(SPINNING)}")
    assert b"noise" in done.stderr
    assert b"in_thread" in run("perf", "script", "-i", "-", input=done.stdout).stdout


def test_full_disk():
    compile_spin()
    said = record(*ENDLESS, status=1, preexec_fn=lambda: resource.setrlimit(
        resource.RLIMIT_FSIZE, (20000, 20000))).stderr
    assert b"perf.data" in said and b"too large" in said, said


def test_interrupt():
    compile_spin()
    record("-o", "/dev/null", "true")
    for send in os.killpg, os.kill:
        with running(WEFT, "record", *ENDLESS, stderr=subprocess.DEVNULL) as recorder:
            wait_for_samples(recorder)
            send(recorder.pid, signal.SIGINT)
            assert recorder.wait(30) == 128 + signal.SIGINT
        check_names("in_main")
        os.remove("perf.data")


def test_pipe_that_nobody_reads():
    compile_spin()
    record("-o", "/dev/null", "true")
    with running(WEFT, "record", "-o", "-", "--call-graph", "dwarf,65528", *ENDLESS,
                 stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as recorder:
        recorder.stdout.read(1 << 20)
        time.sleep(0.5)
        recorder.terminate()
        assert recorder.wait(60) == -signal.SIGTERM


def test_killed_recorder():
    compile_spin()
    record("-o", "/dev/null", "true")
    with running(WEFT, "record", *ENDLESS, stderr=subprocess.DEVNULL) as recorder:
        wait_for_samples(recorder)
    weft("convert", "perf.data", "-o", "whole.data", status=3)
    check_names("in_main", name="whole.data")


def test_eventlog():
    os.makedirs("a b", exist_ok=True)
    said = record("--eventlog", "-o", "a b/run.data", "--", *phases(150),
                  env={"GHCRTS": "-N2"}).stderr
    words = shlex.split(said.decode().splitlines()[-1])
    assert words[:4] == ["weft", "merge", "a b/run.data", "a b/run.eventlog"]
    weft(*words[1:])
    stacks, notices = fold(*words[2:4])
    assert "by the wall clock" in notices
    assert {"thread alpha", "thread beta", "GC"} <= {frames[1] for frames, _count in stacks}
    assert info(words[3])["counts"]["cap-create"] == 2
    assert stat.S_IMODE(os.stat(words[3]).st_mode) == 0o600

    shutil.rmtree("a b")
    said = record("--eventlog", *phases(20), env={"GHCRTS": "-olmine.log"}).stderr
    assert b"weft merge perf.data mine.log" in said


def test_each_runtime_has_a_log():
    program = build("forks", "-threaded")
    said = record("--eventlog", "sh", "-c", f"{program}; {program}").stderr
    logs = ["perf.eventlog", "perf.2.eventlog", "perf.3.eventlog", "perf.4.eventlog"]
    assert " ".join(logs) in said.decode()
    for log, label in zip(logs, ["parent", "child"] * 2):
        assert re.findall('label "(parent|child)"', weft("dump", log).stdout.decode()) == [label]
    record("--eventlog", program)
    assert sorted(glob.glob("*.eventlog") + glob.glob(".weft*")) == sorted(logs[:2])


main(globals())
