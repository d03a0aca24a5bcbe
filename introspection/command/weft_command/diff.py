# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""weft diff"""

from __future__ import annotations

import argparse
import json
import math
from locale import gettext as _
from typing import Any

from gi.repository import Gio, GLib, Weft

from .diff_runs import Run, find_sides, load
from .diff_text import name_figures, write_markdown, write_plain
from .report_text.page import Summary
from .runner import DONE, FAILED, Runner, items, say, standard_output, write_text
from .usage.diff import Gate

OVER_LIMIT = 4
TEXT_LIMIT = 10
JSON_LIMIT = 100
WITHOUT_CALLERS = ("no-stacks", "no-frame-pointers", "unwinding-failed", "haskell-stacks")
EVENT_LISTS = {"functions": "FUNCTION_SELF", "functions_by_total": "FUNCTION_TOTAL",
               "activities": "ACTIVITY"}


def choose_events(profiles: list[Weft.Profile], wants_all: bool) -> list[Weft.Event]:
    """Those that all runs have, the default first. Text leaves out what others say better."""
    default = profiles[0].select().get_event()
    common = [event for event in items(profiles[0].list_events())
              if all(has_samples(profile.find_event(event.get_name())) for profile in profiles)]
    if not wants_all and any(event.get_kind() == Weft.EventKind.OFF_CPU for event in common):
        common = [event for event in common if event.get_kind() != Weft.EventKind.WALL
                  and not event.get_name().startswith("sched:")]
    # The library finds the like of an event, such as task-clock for cpu-clock.
    if default in common or not common or all(has_like(profile, default) for profile in profiles):
        return [default, *(event for event in common if event != default)]
    return common


def has_like(profile: Weft.Profile, event: Weft.Event) -> bool:
    return event.get_kind() != Weft.EventKind.OTHER and any(
        other.get_kind() == event.get_kind() for other in items(profile.list_events()))


def compare(profiles: list[Weft.Profile], n_before: int, event: Weft.Event | None) -> Weft.Diff:
    first, *others = [profile.select() for profile in profiles]
    selections = [first.with_event(event) if event else first, *others]
    return Weft.Diff.new(selections[:n_before], selections[n_before:])


def is_unsampled(profile: Weft.Profile) -> bool:
    """Whether it is an eventlog alone, and not a recording whose samples a filter has removed."""
    return not any(event.get_kind() != Weft.EventKind.OTHER or event.get_n_samples()
                   for event in items(profile.list_events())) \
        and not math.isnan(profile.select().measure(Weft.Figure.GC_TIME))


def has_samples(event: Weft.Event | None) -> bool:
    return event is not None and event.get_n_samples() > 0


def list_changes(diff: Weft.Diff, figure: str) -> list[Weft.Change]:
    return list(items(diff.list_changes(getattr(Weft.DiffFigure, figure))))


def number(value: float) -> float:
    return int(value) if value.is_integer() else round(value, 3)


def describe(change: Weft.Change) -> Summary:
    delta, margin = change.get_delta(), change.get_margin()
    row = {"name": change.get_name(), "unit": change.get_unit(),
           "before": number(change.get_before()), "after": number(change.get_after()),
           "delta": number(delta), "low": number(delta - margin), "high": number(delta + margin),
           "significant": change.is_significant()}
    return row | {"library": change.get_library()} if change.get_library() else row


def describe_list(diff: Weft.Diff, figure: str, arguments: argparse.Namespace) -> list[Summary]:
    """JSON gets the largest changes and, unless --top is given, every smaller finding."""
    changes = list_changes(diff, figure)
    if arguments.json and arguments.top:
        return list(map(describe, changes[:arguments.top]))
    return [describe(change) for index, change in enumerate(changes)
            if index < JSON_LIMIT or change.is_significant()]


def describe_event(diff: Weft.Diff, total: Weft.Change, arguments: argparse.Namespace) -> Summary:
    lists = {key: describe_list(diff, figure, arguments) for key, figure in EVENT_LISTS.items()}
    return describe(total) | lists | {
        "moved_alike": bool(diff.get_flags() & Weft.DiffFlags.MOVED_ALIKE),
        "shares_only": bool(diff.get_flags() & Weft.DiffFlags.SHARES_ONLY)}


def describe_notice(notice: Weft.Notice, file: str = "") -> Summary:
    row = {"code": notice.get_code(), "severity": notice.get_severity().value_nick,
           "count": notice.get_count(), "message": notice.get_message()}
    row |= {"file": file} if file else {}
    return row | {"advice": notice.get_advice()} if notice.get_advice() else row


def collect_notices(diff: Weft.Diff, runs: list[Run],
                    profiles: list[Weft.Profile]) -> list[Summary]:
    """A fault that several runs have is told of the first."""
    faults: dict[str, Summary] = {}
    for files, profile in zip(runs, profiles):
        for notice in profile.get_notices():
            if notice.get_severity() >= Weft.Severity.WARNING:
                faults.setdefault(notice.get_code(), describe_notice(
                    notice, GLib.filename_display_name(files[0])))
    return [*map(describe_notice, diff.get_notices()), *faults.values()]


def lacks_callers(profile: Weft.Profile) -> bool:
    """Whether most stacks do. A notice without a share is about all of them."""
    return any(notice.get_code() in WITHOUT_CALLERS and not 0 <= notice.get_share() < 0.5
               for notice in profile.get_notices())


def judge(diff: Weft.Diff, gate: Gate, profiles: list[Weft.Profile]) -> Summary | None:
    """A gate that cannot be judged must not pass. Of several namesakes, any may fail it."""
    if gate.figure in ("TOTAL", *EVENT_LISTS.values()) \
            and diff.get_flags() & Weft.DiffFlags.SHARES_ONLY:
        say(_("--fail-over cannot judge runs that sampled different events"))
        return None
    if gate.figure == "FUNCTION_TOTAL" and any(map(lacks_callers, profiles)):
        say(_("--fail-over cannot judge {figure}, because most stacks lack their callers. Record "
              "with --call-graph dwarf, or --haskell for Haskell code, or limit self:{name}.")
            .format(figure=gate.aim, name=gate.name))
        return None
    recorded = list_changes(diff, gate.figure)
    changes = [change for change in recorded if gate.aims_at(change.get_name())]
    if not changes:
        text = _("--fail-over cannot judge {figure}, which was not recorded in these runs") \
            if gate.name is None or not recorded else \
            _("--fail-over cannot judge {figure}: these runs have nothing of exactly that name")
        say(text.format(figure=gate.aim))
        return None
    change = max(changes, key=lambda change: bool(change.exceeds(gate.growth)))
    return {"figure": gate.aim, "limit": gate.growth, "failed": change.exceeds(gate.growth),
            **{key: value for key, value in describe(change).items()
               if key in ("unit", "before", "after", "delta")}}


def draw(diff: Weft.Diff, output: str) -> None:
    if output == "-":
        Weft.write_diff_flame_graph(diff, standard_output(), None)
        return
    stream = Gio.MemoryOutputStream.new_resizable()
    Weft.write_diff_flame_graph(diff, stream, None)
    stream.close()
    Gio.File.new_for_path(output).replace_contents(stream.steal_as_bytes().get_data(), None, False,
                                                   Gio.FileCreateFlags.NONE, None)


def describe_side(path: str, runs: list[Run]) -> dict[str, Any]:
    return {"name": GLib.filename_display_name(path),
            "runs": [list(map(GLib.filename_display_name, run)) for run in runs]}


def diff(runner: Runner, arguments: argparse.Namespace) -> int:
    if arguments.output == "-" and (arguments.json or arguments.markdown):
        arguments.parser.error(_("-o - leaves no room for --json or --markdown"))
    before, after = find_sides(arguments)
    profiles, status = load(runner, arguments, before + after)
    if status == FAILED:
        return status

    events = choose_events(profiles, arguments.json or bool(arguments.event))
    diffs = [compare(profiles, len(before), event) for event in events]
    if all(map(is_unsampled, profiles)):
        for gate in arguments.fail_over:
            gate.do_without_samples()
    if status != DONE and arguments.fail_over:
        say(_("--fail-over cannot judge runs that are cut or damaged"))
    gates = [judge(diffs[0], gate, profiles) for gate in arguments.fail_over if status == DONE]
    summary: Summary = {
        "before": describe_side(arguments.before, before),
        "after": describe_side(arguments.after, after),
        "complete": status == DONE,
        "noise": "sampling" if diffs[0].get_flags() & Weft.DiffFlags.SINGLE_RUNS else "runs",
        "events": [describe_event(each, total, arguments) | {"kind": event.get_kind().value_nick}
                   for each, event in zip(diffs, events) for total in list_changes(each, "TOTAL")],
        "figures": {key: describe_list(diffs[0], key.upper(), arguments)
                    for names in name_figures() for key in names},
        "gates": [gate for gate in gates if gate],
        "notices": collect_notices(diffs[0], before + after, profiles)}
    if not summary["events"] and not any(summary["figures"].values()):
        say(_("the two sides have nothing in common to compare"))
        return FAILED
    if arguments.json:
        write_text(json.dumps(summary, indent=2, sort_keys=True))
    elif arguments.output != "-":
        write = write_markdown if arguments.markdown else write_plain
        write(summary, arguments.top or TEXT_LIMIT)
    if arguments.output not in (None, "-") and diffs[0].build_call_tree() is None:
        say(_("{path} was not drawn, because a flame graph needs samples in every run")
            .format(path=arguments.output))
    elif arguments.output:
        draw(diffs[0], arguments.output)
    if any(gate and gate["failed"] for gate in gates):
        return OVER_LIMIT
    return FAILED if None in gates else status
