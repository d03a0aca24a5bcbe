/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n.h>
#include <math.h>

#include "viewer-area.h"
#include "viewer-lane-drawing.h"
#include "viewer-timeline.h"

#define LABEL_WIDTH 190
#define RULER_HEIGHT 26
#define ROW_HEIGHT 26
#define ROW_PADDING 2
#define LEAST_TICK_DISTANCE 110
#define LEAST_DURATION 200
#define LEAST_DRAG 3
#define ZOOM_STEP 1.4

/* A process's heading, or one of its lanes. */
typedef struct
{
  guint process;
  ViewerLane *lane;
} Row;

struct _ViewerTimeline
{
  GtkGrid parent_instance;

  GtkWidget *area;
  GtkAdjustment *time; /* nanoseconds from the recording's start */
  GtkAdjustment *scroll;
  ViewerModel *model;
  GArray *rows;
  ViewerSelection selection;
  double pointer_x;
};

G_DEFINE_FINAL_TYPE (ViewerTimeline, viewer_timeline, GTK_TYPE_GRID)

static guint selection_changed;

static ViewerCanvas
get_canvas (ViewerTimeline *self)
{
  int width = MAX (gtk_widget_get_width (self->area) - LABEL_WIDTH, 1);

  return (ViewerCanvas){ self->area,
                         self->model,
                         NULL,
                         self->selection.event,
                         self->model->begin + (guint64) gtk_adjustment_get_value (self->time),
                         gtk_adjustment_get_page_size (self->time) / width,
                         width,
                         ROW_HEIGHT - 2 * ROW_PADDING };
}

static const Row *
find_row (ViewerTimeline *self, double y)
{
  guint index =
      (guint) MAX (y - RULER_HEIGHT + gtk_adjustment_get_value (self->scroll), 0) / ROW_HEIGHT;

  return y >= RULER_HEIGHT && index < self->rows->len ? &g_array_index (self->rows, Row, index)
                                                      : NULL;
}

static void
fill_box (cairo_t *cr, GdkRGBA colour, double x, double y, double width, double height)
{
  viewer_set_colour (cr, colour);
  cairo_rectangle (cr, x, y, width, height);
  cairo_fill (cr);
}

static void
draw_ruler (ViewerTimeline *self, cairo_t *cr, const ViewerCanvas *canvas, int height)
{
  guint64 start = canvas->begin - self->model->origin;
  guint64 step = 1;

  for (guint i = 0;
       (double) step < LEAST_TICK_DISTANCE * canvas->time_per_pixel && step < G_MAXUINT64 / 8; i++)
    step = i % 3 == 1 ? step / 2 * 5 : step * 2;
  for (guint64 time = (start + step - 1) / step * step;; time += step)
    {
      double x = floor (viewer_canvas_get_x (canvas, self->model->origin + time));
      g_autofree char *label = viewer_format_time (time, (double) step);

      if (x >= canvas->width)
        break;
      fill_box (cr, viewer_get_colour (self, "view_fg_color", 0.1), LABEL_WIDTH + x, 0, 1, height);
      viewer_set_colour (cr, viewer_get_colour (self, "view_fg_color", 0.65));
      viewer_draw_text (cr, canvas->layout, label, LABEL_WIDTH + x + 5, 0, LEAST_TICK_DISTANCE,
                        RULER_HEIGHT);
    }
  fill_box (cr, viewer_get_colour (self, "view_fg_color", 0.12), 0, RULER_HEIGHT - 1,
            LABEL_WIDTH + canvas->width, 1);
}

static void
draw_heading (ViewerTimeline *self, cairo_t *cr, const ViewerCanvas *canvas,
              const ViewerProcess *process)
{
  g_autoptr (PangoLayout) bold = viewer_new_small_layout (self);
  g_autofree char *name = process->pid >= 0
                              ? g_strdup_printf (_ ("%s (process %d)"), process->name, process->pid)
                              : g_strdup (process->name);

  pango_attr_list_insert (pango_layout_get_attributes (bold),
                          pango_attr_weight_new (PANGO_WEIGHT_BOLD));
  fill_box (cr, viewer_get_colour (self, "view_fg_color", 0.05), 0, 0, LABEL_WIDTH + canvas->width,
            ROW_HEIGHT);
  viewer_set_colour (cr, viewer_get_colour (self, "view_fg_color", 0.9));
  viewer_draw_text (cr, bold, name, 12, 0, LABEL_WIDTH + canvas->width, ROW_HEIGHT);
}

static void
draw_lane (ViewerTimeline *self, cairo_t *cr, const ViewerCanvas *canvas, const ViewerLane *lane)
{
  g_autofree char *name = viewer_name_lane (lane);

  if (lane == self->selection.lane)
    fill_box (cr, viewer_get_colour (self, "accent_bg_color", 0.25), 0, 0,
              LABEL_WIDTH + canvas->width, ROW_HEIGHT);
  viewer_set_colour (cr, viewer_get_colour (self, "view_fg_color", 0.9));
  viewer_draw_text (cr, canvas->layout, name, 24, 0, LABEL_WIDTH - 32, ROW_HEIGHT);
  cairo_translate (cr, LABEL_WIDTH, ROW_PADDING);
  cairo_rectangle (cr, 0, 0, canvas->width, canvas->height);
  cairo_clip (cr);
  viewer_canvas_draw_lane (canvas, cr, lane);
}

/* What lies outside it is veiled. */
static void
draw_selection (ViewerTimeline *self, cairo_t *cr, const ViewerCanvas *canvas, int height)
{
  double left = floor (viewer_canvas_get_x (canvas, self->selection.begin));
  double right = floor (viewer_canvas_get_x (canvas, self->selection.end));
  GdkRGBA veil = viewer_get_colour (self, "view_bg_color", 0.6);
  GdkRGBA edge = viewer_get_colour (self, "accent_color", 1);

  cairo_translate (cr, LABEL_WIDTH, 0);
  cairo_rectangle (cr, 0, 0, canvas->width, height);
  cairo_clip (cr);
  fill_box (cr, veil, 0, RULER_HEIGHT, left, height);
  fill_box (cr, veil, right, RULER_HEIGHT, canvas->width - right, height);
  fill_box (cr, viewer_get_colour (self, "accent_bg_color", 0.2), left, 0, right - left,
            RULER_HEIGHT);
  fill_box (cr, edge, left, 0, 1, height);
  fill_box (cr, edge, right, 0, 1, height);
}

static void
draw (GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
  ViewerTimeline *self = data;
  g_autoptr (PangoLayout) layout = viewer_new_small_layout (self);
  int offset = (int) gtk_adjustment_get_value (self->scroll);
  ViewerCanvas canvas;

  if (self->model == NULL)
    return;
  canvas = get_canvas (self);
  canvas.layout = layout;
  draw_ruler (self, cr, &canvas, height);
  for (int index = offset / ROW_HEIGHT;
       index < (int) self->rows->len && index * ROW_HEIGHT < offset + height; index++)
    {
      const Row *row = &g_array_index (self->rows, Row, index);

      cairo_save (cr);
      cairo_rectangle (cr, 0, RULER_HEIGHT, width, height);
      cairo_clip (cr);
      cairo_translate (cr, 0, RULER_HEIGHT + index * ROW_HEIGHT - offset);
      if (row->lane != NULL)
        draw_lane (self, cr, &canvas, row->lane);
      else
        draw_heading (self, cr, &canvas, viewer_model_get_process (self->model, row->process));
      cairo_restore (cr);
    }
  if (viewer_timeline_has_range (self))
    draw_selection (self, cr, &canvas, height);
}

const ViewerSelection *
viewer_timeline_get_selection (ViewerTimeline *self)
{
  return &self->selection;
}

gboolean
viewer_timeline_has_range (ViewerTimeline *self)
{
  return self->selection.begin > self->model->begin || self->selection.end < self->model->end;
}

void
viewer_timeline_select (ViewerTimeline *self, ViewerSelection selection)
{
  selection.begin = CLAMP (selection.begin, self->model->begin, self->model->end);
  selection.end = CLAMP (selection.end, selection.begin, self->model->end);
  self->selection = selection;
  gtk_widget_queue_draw (self->area);
  g_signal_emit (self, selection_changed, 0);
}

static void
select_range (ViewerTimeline *self, guint64 begin, guint64 end)
{
  viewer_timeline_select (
      self, (ViewerSelection){ begin, end, self->selection.lane, self->selection.event });
}

static void
select_lane (ViewerTimeline *self, ViewerLane *lane)
{
  viewer_timeline_select (self, (ViewerSelection){ self->selection.begin, self->selection.end, lane,
                                                   self->selection.event });
}

static void
show (ViewerTimeline *self, double start, double duration)
{
  double whole = (double) (self->model->end - self->model->begin);

  duration = MIN (MAX (duration, LEAST_DURATION), whole);
  gtk_adjustment_configure (self->time, CLAMP (start, 0, whole - duration), 0, whole, duration / 10,
                            duration * 0.9, duration);
}

/* @anchor is the share of the width that stays where it is. */
static void
zoom_around (ViewerTimeline *self, double factor, double anchor)
{
  double old = gtk_adjustment_get_page_size (self->time);
  double duration = MAX (old / factor, LEAST_DURATION);

  show (self, gtk_adjustment_get_value (self->time) + (old - duration) * anchor, duration);
}

void
viewer_timeline_zoom (ViewerTimeline *self, int steps)
{
  zoom_around (self, pow (2, steps), 0.5);
}

/* To the selected range, or to all if that is shown already. */
void
viewer_timeline_fit (ViewerTimeline *self)
{
  double start = (double) (self->selection.begin - self->model->begin);
  double duration = (double) (self->selection.end - self->selection.begin);

  if (gtk_adjustment_get_value (self->time) == start &&
      gtk_adjustment_get_page_size (self->time) == duration)
    show (self, 0, G_MAXDOUBLE);
  else
    show (self, start, duration);
}

static void
move (GtkAdjustment *adjustment, double distance)
{
  gtk_adjustment_set_value (adjustment, gtk_adjustment_get_value (adjustment) + distance);
}

static gboolean
on_scroll (ViewerTimeline *self, double dx, double dy, GtkEventControllerScroll *controller)
{
  GdkModifierType state =
      gtk_event_controller_get_current_event_state (GTK_EVENT_CONTROLLER (controller));
  double pixels = viewer_get_scroll_distance (controller, 1);
  ViewerCanvas canvas = get_canvas (self);

  if (state & GDK_CONTROL_MASK)
    {
      zoom_around (self, pow (ZOOM_STEP, -dy * pixels / (2 * ROW_HEIGHT)),
                   CLAMP ((self->pointer_x - LABEL_WIDTH) / canvas.width, 0, 1));
      return GDK_EVENT_STOP;
    }
  move (self->time, (state & GDK_SHIFT_MASK ? dx + dy : dx) * pixels * canvas.time_per_pixel);
  move (self->scroll, state & GDK_SHIFT_MASK ? 0 : dy * pixels);
  return GDK_EVENT_STOP;
}

static void
on_motion (ViewerTimeline *self, double x, double y)
{
  self->pointer_x = x;
}

static void
on_drag_update (ViewerTimeline *self, double dx, double dy, GtkGestureDrag *gesture)
{
  ViewerCanvas canvas = get_canvas (self);
  double x;

  gtk_gesture_drag_get_start_point (gesture, &x, NULL);
  x -= LABEL_WIDTH;
  if (x >= 0 && fabs (dx) >= LEAST_DRAG)
    select_range (self, viewer_canvas_get_time (&canvas, MIN (x, x + dx)),
                  viewer_canvas_get_time (&canvas, MAX (x, x + dx)));
}

/* A click on a name chooses that lane or lets it go, and one elsewhere lets the range go. */
static void
on_drag_end (ViewerTimeline *self, double dx, double dy, GtkGestureDrag *gesture)
{
  const Row *row;
  double x;
  double y;

  gtk_widget_grab_focus (self->area);
  gtk_gesture_drag_get_start_point (gesture, &x, &y);
  row = find_row (self, y);
  if (fabs (dx) >= LEAST_DRAG)
    return;
  if (x >= LABEL_WIDTH)
    select_range (self, 0, G_MAXUINT64);
  else
    select_lane (self, row != NULL && row->lane != NULL && !row->lane->is_counter &&
                               row->lane != self->selection.lane
                           ? row->lane
                           : NULL);
}

static void
step_lane (ViewerTimeline *self, int direction)
{
  int index = -1;

  for (guint i = 0; i < self->rows->len && self->selection.lane != NULL; i++)
    if (g_array_index (self->rows, Row, i).lane == self->selection.lane)
      index = (int) i;
  for (index += direction; index >= 0 && index < (int) self->rows->len; index += direction)
    {
      ViewerLane *lane = g_array_index (self->rows, Row, index).lane;

      if (lane == NULL || lane->is_counter)
        continue;
      gtk_adjustment_clamp_page (self->scroll, (index - 1) * ROW_HEIGHT, (index + 1) * ROW_HEIGHT);
      select_lane (self, lane);
      return;
    }
  if (direction < 0)
    select_lane (self, NULL);
}

static gboolean
on_key (ViewerTimeline *self, guint key, guint code, GdkModifierType state)
{
  ViewerCanvas canvas = get_canvas (self);

  if (state & (GDK_CONTROL_MASK | GDK_ALT_MASK))
    return GDK_EVENT_PROPAGATE;
  switch (key)
    {
    case GDK_KEY_Left:
    case GDK_KEY_Right:
      move (self->time,
            gtk_adjustment_get_step_increment (self->time) * (key == GDK_KEY_Left ? -1 : 1));
      break;
    case GDK_KEY_Up:
    case GDK_KEY_Down:
      step_lane (self, key == GDK_KEY_Up ? -1 : 1);
      break;
    case GDK_KEY_Page_Up:
    case GDK_KEY_Page_Down:
      move (self->scroll,
            gtk_adjustment_get_page_increment (self->scroll) * (key == GDK_KEY_Page_Up ? -1 : 1));
      break;
    case GDK_KEY_plus:
    case GDK_KEY_equal:
    case GDK_KEY_minus:
      viewer_timeline_zoom (self, key == GDK_KEY_minus ? -1 : 1);
      break;
    case GDK_KEY_Return:
    case GDK_KEY_space:
      select_range (self, canvas.begin,
                    canvas.begin + (guint64) gtk_adjustment_get_page_size (self->time));
      break;
    case GDK_KEY_Escape:
      viewer_timeline_select (self,
                              (ViewerSelection){ 0, G_MAXUINT64, NULL, self->selection.event });
      break;
    default:
      return GDK_EVENT_PROPAGATE;
    }
  return GDK_EVENT_STOP;
}

static gboolean
on_tooltip (ViewerTimeline *self, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  const Row *row = find_row (self, y);
  g_autofree char *text = NULL;
  ViewerCanvas canvas;

  if (row == NULL || row->lane == NULL)
    return FALSE;
  canvas = get_canvas (self);
  text = x >= LABEL_WIDTH ? viewer_canvas_describe (&canvas, row->lane, x - LABEL_WIDTH)
                          : viewer_name_lane (row->lane);
  gtk_tooltip_set_text (tooltip, text);
  gtk_tooltip_set_tip_area (tooltip, &(GdkRectangle){ x, y, 1, 1 });
  return TRUE;
}

static void
fit_rows (ViewerTimeline *self)
{
  double page = MAX (gtk_widget_get_height (self->area) - RULER_HEIGHT, 1);

  gtk_adjustment_configure (self->scroll, gtk_adjustment_get_value (self->scroll), 0,
                            MAX ((double) self->rows->len * ROW_HEIGHT, page), ROW_HEIGHT,
                            page * 0.9, page);
}

/* The height at which no lane is hidden. */
int
viewer_timeline_get_full_height (ViewerTimeline *self)
{
  return RULER_HEIGHT + ((int) MIN (self->rows->len, 1000) + 1) * ROW_HEIGHT;
}

void
viewer_timeline_set_model (ViewerTimeline *self, ViewerModel *model)
{
  guint event = 0;

  g_set_object (&self->model, model);
  g_array_set_size (self->rows, 0);
  for (guint i = 0; i < model->lanes->len; i++)
    {
      ViewerLane *lane = model->lanes->pdata[i];

      if (i == 0 || lane->process != ((ViewerLane *) model->lanes->pdata[i - 1])->process)
        g_array_append_vals (self->rows, &(Row){ lane->process }, 1);
      g_array_append_vals (self->rows, &(Row){ lane->process, lane }, 1);
    }
  while (event + 1 < model->events->len && viewer_model_get_event (model, event)->n_samples == 0)
    event++;
  gtk_adjustment_set_value (self->scroll, 0);
  fit_rows (self);
  show (self, 0, G_MAXDOUBLE);
  viewer_timeline_select (self, (ViewerSelection){ 0, G_MAXUINT64, NULL, event });
}

static gboolean
viewer_timeline_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (VIEWER_TIMELINE (widget)->area);
}

static void
viewer_timeline_finalize (GObject *object)
{
  g_clear_object (&VIEWER_TIMELINE (object)->model);
  g_array_unref (VIEWER_TIMELINE (object)->rows);

  G_OBJECT_CLASS (viewer_timeline_parent_class)->finalize (object);
}

static void
viewer_timeline_class_init (ViewerTimelineClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = viewer_timeline_finalize;
  GTK_WIDGET_CLASS (klass)->grab_focus = viewer_timeline_grab_focus;
  selection_changed = g_signal_new ("selection-changed", VIEWER_TYPE_TIMELINE, G_SIGNAL_RUN_LAST, 0,
                                    NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static GtkAdjustment *
add_scrollbar (ViewerTimeline *self, GtkOrientation orientation)
{
  GtkAdjustment *adjustment = gtk_adjustment_new (0, 0, 1, 1, 1, 1);
  GtkWidget *scrollbar = viewer_new_scrollbar (orientation, adjustment);

  gtk_widget_set_margin_start (scrollbar,
                               orientation == GTK_ORIENTATION_HORIZONTAL ? LABEL_WIDTH : 0);
  gtk_widget_set_margin_top (scrollbar, orientation == GTK_ORIENTATION_VERTICAL ? RULER_HEIGHT : 0);
  gtk_widget_set_direction (scrollbar, GTK_TEXT_DIR_LTR);
  gtk_grid_attach (GTK_GRID (self), scrollbar, orientation == GTK_ORIENTATION_VERTICAL,
                   orientation == GTK_ORIENTATION_HORIZONTAL, 1, 1);
  g_signal_connect_object (adjustment, "changed", G_CALLBACK (gtk_widget_queue_draw), self->area,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (adjustment, "value-changed", G_CALLBACK (gtk_widget_queue_draw),
                           self->area, G_CONNECT_SWAPPED);
  return adjustment;
}

static void
viewer_timeline_init (ViewerTimeline *self)
{
  GtkGesture *drag = gtk_gesture_drag_new ();

  self->rows = g_array_new (FALSE, FALSE, sizeof (Row));
  self->area =
      viewer_new_area (draw, self, _ ("Timeline"),
                       _ ("Left and Right move, plus and minus zoom, Up and Down choose a track, "
                          "Enter selects the visible time, and Escape selects all."));
  gtk_widget_set_size_request (self->area, LABEL_WIDTH + 100, RULER_HEIGHT + 2 * ROW_HEIGHT);
  gtk_widget_add_css_class (GTK_WIDGET (self), "view");
  gtk_grid_attach (GTK_GRID (self), self->area, 0, 0, 1, 1);
  self->time = add_scrollbar (self, GTK_ORIENTATION_HORIZONTAL);
  self->scroll = add_scrollbar (self, GTK_ORIENTATION_VERTICAL);

  g_signal_connect_swapped (self->area, "resize", G_CALLBACK (fit_rows), self);
  g_signal_connect_swapped (self->area, "query-tooltip", G_CALLBACK (on_tooltip), self);
  g_signal_connect_swapped (drag, "drag-end", G_CALLBACK (on_drag_end), self);
  viewer_add_controller (self->area, drag, "drag-update", G_CALLBACK (on_drag_update), self);
  viewer_add_controller (self->area,
                         gtk_event_controller_scroll_new (GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES),
                         "scroll", G_CALLBACK (on_scroll), self);
  viewer_add_controller (self->area, gtk_event_controller_motion_new (), "motion",
                         G_CALLBACK (on_motion), self);
  viewer_add_controller (self->area, gtk_event_controller_key_new (), "key-pressed",
                         G_CALLBACK (on_key), self);
}
