# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""A comparison as text for a terminal, and as Markdown. Both list only what is beyond noise."""

from __future__ import annotations

import os
import re
import shutil
from collections.abc import Iterable, Iterator
from locale import gettext as _

from .report_text.names import shorten
from .report_text.page import Page, Summary, amount, bold
from .runner import printable, write_text

# A heading, and the changes under it.
Table = tuple[str, list[Summary]]

ENOUGH_RUNS = 5


def name_figures() -> tuple[dict[str, str], dict[str, str]]:
    """The names of those that stand alone, and the headings of those that are lists.

    Their keys are those of "figures" in JSON, and the library's names in lower case."""
    return ({"elapsed": _("elapsed time"), "gc_time": _("GC time"), "gc_pauses": _("GC pauses"),
             "gc_p99": _("pause, p99"), "gc_longest": _("longest pause"),
             "allocated": _("allocation"), "peak_live": _("peak live data")},
            {"heap_band": _("heap band, at its peak"),
             "green_thread_running": _("Haskell thread, running"),
             "green_thread_waiting": _("Haskell thread, waiting"),
             "thread_waiting": _("thread, waiting"), "span_median": _("span, median"),
             "span_p99": _("span, p99")})


def relative(change: Summary) -> str:
    if not change["before"] or not change["after"]:
        return _("new") if change["after"] else _("gone") if change["before"] else "-"
    return f"{change['delta'] / change['before']:+.1%}"


def columns(change: Summary) -> list[str]:
    before, after, delta, margin = (
        amount(round(abs(value)), change) if value else "0"
        for value in (change["before"], change["after"], change["delta"],
                      change["high"] - change["delta"]))
    return [before, after, "-+"[change["delta"] >= 0] + delta, "±" + margin, relative(change)]


def headings() -> list[str]:
    return [_("before"), _("after"), _("change"), _("noise"), "%"]


def findings(changes: list[Summary]) -> list[Summary]:
    return [change for change in changes if change["significant"]]


def list_event_tables(event: Summary) -> list[Table]:
    """A function is not listed again by its total if its own cost explains that."""
    own = {(row["name"], row.get("library")): row["delta"] for row in findings(event["functions"])}
    callers = [row for row in findings(event["functions_by_total"])
               if own.get((row["name"], row.get("library")), 0) / row["delta"] < 0.75]
    return [(_("function, by its own cost"), findings(event["functions"])),
            (_("function, with what it calls"), callers),
            (_("activity"), findings(event["activities"]))]


def list_figure_tables(summary: Summary) -> list[Table]:
    names, lists = name_figures()
    figures = summary["figures"]
    return [(_("the run"), [row | {"name": name} for key, name in names.items()
                            for row in findings(figures[key])]),
            *((heading, findings(figures[key])) for key, heading in lists.items())]


def describe_total(event: Summary) -> str:
    if event["shares_only"]:
        return _("the totals cannot be compared")
    noise = (event["high"] - event["delta"]) / event["before"]
    verdict = _("within noise") if not event["significant"] else \
        _("it grew") if event["delta"] > 0 else _("it shrank")
    return f"{columns(event)[0]} → {columns(event)[1]}, {relative(event)} ± {noise:.1%}: {verdict}"


def explain_event(event: Summary) -> Iterator[str]:
    if event["moved_alike"]:
        yield _("All functions moved alike, as on a busier machine or with more input, so none of "
                "them explains the change.")
    elif not findings(event["functions"]) and not findings(event["functions_by_total"]):
        yield _("No function changed beyond noise.")


def explain(summary: Summary) -> Iterator[str]:
    names, lists = name_figures()
    unchanged = [name for key, name in (names | lists).items()
                 if summary["figures"][key] and not findings(summary["figures"][key])]
    if unchanged:
        yield _("Within noise: {figures}.").format(figures="; ".join(unchanged))
    counts = [len(summary[side]["runs"]) for side in ("before", "after")]
    if summary["noise"] == "sampling":
        yield _("These are single runs, so the noise is that of sampling alone. To include the "
                "machine's, compare folders of five runs.")
    else:
        yield _("The noise is from the spread between runs: {} before and {} after.").format(
            *counts)
        if max(counts) < ENOUGH_RUNS:
            yield _("Five runs a side would find smaller changes.")


def describe_gate(gate: Summary) -> str:
    limit = f"{gate['limit'] * 100:g}%"
    if gate["failed"]:
        text = _("FAILED: {figure} grew by more than {limit}, beyond noise ({change}).")
    elif gate["after"] > gate["before"] * (1 + gate["limit"]):
        text = _("Passed: {figure} is over its limit of {limit}, but within noise ({change}).")
    else:
        text = _("Passed: {figure} is within its limit of {limit} ({change}).")
    return text.format(figure=gate["figure"], limit=limit, change=relative(gate))


def describe_notice(notice: Summary) -> str:
    return _("Warning: {}").format(f"{notice['message']}. {notice.get('advice', '')}".strip())


def name_cells(change: Summary) -> list[str]:
    """Unnamed code has its library's name already."""
    has_library = "library" in change and not change["name"].startswith("[")
    return [change["name"], *([os.path.basename(change["library"])] if has_library else [])]


def write_plain(summary: Summary, limit: int) -> None:
    page = Page(summary | {"origin_time": 0}, max(shutil.get_terminal_size((100, 0)).columns, 60))

    def wrap(sentences: Iterable[str]) -> list[str]:
        return [line for text in sentences for line in page.wrap(text)]

    def lay_out(tables: list[Table]) -> Iterator[list[str]]:
        for heading, changes in tables:
            rows = [columns(change) + name_cells(change) for change in changes[:limit]]
            yield list(page.table([*headings(), heading], rows, len(changes)))

    blocks = []
    for event in summary["events"]:
        blocks += [[bold(printable(f"{event['name']}: {describe_total(event)}")),
                    *wrap(explain_event(event))], *lay_out(list_event_tables(event))]
    blocks += [*lay_out(list_figure_tables(summary)), wrap(explain(summary)),
               wrap(map(describe_notice, summary["notices"])),
               wrap(map(describe_gate, summary["gates"]))]
    write_text("\n\n".join("\n".join(block) for block in blocks if block))


def escape(text: str) -> str:
    """Entities stay text everywhere, and start no link and no mention."""
    return re.sub(r"[\\`*_\[\]<>|&~#@$]|:(?=/)|(?<=www)\.", lambda match: f"&#{ord(match[0])};",
                  printable(text))


def code(text: str) -> str:
    text = shorten(printable(text), 80)
    return f"<code>{escape(text)}</code>" if re.search(r"[`|\\]|^$", text) else f"`{text}`"


def join_cells(cells: list[str]) -> str:
    return f"| {' | '.join(cells)} |"


def tabulate(tables: list[Table], limit: int) -> Iterator[str]:
    """One table for all. The first list has the room, and the others add a few rows each."""
    tables = [table for table in tables if table[1]]
    if tables:
        yield from ["", join_cells(["", "", *headings()]), "|---|---|" + "--:|" * len(headings())]
    for index, (heading, changes) in enumerate(tables):
        length = limit if index == 0 else max(limit // 3, 1)
        for number, change in enumerate(changes[:length]):
            yield join_cells([heading * (number == 0), code(change["name"]), *columns(change)])
        if len(changes) > length:
            yield join_cells(["", _("and {:n} more").format(len(changes) - length),
                              *[""] * len(headings())])


def write_markdown(summary: Summary, limit: int) -> None:
    lines = []
    for gate in summary["gates"]:
        lines += ["", "**" * gate["failed"] + escape(describe_gate(gate)) + "**" * gate["failed"]]
    for event in summary["events"]:
        lines += ["", " ".join([f"{code(event['name'])}: **{describe_total(event)}.**",
                                *explain_event(event)]), *tabulate(list_event_tables(event), limit)]
    lines += tabulate(list_figure_tables(summary), limit)
    lines += ["", " ".join(explain(summary))]
    for notice in summary["notices"]:
        lines += ["", f"> {escape(describe_notice(notice))}"]
    write_text("\n".join(lines[1:]))
