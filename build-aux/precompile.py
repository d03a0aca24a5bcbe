# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""Compiles an installed package, which its users may have no right to do for themselves."""

import compileall
import os
import sys

compileall.compile_dir(os.environ.get("DESTDIR", "") + sys.argv[1], ddir=sys.argv[1], quiet=1)
