/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-gtk-calls-private.h"

typedef struct
{
  WeftGtkQuestion question;
  WeftFunction *function; /* may be NULL */
  GListModel *lists[2];
} Answer;

typedef struct
{
  WeftGtkTable *table;
  GListModel *costs;
} Side;

struct _WeftGtkCalls
{
  WeftGtkView parent_instance;

  GtkLabel *title;
  Side sides[2];
  WeftFunction *shown; /* only to be compared */
};

G_DEFINE_FINAL_TYPE (WeftGtkCalls, _weft_gtk_calls, WEFT_GTK_TYPE_VIEW)

static const WeftGtkColumn columns[2][4] = {
  { { N_ ("Caller"), WEFT_GTK_CELL_NAME },
    { N_ ("Total"), WEFT_GTK_CELL_AMOUNT, WEFT_GTK_TOTAL, .is_optional = TRUE },
    { N_ ("Total %"), WEFT_GTK_CELL_SHARE, WEFT_GTK_TOTAL } },
  { { N_ ("Callee"), WEFT_GTK_CELL_NAME },
    { N_ ("Total"), WEFT_GTK_CELL_AMOUNT, WEFT_GTK_TOTAL, .is_optional = TRUE },
    { N_ ("Total %"), WEFT_GTK_CELL_SHARE, WEFT_GTK_TOTAL } },
};

static void
list_rows (gpointer side, const WeftGtkRow *parent, GArray *rows)
{
  _weft_gtk_append_cost_rows (rows, ((Side *) side)->costs);
}

static void
compute (gpointer data)
{
  Answer *answer = data;

  answer->function = _weft_gtk_choose_function (&answer->question);
  if (answer->function == NULL)
    return;
  answer->lists[0] = weft_selection_list_callers (answer->question.selection, answer->function);
  answer->lists[1] = weft_selection_list_callees (answer->question.selection, answer->function);
}

static void
clear (gpointer data)
{
  g_clear_object (&((Answer *) data)->lists[0]);
  g_clear_object (&((Answer *) data)->lists[1]);
}

static void
show (gpointer view, gpointer data)
{
  WeftGtkCalls *self = view;
  const Answer *answer = data;
  WeftFunction *function = answer != NULL ? answer->function : NULL;
  g_autofree char *name =
      _weft_gtk_dup_safe (function != NULL ? _weft_gtk_get_name (function) : NULL);

  gtk_label_set_text (self->title, name);
  for (guint i = 0; i < G_N_ELEMENTS (self->sides); i++)
    {
      if (function != self->shown)
        _weft_gtk_table_reset (self->sides[i].table);
      self->sides[i].costs = answer != NULL ? answer->lists[i] : NULL;
      _weft_gtk_table_fill (self->sides[i].table, _weft_gtk_format_for_costs (data));
    }
  self->shown = function;
}

static void
_weft_gtk_calls_class_init (WeftGtkCallsClass *klass)
{
}

static void
_weft_gtk_calls_init (WeftGtkCalls *self)
{
  static const WeftGtkPart part = {
    .triggers = WEFT_GTK_CHANGE_SELECTION | WEFT_GTK_CHANGE_FUNCTION,
    .answer_size = sizeof (Answer),
    .compute = compute,
    .show = show,
    .clear = clear,
  };
  GtkBox *box = GTK_BOX (gtk_box_new (GTK_ORIENTATION_VERTICAL, 0));
  GtkWidget *paned;

  self->title = _weft_gtk_new_title ();
  for (guint i = 0; i < G_N_ELEMENTS (self->sides); i++)
    {
      self->sides[i].table =
          _weft_gtk_table_new (_ (columns[i][0].title), columns[i], list_rows, &self->sides[i]);
      _weft_gtk_view_connect_functions (self, self->sides[i].table, FALSE);
    }
  gtk_box_append (box, GTK_WIDGET (self->title));
  paned = _weft_gtk_new_paned (GTK_ORIENTATION_VERTICAL, GTK_WIDGET (self->sides[0].table),
                               GTK_WIDGET (self->sides[1].table));
  gtk_paned_set_shrink_end_child (GTK_PANED (paned), TRUE);
  gtk_box_append (box, paned);
  _weft_gtk_view_set_up (self, &part, _ ("Callers and Callees"), box);
}
