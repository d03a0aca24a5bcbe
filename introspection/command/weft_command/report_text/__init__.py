# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""The report as text. A section is a module with lay_out, and with SHORTEST: the least length of
each of its lists."""

from __future__ import annotations

import functools
from types import ModuleType

from ..runner import printable
from . import (answers, events, findings, gc, green_threads, health, heap, off_cpu, parallelism,
               spans)
from .page import Lengths, Page, bold, cut, duration

SECTIONS = [findings, events, spans, green_threads, parallelism, gc, heap, off_cpu, health]
SHORTEST: Lengths = {key: length for section in SECTIONS
                     for key, length in section.SHORTEST.items()}
ROOMIEST = 15
# The lists that go on growing once each has had a few more rows.
FAVOURED = ["self", "total", "waits", "notices"]
# The lists that a screen too low for all the shortest gives up, from the first.
DISPENSABLE = ["slow-spans", "bands", "green", "activities", "spans", "total"]


def title(page: Page) -> str:
    summary = page.summary
    return bold(cut(printable(" + ".join(summary["files"])), page.width - 12)
                + f": {duration(summary['end_time'] - summary['begin_time'])}")


@functools.cache  # fitting a screen tries many lengths, each of which changes one section
def lay_out_section(section: ModuleType, page: Page, **lengths: int) -> list[str]:
    return [line for block in section.lay_out(page, lengths) if block for line in ["", *block]]


def lay_out(page: Page, lengths: Lengths) -> list[str]:
    lines = [title(page)]
    for section in SECTIONS:
        lines += lay_out_section(section, page, **{key: lengths[key] for key in section.SHORTEST})
    return lines


def with_answers(page: Page, length: int) -> list[str]:
    """The answers to other questions take the place of the sections. Health stays."""
    page.events = page.events[:1]
    blocks = [*answers.lay_out(page, length), events.further_events(page),
              *health.lay_out(page, {"notices": 3})]
    return [title(page), *(line for block in blocks if block for line in ["", *block])]


def in_full(page: Page, length: int) -> list[str]:
    lengths = dict.fromkeys(SHORTEST, length) | {"notices": len(page.summary["notices"])}
    return lay_out(page, lengths)


def fit(page: Page, height: int) -> list[str]:
    """Lengthens the lists in turn while they fit. A low screen does without blank lines, and
    then without some lists."""
    page.events = page.events[:1]
    lengths, growing = SHORTEST, dict.fromkeys(SHORTEST)
    for turn in range(ROOMIEST):
        for key in ["self", "total", *SHORTEST] if turn < 4 else FAVOURED:
            longer = lengths | {key: lengths[key] + 1}
            if key in growing and longer[key] <= ROOMIEST and len(lay_out(page, longer)) <= height:
                lengths = longer
            else:
                growing.pop(key, None)
    lines = lay_out(page, lengths)
    if len(lines) <= height:
        return lines
    for key in DISPENSABLE:
        if len(lines) - lines.count("") > height:
            lengths = lengths | {key: 0}
            lines = lay_out(page, lengths)
    return [line for line in lines if line]
