# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""What is wrong with the recording."""

from __future__ import annotations

from collections.abc import Iterator
from locale import gettext as _

from .page import Blocks, Lengths, Page, bold

SHORTEST = {"notices": 1}


def health(page: Page, length: int) -> Iterator[str]:
    notices = page.summary["notices"]
    shown = notices[:length]
    yield bold(_("Health")) + (
        "" if notices else ": " + _("nothing to report"))
    for notice in shown:
        advice = f". {notice['advice']}" if "advice" in notice else ""
        yield from page.wrap(notice["message"] + advice, "  ")
    if len(shown) < len(notices):
        yield "  " + _("and {} more; --top N lists them all").format(len(notices) - len(shown))


def lay_out(page: Page, lengths: Lengths) -> Blocks:
    yield list(health(page, lengths["notices"]))
