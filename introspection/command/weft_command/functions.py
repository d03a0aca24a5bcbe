# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""From a name on the command line to a function of the profile."""

from __future__ import annotations

import re
from locale import gettext as _

from gi.repository import GLib, Weft

from .report_text.names import shorten_apart
from .runner import items, printable, say

MAX_SUGGESTIONS = 5
NAME_WIDTH = 60
UNNAMED = re.compile(r" \(unnamed code\)|\+0x[0-9a-f]+$")
MUCH = 0.05
REMNANT = 0.01


def failure(message: str) -> GLib.Error:
    return GLib.Error(message, GLib.quark_to_string(Weft.error_quark()), Weft.Error.INVALID_OPTION)


def mention_unnamed_haskell(selection: Weft.Selection) -> None:
    """GHC moves the body of an optimized function into local code, which has no symbol."""
    share = sum(cost.get_self() for cost in items(selection.list_functions())
                if cost.get_frame().get_category() == Weft.FrameCategory.HASKELL
                and UNNAMED.search(cost.get_name())) / max(selection.get_total(), 1)
    if share >= MUCH:
        say(_("{:.0%} of the profile is in Haskell code that has no name, and the function may be "
              "there. Build with ghc -g to name it.").format(share))


def match_function(selection: Weft.Selection, name: str) -> Weft.Function | None:
    exact = selection.find_function(name)
    if exact and exact.get_name() == name:
        return exact
    matches = sorted((cost for cost in items(selection.list_functions())
                      if name in cost.get_name()),
                     key=Weft.Cost.get_total, reverse=True)
    if exact:
        matches = [cost for cost in matches if cost.get_frame().get_name() == name]
    if len(matches) > 1:
        hottest, *others = shorten_apart([(cost.get_name(), NAME_WIDTH)
                                          for cost in matches[:MAX_SUGGESTIONS + 1]])
        if len(matches) > MAX_SUGGESTIONS + 1:
            others.append("…")
        say(_("“{name}” is taken for {hottest}, the hottest that matches; there is also {others}")
            .format(name=name, hottest=hottest, others=", ".join(others)))
    return matches[0].get_item() if matches else None


def find_function(selection: Weft.Selection, name: str) -> Weft.Function:
    """Takes the whole name, or any part that only one function has."""
    name = printable(name)
    function = match_function(selection, name)
    if not function or (function.get_frame().get_category() == Weft.FrameCategory.HASKELL
                        and selection.sum_function(function).get_total_share() < REMNANT):
        mention_unnamed_haskell(selection)
    if not function:
        raise failure(_("no sample has a function with “{}” in its name").format(name))
    return function
