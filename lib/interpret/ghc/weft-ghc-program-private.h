/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-ghc-names-private.h"
#include "weft-recordings-private.h"
#include "weft-timeline-private.h"

/* The program that wrote a log, as the sink sees it. Every part of the interpreter is given it.
 *
 * A capability is known by its number, and WEFT_EVENTLOG_NO_CAP stands for the program as a whole.
 */
typedef struct
{
  WeftTimeline *timeline;
  WeftStrand *strand;
  WeftGhcNames *names;
  gboolean is_wanted; /* by the filter */

  /*< private >*/
  guint process;
  GPtrArray *tracks;
} WeftGhcProgram;

void _weft_ghc_program_init (WeftGhcProgram *self, WeftTimeline *timeline, WeftStrand *strand);
void _weft_ghc_program_clear (WeftGhcProgram *self);
void _weft_ghc_program_add_survey (WeftGhcProgram *self, WeftEventlogSurvey survey, gpointer data,
                                   GDestroyNotify free_data);
guint _weft_ghc_program_get_process (WeftGhcProgram *self);
guint _weft_ghc_program_get_track (WeftGhcProgram *self, guint cap);

static inline gboolean
_weft_ghc_program_shows_thread (WeftGhcProgram *self, guint32 thread)
{
  return G_LIKELY (!self->timeline->chooses_threads) ||
         _weft_timeline_shows_thread (self->timeline,
                                      _weft_ghc_names_get_thread (self->names, thread));
}

/* Each part keeps what it knows of the capabilities in such an array. One that it has not met is
 * NULL there. */
static inline GPtrArray *
_weft_ghc_caps_new (void)
{
  return g_ptr_array_new_with_free_func (g_free);
}

gpointer _weft_ghc_caps_add (GPtrArray *caps, guint cap, gsize size);

/* The state begins with the capability's number, as a guint. The rest is zeros at first. */
static inline gpointer
_weft_ghc_caps_reach (GPtrArray *caps, guint cap, gsize size)
{
  guint index = (guint16) (cap + 1);

  return G_LIKELY (index < caps->len && caps->pdata[index] != NULL)
             ? caps->pdata[index]
             : _weft_ghc_caps_add (caps, cap, size);
}
