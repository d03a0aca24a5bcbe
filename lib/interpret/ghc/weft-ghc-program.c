/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-ghc-program-private.h"

typedef struct
{
  guint cap;
  gboolean is_declared;
  guint id;
} Track;

gpointer
_weft_ghc_caps_add (GPtrArray *caps, guint cap, gsize size)
{
  guint index = (guint16) (cap + 1);
  guint *state = g_malloc0 (size);

  g_ptr_array_set_size (caps, (int) MAX (caps->len, index + 1));
  caps->pdata[index] = state;
  *state = cap;
  return state;
}

/* The log must not have started, since its names are gathered as it is first read. */
void
_weft_ghc_program_init (WeftGhcProgram *self, WeftTimeline *timeline, WeftStrand *strand)
{
  *self = (WeftGhcProgram){ .timeline = timeline,
                            .strand = strand,
                            .names = _weft_ghc_names_new (),
                            .process = WEFT_UNDECLARED,
                            .tracks = _weft_ghc_caps_new () };
  _weft_ghc_program_add_survey (self, _weft_ghc_names_survey, self->names,
                                (GDestroyNotify) _weft_ghc_names_free);
}

/* The log takes @data, since its worker may outlive the interpreter. */
void
_weft_ghc_program_add_survey (WeftGhcProgram *self, WeftEventlogSurvey survey, gpointer data,
                              GDestroyNotify free_data)
{
  g_array_append_vals (self->strand->source->surveyors,
                       &(WeftEventlogSurveyor){ survey, data, free_data }, 1);
}

void
_weft_ghc_program_clear (WeftGhcProgram *self)
{
  g_ptr_array_unref (self->tracks);
}

/* Declares the process at its first use, which a filter may prevent. */
guint
_weft_ghc_program_get_process (WeftGhcProgram *self)
{
  if (self->process == WEFT_UNDECLARED)
    {
      self->process = self->timeline->n_processes++;
      WEFT_TIMELINE_SEND (self->timeline, add_process, self->process,
                          _weft_strand_get_pid (self->strand),
                          _weft_strand_get_program (self->strand));
    }
  return self->process;
}

static guint
declare_track (WeftGhcProgram *self, guint cap)
{
  WeftFilter *filter = self->timeline->filter;
  g_autofree char *name = NULL;

  if (!self->is_wanted)
    return WEFT_UNWANTED;
  if (cap == WEFT_EVENTLOG_NO_CAP)
    return _weft_timeline_add_track (self->timeline, _weft_ghc_program_get_process (self),
                                     WEFT_TRACK_KIND_PROCESS, -1, "Program");
  if (!weft_filter_accepts_number (filter, WEFT_FILTER_KEY_CAP, cap) ||
      !weft_filter_accepts_number (filter, WEFT_FILTER_KEY_TID, -1))
    return WEFT_UNWANTED;
  name = g_strdup_printf ("Capability %u", cap);
  return _weft_timeline_add_track (self->timeline, _weft_ghc_program_get_process (self),
                                   WEFT_TRACK_KIND_CAPABILITY, (int) cap, name);
}

/* It may be WEFT_UNWANTED. */
guint
_weft_ghc_program_get_track (WeftGhcProgram *self, guint cap)
{
  Track *track = _weft_ghc_caps_reach (self->tracks, cap, sizeof (Track));

  if (G_UNLIKELY (!track->is_declared))
    *track = (Track){ cap, TRUE, declare_track (self, cap) };
  return track->id;
}
