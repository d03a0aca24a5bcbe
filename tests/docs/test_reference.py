# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""The reference pages, the man page and the completions cover what the code has."""

import functools
import os
import re
from pathlib import Path

from harness import TESTS, WEFT, main, need, run, weft

ROOT = TESTS.parent
DOCS = ROOT / "docs"
MAN_PAGE = Path(WEFT).parent.parent / "data/weft.1"
FLAG = r"(?<![\w-])--?[a-zA-Z][a-z-]*"


@functools.cache
def flags_by_command():
    commands = re.findall(r"^    (\w+) ", weft("--help").stdout.decode(), re.MULTILINE)
    assert {"info", "report"} <= set(commands)
    helps = {command: weft(command, "--help").stdout.decode() for command in commands}
    assert all("examples:" in text for text in helps.values())
    return {command: {flag for line in re.findall(r"^  (-.*?)(?:  |$)", text, re.MULTILINE)
                      for flag in re.findall(FLAG, line)} - {"-h", "--help"}
            for command, text in helps.items()}


def first_column(page, pattern, start=""):
    cells = re.findall(rf"^\| (`{start}.*?) \| ", (DOCS / page).read_text(), re.MULTILINE)
    return set(re.findall(pattern, " ".join(cells)))


@functools.cache
def library_source():
    return "".join(path.read_text() for path in ROOT.glob("lib/**/*.c"))


def test_options():
    flags = dict(flags_by_command())
    listed = first_column("command.md", r"`weft (\w+)")
    assert listed == set(flags), listed ^ set(flags)
    for page, offered in [("recording.md", flags.pop("record")),
                          ("command.md", set().union(*flags.values()))]:
        listed = first_column(page, FLAG, start="-")
        assert listed == offered, (page, listed ^ offered)


def test_formats():
    formats = weft("convert", "--list-formats").stdout.decode()
    page = (DOCS / "formats.md").read_text()
    for name, extension in re.findall(r"^(\S+) +(\S+)", formats, re.MULTILINE):
        assert f"| `{name}` | `{extension}` |" in page, name
        assert name in weft("convert", "--help").stdout.decode().split("--to FORMAT ")[1], name


def test_job_options():
    read = set(re.findall(r'(?:_get_option\w*|is_on) \([\w>.-]+, "([a-z-]+)"', library_source()))
    listed = first_column("job-options.md", r"`([a-z-]+)`")
    assert len(read) > 5 and read <= listed, read - listed
    assert all(f'"{option}"' in library_source() for option in listed)


def test_notice_codes():
    given = set(re.findall(
        r"(?:notice(?:_new\w*)?|_take_info|report(?:_sh?a\w+)?|explain|\(Cause\))"
        r' ?[({]\s*(?:[\w&>.-]+,\s+)*"([a-z-]+)",', library_source())) - {"minor-notices"}
    listed = first_column("notices.md", r"`([a-z-]+)`") - {"error", "warning", "info", "minor"}
    assert len(given) > 50 and given <= listed, given - listed
    assert not (gone := {code for code in listed if f'"{code}"' not in library_source()}), gone


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_links():
    broken = []
    for page in ROOT / "README.md", *DOCS.glob("*.md"):
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", page.read_text()):
            target = page.parent / path if path else page
            if not target.exists() or anchor and anchor not in anchors_of(target):
                broken.append(f"{page.name}: {path}#{anchor}")
    assert not broken, broken
    index = (DOCS / "README.md").read_text()
    assert [page.name for page in DOCS.glob("*.md") if f"({page.name})" not in index] \
        == ["README.md"]


def test_man_page():
    text = re.sub(r"\\f[BIR]", "", MAN_PAGE.read_text()).replace("\\-", "-")
    for command, flags in flags_by_command().items():
        assert f"weft {command} [" in text and flags <= set(re.findall(FLAG, text)), command
    need("groff")
    assert run("groff", "-man", "-ww", "-z", "-Kutf8", MAN_PAGE).stderr == b""


def complete(*words):
    return run("bash", "-c", 'source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); '
               '_weft "$1" "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[@]}"',
               ROOT / "data/weft.bash", WEFT, *words, env=os.environ).stdout.decode().split()


def test_completion():
    assert set(complete("")) == {"--help", "--version", *flags_by_command()}
    for command, flags in flags_by_command().items():
        assert set(complete(command, "--")) == {"--help", *(f for f in flags if len(f) > 2)}
    assert complete("convert", "--to", "fol") == ["folded"]
    assert complete("dump", "--order", "") == ["time", "file"]
    assert complete("merge", "--o") == ["--output"]
    assert "bash" in complete("record", "--", "bas")
    assert complete("info", "--", "--") == complete("merge", "-o", "") == []


main(globals())
