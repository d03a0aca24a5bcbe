/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-gtk-widgets-private.h"

/* The small widgets that several views are made of. */

#define WHEEL_PIXELS 52
#define WRAP_LETTERS 50
#define TIP_WIDTH 64
#define TIP_HEIGHT 32
#define LEAST_SPLIT_WIDTH 340

void
_weft_gtk_set_accessible_name (gpointer widget, const char *name)
{
  gtk_accessible_update_property (widget, GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
}

/* @keys tells a screen reader's user what the keyboard does. */
GtkWidget *
_weft_gtk_new_area (GtkDrawingAreaDrawFunc draw, gpointer data, const char *name, const char *keys)
{
  GtkWidget *area =
      g_object_new (GTK_TYPE_DRAWING_AREA, "accessible-role", GTK_ACCESSIBLE_ROLE_IMG, "focusable",
                    TRUE, "has-tooltip", TRUE, "hexpand", TRUE, "vexpand", TRUE, NULL);

  gtk_drawing_area_set_draw_func (GTK_DRAWING_AREA (area), draw, data, NULL);
  gtk_widget_add_css_class (area, "weft-area");
  gtk_accessible_update_property (GTK_ACCESSIBLE (area), GTK_ACCESSIBLE_PROPERTY_LABEL, name,
                                  GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, keys, -1);
  return area;
}

static void
hide_if_idle (GtkAdjustment *adjustment, GtkWidget *scrollbar)
{
  gboolean can_move =
      gtk_adjustment_get_upper (adjustment) > gtk_adjustment_get_page_size (adjustment);

  /* This happens in mid-layout, when a widget's visibility must not change. */
  gtk_widget_set_opacity (scrollbar, can_move);
  gtk_widget_set_can_target (scrollbar, can_move);
}

static void
set_hovering (GtkEventControllerMotion *motion, GParamSpec *pspec, GtkWidget *scrollbar)
{
  if (gtk_event_controller_motion_contains_pointer (motion))
    gtk_widget_add_css_class (scrollbar, "hovering");
  else
    gtk_widget_remove_css_class (scrollbar, "hovering");
}

/* It is to lie over @area, like a scrolled window's, which could not scroll by nanoseconds. */
GtkWidget *
_weft_gtk_new_scrollbar (GtkOrientation orientation, GtkAdjustment *adjustment, GtkWidget *area)
{
  GtkWidget *scrollbar = gtk_scrollbar_new (orientation, adjustment);
  GtkEventController *motion = gtk_event_controller_motion_new ();

  g_object_set (scrollbar, orientation == GTK_ORIENTATION_HORIZONTAL ? "valign" : "halign",
                GTK_ALIGN_END, NULL);
  gtk_widget_add_css_class (scrollbar, "overlay-indicator");
  if (orientation == GTK_ORIENTATION_HORIZONTAL)
    gtk_widget_set_direction (gtk_widget_get_first_child (scrollbar), GTK_TEXT_DIR_LTR);
  g_signal_connect (motion, "notify::contains-pointer", G_CALLBACK (set_hovering), scrollbar);
  gtk_widget_add_controller (scrollbar, motion);
  hide_if_idle (adjustment, scrollbar);
  g_signal_connect_object (adjustment, "changed", G_CALLBACK (hide_if_idle), scrollbar, 0);
  g_signal_connect_object (adjustment, "changed", G_CALLBACK (gtk_widget_queue_draw), area,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (adjustment, "value-changed", G_CALLBACK (gtk_widget_queue_draw), area,
                           G_CONNECT_SWAPPED);
  return scrollbar;
}

/* A row that takes what width is left, and scrolls where that is too little. */
GtkWidget *
_weft_gtk_new_strip (GtkWidget *child)
{
  return g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", child, "hexpand", TRUE, "focusable",
                       FALSE, "hscrollbar-policy", GTK_POLICY_EXTERNAL, "vscrollbar-policy",
                       GTK_POLICY_NEVER, NULL);
}

/* Plain text that wraps. @style may be NULL. */
GtkWidget *
_weft_gtk_new_label (const char *text, const char *style)
{
  GtkWidget *label =
      g_object_new (GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "wrap", TRUE, "wrap-mode",
                    PANGO_WRAP_WORD_CHAR, "max-width-chars", WRAP_LETTERS, NULL);

  if (style != NULL)
    gtk_widget_add_css_class (label, style);
  return label;
}

/* Stands in the place of a view that has nothing to show. */
GtkWidget *
_weft_gtk_new_placeholder (const char *title, const char *advice)
{
  GtkWidget *box =
      g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 6, "valign",
                    GTK_ALIGN_CENTER, "hexpand", TRUE, "vexpand", TRUE, NULL);
  GtkWidget *labels[] = { _weft_gtk_new_label (title, "title-4"),
                          _weft_gtk_new_label (advice, "dim-label") };

  gtk_widget_add_css_class (box, "weft-placeholder");
  for (guint i = 0; i < G_N_ELEMENTS (labels); i++)
    {
      g_object_set (labels[i], "xalign", 0.5, "justify", GTK_JUSTIFY_CENTER, NULL);
      gtk_box_append (GTK_BOX (box), labels[i]);
    }
  return box;
}

GtkWidget *
_weft_gtk_new_icon_button (const char *icon, const char *title, const char *action)
{
  GtkWidget *button = g_object_new (GTK_TYPE_BUTTON, "icon-name", icon, "tooltip-text", title,
                                    "has-frame", FALSE, "valign", GTK_ALIGN_CENTER, NULL);

  gtk_actionable_set_detailed_action_name (GTK_ACTIONABLE (button), action);
  _weft_gtk_set_accessible_name (button, title);
  return button;
}

/* @label has a mnemonic. */
GtkWidget *
_weft_gtk_new_toggle (const char *label, const char *tip)
{
  return g_object_new (GTK_TYPE_TOGGLE_BUTTON, "label", label, "use-underline", TRUE,
                       "tooltip-text", tip, "has-frame", FALSE, "valign", GTK_ALIGN_CENTER, NULL);
}

GtkWidget *
_weft_gtk_new_paned (GtkOrientation orientation, GtkWidget *start, GtkWidget *end)
{
  return g_object_new (GTK_TYPE_PANED, "orientation", orientation, "start-child", start,
                       "end-child", end, "shrink-start-child", FALSE, "shrink-end-child", FALSE,
                       NULL);
}

/* Two widgets side by side. Until it is dragged, a paned shares its width out as its children's
 * least widths are, and so the first gets @share. */
GtkWidget *
_weft_gtk_new_split (GtkWidget *start, GtkWidget *end, double share)
{
  gtk_widget_set_size_request (start, (int) (share * LEAST_SPLIT_WIDTH), -1);
  gtk_widget_set_size_request (end, (int) ((1 - share) * LEAST_SPLIT_WIDTH), -1);
  return _weft_gtk_new_paned (GTK_ORIENTATION_HORIZONTAL, start, end);
}

/* A line of bold text above a table. */
GtkLabel *
_weft_gtk_new_title (void)
{
  GtkLabel *title = g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "ellipsize", PANGO_ELLIPSIZE_END,
                                  "max-width-chars", 1, "hexpand", TRUE, NULL);

  gtk_widget_add_css_class (GTK_WIDGET (title), "weft-title");
  return title;
}

/* @handler gets @data first. */
void
_weft_gtk_add_controller (GtkWidget *widget, gpointer controller, const char *signal,
                          GCallback handler, gpointer data)
{
  g_signal_connect_swapped (controller, signal, handler, data);
  gtk_widget_add_controller (widget, controller);
}

/* In pixels. */
double
_weft_gtk_get_scroll_distance (GtkEventControllerScroll *controller, double delta)
{
  return gtk_event_controller_scroll_get_unit (controller) == GDK_SCROLL_UNIT_WHEEL
             ? WHEEL_PIXELS * delta
             : delta;
}

/* Of a row with one line of a drawn view's small text, so that large text has room. */
int
_weft_gtk_get_row_height (gpointer widget)
{
  PangoFontMetrics *metrics =
      pango_context_get_metrics (gtk_widget_get_pango_context (widget), NULL, NULL);
  int height = pango_font_metrics_get_ascent (metrics) + pango_font_metrics_get_descent (metrics);

  pango_font_metrics_unref (metrics);
  return MAX (PANGO_PIXELS (height), 18) + 2;
}

void
_weft_gtk_empty_box (GtkBox *box)
{
  GtkWidget *child;

  while ((child = gtk_widget_get_first_child (GTK_WIDGET (box))) != NULL)
    gtk_box_remove (box, child);
}

/* For a picture whose text changes from pixel to pixel. GTK drops a tooltip when the pointer leaves
 * its area, and needs another move within the next one to start again, so those cannot be tiny. */
void
_weft_gtk_set_tooltip_at (GtkTooltip *tooltip, const char *text, int x, int y)
{
  gtk_tooltip_set_text (tooltip, text);
  gtk_tooltip_set_tip_area (
      tooltip, &(GdkRectangle){ x - x % TIP_WIDTH, y - y % TIP_HEIGHT, TIP_WIDTH, TIP_HEIGHT });
}

/* @owner keeps the menu as its last child. The place is in the coordinates of @source. */
void
_weft_gtk_pop_up_menu (GtkWidget *owner, GMenuModel *model, GtkWidget *source, double x, double y)
{
  GtkWidget *menu = gtk_widget_get_last_child (owner);

  if (!GTK_IS_POPOVER_MENU (menu))
    {
      menu = gtk_popover_menu_new_from_model (NULL);
      g_object_set (menu, "has-arrow", FALSE, "halign", GTK_ALIGN_START, NULL);
      gtk_widget_set_parent (menu, owner);
    }
  gtk_widget_translate_coordinates (source, owner, x, y, &x, &y);
  gtk_popover_menu_set_menu_model (GTK_POPOVER_MENU (menu), model);
  gtk_popover_set_pointing_to (GTK_POPOVER (menu), &(GdkRectangle){ (int) x, (int) y, 1, 1 });
  gtk_popover_popup (GTK_POPOVER (menu));
}
