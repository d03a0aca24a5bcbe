/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "viewer-style.h"

typedef enum
{
  VIEWER_COLUMN_NAME,
  VIEWER_COLUMN_LIBRARY,
  VIEWER_COLUMN_SELF,
  VIEWER_COLUMN_SELF_SHARE,
  VIEWER_COLUMN_TOTAL,
  VIEWER_COLUMN_TOTAL_SHARE,
} ViewerColumn;

/* A list of functions with their costs. An item stands for a place in the list, and not for a
 * function, so that a new selection changes the text of a table's rows without building them anew.
 * The list emits "changed" for that. */
#define VIEWER_TYPE_COSTS (viewer_costs_get_type ())
G_DECLARE_FINAL_TYPE (ViewerCosts, viewer_costs, VIEWER, COSTS, GObject)

void viewer_costs_sort (ViewerCosts *self, ViewerColumn order, gboolean falls);
void viewer_costs_set (ViewerCosts *self, ViewerModel *model, guint event, GArray *costs);
guint viewer_costs_get_function (ViewerCosts *self, guint position);
guint viewer_costs_find (ViewerCosts *self, guint function);
char *viewer_costs_format (ViewerCosts *self, guint position, ViewerColumn column);
