# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""What the sections of a text report are laid out with."""

from __future__ import annotations

import sys
import textwrap
from collections.abc import Iterator
from locale import gettext as _
from typing import Any

from gi.repository import GLib

from ..runner import printable, styled
from .names import shorten, shorten_apart

Summary = dict[str, Any]
Lengths = dict[str, int]
Blocks = Iterator[list[str]]  # blank lines go between them


def duration(nanoseconds: int) -> str:
    for size, unit in (10 ** 9, "s"), (10 ** 6, "ms"), (10 ** 3, "µs"):
        if nanoseconds >= size:
            number = nanoseconds / size
            return f"{number:.{2 if number < 10 else 1 if number < 100 else 0}f} {unit}"
    return f"{nanoseconds} ns"


def size(n_bytes: int) -> str:
    return str(GLib.format_size(n_bytes)).replace("\xa0", " ")


def amount(value: int, event: Summary) -> str:
    if event["unit"] == "nanoseconds":
        return duration(value)
    return size(value) if event["unit"] == "bytes" else f"{value:n}"


def unit_heading(event: Summary) -> str:
    """Heads a column of amounts. A bare count has no unit but its event."""
    return {"nanoseconds": _("time"), "bytes": _("size")}.get(event["unit"]) \
        or cut(printable(event["name"]), 16)


def share(part: int, whole: int) -> str:
    return f"{part / max(whole, 1):.1%}" if part else "-"


def cut(text: str, width: int) -> str:
    return text if len(text) <= width else text[:max(width - 1, 0)] + "…"


def bold(text: str) -> str:
    return styled(text, "1", sys.stdout)


class Page:
    def __init__(self, summary: Summary, width: int) -> None:
        self.summary = summary
        self.origin: int = summary["origin_time"]
        self.width = width
        self.events: list[Summary] = summary["events"]  # those that are shown

    def table(self, headings: list[str], rows: list[list[str]], count: int = 0) -> Iterator[str]:
        """Figures come first, and the last column is a name that takes the rest of the line.

        A row may have one more cell: a place, such as a library, that stays in sight when the name
        is shortened. count is the length of the whole list, of which rows is the start.
        """
        if not rows:
            return
        last = len(headings) - 1
        widths = [max(len(row[column]) for row in [headings, *rows]) for column in range(last)]
        room = self.width - sum(widths) - 2 * last

        def line(row: list[str], name: str) -> str:
            return "  ".join([*map(str.rjust, row, widths), name])

        yield bold(cut(line(headings, headings[-1]), self.width))
        places = [f"  ({shorten(printable(row[-1]), room // 2)})" if row[last + 1:] else ""
                  for row in rows]
        names = shorten_apart([(printable(row[last]), room - len(place))
                               for row, place in zip(rows, places)])
        for row, name, place in zip(rows, names, places):
            yield line(row, name + place)
        if count > len(rows):
            yield line([""] * last, _("and {:n} more").format(count - len(rows)))

    def wrap(self, text: str, indent: str = "") -> list[str]:
        return textwrap.wrap(printable(text), self.width, initial_indent=indent,
                             subsequent_indent=indent + "  ", break_on_hyphens=False)
