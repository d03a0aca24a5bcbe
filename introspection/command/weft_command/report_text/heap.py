# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""The heap, and the bands of its profile."""

from __future__ import annotations

from collections.abc import Iterator
from locale import gettext as _

from .page import Blocks, Lengths, Page, Summary, size

SHORTEST = {"bands": 2}
# A band that grows slower than this share of the fastest is not listed for its growth.
NOTABLE_GROWTH = 0.01


def introduce(page: Page, heap: Summary) -> list[str]:
    figures = heap | page.summary.get("gc", {})
    parts = [text.format(size(figures[key])) for key, text in [
        ("peak_size", _("peak size {}")), ("peak_live", _("peak live data {}")),
        ("allocated", _("allocated {}")), ("allocation_rate", _("{} a second of running")),
        ("peak_census", _("largest census {}"))] if key in figures]
    return page.wrap(_("Heap: {}").format(", ".join(parts)))


def growth(band: Summary) -> str:
    rate = round(band["growth"])
    return f"{'+' if rate > 0 else '−'}{size(abs(rate))}/s" if rate else "-"


def name_cells(band: Summary) -> list[str]:
    if "source" not in band:
        return [band["name"]]
    return [band["name"].removesuffix(f" at {band['source']}"), band["source"]]


def bands(page: Page, heap: Summary, length: int) -> Iterator[str]:
    """The largest, and then those of the fastest growing that are not among them."""
    largest, growing = heap["bands"][:length], heap["bands_by_growth"][:length]
    listed = largest + [band for band in growing if band not in largest
                        and band["growth"] >= NOTABLE_GROWTH * growing[0]["growth"]]
    return page.table(
        [_("peak"), _("growth"),
         _("largest and fastest growing bands (censuses: {:n})").format(heap["censuses"])],
        [[size(band["peak"]), growth(band), *name_cells(band)] for band in listed],
        heap["band_count"])


def lay_out(page: Page, lengths: Lengths) -> Blocks:
    heap = page.summary.get("heap")
    if heap:
        yield [*introduce(page, heap),
               *(bands(page, heap, lengths["bands"]) if "bands" in heap else [])]
