/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include <adwaita.h>

#include "viewer-model.h"

const char *viewer_get_span_title (WeftSpanKind kind);
GdkRGBA viewer_get_span_colour (WeftSpanKind kind);
GdkRGBA viewer_get_function_colour (const ViewerFunction *function);
GdkRGBA viewer_get_colour (gpointer widget, const char *name, double alpha);
void viewer_set_colour (cairo_t *cr, GdkRGBA colour);
PangoLayout *viewer_new_small_layout (gpointer widget);
void viewer_draw_text (cairo_t *cr, PangoLayout *layout, const char *text, double x, double y,
                       double width, double height);
char *viewer_format_duration (guint64 nanoseconds);
char *viewer_format_time (guint64 nanoseconds, double precision);
char *viewer_format_weight (const ViewerEvent *event, guint64 weight);
char *viewer_format_share (guint64 part, guint64 whole);
char *viewer_format_value (const ViewerLane *counter, double value);
char *viewer_name_lane (const ViewerLane *lane);
gboolean viewer_matches (const ViewerFunction *function, const char *search);

char *viewer_capitalize (const char *text);
char *viewer_message_to_markup (const char *message);
void viewer_show_failure (GtkWidget *parent, const char *heading, const GError *error);
