# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""The private C side of a schema: structures, and the tables that drive the shared code."""

from __future__ import annotations

import re
from collections.abc import Iterator

from .api import enum_member
from .model import Field, Kind, Schema
from .names import BANNER, Name, all_fields, common_fields, member, quoted

STORAGE = {"UNSIGNED": "guint64", "HEX": "guint64", "FLAG": "guint64", "ENUM": "guint64",
           "SIGNED": "gint64", "DOUBLE": "double"}


def members(fields: list[Field]) -> str:
    return "".join(f"  {STORAGE.get(f.type, 'WeftSlice')} {f.name};\n"
                   for f in fields if f.type != "COMPUTED")


def presence(name: Name, fields: list[Field]) -> str:
    if len(fields) > 64:
        raise ValueError(f"{name.name} has more fields than presence bits")
    return "".join(f"#define {name.macro}_HAS_{f.name.upper()} (G_GUINT64_CONSTANT (1) << {i})\n"
                   for i, f in enumerate(fields))


def header(schema: Schema) -> Iterator[str]:
    common = Name(schema.name, "common")
    yield BANNER + f'#pragma once\n\n#include "weft-{schema.name}-records.h"\n' \
        '#include "weft-schema-private.h"\n'
    yield "enum\n{\n" + "".join(f"  {Name(schema.name, 'kind-' + k.name).macro},\n"
                                for k in schema.kinds) + "};\n"
    yield f"typedef struct\n{{\n  WeftAny any;\n{members(schema.common)}}} {common.type};\n"
    yield presence(common, schema.common)
    for kind in schema.rows() + schema.kinds:
        name = Name(schema.name, kind.name)
        fields = all_fields(schema, kind)
        first = f"{common.type} common" if kind.ids else "WeftAny any"
        own = fields[len(common_fields(schema, kind)):]
        yield f"struct _{name.type}\n{{\n  {first};\n{members(own)}}};\n"
        yield presence(name, fields) + f"extern const WeftKind {name.symbol}_kind;\n"
        if "decode" in kind.hooks:
            yield f"void _{name.symbol}_decode (WeftAny *any, WeftCursor *cursor);\n"
        if "print" in kind.hooks:
            yield f"void _{name.symbol}_print (const WeftAny *any, WeftText *text);\n"
        yield from (f"GVariant *_{name.symbol}_build_{f.name} (const WeftAny *any);\n"
                    for f in fields if f.type == "COMPUTED")
    yield from (f"extern const WeftEnum {Name(schema.name, e.name).symbol}_enum;\n"
                for e in schema.enums())
    yield f"/* Room for a record of any kind. */\ntypedef union\n{{\n  WeftAny any;\n" \
        f"  {common.type} common;\n" \
        + "".join(f"  {Name(schema.name, k.name).type} {k.name.replace('-', '_')}_record;\n"
                  for k in schema.kinds) + f"}} {Name(schema.name, 'storage').type};\n"
    yield f"extern const WeftSchema weft_{schema.name}_schema;\n"
    yield f"guint _weft_{schema.name}_kind_for_id (guint id);\n"
    yield f"gboolean _weft_{schema.name}_record_decode (WeftAny *any);\n"
    yield f"void _weft_{schema.name}_record_print (const WeftAny *any, WeftText *text);\n"
    if schema.constructible:
        yield f"gpointer _weft_{schema.name}_record_build (WeftAny *draft, guint kind, " \
              "guint64 time, int cap);\n"
    if schema.sections:
        yield "enum\n{\n" + "".join(
            f"  {Name(schema.name, 'feature-' + s.name).macro} = {s.id},\n"
            for s in schema.sections) + "};\n"
        yield f"extern const WeftSection weft_{schema.name}_sections[256];\n"


def field_entry(schema: Schema, kind: Kind, field: Field) -> str:
    name = Name(schema.name, kind.name)
    index = [f.name for f in all_fields(schema, kind)].index(field.name)
    place = f".offset = offsetof ({name.type}, {member(schema, kind, field)})"
    if field.type == "COMPUTED":
        place = f".build = _{name.symbol}_build_{field.name}"
    if field.enum:
        place += f", .enumeration = &{Name(schema.name, field.enum.name).symbol}_enum"
    if field.row:
        place += f", .row = &{Name(schema.name, field.row.name).symbol}_kind"
    return f'  {{ "{field.name}", WEFT_FIELD_{field.type}, WEFT_WIRE_{field.wire}, ' \
           f".is_optional = {int(field.is_optional)}, .index = {index}, .size = {field.size}, " \
           f".element = {field.element}, .padding = {field.padding}, {place} }},\n"


def template(kind: Kind, fields: list[Field], table: str) -> Iterator[str]:
    names = [f.name for f in fields]
    for literal, name, style in re.findall(r"([^{]*)(?:\{(\w+)(:x)?\}|$)", kind.text):
        field = f"&{table}[{names.index(name)}]" if name else "NULL"
        yield f"  {{ {quoted(literal)}, {len(literal)}, {field}, {int(bool(style))} }},\n"
        if not name:
            return


def kind_tables(schema: Schema, kind: Kind) -> Iterator[str]:
    name = Name(schema.name, kind.name)
    own = {f.name for f in kind.fields}
    inherited = [f for f in common_fields(schema, kind) if f.name not in own]
    fields = inherited + kind.fields
    size = kind.fixed_size()
    yield f"G_DEFINE_BOXED_TYPE ({name.type}, {name.symbol}, {name.symbol}_ref, " \
          f"{name.symbol}_unref)\n"
    yield f"static const WeftField {name.symbol}_fields[] = {{\n" \
        + "".join(field_entry(schema, kind, f) for f in fields) + "};\n"
    settings = [f'WEFT_RECORD_CLASS_INIT ("{kind.name}", {name.symbol}_get_type)',
                f".schema = &weft_{schema.name}_schema", f".id = {kind.ids[0] if kind.ids else 0}",
                f".description = {quoted(kind.doc.split('. ')[0].rstrip('.'))}",
                f".struct_size = sizeof ({name.type})", f".fields = {name.symbol}_fields",
                f".n_fields = {len(fields)}", f".n_inherited = {len(inherited)}",
                f".least_size = {kind.least_size()}", f".size = {-1 if size is None else size}"]
    settings += [f".{hook} = _{name.symbol}_{hook}" for hook in kind.hooks.split()]
    if kind.text:
        yield f"static const WeftPiece {name.symbol}_template[] = {{\n" \
            + "".join(template(kind, fields, f"{name.symbol}_fields")) + "};\n"
        settings.append(f".template = {name.symbol}_template")
    yield f"const WeftKind {name.symbol}_kind = {{\n  " + ",\n  ".join(settings) + "\n};\n"


def source(schema: Schema) -> Iterator[str]:
    prefix = f"weft_{schema.name}"
    yield BANNER + f'#include "weft-{schema.name}-records-private.h"\n'
    for enum in schema.enums():
        name = Name(schema.name, enum.name)
        yield f"static const GEnumValue {name.symbol}_values[] = {{\n" + "".join(
            f'  {{ {v.number}, "{enum_member(schema, enum, v.nick)}", "{v.nick}" }},\n'
            for v in enum.values) + "  { 0 }\n};\n"
        yield f"static const char *const {name.symbol}_texts[] = {{\n" \
            + "".join(f"  {quoted(v.text or v.nick)},\n" for v in enum.values) + "};\n"
        yield f"const WeftEnum {name.symbol}_enum = " \
              f"{{ {name.symbol}_values, {name.symbol}_texts }};\n"
        yield f"GType\n{name.symbol}_get_type (void)\n{{\n  static gsize type;\n\n" \
              "  if (g_once_init_enter (&type))\n    g_once_init_leave (&type, " \
              f'g_enum_register_static ("{name.type}", {name.symbol}_values));\n' \
              "  return type;\n}\n"
    for kind in schema.rows() + schema.kinds:
        yield from kind_tables(schema, kind)
    yield "static const WeftKind *const kinds[] = {\n" \
        + "".join(f"  &{Name(schema.name, k.name).symbol}_kind,\n" for k in schema.kinds) + "};\n"
    yield "G_STATIC_ASSERT (G_N_ELEMENTS (kinds) < WEFT_KIND_FRAMING);\n"
    yield "static guint signals[G_N_ELEMENTS (kinds)];\n"
    yield f'const WeftSchema {prefix}_schema = {{ "{schema.name}", kinds, G_N_ELEMENTS (kinds), ' \
          f"signals,\n  sizeof ({Name(schema.name, 'storage').type}), " \
          f"_{prefix}_record_decode, _{prefix}_record_print }};\n"
    cases = "".join(f"    case {id}: return {Name(schema.name, 'kind-' + k.name).macro};\n"
                    for k in schema.kinds for id in k.ids if id >= 0)
    yield f"guint\n_{prefix}_kind_for_id (guint id)\n{{\n  switch (id)\n    {{\n{cases}" \
          f"    default: return {Name(schema.name, 'kind-unknown').macro};\n    }}\n}}\n"
    if schema.sections:
        yield f"const WeftSection {prefix}_sections[256] = {{\n" + "".join(
            f'  [{s.id}] = {{ "{s.name}", {quoted(s.layout) if s.layout else "NULL"} }},\n'
            for s in schema.sections) + "};\n"
