/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#if !defined(WEFT_INSIDE) && !defined(WEFT_COMPILATION)
#error "Only <weft.h> or <weft-host.h> can be included directly."
#endif

#include "weft-exporter.h"
#include "weft-filter.h"
#include "weft-importer.h"

G_BEGIN_DECLS

#define WEFT_TYPE_JOB (weft_job_get_type ())

WEFT_AVAILABLE_IN_1_0
G_DECLARE_FINAL_TYPE (WeftJob, weft_job, WEFT, JOB, GObject)

WEFT_AVAILABLE_IN_1_0
WeftJob *weft_job_new (void);
WEFT_AVAILABLE_IN_1_0
void weft_job_add_input (WeftJob *self, WeftInput *input);
WEFT_AVAILABLE_IN_1_0
void weft_job_add_file (WeftJob *self, GFile *file);
WEFT_AVAILABLE_IN_1_0
GPtrArray *weft_job_get_inputs (WeftJob *self);
WEFT_AVAILABLE_IN_1_0
void weft_job_set_importer (WeftJob *self, WeftImporter *importer);
WEFT_AVAILABLE_IN_1_0
void weft_job_set_filter (WeftJob *self, WeftFilter *filter);
WEFT_AVAILABLE_IN_1_0
WeftFilter *weft_job_get_filter (WeftJob *self);
WEFT_AVAILABLE_IN_1_0
void weft_job_add_option (WeftJob *self, const char *name, const char *value);
WEFT_AVAILABLE_IN_1_0
const char *const *weft_job_get_option_values (WeftJob *self, const char *name);
WEFT_AVAILABLE_IN_1_0
const char *weft_job_get_option (WeftJob *self, const char *name);
WEFT_AVAILABLE_IN_1_0
void weft_job_add_notice (WeftJob *self, WeftNotice *notice);
WEFT_AVAILABLE_IN_1_0
GPtrArray *weft_job_get_notices (WeftJob *self);
WEFT_AVAILABLE_IN_1_0
double weft_job_get_progress (WeftJob *self);
WEFT_AVAILABLE_IN_1_0
void weft_job_report_progress (WeftJob *self, double progress);
WEFT_AVAILABLE_IN_1_0
gboolean weft_job_load (WeftJob *self, WeftSink *sink, GCancellable *cancellable, GError **error);
WEFT_AVAILABLE_IN_1_0
gboolean weft_job_write (WeftJob *self, WeftExporter *exporter, GOutputStream *stream,
                         GCancellable *cancellable, GError **error);
WEFT_AVAILABLE_IN_1_0
gboolean weft_job_save (WeftJob *self, WeftExporter *exporter, GFile *file,
                        GCancellable *cancellable, GError **error);
WEFT_AVAILABLE_IN_1_0
void weft_job_load_async (WeftJob *self, WeftSink *sink, int io_priority, GCancellable *cancellable,
                          GAsyncReadyCallback callback, gpointer user_data);
WEFT_AVAILABLE_IN_1_0
gboolean weft_job_load_finish (WeftJob *self, GAsyncResult *result, GError **error);
WEFT_AVAILABLE_IN_1_0
void weft_job_write_async (WeftJob *self, WeftExporter *exporter, GOutputStream *stream,
                           int io_priority, GCancellable *cancellable, GAsyncReadyCallback callback,
                           gpointer user_data);
WEFT_AVAILABLE_IN_1_0
gboolean weft_job_write_finish (WeftJob *self, GAsyncResult *result, GError **error);
WEFT_AVAILABLE_IN_1_0
void weft_job_save_async (WeftJob *self, WeftExporter *exporter, GFile *file, int io_priority,
                          GCancellable *cancellable, GAsyncReadyCallback callback,
                          gpointer user_data);
WEFT_AVAILABLE_IN_1_0
gboolean weft_job_save_finish (WeftJob *self, GAsyncResult *result, GError **error);

G_END_DECLS
