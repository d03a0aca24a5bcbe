/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include <weft.h>

GInputStream *trickle_new (GBytes *bytes, gsize step, gsize fail_at);
gsize trickle_get_position (GInputStream *stream);
GInputStream *stream_for_bytes (GBytes *bytes, gsize step);
WeftReader *open_bytes (GBytes *bytes, gsize step, WeftOrder order);
GBytes *load_fixture (const char *path);
const char *get_scratch_folder (void);
char *write_file (const char *name, gconstpointer data, gsize size);
GPtrArray *pull_records (WeftReader *reader, const char *kind, GError **error);
void append_json (GString *out, gpointer record);
char *pull_json (WeftReader *reader, const char *kind, GError **error);
char *bytes_to_json (GBytes *bytes, gsize step, WeftOrder order, const char *kind, GError **error);
gint64 find_notice (GPtrArray *notices, const char *code);
WeftJob *job_for_bytes (GBytes *bytes, const char *const *options);
GBytes *run_job (WeftJob *job, const char *format, GError **error);
void assert_contains (const char *text, const char *part);
GAsyncReadyCallback store_result (void);
GAsyncResult *wait_for (GAsyncResult **result);
void pack (GByteArray *out, gboolean big_endian, const char *format, ...) G_GNUC_PRINTF (3, 4);
