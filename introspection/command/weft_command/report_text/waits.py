# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""Who waited for whom: the table that kernel threads and Haskell threads share."""

from __future__ import annotations

from collections.abc import Iterator
from locale import gettext as _

from .names import shorten
from .page import Page, Summary, duration


def name_thread(name: str) -> str:
    label = name.removeprefix("thread ")
    return name if label.isdigit() else label


def describe(wait: Summary, width: int) -> str:
    def within(text: str, key: str) -> str:
        return _("{thread} in {function}").format(
            thread=text, function=shorten(wait[key], width)) if key in wait else text

    text = name_thread(wait["thread"]) if "reason" in wait else wait["thread"]
    text = within(text + (f" ({wait['reason']})" if "reason" in wait else ""), "function")
    if "waker" not in wait:
        return text
    waker = name_thread(wait["waker"]) if "reason" in wait else wait["waker"]
    if "first_waker" in wait:
        waker = _("{holder}, queued behind {thread}").format(
            holder=wait["first_waker"], thread=waker)
    else:
        waker = within(waker, "waker_function")
    return _("{thread}, for {waker}").format(thread=text, waker=waker)


def table(page: Page, heading: str, waits: list[Summary], count: int) -> Iterator[str]:
    return page.table(
        [_("blocked"), _("waits"), heading],
        [[duration(wait["total"]), f"{wait['count']:n}", describe(wait, page.width // 3)]
         for wait in waits], count)
