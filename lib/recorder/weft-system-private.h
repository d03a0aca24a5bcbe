/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-perf-writer.h"

/* What the running system says of itself. @root holds its proc and sys folders. */

char *_weft_system_read (const char *root, const char *name);
gint64 _weft_system_read_setting (const char *name, gint64 fallback);
char *_weft_system_dup_value (const char *text, const char *key);
guint64 _weft_system_get_time (void);
GArray *_weft_system_list_cpus (const char *root);
GArray *_weft_system_list_tasks (const char *root, int pid);
void _weft_system_describe (WeftPerfWriter *writer, char **command);
GPtrArray *_weft_snapshot_new (void);
void _weft_snapshot_add_process (GPtrArray *records, const char *root, int pid, guint64 time,
                                 gboolean wants_data);
gboolean _weft_snapshot_add_kernel (GPtrArray *records, const char *root);
