# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""The spans that the program has marked, and where the time of the slow ones went."""

from __future__ import annotations

from collections.abc import Iterator
from locale import gettext as _

from .page import Blocks, Lengths, Page, Summary, duration, share

SHORTEST = {"spans": 1, "slow-spans": 1}
PARTS = ("running", "preempted", "runnable", "stopped_for_gc", "blocked")


def by_name(page: Page, length: int) -> Iterator[str]:
    def name(spans: Summary) -> str:
        if not spans["unfinished"]:
            return str(spans["name"])
        return _("{} (and {:n} with no STOP)").format(spans["name"], spans["unfinished"])

    return page.table(
        [_("count"), _("total"), _("median"), _("p99"), _("longest"), _("span")],
        [[f"{spans['count']:n}",
          *(duration(spans[key]) for key in ("total", "median", "p99", "longest")), name(spans)]
         for spans in page.summary["spans"][:length]], page.summary["span_name_count"])


def with_cause(name: str, parts: Summary, reason: str) -> str:
    """Adds who ended most of the waiting for that reason, or else the reason."""
    for wait in parts["wakers"]:
        if wait["reason"] == reason and 2 * wait["total"] > parts["blocked_on"][reason]:
            label = wait["waker"].removeprefix("thread ")
            return _("{thread}, for {waker}").format(
                thread=name, waker=wait["waker"] if label.isdigit() else label)
    return f"{name} ({reason})"


def explain(name: str, parts: Summary, total: int) -> str:
    """Adds the function or the reason for waiting that took the most time, if that is much."""
    causes: dict[str, int] = {name: total // 10}
    causes |= {f"{name}: {function['name']}": function["total"] for function in parts["functions"]}
    causes |= {with_cause(name, parts, reason): time
               for reason, time in parts["blocked_on"].items()}
    return max(causes, key=causes.__getitem__)


def slow(page: Page, length: int) -> Iterator[str]:
    """The tail of the busiest name that has one, and the slowest spans of any name."""
    def row(parts: Summary, total: int, time: str, at: str, name: str) -> list[str]:
        return [time, at, *(share(parts[part], total) for part in PARTS),
                explain(name, parts, total)]

    names = page.summary["spans"]
    tails = [(spans["tail"], spans) for spans in names
             if spans.get("tail", {}).get("count", 0) > 1]
    slowest = sorted(((span, spans) for spans in names for span in spans["slowest"]
                      if "running" in span), key=lambda pair: -int(pair[0]["duration"]))
    return page.table(
        [_("time"), _("at"), _("running"), _("preempted"), _("runnable"), _("GC"), _("blocked"),
         _("slow span")],
        [*(row(tail, tail["total"], f"≥ {duration(spans['p99'])}", f"{tail['count']:n}×",
               _("{} from p99").format(spans["name"]))
           for tail, spans in tails[:(length + 2) // 3]),
         *(row(span, span["duration"], duration(span["duration"]),
               duration(span["time"] - page.origin), spans["name"])
           for span, spans in slowest[:length])])


def lay_out(page: Page, lengths: Lengths) -> Blocks:
    yield list(by_name(page, lengths["spans"]))
    yield list(slow(page, lengths["slow-spans"]))
