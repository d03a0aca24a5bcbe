# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""From a recording to a profile in some format."""

from measuring import WEFT, Race

FOLD = f"{WEFT} convert stacks.data --to folded -o -"
UNWIND = f"{WEFT} convert dwarf.data --to folded -o -"
BATCH = f"{WEFT} convert {'stacks.data ' * 4} --to folded -d batch"
SAMPLY = "samply import -s -o samply.json.gz"

RACES = [
    Race("fold", FOLD,
         "perf report -i stacks.data --stdio --no-children -g folded,0,caller,count -s comm", 14),
    Race("unwind", UNWIND, f"{SAMPLY} dwarf.data", 2.5),
    *[Race(f"{to}-perf", f"{WEFT} convert stacks.data --to {to} -o out", f"{SAMPLY} stacks.data",
           aim) for to, aim in (("syscap", 9), ("pprof", 6))],
    *[Race(f"{to}-eventlog", f"{WEFT} convert chatter.eventlog --to {to} -o out",
           "ghc-events show chatter.eventlog", 10) for to in ("syscap", "trace")],
    *[Race(f"merge-{name}", f"{WEFT} merge {name}.data {name}.eventlog -o out",
           f"sh -c '{WEFT} convert {name}.data -o out && {WEFT} convert {name}.eventlog -o out'",
           0.67) for name in ("phases", "noclock", "busy")],
    *[Race(f"{name}-workers", command, f"{command} -j 1", "the cores")
      for name, command in (("fold", FOLD), ("unwind", UNWIND), ("batch", BATCH))],
]
