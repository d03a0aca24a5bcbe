/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-binary-cache-private.h"
#include "weft-counters-private.h"
#include "weft-perf-records.h"
#include "weft-perf-writer.h"

/* Writes a recording to its reader and to its file at once. It keeps the first error, after which
 * it does nothing. */
typedef struct
{
  WeftPerfWriter *live;   /* NULL once the reader has gone */
  WeftPerfWriter *stored; /* may be NULL */
  GCancellable *abandoned;
  WeftBinaryCache *cache; /* may be NULL */
  GHashTable *binaries;   /* whose build ids have been looked for */
  gsize time_offset;      /* in a sample */
  GError *error;
} WeftTee;

void _weft_tee_init (WeftTee *self, GOutputStream *live, GOutputStream *stored,
                     const WeftCounters *counters, char **command);
void _weft_tee_clear (WeftTee *self);
void _weft_tee_add_fields (WeftTee *self, const char *kind, GVariant *fields);
void _weft_tee_add_build_id (WeftTee *self, const char *path, const char *build_id,
                             WeftPerfCpuMode mode);
void _weft_tee_add_snapshot_record (WeftTee *self, GVariant *record);
void _weft_tee_add_record (const struct perf_event_header *record, gpointer data);
void _weft_tee_flush (WeftTee *self);
void _weft_tee_finish (WeftTee *self);
