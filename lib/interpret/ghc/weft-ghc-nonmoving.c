/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-ghc-nonmoving-private.h"
#include "weft-pause-private.h"

struct _WeftGhcNonmoving
{
  WeftGhcProgram *program;
  const WeftGhcPause *pause; /* of the copying collector */
  guint track;
  const char *phase; /* NULL unless it marks or sweeps */
  guint64 phase_start;
  gboolean is_syncing;
  guint64 sync_start;
};

WeftGhcNonmoving *
_weft_ghc_nonmoving_new (WeftGhcProgram *program, const WeftGhcPause *pause)
{
  WeftGhcNonmoving *self = g_new (WeftGhcNonmoving, 1);

  *self = (WeftGhcNonmoving){ program, pause, WEFT_UNDECLARED };
  return self;
}

void
_weft_ghc_nonmoving_free (WeftGhcNonmoving *self)
{
  g_free (self);
}

gboolean
_weft_ghc_nonmoving_is_syncing (const WeftGhcNonmoving *self)
{
  return self->is_syncing;
}

/* The phases overlap the pauses, so they have a track of their own. @next may be NULL. */
static void
change_phase (WeftGhcNonmoving *self, const char *next, guint64 time, WeftSpanFlags flags)
{
  WeftGhcProgram *program = self->program;

  if (self->phase != NULL && program->is_wanted)
    {
      if (self->track == WEFT_UNDECLARED)
        self->track =
            _weft_timeline_add_track (program->timeline, _weft_ghc_program_get_process (program),
                                      WEFT_TRACK_KIND_PROCESS, -1, "Nonmoving collector");
      _weft_timeline_add_span (program->timeline, self->track,
                               (WeftSpan){ .begin = self->phase_start,
                                           .end = time,
                                           .kind = WEFT_SPAN_KIND_GC,
                                           .flags = flags,
                                           .name = self->phase,
                                           .detail = "" });
    }
  self->phase = next;
  self->phase_start = time;
}

/* A synchronization may have to wait for a copying collection. That time is a pause already. */
static void
end_sync (WeftGhcNonmoving *self, guint64 time, WeftSpanFlags flags)
{
  guint64 begin = MAX (self->sync_start, self->pause->last_end);
  guint64 end = self->pause->is_on ? self->pause->start : time;
  WeftPause pause = _weft_pause (begin, end, flags);

  pause.kind = WEFT_PAUSE_KIND_CONCURRENT;
  if (self->is_syncing && begin < end)
    _weft_timeline_add_pause (self->program->timeline,
                              _weft_ghc_program_get_track (self->program, WEFT_EVENTLOG_NO_CAP),
                              pause);
  self->is_syncing = FALSE;
}

/* The runtime logs each end of a synchronization twice, and times it by the inner two. */
void
_weft_ghc_nonmoving_follow (WeftGhcNonmoving *self, guint kind, guint64 time)
{
  switch (kind)
    {
    case WEFT_EVENTLOG_KIND_CONC_MARK_BEGIN:
      change_phase (self, "GC mark", time, WEFT_SPAN_FLAGS_UNFINISHED);
      break;
    case WEFT_EVENTLOG_KIND_CONC_SWEEP_BEGIN:
      change_phase (self, "GC sweep", time, WEFT_SPAN_FLAGS_UNFINISHED);
      break;
    case WEFT_EVENTLOG_KIND_CONC_SYNC_BEGIN:
      self->is_syncing = TRUE;
      self->sync_start = time;
      break;
    case WEFT_EVENTLOG_KIND_CONC_SYNC_END:
      end_sync (self, time, WEFT_SPAN_FLAGS_NONE);
      break;
    default:
      change_phase (self, NULL, time, WEFT_SPAN_FLAGS_NONE);
    }
}

void
_weft_ghc_nonmoving_finish (WeftGhcNonmoving *self, guint64 time)
{
  change_phase (self, NULL, time, WEFT_SPAN_FLAGS_UNFINISHED);
  end_sync (self, time, WEFT_SPAN_FLAGS_UNFINISHED);
}
