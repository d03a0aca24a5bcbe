# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""Loads the widgets' library at its import, so that GtkBuilder finds their types by name."""

from gi.module import get_introspection_module

getattr(get_introspection_module("WeftGtk"), "State")

__all__: list[str] = []
