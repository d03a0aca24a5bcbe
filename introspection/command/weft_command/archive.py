# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""weft archive"""

import argparse
import os
from locale import gettext as _

from .convert import find_exporter, run_tasks
from .runner import Runner, say

CONTAINERS = {".zst": "tar.zst", ".gz": "tar.gz", ".tgz": "tar.gz", ".xz": "tar.xz",
              ".bz2": "tar.bz2", ".tar": "tar", ".zip": "zip"}


def archive(runner: Runner, arguments: argparse.Namespace) -> int:
    extension = os.path.splitext(arguments.output)[1]
    arguments.container = CONTAINERS.get(extension)
    if extension and not arguments.container:
        say(_("{output}: no kind of archive has the extension {extension}, so this is a "
              ".tar.zst").format(output=arguments.output, extension=extension))
    return run_tasks(runner, arguments, find_exporter(arguments, "archive"),
                     [(arguments.files, arguments.output)])[0]
