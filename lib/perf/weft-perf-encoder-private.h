/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-perf-header-private.h"
#include "weft-perf-out-private.h"

/* Turns a dictionary of a record's fields into its bytes. What is absent is zero or empty. */
typedef struct
{
  WeftPerfOut out;
  const WeftPerfEvent *event;
  GVariant *fields;
  const char *wrong; /* a field whose value does not fit */
} WeftPerfEncoder;

guint64 _weft_perf_encoder_get (WeftPerfEncoder *self, GVariant *fields, const char *name,
                                guint64 fallback);
void _weft_perf_encoder_put (WeftPerfEncoder *self, const char *name, guint width);
GVariant *_weft_perf_encoder_dup_array (WeftPerfEncoder *self, const char *name, const char *type);
void _weft_perf_encoder_put_numbers (WeftPerfEncoder *self, const char *name, gsize count,
                                     guint width);
gsize _weft_perf_encoder_count (WeftPerfEncoder *self, const char *name, const char *type);
GBytes *_weft_perf_encoder_dup_bytes (WeftPerfEncoder *self, const char *name);
void _weft_perf_encoder_put_id (WeftPerfEncoder *self, GVariant *fields, const char *name);
void _weft_perf_encoder_put_origin (WeftPerfEncoder *self);
int _weft_perf_find_encodable_kind (const char *name);
const WeftPerfEvent *_weft_perf_encode (WeftPerfOut out, GPtrArray *events, const WeftKind *kind,
                                        GVariant *fields, GError **error);
void _weft_perf_encoder_put_reading (WeftPerfEncoder *self);
void _weft_perf_encoder_put_sample (WeftPerfEncoder *self);
