/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-job.h"

GFile *_weft_find_source (WeftJob *job, const char *path, const char *build_id,
                          gboolean *is_download, GCancellable *cancellable);
