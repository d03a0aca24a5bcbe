# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""The types of the public headers, as libabigail sees them.

abidw reads a probe that is compiled from the headers, and not the libraries. No exported function
mentions an interface's struct, and the probe's dump has no private types and does not depend on a
build's options.
"""

import re
import shutil
import subprocess
from pathlib import Path


def probe(text: str, functions: set[str]) -> str:
    """Declares a variable for each function, enumeration and complete struct in the text."""
    structs = re.findall(r"^struct _(Weft\w+)\s*\{", text, re.MULTILINE)
    types = sorted(structs + re.findall(r"^\} (Weft\w+);", text, re.MULTILINE))
    declared = sorted(functions & set(re.findall(r"\w+", text)))
    return "\n".join([
        "#include <weft.h>",
        *(f"__typeof__ ({name}) *function_{name};" for name in declared),
        *(f"{name} *type_{name};" for name in types),
        # Others embed these, so they may use their padding up and must not grow.
        *(f"char size_{name}[sizeof ({name})];" for name in types if name.endswith("Class")),
    ])


def dump(headers: list[Path], functions: set[str], scratch: Path) -> Path:
    (scratch / "include").mkdir()
    for header in headers:
        shutil.copy(header, scratch / "include")
    # The thousands of generated getters are left to the GIR, which has their signatures.
    text = "".join(path.read_text() for path in headers if not path.match("weft-*-records.h"))
    (scratch / "probe.c").write_text(probe(text, functions))
    flags = subprocess.check_output(["pkg-config", "--cflags", "gio-2.0"], text=True).split()
    subprocess.check_call(["gcc", "-g", "-shared", "-fPIC", "-Iinclude", *flags, "probe.c",
                           "-o", "probe.so"], cwd=scratch)
    subprocess.check_call(["abidw", "--headers-dir", "include", "--drop-private-types",
                           "--no-architecture", "--no-comp-dir-path", "--no-corpus-path",
                           "--no-elf-needed", "--no-show-locs", "--type-id-style", "hash",
                           "--out-file", "probe.abi", "probe.so"], cwd=scratch)
    return scratch / "probe.abi"


def is_compatible(baseline: Path, present: Path, suppressions: Path) -> bool:
    done = subprocess.run(["abidiff", "--no-added-syms", "--no-default-suppression",
                           "--suppressions", suppressions, baseline, present],
                          stdout=subprocess.PIPE, text=True)
    if done.returncode != 0:
        print(f"{baseline.name}: {done.stdout}")
    return done.returncode == 0
