/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include <gtk/gtk.h>

#include "weft-gtk-rows-private.h"

/* What all cells of a table need beside their row. */
typedef struct
{
  const char *unit;
  double whole;
  gboolean is_tree;
} WeftGtkCellFormat;

#define WEFT_GTK_TYPE_CELL (_weft_gtk_cell_get_type ())
G_DECLARE_FINAL_TYPE (WeftGtkCell, _weft_gtk_cell, WEFT_GTK, CELL, GtkWidget)

GtkWidget *_weft_gtk_cell_new (const WeftGtkColumn *column);
void _weft_gtk_cell_fill (WeftGtkCell *self, guint position, const WeftGtkRow *row,
                          const WeftGtkCellFormat *format);
guint _weft_gtk_cell_get_position (WeftGtkCell *self);
gboolean _weft_gtk_cell_has_expander_at (WeftGtkCell *self, double x);
