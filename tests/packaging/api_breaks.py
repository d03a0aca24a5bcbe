# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""Alters a copy of Weft, and sees what check-api says: api_breaks.py SOURCE BUILD"""

import re
import subprocess
import sys
from pathlib import Path

SOURCE, BUILD = map(Path, sys.argv[1:])

NEW_FUNCTION = "int weft_job_get_answer (WeftJob *self)"
ADDITIONS = [
    ("host/weft-job.h", "G_END_DECLS", f"WEFT_AVAILABLE_IN_1_0 {NEW_FUNCTION};\n\\g<0>"),
    ("host/weft-job.c", r"\Z", f"{NEW_FUNCTION} {{ return 42; }}\n"),
    ("host/weft-error.h", "} WeftError;", r"WEFT_ERROR_NEW,\n\g<0>"),
    ("host/weft-sink.h", r"^};", r"void (*added) (WeftSink *self);\n};"),
    ("host/weft-reader.h", r"(  /\*< private >\*/\n  gpointer padding\[\d+)",
     r"void (*added) (WeftReader *self);\n\1 - 1"),
]
# A build takes long, so the breaks share one. Each lists what must be said of it.
BREAKS = [
    (("symbols/weft-mapping.h", r"WEFT_AVAILABLE_IN_1_0\n.* weft_mapping_get_length .*", ""),
     ["changed: weft_mapping_get_length", "Mapping.get_length",
      "function_weft_mapping_get_length"]),
    (("symbols/weft-processes.h", r"(get_thread_name \(\w+ \*self,) int", r"\1 gint64"),
     ["function_weft_processes_get_thread_name"]),
    (("symbols/weft-processes.c", r"(get_thread_name \(\w+ \*self,) int", r"\1 gint64"),
     ["Processes.get_thread_name"]),
    (("host/weft-exporter.h", r"(.*\(\*get_name\).*\n)(.*\(\*get_title\).*\n)", r"\2\1"),
     ["ExporterInterface.get_name", "place_WeftExporterInterface_get_name"]),
    (("host/weft-record.h", r"padding\[\d+", r"\g<0> + 1"), ["size_WeftRecordClass"]),
    (("host/weft-frame.h", r"^  WEFT_FRAME_KIND_USER,", r"WEFT_FRAME_KIND_FIRST,\n\g<0>"),
     ["FrameKind.user", "WEFT_FRAME_KIND_USER"]),
    (("host/weft-reader.c", r'(g_signal_new \(\s*)"record"', r'\1"any"'), ["Reader.record signal"]),
]


def check(edits, *options):
    for file, pattern, replacement in edits:
        path = SOURCE / "lib" / file
        text, count = re.subn(pattern, replacement, path.read_text(), count=1, flags=re.MULTILINE)
        assert count == 1, (file, pattern)
        path.write_text(text)
    subprocess.run(["ninja", "--quiet", "-C", BUILD], check=True)
    done = subprocess.run([SOURCE / "build-aux/check-api", BUILD, *options],
                          stdout=subprocess.PIPE, text=True)
    print(done.stdout, flush=True)
    return done


assert check([], "--update").returncode == 0
added = check(ADDITIONS)
assert added.returncode == 0 and " new, " in added.stdout
broken = check(edit for edit, _ in BREAKS)
assert broken.returncode == 1
for _, complaints in BREAKS:
    for complaint in complaints:
        assert complaint in broken.stdout, complaint
