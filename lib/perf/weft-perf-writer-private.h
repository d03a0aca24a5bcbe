/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-perf-writer.h"
#include "weft-raw-private.h"

gboolean _weft_perf_writer_adopt (WeftPerfWriter *self, WeftPerfHeader *header, GError **error);
gboolean _weft_perf_writer_can_write_file (GOutputStream *stream);
gboolean _weft_perf_writer_add_raw (WeftPerfWriter *self, const WeftRaw *raw,
                                    GCancellable *cancellable, GError **error);
