# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""What is wrong with the recording."""

from __future__ import annotations

from collections.abc import Iterator
from locale import gettext as _

from gi.repository import Weft

from ..runner import describe_notice, fold_notices
from .page import Blocks, Lengths, Page, bold

SHORTEST = {"notices": 1}


def health(page: Page, length: int) -> Iterator[str]:
    """With room for every notice, the minor ones still take one line; --json has them all."""
    notices = fold_notices(page.summary["notices"])
    shown = notices[:length]
    is_well = all(notice.get_severity() <= Weft.Severity.INFO for notice in notices)
    yield bold(_("Health")) + (": " + _("nothing to report") if not notices
                               else ": " + _("good") if is_well else "")
    for notice in shown:
        yield from page.wrap(describe_notice(notice), "  ")
    if len(shown) < len(notices):
        yield "  " + _("and {} more; --top N lists them all").format(len(notices) - len(shown))


def lay_out(page: Page, lengths: Lengths) -> Blocks:
    yield list(health(page, lengths["notices"]))
