# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""Fails if a build lacks or has changed anything that api/ promises. Additions pass."""

import argparse
import json
import shutil
import subprocess
import tempfile
from pathlib import Path

from . import abi, gir

API = Path(__file__).resolve().parents[2] / "api"


def exports(library: Path) -> set[str]:
    listing = subprocess.check_output(["nm", "-D", "--defined-only", "-j", library], text=True)
    # What the libraries export only for each other is no promise.
    return {name for name in listing.split() if not name.startswith(("_", "weft_private_"))}


def keeps_lines(baseline: Path, lines: set[str]) -> bool:
    promised = set(baseline.read_text().splitlines())
    for line in sorted(promised - lines):
        print(f"{baseline.name}: removed or changed: {line}")
    if lines - promised:
        print(f"{baseline.name}: {len(lines - promised)} new, and not promised until --update")
    return promised <= lines


def dump_types(headers: list[Path], functions: set[str], scratch: Path) -> dict[str, Path]:
    """The widgets get a dump of their own, so that the other one has nothing of GTK's."""
    (scratch / "include").mkdir()
    for header in headers:
        shutil.copy(header, scratch / "include")
    widgets = [path for path in headers if path.name.startswith("weft-gtk")]
    others = [path for path in headers if path not in widgets]
    return {f"{name}-1.abi": abi.dump(name, package, own, functions, scratch)
            for name, package, own in [("weft", "gio-2.0", others), ("weft-gtk", "gtk4", widgets)]
            if own}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", nargs="?", type=Path, default=API.parent / "_build",
                        help="a folder in which Weft has been built (default: _build)")
    parser.add_argument("--update", action="store_true", help="promise what the build has")
    arguments = parser.parse_args()
    plan = arguments.build / "meson-info/intro-installed.json"
    if not plan.exists():
        parser.error(f"{arguments.build} is not a build folder")
    installed = [Path(path) for path in json.loads(plan.read_text())]

    lists = {f"{path.name.split('.')[0]}.symbols": exports(path)
             for path in installed if path.match("libweft-*.so.*.*.*")}
    functions = set[str]().union(*lists.values())
    lists |= {f"{path.stem}.names": set(gir.describe(path))
              for path in installed if path.suffix == ".gir"}

    with tempfile.TemporaryDirectory() as scratch:
        dumps = dump_types([path for path in installed if path.suffix == ".h"], functions,
                           Path(scratch))
        if arguments.update:
            for name, lines in lists.items():
                (API / name).write_text("".join(f"{line}\n" for line in sorted(lines)))
            for name, dump in dumps.items():
                shutil.copy(dump, API / name)
            return 0
        kept = [keeps_lines(path, lists.get(path.name, set()))
                for path in sorted([*API.glob("*.symbols"), *API.glob("*.names")])]
        kept += [path.name in dumps
                 and abi.is_compatible(path, dumps[path.name], API / "growth.abignore")
                 for path in sorted(API.glob("*.abi"))]
    print("The API is kept." if all(kept) else "The API is broken.")
    return 0 if all(kept) else 1
