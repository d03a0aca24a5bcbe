# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""weft archive"""

import argparse

from .convert import find_exporter, run_tasks
from .runner import Runner

CONTAINERS = {".tar.gz": "tar.gz", ".tgz": "tar.gz", ".tar.xz": "tar.xz", ".tar.bz2": "tar.bz2",
              ".tar": "tar", ".zip": "zip"}


def archive(runner: Runner, arguments: argparse.Namespace) -> int:
    arguments.container = [container for extension, container in CONTAINERS.items()
                           if arguments.output.endswith(extension)]
    return run_tasks(runner, arguments, find_exporter(arguments, "archive"),
                     [(arguments.files, arguments.output)])[0]
