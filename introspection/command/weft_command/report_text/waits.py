# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""Who waited for whom: the table that kernel threads and Haskell threads share."""

from __future__ import annotations

from collections.abc import Iterator
from locale import gettext as _

from .names import shorten
from .page import Page, Summary, duration

# A function's share of the waits is shown if it is less than this.
NEARLY_ALL = 0.95
# Whoever has recorded where threads wait has come for this table, so it has at least so many rows.
LEAST_ROWS = 4


def place(where: Summary, prefix: str, width: int, shows_call: bool) -> str:
    """The program's function in a stack, and perhaps the system's that it has called."""
    function = shorten(where[prefix + "function"], width)
    return f"{function} → {where[prefix + 'call']}" if shows_call and prefix + "call" in where \
        else function


def describe(wait: Summary, width: int, shows_call: bool) -> str:
    def name(key: str) -> str:
        label = str(wait[key]).removeprefix("thread ")
        return label if "reason" in wait and not label.isdigit() else str(wait[key])

    def within(key: str, prefix: str) -> str:
        if prefix + "function" not in wait:
            return name(key)
        return _("{thread} in {function}").format(
            thread=name(key), function=place(wait, prefix, width, shows_call and not prefix))

    text = within("thread", "")
    if wait.get("function_total", wait["total"]) < NEARLY_ALL * wait["total"]:
        text += f" ({wait['function_total'] / wait['total']:.0%})"
    if "first_waker" in wait:
        return _("{thread}, for {holder} (via {waker})").format(
            thread=text, holder=name("first_waker"), waker=name("waker"))
    if "waker" in wait:
        return _("{thread}, for {waker}").format(thread=text, waker=within("waker", "waker_"))
    return text


def table(page: Page, heading: str, waits: list[Summary], count: int) -> Iterator[str]:
    has_reasons = any("reason" in wait for wait in waits)
    room = page.width - 20

    def row(wait: Summary) -> list[str]:
        text = describe(wait, page.width // 3, True)
        return [duration(wait["total"]), f"{wait['count']:n}",
                *([wait.get("reason", "")] if has_reasons else []),
                text if has_reasons or len(text) <= room
                else describe(wait, page.width // 3, False)]

    return page.table([_("blocked"), _("waits"), *([_("on")] if has_reasons else []), heading],
                      list(map(row, waits)), count)
