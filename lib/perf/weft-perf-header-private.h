/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-perf-event-private.h"
#include "weft-perf-header.h"
#include "weft-perf-records-private.h"
#include "weft-perf-tracepoints-private.h"

#define WEFT_PERF_N_FEATURES 256
#define WEFT_PERF_NO_EVENT 0xffff

/* The flags of a WeftRaw */
enum
{
  WEFT_PERF_RAW_NO_TRAILER = 1 << 0,
  WEFT_PERF_RAW_ORPHAN = 1 << 1, /* laid out like its event, but not known to be of it */
  WEFT_PERF_RAW_PLAIN = 1 << 2, /* a plain event's sample, with its address, task and whole chain */
};

struct _WeftPerfHeader
{
  GObject parent_instance;

  gboolean swap;
  gboolean is_pipe;
  guint64 n_bytes;  /* of its features, with those that were replaced */
  guint64 n_copied; /* entries of all the headers before it */
  gboolean sealed;  /* other threads may see it, so it no longer changes */
  GPtrArray *events;
  GHashTable *ids;        /* to the event's index */
  GHashTable *type_names; /* by config, from the old table of event types */
  GHashTable *tracepoints;
  GBytes *features[WEFT_PERF_N_FEATURES];
};

/* An entry of the build id table. The slices point into the table. */
typedef struct
{
  int pid;
  guint cpu_mode;
  WeftSlice id;
  WeftSlice filename;
} WeftPerfBuildId;

WeftPerfHeader *_weft_perf_header_new (gboolean swap, gboolean is_pipe);
WeftPerfHeader *_weft_perf_header_copy (WeftPerfHeader *self);
gboolean _weft_perf_header_add_id (WeftPerfHeader *self, guint64 id, guint index);
gboolean _weft_perf_header_add_event (WeftPerfHeader *self, const WeftSlice *attr,
                                      const WeftSlice *ids);
guint _weft_perf_header_find_event (const WeftPerfHeader *self, guint64 id);
void _weft_perf_header_name_event (WeftPerfHeader *self, guint index, const WeftSlice *name,
                                   WeftNaming naming);
void _weft_perf_header_add_type_name (WeftPerfHeader *self, guint64 config, const WeftSlice *name);
void _weft_perf_header_take_feature (WeftPerfHeader *self, guint feature, GBytes *data);
WeftCursor _weft_perf_header_read_feature (const WeftPerfHeader *self, guint feature);
const WeftTracepoint *_weft_perf_header_find_tracepoint (const WeftPerfHeader *self,
                                                         const WeftPerfEvent *event);
void _weft_perf_header_seal (WeftPerfHeader *self);
void _weft_perf_header_list_events (const WeftPerfHeader *self, GPtrArray *names);
gboolean _weft_perf_header_name_passes (const WeftPerfHeader *self, const char *name,
                                        WeftFilter *filter);
gboolean _weft_perf_header_passes (const WeftPerfHeader *self, const WeftPerfEvent *event,
                                   WeftFilter *filter);
gboolean _weft_perf_read_build_id (WeftCursor *table, WeftPerfBuildId *entry);
gboolean _weft_perf_read_description (WeftCursor *cursor, guint32 attr_size, WeftSlice *name,
                                      WeftSlice *ids);
guint _weft_perf_parse_feature (const char *name);
char **_weft_perf_header_dup_words (WeftPerfHeader *header);
char *_weft_perf_header_dup_command (WeftPerfHeader *self);
char *_weft_perf_header_dup_text (const WeftPerfHeader *self, guint feature);

static inline const WeftPerfEvent *
_weft_perf_any_get_event (const WeftAny *any)
{
  const WeftPerfHeader *header = any->header;

  return any->raw.context < header->events->len ? header->events->pdata[any->raw.context] : NULL;
}
