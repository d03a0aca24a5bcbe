# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""A function's source and instructions as text. Long stretches without a cost are left out."""

from __future__ import annotations

import itertools
import os
from collections.abc import Callable, Iterable, Iterator
from locale import gettext as _

from .report_text.events import name_cells
from .report_text.names import shorten
from .report_text.page import Summary, amount, bold, cut, share
from .runner import printable

LINE_CONTEXT, INSTRUCTION_CONTEXT = 3, 6
HOT_SHARE = 0.05
NO_COST = {"self": 0, "total": 0}


def keep_near(hot: Iterable[int], context: int, first: int, last: int) -> list[int | None]:
    """The numbers near those that are hot, with None for each gap that is worth a mark."""
    kept: list[int | None] = []
    end = None
    for number in sorted(hot):
        start = max(number - context, first)
        if end is not None and start > end + 1:
            kept.append(None)
        else:
            start = start if end is None else end
        end = max(min(number + context, last) + 1, start)
        kept += range(start, end)
    return kept


class Listing:
    def __init__(self, result: Summary, get_text: Callable[[str], str | None], plain_name: str,
                 width: int) -> None:
        self._result = result
        self._plain_name = plain_name
        self._width = width
        self._whole = result["function"]["total"]
        self._files: dict[str, dict[int, Summary]] = {}
        for row in result["lines"]:
            self._files.setdefault(row["file"], {})[row["line"]] = row
        self._texts = {path: text.removesuffix("\n").split("\n") for path in self._files
                       if (text := get_text(path)) is not None}

    def has_source(self) -> bool:
        return bool(self._texts)

    def _source(self, path: str, line: int) -> str:
        text = self._texts.get(path, [])
        return printable(text[line - 1].expandtabs().rstrip()) if line <= len(text) else ""

    def _row(self, cost: Summary, place: object, text: str) -> str:
        figures = [share(cost[key], self._whole) if cost[key] else "" for key in ("self", "total")]
        line = cut(f"{figures[0]:>6}  {figures[1]:>6}  {place:>7}  {text}".rstrip(), self._width)
        return bold(line) if cost["total"] >= HOT_SHARE * self._whole > 0 else line

    def _heading(self, place: str, text: str) -> str:
        start = f"{_('self'):>6}  {_('total'):>6}  {place:>7}  "
        return bold(start + shorten(printable(text), self._width - len(start)))

    def _file(self, path: str) -> Iterator[str]:
        rows = self._files[path]
        hot = [line for line, row in rows.items() if row["total"]]
        if not hot:
            return
        yield ""
        yield self._heading(_("line"), path)
        is_found = path in self._texts
        for line in keep_near(hot, LINE_CONTEXT if is_found else 0, 1,
                              max(len(self._texts.get(path, [])), *hot)):
            if line is not None:
                row = rows.get(line, NO_COST)
                yield self._row(row, line, self._source(path, line) if is_found
                                else printable(str(row.get("name", ""))))
            elif is_found:
                yield self._row(NO_COST, "…", "")

    def _lines(self) -> Iterator[str]:
        """The function's own file comes first, and then those of inlined code by their cost."""
        def rank(path: str) -> tuple[bool, int]:
            rows = self._files[path].values()
            return (all(row["name"] != self._plain_name for row in rows),
                    -sum(row["self"] for row in rows))

        for path in sorted(self._files, key=rank):
            yield from self._file(path)

    def _origin(self, row: Summary) -> str:
        place = f"{os.path.basename(row['file'])}:{row['line']}"
        if row["name"] != self._plain_name:
            place += " " + _("(inlined {})").format(shorten(row["name"], self._width // 3))
        return f"{printable(place)}  {self._source(row['file'], row['line']).strip()}"

    def _instructions(self) -> Iterator[str]:
        rows = self._result["instructions"]
        yield ""
        yield self._heading(_("address"), _("instruction"))
        shown = keep_near((index for index, row in enumerate(rows) if row["total"]),
                          INSTRUCTION_CONTEXT, 0, len(rows) - 1)
        for before, index in itertools.pairwise([None, *shown]):
            if index is None:
                yield self._row(NO_COST, "…", "")
                continue
            row = rows[index]
            if "line" in row and (before is None or any(row[key] != rows[before].get(key)
                                                        for key in ("file", "line"))):
                yield self._row(NO_COST, "", self._origin(row))
            yield self._row(row, row["address"][2:], "    " + printable(row["text"]))

    def lay_out(self, wants_instructions: bool) -> Iterator[str]:
        function, event = self._result["function"], self._result["event"]
        name, *library = map(printable, name_cells(function))
        place = "".join(f"  ({text})" for text in library)
        yield bold(shorten(name, self._width - len(place)) + place)
        yield _("{event}: {self} in itself ({self_share} of all), {total} with its callees "
                "({total_share})").format(
            event=printable(event["name"]), self=amount(function["self"], event),
            total=amount(function["total"], event),
            self_share=share(function["self"], event["total"]),
            total_share=share(function["total"], event["total"]))
        yield _("The shares below are of that total.")
        yield from self._instructions() if wants_instructions and self._result["instructions"] \
            else self._lines()
