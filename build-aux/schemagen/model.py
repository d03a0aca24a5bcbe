# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""The words that a schema is written in."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

FIRST_VERSION = "1.0"


def version_key(version: str) -> list[int]:
    return [int(part) for part in version.split(".")]


def latest(*versions: str) -> str:
    return max(versions, key=version_key)


@dataclass(frozen=True)
class Value:
    """One member of an enumeration. `text` is how the dump prints it."""

    number: int
    nick: str
    doc: str
    text: str = ""
    version: str = FIRST_VERSION

    def since(self, version: str) -> Value:
        return replace(self, version=version)


@dataclass(frozen=True)
class Enum:
    """Its member 0 also stands for the numbers that it lacks."""

    name: str
    doc: str
    values: list[Value]


@dataclass(frozen=True)
class Field:
    """`type` says what a program gets and `wire` how the file holds it.

    Both name members of the enumerations in lib/reader/weft-schema-private.h.
    """

    name: str
    doc: str
    type: str
    wire: str
    size: int = 0
    element: int = 0
    padding: int = 0
    is_optional: bool = False
    enum: Enum | None = None
    row: Kind | None = None
    version: str = FIRST_VERSION

    def since(self, version: str) -> Field:
        """The release of Weft that added it to its kind. The kind's constructor stays as it was."""
        return replace(self, version=version)

    def optional(self) -> Field:
        """Older or shorter records lack it."""
        return replace(self, is_optional=True)

    def after(self, padding: int) -> Field:
        """So many unused bytes come first."""
        return replace(self, padding=padding)

    def hex(self) -> Field:
        """An address, an id or a mask."""
        return replace(self, type="HEX_LIST" if self.type == "LIST" else "HEX")

    def of(self, enum: Enum) -> Field:
        return replace(self, type="ENUM", enum=enum)

    def derived(self) -> Field:
        """The regular decoder leaves it to hand-written code."""
        return replace(self, wire="NONE")


@dataclass(frozen=True)
class Kind:
    """A kind of record, or a row of a table inside one.

    `text` is the dump's template: {field} prints a field, and {field:x} prints it in bare
    hexadecimal. `hooks` names what is written by hand: "decode", "print" or both. `layout`
    describes an irregular payload for the reference.
    """

    ids: tuple[int, ...]
    name: str
    doc: str
    fields: list[Field] = field(default_factory=list)
    text: str = ""
    hooks: str = ""
    layout: str = ""
    never_has: tuple[str, ...] = ()  # common fields, which then get no getters
    version: str = FIRST_VERSION

    def __post_init__(self) -> None:
        stored = [f for f in self.fields if f.wire not in ("NONE", "MISC")]
        versions = [version_key(latest(f.version, self.version)) for f in stored]
        if versions != sorted(versions):
            raise ValueError(f"a new field of {self.name} comes before a released one")

    def since(self, version: str) -> Kind:
        """The release of Weft that added it."""
        return replace(self, version=version)

    def has_from_the_start(self, field: Field) -> bool:
        return latest(field.version, self.version) == self.version

    def least_size(self) -> int:
        return sum(f.padding + (f.size if f.wire in ("FIXED", "COUNTED", "REST") else
                                f.wire == "TERMINATED")
                   for f in self.fields if not f.is_optional and f.wire != "NONE")

    def fixed_size(self) -> int | None:
        """The payload's size in its newest layout, or None if that varies."""
        stored = [f for f in self.fields if f.wire not in ("NONE", "MISC")]
        if any(f.wire != "FIXED" for f in stored):
            return None
        return sum(f.padding + f.size for f in stored)


@dataclass(frozen=True)
class Section:
    """A feature section of a perf.data header; see weft-perf-features.c for `layout`."""

    id: int
    name: str
    layout: str
    doc: str


@dataclass(frozen=True)
class Schema:
    name: str
    common: list[Field]
    kinds: list[Kind]
    constructible: bool = False
    sections: list[Section] = field(default_factory=list)

    def rows(self) -> list[Kind]:
        return list({f.row.name: f.row for k in self.kinds for f in k.fields if f.row}.values())

    def version_of(self, enum: Enum) -> str:
        """That of the first field to use it."""
        uses = [latest(f.version, k.version) for k in self.kinds + self.rows()
                for f in self.common + k.fields if f.enum == enum]
        return min(uses, key=version_key)

    def enums(self) -> list[Enum]:
        fields = self.common + [f for k in self.kinds + self.rows() for f in k.fields]
        return list({f.enum.name: f.enum for f in fields if f.enum}.values())


def kind(id: int | tuple[int, ...], name: str, doc: str, *fields: Field,
         text: str = "", hooks: str = "", layout: str = "") -> Kind:
    if {f.name for f in fields} & {"type", "kind", "time"}:
        raise ValueError(f"a field of {name} would hide one of the getters that every kind has")
    return Kind(id if isinstance(id, tuple) else (id,), name, doc, list(fields), text, hooks,
                layout)


def row(name: str, doc: str, *fields: Field, hooks: str = "") -> Kind:
    return Kind((), name, doc, list(fields), hooks=hooks)


def u8(name: str, doc: str) -> Field:
    return Field(name, doc, "UNSIGNED", "FIXED", 1)


def u16(name: str, doc: str) -> Field:
    return Field(name, doc, "UNSIGNED", "FIXED", 2)


def u32(name: str, doc: str) -> Field:
    return Field(name, doc, "UNSIGNED", "FIXED", 4)


def u64(name: str, doc: str) -> Field:
    return Field(name, doc, "UNSIGNED", "FIXED", 8)


def s32(name: str, doc: str) -> Field:
    return Field(name, doc, "SIGNED", "FIXED", 4)


def s64(name: str, doc: str) -> Field:
    return Field(name, doc, "SIGNED", "FIXED", 8)


def f64(name: str, doc: str) -> Field:
    return Field(name, doc, "DOUBLE", "FIXED", 8)


def flag(name: str, doc: str, misc: int = 0) -> Field:
    """A bit of a perf record's misc field, or a truth that hand-written code works out."""
    return Field(name, doc, "FLAG", "MISC" if misc else "NONE", misc)


def text(name: str, doc: str, leaving: int = 0) -> Field:
    """Text that runs to the end of the payload, or to so many bytes before it."""
    return Field(name, doc, "TEXT", "REST", leaving)


def string(name: str, doc: str) -> Field:
    """Text that ends in a NUL."""
    return Field(name, doc, "TEXT", "TERMINATED")


def padded(name: str, doc: str, size: int = 0) -> Field:
    """Text padded with NULs to `size`, or to the end of the payload."""
    return Field(name, doc, "TEXT", "FIXED" if size else "PADDED", size)


def strings(name: str, doc: str) -> Field:
    return Field(name, doc, "STRINGS", "REST")


def blob(name: str, doc: str) -> Field:
    return Field(name, doc, "BYTES", "REST")


def digest(name: str, doc: str, size: int) -> Field:
    """Bytes that people read in hexadecimal."""
    return Field(name, doc, "DIGEST", "FIXED", size)


def numbers(name: str, doc: str, element: int, count: int = 0) -> Field:
    """Numbers of `element` bytes, after a count of `count` bytes or else to the end."""
    return Field(name, doc, "LIST", "COUNTED" if count else "REST", count, element)


def table(name: str, doc: str, of: Kind) -> Field:
    """Rows after a u64 count."""
    return Field(name, doc, "ROWS", "COUNTED", 8, of.fixed_size() or 0, row=of)


def computed(name: str, doc: str) -> Field:
    """A GVariant that hand-written code works out on demand."""
    return Field(name, doc, "COMPUTED", "NONE", is_optional=True)
