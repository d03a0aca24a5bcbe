/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-processes-private.h"

WeftProcesses *_weft_processes_new_for_job (WeftJob *job, WeftPerfReader *reader,
                                            GCancellable *cancellable, GError **error);
