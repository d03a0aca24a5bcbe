/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-eventlog-reader.h"
#include "weft-eventlog-source-private.h"
#include "weft-format-reader-private.h"

/**
 * WeftEventlogReader:
 *
 * Reads a GHC eventlog, with one signal for each kind of event.
 *
 * The earliest events are often a log's last bytes, so in time order the first signal comes
 * only once the whole input has been seen.
 *
 * Since: 1.0
 */
struct _WeftEventlogReader
{
  WeftFormatReader parent_instance;
};

G_DEFINE_FINAL_TYPE (WeftEventlogReader, weft_eventlog_reader, WEFT_TYPE_FORMAT_READER)

static void
weft_eventlog_reader_class_init (WeftEventlogReaderClass *klass)
{
  _weft_format_reader_add_signals (WEFT_TYPE_EVENTLOG_READER, &weft_eventlog_schema);
}

static void
weft_eventlog_reader_init (WeftEventlogReader *self)
{
}

/**
 * weft_eventlog_reader_new:
 * @input: the log
 * @cancellable: (nullable): a cancellable
 * @error: return location for an error
 *
 * Reads a log's header, which may block. It needs no plugin.
 *
 * Returns: (transfer full): a new reader
 *
 * Since: 1.0
 */
WeftEventlogReader *
weft_eventlog_reader_new (WeftInput *input, GCancellable *cancellable, GError **error)
{
  g_return_val_if_fail (WEFT_IS_INPUT (input), NULL);

  return _weft_format_reader_new (WEFT_TYPE_EVENTLOG_READER,
                                  _weft_eventlog_source_open (input, cancellable, error));
}

/**
 * weft_eventlog_reader_get_header:
 * @self: the reader
 *
 * Gets the reader's header.
 *
 * Returns: (transfer none): the header; of a restarted log, the first
 *
 * Since: 1.0
 */
WeftEventlogHeader *
weft_eventlog_reader_get_header (WeftEventlogReader *self)
{
  g_return_val_if_fail (WEFT_IS_EVENTLOG_READER (self), NULL);

  return _weft_format_reader_get_header (WEFT_READER (self));
}
