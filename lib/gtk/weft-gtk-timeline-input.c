/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "weft-gtk-timeline-private.h"

/* What the pointer and the keyboard do in a timeline. */

#define LEAST_DRAG 3
#define PIXELS_PER_DOUBLING 110

static void
select_time (WeftGtkTimeline *self, guint64 begin, guint64 end)
{
  _weft_gtk_view_take_selection (
      self, weft_selection_with_time_range (_weft_gtk_get_selection (self), begin, end));
}

/* A user who lets the last track go wants to see all. */
static void
select_tracks (WeftGtkTimeline *self, gpointer tracks, guint n_tracks)
{
  WeftSelection *selection = _weft_gtk_get_selection (self);

  _weft_gtk_view_take_selection (
      self, n_tracks > 0 ? weft_selection_with_tracks (selection, tracks, n_tracks)
                         : weft_selection_with_all_tracks (selection));
}

static gboolean
belongs_to (WeftTrack *track, const WeftGtkLane *lane)
{
  return track == lane->item || weft_track_get_process (track) == lane->item;
}

/* The tracks that a click on the name of @lane is about. */
static GPtrArray *
list_tracks_of (WeftGtkTimeline *self, const WeftGtkLane *lane)
{
  g_autoptr (GPtrArray) all = _weft_gtk_list_items (weft_profile_list_tracks (self->list->profile));
  GPtrArray *tracks = g_ptr_array_new ();

  for (guint i = 0; lane != NULL && i < all->len; i++)
    if (belongs_to (all->pdata[i], lane))
      g_ptr_array_add (tracks, all->pdata[i]);
  return tracks;
}

/* A click on what is selected lets it go. */
static void
click_name (WeftGtkTimeline *self, const WeftGtkLane *lane, gboolean keeps_others)
{
  g_autoptr (GPtrArray) clicked = list_tracks_of (self, lane);
  g_autoptr (GPtrArray) old = _weft_gtk_list_selected_tracks (_weft_gtk_get_selection (self));
  g_autoptr (GPtrArray) tracks = g_ptr_array_new ();

  for (guint i = 0; lane != NULL && i < old->len; i++)
    if (!belongs_to (old->pdata[i], lane))
      g_ptr_array_add (tracks, old->pdata[i]);
  if (old->len - tracks->len < clicked->len || (!keeps_others && tracks->len > 0))
    {
      g_ptr_array_set_size (tracks, keeps_others ? (int) tracks->len : 0);
      g_ptr_array_extend (tracks, clicked, NULL, NULL);
    }
  select_tracks (self, tracks->pdata, tracks->len);
}

static void
go_to (WeftGtkTimeline *self, WeftTrack *track, const WeftSpanFacts *span)
{
  g_autofree char *text = _weft_gtk_describe_span (self->list->profile, span);

  gtk_accessible_update_property (GTK_ACCESSIBLE (self->area), GTK_ACCESSIBLE_PROPERTY_VALUE_TEXT,
                                  text, -1);
  select_tracks (self, &track, 1);
  select_time (self, span->begin, span->end);
  weft_gtk_state_reveal (_weft_gtk_get_state (self), track, span->begin, span->end);
}

static gboolean
find_span_at (WeftGtkTimeline *self, double x, double y, WeftSpanFacts *span)
{
  const WeftGtkLane *lane = _weft_gtk_timeline_find_lane (self, y);
  WeftGtkCanvas canvas;

  x -= _weft_gtk_timeline_get_layout (self).label_width;
  if (lane == NULL || x < 0)
    return FALSE;
  canvas = _weft_gtk_timeline_get_canvas (self);
  return _weft_gtk_canvas_find_span (&canvas, lane, x, span);
}

static WeftTrack *
find_waker_at (WeftGtkTimeline *self, double x, double y, WeftSpanFacts *span)
{
  return find_span_at (self, x, y, span)
             ? weft_private_profile_get_waker (self->list->profile, span)
             : NULL;
}

/* A wait leads to what its waker did meanwhile, and another span selects its time. Where a time is
 * selected, the click lets that go. */
static void
click_lane (WeftGtkTimeline *self, double x, double y)
{
  WeftSpanFacts span;
  WeftTrack *waker = find_waker_at (self, x, y, &span);

  if (waker != NULL)
    go_to (self, waker, &span);
  else if (!weft_selection_get_time_range (_weft_gtk_get_selection (self), NULL, NULL) &&
           find_span_at (self, x, y, &span) && span.end > span.begin)
    select_time (self, span.begin, span.end);
  else
    select_time (self, 0, G_MAXUINT64);
}

static void
on_drag_update (WeftGtkTimeline *self, double dx, double dy, GtkGestureDrag *gesture)
{
  WeftColumns columns;
  double x;

  gtk_gesture_drag_get_start_point (gesture, &x, NULL);
  x -= _weft_gtk_timeline_get_layout (self).label_width;
  self->is_dragging |= fabs (dx) >= LEAST_DRAG;
  if (self->list == NULL || !self->is_dragging || x < 0)
    return;
  columns = _weft_gtk_timeline_get_canvas (self).columns;
  select_time (self, _weft_columns_get_time (&columns, MIN (x, x + dx)),
               _weft_columns_get_time (&columns, MIN (MAX (x, x + dx), columns.count)));
}

static void
on_drag_end (WeftGtkTimeline *self, double dx, double dy, GtkGestureDrag *gesture)
{
  GdkModifierType keys =
      gtk_event_controller_get_current_event_state (GTK_EVENT_CONTROLLER (gesture));
  gboolean is_click = self->list != NULL && !self->is_dragging;
  double x;
  double y;

  self->is_dragging = FALSE;
  gtk_widget_grab_focus (self->area);
  gtk_gesture_drag_get_start_point (gesture, &x, &y);
  if (is_click && x < _weft_gtk_timeline_get_layout (self).label_width)
    click_name (self, _weft_gtk_timeline_find_lane (self, y), (keys & GDK_CONTROL_MASK) != 0);
  else if (is_click)
    click_lane (self, x, y);
}

/* The keyboard reaches a lane only by selecting it, and then all the others are meant to stay. */
static void
leave_out (WeftGtkTimeline *self, const WeftGtkLane *lane)
{
  g_autoptr (GPtrArray) all = _weft_gtk_list_items (weft_profile_list_tracks (self->list->profile));
  g_autoptr (GPtrArray) others = g_ptr_array_new ();
  g_autoptr (GPtrArray) rest = g_ptr_array_new ();

  for (guint i = 0; i < all->len; i++)
    if (!belongs_to (all->pdata[i], lane))
      g_ptr_array_add (others, all->pdata[i]);
  for (guint i = 0; i < others->len; i++)
    if (weft_selection_has_track (_weft_gtk_get_selection (self), others->pdata[i]))
      g_ptr_array_add (rest, others->pdata[i]);
  if (rest->len > 0)
    select_tracks (self, rest->pdata, rest->len);
  else
    select_tracks (self, others->pdata, others->len);
}

static void
act_on_lane (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  WeftGtkTimeline *self = data;
  guint index = g_variant_get_uint32 (parameter);
  g_autoptr (GPtrArray) tracks = NULL;

  if (self->list == NULL || index >= self->list->lanes->len)
    return;
  tracks = list_tracks_of (self, _weft_gtk_timeline_get_lane (self, index));
  if (g_str_equal (g_action_get_name (G_ACTION (action)), "select"))
    select_tracks (self, tracks->pdata, tracks->len);
  else
    leave_out (self, _weft_gtk_timeline_get_lane (self, index));
}

/* @lane may be NULL. */
static void
show_menu (WeftGtkTimeline *self, const WeftGtkLane *lane, double x, double y)
{
  g_autoptr (GMenu) menu = g_menu_new ();

  if (lane != NULL && (WEFT_IS_TRACK (lane->item) || WEFT_IS_PROCESS (lane->item)))
    {
      guint index = (guint) (lane - _weft_gtk_timeline_get_lane (self, 0));
      g_autofree char *select = g_strdup_printf ("lane.select(uint32 %u)", index);
      g_autofree char *omit = g_strdup_printf ("lane.leave-out(uint32 %u)", index);

      g_menu_append (menu, _ ("_Select Only This"), select);
      g_menu_append (menu, _ ("_Leave This Out"), omit);
    }
  g_menu_append (menu, _ ("_Zoom to Fit"), "timeline.zoom-to-fit");
  _weft_gtk_pop_up_menu (GTK_WIDGET (self), G_MENU_MODEL (menu), self->area, x, y);
}

static void
on_secondary_click (WeftGtkTimeline *self, int n_presses, double x, double y)
{
  show_menu (self, _weft_gtk_timeline_find_lane (self, y), x, y);
}

static void
on_motion (WeftGtkTimeline *self, double x, double y)
{
  WeftSpanFacts span;

  self->pointer_x = x;
  gtk_widget_set_cursor_from_name (self->area,
                                   find_waker_at (self, x, y, &span) != NULL ? "pointer" : NULL);
}

static gboolean
on_scroll (WeftGtkTimeline *self, double dx, double dy, GtkEventControllerScroll *controller)
{
  GdkModifierType keys =
      gtk_event_controller_get_current_event_state (GTK_EVENT_CONTROLLER (controller));
  double pixels = _weft_gtk_get_scroll_distance (controller, 1);
  double x = self->pointer_x - _weft_gtk_timeline_get_layout (self).label_width;
  WeftColumns columns;

  if (self->list == NULL)
    return GDK_EVENT_PROPAGATE;
  columns = _weft_gtk_timeline_get_canvas (self).columns;
  if (keys & GDK_CONTROL_MASK)
    {
      _weft_gtk_timeline_zoom (self, exp2 (-dy * pixels / PIXELS_PER_DOUBLING),
                               CLAMP (x / columns.count, 0, 1));
      return GDK_EVENT_STOP;
    }
  _weft_gtk_move_adjustment (self->time,
                             (keys & GDK_SHIFT_MASK ? dx + dy : dx) * pixels * columns.step);
  _weft_gtk_move_adjustment (self->scroll, keys & GDK_SHIFT_MASK ? 0 : dy * pixels);
  return GDK_EVENT_STOP;
}

/* The first lane of a selected track, or -1. */
static int
find_selected_lane (WeftGtkTimeline *self)
{
  WeftSelection *selection = _weft_gtk_get_selection (self);

  for (guint i = 0; !weft_selection_has_all_tracks (selection) && i < self->list->lanes->len; i++)
    {
      gpointer item = _weft_gtk_timeline_get_lane (self, i)->item;

      if (WEFT_IS_TRACK (item) && weft_selection_has_track (selection, item))
        return (int) i;
    }
  return -1;
}

static void
step_track (WeftGtkTimeline *self, int direction)
{
  int index = find_selected_lane (self);
  gpointer old = index >= 0 ? _weft_gtk_timeline_get_lane (self, index)->item : NULL;

  for (index += direction; index >= 0 && index < (int) self->list->lanes->len; index += direction)
    {
      gpointer item = _weft_gtk_timeline_get_lane (self, index)->item;

      if (item == old || !WEFT_IS_TRACK (item))
        continue;
      _weft_gtk_timeline_scroll_to_lane (self, index);
      gtk_accessible_update_property (GTK_ACCESSIBLE (self->area),
                                      GTK_ACCESSIBLE_PROPERTY_VALUE_TEXT, _weft_gtk_get_name (item),
                                      -1);
      select_tracks (self, &item, 1);
      return;
    }
  if (direction < 0)
    select_tracks (self, NULL, 0);
}

/* On the selected track, N and P go to the span after and before the selected time, and W to the
 * waker of the span in which it ends. */
static void
step_span (WeftGtkTimeline *self, guint key)
{
  WeftProfile *profile = self->list->profile;
  int index = find_selected_lane (self);
  WeftTrack *track = index >= 0 ? _weft_gtk_timeline_get_lane (self, index)->item : NULL;
  WeftSpanFacts span;
  guint64 begin;
  guint64 end;

  if (!weft_selection_get_time_range (_weft_gtk_get_selection (self), &begin, &end))
    begin = end = _weft_gtk_timeline_get_canvas (self).columns.begin;
  if (track == NULL ||
      !(key == GDK_KEY_n ? weft_private_lanes_find_span (self->list->index, track, WEFT_STATE_ROW,
                                                         end + 1, &span)
                         : weft_private_track_find_state_before (
                               track, profile, key == GDK_KEY_p ? begin : end, &span)))
    return;
  if (key == GDK_KEY_w)
    track = weft_private_profile_get_waker (profile, &span);
  if (track != NULL)
    go_to (self, track, &span);
}

static gboolean
select_all (WeftGtkTimeline *self)
{
  WeftSelection *selection = _weft_gtk_get_selection (self);
  g_autoptr (WeftSelection) all_tracks = weft_selection_with_all_tracks (selection);

  if (weft_selection_has_all_tracks (selection) &&
      !weft_selection_get_time_range (selection, NULL, NULL))
    return GDK_EVENT_PROPAGATE;
  _weft_gtk_view_take_selection (self, weft_selection_with_time_range (all_tracks, 0, G_MAXUINT64));
  return GDK_EVENT_STOP;
}

static gboolean
on_key (WeftGtkTimeline *self, guint key, guint code, GdkModifierType keys)
{
  WeftColumns columns;

  if (self->list == NULL || keys & (GDK_CONTROL_MASK | GDK_ALT_MASK))
    return GDK_EVENT_PROPAGATE;
  if (_weft_gtk_is_menu_key (key, keys))
    {
      int index = find_selected_lane (self);

      show_menu (self, index >= 0 ? _weft_gtk_timeline_get_lane (self, index) : NULL, 0,
                 _weft_gtk_timeline_get_layout (self).lanes_top);
      return GDK_EVENT_STOP;
    }
  switch (key = gdk_keyval_to_lower (key))
    {
    case GDK_KEY_Left:
    case GDK_KEY_Right:
      _weft_gtk_move_adjustment (self->time, gtk_adjustment_get_step_increment (self->time) *
                                                 (key == GDK_KEY_Left ? -1 : 1));
      break;
    case GDK_KEY_Up:
    case GDK_KEY_Down:
      step_track (self, key == GDK_KEY_Up ? -1 : 1);
      break;
    case GDK_KEY_Page_Up:
    case GDK_KEY_Page_Down:
      _weft_gtk_move_adjustment (self->scroll, gtk_adjustment_get_page_increment (self->scroll) *
                                                   (key == GDK_KEY_Page_Up ? -1 : 1));
      break;
    case GDK_KEY_n:
    case GDK_KEY_p:
    case GDK_KEY_w:
      step_span (self, key);
      break;
    case GDK_KEY_Return:
    case GDK_KEY_space:
      columns = _weft_gtk_timeline_get_canvas (self).columns;
      select_time (self, columns.begin, _weft_columns_get_time (&columns, columns.count));
      break;
    case GDK_KEY_Escape:
      return select_all (self);
    default:
      return GDK_EVENT_PROPAGATE;
    }
  return GDK_EVENT_STOP;
}

static gboolean
on_tooltip (WeftGtkTimeline *self, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  const WeftGtkLane *lane = by_keyboard ? NULL : _weft_gtk_timeline_find_lane (self, y);
  int label_width = _weft_gtk_timeline_get_layout (self).label_width;
  g_autofree char *text = NULL;
  WeftGtkCanvas canvas;

  if (lane == NULL || lane->kind == WEFT_GTK_LANE_PROCESS || self->is_dragging)
    return FALSE;
  canvas = _weft_gtk_timeline_get_canvas (self);
  text = x >= label_width ? _weft_gtk_canvas_describe (&canvas, lane, x - label_width)
                          : _weft_gtk_lane_dup_name (self->list, lane);
  _weft_gtk_set_tooltip_at (tooltip, text, x, y);
  return text[0] != '\0';
}

void
_weft_gtk_timeline_add_controllers (WeftGtkTimeline *self)
{
  static const GActionEntry entries[] = { { "select", act_on_lane, "u" },
                                          { "leave-out", act_on_lane, "u" } };
  g_autoptr (GSimpleActionGroup) actions = g_simple_action_group_new ();
  GtkGesture *drag = gtk_gesture_drag_new ();

  g_action_map_add_action_entries (G_ACTION_MAP (actions), entries, G_N_ELEMENTS (entries), self);
  gtk_widget_insert_action_group (GTK_WIDGET (self), "lane", G_ACTION_GROUP (actions));
  _weft_gtk_add_controller (
      self->area, g_object_new (GTK_TYPE_GESTURE_CLICK, "button", GDK_BUTTON_SECONDARY, NULL),
      "pressed", G_CALLBACK (on_secondary_click), self);

  g_signal_connect_swapped (self->area, "query-tooltip", G_CALLBACK (on_tooltip), self);
  g_signal_connect_swapped (drag, "drag-end", G_CALLBACK (on_drag_end), self);
  _weft_gtk_add_controller (self->area, drag, "drag-update", G_CALLBACK (on_drag_update), self);
  _weft_gtk_add_controller (self->area,
                            gtk_event_controller_scroll_new (GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES),
                            "scroll", G_CALLBACK (on_scroll), self);
  _weft_gtk_add_controller (self->area, gtk_event_controller_motion_new (), "motion",
                            G_CALLBACK (on_motion), self);
  _weft_gtk_add_controller (self->area, gtk_event_controller_key_new (), "key-pressed",
                            G_CALLBACK (on_key), self);
}
