/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include <gtk/gtk.h>

GtkWidget *_weft_gtk_new_area (GtkDrawingAreaDrawFunc draw, gpointer data, const char *name,
                               const char *keys);
GtkWidget *_weft_gtk_new_scrollbar (GtkOrientation orientation, GtkAdjustment *adjustment,
                                    GtkWidget *area);
GtkWidget *_weft_gtk_new_strip (GtkWidget *child);
GtkWidget *_weft_gtk_new_label (const char *text, const char *style);
GtkWidget *_weft_gtk_new_placeholder (const char *title, const char *advice);
GtkWidget *_weft_gtk_new_icon_button (const char *icon, const char *title, const char *action);
GtkWidget *_weft_gtk_new_toggle (const char *label, const char *tip);
GtkWidget *_weft_gtk_new_paned (GtkOrientation orientation, GtkWidget *start, GtkWidget *end);
GtkWidget *_weft_gtk_new_split (GtkWidget *start, GtkWidget *end, double share);
GtkLabel *_weft_gtk_new_title (void);
void _weft_gtk_add_controller (GtkWidget *widget, gpointer controller, const char *signal,
                               GCallback handler, gpointer data);
double _weft_gtk_get_scroll_distance (GtkEventControllerScroll *controller, double delta);
int _weft_gtk_get_row_height (gpointer widget);
void _weft_gtk_set_tooltip_at (GtkTooltip *tooltip, const char *text, int x, int y);
void _weft_gtk_pop_up_menu (GtkWidget *owner, GMenuModel *model, GtkWidget *source, double x,
                            double y);
void _weft_gtk_empty_box (GtkBox *box);
void _weft_gtk_set_accessible_name (gpointer widget, const char *name);

static inline void
_weft_gtk_move_adjustment (GtkAdjustment *adjustment, double distance)
{
  gtk_adjustment_set_value (adjustment, gtk_adjustment_get_value (adjustment) + distance);
}

static inline gboolean
_weft_gtk_is_menu_key (guint key, GdkModifierType keys)
{
  return key == GDK_KEY_Menu || (key == GDK_KEY_F10 && keys & GDK_SHIFT_MASK);
}
