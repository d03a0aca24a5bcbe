# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""Python idiom for Weft."""

from collections.abc import Callable, Iterator
from typing import Any

from gi.module import get_introspection_module
from gi.overrides import override

Weft = get_introspection_module("Weft")

__all__ = ["Reader"]


def _owning(signal: str, handler: Callable[..., Any]) -> Callable[..., Any]:
    """PyGObject 3.58 only lends a boxed value inside a GValue, but a record may be kept."""
    if signal != "record":
        return handler
    return lambda reader, record, *more: handler(reader, record.copy(), *more)


@override
class Reader(Weft.Reader):  # type: ignore[name-defined,misc]
    def connect(self, signal: str, handler: Callable[..., Any], *more: Any) -> Any:
        return super().connect(signal, _owning(signal, handler), *more)

    def connect_after(self, signal: str, handler: Callable[..., Any], *more: Any) -> Any:
        return super().connect_after(signal, _owning(signal, handler), *more)

    def __enter__(self) -> "Reader":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __iter__(self) -> Iterator[Any]:
        """Pulls the remaining records. Damage raises GLib.Error after the last good one."""
        records: list[Any] = []
        handler = self.connect("record", lambda _reader, record: records.append(record))
        try:
            while self.emit_next(None):
                yield records.pop()
        finally:
            self.disconnect(handler)
