# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""Writes the man page: a template, filled in from the command's own usage.

usage: manpage.py VERSION TEMPLATE OUTPUT DEPFILE"""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path

COMMAND = Path(__file__).resolve().parent.parent / "introspection/command"
sys.path.insert(0, str(COMMAND))

from weft_command.usage import list_commands, make_parser  # noqa: E402

Group = argparse._ArgumentGroup


def escape(text: str) -> str:
    plain = text.replace("\\", "\\e").replace("-", "\\-").replace("…", "...").replace("%%", "%")
    return "\\&" + plain if plain.startswith((".", "'")) else plain


def spell(action: argparse.Action) -> str:
    value = action.metavar or "|".join(action.choices or [])
    words = [", ".join(f"\\fB{escape(flag)}\\fR" for flag in action.option_strings),
             f"\\fI{escape(str(value))}\\fR" if value else ""]
    return " ".join(filter(None, words))


def list_actions(group: Group) -> Iterator[str]:
    for action in group._group_actions:
        if action.help and action.dest != "help":
            yield from (".TP", spell(action), escape(action.help))


def split_groups(parser: argparse.ArgumentParser) -> tuple[list[Group], list[Group]]:
    """argparse's own two groups, and those that the command has given a title."""
    return parser._action_groups[:2], parser._action_groups[2:]


def write_synopsis(name: str, parser: argparse.ArgumentParser) -> str:
    words = [f"\\fBweft {name}\\fR [\\fIOPTION\\fR...]"]
    for action in parser._actions:
        if action.option_strings and action.required:
            words.append(f"\\fB{escape(action.option_strings[0])}\\fR \\fI{action.metavar}\\fR")
    for action in split_groups(parser)[0][0]._group_actions:
        shape = {"?": "[{}]", "*": "[{}...]", "+": "{}...",
                 argparse.REMAINDER: "[\\fB\\-\\-\\fR] [{}...]"}.get(str(action.nargs), "{}")
        words.append(shape.format(f"\\fI{action.metavar}\\fR"))
    return " ".join(words)


def describe_command(name: str, parser: argparse.ArgumentParser) -> Iterator[str]:
    summary, examples = list_commands()[name]
    yield from (f".SS weft {name}", escape(f"{summary[0].upper()}{summary[1:]}."), ".IP", ".EX")
    yield from (escape(f"weft {example}") for example in examples)
    yield ".EE"
    for group in split_groups(parser)[0]:
        yield from list_actions(group)


def describe_groups(parsers: dict[str, argparse.ArgumentParser]) -> Iterator[str]:
    """Each titled group once, with the commands that take each of its options."""
    groups: dict[str, dict[tuple[str, str], list[str]]] = {}
    for name, parser in parsers.items():
        for group in split_groups(parser)[1]:
            for action in group._group_actions:
                entry = spell(action), escape(action.help or "")
                groups.setdefault(str(group.title), {}).setdefault(entry, []).append(name)
    for title, entries in groups.items():
        usual = max(entries.values(), key=len)
        yield from (f".SS {escape(title[0].upper() + title[1:])}", f"For {', '.join(usual)}.")
        for (flags, summary), names in entries.items():
            yield from (".TP", flags, summary)
            if names != usual:
                yield f"(only for {', '.join(names)})"


def fill(template: str, version: str) -> str:
    parsers = {name: make_parser(name) for name in list_commands()}
    parts = {"VERSION": [version],
             "SYNOPSIS": [write_synopsis(*entry) for entry in parsers.items()],
             "COMMANDS": [line for entry in parsers.items() for line in describe_command(*entry)],
             "GROUPS": list(describe_groups(parsers))}
    for name, lines in parts.items():
        template = template.replace(f"@{name}@", "\n".join(lines))
    return template


def main(version: str, template: str, output: str, depfile: str) -> None:
    Path(output).write_text(fill(Path(template).read_text("utf-8"), version), "utf-8")
    sources = [str(path).replace(" ", "\\ ") for path in COMMAND.glob("weft_command/usage/*.py")]
    Path(depfile).write_text(f"{output}: {' '.join(sources)}\n", "utf-8")


main(*sys.argv[1:])
