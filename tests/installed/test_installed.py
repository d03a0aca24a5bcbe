# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""An installed Weft, as other programs and the desktop meet it. WEFT names its command."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

from harness import (N_SPIN_SAMPLES, QUEENS, SPIN, TESTS, WEFT, Skip, display, main, need, run,
                     weft)

PREFIX = Path(WEFT).parent.parent
SHARE = PREFIX / "share"
LIBDIR = next(PREFIX.glob("lib*/**/libweft-1.so")).parent
PLUGINS = LIBDIR / "weft-1/plugins"
EXAMPLES = TESTS.parent / "plugin/examples"
os.environ["PKG_CONFIG_PATH"] = str(LIBDIR / "pkgconfig")


def build_examples(*targets):
    shutil.copytree(EXAMPLES, "source")
    run("meson", "setup", "-Dwerror=true", "build", "source")
    run("ninja", "-C", "build", *targets)


def test_examples_are_short():
    for path in EXAMPLES.iterdir():
        assert len(path.read_text().splitlines()) < 100, path


def test_c_hosts():
    build_examples("gio-host", "peas-host")
    for host in "build/gio-host", "build/peas-host":
        assert b"libweft-1" not in run("ldd", host).stdout
        assert run(host, PLUGINS, SPIN).stdout.endswith(b"%d samples\n" % N_SPIN_SAMPLES)
        assert run(host, PLUGINS, "source/meson.build", status=1).stderr


def test_gjs_host():
    need("gjs")
    said = run("gjs", "-m", EXAMPLES / "host.js", SPIN, env=os.environ | {
        "GI_TYPELIB_PATH": str(LIBDIR / "girepository-1.0"), "LD_LIBRARY_PATH": str(LIBDIR)}).stdout
    assert said.endswith(b"\n%d samples\n" % N_SPIN_SAMPLES) and b"undefined" not in said


def test_sysprof_host():
    if run("pkg-config", "sysprof-ui-5", status=None).returncode:
        raise Skip("sysprof-ui-5 is not installed")
    build_examples("sysprof-host")
    with display(), subprocess.Popen(["timeout", "60", "build/sysprof-host", SPIN],
                                     stdout=subprocess.PIPE) as host:
        said = host.stdout.readline()
        host.terminate()
    assert said == b"shown\n"


def test_importer_from_outside():
    build_examples("libfolded-importer.so")
    Path("stacks").write_text("main;work 7\nmain;rest;sleep 2\nmain;work 1\n")
    # Weft's own importer is asked last. Unlike the example, it has no process called "stacks".
    assert b"stacks;" not in weft("convert", "stacks", "--to", "folded", "-o", "-").stdout
    os.makedirs(".local/share/weft-1/plugins")
    shutil.copy("build/libfolded-importer.so", ".local/share/weft-1/plugins")
    lines = weft("convert", "stacks", "--to", "folded", "-o", "-").stdout.splitlines()
    assert sorted(lines) == [b"stacks;main;rest;sleep 2", b"stacks;main;work 8"]
    for format in "syscap", "flamegraph", "pprof", "trace":
        weft("convert", "stacks", "--to", format)
    assert b"work" in weft("report", "stacks").stdout
    # The example can neither filter nor join, and gives each line a millisecond.
    assert weft("convert", "stacks", "--to", "folded", "-o", "-", "--time", "1ms..2ms").stdout \
        == b"stacks;main;rest;sleep 2\n"
    both = weft("report", "stacks", SPIN, "--top", 3).stdout
    assert b"work" in both and b"cpu-clock" in both


def test_broken_plugins():
    flags = run("pkg-config", "--cflags", "--libs", "weft-host-1").stdout.decode().split()
    faults = {"LATER": "built for", "OTHER": "built for", "UNSTAMPED": "WEFT_PLUGIN_STAMP",
              "ENTRYLESS": "g_io_module_load", "UNLINKED": "missing_function", "HOLLOW": "lacks",
              "JUNK": "broken.so"}
    for fault, reason in faults.items():
        run("gcc", "-shared", "-fPIC", f"-D{fault}", TESTS / "host/broken-plugin.c", *flags,
            "-o", "broken.so")
        if fault == "JUNK":
            Path("broken.so").write_text("no code")
        done = weft("convert", QUEENS, "--to", "folded", "-o", "-", env={"WEFT_PLUGIN_PATH": "."})
        warnings = done.stderr.decode().strip().splitlines()
        assert len(warnings) == 1 and reason in warnings[0], warnings
        assert b"Main.isSafe" in done.stdout


def test_desktop_files():
    need("desktop-file-validate", "appstreamcli")
    entries = list(SHARE.glob("applications/*.desktop"))
    assert len(entries) == 2 and run("desktop-file-validate", *entries).stdout == b""
    done = run("appstreamcli", "validate", "--no-net", "--no-color",
               SHARE / "metainfo/org.weft.Viewer.metainfo.xml", status=None)
    faults = re.findall(r"^[EW]: \S+ (\S+)", done.stdout.decode(), re.MULTILINE)
    # AppStream 1.0 asks for a home page, and Weft has none to name.
    assert done.returncode == 0 or faults == ["url-homepage-missing"], done.stdout


def test_file_managers():
    need("gio", "update-mime-database", "update-desktop-database")
    os.environ["XDG_DATA_DIRS"] = str(SHARE)
    path = {"PATH": f"{PREFIX}/bin:{os.environ['PATH']}"}
    try:
        for source, kind in (SPIN, "application/x-perf-data"), \
                (QUEENS, "application/x-ghc-eventlog"):
            shutil.copy(source, "unnamed")
            assert kind in run("gio", "info", "unnamed").stdout.decode()
            offered = run("gio", "mime", kind, env=os.environ | path).stdout
            assert b"org.weft.Viewer.desktop" in offered
            assert (b"OpenInSysprof" in offered) == (shutil.which("sysprof") is not None)
    finally:
        del os.environ["XDG_DATA_DIRS"]


def test_german():
    need("localedef")
    run("localedef", "-i", "de_DE", "-f", "UTF-8", "./de_DE.UTF-8")
    german = {"LOCPATH": os.getcwd(), "LC_ALL": "de_DE.UTF-8", "LANGUAGE": ""}
    Path("empty").touch()
    assert "die Datei ist leer" in weft("info", "empty", env=german, status=1).stderr.decode()
    assert "Beispiele" in weft("--help", env=german).stdout.decode()
    assert "Zeitleiste" in run(PREFIX / "bin/weft-viewer", "--help",
                               env=os.environ | german).stdout.decode()
    # What programs read is the same in every language.
    for format in "folded", "eventlog":
        convert = "convert", QUEENS, "--to", format, "-o", "-"
        assert weft(*convert, env=german).stdout == weft(*convert).stdout
    for format in "trace", "flamegraph", "heap":
        written = weft("convert", QUEENS, "--to", format, "-o", "-", env=german).stdout.decode()
        if format == "trace":
            assert json.loads(written)["traceEvents"]
        else:
            assert not re.search(r' (x|y|width|height)="[^"]*,', written)


main(globals())
