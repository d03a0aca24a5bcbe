# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""The tables of a format's reference page."""

from __future__ import annotations

import re
from collections.abc import Iterator

from .model import FIRST_VERSION, Field, Kind, Schema

MARKED = re.compile(r"(<!-- schema: (\w+) -->\n).*?(<!-- end -->\n)", re.DOTALL)


def stored_as(field: Field) -> str:
    bits = f"u{field.size * 8}"
    if field.wire == "NONE":
        return ""
    if field.wire == "MISC":
        return f"misc & {field.size:#x}"
    if field.row:
        stored = f"{bits} count, then `{field.row.name}` rows"
    elif field.type in ("LIST", "HEX_LIST"):
        stored = f"{bits} count, then u{field.element * 8} each" if field.size \
            else f"u{field.element * 8} each, to the end"
    elif field.wire == "FIXED":
        stored = {"TEXT": f"char[{field.size}]", "DIGEST": f"u8[{field.size}]", "DOUBLE": "double",
                  "SIGNED": f"s{field.size * 8}"}.get(field.type, bits)
    elif field.wire == "REST":
        stored = {"TEXT": "text", "STRINGS": "NUL-terminated strings"}.get(field.type, "bytes") \
            + (f", up to the last {field.size} bytes" if field.size else ", to the end")
    else:
        stored = "text, NUL-padded to the end" if field.wire == "PADDED" else "NUL-terminated text"
    return (f"{field.padding} bytes skipped, then " if field.padding else "") + stored


def novelty(version: str) -> str:
    return "" if version == FIRST_VERSION else f" (since Weft {version})"


def field_table(fields: list[Field]) -> Iterator[str]:
    if fields:
        yield from ["", "| Field | Stored as | Meaning |", "|---|---|---|"]
    for field in fields:
        notes = f" (`{field.enum.name}`)" if field.enum else ""
        notes += "; may be absent" if field.is_optional else ""
        notes += novelty(field.version)
        yield f"| `{field.name}` | {stored_as(field)} | {field.doc}{notes} |"


def kind_section(kind: Kind) -> Iterator[str]:
    ids = ", ".join(str(id) for id in kind.ids if id >= 0)
    yield from [f"### `{kind.name}`" + (f" ({ids})" if ids else ""), ""]
    yield f"{kind.doc} {kind.layout}".strip() + novelty(kind.version)
    yield from field_table(kind.fields)
    yield ""


def table(schema: Schema, name: str) -> Iterator[str]:
    if name == "common":
        yield from ["| Field | Meaning |", "|---|---|"]
        yield from (f"| `{f.name}` | {f.doc} |" for f in schema.common)
    elif name == "sections":
        yield from ["| Bit | Name | Layout | Meaning |", "|---|---|---|---|"]
        yield from (f"| {s.id} | `{s.name}` | {f'`{s.layout}`' if s.layout else ''} | {s.doc} |"
                    for s in schema.sections)
    elif name == "enums":
        for enum in schema.enums():
            yield from [f"### `{enum.name}`", "", enum.doc, "", "| Value | Name | Meaning |",
                        "|---|---|---|"]
            yield from (f"| {v.number} | `{v.nick}` | {v.doc}{novelty(v.version)} |"
                        for v in enum.values)
            yield ""
    else:
        for kind in {"kinds": schema.kinds, "rows": schema.rows()}[name]:
            yield from kind_section(kind)


def refresh(schema: Schema, page: str) -> str:
    """Rewrites what stands between `<!-- schema: NAME -->` and `<!-- end -->`."""
    return MARKED.sub(lambda m: m[1] + "".join(f"{line}\n" for line in table(schema, m[2])) + m[3],
                      page)
