/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-perf-abi-private.h"
#include "weft-perf-event.h"
#include "weft-slice-private.h"

/* Where a name came from. A better source replaces a worse one. */
typedef enum
{
  WEFT_NAMED_BY_CONFIG,
  WEFT_NAMED_BY_TYPE_TABLE,
  WEFT_NAMED_BY_TRACING_DATA,
  WEFT_NAMED_BY_DESCRIPTION,
  WEFT_NAMED_BY_UPDATE,
} WeftNaming;

struct _WeftPerfEvent
{
  char *name;
  WeftSlice name_slice;
  WeftNaming naming;
  char *generic_name;  /* on a hybrid processor, the name without the kind of core; else NULL */
  gboolean is_off_cpu; /* the waits that perf record --off-cpu has measured */
  GBytes *attr;
  GArray *ids;
  gboolean swap;

  guint32 type;
  guint64 config;
  guint64 period;
  guint64 sample_type;
  guint64 read_format;
  guint64 flags; /* in little-endian bit order */
  guint64 branch_sample_type;
  guint64 user_regs_mask;
  guint64 interrupt_regs_mask;
  guint max_stack;
  guint64 signal_data;
  guint n_user_regs;
  guint n_interrupt_regs;
  guint trailer_size;
  guint counter_size;

  /* Where a sample keeps these, counted from the record's start. */
  guint time_offset;
  guint period_offset;
  guint head_end;
  gboolean is_plain; /* its samples have nothing behind their fixed fields but a call chain */
};

WeftPerfEvent *_weft_perf_event_new (const WeftSlice *attr, const WeftSlice *ids, gboolean swap);
WeftPerfEvent *_weft_perf_event_copy_renamed (const WeftPerfEvent *self, const WeftSlice *name,
                                              WeftNaming naming);
gboolean _weft_perf_event_is_dummy (const WeftPerfEvent *self);
gboolean _weft_perf_event_is_twin (const WeftPerfEvent *self, const WeftPerfEvent *other);
WeftEventKind _weft_perf_event_get_kind (const WeftPerfEvent *self);
char *_weft_perf_event_derive_name (const WeftPerfEvent *self);
char *_weft_perf_event_derive_generic_name (const WeftPerfEvent *self);
gboolean _weft_perf_event_parse_name (const char *name, guint32 *type, guint64 *config);
