# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""Finds the inputs of a batch, and names its outputs."""

from __future__ import annotations

import enum
import os
from collections.abc import Iterator
from locale import gettext as _

from gi.repository import GLib, Weft

from .runner import Runner, has_code, open_input, say

INPUT_EXTENSIONS = (".gz", ".zst", ".xz", ".bz2", ".tar", ".tgz", ".zip", ".data", ".eventlog",
                    ".pb", ".folded", ".syscap")
# An output with one of these could be the only copy of a run, so none is ever replaced.
RECORDING_EXTENSIONS = (".data", ".eventlog")


class Kind(enum.Enum):
    INPUT, ARCHIVE, STORED, OTHER = range(4)


def classify(path: str) -> Kind:
    """A file that cannot be read counts as an input, so that its failure is reported."""
    registry, source = Weft.Registry.get_default(), open_input(path)
    try:
        importer = registry.find_importer(source, None)
        if Weft.Archive.recognizes(source, None):
            return Kind.ARCHIVE
    except GLib.Error as error:
        return Kind.OTHER if has_code(error, Weft.Error.UNKNOWN_FORMAT) else Kind.INPUT
    # Weft also reads some of its outputs, and those of an earlier batch are not wanted.
    is_output = importer.get_name() != "weft" and path.endswith(
        tuple(exporter.get_extension() for exporter in registry.get_exporters()))
    return Kind.STORED if is_output else Kind.INPUT


def is_input(path: str) -> bool:
    return classify(path) == Kind.INPUT


def list_folder(folder: str) -> list[str]:
    """Its files and folders. Links to folders are not followed."""
    paths = []
    for entry in os.scandir(folder):
        try:
            entry.stat()
            if entry.is_dir(follow_symlinks=False) or entry.is_file():
                paths.append(entry.path)
        except OSError as error:
            say(_("{path} is skipped: {cause}").format(path=entry.path, cause=error.strerror))
    return sorted(paths)


def search(runner: Runner, folder: str) -> dict[Kind, list[str]]:
    """A folder that perf made is one recording. Any other is searched."""
    found: dict[Kind, list[str]] = {kind: [] for kind in Kind}
    waiting = [folder]
    while waiting:
        runner.check_signals()
        path = waiting.pop()
        kind = classify(path)
        if kind == Kind.OTHER and os.path.isdir(path):
            waiting += reversed(list_folder(path))
        else:
            found[kind].append(path)
    return found


def find_inputs(runner: Runner, path: str) -> list[str]:
    """A folder with no recording stands for itself, so that its conversion fails."""
    if path == "-" or not os.path.isdir(path):
        return [path]
    found = search(runner, path)
    # Beside recordings, an archive is mostly a copy of them or their symbols.
    return found[Kind.INPUT] or found[Kind.ARCHIVE] or found[Kind.STORED] or [path]


def find_root(given: list[str], found: list[str]) -> str:
    """The innermost folder that holds all the inputs, and all the folders that were searched."""
    searched = set(given) - set(found)
    return os.path.commonpath([*(os.path.abspath(folder) for folder in searched),
                               *(os.path.dirname(os.path.abspath(file)) for file in found)])


def name_outputs(files: list[str], folder: str, extension: str, root: str = "") -> Iterator[str]:
    """Names each output after its input, with the folders below ROOT if that is given.

    None takes another's name, or a recording's."""
    taken = {os.path.realpath(file) for file in files}
    numbers: dict[str, int] = {}  # the last that each name was tried with
    for file in files:
        source = os.path.abspath("stdin" if file == "-" else file)
        parents, name = os.path.split(os.path.relpath(source, root or os.path.dirname(source)))
        for ending in INPUT_EXTENSIONS:
            name = name.removesuffix(ending) or name
        stem = os.path.join(folder, parents, name)
        while True:
            numbers[stem] = number = numbers.get(stem, 0) + 1
            path = f"{stem}-{number}{extension}" if number > 1 else stem + extension
            resolved = os.path.realpath(path)
            if resolved not in taken \
                    and not (extension in RECORDING_EXTENSIONS and os.path.lexists(path)):
                break
        taken.add(resolved)
        yield path
