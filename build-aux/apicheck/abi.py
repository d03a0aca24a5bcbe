# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""The types of the public headers, as libabigail sees them.

abidw reads a probe that is compiled from the headers, and not the libraries. No exported function
mentions an interface's struct, and the probe's dump has no private types and does not depend on a
build's options.
"""

import re
import subprocess
from collections.abc import Iterator
from pathlib import Path


def members(text: str) -> Iterator[str]:
    """Pins each member apart, since abidiff overlooks other changes to a struct that may grow."""
    code = re.sub(r"/\*< private >\*/[^}]*", "", text)
    code = re.sub(r"/\*.*?\*/", "", code, flags=re.DOTALL)
    for tag, body, alias in re.findall(r"struct(?: _(Weft\w+))?\s*\{([^}]*)\} ?(\w*);", code):
        struct = tag or alias
        yield f"{struct} *type_{struct};"
        if not struct.endswith("Interface"):  # others embed it
            yield f"char size_{struct}[sizeof ({struct})];"
        for pointer, plain in re.findall(r"\(\*(\w+)\)[^;]*;|(\w+)(?:\[.*\])?;", body):
            name = pointer or plain
            yield f"__typeof__ ((({struct} *) 0)->{name}) member_{struct}_{name};"
            yield f"char place_{struct}_{name}[offsetof ({struct}, {name}) + 1];"


def probe(umbrella: str, text: str, functions: set[str]) -> str:
    """Declares variables for the functions, enumerations and complete structs in the text."""
    enums = re.findall(r"typedef enum[^}]*\} (Weft\w+);", text)
    declared = functions & set(re.findall(r"\w+", text))
    return f"#include <{umbrella}>\n" + "\n".join(sorted([
        *(f"__typeof__ ({name}) *function_{name};" for name in declared),
        *(f"{name} *type_{name};" for name in enums),
        *members(text),
    ]))


def dump(name: str, package: str, headers: list[Path], functions: set[str],
         scratch: Path) -> Path:
    """Describes the headers, which NAME.h includes and which build on the package."""
    # The thousands of generated getters are left to the GIR, which has their signatures.
    text = "".join(path.read_text() for path in headers if not path.match("weft-*-records.h"))
    (scratch / "probe.c").write_text(probe(f"{name}.h", text, functions))
    flags = subprocess.check_output(["pkg-config", "--cflags", package], text=True).split()
    subprocess.check_call(["gcc", "-g", "-shared", "-fPIC", "-Iinclude", *flags, "probe.c",
                           "-o", "probe.so"], cwd=scratch)
    subprocess.check_call(["abidw", "--headers-dir", "include", "--drop-private-types",
                           "--no-architecture", "--no-comp-dir-path", "--no-corpus-path",
                           "--no-elf-needed", "--no-show-locs", "--type-id-style", "hash",
                           "--out-file", f"{name}.abi", "probe.so"], cwd=scratch)
    return scratch / f"{name}.abi"


def is_compatible(baseline: Path, present: Path, suppressions: Path) -> bool:
    done = subprocess.run(["abidiff", "--no-added-syms", "--no-default-suppression",
                           "--suppressions", suppressions, baseline, present],
                          stdout=subprocess.PIPE, text=True)
    if done.returncode != 0:
        print(f"{baseline.name}: {done.stdout}")
    return done.returncode == 0
