# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""The answers to weft report's other questions, as they stand in its JSON."""

from __future__ import annotations

import argparse
import itertools
from collections.abc import Iterable
from locale import gettext as _
from typing import Any

from gi.repository import Weft

from .functions import failure, find_function
from .runner import items

Answers = dict[str, Any]
# Python's JSON writer and most readers recurse for each level.
MAX_TREE_DEPTH = 200


def are_asked(arguments: argparse.Namespace) -> bool:
    return any([arguments.callers, arguments.callees, arguments.tree, arguments.inverted,
                arguments.by, arguments.lines])


def describe(cost: Weft.Cost) -> Answers:
    row = {"name": cost.get_name(), "self": cost.get_self(), "total": cost.get_total(),
           "samples": cost.get_self_samples()}
    if cost.get_library():
        row["library"] = cost.get_library()
    if cost.get_line():
        row |= {"file": cost.get_source_file(), "line": cost.get_line()}
    return row


def describe_list(costs: Iterable[Weft.Cost], limit: int) -> list[Answers]:
    return list(map(describe, itertools.islice(costs, limit)))


def describe_tree(node: Weft.Cost, cut: float, depth: int = 0) -> Answers:
    model = node.list_children()
    children = list(items(model)) if model else []
    shown = itertools.takewhile(lambda child: child.get_total_share() >= cut,
                                children if depth < MAX_TREE_DEPTH else [])
    return describe(node) | {"children": [describe_tree(child, cut, depth + 1) for child in shown],
                             "child_count": len(children)}


def make_tree(selection: Weft.Selection, arguments: argparse.Namespace,
              function: Weft.Function | None) -> Answers:
    inverted = bool(arguments.inverted or arguments.callers)
    if function:
        selection = selection.with_transform(Weft.Transform.FOCUS_CALLERS if arguments.callers
                                             else Weft.Transform.FOCUS_FUNCTION, function)
    selection = selection.with_transform(Weft.Transform.FOLD_RECURSION, None)
    return describe_tree(selection.with_inverted(inverted).build_call_tree(), arguments.cut) \
        | {"inverted": inverted, "cut": arguments.cut}


def lacks_debug_info(cost: Weft.Cost) -> bool:
    """No compiler's flag gives lines to the kernel, to generated code or to what has no binary."""
    frame = cost.get_frame()
    return bool(not cost.get_line() and (cost.get_library() or "").startswith("/")
                and frame.get_kind() != Weft.FrameKind.KERNEL
                and frame.get_category() != Weft.FrameCategory.JIT)


def answer(selection: Weft.Selection, arguments: argparse.Namespace, limit: int,
           functions: dict[str, Weft.Function]) -> Answers:
    """For one event. functions has those that --callers and --callees name."""
    answers: Answers = {}
    for key, function in functions.items():
        costs = getattr(selection, f"list_{key}")(function)
        own = selection.sum_function(function)
        answers |= {key: describe_list(items(costs), limit), f"{key}_of": describe(own),
                    f"{key[:-1]}_count": costs.get_n_items()}
    if arguments.tree or arguments.inverted:
        answers["tree"] = make_tree(selection, arguments, next(iter(functions.values()), None))
    if arguments.by:
        costs = selection.list_code(getattr(Weft.CodeUnit, arguments.by.upper()))
        answers |= {"by": arguments.by, "groups": describe_list(items(costs), limit),
                    "group_count": costs.get_n_items()}
    if arguments.lines:
        costs = list(items(selection.list_lines(None)))
        known = [cost for cost in costs if cost.get_line()]
        answers |= {"lines": describe_list(known, limit), "line_count": len(known),
                    "without_line": sum(cost.get_self() for cost in costs if not cost.get_line()),
                    "without_debug_info": sum(cost.get_self() for cost in costs
                                              if lacks_debug_info(cost))}
    return answers


def add_answers(events: list[Answers], profile: Weft.Profile, arguments: argparse.Namespace,
                limit: int) -> None:
    whole = profile.select()
    if not events:
        raise failure(_("there are no samples"))
    functions = {key: find_function(whole, name) for key in ("callers", "callees")
                 if (name := getattr(arguments, key))}
    # A summary has the selected event first, and the others that have samples in their order.
    sampled = sorted((event for event in items(profile.list_events()) if event.get_n_samples()),
                     key=lambda event: bool(event != whole.get_event()))
    for summary, event in zip(events, sampled):
        summary |= answer(whole.with_event(event), arguments, limit, functions)
