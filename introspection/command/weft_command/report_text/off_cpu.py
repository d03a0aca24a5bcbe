# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""How long kernel threads did not run, and for whom they waited."""

from __future__ import annotations

from collections.abc import Iterator
from locale import gettext as _

from . import waits
from .page import Blocks, Lengths, Page, Summary, duration

SHORTEST = {"off-cpu": 0, "waits": 0}


def states(page: Page, times: Summary, length: int) -> Iterator[str]:
    headings = {"running": _("on CPU"), "preempted": _("preempted"), "runnable": _("runnable"),
                "blocked": _("blocked"), "unknown": _("unknown")}
    keys = [key for key in headings if times[key] or key not in ("runnable", "unknown")]

    def row(thread: Summary, name: str) -> list[str]:
        return [*(duration(thread[key]) if thread[key] else "-" for key in keys), name]

    return page.table(
        [*(headings[key] for key in keys), _("kernel thread")],
        [row(times, _("all")), *(row(t, f"{t['name']} {t['pid']}/{t['tid']}")
                                 for t in times["threads"][:length])],
        times["thread_count"] + 1 if length else 0)


def lay_out(page: Page, lengths: Lengths) -> Blocks:
    times = page.summary.get("off_cpu")
    if not times:
        return
    yield list(states(page, times, lengths["off-cpu"]))
    if any("waker" in wait or "function" in wait for wait in times["waits"]):
        length = max(lengths["waits"], 0 if page.summary["green_threads"] else waits.LEAST_ROWS)
        yield list(waits.table(page, _("kernel thread, where and for whom"),
                               times["waits"][:length], times["wait_count"]))
