# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""weft annotate"""

from __future__ import annotations

import argparse
import json
from locale import gettext as _

from gi.repository import Weft

from .annotate_text import Listing
from .functions import failure, find_function
from .jobs import make_job
from .questions import describe
from .report import load, measure_screen
from .runner import DONE, Runner, items, say_notices, write_text


def may_have_code(function: Weft.Function) -> bool:
    """The kernel's code is not at hand, and a built-in cost centre such as GC has none."""
    frame = function.get_frame()
    is_built_in = frame.get_module() and not frame.get_line() and not frame.get_address()
    return function.get_kind() in (Weft.FrameKind.USER, Weft.FrameKind.INLINED) and not is_built_in


def find_hottest(selection: Weft.Selection) -> Weft.Function:
    functions = [cost.get_item() for cost in items(selection.list_functions())
                 if cost.get_self_samples()]
    if not functions:
        raise failure(_("there are no samples"))
    return next(filter(may_have_code, functions), functions[0])


def annotate(runner: Runner, arguments: argparse.Namespace) -> int:
    job = make_job(arguments, arguments.files)
    profile = Weft.Profile.new_with_flags(Weft.ProfileFlags.SAMPLES_ONLY
                                          | Weft.ProfileFlags.ONE_EVENT)
    status = load(runner, job, profile, arguments.files)
    selection = profile.select()
    function = find_function(selection, arguments.function) if arguments.function \
        else find_hottest(selection)
    annotation = Weft.Annotation.new_finish(
        runner.wait(Weft.Annotation.new_async, selection, function, job))

    event = selection.get_event()
    result = {
        "event": {"name": event.get_name(), "unit": event.get_unit(),
                  "total": selection.get_total(), "samples": selection.get_n_samples()},
        "function": describe(selection.sum_function(function)),
        "lines": list(map(describe, items(annotation.list_lines()))),
        "instructions": [
            describe(cost) | {"address": hex(cost.get_address()), "text": cost.get_name(),
                              "name": cost.get_frame().get_name()}
            for cost in items(annotation.list_instructions())],
        "complete": status == DONE,
    }
    listing = Listing(result, annotation.get_text, function.get_frame().get_name(),
                      measure_screen().columns)
    wants_instructions = arguments.asm or not listing.has_source()
    notices = [notice for notice in annotation.get_notices()
               if notice.get_code() != "no-instructions" or wants_instructions]
    say_notices([*job.get_notices(), *notices])
    if arguments.json:
        write_text(json.dumps(result, indent=2, sort_keys=True))
    elif not result["lines"] and not result["instructions"]:
        raise failure(_("neither the lines nor the instructions of {} are known")
                      .format(function.get_name()))
    else:
        write_text("\n".join(listing.lay_out(wants_instructions)))
    return status
