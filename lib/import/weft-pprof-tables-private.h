/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-import-private.h"
#include "weft-protobuf-private.h"

/* The fields of pprof's message Profile. */
enum
{
  WEFT_PPROF_SAMPLE_TYPE = 1,
  WEFT_PPROF_SAMPLE = 2,
  WEFT_PPROF_MAPPING = 3,
  WEFT_PPROF_LOCATION = 4,
  WEFT_PPROF_FUNCTION = 5,
  WEFT_PPROF_STRING = 6,
  WEFT_PPROF_DURATION = 10,
  WEFT_PPROF_PERIOD_TYPE = 11,
  WEFT_PPROF_PERIOD = 12,
  WEFT_PPROF_COMMENT = 13,
  WEFT_PPROF_DEFAULT_TYPE = 14,
  WEFT_PPROF_N_FIELDS = 16,
};

/* The strings, mappings, functions and locations of a profile, to which its samples refer. */
typedef struct _WeftPprofTables WeftPprofTables;

WeftPprofTables *_weft_pprof_tables_new (WeftImport *import);
void _weft_pprof_tables_free (WeftPprofTables *self);
gboolean _weft_pprof_tables_add (WeftPprofTables *self, const WeftWireField *field);
gboolean _weft_pprof_tables_has_string (WeftPprofTables *self, guint64 index);
const char *_weft_pprof_tables_get_string (WeftPprofTables *self, guint64 index);
const char *_weft_pprof_tables_get_program (WeftPprofTables *self);
gboolean _weft_pprof_tables_push_frames (WeftPprofTables *self, guint64 location, GArray *frames);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftPprofTables, _weft_pprof_tables_free)
