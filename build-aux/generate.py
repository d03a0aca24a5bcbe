# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""Generates from a format's schema.

generate.py SCHEMA code FOLDER     the C sources
generate.py SCHEMA docs PAGE       rewrites the reference page's tables
generate.py SCHEMA check PAGE      fails if they are out of date
"""

import runpy
import sys
from pathlib import Path

from schemagen import api, reference, tables
from schemagen.model import Schema


def main(schema_path: str, action: str, target: str) -> None:
    schema: Schema = runpy.run_path(schema_path)["SCHEMA"]
    path = Path(target)
    if action == "code":
        for suffix, parts in [("records.h", api.header), ("records.c", api.source),
                              ("records-private.h", tables.header), ("tables.c", tables.source)]:
            (path / f"weft-{schema.name}-{suffix}").write_text("\n".join(parts(schema)), "utf-8")
        return
    page = path.read_text("utf-8")
    fresh = reference.refresh(schema, page)
    if action == "docs":
        path.write_text(fresh, "utf-8")
    elif fresh != page:
        sys.exit(f"{target} is out of date: run `meson compile update-docs`")


if __name__ == "__main__":
    main(*sys.argv[1:])
