# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""Makes long C++ and Rust names fit, keeping what tells most."""

import os
import re
from collections import defaultdict

INLINE_NAMESPACE = re.compile(r"(?<=\bstd::)(__cxx11|__1)::|\[abi:cxx11\]")
STRING = re.compile(r"std::basic_string<char, std::char_traits<char>, std::allocator<char> ?>")
BRACKET = re.compile(r"operator ?(?:<=>|<<=?|>>=?|[<>]=?|->\*?)|->|(?<=\w)(?:::)?<|[<>]")
WORD = re.compile(r"[\w:]+|\S")
MAX_HINT = 24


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


def tidy(name: str) -> str:
    return STRING.sub("std::string", INLINE_NAMESPACE.sub("", name))


def shorten(name: str, width: int) -> str:
    name = tidy(name)
    for depth in 2, 1, 0:
        if len(name) > width:
            name = collapse(name, depth)
    if len(name) <= width:
        return name
    # The end has the function's own name.
    head = max(width - 1, 0) // 3
    return name[:head] + "…" + name[len(name) - max(width - 1 - head, 0):]


def find_difference(name: str, others: set[str]) -> str:
    """The word at which name parts from the one among others that is most like it."""
    same = max(len(os.path.commonprefix([name, other])) for other in others)
    word = next((word for word in WORD.finditer(name) if word.end() > same), None)
    if not word:
        return ""
    return word[0] if len(word[0]) <= MAX_HINT else word[0][max(same - word.start(), 0):][:MAX_HINT]


def shorten_apart(wanted: list[tuple[str, int]]) -> list[str]:
    """Shortens each name to its width. Those that would then read alike get a word that differs."""
    texts = [shorten(name, width) for name, width in wanted]
    alike: dict[str, list[int]] = defaultdict(list)
    for index, text in enumerate(texts):
        alike[text].append(index)
    for indices in alike.values():
        names = {tidy(wanted[index][0]) for index in indices}
        if len(names) == 1:
            continue
        hints = {name: find_difference(name, names - {name}) for name in names}
        if len(set(hints.values())) < len(names):
            hints = {name: f"{hints[name]} #{number}"
                     for number, name in enumerate(sorted(names), 1)}
        for index in indices:
            name, width = wanted[index]
            hint = f" [{hints[tidy(name)]}]" if hints[tidy(name)] else ""
            texts[index] = shorten(name, width - len(hint)) + hint
    return texts
