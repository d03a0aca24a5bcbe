/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n.h>
#include <math.h>

#include "viewer-area.h"
#include "viewer-flame.h"

#define ROW_HEIGHT 19
#define MARGIN 6
#define LEAST_LABEL_WIDTH 28

typedef struct
{
  guint node;
  int depth;
  double x;
  double width;
} Box;

struct _ViewerFlame
{
  GtkBox parent_instance;

  GtkWidget *area;
  GtkAdjustment *scroll;
  ViewerModel *model;
  guint event;
  guint focus; /* the node that has the full width */
  char *search;
  GArray *boxes; /* those of a pixel or more, by depth */
};

G_DEFINE_FINAL_TYPE (ViewerFlame, viewer_flame, GTK_TYPE_BOX)

static const ViewerNode *
get_node (ViewerFlame *self, guint id)
{
  return viewer_tree_get_node (self->model->tree, id);
}

static const ViewerFunction *
get_function (ViewerFlame *self, guint node)
{
  return viewer_tree_get_function (self->model->tree, get_node (self, node)->function);
}

static void
lay_out (ViewerFlame *self)
{
  const guint64 *totals = self->model != NULL ? self->model->tree->total : NULL;
  double width = gtk_widget_get_width (self->area) - 2 * MARGIN;
  double page = MAX (gtk_widget_get_height (self->area), 1);
  int depth = 0;

  g_array_set_size (self->boxes, 0);
  gtk_widget_queue_draw (self->area);
  if (totals == NULL || totals[self->focus] == 0)
    return;
  for (guint node = self->focus; node != VIEWER_ROOT; node = get_node (self, node)->parent)
    depth++;
  g_array_set_size (self->boxes, depth + 1);
  for (guint node = self->focus, i = depth + 1; i > 0; node = get_node (self, node)->parent, i--)
    g_array_index (self->boxes, Box, i - 1) = (Box){ node, (int) i - 1, MARGIN, width };

  for (guint i = depth; i < self->boxes->len; i++)
    {
      Box box = g_array_index (self->boxes, Box, i);

      depth = ++box.depth;
      for (box.node = get_node (self, box.node)->first_child; box.node != 0;
           box.node = get_node (self, box.node)->next_sibling)
        {
          box.width = width * (double) totals[box.node] / (double) totals[self->focus];
          if (box.width >= 1)
            g_array_append_val (self->boxes, box);
          box.x += box.width;
        }
    }
  gtk_adjustment_configure (self->scroll, gtk_adjustment_get_value (self->scroll), 0,
                            MAX (depth * ROW_HEIGHT + 2 * MARGIN, page), ROW_HEIGHT, page * 0.9,
                            page);
}

static double
get_top (ViewerFlame *self, const Box *box)
{
  return MARGIN + box->depth * ROW_HEIGHT - floor (gtk_adjustment_get_value (self->scroll));
}

static void
draw (GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
  ViewerFlame *self = data;
  g_autoptr (PangoLayout) layout = viewer_new_small_layout (self);
  GdkRGBA ink = viewer_get_colour (self, "view_fg_color", 0.9);

  for (guint i = 0; i < self->boxes->len; i++)
    {
      const Box *box = &g_array_index (self->boxes, Box, i);
      const ViewerFunction *function = get_function (self, box->node);
      GdkRGBA colour = viewer_get_function_colour (function);
      double y = get_top (self, box);
      double left = round (box->x);
      double span = round (box->x + box->width) - left;
      gboolean is_dimmed;

      if (y + ROW_HEIGHT < 0 || y > height)
        continue;
      is_dimmed =
          self->search != NULL ? !viewer_matches (function, self->search) : box->node < self->focus;
      colour.alpha = is_dimmed ? 0.25F : 1;
      ink.alpha = is_dimmed ? 0.55F : 0.9F;
      viewer_set_colour (cr, colour);
      cairo_rectangle (cr, left, y, span - (span > 2), ROW_HEIGHT - 1);
      cairo_fill (cr);
      viewer_set_colour (cr, ink);
      if (span >= LEAST_LABEL_WIDTH)
        viewer_draw_text (cr, layout, function->name, left + 4, y, span - 8, ROW_HEIGHT - 1);
    }
}

static const Box *
find_box (ViewerFlame *self, double x, double y)
{
  for (guint i = 0; i < self->boxes->len; i++)
    {
      const Box *box = &g_array_index (self->boxes, Box, i);

      if (x >= box->x && x < box->x + box->width && y >= get_top (self, box) &&
          y < get_top (self, box) + ROW_HEIGHT)
        return box;
    }
  return NULL;
}

static char *
describe (ViewerFlame *self, guint node)
{
  const ViewerTree *tree = self->model->tree;
  const ViewerEvent *event = viewer_model_get_event (self->model, self->event);
  const ViewerFunction *function = get_function (self, node);
  g_autofree char *total = viewer_format_weight (event, tree->total[node]);
  g_autofree char *own = viewer_format_weight (event, tree->self[node]);
  g_autofree char *share = viewer_format_share (tree->total[node], tree->total[VIEWER_ROOT]);
  g_autofree char *figures = g_strdup_printf (_ ("Total %s (%s), self %s"), total, share, own);

  return g_strjoin (
      "\n", function->name, figures,
      function->library != NULL && function->library[0] != '\0' ? function->library : NULL, NULL);
}

static void
set_focus (ViewerFlame *self, guint node)
{
  g_autofree char *description = describe (self, node);

  self->focus = node;
  lay_out (self);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->area), GTK_ACCESSIBLE_PROPERTY_VALUE_TEXT,
                                  description, -1);
}

static void
on_click (ViewerFlame *self, int n_presses, double x, double y)
{
  const Box *box = find_box (self, x, y);

  gtk_widget_grab_focus (self->area);
  if (box != NULL)
    set_focus (self, box->node);
}

static gboolean
on_tooltip (ViewerFlame *self, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  const Box *box = find_box (self, x, y);
  g_autofree char *text = box != NULL ? describe (self, box->node) : NULL;

  if (box == NULL)
    return FALSE;
  gtk_tooltip_set_text (tooltip, text);
  gtk_tooltip_set_tip_area (tooltip,
                            &(GdkRectangle){ x, (int) get_top (self, box), 1, ROW_HEIGHT });
  return TRUE;
}

static gboolean
on_scroll (ViewerFlame *self, double dx, double dy, GtkEventControllerScroll *controller)
{
  gtk_adjustment_set_value (self->scroll, gtk_adjustment_get_value (self->scroll) +
                                              viewer_get_scroll_distance (controller, dy));
  return GDK_EVENT_STOP;
}

/* The node that an arrow leads to: the caller, the heaviest callee, or a neighbour. */
static guint
follow_key (ViewerFlame *self, guint key)
{
  const guint64 *totals = self->model->tree->total;
  guint parent = get_node (self, self->focus)->parent;
  guint found = self->focus;
  gboolean is_past = FALSE;

  for (guint node = get_node (self, key == GDK_KEY_Down ? self->focus : parent)->first_child;
       node != 0; node = get_node (self, node)->next_sibling)
    {
      is_past |= node == self->focus;
      if (totals[node] == 0 || node == self->focus)
        continue;
      if (key == GDK_KEY_Down   ? found == self->focus || totals[node] > totals[found]
          : key == GDK_KEY_Left ? !is_past
                                : is_past && found == self->focus)
        found = node;
    }
  return key == GDK_KEY_Up ? parent : found;
}

static gboolean
on_key (ViewerFlame *self, guint key)
{
  if (self->boxes->len == 0 ||
      (key != GDK_KEY_Escape && (key < GDK_KEY_Left || key > GDK_KEY_Down)))
    return GDK_EVENT_PROPAGATE;
  set_focus (self, key == GDK_KEY_Escape ? VIEWER_ROOT : follow_key (self, key));
  for (guint i = 0; i < self->boxes->len; i++)
    if (g_array_index (self->boxes, Box, i).node == self->focus)
      gtk_adjustment_clamp_page (self->scroll, ((int) i - 1) * ROW_HEIGHT,
                                 ((int) i + 4) * ROW_HEIGHT);
  return GDK_EVENT_STOP;
}

/* To be called whenever the tree has been weighed. */
void
viewer_flame_update (ViewerFlame *self, ViewerModel *model, guint event)
{
  if (g_set_object (&self->model, model))
    self->focus = VIEWER_ROOT;
  self->event = event;
  while (self->focus != VIEWER_ROOT && model->tree->total[self->focus] == 0)
    self->focus = get_node (self, self->focus)->parent;
  lay_out (self);
}

/* @search has been case-folded, or is NULL. */
void
viewer_flame_set_search (ViewerFlame *self, const char *search)
{
  g_free (self->search);
  self->search = g_strdup (search);
  gtk_widget_queue_draw (self->area);
}

static void
viewer_flame_finalize (GObject *object)
{
  ViewerFlame *self = VIEWER_FLAME (object);

  g_clear_object (&self->model);
  g_free (self->search);
  g_array_unref (self->boxes);

  G_OBJECT_CLASS (viewer_flame_parent_class)->finalize (object);
}

static void
viewer_flame_class_init (ViewerFlameClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = viewer_flame_finalize;
}

static void
viewer_flame_init (ViewerFlame *self)
{
  self->boxes = g_array_new (FALSE, FALSE, sizeof (Box));
  self->scroll = gtk_adjustment_new (0, 0, 1, 1, 1, 1);
  self->area = viewer_new_area (draw, self, _ ("Flame Graph"),
                                _ ("Down zooms into the heaviest callee, Up goes to the caller, "
                                   "Left and Right go to neighbours, and Escape shows all."));
  gtk_widget_add_css_class (GTK_WIDGET (self), "view");
  gtk_box_append (GTK_BOX (self), self->area);
  gtk_box_append (GTK_BOX (self), viewer_new_scrollbar (GTK_ORIENTATION_VERTICAL, self->scroll));

  g_signal_connect_object (self->scroll, "value-changed", G_CALLBACK (gtk_widget_queue_draw),
                           self->area, G_CONNECT_SWAPPED);
  g_signal_connect_swapped (self->area, "resize", G_CALLBACK (lay_out), self);
  g_signal_connect_swapped (self->area, "query-tooltip", G_CALLBACK (on_tooltip), self);
  viewer_add_controller (self->area, gtk_gesture_click_new (), "released", G_CALLBACK (on_click),
                         self);
  viewer_add_controller (self->area,
                         gtk_event_controller_scroll_new (GTK_EVENT_CONTROLLER_SCROLL_VERTICAL),
                         "scroll", G_CALLBACK (on_scroll), self);
  viewer_add_controller (self->area, gtk_event_controller_key_new (), "key-pressed",
                         G_CALLBACK (on_key), self);
}
