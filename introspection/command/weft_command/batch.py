# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""Finds the inputs of a batch, and names its outputs."""

from __future__ import annotations

import os
from collections.abc import Iterator
from locale import gettext as _

from gi.repository import GLib, Weft

from .runner import Runner, has_code, open_input, say

INPUT_EXTENSIONS = (".gz", ".zst", ".tar", ".data", ".eventlog")
# An output with one of these could be the only copy of a run, so none is ever replaced.
RECORDING_EXTENSIONS = (".data", ".eventlog")


def is_input(path: str) -> bool:
    """A file that cannot be read counts as one, so that its failure is reported."""
    registry, source = Weft.Registry.get_default(), open_input(path)
    try:
        importer = registry.find_importer(source, None)
        if Weft.Archive.recognizes(source, None):
            return False  # most have no recording, and only unpacking them would tell
    except GLib.Error as error:
        return not has_code(error, Weft.Error.UNKNOWN_FORMAT)
    # Weft also reads some of its outputs, and those of an earlier batch are not wanted.
    return importer.get_name() == "weft" or not path.endswith(
        tuple(exporter.get_extension() for exporter in registry.get_exporters()))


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


def search(runner: Runner, folder: str) -> Iterator[str]:
    """A folder that perf made is one recording. Any other is searched."""
    waiting = [folder]
    while waiting:
        runner.check_signals()
        path = waiting.pop()
        if is_input(path):
            yield path
        elif os.path.isdir(path):
            waiting += reversed(list_folder(path))


def find_inputs(runner: Runner, path: str) -> list[str]:
    """A folder with no recording stands for itself, so that its conversion fails."""
    is_folder = path != "-" and os.path.isdir(path)
    return (list(search(runner, path)) if is_folder else []) or [path]


def find_root(given: list[str], found: list[str]) -> str:
    """The innermost folder that holds all the inputs, and all the folders that were searched."""
    searched = set(given) - set(found)
    return os.path.commonpath([*map(os.path.abspath, searched),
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
