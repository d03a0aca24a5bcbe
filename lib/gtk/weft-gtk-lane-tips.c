/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-gtk-lanes-private.h"
#include "weft-gtk-state-private.h"
#include "weft-gtk-text-private.h"

/* What is at a place of the timeline, in plain text. */

#define MAX_FRAMES 8
/* How far the pointer may be from a mark, in pixels. */
#define MARK_REACH 3

/* The span that has most of a column, or a mark near it. */
gboolean
_weft_gtk_canvas_find_span (const WeftGtkCanvas *self, const WeftGtkLane *lane, double x,
                            WeftSpanFacts *span)
{
  const WeftLanes *index = self->list->index;
  guint64 time = _weft_columns_get_time (&self->columns, x + 0.5);

  if (lane->kind != WEFT_GTK_LANE_TRACK && lane->kind != WEFT_GTK_LANE_MARKS)
    return FALSE;
  if (weft_private_lanes_find_span (index, lane->item, lane->row, time, span) &&
      span->begin <= time && (double) (span->end - span->begin) >= self->columns.step / 2)
    return TRUE;
  return lane->kind == WEFT_GTK_LANE_MARKS &&
         weft_private_lanes_find_span (index, lane->item, lane->row,
                                       _weft_columns_get_time (&self->columns, x - MARK_REACH),
                                       span) &&
         span->begin <= _weft_columns_get_time (&self->columns, x + 1 + MARK_REACH);
}

/* Every wait ends in the same few functions of the kernel, so it begins at the program's. */
static void
append_stack (GString *text, WeftProfile *profile, int stack)
{
  g_autoptr (GPtrArray) functions = weft_private_profile_list_stack (profile, stack);
  guint first = 0;

  while (first < functions->len &&
         weft_function_get_kind (functions->pdata[first]) == WEFT_FRAME_KIND_KERNEL)
    first++;
  if (first == functions->len)
    first = 0;
  for (guint i = first; i < functions->len && i <= first + MAX_FRAMES; i++)
    {
      g_autofree char *name = _weft_gtk_dup_safe (_weft_gtk_get_name (functions->pdata[i]));

      g_string_append_printf (text, "\n    %s", i < first + MAX_FRAMES ? name : "…");
    }
}

static void
append_waker (GString *text, WeftProfile *profile, const WeftSpanFacts *span)
{
  WeftTrack *track = weft_private_profile_get_waker (profile, span);
  g_autofree char *name = track != NULL && span->waker[0] == '\0'
                              ? _weft_gtk_dup_track_name (track)
                              : _weft_gtk_dup_safe (span->waker);

  if (name[0] == '\0')
    return;
  _weft_gtk_append_line (text,
                         g_strdup_printf (span->kind == WEFT_SPAN_KIND_GC_SYNC ? _ ("Held up by %s")
                                                                               : _ ("Woken by %s"),
                                          name));
  append_stack (text, profile, span->waker_stack);
}

char *
_weft_gtk_describe_span (WeftProfile *profile, const WeftSpanFacts *span)
{
  g_autofree char *name = _weft_gtk_dup_safe (span->name);
  g_autofree char *duration = _weft_gtk_format_duration ((double) (span->end - span->begin));
  GString *text = g_string_new (name);

  if (span->end > span->begin)
    g_string_append_printf (
        text, span->flags & WEFT_SPAN_FLAGS_UNFINISHED ? _ (": %s, with no end recorded") : ": %s",
        duration);
  if (span->detail[0] != '\0' && !g_str_equal (span->detail, span->waker))
    _weft_gtk_append_line (text, _weft_gtk_dup_safe (span->detail));
  append_stack (text, profile, span->stack);
  append_waker (text, profile, span);
  return g_string_free (text, FALSE);
}

static void
append_shares (GString *text, const double *shares, gboolean as_threads)
{
  for (guint kind = 0; kind < WEFT_N_SPAN_KINDS; kind++)
    {
      g_autofree char *share = as_threads ? g_strdup_printf (_ ("%.2f threads"), shares[kind])
                                          : _weft_gtk_format_share (shares[kind]);

      if (shares[kind] > 0)
        g_string_append_printf (text, "\n%s: %s", _weft_gtk_get_span_title (kind), share);
    }
}

/* @self has one column. */
static void
append_column (const WeftGtkCanvas *self, const WeftGtkLane *lane, GString *text)
{
  if (lane->kind == WEFT_GTK_LANE_COUNTER)
    {
      g_autofree double *value = _weft_gtk_canvas_dup_values (self, lane->item);

      _weft_gtk_append_line (text, _weft_gtk_format_counter (lane->item, *value));
    }
  else if (lane->kind == WEFT_GTK_LANE_ACTIVITY)
    {
      g_autofree WeftKindShares *work = _weft_gtk_canvas_dup_work (self);

      append_shares (text, *work, TRUE);
    }
  else if (lane->kind == WEFT_GTK_LANE_TRACK)
    {
      WeftKindShares shares = { 0 };

      weft_private_lanes_add_shares (self->list->index, lane->item, &self->columns, &shares);
      append_shares (text, shares, FALSE);
    }
}

static void
append_samples (const WeftGtkCanvas *self, const WeftGtkLane *lane, GString *text)
{
  double count = 0;

  if (self->event != NULL &&
      (lane->kind == WEFT_GTK_LANE_TRACK || lane->kind == WEFT_GTK_LANE_ACTIVITY))
    weft_private_lanes_count_samples (self->list->index, lane->item, self->event, &self->columns,
                                      &count);
  if (count > 0)
    _weft_gtk_append_line (text, _weft_gtk_format_samples ((guint64) count));
}

char *
_weft_gtk_canvas_describe (const WeftGtkCanvas *self, const WeftGtkLane *lane, double x)
{
  WeftProfile *profile = self->list->profile;
  WeftGtkCanvas column = { self->list,
                           self->event,
                           { _weft_columns_get_time (&self->columns, x), self->columns.step, 1 } };
  g_autofree char *name = lane->kind == WEFT_GTK_LANE_MARKS
                              ? _weft_gtk_dup_track_name (lane->item)
                              : _weft_gtk_lane_dup_name (self->list, lane);
  g_autofree char *time = _weft_gtk_format_time (
      column.columns.begin - weft_profile_get_origin (profile), self->columns.step);
  GString *text = g_string_new (NULL);
  WeftSpanFacts span;

  g_string_printf (text, _ ("%s at %s"), name, time);
  if (_weft_gtk_canvas_find_span (self, lane, x, &span))
    _weft_gtk_append_line (text, _weft_gtk_describe_span (profile, &span));
  else
    append_column (&column, lane, text);
  append_samples (&column, lane, text);
  return g_string_free (text, FALSE);
}
