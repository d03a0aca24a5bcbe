# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""From a name on the command line to a function of the profile."""

from __future__ import annotations

from locale import gettext as _

from gi.repository import GLib, Weft

from .runner import items, printable, say

MAX_SUGGESTIONS = 5


def failure(message: str) -> GLib.Error:
    return GLib.Error(message, GLib.quark_to_string(Weft.error_quark()), Weft.Error.INVALID_OPTION)


def find_function(selection: Weft.Selection, name: str) -> Weft.Function:
    """Takes the whole name, or any part that only one function has."""
    name = printable(name)
    exact = selection.find_function(name)
    if exact and exact.get_name() == name:
        return exact
    matches = sorted((cost for cost in items(selection.list_functions())
                      if name in cost.get_name()),
                     key=Weft.Cost.get_total, reverse=True)
    if exact:
        matches = [cost for cost in matches if cost.get_frame().get_name() == name]
    if not matches:
        raise failure(_("no sample has a function with “{}” in its name").format(name))
    others = ", ".join(cost.get_name() for cost in matches[1:MAX_SUGGESTIONS + 1]) \
        + (", …" if len(matches) > MAX_SUGGESTIONS + 1 else "")
    if others:
        say(_("“{name}” is taken for {hottest}, the hottest that matches; there is also {others}")
            .format(name=name, hottest=matches[0].get_name(), others=others))
    return matches[0].get_item()
