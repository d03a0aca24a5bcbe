/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-processes-private.h"

gboolean _weft_search_configure (WeftSearch *self, WeftJob *job, GCancellable *cancellable,
                                 GError **error);
WeftProcesses *_weft_processes_new_for_job (WeftJob *job, WeftPerfReader *reader,
                                            GCancellable *cancellable, GError **error);
