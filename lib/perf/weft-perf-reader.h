/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#if !defined(WEFT_INSIDE) && !defined(WEFT_COMPILATION)
#error "Only <weft.h> or <weft-host.h> can be included directly."
#endif

#include "weft-format-reader.h"
#include "weft-perf-header.h"
#include "weft-perf-records.h"

G_BEGIN_DECLS

#define WEFT_TYPE_PERF_READER (weft_perf_reader_get_type ())

WEFT_AVAILABLE_IN_1_0
G_DECLARE_DERIVABLE_TYPE (WeftPerfReader, weft_perf_reader, WEFT, PERF_READER, WeftFormatReader)

/**
 * WeftPerfReaderClass:
 * @parent_class: the parent class
 *
 * Only Weft's own recorder derives from it.
 *
 * Since: 1.0
 */
struct _WeftPerfReaderClass
{
  WeftFormatReaderClass parent_class;
};

WEFT_AVAILABLE_IN_1_0
WeftPerfReader *weft_perf_reader_new (WeftInput *input, GCancellable *cancellable, GError **error);
WEFT_AVAILABLE_IN_1_0
WeftPerfHeader *weft_perf_reader_get_header (WeftPerfReader *self);

G_END_DECLS
