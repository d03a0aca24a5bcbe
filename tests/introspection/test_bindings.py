# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""The library from PyGObject. test-bindings.js is the same from GJS."""

import gc
import gzip
import json
import os
import sys
import tarfile
import tempfile

import gi
from harness import N_SPIN_SAMPLES, QUEENS, SPIN, TESTS, main

gi.require_version("Weft", "1")
from gi.repository import Gio, GLib, GObject, Weft  # noqa: E402

N_RUNS = gzip.open(TESTS / "fixtures/queens.eventlog.expected.gz").read().count(b"running thread")


def file(path):
    return Gio.File.new_for_path(str(path))


def wait(start, *arguments):
    results = []
    start(*arguments, GLib.PRIORITY_DEFAULT, None, lambda _, result: results.append(result))
    while not results:
        GLib.MainContext.default().iteration(True)
    return results[0]


def test_records_outlive_their_handlers():
    for path, kind, count in (SPIN, "sample", N_SPIN_SAMPLES), (QUEENS, "run-thread", N_RUNS):
        reader = Weft.Reader.open_finish(wait(Weft.Reader.open_async, file(path)))
        typed, every = [], []
        reader.connect(kind, lambda _, record: typed.append(record))
        reader.connect("record", lambda _, record: every.append(record))
        assert reader.read_finish(wait(reader.read_async)) and reader.props.progress == 1
        del reader
        pulled = list(Weft.Reader.open(file(path), None))
        gc.collect()
        assert len(typed) == count
        assert [r.to_json() for r in every] == [r.to_json() for r in pulled]
        assert [r.to_string() for r in typed] \
            == [r.to_string() for r in pulled if r.get_kind() == kind]


def test_getters_agree_with_json():
    for path in SPIN, QUEENS:
        for record in Weft.Reader.open(file(path), None):
            for name, value in json.loads(record.to_json()).items():
                if hasattr(record, f"dup_{name}_hex"):
                    assert getattr(record, f"dup_{name}_hex")() == value
                elif getter := getattr(record, name if name[:3] == "is_" else f"get_{name}", None):
                    found = getattr(getter(), "value_nick", getter())
                    assert found == value or hex(found) == value, (name, found, value)
                else:
                    assert getattr(record, f"dup_{name}")() is not None


def test_damage_follows_the_records():
    cut = Gio.MemoryInputStream.new_from_bytes(GLib.Bytes(QUEENS.read_bytes()[:9000]))
    seen = []
    try:
        seen.extend(Weft.Reader.open_stream(cut, None))
    except GLib.Error as error:
        assert Weft.error_is_damage(error) and len(seen) > 100
    else:
        raise AssertionError("no error")


def test_writer():
    stream = Gio.MemoryOutputStream.new_resizable()
    writer = Weft.EventlogWriter.new(stream, None)
    writer.add_record(Weft.EventlogStopThread.new(5, 1, 7, Weft.EventlogStopStatus.MVAR, 0), None)
    writer.add_record(Weft.EventlogProgramArgs.new(6, -1, 0, ["a", "é"]), None)
    writer.add_record(Weft.EventlogProfSampleCostCentre.new(7, -1, 0, 1, [3, 4]), None)
    writer.finish(None)
    stream.close()
    log = Gio.MemoryInputStream.new_from_bytes(stream.steal_as_bytes())
    assert [r.to_string() for r in Weft.Reader.open_stream(log, None)][1:] == [
        "5: cap 1: stopping thread 7 (blocked on an MVar)", r'6: capset 0: args: ["a","\233"]',
        "7: cap no 0, prof sample 1, cost centre stack 3, 4"]


def test_processes():
    reader = Weft.Reader.open(file(SPIN), None)
    processes = Weft.Processes.new(reader)
    seen = set()
    for record in reader:
        if record.get_kind() == "sample":
            seen.add((processes.get_process_name(record.get_pid()),
                      processes.dup_frames(record)[0].get_library()))
    assert ("spin", "/tmp/weft-fixtures/spin") in seen


class Counting(GObject.Object, Weft.Sink):
    def __init__(self, limit):
        super().__init__()
        self.limit, self.count = limit, 0

    def do_add_sample(self, track, time, cpu, event, stack, period):
        self.count += 1
        assert self.count <= self.limit, "raised on purpose"
        return True


def test_sink():
    sys.excepthook = lambda *_: None
    for limit in N_SPIN_SAMPLES, 2:
        job, sink = Weft.Job.new(), Counting(limit)
        job.add_input(Weft.Input.new_for_file(file(SPIN)))
        try:
            assert job.load_finish(wait(job.load_async, sink)) and sink.count == limit
        except GLib.Error as error:
            assert "add_sample" in error.message and sink.count == 3


def select(path):
    job, profile = Weft.Job(), Weft.Profile()
    job.add_file(file(path))
    job.load(profile, None)
    return profile.select()


def test_rows_have_properties_for_list_views():
    with open("heap.hp", "w") as heap:
        heap.write('JOB "a"\nDATE "now"\nSAMPLE_UNIT "seconds"\nVALUE_UNIT "bytes"\n'
                   "BEGIN_SAMPLE 1\nMap\t100\nEND_SAMPLE 1\n"
                   "BEGIN_SAMPLE 3\nMap\t500\nEND_SAMPLE 3\n")
    band = select("heap.hp").list_bands()[0]
    assert (band.props.name, band.props.peak, round(band.props.growth)) == ("Map", 500, 200)

    pauses = select(QUEENS).sum_durations(Weft.DurationKind.PAUSES)
    waiting = select(TESTS / "fixtures/run-queue.data")
    diff = Weft.Diff.new([select(SPIN)], [waiting])
    for row in (pauses, pauses.list_longest()[0], select(QUEENS).list_functions()[0],
                waiting.list_thread_times(Weft.TrackKind.THREAD)[0],
                waiting.list_waits(Weft.TrackKind.THREAD)[0],
                diff.list_changes(Weft.DiffFigure.ELAPSED)[0]):
        names = [spec.name.replace("-", "_") for spec in row.list_properties()]
        assert len(names) >= 3, row
        for name in names:
            getter = getattr(row, f"is_{name}" if name == "significant" else f"get_{name}")
            assert row.get_property(name) == getter(), (row, name)


def test_version():
    assert Weft.check_version(1, 0, 0) and not Weft.check_version(1, Weft.MINOR_VERSION + 1, 0)


def test_slips_get_a_message():
    def refusal(call, *arguments):
        try:
            call(*arguments, None)
        except GLib.Error as error:
            return error.message

    for method in "read", "emit_next", "summarize":
        assert "no recording" in refusal(getattr(Weft.PerfReader(), method))
    job, source = Weft.Job(), Weft.Input(file=file(QUEENS), name="log")
    assert "no input" in refusal(job.load, Weft.Report())
    job.add_input(source)
    assert refusal(job.load, Weft.Report()) is None
    assert "has run already" in refusal(job.load, Weft.Report())
    assert "log has been read already" in refusal(Weft.Reader.open_input, source)

    job = Weft.Job()
    job.add_file(file(QUEENS))
    job.get_filter().add_name(Weft.FilterKey.KIND, "gc-start")
    assert "only a reader" in refusal(job.load, Weft.Report())
    assert not hasattr(Weft.PerfSample, "unref") and hasattr(Weft.PerfComm, "is_exec")


def test_reader_lets_go_of_an_archive():
    def count_unpacked():
        links = (os.path.realpath(f"/proc/self/fd/{fd}") for fd in os.listdir("/proc/self/fd"))
        return sum(link.startswith(f"{os.path.realpath(tempfile.gettempdir())}/weft-")
                   for link in links)

    with tarfile.open("run.tar", "w") as archive:
        archive.add(SPIN, "perf.data")
        archive.add(__file__, ".build-id/12/3456/elf")
    before = count_unpacked()
    reader = Weft.Reader.open(file("run.tar"), None)
    assert count_unpacked() == before + 2
    reader.read(None)
    assert count_unpacked() == before


main(globals())
