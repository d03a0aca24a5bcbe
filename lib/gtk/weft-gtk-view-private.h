/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-gtk-state-private.h"
#include "weft-gtk-table-private.h"
#include "weft-gtk-text-private.h"
#include "weft-gtk-view.h"
#include "weft-gtk-widgets-private.h"

typedef enum
{
  WEFT_GTK_CHANGE_RECORDING = 1 << 0,
  WEFT_GTK_CHANGE_PROFILE = 1 << 1, /* also when the same recording was loaded again */
  WEFT_GTK_CHANGE_SELECTION = 1 << 2,
  WEFT_GTK_CHANGE_FUNCTION = 1 << 3,
  WEFT_GTK_CHANGE_SEARCH = 1 << 4,
  WEFT_GTK_CHANGE_BASELINE = 1 << 5,
  WEFT_GTK_CHANGE_JOB = 1 << 6,
} WeftGtkChange;

/* What a view's own answer begins with: the state at the time of the question. */
typedef struct
{
  WeftSelection *selection;
  WeftFunction *function;
  GRegex *pattern;
  WeftProfile *baseline;
  WeftJob *job;
  guint serial;
} WeftGtkQuestion;

/* How a view follows its state. While it is mapped, each of @triggers has a worker compute a new
 * answer, one at a time. Until then it shows the old one. Every function is optional. */
typedef struct
{
  void (*changed) (gpointer view, WeftGtkChange changes);

  WeftGtkChange triggers;
  gsize answer_size;
  void (*prepare) (gpointer view, gpointer answer);
  void (*compute) (gpointer answer);
  /* @answer is NULL between two recordings. It lives until the next call has returned. */
  void (*show) (gpointer view, gpointer answer);
  void (*clear) (gpointer answer);
} WeftGtkPart;

void _weft_gtk_view_set_up (gpointer self, const WeftGtkPart *part, const char *name,
                            gpointer child);
gpointer _weft_gtk_view_new_inner (gpointer self, GType type);
void _weft_gtk_view_ask (gpointer self);
gboolean _weft_gtk_view_activate_line (gpointer self, GFile *file, guint line);
void _weft_gtk_view_activate_function (gpointer self, WeftFunction *function);
void _weft_gtk_view_take_selection (gpointer self, WeftSelection *selection);

void _weft_gtk_view_show_menu (gpointer self, WeftFunction *function, GtkWidget *source, double x,
                               double y);
void _weft_gtk_view_connect_functions (gpointer self, WeftGtkTable *table, gboolean activates);
WeftGtkRow _weft_gtk_row_for_cost (WeftCost *cost);
void _weft_gtk_append_cost_rows (GArray *rows, GListModel *costs);
WeftFunction *_weft_gtk_choose_function (const WeftGtkQuestion *question);
const char *_weft_gtk_get_cost_name (WeftCost *cost);
guint64 _weft_gtk_get_cost_key (WeftCost *cost);
WeftGtkCellFormat _weft_gtk_format_for_costs (const WeftGtkQuestion *question);

/* The columns of a table of such rows. */
#define WEFT_GTK_SELF 0
#define WEFT_GTK_TOTAL 1

static inline WeftGtkState *
_weft_gtk_get_state (gpointer view)
{
  return weft_gtk_view_get_state (view);
}

static inline WeftSelection *
_weft_gtk_get_selection (gpointer view)
{
  return weft_gtk_view_get_selection (view);
}

static inline gboolean
_weft_gtk_matches (const WeftGtkQuestion *question, const char *name)
{
  return question->pattern == NULL || g_regex_match (question->pattern, name, 0, NULL);
}
