/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-job.h"

/* Decides which of the importers' events reach the sink, and under which ids. */
typedef struct
{
  WeftSink *sink;
  WeftFilter *filter; /* NULL if the importer applies it */
  gboolean wants_one;
  GPtrArray *events; /* of all parts of the job */
  GPtrArray *names;  /* theirs, ending in NULL */
  GPtrArray *by_id;  /* those of the present part */
  guint n_earlier;   /* of earlier parts */
  guint n_declared;
} WeftEventChoice;

void _weft_event_choice_init (WeftEventChoice *self, WeftSink *sink);
void _weft_event_choice_clear (WeftEventChoice *self);
void _weft_event_choice_begin_part (WeftEventChoice *self, WeftFilter *filter);
gboolean _weft_event_choice_add (WeftEventChoice *self, const char *name, const char *unit,
                                 GError **error);
gboolean _weft_event_choice_set_kind (WeftEventChoice *self, guint id, WeftEventKind kind,
                                      GError **error);
gboolean _weft_event_choice_take (WeftEventChoice *self, guint id, guint n_samples, int *sink_id,
                                  GError **error);
gboolean _weft_event_choice_end (WeftEventChoice *self, WeftJob *job, GError **error);
