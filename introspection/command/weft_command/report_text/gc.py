# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""The garbage collector."""

from __future__ import annotations

from collections.abc import Iterator
from locale import gettext as _

from gi.repository import GLib

from . import waits
from .page import Blocks, Lengths, Page, Summary, duration, share, size

SHORTEST = {"generations": 0, "pauses": 0, "syncs": 0}
# Syncs are listed even on a low screen once the longest lasts so many nanoseconds.
NOTABLE_SYNC = 10 ** 7


def introduce(page: Page, gc: Summary) -> Iterator[str]:
    yield from page.wrap(
        GLib.dngettext(
            None, "GC: {count:n} pause, {total}",
            "GC: {count:n} pauses, {total} in all; median {median}, 99th percentile {p99}, "
            "longest {longest}", gc["count"]).format(count=gc["count"], **{
                key: duration(gc[key]) for key in ("total", "median", "p99", "longest")}))
    shown = gc | {"sync_total": duration(gc["sync_total"]), "copied": size(gc.get("copied", 0))}
    parts = [text.format(shown[key]) for key, text in [
        ("productivity", _("productivity {:.1%}")), ("sync_total", _("syncs {}")),
        ("copied", _("copied {}")), ("work_balance", _("parallel work balance {:.1%}"))]
        if gc.get(key)]
    if "idle" in gc:
        parts.append(_("{:n} idle ({}, not in the percentiles)").format(
            gc["idle"]["count"], duration(gc["idle"]["total"])))
    yield from page.wrap(", ".join(parts), "  ")


def generations(page: Page, gc: Summary) -> Iterator[str]:
    named = [(g, _("generation {}").format(g["generation"])) for g in gc["generations"]]
    if "nonmoving" in gc:
        named.append((gc["nonmoving"], _("nonmoving sync, less its wait for copying")))
    return page.table(
        [_("count"), _("total"), _("share"), _("longest"),
         _("collections without their syncs, as in +RTS -s")],
        [[f"{g['count']:n}", duration(g["total"]), share(g["total"], gc.get("elapsed", 0)),
          duration(g["longest"]), name] for g, name in named if g["count"]])


def pauses(page: Page, gc: Summary, length: int) -> Iterator[str]:
    def name(pause: Summary) -> str:
        if "generation" in pause:
            return _("generation {}").format(pause["generation"])
        return _("nonmoving sync") if "nonmoving" in pause else _("not known")

    return page.table(
        [_("pause"), _("at"), _("its sync"), _("collection")],
        [[duration(pause["duration"]), duration(pause["time"] - page.origin),
          duration(pause["sync"]), name(pause)] for pause in gc["pauses"][:length]])


def name_culprit(page: Page, sync: Summary) -> str:
    if "held_up_by" not in sync:
        return _("a capability that the kernel had preempted") if "state" in sync \
            else _("no Haskell thread")
    text = {"asleep": _("{}, asleep"), "preempted": _("{}, preempted")}.get(
        sync.get("state", ""), "{}").format(sync["held_up_by"])
    return _("{thread} in {function}").format(
        thread=text, function=waits.place(sync, "", page.width // 2, True)) \
        if "function" in sync else text


def syncs(page: Page, gc: Summary, length: int) -> Iterator[str]:
    notable = [sync for sync in gc["syncs"][:1] if sync["duration"] >= NOTABLE_SYNC]
    yield from page.table(
        [_("GC sync"), _("at"), _("held up by")],
        [[duration(sync["duration"]), duration(sync["time"] - page.origin),
          name_culprit(page, sync)] for sync in gc["syncs"][:length] or notable])
    given = [finding["advice"] for finding in page.summary["findings"]]
    if length and notable and notable[0].get("advice") not in [None, *given]:
        yield from page.wrap(notable[0]["advice"], "  ")


def lay_out(page: Page, lengths: Lengths) -> Blocks:
    gc = page.summary.get("gc")
    if gc:
        yield [*introduce(page, gc), *(generations(page, gc) if lengths["generations"] else [])]
        yield list(pauses(page, gc, lengths["pauses"]))
        yield list(syncs(page, gc, lengths["syncs"]))
