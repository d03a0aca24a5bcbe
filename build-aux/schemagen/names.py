# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""How a schema's names are spelled in C."""

from __future__ import annotations

from dataclasses import dataclass

from .model import Field, Kind, Schema

BANNER = "/* Generated from the format's schema. Do not edit. */\n"


@dataclass(frozen=True)
class Name:
    format: str
    name: str

    @property
    def type(self) -> str:
        return "Weft" + "".join(word.capitalize() for word in [self.format, *self.name.split("-")])

    @property
    def symbol(self) -> str:
        return f"weft_{self.format}_{self.name.replace('-', '_')}"

    @property
    def macro(self) -> str:
        return self.symbol.upper()

    @property
    def type_macro(self) -> str:
        return self.macro.replace("WEFT_", "WEFT_TYPE_", 1)


def common_fields(schema: Schema, kind: Kind) -> list[Field]:
    """Rows have none."""
    return schema.common if kind.ids else []


def all_fields(schema: Schema, kind: Kind) -> list[Field]:
    """The fields in the order of their presence bits. A kind's own field replaces a common one."""
    own = {f.name: f for f in kind.fields}
    common = [own.pop(f.name, f) for f in common_fields(schema, kind)]
    return common + list(own.values())


def member(schema: Schema, kind: Kind, field: Field) -> str:
    is_common = any(f.name == field.name for f in common_fields(schema, kind))
    return f"common.{field.name}" if is_common else field.name


def head(kind: Kind) -> str:
    return "common.any" if kind.ids else "any"


def quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'
