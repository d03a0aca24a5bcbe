# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""Makes long C++ and Rust names fit, keeping what tells most."""

import re

INLINE_NAMESPACE = re.compile(r"(?<=\bstd::)(__cxx11|__1)::|\[abi:cxx11\]")
STRING = re.compile(r"std::basic_string<char, std::char_traits<char>, std::allocator<char> ?>")
BRACKET = re.compile(r"operator ?(?:<=>|<<=?|>>=?|[<>]=?|->\*?)|->|(?<=\w)(?:::)?<|[<>]")


def collapse(name: str, depth: int) -> str:
    """Replaces the template arguments that lie deeper than depth by an ellipsis."""
    kept, start, level = [], 0, 0
    is_template: list[bool] = []
    for bracket in BRACKET.finditer(name):
        if bracket[0] in ("<", "::<"):
            # A bracket that follows no name is Rust's, as in <T as Trait>::f.
            is_template.append(bool(re.match(r"\w", name[max(bracket.start() - 1, 0)])))
            level += is_template[-1]
            if is_template[-1] and level == depth + 1:
                kept.append(name[start:bracket.end()] + "…")
        elif bracket[0] == ">" and is_template and is_template.pop():
            level -= 1
            if level == depth:
                start = bracket.start()
    return "".join(kept) + name[start:] if level == 0 else name


def shorten(name: str, width: int) -> str:
    name = STRING.sub("std::string", INLINE_NAMESPACE.sub("", name))
    for depth in 2, 1, 0:
        if len(name) > width:
            name = collapse(name, depth)
    if len(name) <= width:
        return name
    # The end has the function's own name.
    head = max(width - 1, 0) // 3
    return name[:head] + "…" + name[len(name) - max(width - 1 - head, 0):]
