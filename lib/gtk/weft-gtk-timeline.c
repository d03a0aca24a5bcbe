/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "weft-gtk-timeline-private.h"

/**
 * WeftGtkTimeline:
 *
 * A lane for each thread, capability, processor and counter, below a graph of their activity. The
 * user selects time and tracks in it.
 *
 * The profile needs %WEFT_PROFILE_FLAGS_TIMELINE. For any other, the widget only says so.
 *
 * ## Actions
 *
 * `timeline.zoom-in`, `timeline.zoom-out`, and `timeline.zoom-to-fit`, which shows the selected
 * time, or all if that is shown already.
 *
 * ## CSS nodes
 *
 * Its node is `weft-timeline`.
 *
 * Since: 1.1
 */
G_DEFINE_FINAL_TYPE (WeftGtkTimeline, weft_gtk_timeline, WEFT_GTK_TYPE_VIEW)

#define LANE_PADDING 4
#define LABEL_ROWS 9
#define LEAST_DURATION 200
#define MAX_NATURAL_LANES 16
/* A revealed place is zoomed to unless it has this share of the width. */
#define LEAST_REVEALED_SHARE 0.02

typedef struct
{
  WeftGtkQuestion question;
  WeftGtkLaneList list;
} Answer;

WeftGtkTimelineLayout
_weft_gtk_timeline_get_layout (WeftGtkTimeline *self)
{
  int row = _weft_gtk_get_row_height (self);
  gboolean has_activity =
      self->list != NULL && (self->list->workers->len > 0 || self->list->has_samples);

  return (WeftGtkTimelineLayout){
    .label_width = MIN (LABEL_ROWS * row, gtk_widget_get_width (self->area) / 4),
    .lane_height = row + LANE_PADDING,
    .ruler_height = row + LANE_PADDING,
    .lanes_top = row + LANE_PADDING + (has_activity ? row * 3 / 2 + LANE_PADDING : 0),
  };
}

WeftGtkCanvas
_weft_gtk_timeline_get_canvas (WeftGtkTimeline *self)
{
  int width =
      MAX (gtk_widget_get_width (self->area) - _weft_gtk_timeline_get_layout (self).label_width, 1);
  guint64 begin = weft_profile_get_begin (self->list->profile) +
                  (guint64) gtk_adjustment_get_value (self->time);

  return (WeftGtkCanvas){ self->list,
                          weft_selection_get_event (_weft_gtk_get_selection (self)),
                          { begin, gtk_adjustment_get_page_size (self->time) / width, width } };
}

/* NULL if there is none. */
const WeftGtkLane *
_weft_gtk_timeline_find_lane (WeftGtkTimeline *self, double y)
{
  static const WeftGtkLane activity = { WEFT_GTK_LANE_ACTIVITY };
  WeftGtkTimelineLayout layout = _weft_gtk_timeline_get_layout (self);
  double index =
      (y - layout.lanes_top + gtk_adjustment_get_value (self->scroll)) / layout.lane_height;

  if (self->list == NULL || y < layout.ruler_height)
    return NULL;
  if (y < layout.lanes_top)
    return &activity;
  return index < self->list->lanes->len ? _weft_gtk_timeline_get_lane (self, (guint) index) : NULL;
}

static void
show_time (WeftGtkTimeline *self, double start, double duration)
{
  WeftProfile *profile = weft_gtk_view_get_profile (WEFT_GTK_VIEW (self));
  double whole = (double) (weft_profile_get_end (profile) - weft_profile_get_begin (profile)) + 1;

  duration = MIN (MAX (duration, LEAST_DURATION), whole);
  gtk_adjustment_configure (self->time, CLAMP (start, 0, whole - duration), 0, whole, duration / 10,
                            duration * 0.9, duration);
}

/* @anchor is the share of the width that stays where it is. */
void
_weft_gtk_timeline_zoom (WeftGtkTimeline *self, double factor, double anchor)
{
  double old = gtk_adjustment_get_page_size (self->time);
  double duration = MAX (old / factor, LEAST_DURATION);

  if (self->list != NULL)
    show_time (self, gtk_adjustment_get_value (self->time) + (old - duration) * anchor, duration);
}

static void
zoom_to_fit (GtkWidget *widget, const char *action, GVariant *parameter)
{
  WeftGtkTimeline *self = WEFT_GTK_TIMELINE (widget);
  double start = gtk_adjustment_get_value (self->time);
  double duration = gtk_adjustment_get_page_size (self->time);
  guint64 begin;
  guint64 end;

  if (self->list == NULL)
    return;
  weft_selection_get_time_range (_weft_gtk_get_selection (self), &begin, &end);
  show_time (self, (double) (begin - weft_profile_get_begin (self->list->profile)),
             (double) (end - begin));
  if (gtk_adjustment_get_value (self->time) == start &&
      gtk_adjustment_get_page_size (self->time) == duration)
    show_time (self, 0, G_MAXDOUBLE);
}

static void
zoom_by_step (GtkWidget *widget, const char *action, GVariant *parameter)
{
  _weft_gtk_timeline_zoom (WEFT_GTK_TIMELINE (widget),
                           g_str_equal (action, "timeline.zoom-in") ? 2 : 0.5, 0.5);
}

void
_weft_gtk_timeline_scroll_to_lane (WeftGtkTimeline *self, guint index)
{
  double height = _weft_gtk_timeline_get_layout (self).lane_height;

  gtk_adjustment_clamp_page (self->scroll, (index - 1.0) * height, (index + 2.0) * height);
  gtk_adjustment_clamp_page (self->scroll, index * height, (index + 1.0) * height);
}

static void
on_revealed (WeftGtkTimeline *self, WeftTrack *track, guint64 begin, guint64 end)
{
  WeftProfile *profile = weft_gtk_view_get_profile (WEFT_GTK_VIEW (self));
  double start =
      (double) (MAX (begin, weft_profile_get_begin (profile)) - weft_profile_get_begin (profile));
  double duration = (double) (end - begin);
  double shown = gtk_adjustment_get_page_size (self->time);

  self->revealed.track = track;
  self->revealed.begin = begin;
  self->revealed.end = end;
  gtk_widget_queue_draw (self->area);
  if (duration > 1 && (duration < shown * LEAST_REVEALED_SHARE || duration > shown))
    show_time (self, start - duration, 3 * duration);
  else
    gtk_adjustment_clamp_page (self->time, start, start + duration);
  for (guint i = 0; self->list != NULL && i < self->list->lanes->len; i++)
    if (_weft_gtk_timeline_get_lane (self, i)->item == track)
      {
        _weft_gtk_timeline_scroll_to_lane (self, i);
        break;
      }
}

static void
follow_new_state (WeftGtkTimeline *self)
{
  if (self->state != NULL)
    g_signal_handlers_disconnect_by_func (self->state, on_revealed, self);
  g_set_object (&self->state, _weft_gtk_get_state (self));
  g_signal_connect_object (self->state, "revealed", G_CALLBACK (on_revealed), self,
                           G_CONNECT_SWAPPED);
}

static void
fit_lanes (WeftGtkTimeline *self)
{
  WeftGtkTimelineLayout layout = _weft_gtk_timeline_get_layout (self);
  double page = MAX (gtk_widget_get_height (self->area) - layout.lanes_top, 1);
  double n_lanes = self->list != NULL ? self->list->lanes->len : 0;

  if (self->list != NULL || self->lacks_times)
    gtk_adjustment_configure (self->scroll, gtk_adjustment_get_value (self->scroll), 0,
                              MAX (n_lanes * layout.lane_height, page), layout.lane_height,
                              page * 0.9, page);
}

static void
draw_swatch (GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
  WeftGtkPalette palette = _weft_gtk_palette_for (area);
  guint kind = GPOINTER_TO_UINT (data);
  GdkRGBA colour = kind < WEFT_N_SPAN_KINDS ? _weft_gtk_palette_get_span (&palette, kind)
                                            : _weft_gtk_palette_get_samples (&palette);

  gdk_cairo_set_source_rgba (cr, &colour);
  cairo_arc (cr, width / 2.0, height / 2.0, width / 2.0, 0, 2 * G_PI);
  cairo_fill (cr);
}

static void
add_to_legend (WeftGtkTimeline *self, guint kind, const char *title)
{
  GtkWidget *swatch = g_object_new (GTK_TYPE_DRAWING_AREA, "accessible-role",
                                    GTK_ACCESSIBLE_ROLE_PRESENTATION, "content-width", 10, NULL);

  gtk_drawing_area_set_draw_func (GTK_DRAWING_AREA (swatch), draw_swatch, GUINT_TO_POINTER (kind),
                                  NULL);
  gtk_box_append (self->legend, swatch);
  gtk_box_append (self->legend, gtk_label_new (title));
}

static void
fill_legend (WeftGtkTimeline *self)
{
  for (guint i = 1; i <= WEFT_N_SPAN_KINDS; i++)
    if (self->list->span_kinds & 1U << i % WEFT_N_SPAN_KINDS)
      add_to_legend (self, i % WEFT_N_SPAN_KINDS, _weft_gtk_get_span_title (i % WEFT_N_SPAN_KINDS));
  if (self->list->has_samples)
    add_to_legend (self, WEFT_N_SPAN_KINDS, _ ("Samples"));
}

/* They come only on request, and then they are what the user is after. */
static void
scroll_to_new_green_threads (WeftGtkTimeline *self)
{
  gboolean had_some = self->had_green_threads;

  self->had_green_threads = FALSE;
  for (guint i = 0; i < self->list->lanes->len && !self->had_green_threads; i++)
    {
      gpointer item = _weft_gtk_timeline_get_lane (self, i)->item;

      self->had_green_threads =
          WEFT_IS_TRACK (item) && weft_track_get_kind (item) == WEFT_TRACK_KIND_GREEN_THREAD;
      if (self->had_green_threads && !had_some && !self->is_new_recording)
        gtk_adjustment_set_value (self->scroll,
                                  i * gtk_adjustment_get_step_increment (self->scroll));
    }
}

static void
compute (gpointer data)
{
  Answer *answer = data;

  _weft_gtk_lane_list_init (&answer->list, weft_selection_get_profile (answer->question.selection));
}

static void
clear (gpointer data)
{
  _weft_gtk_lane_list_clear (&((Answer *) data)->list);
}

static void
show (gpointer view, gpointer data)
{
  WeftGtkTimeline *self = view;
  Answer *answer = data;

  self->lacks_times = answer != NULL && !_weft_gtk_has_timeline (answer->list.profile);
  self->list = answer != NULL && !self->lacks_times ? &answer->list : NULL;
  _weft_gtk_empty_box (self->legend);
  gtk_widget_queue_draw (self->area);
  fit_lanes (self);
  if (self->list == NULL)
    return;
  gtk_widget_queue_resize (view);
  fill_legend (self);
  scroll_to_new_green_threads (self);
  self->is_new_recording = FALSE;
}

static void
changed (gpointer view, WeftGtkChange changes)
{
  WeftGtkTimeline *self = view;

  if (changes & WEFT_GTK_CHANGE_RECORDING && _weft_gtk_get_selection (self) != NULL)
    {
      self->is_new_recording = TRUE;
      gtk_adjustment_set_value (self->scroll, 0);
      show_time (self, 0, G_MAXDOUBLE);
    }
  if (changes & WEFT_GTK_CHANGE_SELECTION)
    {
      self->revealed.track = NULL;
      gtk_widget_queue_draw (self->area);
    }
}

/* The height at which the first lanes need no scrolling. */
int
_weft_gtk_timeline_get_wanted_height (WeftGtkTimeline *self)
{
  WeftGtkTimelineLayout layout = _weft_gtk_timeline_get_layout (self);
  int n_lanes = self->list != NULL ? (int) MIN (self->list->lanes->len, MAX_NATURAL_LANES) : 0;
  int least;

  gtk_widget_measure (GTK_WIDGET (self), GTK_ORIENTATION_VERTICAL, -1, &least, NULL, NULL, NULL);
  return least - gtk_drawing_area_get_content_height (GTK_DRAWING_AREA (self->area)) +
         layout.lanes_top + n_lanes * layout.lane_height;
}

/* Beside the buttons that zoom. */
void
_weft_gtk_timeline_add_control (WeftGtkTimeline *self, GtkWidget *control)
{
  gtk_box_insert_child_after (self->controls, control,
                              gtk_widget_get_first_child (GTK_WIDGET (self->controls)));
}

static void
weft_gtk_timeline_finalize (GObject *object)
{
  g_clear_object (&WEFT_GTK_TIMELINE (object)->state);

  G_OBJECT_CLASS (weft_gtk_timeline_parent_class)->finalize (object);
}

static void
weft_gtk_timeline_class_init (WeftGtkTimelineClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = weft_gtk_timeline_finalize;
  gtk_widget_class_set_css_name (widget_class, "weft-timeline");
  gtk_widget_class_install_action (widget_class, "timeline.zoom-in", NULL, zoom_by_step);
  gtk_widget_class_install_action (widget_class, "timeline.zoom-out", NULL, zoom_by_step);
  gtk_widget_class_install_action (widget_class, "timeline.zoom-to-fit", NULL, zoom_to_fit);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_plus, 0, "timeline.zoom-in", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_equal, 0, "timeline.zoom-in", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_minus, 0, "timeline.zoom-out", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_0, 0, "timeline.zoom-to-fit", NULL);
}

static GtkWidget *
make_controls (WeftGtkTimeline *self)
{
  self->legend = g_object_new (GTK_TYPE_BOX, NULL);
  self->controls = g_object_new (GTK_TYPE_BOX, NULL);
  gtk_widget_add_css_class (GTK_WIDGET (self->legend), "weft-legend");
  gtk_widget_add_css_class (GTK_WIDGET (self->controls), "weft-bar");
  gtk_box_append (self->controls, _weft_gtk_new_strip (GTK_WIDGET (self->legend)));
  gtk_box_append (self->controls, _weft_gtk_new_icon_button ("zoom-out-symbolic", _ ("Zoom Out"),
                                                             "timeline.zoom-out"));
  gtk_box_append (self->controls, _weft_gtk_new_icon_button ("zoom-in-symbolic", _ ("Zoom In"),
                                                             "timeline.zoom-in"));
  gtk_box_append (self->controls,
                  _weft_gtk_new_icon_button ("zoom-fit-best-symbolic", _ ("Zoom to Fit"),
                                             "timeline.zoom-to-fit"));
  return GTK_WIDGET (self->controls);
}

static void
weft_gtk_timeline_init (WeftGtkTimeline *self)
{
  static const WeftGtkPart part = { .changed = changed,
                                    .answer_size = sizeof (Answer),
                                    .compute = compute,
                                    .show = show,
                                    .clear = clear };
  GtkGrid *grid = g_object_new (GTK_TYPE_GRID, NULL);

  self->time = gtk_adjustment_new (0, 0, 1, 1, 1, 1);
  self->scroll = gtk_adjustment_new (0, 0, 1, 1, 1, 1);
  self->area = _weft_gtk_new_area (
      _weft_gtk_timeline_draw, self, _ ("Lanes"),
      _ ("Left and Right move, plus and minus zoom, Up and Down choose a track, N and P step "
         "through its spans, W goes to the waker, Enter selects the visible time, and Escape "
         "selects all."));
  g_object_set (self->area, "content-width", 200, "content-height", 80, NULL);
  gtk_grid_attach (grid, self->area, 0, 0, 1, 1);
  gtk_grid_attach (grid,
                   _weft_gtk_new_scrollbar (GTK_ORIENTATION_VERTICAL, self->scroll, self->area), 0,
                   0, 1, 1);
  gtk_grid_attach (grid,
                   _weft_gtk_new_scrollbar (GTK_ORIENTATION_HORIZONTAL, self->time, self->area), 0,
                   0, 1, 1);
  gtk_grid_attach (grid, make_controls (self), 0, 1, 1, 1);
  _weft_gtk_view_set_up (self, &part, _ ("Timeline"), grid);

  _weft_gtk_timeline_add_controllers (self);
  g_signal_connect_swapped (self->area, "resize", G_CALLBACK (fit_lanes), self);
  g_signal_connect (self, "notify::state", G_CALLBACK (follow_new_state), NULL);
  follow_new_state (self);
}

/**
 * weft_gtk_timeline_new:
 * @state: (nullable): what to show, or %NULL for a state of its own
 *
 * Makes a timeline.
 *
 * Returns: the widget
 *
 * Since: 1.1
 */
GtkWidget *
weft_gtk_timeline_new (WeftGtkState *state)
{
  return g_object_new (WEFT_GTK_TYPE_TIMELINE, "state", state, NULL);
}
