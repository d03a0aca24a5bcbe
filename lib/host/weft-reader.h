/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#if !defined(WEFT_INSIDE) && !defined(WEFT_COMPILATION)
#error "Only <weft.h> or <weft-host.h> can be included directly."
#endif

#include "weft-filter.h"
#include "weft-input.h"
#include "weft-notice.h"
#include "weft-record.h"

G_BEGIN_DECLS

#define WEFT_TYPE_READER (weft_reader_get_type ())

/**
 * WeftOrder:
 * @WEFT_ORDER_TIME: by time, with ties in file order
 * @WEFT_ORDER_FILE: as the file has them
 *
 * The order in which a reader delivers records.
 *
 * Since: 1.0
 */
typedef enum
{
  WEFT_ORDER_TIME,
  WEFT_ORDER_FILE,
} WeftOrder;

/**
 * WeftDumpFlags:
 * @WEFT_DUMP_FLAGS_NONE: readable text
 * @WEFT_DUMP_FLAGS_JSON: one JSON object per line
 * @WEFT_DUMP_FLAGS_ESCAPE: escape control characters and bad UTF-8, as a terminal needs
 *
 * How [method@Weft.Reader.dump] writes.
 *
 * Since: 1.0
 */
typedef enum /*< flags >*/
{
  WEFT_DUMP_FLAGS_NONE = 0,
  WEFT_DUMP_FLAGS_JSON = 1 << 0,
  WEFT_DUMP_FLAGS_ESCAPE = 1 << 1,
} WeftDumpFlags;

WEFT_AVAILABLE_IN_1_0
G_DECLARE_DERIVABLE_TYPE (WeftReader, weft_reader, WEFT, READER, GObject)

/**
 * WeftNextRecordFunc: (skip)
 * @self: the reader
 * @cancellable: (nullable): a cancellable
 * @error: return location for an error
 *
 * Implements weft_reader_next_record().
 *
 * Returns: (transfer full) (nullable): the next record
 *
 * Since: 1.0
 */
typedef WeftRecord *(*WeftNextRecordFunc) (WeftReader *self, GCancellable *cancellable,
                                           GError **error);

/**
 * WeftReaderClass:
 * @parent_class: the parent class
 * @read: emits the remaining records
 * @read_async: emits them from the caller's main context
 * @read_finish: ends that; by default the result is a `GTask` with a boolean
 * @next_record: gives the next record
 * @summarize: counts the remaining records
 * @dump: prints the remaining records
 * @dup_notices: lists what is known of the recording's health
 * @close: lets go of the input and the buffers; it is called once, while no operation runs.
 *   Since: 1.1
 *
 * What a reader of one format implements. The base class runs one operation at a time.
 *
 * Since: 1.0
 */
struct _WeftReaderClass
{
  GObjectClass parent_class;

  gboolean (*read) (WeftReader *self, GCancellable *cancellable, GError **error);
  void (*read_async) (WeftReader *self, int io_priority, GCancellable *cancellable,
                      GAsyncReadyCallback callback, gpointer user_data);
  gboolean (*read_finish) (WeftReader *self, GAsyncResult *result, GError **error);
  WeftNextRecordFunc next_record;
  GVariant *(*summarize) (WeftReader *self, GCancellable *cancellable, GError **error);
  gboolean (*dump) (WeftReader *self, GOutputStream *stream, WeftDumpFlags flags,
                    GCancellable *cancellable, GError **error);
  GPtrArray *(*dup_notices) (WeftReader *self);
  void (*close) (WeftReader *self);

  /*< private >*/
  gpointer padding[10];
};

WEFT_AVAILABLE_IN_1_0
WeftReader *weft_reader_open_input (WeftInput *input, GCancellable *cancellable, GError **error);
WEFT_AVAILABLE_IN_1_0
WeftReader *weft_reader_open (GFile *file, GCancellable *cancellable, GError **error);
WEFT_AVAILABLE_IN_1_0
WeftReader *weft_reader_open_stream (GInputStream *stream, GCancellable *cancellable,
                                     GError **error);
WEFT_AVAILABLE_IN_1_0
void weft_reader_open_input_async (WeftInput *input, int io_priority, GCancellable *cancellable,
                                   GAsyncReadyCallback callback, gpointer user_data);
WEFT_AVAILABLE_IN_1_0
void weft_reader_open_async (GFile *file, int io_priority, GCancellable *cancellable,
                             GAsyncReadyCallback callback, gpointer user_data);
WEFT_AVAILABLE_IN_1_0
void weft_reader_open_stream_async (GInputStream *stream, int io_priority,
                                    GCancellable *cancellable, GAsyncReadyCallback callback,
                                    gpointer user_data);
WEFT_AVAILABLE_IN_1_0
WeftReader *weft_reader_open_finish (GAsyncResult *result, GError **error);
WEFT_AVAILABLE_IN_1_0
WeftReader *weft_reader_open_input_finish (GAsyncResult *result, GError **error);
WEFT_AVAILABLE_IN_1_0
WeftReader *weft_reader_open_stream_finish (GAsyncResult *result, GError **error);
WEFT_AVAILABLE_IN_1_0
WeftInput *weft_reader_get_input (WeftReader *self);
WEFT_AVAILABLE_IN_1_0
WeftOrder weft_reader_get_order (WeftReader *self);
WEFT_AVAILABLE_IN_1_0
void weft_reader_set_order (WeftReader *self, WeftOrder order);
WEFT_AVAILABLE_IN_1_0
gboolean weft_reader_get_follow (WeftReader *self);
WEFT_AVAILABLE_IN_1_0
void weft_reader_set_follow (WeftReader *self, gboolean follow);
WEFT_AVAILABLE_IN_1_0
WeftFilter *weft_reader_get_filter (WeftReader *self);
WEFT_AVAILABLE_IN_1_0
void weft_reader_set_filter (WeftReader *self, WeftFilter *filter);
WEFT_AVAILABLE_IN_1_0
double weft_reader_get_progress (WeftReader *self);
WEFT_AVAILABLE_IN_1_0
void weft_reader_report_progress (WeftReader *self, double progress);
WEFT_AVAILABLE_IN_1_0
gboolean weft_reader_get_paused (WeftReader *self);
WEFT_AVAILABLE_IN_1_0
void weft_reader_pause (WeftReader *self);
WEFT_AVAILABLE_IN_1_0
void weft_reader_resume (WeftReader *self);
WEFT_AVAILABLE_IN_1_1
void weft_reader_close (WeftReader *self);
WEFT_AVAILABLE_IN_1_1
gboolean weft_reader_get_closed (WeftReader *self);
WEFT_AVAILABLE_IN_1_0
GPtrArray *weft_reader_dup_notices (WeftReader *self);
WEFT_AVAILABLE_IN_1_0
gboolean weft_reader_read (WeftReader *self, GCancellable *cancellable, GError **error);
WEFT_AVAILABLE_IN_1_0
void weft_reader_read_async (WeftReader *self, int io_priority, GCancellable *cancellable,
                             GAsyncReadyCallback callback, gpointer user_data);
WEFT_AVAILABLE_IN_1_0
gboolean weft_reader_read_finish (WeftReader *self, GAsyncResult *result, GError **error);
WEFT_AVAILABLE_IN_1_0
WeftRecord *weft_reader_next_record (WeftReader *self, GCancellable *cancellable, GError **error);
WEFT_AVAILABLE_IN_1_0
gboolean weft_reader_emit_next (WeftReader *self, GCancellable *cancellable, GError **error);
WEFT_AVAILABLE_IN_1_0
GVariant *weft_reader_summarize (WeftReader *self, GCancellable *cancellable, GError **error);
WEFT_AVAILABLE_IN_1_0
void weft_reader_summarize_async (WeftReader *self, int io_priority, GCancellable *cancellable,
                                  GAsyncReadyCallback callback, gpointer user_data);
WEFT_AVAILABLE_IN_1_0
GVariant *weft_reader_summarize_finish (WeftReader *self, GAsyncResult *result, GError **error);
WEFT_AVAILABLE_IN_1_0
gboolean weft_reader_dump (WeftReader *self, GOutputStream *stream, WeftDumpFlags flags,
                           GCancellable *cancellable, GError **error);
WEFT_AVAILABLE_IN_1_0
void weft_reader_dump_async (WeftReader *self, GOutputStream *stream, WeftDumpFlags flags,
                             int io_priority, GCancellable *cancellable,
                             GAsyncReadyCallback callback, gpointer user_data);
WEFT_AVAILABLE_IN_1_0
gboolean weft_reader_dump_finish (WeftReader *self, GAsyncResult *result, GError **error);

G_END_DECLS
