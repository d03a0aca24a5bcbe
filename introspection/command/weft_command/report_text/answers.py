# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""Callers, callees, trees, groups and lines, which take the place of the other sections."""

from __future__ import annotations

import os
from collections.abc import Iterator
from locale import gettext as _

from ..runner import printable
from .events import cost_cells, introduce, name_cells
from .names import shorten
from .page import Blocks, Page, Summary, amount, share, unit_heading

BRANCH, LAST_BRANCH, TRUNK = "├ ", "└ ", "│ "


def neighbours(page: Page, event: Summary, key: str, length: int) -> Iterator[str]:
    function = event[f"{key}_of"]
    yield from page.wrap(_("{name}: {total} with its callees ({share}), {self} without").format(
        name=shorten(printable(function["name"]), page.width), self=amount(function["self"], event),
        total=amount(function["total"], event), share=share(function["total"], event["total"])))
    if "tree" in event:
        return
    if not event[key]:
        yield from page.wrap(_("No stack has a caller of it; were they recorded with -g?")
                             if key == "callers" else _("No sample was taken in a callee."))
    yield from page.table(
        [_("of it"), _("of all"), unit_heading(event),
         _("called from") if key == "callers" else _("calls")],
        [[share(row["total"], function["total"]), *cost_cells(row["total"], event),
          *name_cells(row)] for row in event[key][:length]], event[f"{key[:-1]}_count"])


def tree(page: Page, event: Summary) -> Iterator[str]:
    """An only child stays under its parent, so that a long chain of calls does not drift away."""
    rows: list[list[str]] = []

    def add(node: Summary, first: str, rest: str) -> None:
        if event["process_count"] == 1 and name_cells(node) == [event["processes"][0]["name"]]:
            add_children(node, rest)
            return
        name, *place = name_cells(node)
        room = page.width - 30 - sum(map(len, place))
        first = first if len(first) < room // 2 else "…" + first[-(room // 2):]
        rows.append([*cost_cells(node["total"], event), share(node["self"], event["total"]),
                     first + shorten(printable(name), room - len(first)), *place])
        add_children(node, rest)

    def add_children(node: Summary, indent: str) -> None:
        children = node["children"]
        n_hidden = node["child_count"] - len(children)
        hidden = node["total"] - sum(child["total"] for child in children) \
            - (0 if event["tree"]["inverted"] else node["self"])
        # What is cut gets a line only where it would have been shown as one branch.
        shows_rest = n_hidden > 0 and hidden >= event["tree"]["cut"] * event["tree"]["total"]
        for index, child in enumerate(children):
            if len(children) + shows_rest == 1:
                add(child, indent, indent)
            elif index + 1 < len(children) + shows_rest:
                add(child, indent + BRANCH, indent + TRUNK)
            else:
                add(child, indent + LAST_BRANCH, indent + "  ")
        if shows_rest:
            rows.append([*cost_cells(hidden, event), "",
                         indent + LAST_BRANCH + _("and {:n} more").format(n_hidden)])

    add_children(event["tree"], "")
    yield from page.table([_("total"), unit_heading(event), _("self"),
                           _("function, above its callers") if event["tree"]["inverted"]
                           else _("function, above its callees")], rows)


def self_and_total(row: Summary, event: Summary) -> list[str]:
    return [*cost_cells(row["self"], event), share(row["total"], event["total"])]


def groups(page: Page, event: Summary, length: int) -> Iterator[str]:
    heading = {"library": _("library"), "package": _("package"), "module": _("module"),
               "file": _("source file")}[event["by"]]
    return page.table([_("self"), unit_heading(event), _("total"), heading],
                      [[*self_and_total(row, event), row["name"]]
                       for row in event["groups"][:length]], event["group_count"])


def lines(page: Page, event: Summary, length: int) -> Iterator[str]:
    yield from page.table(
        [_("self"), unit_heading(event), _("total"), _("line")],
        [[*self_and_total(row, event), f"{os.path.basename(row['file'])}:{row['line']}",
          row["name"]] for row in event["lines"][:length]], event["line_count"])
    # Where debug information is damaged, Health has the better advice.
    is_damaged = any(notice["code"] == "unreadable-debug-info"
                     for notice in page.summary["notices"])
    curable = 0 if is_damaged else event["without_debug_info"]
    if curable * 100 >= event["total"]:
        yield from page.wrap(_("{} is in code without lines, which needs -g or its debug symbols.")
                             .format(share(curable, event["total"])))
    if (rest := event["without_line"] - curable) * 100 >= event["total"]:
        yield from page.wrap(_("{} is in other code whose lines are not known.")
                             .format(share(rest, event["total"])))


def lay_out(page: Page, length: int) -> Blocks:
    for event in page.events:
        yield introduce(page, event)
        for key in "callers", "callees":
            if key in event:
                yield list(neighbours(page, event, key, length))
        if "tree" in event:
            yield list(tree(page, event))
        if "groups" in event:
            yield list(groups(page, event, length))
        if "lines" in event:
            yield list(lines(page, event, length))
