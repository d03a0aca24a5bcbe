# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""The widgets as a host uses them, in a plain window and with no call to set them up."""

import gc
import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import gi
from harness import (N_SPIN_SAMPLES, QUEENS, SPIN, TESTS, compile_spin, display, main, need, record,
                     run, weft)

EXAMPLES = TESTS.parent / "plugin/examples"
SAMPLES = [line.split() for line in SPIN.with_suffix(".data.expected").read_text().splitlines()]
SECOND_TIME = int(SAMPLES[1][1].replace(".", "").rstrip(":"))
PARTS = ("Timeline", "FlameGraph", "CallTree", "FunctionList", "SourceView", "HeapChart", "Summary",
         "Comparison", "ProfileView")


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        if not GLib.MainContext.default().iteration(False):
            time.sleep(0.005)


def documented(language):
    page = (TESTS.parent / "docs/embedding.md").read_text()
    return page.split(f"```{language}\n")[1].split("```")[0]


def load(path, flags=None):
    job = Weft.Job.new()
    profile = Weft.Profile.new_with_flags(Weft.ProfileFlags.TIMELINE if flags is None else flags)
    job.add_file(Gio.File.new_for_path(str(path)))
    job.load(profile, None)
    return profile


def show(*views):
    box = Gtk.Box(homogeneous=True)
    for view in views:
        box.append(view)
    window = Gtk.Window(child=box)
    window.present()
    settle(*(view for view in views if isinstance(view, WeftGtk.View)))
    return window


def settle(*views):
    wait_until(lambda: all(view.get_width() > 0 and not view.get_busy() for view in views))


def descend(widget):
    yield widget
    for child in widget:
        yield from descend(child)


def texts(widget):
    return [part.get_text() for part in descend(widget)
            if isinstance(part, (Gtk.Label, Gtk.Inscription)) and part.get_mapped()]


def test_parts_from_builder_share_a_state():
    builder = Gtk.Builder.new_from_string(documented("xml"), -1)
    timeline, flames = map(builder.get_object, ("timeline", "flames"))
    summary = WeftGtk.Summary.new(builder.get_object("state"))
    profile, heard = load(SPIN), []
    builder.get_object("state").set_profile(profile)
    builder.get_object("paned").set_size_request(-1, 600)
    window = show(builder.get_object("paned"), summary)
    settle(timeline, flames)
    assert str(N_SPIN_SAMPLES) in texts(summary) and timeline.get_height() >= 200
    assert (timeline.get_css_name(), flames.get_css_name()) == ("weft-timeline", "weft-flame-graph")

    tids = [sample[0] for sample in SAMPLES]
    track = next(track for track in profile.list_tracks() if track.get_number() == int(tids[0]))
    summary.connect("selection-changed", heard.append)
    timeline.set_selection(profile.select().with_track(track))
    settle(summary)
    assert heard == [summary] and str(tids.count(tids[0])) in texts(summary)
    window.destroy()


def test_two_views_are_independent():
    profile = load(SPIN)
    first, second = WeftGtk.ProfileView.new(profile), WeftGtk.ProfileView(profile=profile)
    window = show(first, second)
    first.set_selection(profile.select().with_time_range(0, SECOND_TIME))
    first.set_page("functions")
    settle(first, second)
    assert any(text.endswith(" in 1 sample") for text in texts(first))
    assert any(text.endswith(f" in {N_SPIN_SAMPLES} samples") for text in texts(second))
    assert second.get_page() == "flame-graph"
    window.destroy()


def test_every_part_takes_every_profile_and_goes():
    profiles = [load(SPIN), load(QUEENS), load(SPIN, Weft.ProfileFlags.NONE), Weft.Profile.new(),
                None, load(SPIN)]
    gone = []
    for name in PARTS:
        view = getattr(WeftGtk, name)()
        window = show(view)
        for profile in profiles:
            view.set_profile(profile)
            view.get_state().set_baseline(profiles[0])
            settle(view)
        view.get_state().set_search("(")
        view.weak_ref(gone.append, name)
        window.destroy()
        del view, window
    gc.collect()
    wait_until(lambda: len(gone) == len(PARTS))


def finish_loading(view, path, cancellable=None):
    results = []
    view.load_async([Gio.File.new_for_path(str(path))], cancellable,
                    lambda _view, result: results.append(result))
    assert view.get_loading()
    if cancellable:
        cancellable.cancel()
    wait_until(lambda: results)
    assert not view.get_loading()
    try:
        view.load_finish(results[0])
    except GLib.Error as error:
        return error


def test_loading():
    view = WeftGtk.ProfileView()
    assert finish_loading(view, SPIN) is None and view.get_progress() == 1
    shown = view.get_profile()
    assert shown.select().get_n_samples() == N_SPIN_SAMPLES

    error = finish_loading(view, QUEENS, Gio.Cancellable())
    assert error.matches(Gio.io_error_quark(), Gio.IOErrorEnum.CANCELLED)
    assert view.get_profile() == shown and view.props.file.get_path() == str(SPIN)

    view.set_selection(shown.select().with_time_range(0, SECOND_TIME))
    view.set_option("inline", ["true"])
    wait_until(lambda: not view.get_loading())
    assert view.get_profile() != shown and view.get_selection().get_n_samples() == 1

    Path("cut").write_bytes(QUEENS.read_bytes()[:-5000])
    assert Weft.error_is_damage(finish_loading(view, "cut")) and view.get_profile()
    assert finish_loading(view, "absent").matches(Gio.io_error_quark(), Gio.IOErrorEnum.NOT_FOUND)
    assert view.get_profile() is None


def count_reported(*arguments):
    return json.loads(weft("report", "--json", *arguments).stdout)["events"][0]["samples"]


def count_exported(view):
    exported = Weft.Profile.new()
    view.create_job(True).load(exported, None)
    return exported.select().get_n_samples()


def test_tracks_agree_with_filters_and_export():
    sample = TESTS.parent / "data/samples/speller.tar.gz"
    view = WeftGtk.ProfileView()
    view.set_option("green-threads", ["true"])
    finish_loading(view, sample)
    shown = view.get_profile()
    index, first, second = map(shown.find_track, ("thread index", "Capability 0", "Capability 1"))
    busiest, *others = (cost.get_item() for cost in shown.select().list_track_costs())
    for tracks, flags in (([index], ["--label=index"]),
                          ([first], ["--cap=0"]),
                          ([second], ["--cap=1"]),
                          ([first, index], ["--cap=0", "--label=index"]),
                          ([busiest], [f"--tid={busiest.get_number()}"]),
                          ([track for track in shown.list_tracks() if track != busiest],
                           [f"--tid={track.get_number()}" for track in others])):
        view.set_selection(shown.select().with_tracks(tracks))
        expected = count_reported(*flags, sample)
        assert 0 < expected < shown.select().get_n_samples(), flags
        assert view.get_selection().get_n_samples() == expected == count_exported(view), flags


def test_tracks_of_a_time_profile():
    view = WeftGtk.ProfileView()
    view.set_option("green-threads", ["true"])
    finish_loading(view, QUEENS)
    shown = view.get_profile()
    for name, flags in (("thread lists", ["--label=lists"]), ("thread sets", ["--label=sets"]),
                        ("Capability 0", ["--cap=0"]), ("Program", [])):
        view.set_selection(shown.select().with_track(shown.find_track(name)))
        expected = count_reported(*flags, QUEENS)
        assert 0 < view.get_selection().get_n_samples() == expected == count_exported(view), name


def test_processor_has_its_samples():
    compile_spin()
    record("-e", "cpu-clock", "--switch-events", "--sample-cpu", "./spin", "threads", 30)
    cpus = [int(cpu.strip(b"[]")) for cpu in run("perf", "script", "-F", "cpu").stdout.split()]
    view = WeftGtk.ProfileView()
    finish_loading(view, "perf.data")
    shown = view.get_profile()
    for cpu in set(cpus):
        view.set_selection(shown.select().with_track(shown.find_track(f"CPU {cpu}")))
        assert view.get_selection().get_n_samples() == cpus.count(cpu) == count_exported(view)


def test_job_names_the_shown_event():
    view = WeftGtk.ProfileView()
    finish_loading(view, SPIN)
    assert view.create_job(False).get_filter().get_values(Weft.FilterKey.EVENT) == ["cpu-clock"]
    finish_loading(view, QUEENS)
    assert view.create_job(False).get_filter().get_values(Weft.FilterKey.EVENT) == ["time-profile"]


def says(view, text):
    return any(text in line for line in texts(view))


def test_overwritten_file_is_not_mixed_in():
    for read_again in (lambda view: view.set_page("source"),
                       lambda view: view.set_option("inline", ["true"]),
                       lambda view: view.create_job(False)):
        shutil.copy(SPIN, "perf.data")
        view = WeftGtk.ProfileView()
        finish_loading(view, "perf.data")
        window, shown = show(view), view.get_profile()
        shutil.copy(SPIN.with_name("tracepoint.data"), "perf.data")
        assert read_again(view) is None
        wait_until(lambda: says(view, "“perf.data” has changed") and not view.get_loading())
        assert view.get_profile() == shown
        finish_loading(view, "perf.data")
        assert view.get_profile() != shown and not says(view, "has changed")
        window.destroy()


def test_baseline_follows_the_options():
    def names(profile):
        return {cost.get_name() for cost in profile.select().list_functions()}

    def settle_loading():
        wait_until(lambda: not view.get_loading())
        return view.get_state().get_baseline()

    Path("inlined.c").write_text("""
        static inline __attribute__ ((always_inline)) void inner (void)
        { for (volatile int i = 0; i < 100000000; i++); }
        int main (void) { inner (); }""")
    run("cc", "-g", "-O1", "inlined.c", "-o", "inlined")
    record("-e", "cpu-clock", "./inlined")
    shutil.copy("perf.data", "earlier.data")
    earlier = [Gio.File.new_for_path("earlier.data")]
    view = WeftGtk.ProfileView()
    finish_loading(view, "perf.data")
    window = show(view)
    view.compare_async(earlier, None, None)
    assert "inner" not in names(settle_loading())
    view.set_option("inline", ["true"])
    assert "inner" in names(settle_loading()) & names(view.get_profile())

    # Each of the two may come while the other is still being read.
    view.set_option("inline", None)
    view.compare_async(earlier, None, None)
    assert "inner" not in names(settle_loading()) | names(view.get_profile())
    view.compare_async(earlier, None, None)
    view.set_option("inline", ["true"])
    assert "inner" in names(settle_loading()) & names(view.get_profile())

    shutil.copy(SPIN, "earlier.data")
    view.set_option("inline", None)
    assert settle_loading() is None and says(view, "The comparison has ended")
    window.destroy()


def test_comparison_says_that_it_takes_all():
    profile = load(SPIN)
    view = WeftGtk.Comparison(profile=profile)
    view.get_state().set_baseline(profile)
    window = show(view)
    for selection, is_narrowed in ((profile.select().with_time_range(0, SECOND_TIME), True),
                                   (profile.select(), False),
                                   (profile.select().with_track(profile.list_tracks()[0]), True)):
        view.set_selection(selection)
        settle(view)
        assert says(view, "The whole recordings are compared") == is_narrowed
    window.destroy()


def test_changes_keep_their_units():
    Path("before").write_text("main;work 1000\n")
    Path("after").write_text("main;work 9000\n")
    view = WeftGtk.Comparison(profile=load("after"), width_request=1200, height_request=400)
    view.get_state().set_baseline(load("before"))
    view.get_state().set_search("work")
    window = show(view)

    def changes():
        return [part for part in descend(view) if isinstance(part, Gtk.Inscription)
                and (part.get_text() or "").startswith("+") and part.get_width() > 0]

    wait_until(changes)
    for cell in changes():
        for text in (cell.get_text(), "−888.8 MB", "−888 bytes"):
            assert cell.create_pango_layout(text).get_pixel_size()[0] <= cell.get_width(), text
    window.destroy()


def test_timeline_of_sums_has_no_lanes():
    for flags in (Weft.ProfileFlags.NONE, Weft.ProfileFlags.TIMELINE):
        view = WeftGtk.Timeline(profile=load(QUEENS, flags))
        window = Gtk.Window(child=view, default_width=600, default_height=120)
        window.present()
        settle(view)
        lanes, = (part.get_adjustment() for part in descend(view) if isinstance(part, Gtk.Scrollbar)
                  and isinstance(part.get_parent(), Gtk.Grid)
                  and part.get_orientation() == Gtk.Orientation.VERTICAL)
        assert (lanes.get_upper() > lanes.get_page_size()) == bool(flags)
        window.destroy()


def test_unknown_page_warns():
    warnings = []
    handler = GLib.log_set_handler("Weft", GLib.LogLevelFlags.LEVEL_WARNING,
                                   lambda _domain, _level, text: warnings.append(text))
    view = WeftGtk.ProfileView(profile=load(SPIN))
    view.set_page("heap")
    view.set_page("nosuch")
    GLib.log_remove_handler("Weft", handler)
    assert len(warnings) == 1 and "nosuch" in warnings[0] and view.get_page() == "flame-graph"


def test_function_leads_to_its_line():
    compile_spin()
    record("-e", "cpu-clock", "./spin", "threads", 30)
    source = TESTS / "programs/spin.c"
    view, lines = WeftGtk.ProfileView(page="summary"), []
    view.connect("line-activated", lambda _view, file, line: not lines.append((file, line)))
    finish_loading(view, "perf.data")
    window = show(view)
    label = next(part for part in descend(view)
                 if isinstance(part, Gtk.Label) and part.get_text() == "in_main")
    label.get_ancestor(Gtk.Button).emit("clicked")
    wait_until(lambda: lines)
    (file, line), = lines
    assert file.get_path() == str(source) and view.get_page() == "summary"
    assert source.read_text().splitlines()[line - 1] == "BURNER (in_main, 1);"
    window.destroy()


def has_flames():
    """Whether much of the screen has the warm colours of a flame graph."""
    pixels = run("import", "-window", "root", "-resize", "10%", "-depth", 8, "rgb:-").stdout
    return sum(red > blue + 60 and red > green > blue
               for red, green, blue in zip(pixels[::3], pixels[1::3], pixels[2::3])) > 100


def test_examples():
    need("gjs", "import")
    assert documented("python") in (EXAMPLES / "show.py").read_text().replace("  # noqa: E402", "")
    for command in ([sys.executable, EXAMPLES / "show.py"], ["gjs", "-m", EXAMPLES / "show.js"],
                    [os.environ["WEFT_SHOW"]]):
        wait_until(lambda: not has_flames())
        with subprocess.Popen([*command, SPIN]) as example:
            try:
                wait_until(lambda: example.poll() is not None or has_flames())
                assert example.poll() is None, command
            finally:
                example.kill()
    for example in EXAMPLES.glob("show.*"):
        assert len([line for line in example.read_text().splitlines()
                    if line and "SPDX" not in line and line != " */"]) <= 15, example


with display():
    os.environ["G_DEBUG"] = "fatal-criticals"
    gi.require_versions({"Weft": "1", "WeftGtk": "1", "Gtk": "4.0"})
    from gi.repository import Gio, GLib, Gtk, Weft, WeftGtk

    GLib.log_set_always_fatal(GLib.LogLevelFlags.LEVEL_CRITICAL)
    main(globals())

# GTK would end the process with status 1 if Python's cleaning up made it use the closed display.
os._exit(0)
