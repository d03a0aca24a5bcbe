# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""Only the exception. Everything else in GLib is called as in C."""

from gi._error import GError as Error

__all__ = ["Error"]
