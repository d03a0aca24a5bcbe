# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""A folder of the library can include only the folders that it builds on."""

import json
import re
import shlex
from pathlib import Path

from harness import TESTS, WEFT, main, run

LIB = TESTS.parent / "lib"
BUILD = Path(WEFT).parent.parent
BELOW_ALL = {"host", "model", "base"}
FORMATS = BELOW_ALL | {"reader", "perf", "eventlog"}
MAY_SEE = {
    "host": set(), "model": {"host"}, "base": BELOW_ALL, "gtk": {"host", "model"},
    "reader": BELOW_ALL, "import": BELOW_ALL, "export": BELOW_ALL, "analysis": BELOW_ALL,
    "perf": BELOW_ALL | {"reader"}, "eventlog": BELOW_ALL | {"reader"},
    "symbols": FORMATS, "recorder": FORMATS | {"symbols"}, "archive": FORMATS | {"symbols"},
    "join": FORMATS | {"symbols", "archive"}, "rewrite": FORMATS | {"symbols", "archive", "join"},
    "interpret": FORMATS | {"symbols", "archive", "recorder", "join", "import"},
}


def layer_of(path):
    parts = path.resolve().relative_to(LIB).parts if path.resolve().is_relative_to(LIB) else ()
    return parts[0] if len(parts) > 1 or path.is_dir() and parts else None


def compilations():
    for entry in json.loads((BUILD / "compile_commands.json").read_text()):
        if layer := layer_of(BUILD / entry["file"]):
            yield layer, shlex.split(entry["command"])


def test_include_paths():
    layers = set()
    for layer, words in compilations():
        layers.add(layer)
        seen = {layer_of(BUILD / word[2:]) for word in words if word.startswith("-I")}
        assert seen - {None, layer} <= MAY_SEE[layer], (layer, seen)
    assert layers >= set(MAY_SEE) - {"gtk"}


def test_no_way_around():
    for path in LIB.rglob("*.[ch]"):
        assert not re.search(r'#include ["<](\.\.|lib)/', path.read_text()), path


def test_wrong_include_does_not_compile():
    words = next(words for layer, words in compilations() if layer == "export")
    flags = [word for word in words if word.startswith(("-I", "-D"))]
    for header, status in ("weft-selection.h", 0), ("weft-perf-reader.h", 1):
        run("cc", *flags, "-E", "-x", "c", "-", input=f'#include "{header}"'.encode(), cwd=BUILD,
            status=status)


main(globals())
