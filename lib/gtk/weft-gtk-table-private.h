/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-gtk-cell-private.h"

/* A sortable table, or a tree. Its signals have the row:
 * - "row-chosen", when the user has selected it;
 * - "row-activated";
 * - "row-menu", with the place for a context menu. */
#define WEFT_GTK_TYPE_TABLE (_weft_gtk_table_get_type ())
G_DECLARE_FINAL_TYPE (WeftGtkTable, _weft_gtk_table, WEFT_GTK, TABLE, GtkWidget)

WeftGtkTable *_weft_gtk_table_new (const char *name, const WeftGtkColumn *columns,
                                   WeftGtkListRows list, gpointer data);
void _weft_gtk_table_sort (WeftGtkTable *self, guint column);
void _weft_gtk_table_set_extra_columns (WeftGtkTable *self, const char *const *titles);
void _weft_gtk_table_fill (WeftGtkTable *self, WeftGtkCellFormat format);
void _weft_gtk_table_reset (WeftGtkTable *self);
void _weft_gtk_table_select_key (WeftGtkTable *self, guint64 key);
WeftGtkRows *_weft_gtk_table_get_rows (WeftGtkTable *self);
