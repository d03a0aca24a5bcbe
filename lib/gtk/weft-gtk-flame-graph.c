/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-gtk-flame-graph.h"
#include "weft-gtk-flames-private.h"
#include "weft-gtk-view-private.h"

/**
 * WeftGtkFlameGraph:
 *
 * The selection's call tree as boxes, each as wide as its cost. A click zooms into a box, and
 * functions that match the search stand out. If the selection is inverted, the graph begins at the
 * functions in which samples were taken.
 *
 * ## CSS nodes
 *
 * Its node is `weft-flame-graph`.
 *
 * Since: 1.1
 */
struct _WeftGtkFlameGraph
{
  WeftGtkView parent_instance;

  GtkWidget *area;
  GtkAdjustment *scroll;
  const struct Answer *shown; /* may be NULL */
  GArray *path;               /* the keys of the nodes down to the one in focus */
  gboolean is_inverted;
  gboolean reveals_focus;
  WeftItem *hovered;
  WeftDiff *diff; /* shown in place of the selection; may be NULL */
};

G_DEFINE_FINAL_TYPE (WeftGtkFlameGraph, weft_gtk_flame_graph, WEFT_GTK_TYPE_VIEW)

#define LEAST_RESOLUTION 1200

typedef struct Answer
{
  WeftGtkQuestion question;
  GArray *path;
  int resolution;
  WeftDiff *diff;
  WeftGtkFlames flames;
} Answer;

static WeftGtkFlameFrame
get_frame (WeftGtkFlameGraph *self)
{
  return (WeftGtkFlameFrame){ .width = gtk_widget_get_width (self->area),
                              .height = gtk_widget_get_height (self->area),
                              .row_height = _weft_gtk_get_row_height (self),
                              .scrolled = (int) gtk_adjustment_get_value (self->scroll),
                              .is_searching = self->shown->question.pattern != NULL,
                              .hovered = self->hovered };
}

static gboolean
has_boxes (WeftGtkFlameGraph *self)
{
  return self->shown != NULL && _weft_gtk_node_get_weight (self->shown->flames.root) > 0;
}

static const WeftGtkFlame *
get_box (WeftGtkFlameGraph *self, guint index)
{
  return _weft_gtk_flames_get (&self->shown->flames, index);
}

static const WeftGtkFlame *
find_box (WeftGtkFlameGraph *self, double x, double y)
{
  WeftGtkFlameFrame frame;

  if (!has_boxes (self))
    return NULL;
  frame = get_frame (self);
  return _weft_gtk_flames_find (&self->shown->flames, &frame, (int) x, (int) y);
}

/* NULL for the root and for a process. */
static WeftFunction *
get_function (const WeftGtkFlame *box)
{
  WeftItem *item = box != NULL ? _weft_gtk_node_get_item (box->node) : NULL;

  return WEFT_IS_FUNCTION (item) ? WEFT_FUNCTION (item) : NULL;
}

static void
draw (GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
  WeftGtkFlameGraph *self = data;
  g_auto (WeftGtkPainter) painter = _weft_gtk_painter_for (area, cr);

  if (has_boxes (self))
    {
      WeftGtkFlameFrame frame = get_frame (self);

      _weft_gtk_flames_paint (&self->shown->flames, &frame, &painter);
    }
  else if (self->shown != NULL)
    {
      pango_layout_set_alignment (painter.layout, PANGO_ALIGN_CENTER);
      _weft_gtk_paint_text (&painter, _weft_gtk_palette_get_dim_ink (&painter.palette),
                            _ ("The selection has no samples"), 0, 0, width, height);
    }
}

static char *
describe (WeftGtkFlameGraph *self, const WeftGtkFlame *box)
{
  return _weft_gtk_node_describe (box->node, _weft_gtk_get_unit (self->shown->question.selection));
}

static void
fit_rows (WeftGtkFlameGraph *self)
{
  int row_height = _weft_gtk_get_row_height (self);
  double page = MAX (gtk_widget_get_height (self->area), 1);

  if (self->shown == NULL)
    return;
  gtk_adjustment_configure (
      self->scroll, gtk_adjustment_get_value (self->scroll), 0,
      MAX (_weft_gtk_flames_get_height (&self->shown->flames, row_height), page), row_height,
      page * 0.9, page);
}

static void
on_resize (WeftGtkFlameGraph *self, int width)
{
  fit_rows (self);
  if (self->shown != NULL && width > self->shown->resolution)
    _weft_gtk_view_ask (self);
}

static void
prepare (gpointer view, gpointer data)
{
  WeftGtkFlameGraph *self = view;
  Answer *answer = data;

  answer->path = g_array_copy (self->path);
  answer->resolution = MAX (gtk_widget_get_width (self->area), LEAST_RESOLUTION);
  g_set_object (&answer->diff, self->diff);
  if (self->shown != NULL && self->shown->question.selection == answer->question.selection &&
      self->shown->diff == self->diff)
    answer->flames.root = g_object_ref (self->shown->flames.root);
}

static void
compute (gpointer data)
{
  Answer *answer = data;

  if (answer->flames.root == NULL && answer->diff != NULL)
    answer->flames.root = (WeftGtkNode *) weft_diff_build_call_tree (answer->diff);
  if (answer->flames.root == NULL)
    answer->flames.root =
        (WeftGtkNode *) weft_selection_build_call_tree (answer->question.selection);
  _weft_gtk_flames_lay_out (&answer->flames, answer->path, answer->resolution,
                            answer->question.pattern);
}

static void
clear (gpointer data)
{
  Answer *answer = data;

  g_array_unref (answer->path);
  g_clear_object (&answer->diff);
  _weft_gtk_flames_clear (&answer->flames);
}

static void
show (gpointer view, gpointer data)
{
  WeftGtkFlameGraph *self = view;
  double row_height = _weft_gtk_get_row_height (self);
  g_autofree char *description = NULL;
  guint focus;

  self->shown = data;
  self->hovered = NULL;
  gtk_widget_queue_draw (self->area);
  fit_rows (self);
  if (!has_boxes (self))
    return;
  focus = self->shown->flames.focus;
  if (self->reveals_focus)
    gtk_adjustment_clamp_page (self->scroll, (focus - 1.0) * row_height, (focus + 4) * row_height);
  self->reveals_focus = FALSE;
  description = describe (self, get_box (self, focus));
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->area), GTK_ACCESSIBLE_PROPERTY_VALUE_TEXT,
                                  description, -1);
}

static void
changed (gpointer view, WeftGtkChange changes)
{
  WeftGtkFlameGraph *self = view;
  WeftSelection *selection = _weft_gtk_get_selection (self);
  gboolean is_inverted = selection != NULL && weft_selection_get_inverted (selection);

  if (changes & WEFT_GTK_CHANGE_RECORDING || is_inverted != self->is_inverted)
    {
      g_array_set_size (self->path, 0);
      gtk_adjustment_set_value (self->scroll, 0);
    }
  self->is_inverted = is_inverted;
}

static void
extend_path (WeftGtkFlameGraph *self, WeftGtkNode *node)
{
  guint64 key = _weft_gtk_node_get_key (node);

  g_array_append_val (self->path, key);
}

/* @node is a child of @parent, or NULL for @parent itself. */
static void
set_focus (WeftGtkFlameGraph *self, const WeftGtkFlame *parent, WeftGtkNode *node)
{
  WeftItem *item = _weft_gtk_node_get_item (node != NULL ? node : parent->node);

  g_array_set_size (self->path, parent->depth);
  for (const WeftGtkFlame *box = parent; box->depth > 0; box = get_box (self, box->parent))
    g_array_index (self->path, guint64, box->depth - 1) = _weft_gtk_node_get_key (box->node);
  if (node != NULL)
    extend_path (self, node);
  _weft_gtk_view_ask (self);
  if (WEFT_IS_FUNCTION (item))
    weft_gtk_state_set_function (_weft_gtk_get_state (self), WEFT_FUNCTION (item));
}

static void
on_pressed (WeftGtkFlameGraph *self, int n_presses, double x, double y, GtkGesture *gesture)
{
  const WeftGtkFlame *box = find_box (self, x, y);
  WeftFunction *function = get_function (box);

  gtk_widget_grab_focus (self->area);
  if (gdk_event_triggers_context_menu (gtk_gesture_get_last_event (gesture, NULL)))
    {
      if (function != NULL)
        _weft_gtk_view_show_menu (self, function, self->area, x, y);
    }
  else if (n_presses == 2 && function != NULL)
    _weft_gtk_view_activate_function (self, function);
  else if (box != NULL)
    set_focus (self, box, NULL);
}

static void
hover (WeftGtkFlameGraph *self, const WeftGtkFlame *box)
{
  WeftItem *item = box != NULL ? _weft_gtk_node_get_item (box->node) : NULL;

  if (item != self->hovered)
    gtk_widget_queue_draw (self->area);
  self->hovered = item;
}

static void
on_motion (WeftGtkFlameGraph *self, double x, double y)
{
  hover (self, find_box (self, x, y));
}

static void
on_leave (WeftGtkFlameGraph *self)
{
  hover (self, NULL);
}

static gboolean
on_scroll (WeftGtkFlameGraph *self, double dx, double dy, GtkEventControllerScroll *controller)
{
  _weft_gtk_move_adjustment (self->scroll, _weft_gtk_get_scroll_distance (controller, dy));
  return GDK_EVENT_STOP;
}

static gboolean
on_tooltip (WeftGtkFlameGraph *self, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  const WeftGtkFlame *box = by_keyboard ? NULL : find_box (self, x, y);
  g_autofree char *text = NULL;

  if (box == NULL)
    return FALSE;
  text = describe (self, box);
  _weft_gtk_set_tooltip_at (tooltip, text, x, y);
  return TRUE;
}

/* To the child of @parent that is @step places after @from, or to the first if that is NULL. */
static void
move_focus (WeftGtkFlameGraph *self, const WeftGtkFlame *parent, WeftGtkNode *from, int step)
{
  g_autoptr (GPtrArray) children =
      _weft_gtk_list_items (_weft_gtk_node_list_children (parent->node));
  guint index = 0;

  if (from != NULL && !g_ptr_array_find (children, from, &index))
    return;
  if (index + step < children->len)
    set_focus (self, parent, children->pdata[index + step]);
}

static gboolean
on_key (WeftGtkFlameGraph *self, guint key, guint code, GdkModifierType keys)
{
  const WeftGtkFlame *focus = has_boxes (self) ? get_box (self, self->shown->flames.focus) : NULL;
  WeftFunction *function = get_function (focus);

  if (focus == NULL || keys & (GDK_CONTROL_MASK | GDK_ALT_MASK))
    return GDK_EVENT_PROPAGATE;
  if (key == GDK_KEY_Down)
    move_focus (self, focus, NULL, 0);
  else if (key == GDK_KEY_Left || key == GDK_KEY_Right)
    move_focus (self, get_box (self, focus->parent), focus->node, key == GDK_KEY_Left ? -1 : 1);
  else if (key == GDK_KEY_Up || (key == GDK_KEY_Escape && focus->depth > 0))
    set_focus (self, get_box (self, key == GDK_KEY_Up ? focus->parent : 0), NULL);
  else if (key == GDK_KEY_Page_Up || key == GDK_KEY_Page_Down)
    _weft_gtk_move_adjustment (self->scroll, gtk_adjustment_get_page_increment (self->scroll) *
                                                 (key == GDK_KEY_Page_Up ? -1 : 1));
  else if (function != NULL && (key == GDK_KEY_Return || key == GDK_KEY_KP_Enter))
    _weft_gtk_view_activate_function (self, function);
  else if (function != NULL && _weft_gtk_is_menu_key (key, keys))
    {
      WeftGtkFlameFrame frame = get_frame (self);
      GdkRectangle area = _weft_gtk_flame_get_area (focus, &frame);

      _weft_gtk_view_show_menu (self, function, self->area, area.x, area.y + area.height);
    }
  else
    return GDK_EVENT_PROPAGATE;
  self->reveals_focus = weft_gtk_view_get_busy (WEFT_GTK_VIEW (self));
  return GDK_EVENT_STOP;
}

static void
weft_gtk_flame_graph_finalize (GObject *object)
{
  g_array_unref (WEFT_GTK_FLAME_GRAPH (object)->path);
  g_clear_object (&WEFT_GTK_FLAME_GRAPH (object)->diff);

  G_OBJECT_CLASS (weft_gtk_flame_graph_parent_class)->finalize (object);
}

static void
weft_gtk_flame_graph_class_init (WeftGtkFlameGraphClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = weft_gtk_flame_graph_finalize;
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "weft-flame-graph");
}

static void
weft_gtk_flame_graph_init (WeftGtkFlameGraph *self)
{
  static const WeftGtkPart part = { .changed = changed,
                                    .triggers = WEFT_GTK_CHANGE_SELECTION | WEFT_GTK_CHANGE_SEARCH,
                                    .answer_size = sizeof (Answer),
                                    .prepare = prepare,
                                    .compute = compute,
                                    .show = show,
                                    .clear = clear };
  GtkEventController *motion = gtk_event_controller_motion_new ();

  self->path = g_array_new (FALSE, FALSE, sizeof (guint64));
  self->scroll = gtk_adjustment_new (0, 0, 1, 1, 1, 1);
  self->area = _weft_gtk_new_area (draw, self, _ ("Calls"),
                                   _ ("Down zooms into the heaviest callee, Up goes to the caller, "
                                      "Left and Right go to neighbours, and Escape shows all."));
  g_object_set (self->area, "content-width", 200, "content-height", 60, NULL);
  _weft_gtk_view_set_up (self, &part, _ ("Flame Graph"), self->area);
  gtk_widget_set_parent (
      _weft_gtk_new_scrollbar (GTK_ORIENTATION_VERTICAL, self->scroll, self->area),
      GTK_WIDGET (self));

  g_signal_connect_swapped (self->area, "resize", G_CALLBACK (on_resize), self);
  g_signal_connect_swapped (self->area, "query-tooltip", G_CALLBACK (on_tooltip), self);
  g_signal_connect_swapped (motion, "leave", G_CALLBACK (on_leave), self);
  _weft_gtk_add_controller (self->area, motion, "motion", G_CALLBACK (on_motion), self);
  _weft_gtk_add_controller (self->area, g_object_new (GTK_TYPE_GESTURE_CLICK, "button", 0, NULL),
                            "pressed", G_CALLBACK (on_pressed), self);
  _weft_gtk_add_controller (self->area,
                            gtk_event_controller_scroll_new (GTK_EVENT_CONTROLLER_SCROLL_VERTICAL),
                            "scroll", G_CALLBACK (on_scroll), self);
  _weft_gtk_add_controller (self->area, gtk_event_controller_key_new (), "key-pressed",
                            G_CALLBACK (on_key), self);
}

/* For a comparison. The last run of @diff must be of the state's profile. */
void
_weft_gtk_flame_graph_set_diff (WeftGtkFlameGraph *self, WeftDiff *diff)
{
  if (g_set_object (&self->diff, diff))
    _weft_gtk_view_ask (self);
}

/**
 * weft_gtk_flame_graph_new:
 * @state: (nullable): what to show, or %NULL for a state of its own
 *
 * Makes a flame graph.
 *
 * Returns: the widget
 *
 * Since: 1.1
 */
GtkWidget *
weft_gtk_flame_graph_new (WeftGtkState *state)
{
  return g_object_new (WEFT_GTK_TYPE_FLAME_GRAPH, "state", state, NULL);
}
