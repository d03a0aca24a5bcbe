# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""Only the streams for descriptors, which GLib 2.86 has moved to a namespace of their own."""

import gi
from gi.module import get_introspection_module

__all__ = []

if not hasattr(get_introspection_module("Gio"), "UnixInputStream"):
    gi.require_version("GioUnix", "2.0")
    UnixInputStream = get_introspection_module("GioUnix").InputStream
    UnixOutputStream = get_introspection_module("GioUnix").OutputStream
    __all__ += ["UnixInputStream", "UnixOutputStream"]
