/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-gtk-banner-private.h"
#include "weft-gtk-digest-private.h"
#include "weft-gtk-summary.h"
#include "weft-gtk-view-private.h"

/**
 * WeftGtkSummary:
 *
 * The selection in short: the report's findings, the runtime's figures, the hottest functions and
 * threads, and the longest pauses, spans and waits. A click on one of those calls
 * [method@State.reveal].
 *
 * ## CSS nodes
 *
 * Its node is `weft-summary`.
 *
 * Since: 1.1
 */
struct _WeftGtkSummary
{
  WeftGtkView parent_instance;

  GtkAdjustment *scroll;
  GtkBox *findings;
  GtkFlowBox *sections;
};

G_DEFINE_FINAL_TYPE (WeftGtkSummary, weft_gtk_summary, WEFT_GTK_TYPE_VIEW)

#define SPACING 12
#define SECTION_ROWS 17
#define MAX_COLUMNS 4
#define MAX_DETAIL_LETTERS 22

typedef struct
{
  WeftGtkQuestion question;
  WeftGtkDigest digest;
} Answer;

static void
on_clicked (GtkWidget *button, const WeftGtkLine *line)
{
  GtkWidget *self = gtk_widget_get_ancestor (button, WEFT_GTK_TYPE_SUMMARY);

  if (line->function != NULL)
    _weft_gtk_view_activate_function (self, line->function);
  else if (line->end > 0)
    weft_gtk_state_reveal (_weft_gtk_get_state (self), line->track, line->begin, line->end);
  else
    _weft_gtk_view_take_selection (
        self, weft_selection_with_track (_weft_gtk_get_selection (self), line->track));
}

static gboolean
show_if_cut (GtkLabel *label, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  gtk_tooltip_set_text (tooltip, gtk_label_get_text (label));
  return pango_layout_is_ellipsized (gtk_label_get_layout (label));
}

/* A long text does not widen its section, so that the columns come out alike. */
static GtkWidget *
new_cell (const char *text, const char *style, gboolean expands)
{
  GtkWidget *label =
      g_object_new (GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "hexpand", expands, "ellipsize",
                    PANGO_ELLIPSIZE_END, "max-width-chars", expands ? 1 : MAX_DETAIL_LETTERS, NULL);

  gtk_widget_add_css_class (label, style);
  gtk_widget_set_has_tooltip (label, TRUE);
  g_signal_connect (label, "query-tooltip", G_CALLBACK (show_if_cut), NULL);
  return label;
}

static GtkWidget *
put_on_bar (GtkWidget *row, double fraction)
{
  GtkWidget *bar =
      g_object_new (GTK_TYPE_PROGRESS_BAR, "fraction", MIN (fraction, 1), "valign",
                    GTK_ALIGN_CENTER, "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL);
  GtkOverlay *overlay = g_object_new (GTK_TYPE_OVERLAY, "child", bar, NULL);

  gtk_overlay_add_overlay (overlay, row);
  gtk_overlay_set_measure_overlay (overlay, row, TRUE);
  return GTK_WIDGET (overlay);
}

static GtkWidget *
new_line (const WeftGtkLine *line)
{
  GtkBox *box = GTK_BOX (gtk_box_new (GTK_ORIENTATION_HORIZONTAL, SPACING));
  GtkWidget *row = GTK_WIDGET (box);

  gtk_box_append (box, new_cell (line->name, "weft-name", TRUE));
  if (line->detail != NULL)
    gtk_box_append (box, new_cell (line->detail, "dim-label", FALSE));
  if (line->figure != NULL)
    gtk_box_append (box, g_object_new (GTK_TYPE_LABEL, "label", line->figure, "xalign", 1.0,
                                       "width-chars", 7, "css-classes",
                                       (const char *[]){ "weft-figure", NULL }, NULL));
  if (line->function != NULL || line->track != NULL)
    {
      row = g_object_new (GTK_TYPE_BUTTON, "child", box, "has-frame", FALSE, NULL);
      _weft_gtk_set_accessible_name (row, line->name);
      g_signal_connect (row, "clicked", G_CALLBACK (on_clicked), (gpointer) line);
    }
  gtk_widget_add_css_class (row, "weft-line");
  return line->bar > 0 ? put_on_bar (row, line->bar) : row;
}

static void
add_section (WeftGtkSummary *self, const WeftGtkSection *section)
{
  GtkBox *box =
      g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "width-request",
                    SECTION_ROWS * _weft_gtk_get_row_height (self), NULL);

  gtk_widget_add_css_class (GTK_WIDGET (box), "weft-card");
  gtk_box_append (box, new_cell (section->title, "weft-title", TRUE));
  for (guint i = 0; i < section->lines->len; i++)
    gtk_box_append (box, new_line (&g_array_index (section->lines, WeftGtkLine, i)));
  gtk_flow_box_append (self->sections, g_object_new (GTK_TYPE_FLOW_BOX_CHILD, "child", box,
                                                     "focusable", FALSE, NULL));
}

static void
compute (gpointer data)
{
  _weft_gtk_digest_init (&((Answer *) data)->digest, ((Answer *) data)->question.selection);
}

static void
clear (gpointer data)
{
  _weft_gtk_digest_clear (&((Answer *) data)->digest);
}

static void
show (gpointer view, gpointer data)
{
  WeftGtkSummary *self = view;
  const WeftGtkDigest *digest = data != NULL ? &((Answer *) data)->digest : NULL;
  GtkWidget *child;

  _weft_gtk_empty_box (self->findings);
  while ((child = gtk_widget_get_first_child (GTK_WIDGET (self->sections))) != NULL)
    gtk_flow_box_remove (self->sections, child);
  if (digest == NULL)
    {
      gtk_adjustment_set_value (self->scroll, 0);
      return;
    }
  gtk_widget_set_visible (GTK_WIDGET (self->findings), digest->findings->len > 0);
  for (guint i = 0; i < digest->findings->len; i++)
    {
      child = _weft_gtk_new_notice (digest->findings->pdata[i]);
      gtk_widget_add_css_class (child, "weft-finding");
      gtk_box_append (self->findings, child);
    }
  for (guint i = 0; i < digest->sections->len; i++)
    add_section (self, &g_array_index (digest->sections, WeftGtkSection, i));
}

static void
weft_gtk_summary_class_init (WeftGtkSummaryClass *klass)
{
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "weft-summary");
}

static void
weft_gtk_summary_init (WeftGtkSummary *self)
{
  static const WeftGtkPart part = { .triggers = WEFT_GTK_CHANGE_SELECTION,
                                    .answer_size = sizeof (Answer),
                                    .compute = compute,
                                    .show = show,
                                    .clear = clear };
  GtkBox *box = GTK_BOX (gtk_box_new (GTK_ORIENTATION_VERTICAL, SPACING));
  GtkScrolledWindow *scroller = g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", box,
                                              "hscrollbar-policy", GTK_POLICY_NEVER, NULL);

  self->scroll = gtk_scrolled_window_get_vadjustment (scroller);
  self->findings = GTK_BOX (gtk_box_new (GTK_ORIENTATION_VERTICAL, SPACING / 2));
  self->sections =
      g_object_new (GTK_TYPE_FLOW_BOX, "selection-mode", GTK_SELECTION_NONE, "row-spacing", SPACING,
                    "column-spacing", SPACING, "max-children-per-line", MAX_COLUMNS, NULL);
  gtk_widget_add_css_class (GTK_WIDGET (box), "weft-sheet");
  gtk_viewport_set_scroll_to_focus (GTK_VIEWPORT (gtk_scrolled_window_get_child (scroller)), TRUE);
  gtk_box_append (box, GTK_WIDGET (self->findings));
  gtk_box_append (box, GTK_WIDGET (self->sections));
  _weft_gtk_view_set_up (self, &part, _ ("Summary"), scroller);
}

/**
 * weft_gtk_summary_new:
 * @state: (nullable): what to show, or %NULL for a state of its own
 *
 * Makes a summary.
 *
 * Returns: the widget
 *
 * Since: 1.1
 */
GtkWidget *
weft_gtk_summary_new (WeftGtkState *state)
{
  return g_object_new (WEFT_GTK_TYPE_SUMMARY, "state", state, NULL);
}
