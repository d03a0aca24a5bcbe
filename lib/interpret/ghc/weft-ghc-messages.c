/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-ghc-messages-private.h"

#define START "START "
#define STOP "STOP "
#define MAX_OPEN_SPANS 100000

typedef struct
{
  guint64 time;
  guint track;
  guint32 thread;
} Beginning;

struct _WeftGhcMessages
{
  WeftGhcProgram *program;
  GHashTable *open_spans; /* by name, to an array of beginnings */
  guint n_open_spans;
};

WeftGhcMessages *
_weft_ghc_messages_new (WeftGhcProgram *program)
{
  WeftGhcMessages *self = g_new0 (WeftGhcMessages, 1);

  self->program = program;
  self->open_spans =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_array_unref);
  return self;
}

void
_weft_ghc_messages_free (WeftGhcMessages *self)
{
  g_hash_table_unref (self->open_spans);
  g_free (self);
}

static void
begin_span (WeftGhcMessages *self, const char *name, Beginning beginning)
{
  GArray *open = g_hash_table_lookup (self->open_spans, name);

  if (self->n_open_spans == MAX_OPEN_SPANS)
    return;
  if (open == NULL)
    {
      open = g_array_new (FALSE, FALSE, sizeof (Beginning));
      g_hash_table_insert (self->open_spans, g_strdup (name), open);
    }
  g_array_append_val (open, beginning);
  self->n_open_spans++;
}

/* Several threads may use one name, and one thread may end what another began. */
static void
end_span (WeftGhcMessages *self, const char *name, guint32 thread, guint64 time)
{
  GArray *open = g_hash_table_lookup (self->open_spans, name);
  const Beginning *beginning;
  guint index;

  if (open == NULL)
    return;
  for (index = open->len; index > 0 && g_array_index (open, Beginning, index - 1).thread != thread;
       index--)
    continue;
  index = (index > 0 ? index : open->len) - 1;
  beginning = &g_array_index (open, Beginning, index);
  _weft_timeline_add_span (
      self->program->timeline, beginning->track,
      (WeftSpan){ beginning->time, time, WEFT_SPAN_KIND_USER, WEFT_SPAN_FLAGS_NONE, name, "" });
  self->n_open_spans--;
  if (g_array_remove_index (open, index)->len == 0)
    g_hash_table_remove (self->open_spans, name);
}

void
_weft_ghc_messages_add (WeftGhcMessages *self, const WeftGhcRun *run, guint64 time,
                        const WeftSlice *stored)
{
  guint track = _weft_ghc_program_get_track (self->program, run->cap);
  g_autofree char *message = _weft_slice_dup_text (stored);

  if (_weft_timeline_shows (self->program->timeline, track, time))
    WEFT_TIMELINE_SEND (self->program->timeline, add_log, track, time, message);
  if (g_str_has_prefix (message, START))
    begin_span (self, message + strlen (START), (Beginning){ time, track, run->thread });
  else if (g_str_has_prefix (message, STOP))
    end_span (self, message + strlen (STOP), run->thread, time);
}

void
_weft_ghc_messages_add_marker (WeftGhcMessages *self, guint cap, guint64 time,
                               const WeftSlice *stored)
{
  guint track = _weft_ghc_program_get_track (self->program, cap);
  g_autofree char *name = _weft_slice_dup_text (stored);

  if (_weft_timeline_shows (self->program->timeline, track, time))
    WEFT_TIMELINE_SEND (self->program->timeline, add_instant, track, time, name);
}

void
_weft_ghc_messages_finish (WeftGhcMessages *self, guint64 time)
{
  GHashTableIter iter;
  gpointer name;
  gpointer value;

  for (g_hash_table_iter_init (&iter, self->open_spans);
       g_hash_table_iter_next (&iter, &name, &value);)
    for (guint i = 0; i < ((GArray *) value)->len; i++)
      {
        const Beginning *beginning = &g_array_index ((GArray *) value, Beginning, i);

        _weft_timeline_add_span (self->program->timeline, beginning->track,
                                 (WeftSpan){ beginning->time, time, WEFT_SPAN_KIND_USER,
                                             WEFT_SPAN_FLAGS_UNFINISHED, name, "" });
      }
}
