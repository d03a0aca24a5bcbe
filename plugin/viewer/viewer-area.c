/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "viewer-area.h"

/* What the drawn views share as widgets. */

#define WHEEL_PIXELS 52

GtkWidget *
viewer_new_area (GtkDrawingAreaDrawFunc draw, gpointer data, const char *name, const char *keys)
{
  GtkWidget *area =
      g_object_new (GTK_TYPE_DRAWING_AREA, "accessible-role", GTK_ACCESSIBLE_ROLE_IMG, "focusable",
                    TRUE, "has-tooltip", TRUE, "hexpand", TRUE, "vexpand", TRUE, NULL);

  gtk_drawing_area_set_draw_func (GTK_DRAWING_AREA (area), draw, data, NULL);
  gtk_widget_add_css_class (area, "drawn-view");
  gtk_accessible_update_property (GTK_ACCESSIBLE (area), GTK_ACCESSIBLE_PROPERTY_LABEL, name,
                                  GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, keys, -1);
  return area;
}

/* @handler gets @data first. */
void
viewer_add_controller (GtkWidget *widget, gpointer controller, const char *signal,
                       GCallback handler, gpointer data)
{
  g_signal_connect_swapped (controller, signal, handler, data);
  gtk_widget_add_controller (widget, controller);
}

static void
fade_if_idle (GtkAdjustment *adjustment, GtkWidget *scrollbar)
{
  gtk_widget_set_opacity (scrollbar, gtk_adjustment_get_upper (adjustment) >
                                         gtk_adjustment_get_page_size (adjustment));
}

/* With nothing to scroll it is not seen, but keeps its place, so that the view does not jump. */
GtkWidget *
viewer_new_scrollbar (GtkOrientation orientation, GtkAdjustment *adjustment)
{
  GtkWidget *scrollbar = gtk_scrollbar_new (orientation, adjustment);

  g_signal_connect_object (adjustment, "changed", G_CALLBACK (fade_if_idle), scrollbar, 0);
  return scrollbar;
}

/* In pixels. */
double
viewer_get_scroll_distance (GtkEventControllerScroll *controller, double delta)
{
  return gtk_event_controller_scroll_get_unit (controller) == GDK_SCROLL_UNIT_WHEEL
             ? WHEEL_PIXELS * delta
             : delta;
}
