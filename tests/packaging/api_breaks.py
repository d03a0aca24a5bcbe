# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""Alters a copy of Weft, and sees what check-api says: api_breaks.py SOURCE BUILD"""

import re
import subprocess
import sys
from pathlib import Path

SOURCE, BUILD = map(Path, sys.argv[1:])

NEW_FUNCTION = "int weft_job_get_answer (WeftJob *self)"
# Each has its edits, and the baselines that must object to them.
CASES = {
    "additions": ([
        ("host/weft-job.h", "G_END_DECLS", f"WEFT_AVAILABLE_IN_1_0 {NEW_FUNCTION};\n\\g<0>"),
        ("host/weft-job.c", r"\Z", f"{NEW_FUNCTION} {{ return 42; }}\n"),
        ("host/weft-error.h", "} WeftError;", r"WEFT_ERROR_NEW,\n\g<0>"),
        ("host/weft-sink.h", r"^};", r"void (*added) (WeftSink *self);\n};"),
        ("host/weft-reader.h", r"(  /\*< private >\*/\n  gpointer padding\[\d+)",
         r"void (*added) (WeftReader *self);\n\1 - 1"),
    ], set()),
    "a removed function": ([
        ("symbols/weft-mapping.h", r"WEFT_AVAILABLE_IN_1_0\n.* weft_mapping_get_length .*", ""),
    ], {"libweft-1.symbols", "Weft-1.names", "weft-1.abi"}),
    "a changed parameter": ([
        (f"symbols/weft-processes.{end}", r"(get_thread_name \(WeftProcesses \*self,) int",
         r"\1 gint64") for end in "ch"
    ], {"Weft-1.names", "weft-1.abi"}),
    "reordered vfuncs": ([
        ("host/weft-exporter.h", r"(.*\(\*get_name\).*\n)(.*\(\*get_title\).*\n)", r"\2\1"),
    ], {"Weft-1.names", "weft-1.abi"}),
    "a class that grows": ([
        ("host/weft-reader.h", r"padding\[\d+", r"\g<0> + 1"),
    ], {"weft-1.abi"}),
    "a renamed signal": ([
        ("host/weft-reader.c", r'(g_signal_new \(\s*)"record"', r'\1"any"'),
    ], {"Weft-1.names"}),
}


def check(*options):
    subprocess.run(["ninja", "-C", BUILD], check=True)
    return subprocess.run([SOURCE / "build-aux/check-api", BUILD, *options],
                          stdout=subprocess.PIPE, text=True)


assert check("--update").returncode == 0
for name, (edits, objectors) in CASES.items():
    for file, pattern, replacement in edits:
        path = SOURCE / "lib" / file
        text, count = re.subn(pattern, replacement, path.read_text(), count=1, flags=re.MULTILINE)
        assert count == 1, (file, pattern)
        path.write_text(text)
    done = check()
    print(f"== {name}\n{done.stdout}", flush=True)
    assert done.returncode == bool(objectors), name
    assert set(re.findall(r"^(\S+): (?:removed|Functions)", done.stdout, re.MULTILINE)) == objectors
    subprocess.run(["git", "-C", SOURCE, "checkout", "--quiet", "lib"], check=True)
