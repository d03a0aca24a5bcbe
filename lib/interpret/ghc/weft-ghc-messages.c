/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-ghc-private.h"

/* The program's own messages. "START x" and "STOP x" also delimit a span called x. */

#define START "START "
#define STOP "STOP "
#define MAX_OPEN_SPANS 100000

typedef struct
{
  guint64 time;
  guint track;
  guint32 thread;
} Beginning;

static void
begin_span (WeftGhc *self, const char *name, Beginning beginning)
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
end_span (WeftGhc *self, const char *name, guint32 thread, guint64 time)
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
      self->timeline, beginning->track,
      (WeftSpan){ beginning->time, time, WEFT_SPAN_KIND_USER, WEFT_SPAN_FLAGS_NONE, name, "" });
  self->n_open_spans--;
  if (g_array_remove_index (open, index)->len == 0)
    g_hash_table_remove (self->open_spans, name);
}

void
_weft_ghc_add_message (WeftGhc *self, WeftGhcCap *cap, guint64 time, const WeftSlice *stored)
{
  g_autofree char *message = _weft_slice_dup_text (stored);

  if (_weft_timeline_shows (self->timeline, cap->track, time))
    WEFT_TIMELINE_SEND (self->timeline, add_log, cap->track, time, message);
  if (g_str_has_prefix (message, START))
    begin_span (self, message + strlen (START), (Beginning){ time, cap->track, cap->thread });
  else if (g_str_has_prefix (message, STOP))
    end_span (self, message + strlen (STOP), cap->thread, time);
}

void
_weft_ghc_add_marker (WeftGhc *self, WeftGhcCap *cap, guint64 time, const WeftSlice *stored)
{
  g_autofree char *name = _weft_slice_dup_text (stored);

  if (_weft_timeline_shows (self->timeline, cap->track, time))
    WEFT_TIMELINE_SEND (self->timeline, add_instant, cap->track, time, name);
}

void
_weft_ghc_finish_spans (WeftGhc *self)
{
  GHashTableIter iter;
  gpointer name;
  gpointer value;

  for (g_hash_table_iter_init (&iter, self->open_spans);
       g_hash_table_iter_next (&iter, &name, &value);)
    for (guint i = 0; i < ((GArray *) value)->len; i++)
      {
        const Beginning *beginning = &g_array_index ((GArray *) value, Beginning, i);

        _weft_timeline_add_span (self->timeline, beginning->track,
                                 (WeftSpan){ beginning->time, self->last_time, WEFT_SPAN_KIND_USER,
                                             WEFT_SPAN_FLAGS_UNFINISHED, name, "" });
      }
}
