# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""Makes gi.repository find this installation's Weft, and load quickly."""

import os

import gi
import gi.overrides
from gi.module import get_introspection_module


def load(typelibdir: str, librarydirs: list[str]) -> None:
    # PyGObject's overrides take a quarter of the command's start-up, so it has its own.
    gi.overrides.__path__[:] = [os.path.join(os.path.dirname(__file__), "overrides")]

    repository = gi.Repository.get_default()
    # An older PyGObject lacks these methods, and a newer one cannot load GIRepository 2.0.
    if not hasattr(repository, "prepend_library_path"):
        gi.require_version("GIRepository", "2.0")
        repository = get_introspection_module("GIRepository").Repository
    repository.prepend_search_path(typelibdir)
    for folder in librarydirs:
        repository.prepend_library_path(folder)
    gi.require_version("Weft", "1")
