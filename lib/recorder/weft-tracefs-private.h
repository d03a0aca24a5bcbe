/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-perf-writer.h"

/* A tracepoint of the running kernel. */
typedef struct
{
  char *system;
  char *format; /* the text that describes its fields */
  char *header_page;
  char *header_event;
  guint64 id;
} WeftTracefsEntry;

WeftTracefsEntry *_weft_tracefs_find (const char *name, GError **error);
void _weft_tracefs_entry_free (WeftTracefsEntry *self);
GBytes *_weft_tracefs_describe (WeftTracefsEntry *const *entries, guint n_entries);
