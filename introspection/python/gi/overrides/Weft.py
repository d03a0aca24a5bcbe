# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""Python idiom for Weft."""

from collections.abc import Iterator
from typing import Any

from gi.module import get_introspection_module
from gi.overrides import override

Weft = get_introspection_module("Weft")

__all__ = ["Reader"]


@override
class Reader(Weft.Reader):  # type: ignore[name-defined,misc]
    def __iter__(self) -> Iterator[Any]:
        """Pulls the remaining records. Damage raises GLib.Error after the last good one."""
        records: list[Any] = []
        handler = self.connect("record", lambda _reader, record: records.append(record))
        try:
            while self.emit_next(None):
                yield records.pop()
        finally:
            self.disconnect(handler)
