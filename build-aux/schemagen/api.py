# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""The public C API of every record: types, getters, constructors and their documentation."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby

from .model import FIRST_VERSION, Enum, Field, Kind, Schema, Value, latest
from .names import BANNER, Name, all_fields, head, member


@dataclass(frozen=True)
class Parameter:
    type: str
    name: str
    doc: str


@dataclass(frozen=True)
class Function:
    type: str
    name: str
    parameters: list[Parameter]
    returns: str
    body: str
    doc: str = ""
    version: str = FIRST_VERSION

    def signature(self) -> str:
        return f"{self.name} ({', '.join(f'{p.type} {p.name}' for p in self.parameters)})"

    def declaration(self) -> str:
        return f"{availability(self.version)}\n{self.type} {self.signature()};\n"

    def summary(self) -> str:
        """The reference's index shows this line alone, so a getter's tells its result."""
        result = re.sub(r"^\(.*?\): ", "", self.returns)
        return self.doc or f"Gets {result}."

    def definition(self) -> str:
        lines = [f"@{p.name}: {p.doc}" for p in self.parameters]
        lines += ["", self.summary()]
        lines += ["", f"Returns: {self.returns}"] if self.returns else []
        # A script that counted references itself would free a record twice.
        notes = " (skip)" if self.name.endswith(("_ref", "_unref")) else ""
        return f"{comment(self.name, lines, self.version, notes)}{self.type}\n" \
               f"{self.signature()}\n{{\n  {self.body}\n}}\n"


def availability(version: str) -> str:
    return f"WEFT_AVAILABLE_IN_{version.replace('.', '_')}"


def comment(subject: str, lines: list[str], version: str, notes: str = "") -> str:
    body = "".join(f" * {line}".rstrip() + "\n" for line in [*lines, "", f"Since: {version}"])
    return f"/**\n * {subject}:{notes}\n{body} */\n"


def scalar_type(schema: Schema, field: Field) -> str:
    if field.enum:
        return Name(schema.name, field.enum.name).type
    if field.type == "SIGNED":
        return "gint64" if field.size == 8 else "int"
    return {"FLAG": "gboolean", "DOUBLE": "double"}.get(
        field.type, "guint64" if field.size == 8 else "guint")


def getters(schema: Schema, kind: Kind, field: Field, index: int) -> Iterator[Function]:
    name = Name(schema.name, kind.name)
    this = Parameter(f"{name.type} *", "self", "the record")
    value = f"self->{member(schema, kind, field)}"
    record = f"&self->{head(kind)}"
    maybe = "(nullable)" if field.is_optional else ""

    def method(type: str, pattern: str, notes: str, doc: str, result: str,
               *more: Parameter) -> Function:
        return Function(type, f"{name.symbol}_{pattern.format(field.name)}", [this, *more],
                        f"{notes.strip()}: {doc}" if notes.strip() else doc, f"return {result};")

    if field.type == "COMPUTED":
        yield method("GVariant *", "dup_{}", "(transfer full) (nullable)", field.doc,
                     f"_{name.symbol}_build_{field.name} ({record})")
        return
    if field.is_optional:
        yield method("gboolean", "has_{}", "", f"whether the record holds `{field.name}`",
                     f"(self->{head(kind)}.present >> {index}) & 1")
    if field.enum:
        yield method(scalar_type(schema, field), "get_{}", "", field.doc,
                     f"_weft_enum_narrow (&{Name(schema.name, field.enum.name).symbol}_enum, "
                     f"{value})")
        yield method("guint64", "get_{}_code", "",
                     f"`{field.name}` as a number, also where the enumeration lacks it", value)
    elif field.type in ("UNSIGNED", "SIGNED", "HEX", "FLAG", "DOUBLE"):
        pattern = "{}" if field.type == "FLAG" and field.name.startswith("is_") else "get_{}"
        yield method(scalar_type(schema, field), pattern, "", field.doc, value)
    elif field.type == "TEXT":
        yield method("const char *", "get_{}", maybe, f"{field.doc}, as valid UTF-8",
                     f"_weft_slice_get_text (&{value})")
    elif field.type == "DIGEST":
        yield method("const char *", "get_{}", maybe, f"{field.doc}, in hexadecimal",
                     f"_weft_slice_get_digest (&{value})")
    elif field.type == "STRINGS":
        yield method("const char *const *", "get_{}", "(transfer none) (array zero-terminated=1)",
                     f"{field.doc}, as valid UTF-8", f"_weft_slice_get_strings (&{value})")
    elif field.type == "BYTES":
        yield method("GBytes *", "dup_{}", f"(transfer full) {maybe}", field.doc,
                     f"_weft_slice_dup_bytes (&{value})")
    elif field.row:
        row = Name(schema.name, field.row.name)
        yield method("GPtrArray *", "dup_{}", f"(transfer container) (element-type {row.type})",
                     field.doc, f"_weft_any_dup_rows ({record}, &{value}, &{row.symbol}_kind)")
    else:
        yield method("const guint64 *", "get_{}", "(transfer none) (array length=length)",
                     field.doc, f"_weft_slice_get_numbers (&{value}, length)",
                     Parameter("gsize *", "length", "(out): how many there are"))

    twin = f"`{field.name}` as `0x…`, for languages that round large numbers"
    if field.type == "HEX" and field.size == 8:
        yield method("char *", "dup_{}_hex", "(transfer full)", twin, f"_weft_dup_hex ({value})")
    elif field.type == "HEX_LIST":
        yield method("char **", "dup_{}_hex", "(transfer full)", twin,
                     f"_weft_slice_dup_hex (&{value})")
    elif field.type in ("TEXT", "STRINGS"):
        yield method("GBytes *", "dup_{}_bytes", f"(transfer full) {maybe}",
                     f"`{field.name}` as the file has it", f"_weft_slice_dup_bytes (&{value})")


def common_methods(schema: Schema, kind: Kind) -> Iterator[Function]:
    name = Name(schema.name, kind.name)
    this = [Parameter(f"{name.type} *", "self", "the record")]
    record = "(WeftRecord *) self"
    yield Function(f"{name.type} *", f"{name.symbol}_ref", this, "(transfer full): @self",
                   f"return ({name.type} *) weft_record_ref ({record});", "Takes a reference.")
    yield Function("void", f"{name.symbol}_unref",
                   [Parameter(f"{name.type} *", "self", "(transfer full): the record")], "",
                   f"weft_record_unref ({record});", "Releases a reference.")
    if not kind.ids:
        return
    for type, method, returns in [
        ("const char *", "get_kind", f"the kind's name, `{kind.name}`"),
        ("guint64", "get_time", "the time in nanoseconds, as in the file; 0 if it has none"),
        ("char *", "to_string", "(transfer full): the record as `weft dump` prints it"),
        ("char *", "to_json", "(transfer full): the record as one JSON object"),
    ]:
        yield Function(type, f"{name.symbol}_{method}", this, returns,
                       f"return weft_record_{method} ({record});")
    yield Function("gint64", f"{name.symbol}_get_relative_time", this,
                   "nanoseconds since the recording's start; 0 if it has no time",
                   "return _weft_any_get_relative_time (&self->common.any);")
    yield Function("GBytes *", f"{name.symbol}_dup_bytes", this,
                   "(transfer full): the whole record, as the file has it",
                   "return g_bytes_new (self->common.any.raw.data, self->common.any.raw.size);")


def constructor(schema: Schema, kind: Kind, fields: list[Field], suffix: str = "") -> Function:
    name = Name(schema.name, kind.name)
    parameters = [Parameter("guint64", "time", "nanoseconds since the runtime started"),
                  Parameter("int", "cap", "the capability, or -1")]
    steps = [f"{name.type} draft = {{ 0 }};"]
    for field in fields:
        target, doc = f"draft.{field.name}", field.doc
        if field.type == "TEXT":
            parameters.append(Parameter("const char *", field.name, doc))
            steps.append(f"{target} = _weft_slice_of_text ({field.name});")
        elif field.type == "STRINGS":
            parameters.append(Parameter("const char *const *", field.name,
                                        f"(array zero-terminated=1): {doc}"))
            steps += [f"g_autoptr (GBytes) joined = _weft_join_strings ({field.name});",
                      f"{target} = _weft_slice_of_bytes (joined);"]
        elif field.type == "BYTES":
            parameters.append(Parameter("GBytes *", field.name, doc))
            steps.append(f"{target} = _weft_slice_of_bytes ({field.name});")
        elif field.type == "LIST":
            parameters += [Parameter("const guint64 *", field.name,
                                     f"(array length=length): {doc}"),
                           Parameter("gsize", "length", "how many; only the first 255 are kept")]
            steps.append(f"{target} = _weft_slice_of_numbers ({field.name}, length);")
        else:
            parameters.append(Parameter(scalar_type(schema, field), field.name, doc))
            steps.append(f"{target} = {field.name};")
    steps.append(f"return _weft_{schema.name}_record_build (&draft.common.any, "
                 f"{Name(schema.name, 'kind-' + kind.name).macro}, time, cap);")
    return Function(f"{name.type} *", f"{name.symbol}_new{suffix}", parameters,
                    "(transfer full): a record for [class@Weft.EventlogWriter]",
                    "\n  ".join(steps), "Creates a record from its fields.")


def constructors(schema: Schema, kind: Kind) -> Iterator[Function]:
    """Each release that adds fields adds a constructor, named after the first of them."""
    stored = [f for f in kind.fields if f.wire != "NONE"]
    fields = [f for f in stored if kind.has_from_the_start(f)]
    yield replace(constructor(schema, kind, fields), version=kind.version)
    for version, group in groupby(stored[len(fields):], key=lambda f: f.version):
        added = list(group)
        fields += added
        yield replace(constructor(schema, kind, fields, f"_with_{added[0].name}"), version=version)


def functions(schema: Schema, kind: Kind) -> Iterator[Function]:
    if schema.constructible and kind.name != "unknown":
        yield from constructors(schema, kind)
    yield from (replace(method, version=kind.version) for method in common_methods(schema, kind))
    for index, field in enumerate(all_fields(schema, kind)):
        if field.name not in kind.never_has or field in kind.fields:
            yield from (replace(getter, version=latest(field.version, kind.version))
                        for getter in getters(schema, kind, field, index))


def enum_member(schema: Schema, enum: Enum, nick: str) -> str:
    return Name(schema.name, f"{enum.name}-{nick}").macro


def describe_member(value: Value) -> str:
    return value.doc if value.version == FIRST_VERSION else f"{value.doc}; since {value.version}"


def type_declaration(name: Name, version: str) -> str:
    return f"#define {name.type_macro} ({name.symbol}_get_type ())\n" \
           f"{availability(version)}\nGType {name.symbol}_get_type (void);\n"


def header(schema: Schema) -> Iterator[str]:
    yield BANNER + "#pragma once\n\n#include <weft-host.h>\n\nG_BEGIN_DECLS\n"
    for enum in schema.enums():
        name = Name(schema.name, enum.name)
        members = {enum_member(schema, enum, v.nick): v for v in enum.values}
        lines = [f"@{m}: {describe_member(v)}" for m, v in members.items()]
        yield comment(name.type, [*lines, "", enum.doc], schema.version_of(enum)) \
            + "typedef enum\n{\n" + "".join(f"  {m} = {v.number},\n" for m, v in members.items()) \
            + f"}} {name.type};\n"
        yield type_declaration(name, schema.version_of(enum))
    for kind in schema.rows() + schema.kinds:
        name = Name(schema.name, kind.name)
        yield comment(name.type, ["", kind.doc], kind.version) \
            + f"typedef struct _{name.type} {name.type};\n"
        yield type_declaration(name, kind.version)
        yield from (function.declaration() for function in functions(schema, kind))
        yield f"G_DEFINE_AUTOPTR_CLEANUP_FUNC ({name.type}, {name.symbol}_unref)\n"
    yield "G_END_DECLS\n"


def source(schema: Schema) -> Iterator[str]:
    yield BANNER + f'#include "weft-{schema.name}-records-private.h"\n'
    for kind in schema.rows() + schema.kinds:
        yield from (function.definition() for function in functions(schema, kind))
        if kind.ids:
            yield comment(f"{Name(schema.name, 'reader').type}::{kind.name}",
                          ["@self: the reader", "@record: the record", "", kind.doc], kind.version)
