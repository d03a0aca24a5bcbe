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

# A heading, the changes to show under it, and how many there are.
Table = tuple[str, list[Summary], int]

ENOUGH_RUNS = 5
# Lists other than the first are this much shorter.
LATER_LISTS = 2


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
    if change["after"] >= 10 * change["before"]:
        return f"×{change['after'] / change['before']:.0f}"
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


def list_findings(heading: str, changes: list[Summary]) -> Table:
    found = findings(changes)
    return heading, found, len(found)


def are_alike(first: Summary, second: Summary) -> bool:
    return all(abs(first[side] - second[side]) <= 0.02 * max(second["before"], second["after"])
               for side in ("before", "after"))


def measure_distance(function: Summary) -> int:
    """From the user's own code: a library is further than the program, and the kernel furthest."""
    library = function.get("library", "")
    return 2 if library.startswith("[") else int(".so" in library)


def list_callers(event: Summary, explained: list[Summary]) -> Table:
    """Leaves out what only repeats the total or a function's own cost. Of a chain of calls with
    the same figures, it keeps the one nearest to the user."""
    own = {(row["name"], row.get("library")): row["delta"] for row in explained}
    rows = [row for row in findings(event["functions_by_total"]) if not are_alike(row, event)
            and own.get((row["name"], row.get("library")), 0) / row["delta"] < 0.75]
    kept: list[Summary] = []
    for row in rows:
        if not kept or not are_alike(row, kept[-1]):
            kept.append(row)
        elif measure_distance(row) < measure_distance(kept[-1]):
            kept[-1] = row
    return _("function, with what it calls"), kept, len(rows)


def list_event_tables(event: Summary) -> list[Table]:
    """Every wait is the scheduler's own cost, so only its callers say anything."""
    own = list_findings(_("function, by its own cost"), event["functions"])
    activities = list_findings(_("activity"), event["activities"])
    if event["kind"] != "off-cpu":
        return [own, list_callers(event, own[1]), activities]
    in_user_code = [row for row in event["functions_by_total"] if measure_distance(row) < 2]
    callers = list_callers(event | {"functions_by_total": in_user_code}, [])
    return [callers if callers[1] else own, activities]


def list_figure_tables(summary: Summary) -> list[Table]:
    names, lists = name_figures()
    figures = summary["figures"]
    return [list_findings(_("the run"), [row | {"name": name} for key, name in names.items()
                                         for row in figures[key]]),
            *(list_findings(heading, figures[key]) for key, heading in lists.items())]


def cut_tables(tables: list[Table], limit: int) -> list[Table]:
    return [(heading, changes[:max(limit // LATER_LISTS, 1) if index else limit], count)
            for index, (heading, changes, count) in enumerate(filter(lambda t: t[1], tables))]


def describe_total(event: Summary) -> str:
    if event["shares_only"]:
        return _("the totals cannot be compared")
    verdict = _("within noise") if not event["significant"] else \
        _("it grew") if event["delta"] > 0 else _("it shrank")
    before, after, delta, margin, share = columns(event)
    return f"{before} → {after}, {delta} {margin} ({share}): {verdict}"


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
        yield _("These are single runs, so the noise is that of sampling alone, and a guess for "
                "what is not sampled. To include the machine's, compare folders of five runs.")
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
    subject = f"{notice['file']}: " if "file" in notice else ""
    return _("Warning: {}").format(
        f"{subject}{notice['message']}. {notice.get('advice', '')}".strip())


def name_cells(change: Summary) -> list[str]:
    """Unnamed code has its library's name already."""
    has_library = "library" in change and not change["name"].startswith("[")
    return [change["name"], *([os.path.basename(change["library"])] if has_library else [])]


def write_plain(summary: Summary, limit: int) -> None:
    page = Page(summary | {"origin_time": 0}, max(shutil.get_terminal_size((100, 0)).columns, 60))

    def wrap(sentences: Iterable[str]) -> list[str]:
        return [line for text in sentences for line in page.wrap(text)]

    def lay_out(tables: list[Table]) -> Iterator[list[str]]:
        for heading, changes, count in cut_tables(tables, limit):
            rows = [columns(change) + name_cells(change) for change in changes]
            yield list(page.table([*headings(), heading], rows, count))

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
    """One table for all."""
    tables = cut_tables(tables, limit)
    if tables:
        yield from ["", join_cells(["", "", *headings()]), "|---|---|" + "--:|" * len(headings())]
    for heading, changes, count in tables:
        for number, change in enumerate(changes):
            name = change["name"] if heading == _("the run") else code(change["name"])
            yield join_cells([heading * (number == 0), name, *columns(change)])
        if count > len(changes):
            yield join_cells(["", _("and {:n} more").format(count - len(changes)),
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
