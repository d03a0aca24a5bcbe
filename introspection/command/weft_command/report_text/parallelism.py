# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""How busy the capabilities were, and what became of the sparks."""

from __future__ import annotations

from collections.abc import Iterator
from locale import gettext as _

from .page import Blocks, Lengths, Page, Summary, duration, share

SHORTEST = {"capabilities": 0}
USES = ("running", "gc", "sync", "idle")


def sparks(page: Page, counts: Summary) -> Iterator[str]:
    yield from page.wrap(
        _("Sparks: {created:n}; {converted:n} converted ({time}), {overflowed:n} overflowed, "
          "{dud:n} dud, {collected:n} collected, {fizzled:n} fizzled").format(
            **counts | {"time": duration(counts["time"])}))
    if "sizes" in counts:
        yield from page.wrap(
            _("each ran for a median of {median}; 99th percentile {p99}, longest {longest}").format(
                **{key: duration(value) for key, value in counts["sizes"].items()}), "  ")


def capabilities(page: Page, uses: list[Summary], length: int) -> Iterator[str]:
    is_one_program = len({use["pid"] for use in uses}) == 1
    return page.table(
        [_("running"), _("GC"), _("GC sync"), _("idle"), _("capability")],
        [[*(share(use[key], sum(use[key] for key in USES)) for key in USES),
          str(use["capability"]) if is_one_program else f"{use['pid']}/{use['capability']}"]
         for use in uses[:length]], len(uses))


def lay_out(page: Page, lengths: Lengths) -> Blocks:
    lines: list[str] = []
    parallelism = page.summary.get("parallelism")
    if parallelism and any(use["capability"] > 0 for use in parallelism["capabilities"]):
        uses = parallelism["capabilities"]
        lines += page.wrap(
            _("Parallelism: on average {:.2f} of {} capabilities ran Haskell threads").format(
                parallelism["mean"], len({use["capability"] for use in uses})))
        # One row would say nothing that the mean does not.
        lines += capabilities(page, uses, 2 * lengths["capabilities"])
    if "sparks" in page.summary:
        lines += sparks(page, page.summary["sparks"])
    yield lines
