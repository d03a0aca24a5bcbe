/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-gtk-banner-private.h"
#include "weft-gtk-comparison.h"
#include "weft-gtk-view-private.h"

/**
 * WeftGtkComparison:
 *
 * What has changed from [property@State:baseline] to the state's profile, the largest change first.
 * Changes that are within the noise are dimmed.
 *
 * The selection's event, transforms and search hold for both sides. Its time and its tracks do not,
 * since the baseline has others.
 *
 * ## CSS nodes
 *
 * Its node is `weft-comparison`.
 *
 * Since: 1.1
 */
struct _WeftGtkComparison
{
  WeftGtkView parent_instance;

  GtkBox *notices;
  WeftGtkTable *table;
  const struct Answer *shown; /* may be NULL */
};

G_DEFINE_FINAL_TYPE (WeftGtkComparison, weft_gtk_comparison, WEFT_GTK_TYPE_VIEW)

/* A group is a heading over its rows. The last is the one that is expanded at first. */
static const struct
{
  WeftDiffFigure figure;
  const char *title;
  gboolean is_group;
} figures[] = {
  { WEFT_DIFF_FIGURE_TOTAL, N_ ("All samples") },
  { WEFT_DIFF_FIGURE_ELAPSED, N_ ("Duration") },
  { WEFT_DIFF_FIGURE_GC_TIME, N_ ("Time in pauses") },
  { WEFT_DIFF_FIGURE_GC_PAUSES, N_ ("Pauses") },
  { WEFT_DIFF_FIGURE_GC_P99, N_ ("Pauses, 99th percentile") },
  { WEFT_DIFF_FIGURE_GC_LONGEST, N_ ("Longest pause") },
  { WEFT_DIFF_FIGURE_ALLOCATED, N_ ("Allocated") },
  { WEFT_DIFF_FIGURE_PEAK_LIVE, N_ ("Most live data") },
  { WEFT_DIFF_FIGURE_SPAN_MEDIAN, N_ ("Spans, median"), TRUE },
  { WEFT_DIFF_FIGURE_SPAN_P99, N_ ("Spans, 99th percentile"), TRUE },
  { WEFT_DIFF_FIGURE_HEAP_BAND, N_ ("Heap bands"), TRUE },
  { WEFT_DIFF_FIGURE_GREEN_THREAD_RUNNING, N_ ("Haskell threads, running"), TRUE },
  { WEFT_DIFF_FIGURE_GREEN_THREAD_WAITING, N_ ("Haskell threads, waiting"), TRUE },
  { WEFT_DIFF_FIGURE_THREAD_WAITING, N_ ("Threads, waiting"), TRUE },
  { WEFT_DIFF_FIGURE_ACTIVITY, N_ ("Activities"), TRUE },
  { WEFT_DIFF_FIGURE_FUNCTION_TOTAL, N_ ("Functions, with their callees"), TRUE },
  { WEFT_DIFF_FIGURE_FUNCTION_SELF, N_ ("Functions, by themselves"), TRUE },
};

typedef struct Answer
{
  WeftGtkQuestion question;
  WeftDiff *diff; /* NULL without a baseline */
  GPtrArray *changes[G_N_ELEMENTS (figures)];
} Answer;

enum
{
  BEFORE,
  AFTER,
  DELTA
};

static const WeftGtkColumn columns[] = {
  { N_ ("Figure"), WEFT_GTK_CELL_NAME },
  { N_ ("Library"), WEFT_GTK_CELL_DETAIL, .is_optional = TRUE },
  { N_ ("Before"), WEFT_GTK_CELL_AMOUNT, BEFORE },
  { N_ ("After"), WEFT_GTK_CELL_AMOUNT, AFTER },
  { N_ ("Change"), WEFT_GTK_CELL_CHANGE, DELTA },
  { NULL },
};

static WeftGtkRow
make_row (WeftChange *change, guint64 key)
{
  return (WeftGtkRow){ .key = key,
                       .name = weft_change_get_name (change),
                       .detail = _weft_gtk_get_base_name (weft_change_get_library (change)),
                       .unit = weft_change_get_unit (change),
                       .values = { [BEFORE] = weft_change_get_before (change),
                                   [AFTER] = weft_change_get_after (change),
                                   [DELTA] = weft_change_get_delta (change) },
                       .subject = change,
                       .is_dim = !weft_change_is_significant (change) };
}

static void
list_figures (const Answer *answer, GArray *rows)
{
  for (guint i = 0; i < G_N_ELEMENTS (figures); i++)
    {
      WeftGtkRow row = { .key = i, .has_children = TRUE };

      if (answer->changes[i]->len == 0)
        continue;
      if (!figures[i].is_group)
        row = make_row (answer->changes[i]->pdata[0], i);
      row.name = _ (figures[i].title);
      g_array_append_val (rows, row);
    }
}

static void
list_rows (gpointer view, const WeftGtkRow *parent, GArray *rows)
{
  const Answer *answer = WEFT_GTK_COMPARISON (view)->shown;

  if (answer != NULL && parent == NULL)
    list_figures (answer, rows);
  for (guint i = 0; parent != NULL && i < answer->changes[parent->key]->len; i++)
    {
      WeftGtkRow row = make_row (answer->changes[parent->key]->pdata[i], i);

      g_array_append_val (rows, row);
    }
}

static void
compute (gpointer data)
{
  Answer *answer = data;
  g_autoptr (WeftSelection) after =
      weft_selection_with_tracks (answer->question.selection, NULL, 0);
  g_autoptr (WeftSelection) before = NULL;

  if (answer->question.baseline == NULL)
    return;
  _weft_gtk_narrow (&after, weft_selection_with_time_range (after, 0, G_MAXUINT64));
  before = _weft_gtk_carry_selection (after, answer->question.baseline);
  answer->diff = weft_diff_new (&before, 1, &after, 1);
  for (guint i = 0; i < G_N_ELEMENTS (figures); i++)
    {
      g_autoptr (GPtrArray) all =
          _weft_gtk_list_items (weft_diff_list_changes (answer->diff, figures[i].figure));

      answer->changes[i] = g_ptr_array_new_with_free_func (g_object_unref);
      for (guint k = 0; k < all->len; k++)
        if (!figures[i].is_group ||
            _weft_gtk_matches (&answer->question, weft_change_get_name (all->pdata[k])))
          g_ptr_array_add (answer->changes[i], g_object_ref (all->pdata[k]));
    }
}

static void
clear (gpointer data)
{
  Answer *answer = data;

  for (guint i = 0; i < G_N_ELEMENTS (figures); i++)
    g_clear_pointer (&answer->changes[i], g_ptr_array_unref);
  g_clear_object (&answer->diff);
}

static void
show_notices (WeftGtkComparison *self)
{
  GPtrArray *notices = self->shown != NULL ? weft_diff_get_notices (self->shown->diff) : NULL;

  _weft_gtk_empty_box (self->notices);
  for (guint i = 0; notices != NULL && i < notices->len; i++)
    gtk_box_append (self->notices, _weft_gtk_new_notice (notices->pdata[i]));
  gtk_widget_set_visible (GTK_WIDGET (self->notices), notices != NULL && notices->len > 0);
}

static void
show (gpointer view, gpointer data)
{
  WeftGtkComparison *self = view;
  WeftGtkRows *rows = _weft_gtk_table_get_rows (self->table);
  const Answer *answer = data;
  gboolean is_new = self->shown == NULL || answer == NULL ||
                    answer->question.baseline != self->shown->question.baseline;
  guint count;

  if (is_new)
    _weft_gtk_table_reset (self->table);
  self->shown = answer != NULL && answer->diff != NULL ? answer : NULL;
  show_notices (self);
  _weft_gtk_table_fill (self->table, (WeftGtkCellFormat){ .is_tree = TRUE });
  count = g_list_model_get_n_items (G_LIST_MODEL (rows));
  if (is_new && count > 0)
    _weft_gtk_rows_set_expanded (rows, count - 1, TRUE);
}

static void
on_row_activated (WeftGtkComparison *self, const WeftGtkRow *row)
{
  WeftFunction *function =
      row != NULL && row->depth > 0
          ? weft_selection_find_function (_weft_gtk_get_selection (self), row->name)
          : NULL;

  if (function != NULL)
    _weft_gtk_view_activate_function (self, function);
}

static void
weft_gtk_comparison_class_init (WeftGtkComparisonClass *klass)
{
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "weft-comparison");
}

static void
weft_gtk_comparison_init (WeftGtkComparison *self)
{
  static const WeftGtkPart part = {
    .triggers = WEFT_GTK_CHANGE_SELECTION | WEFT_GTK_CHANGE_SEARCH | WEFT_GTK_CHANGE_BASELINE,
    .answer_size = sizeof (Answer),
    .compute = compute,
    .show = show,
    .clear = clear,
  };
  GtkBox *box = GTK_BOX (gtk_box_new (GTK_ORIENTATION_VERTICAL, 0));

  self->notices =
      g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "visible", FALSE, NULL);
  gtk_widget_add_css_class (GTK_WIDGET (self->notices), "weft-warning");
  self->table = _weft_gtk_table_new (_ ("Changes"), columns, list_rows, self);
  gtk_box_append (box, GTK_WIDGET (self->notices));
  gtk_box_append (box, GTK_WIDGET (self->table));
  _weft_gtk_view_set_up (self, &part, _ ("Comparison"), box);
  g_signal_connect_swapped (self->table, "row-activated", G_CALLBACK (on_row_activated), self);
}

/**
 * weft_gtk_comparison_new:
 * @state: (nullable): what to show, or %NULL for a state of its own
 *
 * Makes a comparison.
 *
 * Returns: the widget
 *
 * Since: 1.1
 */
GtkWidget *
weft_gtk_comparison_new (WeftGtkState *state)
{
  return g_object_new (WEFT_GTK_TYPE_COMPARISON, "state", state, NULL);
}
