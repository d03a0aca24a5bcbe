# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""The report as text for a terminal."""

from __future__ import annotations

import os
import sys
import textwrap
from collections.abc import Iterator
from locale import gettext as _
from typing import Any

from gi.repository import GLib

from .runner import printable, styled

Summary = dict[str, Any]
Lengths = dict[str, int]
ROOMIEST = 15
# How long each list is at the least, in the order in which they get more of the screen.
SHORTEST = {"functions": 3, "activities": 2, "green": 2, "notices": 1, "processes": 2, "threads": 1,
            "syncs": 1, "off-cpu": 0}
LIFE_PARTS = ("running", "preempted", "runnable", "stopped_for_gc", "blocked")


def duration(nanoseconds: int) -> str:
    for size, unit in (10 ** 9, "s"), (10 ** 6, "ms"), (10 ** 3, "µs"):
        if nanoseconds >= size:
            number = nanoseconds / size
            return f"{number:.{2 if number < 10 else 1 if number < 100 else 0}f} {unit}"
    return f"{nanoseconds} ns"


def amount(value: int, event: Summary) -> str:
    return duration(value) if event["unit"] == "nanoseconds" else f"{value:n}"


def share(part: int, whole: int) -> str:
    return f"{part / max(whole, 1):.1%}" if part else "-"


def cut(text: str, width: int) -> str:
    return text if len(text) <= width else text[:max(width - 1, 0)] + "…"


class Page:
    """Lays a summary out, with lists of a given length."""

    def __init__(self, summary: Summary, width: int) -> None:
        self._summary = summary
        self._origin = summary["origin_time"]
        self._width = width

    def _table(self, headings: list[str], rows: list[list[str]]) -> Iterator[str]:
        """Figures come first, and the last column is a name that takes the rest of the line."""
        widths = [max(len(row[column]) for row in [headings, *rows])
                  for column in range(len(headings) - 1)]
        lines = ["  ".join([*map(str.rjust, row, widths), printable(row[-1])])
                 for row in [headings, *rows]]
        if rows:
            yield styled(cut(lines[0], self._width), "1", sys.stdout)
            yield from (cut(line, self._width) for line in lines[1:])

    def _wrap(self, text: str, indent: str = "") -> list[str]:
        return textwrap.wrap(printable(text), self._width, initial_indent=indent,
                             subsequent_indent=indent + "  ", break_on_hyphens=False)

    def _functions(self, event: Summary, length: int) -> Iterator[str]:
        """The hottest by their own time, then those that only their callees make hot."""
        by_total = [f for f in event["functions_by_total"] if f["total"] > 2 * f["self"]]
        listed = event["functions"][:length - min(len(by_total), length // 3)]
        listed += [f for f in by_total if f not in listed][:length - len(listed)]
        yield from self._table(
            [_("self"), _("total"), _("function")],
            [[share(f["self"], event["total"]), share(f["total"], event["total"]),
              f["name"] + (f"  ({os.path.basename(f['library'])})" if "library" in f else "")]
             for f in listed])

    def _owners(self, event: Summary, lengths: Lengths) -> Iterator[str]:
        def row(owner: Summary, name: str) -> list[str]:
            return [share(owner["total"], event["total"]), amount(owner["total"], event), name]

        def name_thread(thread: Summary) -> str:
            return f"{thread['name']} {thread['pid']}/{thread['tid']}" if "tid" in thread \
                else str(thread["name"])

        if len(event["processes"]) > 1:
            yield from self._table([_("share"), _("total"), _("process")], [
                row(p, f"{p['name']} {p['pid']}")
                for p in event["processes"][:lengths["processes"]]])
        yield from self._table([_("share"), _("total"), _("Haskell thread or phase: hottest")], [
            row(a, f"{a['name']}: {a['functions'][0]['name']}")
            for a in event["activities"][:lengths["activities"]]])
        yield from self._table([_("share"), _("total"), _("thread")], [
            row(t, name_thread(t)) for t in event["threads"][:lengths["threads"]]])

    def _event(self, event: Summary, length: int) -> Iterator[str]:
        yield from self._wrap(GLib.dngettext(
            None, "{name}: {total} in {samples:n} sample", "{name}: {total} in {samples:n} samples",
            event["samples"]).format(
            name=event["name"], total=amount(event["total"], event), samples=event["samples"]))
        yield from self._functions(event, length)

    def _green_threads(self, length: int) -> Iterator[str]:
        def name(thread: Summary) -> str:
            reasons = thread["blocked_on"]
            return (str(thread["name"]).removeprefix("thread ")
                    + (f" ×{thread['count']}" if thread["count"] > 1 else "")
                    + (f" ({max(reasons, key=reasons.get)})" if reasons else ""))

        yield from self._table(
            [_("life"), _("running"), _("preempted"), _("runnable"), _("GC"), _("blocked"),
             _("Haskell thread (of {:n})").format(self._summary["green_thread_count"])],
            [[duration(t["lifetime"]), *(share(t[part], t["lifetime"]) for part in LIFE_PARTS),
              name(t)] for t in self._summary["green_threads"][:length]])

    def _collections(self, length: int) -> Iterator[str]:
        gc, heap = self._summary.get("gc"), self._summary.get("heap", {})
        if gc:
            yield from self._wrap(
                GLib.dngettext(
                    None, "GC: {count:n} pause, {total}",
                    "GC: {count:n} pauses, {total} in all; median {median}, 99th percentile {p99}, "
                    "longest {longest}", gc["count"]).format(count=gc["count"], **{
                        key: duration(gc[key]) for key in ("total", "median", "p99", "longest")}))
            yield from self._table(
                [_("GC sync"), _("at"),
                 _("held up by (all syncs: {})").format(duration(gc["sync_total"]))],
                [[duration(sync["duration"]), duration(sync["time"] - self._origin),
                  sync.get("held_up_by", _("no Haskell thread"))]
                 for sync in gc["syncs"][:length]])
        parts = [text.format(GLib.format_size(heap[key]).replace("\xa0", " ")) for key, text in [
            ("peak_size", _("peak size {}")), ("peak_live", _("peak live data {}")),
            ("allocated", _("allocated {}"))] if key in heap]
        if parts:
            yield from self._wrap(_("Heap: {}").format(", ".join(parts)))

    def _off_cpu(self, length: int) -> Iterator[str]:
        def row(times: Summary, name: str) -> list[str]:
            return [*(duration(times[key]) for key in ("running", "preempted", "blocked")), name]

        times = self._summary.get("off_cpu")
        if times:
            yield from self._table(
                [_("on CPU"), _("preempted"), _("blocked"), _("kernel thread")],
                [row(times, _("all")), *(row(t, f"{t['name']} {t['pid']}/{t['tid']}")
                                         for t in times["threads"][:length])])

    def _health(self, length: int) -> Iterator[str]:
        notices = self._summary["notices"]
        shown = notices[:length]
        yield styled(_("Health"), "1", sys.stdout) + (
            "" if notices else ": " + _("nothing to report"))
        for notice in shown:
            advice = f". {notice['advice']}" if "advice" in notice else ""
            yield from self._wrap(notice["message"] + advice, "  ")
        if len(shown) < len(notices):
            yield "  " + _("and {} more; --top N lists them all").format(len(notices) - len(shown))

    def _sections(self, lengths: Lengths, events: list[Summary]) -> Iterator[list[str]]:
        summary = self._summary
        yield [styled(cut(printable(" + ".join(summary["files"])), self._width - 12)
                      + f": {duration(summary['end_time'] - summary['begin_time'])}", "1",
                      sys.stdout)]
        for event in events:
            yield list(self._event(event, lengths["functions"]))
            yield list(self._owners(event, lengths))
        if len(events) < len(summary["events"]):
            yield [cut(printable(_("Further events, for --event: {}").format(
                ", ".join(event["name"] for event in summary["events"][1:]))), self._width)]
        yield list(self._green_threads(lengths["green"]))
        yield list(self._collections(lengths["syncs"]))
        yield list(self._off_cpu(lengths["off-cpu"]))
        yield list(self._health(lengths["notices"]))

    def _lay_out(self, lengths: Lengths, events: list[Summary]) -> list[str]:
        return [line for section in self._sections(lengths, events) if section
                for line in ["", *section]][1:]

    def in_full(self, length: int) -> list[str]:
        lengths = dict.fromkeys(SHORTEST, length) | {"notices": len(self._summary["notices"])}
        return self._lay_out(lengths, self._summary["events"])

    def fit(self, height: int) -> list[str]:
        """Lengthens the lists in turn while they fit. A low screen does without blank lines."""
        lengths, events = SHORTEST, self._summary["events"][:1]
        for turn in range(ROOMIEST):
            for key in ["functions", *SHORTEST] if turn < 4 else ["functions", "notices"]:
                longer = lengths | {key: min(lengths[key] + 1, ROOMIEST)}
                if len(self._lay_out(longer, events)) <= height:
                    lengths = longer
        lines = self._lay_out(lengths, events)
        return lines if len(lines) <= height else [line for line in lines if line]
