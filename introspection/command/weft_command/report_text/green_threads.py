# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""How Haskell threads spent their lives."""

from __future__ import annotations

from collections.abc import Iterator
from locale import gettext as _

from . import waits
from .page import Blocks, Lengths, Page, Summary, duration, share

SHORTEST = {"green": 2, "green-waits": 0}
LIFE_PARTS = ("running", "preempted", "runnable", "stopped_for_gc", "blocked")


def green_threads(page: Page, length: int) -> Iterator[str]:
    def name(thread: Summary) -> str:
        reasons = thread["blocked_on"]
        return (str(thread["name"]).removeprefix("thread ")
                + (f" ×{thread['count']}" if thread["count"] > 1 else "")
                + (f" ({max(reasons, key=reasons.get)})" if reasons else ""))

    yield from page.table(
        [_("life"), _("running"), _("preempted"), _("runnable"), _("GC"), _("blocked"),
         _("Haskell thread (of {:n})").format(page.summary["green_thread_count"])],
        [[duration(t["lifetime"]), *(share(t[part], t["lifetime"]) for part in LIFE_PARTS),
          name(t)] for t in page.summary["green_threads"][:length]])


def lay_out(page: Page, lengths: Lengths) -> Blocks:
    yield list(green_threads(page, lengths["green"]))
    green_waits = page.summary["green_waits"]
    has_stacks = any("function" in wait for wait in green_waits)
    length = max(lengths["green-waits"], waits.LEAST_ROWS if has_stacks else 0)
    yield list(waits.table(page, _("Haskell thread, where and for whom"),
                           green_waits[:length], page.summary["green_wait_count"]))
