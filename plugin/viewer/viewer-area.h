/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include <adwaita.h>

GtkWidget *viewer_new_area (GtkDrawingAreaDrawFunc draw, gpointer data, const char *name,
                            const char *keys);
void viewer_add_controller (GtkWidget *widget, gpointer controller, const char *signal,
                            GCallback handler, gpointer data);
GtkWidget *viewer_new_scrollbar (GtkOrientation orientation, GtkAdjustment *adjustment);
double viewer_get_scroll_distance (GtkEventControllerScroll *controller, double delta);
