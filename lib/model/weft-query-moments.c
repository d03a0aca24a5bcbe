/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-lanes-private.h"
#include "weft-threads-private.h"

/* Single spans of a profile with WEFT_PROFILE_FLAGS_TIMELINE. */

static guint64
get_length (const GArray *spans, guint index)
{
  const WeftSpanFacts *span = &g_array_index (spans, WeftSpanFacts, index);

  return span->end - span->begin;
}

static void
keep_if_long (GArray *longest, guint limit, const WeftProfile *profile, WeftTrack *track,
              const WeftKeptSpan *span)
{
  guint place = longest->len;
  WeftSpanFacts facts;

  while (place > 0 && get_length (longest, place - 1) < span->end - span->begin)
    place--;
  if (place == limit)
    return;
  facts = _weft_profile_read_span (profile, track, span);
  g_array_insert_val (longest, place, facts);
  g_array_set_size (longest, MIN (longest->len, limit));
}

/* The waits that touch the selection, as WeftSpanFacts, whole and the longest first. One that never
 * ended has no length, and like a parked thread's it mostly says that there was no more work. */
GArray *
weft_private_selection_list_longest_waits (WeftSelection *self, guint limit)
{
  const WeftProfile *profile = weft_selection_get_profile (self);
  GArray *longest = g_array_new (FALSE, FALSE, sizeof (WeftSpanFacts));
  guint64 begin;
  guint64 end;

  weft_selection_get_time_range (self, &begin, &end);
  for (guint id = 0; id < profile->tracks->len; id++)
    {
      WeftTrack *track = profile->tracks->pdata[id];
      GArray *spans = track->spans;
      guint count = spans != NULL && weft_selection_has_track (self, track)
                        ? _weft_count_before (spans, end)
                        : 0;

      for (guint i = 0; i < count; i++)
        {
          const WeftKeptSpan *span = &g_array_index (spans, WeftKeptSpan, i);

          if (span->kind == WEFT_SPAN_KIND_BLOCKED && span->end > MAX (begin, span->begin) &&
              !(span->flags & (WEFT_SPAN_FLAGS_UNFINISHED | WEFT_SPAN_FLAGS_PARKED)))
            keep_if_long (longest, limit, profile, track, span);
        }
    }
  return longest;
}

/* The functions of a span's stack, leaf first. There are none for -1. */
GPtrArray *
weft_private_profile_list_stack (WeftProfile *self, int stack)
{
  GPtrArray *functions = g_ptr_array_new ();
  WeftRow frames;

  if (stack < 0)
    return functions;
  frames = _weft_stack_table_peek (&self->stacks, (guint) stack);
  for (guint i = 0; i < _weft_row_length (frames); i++)
    g_ptr_array_add (functions, _weft_profile_get_frame_function (self, _weft_row_get (frames, i)));
  return functions;
}

/* NULL unless another track ended the span. */
WeftTrack *
weft_private_profile_get_waker (WeftProfile *self, const WeftSpanFacts *span)
{
  return span->waker_track >= 0 ? self->tracks->pdata[span->waker_track] : NULL;
}

/* The program's own function in which a span's thread was, or NULL. */
WeftFunction *
weft_private_profile_get_own_function (WeftProfile *self, const WeftSpanFacts *span)
{
  return _weft_profile_find_own_function (self, span->stack);
}
