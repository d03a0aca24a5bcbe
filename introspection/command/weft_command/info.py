# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""weft info"""

from __future__ import annotations

import argparse
from collections.abc import Iterator
from locale import gettext as _

from gi.repository import Weft

from .runner import (DAMAGED, DONE, Runner, fold_notices, open_recordings, printable, say, unpack,
                     write_text)

TYPE_CHECKING = False  # importing typing costs more than counting a small file
if TYPE_CHECKING:
    from typing import Any
    Summary = dict[str, Any]

Row = tuple[str, object]
LONGEST_LIST = 8


def outline(value: object) -> str:
    """A feature section on one line. The JSON has all of it."""
    if isinstance(value, dict):
        return ", ".join(f"{key} {outline(part)}" for key, part in sorted(value.items()))
    if isinstance(value, list):
        if len(value) > LONGEST_LIST or any(isinstance(item, dict) for item in value):
            return _("({count} listed)").format(count=len(value))
        return " ".join(map(str, value))
    return _("yes") if value is True else str(value)


def event_rows(events: list[Summary]) -> Iterator[Row]:
    for event in events:
        rate = (_("{rate} per second") if "sample_freq" in event else _("every {rate}")).format(
            rate=event.get("sample_freq", event.get("sample_period")))
        yield event["name"], _("samples {samples}, total {period} ({unit}), sampled {rate}").format(
            rate=rate, **event)
        yield "", _("type {type}, config {config}, ids {ids}").format(
            type=event["type"], config=event["config"], ids=outline(event["ids"]))
        yield "", _("fields: {}").format(" ".join(event["sample_fields"]))
        if event["read_fields"]:
            yield "", _("counters: {}").format(" ".join(event["read_fields"]))
        precision = [f"precise_ip={event['precise_ip']}"] if event["precise_ip"] else []
        yield "", _("flags: {}").format(" ".join(event["flags"] + precision))


def sections(summary: Summary) -> Iterator[tuple[str, list[Row]]]:
    header = summary.get("header", {})
    general: list[Row] = [(_("format"), summary["format"]),
                          (_("state"), _("complete") if summary["complete"] else _("damaged")),
                          (_("records"), summary["records"])]
    if "name" in summary:
        general.insert(0, (_("name"), summary["name"]))
    if "begin_time" in summary:
        seconds = (summary["end_time"] - summary["begin_time"]) / 1e9
        general.append((_("duration"), _("{:.3f} s").format(seconds)))
    for key, label in [("pipe", _("pipe format")), ("big_endian", _("big-endian")),
                       ("runtime", _("runtime")), ("pid", _("pid")),
                       ("capabilities", _("capabilities"))]:
        if header.get(key):
            general.append((label, outline(header[key])))
    if "args" in header:
        general.append((_("command"), " ".join(header["args"])))
    yield _("File"), general
    yield _("Events"), list(event_rows(header.get("events", [])))
    yield _("Features"), [(name, " ".join(value) if name == "cmdline" and isinstance(value, list)
                           else outline(value))
                          for name, value in header.get("features", {}).items()]
    counts: dict[str, int] = summary["counts"]
    yield _("Records"), [(kind, counts[kind]) for kind in sorted(counts, key=lambda k: -counts[k])]


def text_lines(summary: Summary) -> Iterator[str]:
    for heading, rows in sections(summary):
        if rows:
            width = max(len(printable(label)) for label, _value in rows)
            yield heading
            yield from (f"  {printable(label):{width}}  {printable(str(value))}"
                        for label, value in rows)
            yield ""
    yield _("Health")
    for notice in fold_notices(summary["notices"]):
        yield f"  {printable(notice.get_message())}"
        if notice.get_advice():
            yield f"    {printable(notice.get_advice())}"
    if not summary["notices"]:
        yield "  " + _("nothing to report")


def binary_notices(reader: Weft.PerfReader) -> Iterator[Summary]:
    for notice in Weft.Processes.new(reader).check_binaries():
        yield {"code": notice.get_code(), "severity": notice.get_severity().value_nick,
               "count": notice.get_count(), "message": notice.get_message(),
               "advice": notice.get_advice()}


def summarize(runner: Runner, source: Weft.Input) -> Summary:
    reader = runner.open_reader(source)
    # An archive's binaries go away at the end of the input.
    missing = list(binary_notices(reader)) if isinstance(reader, Weft.PerfReader) else []
    summary: Summary = unpack(reader.summarize_finish(runner.wait(reader.summarize_async)))
    summary["notices"] += missing
    return summary


def info(runner: Runner, arguments: argparse.Namespace) -> int:
    sources, status = open_recordings(arguments.file)
    summaries = [summarize(runner, source) for source in sources]
    damages = [summary["damage"]["message"] for summary in summaries if not summary["complete"]]
    if len(sources) > 1:
        for source, summary in zip(sources, summaries):
            summary["name"] = source.get_name()
    if arguments.json:
        import json
        whole = summaries[0] if len(sources) == 1 else {"format": "archive",
                                                        "recordings": summaries}
        whole["complete"] = status == DONE and not damages
        write_text(json.dumps(whole, indent=2, sort_keys=True))
    else:
        write_text("\n\n".join("\n".join(text_lines(summary)) for summary in summaries))
    for damage in damages:
        say(damage)
    return DAMAGED if damages else status
