# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""What stands out."""

from __future__ import annotations

from .page import Blocks, Lengths, Page

SHORTEST: Lengths = {}


def lay_out(page: Page, lengths: Lengths) -> Blocks:
    yield [line for finding in page.summary["findings"]
           for line in page.wrap(f"* {finding['message']} {finding['advice']}")]
