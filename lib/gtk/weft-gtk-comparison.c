/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-gtk-banner-private.h"
#include "weft-gtk-comparison.h"
#include "weft-gtk-flames-private.h"
#include "weft-gtk-view-private.h"

/**
 * WeftGtkComparison:
 *
 * What has changed from [property@State:baseline] to the state's profile, as a table and as a flame
 * graph. The table has the changes that are beyond noise, the largest first; a search also finds
 * the others, and dims them. In the graph, red grew and blue shrank or vanished.
 *
 * The selection's event, transforms and search hold for both sides. Its time and its tracks do not,
 * since the baseline has others, and the widget says so.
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
  GtkLabel *verdict;
  GtkLabel *method;
  WeftGtkTable *table;
  WeftGtkFlameGraph *graph;
  const struct Answer *shown; /* may be NULL */
};

G_DEFINE_FINAL_TYPE (WeftGtkComparison, weft_gtk_comparison, WEFT_GTK_TYPE_VIEW)

/* A group is a heading over its rows. */
static const struct
{
  const char *title;
  WeftDiffFigure figure;
  gboolean is_group;
} figures[] = {
  { N_ ("Functions, by their own cost"), WEFT_DIFF_FIGURE_FUNCTION_SELF, TRUE },
  { N_ ("Elapsed time"), WEFT_DIFF_FIGURE_ELAPSED },
  { N_ ("GC time"), WEFT_DIFF_FIGURE_GC_TIME },
  { N_ ("GC pauses"), WEFT_DIFF_FIGURE_GC_PAUSES },
  { N_ ("Pause, p99"), WEFT_DIFF_FIGURE_GC_P99 },
  { N_ ("Longest pause"), WEFT_DIFF_FIGURE_GC_LONGEST },
  { N_ ("Allocation"), WEFT_DIFF_FIGURE_ALLOCATED },
  { N_ ("Peak live data"), WEFT_DIFF_FIGURE_PEAK_LIVE },
  { N_ ("Heap bands, at their peak"), WEFT_DIFF_FIGURE_HEAP_BAND, TRUE },
  { N_ ("Spans, median"), WEFT_DIFF_FIGURE_SPAN_MEDIAN, TRUE },
  { N_ ("Spans, p99"), WEFT_DIFF_FIGURE_SPAN_P99, TRUE },
  { N_ ("Activities"), WEFT_DIFF_FIGURE_ACTIVITY, TRUE },
  { N_ ("Haskell threads, running"), WEFT_DIFF_FIGURE_GREEN_THREAD_RUNNING, TRUE },
  { N_ ("Haskell threads, waiting"), WEFT_DIFF_FIGURE_GREEN_THREAD_WAITING, TRUE },
  { N_ ("Threads, waiting"), WEFT_DIFF_FIGURE_THREAD_WAITING, TRUE },
  { N_ ("Functions, with what they call"), WEFT_DIFF_FIGURE_FUNCTION_TOTAL, TRUE },
};

typedef struct Answer
{
  WeftGtkQuestion question;
  WeftDiff *diff;    /* NULL without a baseline */
  WeftChange *total; /* NULL if a side has no samples */
  GPtrArray *changes[G_N_ELEMENTS (figures)];
} Answer;

enum
{
  BEFORE,
  AFTER,
  DELTA,
  NOISE
};

static const WeftGtkColumn columns[] = {
  { N_ ("Figure"), WEFT_GTK_CELL_NAME },
  { N_ ("Library"), WEFT_GTK_CELL_DETAIL, .is_optional = TRUE },
  { N_ ("Before"), WEFT_GTK_CELL_AMOUNT, BEFORE },
  { N_ ("After"), WEFT_GTK_CELL_AMOUNT, AFTER },
  { N_ ("Change"), WEFT_GTK_CELL_CHANGE, DELTA },
  { N_ ("Noise"), WEFT_GTK_CELL_AMOUNT, NOISE, .is_optional = TRUE },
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
                                   [DELTA] = weft_change_get_delta (change),
                                   [NOISE] = weft_change_get_margin (change) },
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

  if (answer == NULL)
    return;
  if (parent == NULL)
    list_figures (answer, rows);
  for (guint i = 0; parent != NULL && i < answer->changes[parent->key]->len; i++)
    {
      WeftGtkRow row = make_row (answer->changes[parent->key]->pdata[i], i);

      g_array_append_val (rows, row);
    }
}

static gboolean
is_listed (const Answer *answer, const char *name, WeftChange *change)
{
  return answer->question.pattern != NULL ? _weft_gtk_matches (&answer->question, name)
                                          : weft_change_is_significant (change);
}

/* A new search keeps the diff. */
static void
prepare (gpointer view, gpointer data)
{
  const Answer *shown = WEFT_GTK_COMPARISON (view)->shown;
  Answer *answer = data;

  if (shown != NULL && shown->question.selection == answer->question.selection &&
      shown->question.baseline == answer->question.baseline)
    answer->diff = g_object_ref (shown->diff);
}

static WeftDiff *
compare (const WeftGtkQuestion *question)
{
  g_autoptr (WeftSelection) after = weft_selection_with_all_tracks (question->selection);
  g_autoptr (WeftSelection) before = NULL;

  _weft_gtk_narrow (&after, weft_selection_with_time_range (after, 0, G_MAXUINT64));
  before = _weft_gtk_carry_selection (after, question->baseline);
  return weft_diff_new (&before, 1, &after, 1);
}

static void
compute (gpointer data)
{
  Answer *answer = data;
  g_autoptr (GListModel) totals = NULL;

  if (answer->question.baseline == NULL)
    return;
  if (answer->diff == NULL)
    answer->diff = compare (&answer->question);
  totals = weft_diff_list_changes (answer->diff, WEFT_DIFF_FIGURE_TOTAL);
  answer->total = g_list_model_get_item (totals, 0);
  for (guint i = 0; i < G_N_ELEMENTS (figures); i++)
    {
      g_autoptr (GPtrArray) all =
          _weft_gtk_list_items (weft_diff_list_changes (answer->diff, figures[i].figure));

      answer->changes[i] = g_ptr_array_new_with_free_func (g_object_unref);
      for (guint k = 0; k < all->len; k++)
        if (is_listed (answer,
                       figures[i].is_group ? weft_change_get_name (all->pdata[k])
                                           : _ (figures[i].title),
                       all->pdata[k]))
          g_ptr_array_add (answer->changes[i], g_object_ref (all->pdata[k]));
    }
}

static void
clear (gpointer data)
{
  Answer *answer = data;

  for (guint i = 0; i < G_N_ELEMENTS (figures); i++)
    g_clear_pointer (&answer->changes[i], g_ptr_array_unref);
  g_clear_object (&answer->total);
  g_clear_object (&answer->diff);
}

static gboolean
is_narrowed (WeftSelection *selection)
{
  return weft_selection_get_time_range (selection, NULL, NULL) ||
         !weft_selection_has_all_tracks (selection);
}

static void
show_notices (WeftGtkComparison *self)
{
  GPtrArray *notices = self->shown != NULL ? weft_diff_get_notices (self->shown->diff) : NULL;

  _weft_gtk_empty_box (self->notices);
  for (guint i = 0; notices != NULL && i < notices->len; i++)
    gtk_box_append (self->notices, _weft_gtk_new_notice (notices->pdata[i]));
  if (self->shown != NULL && is_narrowed (self->shown->question.selection))
    gtk_box_append (self->notices,
                    _weft_gtk_new_label (_ ("The whole recordings are compared. The selected time "
                                            "and tracks do not apply here."),
                                         NULL));
  gtk_widget_set_visible (GTK_WIDGET (self->notices),
                          gtk_widget_get_first_child (GTK_WIDGET (self->notices)) != NULL);
}

static char *
dup_verdict (const Answer *answer)
{
  g_autofree char *event = NULL;
  g_autofree char *change = NULL;

  if (answer->total == NULL)
    return g_strdup (_ ("The two sides have no samples to compare"));
  if (weft_diff_get_flags (answer->diff) & WEFT_DIFF_FLAGS_SHARES_ONLY)
    return g_strdup (_ ("The totals cannot be compared"));
  event = _weft_gtk_dup_safe (weft_change_get_name (answer->total));
  change = _weft_gtk_describe_change (answer->total);
  return g_strdup_printf ("%s: %s", event, change);
}

static const char *
explain (const Answer *answer)
{
  if (weft_diff_get_flags (answer->diff) & WEFT_DIFF_FLAGS_MOVED_ALIKE)
    return _ ("All functions moved alike, as on a busier machine or with more input, so none of "
              "them explains the change.");
  return _ ("Changes within noise are left out. Single runs do not show how the machine varies.");
}

/* For a new baseline or search, all groups are open. */
static void
show (gpointer view, gpointer data)
{
  WeftGtkComparison *self = view;
  WeftGtkRows *rows = _weft_gtk_table_get_rows (self->table);
  const Answer *answer = data;
  gboolean is_new = self->shown == NULL || answer == NULL ||
                    answer->question.baseline != self->shown->question.baseline ||
                    answer->question.pattern != self->shown->question.pattern;
  g_autofree char *verdict = NULL;
  gboolean has_samples;

  if (is_new)
    _weft_gtk_table_reset (self->table);
  self->shown = answer != NULL && answer->diff != NULL ? answer : NULL;
  has_samples = self->shown != NULL && self->shown->total != NULL;
  verdict = self->shown != NULL ? dup_verdict (self->shown) : NULL;
  gtk_label_set_text (self->verdict, verdict != NULL ? verdict : "");
  gtk_label_set_text (self->method, self->shown != NULL ? explain (self->shown) : "");
  show_notices (self);
  _weft_gtk_flame_graph_set_diff (self->graph, has_samples ? self->shown->diff : NULL);
  gtk_widget_set_visible (GTK_WIDGET (self->graph), has_samples);
  _weft_gtk_table_fill (self->table, (WeftGtkCellFormat){ .is_tree = TRUE });
  for (guint i = is_new ? g_list_model_get_n_items (G_LIST_MODEL (rows)) : 0; i-- > 0;)
    _weft_gtk_rows_set_expanded (rows, i, TRUE);
}

static void
on_row_activated (WeftGtkComparison *self, const WeftGtkRow *row)
{
  WeftFunction *function =
      row != NULL && row->subject != NULL ? weft_change_get_function (row->subject) : NULL;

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
    .prepare = prepare,
    .compute = compute,
    .show = show,
    .clear = clear,
  };
  GtkBox *box = GTK_BOX (gtk_box_new (GTK_ORIENTATION_VERTICAL, 0));

  self->notices =
      g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "visible", FALSE, NULL);
  gtk_widget_add_css_class (GTK_WIDGET (self->notices), "weft-warning");
  self->table = _weft_gtk_table_new (_ ("Changes"), columns, list_rows, self);
  self->verdict = _weft_gtk_new_title ();
  self->method = GTK_LABEL (_weft_gtk_new_label ("", "dim-label"));
  g_object_set (self->method, "margin-start", 8, "margin-end", 8, "margin-bottom", 4, NULL);
  self->graph = _weft_gtk_view_new_inner (self, WEFT_GTK_TYPE_FLAME_GRAPH);
  gtk_widget_hide (GTK_WIDGET (self->graph));
  gtk_box_append (box, GTK_WIDGET (self->notices));
  gtk_box_append (box, GTK_WIDGET (self->verdict));
  gtk_box_append (box, GTK_WIDGET (self->method));
  gtk_box_append (box,
                  _weft_gtk_new_split (GTK_WIDGET (self->table), GTK_WIDGET (self->graph), 0.58));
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
