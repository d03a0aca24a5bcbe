# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""Collections and the heap."""

from __future__ import annotations

from collections.abc import Iterator
from locale import gettext as _

from gi.repository import GLib

from .page import Blocks, Lengths, Page, duration, size

SHORTEST = {"syncs": 1}


def collections(page: Page, length: int) -> Iterator[str]:
    gc, heap = page.summary.get("gc"), page.summary.get("heap", {})
    if gc:
        yield from page.wrap(
            GLib.dngettext(
                None, "GC: {count:n} pause, {total}",
                "GC: {count:n} pauses, {total} in all; median {median}, 99th percentile {p99}, "
                "longest {longest}", gc["count"]).format(count=gc["count"], **{
                    key: duration(gc[key]) for key in ("total", "median", "p99", "longest")}))
        yield from page.table(
            [_("GC sync"), _("at"),
             _("held up by (all syncs: {})").format(duration(gc["sync_total"]))],
            [[duration(sync["duration"]), duration(sync["time"] - page.origin),
              sync.get("held_up_by", _("no Haskell thread"))]
             for sync in gc["syncs"][:length]])
    parts = [text.format(size(heap[key])) for key, text in [
        ("peak_size", _("peak size {}")), ("peak_live", _("peak live data {}")),
        ("allocated", _("allocated {}"))] if key in heap]
    if parts:
        yield from page.wrap(_("Heap: {}").format(", ".join(parts)))


def lay_out(page: Page, lengths: Lengths) -> Blocks:
    yield list(collections(page, lengths["syncs"]))
