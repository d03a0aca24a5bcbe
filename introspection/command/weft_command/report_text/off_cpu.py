# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""How long kernel threads did not run."""

from __future__ import annotations

from collections.abc import Iterator
from locale import gettext as _

from .page import Blocks, Lengths, Page, Summary, duration

SHORTEST = {"off-cpu": 0}


def off_cpu(page: Page, length: int) -> Iterator[str]:
    def row(times: Summary, name: str) -> list[str]:
        return [*(duration(times[key]) for key in ("running", "preempted", "blocked")), name]

    times = page.summary.get("off_cpu")
    if times:
        yield from page.table(
            [_("on CPU"), _("preempted"), _("blocked"), _("kernel thread")],
            [row(times, _("all")), *(row(t, f"{t['name']} {t['pid']}/{t['tid']}")
                                     for t in times["threads"][:length])])


def lay_out(page: Page, lengths: Lengths) -> Blocks:
    yield list(off_cpu(page, lengths["off-cpu"]))
