/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include <linux/perf_event.h>

#include "support.h"

typedef struct
{
  const char *name;
  guint32 type;
  guint32 size; /* of the attr; 0 for 128 */
  guint64 config;
  guint64 period;
  guint64 sample_type;
  guint64 read_format;
  guint64 flags; /* bit n is the attr's flag n */
  guint64 branch_type;
  guint64 user_regs;
  guint64 interrupt_regs;
  guint64 id;
} Event;

#define FLAG_SAMPLE_ID_ALL (1 << 18)
#define FLAG_CONTEXT_SWITCH (1 << 26)
#define FLAG_WRITE_BACKWARD (1 << 27)

/* Makes perf.data files from the format's description, with none of Weft's code. */
typedef struct
{
  gboolean big_endian;
  gboolean pipe;
  gboolean narrow; /* the writer's long has 32 bits */
  gboolean killed;
  const char *magic;
  guint header_size; /* 0 for 104 */
  guint n_events;
  Event events[4];
  const char *features[256]; /* in pack()'s words */
  GByteArray *data;
} PerfBuilder;

GBytes *perf_finish (PerfBuilder *self);
PerfBuilder perf_builder_plain (void);
void perf_add_sample (PerfBuilder *self, guint64 time, int pid, guint64 ip);
void perf_add (PerfBuilder *self, guint32 type, guint16 misc, const char *format, ...)
    G_GNUC_PRINTF (4, 5);
