/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-format-reader-private.h"
#include "weft-perf-reader.h"
#include "weft-perf-records-private.h"
#include "weft-perf-source-private.h"

/**
 * WeftPerfReader:
 *
 * Reads a Linux `perf.data` recording, with one signal for each kind of record.
 *
 * Since: 1.0
 */
G_DEFINE_TYPE (WeftPerfReader, weft_perf_reader, WEFT_TYPE_FORMAT_READER)

static void
weft_perf_reader_class_init (WeftPerfReaderClass *klass)
{
  _weft_format_reader_add_signals (WEFT_TYPE_PERF_READER, &weft_perf_schema);
}

static void
weft_perf_reader_init (WeftPerfReader *self)
{
}

/**
 * weft_perf_reader_new:
 * @input: the recording
 * @cancellable: (nullable): a cancellable
 * @error: return location for an error
 *
 * Reads a recording's header, which may block. It needs no plugin.
 *
 * Returns: (transfer full): a new reader
 *
 * Since: 1.0
 */
WeftPerfReader *
weft_perf_reader_new (WeftInput *input, GCancellable *cancellable, GError **error)
{
  g_return_val_if_fail (WEFT_IS_INPUT (input), NULL);

  return _weft_format_reader_new (WEFT_TYPE_PERF_READER,
                                  _weft_perf_source_open (input, cancellable, error));
}

/**
 * weft_perf_reader_get_header:
 * @self: the reader
 *
 * Gets the reader's header.
 *
 * Returns: (transfer none): the header, which knows the event of every record delivered so far
 *
 * Since: 1.0
 */
WeftPerfHeader *
weft_perf_reader_get_header (WeftPerfReader *self)
{
  g_return_val_if_fail (WEFT_IS_PERF_READER (self), NULL);

  return _weft_format_reader_get_header (WEFT_READER (self));
}
