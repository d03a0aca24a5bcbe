/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include <gio/gio.h>

#define WEFT_GTK_N_ROW_VALUES 4

typedef enum
{
  WEFT_GTK_CELL_NAME,
  WEFT_GTK_CELL_DETAIL,
  WEFT_GTK_CELL_AMOUNT,
  WEFT_GTK_CELL_SHARE, /* of the whole, with a bar */
  WEFT_GTK_CELL_CHANGE,
  WEFT_GTK_CELL_RATE,
  WEFT_GTK_CELL_TIME, /* from the start, or negative if there is none */
} WeftGtkCellKind;

typedef struct
{
  const char *title; /* not translated yet */
  WeftGtkCellKind kind;
  guint value;          /* which of a row's values a figure shows */
  gboolean is_optional; /* a narrow table leaves it out */
  gboolean is_extra;    /* it shows one of a row's extra shares, and its title is not used */
} WeftGtkColumn;

static inline gboolean
_weft_gtk_column_has_figures (const WeftGtkColumn *self)
{
  return self->kind != WEFT_GTK_CELL_NAME && self->kind != WEFT_GTK_CELL_DETAIL;
}

/* The texts and the subject are lent, until the table is filled again. */
typedef struct
{
  guint64 key; /* tells it from its siblings, and is the same in the next filling */
  const char *name;
  const char *detail;
  const char *unit; /* NULL for the table's */
  double values[WEFT_GTK_N_ROW_VALUES];
  const double *extra_shares; /* of 1, not of the table's whole */
  guint n_extra_shares;
  gpointer subject;
  guint colour; /* one more than the rank of a heap band, or 0 */
  gboolean has_children;
  gboolean is_dim;

  /* The list fills these in. */
  guint64 path;
  guint depth;
  gboolean is_expanded;
} WeftGtkRow;

static inline double
_weft_gtk_row_get_value (const WeftGtkRow *self, const WeftGtkColumn *column)
{
  if (!column->is_extra)
    return self->values[column->value];
  return column->value < self->n_extra_shares ? self->extra_shares[column->value] : 0;
}

/* Appends the children of @parent to @rows, or the top rows if it is NULL. */
typedef void (*WeftGtkListRows) (gpointer data, const WeftGtkRow *parent, GArray *rows);

/* The rows of a table or a tree that can be seen, sorted. Its items only stand for positions: when
 * the rows change it emits "refilled", and the cells stay. Making them anew would take a tenth of a
 * second. */
#define WEFT_GTK_TYPE_ROWS (_weft_gtk_rows_get_type ())
G_DECLARE_FINAL_TYPE (WeftGtkRows, _weft_gtk_rows, WEFT_GTK, ROWS, GObject)

WeftGtkRows *_weft_gtk_rows_new (WeftGtkListRows list, gpointer data);
void _weft_gtk_rows_refill (WeftGtkRows *self);
void _weft_gtk_rows_sort (WeftGtkRows *self, const WeftGtkColumn *column, gboolean falls);
const WeftGtkRow *_weft_gtk_rows_get (WeftGtkRows *self, guint position);
guint _weft_gtk_rows_find (WeftGtkRows *self, guint64 path);
void _weft_gtk_rows_set_expanded (WeftGtkRows *self, guint position, gboolean is_expanded);
void _weft_gtk_rows_expand_first_path (WeftGtkRows *self, guint position, double least_share);
void _weft_gtk_rows_collapse_all (WeftGtkRows *self);
