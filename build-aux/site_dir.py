# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""Prints the folder under a prefix in which this Python looks for packages, or would."""

import site
import sys
import sysconfig

prefix = sys.argv[1].rstrip("/")
known = [folder for folder in site.getsitepackages() + [site.getusersitepackages()]
         if folder.startswith(f"{prefix}/lib")]
print(known[0] if known else sysconfig.get_path("purelib", "posix_prefix", {"base": prefix}))
