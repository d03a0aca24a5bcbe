# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""For each event: its hottest functions, and whose its samples are."""

from __future__ import annotations

import os
from collections.abc import Iterator
from locale import gettext as _

from gi.repository import GLib

from .page import Blocks, Lengths, Page, Summary, amount, share, unit_heading

SHORTEST = {"self": 3, "total": 4, "activities": 2, "processes": 2, "threads": 0}


def name_cells(function: Summary) -> list[str]:
    return [function["name"], *([os.path.basename(function["library"])] if "library" in function
                                else [])]


def cost_cells(value: int, event: Summary) -> list[str]:
    return [share(value, event["total"]), amount(value, event)]


def introduce(page: Page, event: Summary) -> list[str]:
    return page.wrap(GLib.dngettext(
        None, "{name}: {total} in {samples:n} sample", "{name}: {total} in {samples:n} samples",
        event["samples"]).format(
        name=event["name"], total=amount(event["total"], event), samples=event["samples"]))


def by_self(page: Page, event: Summary, length: int) -> Iterator[str]:
    if "own_functions" in event:
        return page.table(
            [_("self"), unit_heading(event), _("function, with its calls into the system")],
            [[*cost_cells(f["self"], event), *name_cells(f)]
             for f in event["own_functions"][:length]], event["own_leaf_count"])
    return page.table(
        [_("self"), unit_heading(event), _("function, without its callees")],
        [[*cost_cells(f["self"], event), *name_cells(f)]
         for f in event["functions"][:length] if f["self"] or f["samples"]],
        event["leaf_count"])


def by_total(page: Page, event: Summary, length: int) -> Iterator[str]:
    """Leaves out a function that only leads to the one above it, as those before main do."""
    prefix = "own_" if "own_functions" in event else ""
    functions = event[prefix + "functions_by_total"]
    if any(f["total"] > f["self"] for f in functions):
        telling = [f for above, f in zip([None, *functions], functions)
                   if f["self"] or not above or above["total"] != f["total"]]
        yield from page.table(
            [_("total"), unit_heading(event), _("function, with its callees")],
            [[*cost_cells(f["total"], event), *name_cells(f)] for f in telling[:length]],
            event[prefix + "function_count"])


def name_process(process: Summary) -> str:
    return f"{process['name']} {process['pid']}"


def name_activity(activity: Summary) -> str:
    return f"{activity['name']}: {activity['functions'][0]['name']}"


def name_thread(thread: Summary) -> str:
    return f"{thread['name']} {thread['pid']}/{thread['tid']}" if "tid" in thread \
        else str(thread["name"])


def owners(page: Page, event: Summary, lengths: Lengths) -> Blocks:
    for key, count, heading, name in [
        ("processes", event["process_count"], _("process"), name_process),
        ("activities", event["activity_count"], _("Haskell thread or phase: hottest"),
         name_activity),
        ("threads", event["thread_count"], _("thread"), name_thread),
    ]:
        if count > 1 or key != "processes":
            yield list(page.table(
                [_("share"), unit_heading(event), heading],
                [[*cost_cells(owner["total"], event), name(owner)]
                 for owner in event[key][:lengths[key]]], count))


def further_events(page: Page) -> list[str]:
    others = [f"{event['name']} ({event['samples']:n})"
              for event in page.summary["events"][len(page.events):]]
    return page.wrap(_("Further events for --event, with their samples: {}").format(
        ", ".join(others)))[:2] if others else []


def lay_out(page: Page, lengths: Lengths) -> Blocks:
    for event in page.events:
        yield [*introduce(page, event), *by_self(page, event, lengths["self"])]
        yield list(by_total(page, event, lengths["total"]))
        yield from owners(page, event, lengths)
    yield further_events(page)
