/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-arrays-private.h"
#include "weft-eventlog-record-private.h"
#include "weft-ghc-handovers-private.h"
#include "weft-ghc-open-spans-private.h"
#include "weft-profile-private.h"

/* A span's thread must be followed from the START, and only the STOP tells which that is. The first
 * reading is in order only within each capability. That is enough to drop nearly all spans that
 * stay in their thread, and the rest of the marks are paired afterwards. */

/* How many of its capability's marks a STOP looks through. */
#define MAX_LOOK_BACK 32
/* Handovers past this many marks are missed, and their time is unknown. */
#define MAX_MARKS (1 << 19)

/* It begins with what it is sorted by. */
typedef struct
{
  guint64 time;
  guint32 thread;
  gboolean is_start;
  char *name;
} Mark;

typedef struct
{
  guint64 time;
  guint32 starter;
  guint32 ender;
} Handover;

typedef struct
{
  guint number;
  guint32 thread;
  GArray *marks; /* NULL at first */
} Cap;

struct _WeftGhcHandovers
{
  WeftGhcProgram *program;
  GPtrArray *caps;
  guint n_marks;
  GArray *found; /* on the timeline's clock, by their beginnings */
};

static void
mark_clear (gpointer mark)
{
  g_free (((Mark *) mark)->name);
}

static gboolean
drop_start (GArray *marks, guint32 thread, const char *name)
{
  for (guint i = marks->len; i > 0 && marks->len - i < MAX_LOOK_BACK; i--)
    {
      const Mark *mark = &g_array_index (marks, Mark, i - 1);

      if (mark->is_start && mark->thread == thread && g_str_equal (mark->name, name))
        {
          g_array_remove_index (marks, i - 1);
          return TRUE;
        }
    }
  return FALSE;
}

static void
survey_message (WeftGhcHandovers *self, Cap *cap, guint64 time, const WeftSlice *message)
{
  g_autofree char *name = NULL;
  WeftGhcMark kind = _weft_ghc_parse_mark (message, &name);
  Mark mark = { .time = time, .thread = cap->thread, .is_start = kind == WEFT_GHC_MARK_START };

  if (kind == WEFT_GHC_MARK_NONE)
    return;
  if (cap->marks == NULL)
    cap->marks = _weft_array_new (sizeof (Mark), mark_clear);
  if (!mark.is_start && drop_start (cap->marks, cap->thread, name))
    {
      self->n_marks--;
      return;
    }
  mark.name = g_steal_pointer (&name);
  g_array_append_val (cap->marks, mark);
  self->n_marks++;
}

/* A WeftEventlogSurvey. */
static void
survey (const WeftRaw *records, guint n_records, WeftEventlogHeader *header, gpointer data)
{
  WeftGhcHandovers *self = data;
  WeftEventlogStorage record;

  for (const WeftRaw *raw = records; raw < records + n_records && self->n_marks < MAX_MARKS; raw++)
    if (raw->kind == WEFT_EVENTLOG_KIND_RUN_THREAD)
      {
        Cap *cap = _weft_ghc_caps_reach (self->caps, raw->context, sizeof (Cap));
        WeftCursor payload = _weft_eventlog_raw_get_payload (raw);

        cap->thread = _weft_cursor_u32 (&payload);
      }
    else if (raw->kind == WEFT_EVENTLOG_KIND_USER_MSG)
      {
        _weft_any_decode (&record.any, &weft_eventlog_schema, raw, header);
        survey_message (self, _weft_ghc_caps_reach (self->caps, raw->context, sizeof (Cap)),
                        raw->time, &record.user_msg_record.message);
      }
}

static void
clear_marks (WeftGhcHandovers *self)
{
  for (guint i = 0; i < self->caps->len; i++)
    if (self->caps->pdata[i] != NULL)
      g_clear_pointer (&((Cap *) self->caps->pdata[i])->marks, g_array_unref);
}

static void
handovers_free (gpointer data)
{
  WeftGhcHandovers *self = data;

  clear_marks (self);
  g_ptr_array_unref (self->caps);
  g_array_unref (self->found);
  g_free (self);
}

/* The log owns the result. */
WeftGhcHandovers *
_weft_ghc_handovers_new (WeftGhcProgram *program)
{
  WeftGhcHandovers *self = g_new (WeftGhcHandovers, 1);

  *self = (WeftGhcHandovers){ .program = program,
                              .caps = _weft_ghc_caps_new (),
                              .found = g_array_new (FALSE, FALSE, sizeof (Handover)) };
  _weft_ghc_program_add_survey (program, survey, self, handovers_free);
  return self;
}

static void
pair_mark (WeftGhcHandovers *self, WeftGhcOpenSpans *open, const Mark *mark)
{
  g_autofree WeftGhcBeginning *ended =
      mark->is_start ? NULL : _weft_ghc_open_spans_end (open, mark->name, mark->thread);

  if (ended != NULL && ended->thread != mark->thread)
    g_array_append_vals (self->found,
                         &(Handover){ _weft_clock_map (&self->program->strand->clock, ended->time),
                                      ended->thread, mark->thread },
                         1);
  else if (mark->is_start && !_weft_ghc_open_spans_is_full (open))
    _weft_ghc_open_spans_begin (
        open, mark->name,
        g_memdup2 (&(WeftGhcBeginning){ mark->time, mark->thread }, sizeof (WeftGhcBeginning)));
}

/* To be called once the log has been surveyed and aligned. */
void
_weft_ghc_handovers_start (WeftGhcHandovers *self)
{
  g_autoptr (WeftGhcOpenSpans) open = _weft_ghc_open_spans_new (g_free);
  g_autoptr (GArray) marks = g_array_new (FALSE, FALSE, sizeof (Mark));

  for (guint i = 0; i < self->caps->len; i++)
    {
      const Cap *cap = self->caps->pdata[i];

      if (cap != NULL && cap->marks != NULL)
        g_array_append_vals (marks, cap->marks->data, cap->marks->len);
    }
  g_array_sort (marks, _weft_compare_u64);
  for (guint i = 0; i < marks->len; i++)
    pair_mark (self, open, &g_array_index (marks, Mark, i));
  g_array_sort (self->found, _weft_compare_u64);
  clear_marks (self);
}

/* The thread that will end the span which @starter begins at @time. */
guint32
_weft_ghc_handovers_find_ender (const WeftGhcHandovers *self, guint64 time, guint32 starter)
{
  for (guint i = _weft_count_before (self->found, time);
       i < self->found->len && g_array_index (self->found, Handover, i).time == time; i++)
    if (g_array_index (self->found, Handover, i).starter == starter)
      return g_array_index (self->found, Handover, i).ender;
  return starter;
}
