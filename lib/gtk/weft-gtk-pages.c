/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-gtk-pages-private.h"
#include "weft-gtk-record-list-private.h"
#include "weft-gtk.h"

typedef enum
{
  NEEDS_NOTHING,
  NEEDS_SAMPLES,
  NEEDS_BANDS,
  NEEDS_RECORDS,
  NEEDS_BASELINE,
} Need;

static const struct
{
  const char *name;
  const char *title;
  GType (*get_type) (void);
  Need need;
  gboolean is_tree;
} pages[] = {
  { "summary", N_ ("Summary"), weft_gtk_summary_get_type },
  { "flame-graph", N_ ("Flame Graph"), weft_gtk_flame_graph_get_type, NEEDS_SAMPLES,
    .is_tree = TRUE },
  { "call-tree", N_ ("Call Tree"), weft_gtk_call_tree_get_type, NEEDS_SAMPLES, .is_tree = TRUE },
  { "functions", N_ ("Functions"), weft_gtk_function_list_get_type, NEEDS_SAMPLES },
  { "source", N_ ("Source"), weft_gtk_source_view_get_type, NEEDS_SAMPLES },
  { "heap", N_ ("Heap"), weft_gtk_heap_chart_get_type, NEEDS_BANDS },
  { "records", N_ ("Records"), _weft_gtk_record_list_get_type, NEEDS_RECORDS },
  { "comparison", N_ ("Comparison"), weft_gtk_comparison_get_type, NEEDS_BASELINE },
};
#define SUMMARY_PAGE 0
#define FLAME_GRAPH_PAGE 1

struct _WeftGtkPages
{
  WeftGtkView parent_instance;

  GtkNotebook *notebook;
  GtkWidget *switches;
  GtkToggleButton *bottom_up;
  GtkToggleButton *folded;
  guint current;
  gboolean is_chosen; /* by the user or the host, so that a new recording keeps the page */
  gboolean is_following;
  gboolean owes_focus; /* to the current page, which had nothing to take it yet */
  gboolean is_offered[G_N_ELEMENTS (pages)];
};

G_DEFINE_FINAL_TYPE (WeftGtkPages, _weft_gtk_pages, WEFT_GTK_TYPE_VIEW)

static guint changed_signal;

static GtkWidget *
get_holder (WeftGtkPages *self, guint index)
{
  return gtk_notebook_get_nth_page (self->notebook, (int) index);
}

/* GTK 4.8's notebook can change its page only inside a window. */
static void
update_notebook (WeftGtkPages *self)
{
  gboolean was_following = self->is_following;

  if (gtk_widget_get_root (GTK_WIDGET (self->notebook)) == NULL)
    return;
  self->is_following = TRUE;
  for (guint i = 0; i < G_N_ELEMENTS (pages); i++)
    gtk_widget_set_visible (get_holder (self, i), self->is_offered[i]);
  gtk_notebook_set_current_page (self->notebook, (int) self->current);
  self->is_following = was_following;
}

static void
pass_focus_on (WeftGtkPages *self)
{
  GtkWidget *page = gtk_widget_get_first_child (get_holder (self, self->current));

  if (!self->owes_focus || page == NULL || weft_gtk_view_get_busy (WEFT_GTK_VIEW (page)))
    return;
  self->owes_focus = FALSE;
  if (gtk_widget_is_focus (GTK_WIDGET (self->notebook)))
    gtk_widget_child_focus (page, GTK_DIR_TAB_FORWARD);
}

static void
set_current (WeftGtkPages *self, guint index)
{
  GtkWidget *holder = get_holder (self, index);
  guint old = self->current;

  if (gtk_widget_get_first_child (holder) == NULL && _weft_gtk_get_selection (self) != NULL)
    {
      GtkWidget *view = _weft_gtk_view_new_inner (self, pages[index].get_type ());

      gtk_widget_set_hexpand (view, TRUE);
      g_signal_connect_object (view, "notify::busy", G_CALLBACK (pass_focus_on), self,
                               G_CONNECT_SWAPPED);
      gtk_box_append (GTK_BOX (holder), view);
    }
  gtk_widget_set_visible (self->switches, pages[index].is_tree);
  self->current = index;
  update_notebook (self);
  if (index != old)
    g_signal_emit (self, changed_signal, 0);
}

static void
on_switched (WeftGtkPages *self, GtkWidget *holder, guint index)
{
  if (self->is_following)
    return;
  self->is_chosen = TRUE;
  set_current (self, index);
}

static gboolean
has_bands (WeftProfile *profile)
{
  g_autoptr (GPtrArray) counters = _weft_gtk_list_items (weft_profile_list_counters (profile));

  for (guint i = 0; i < counters->len; i++)
    if (weft_counter_get_kind (counters->pdata[i]) == WEFT_COUNTER_KIND_HEAP_BAND)
      return TRUE;
  return FALSE;
}

static void
offer_pages (WeftGtkPages *self, WeftSelection *selection)
{
  const gboolean is_met[] = {
    [NEEDS_NOTHING] = TRUE,
    [NEEDS_SAMPLES] = weft_selection_get_event (selection) != NULL,
    [NEEDS_BANDS] = has_bands (weft_selection_get_profile (selection)),
    [NEEDS_RECORDS] = _weft_gtk_profile_has_records (weft_selection_get_profile (selection)),
    [NEEDS_BASELINE] = weft_gtk_state_get_baseline (_weft_gtk_get_state (self)) != NULL,
  };
  guint index = self->current;

  if (!self->is_chosen || !is_met[pages[index].need])
    index = is_met[NEEDS_SAMPLES] ? FLAME_GRAPH_PAGE : SUMMARY_PAGE;
  for (guint i = 0; i < G_N_ELEMENTS (pages); i++)
    self->is_offered[i] = is_met[pages[i].need];
  set_current (self, index);
}

/* The index of the transform that folds all recursion, or -1. */
static int
find_folding (WeftSelection *selection)
{
  WeftFunction *function;

  for (guint i = 0; i < weft_selection_get_n_transforms (selection); i++)
    if (weft_selection_get_transform (selection, i, &function) == WEFT_TRANSFORM_FOLD_RECURSION &&
        function == NULL)
      return (int) i;
  return -1;
}

static void
changed (gpointer view, WeftGtkChange changes)
{
  WeftGtkPages *self = view;
  WeftSelection *selection = _weft_gtk_get_selection (self);

  if (selection == NULL)
    return;
  self->is_following = TRUE;
  if (changes & (WEFT_GTK_CHANGE_PROFILE | WEFT_GTK_CHANGE_BASELINE))
    offer_pages (self, selection);
  gtk_toggle_button_set_active (self->bottom_up, weft_selection_get_inverted (selection));
  gtk_toggle_button_set_active (self->folded, find_folding (selection) >= 0);
  self->is_following = FALSE;
}

static void
on_toggled (WeftGtkPages *self, GtkToggleButton *button)
{
  WeftSelection *selection = _weft_gtk_get_selection (self);
  gboolean is_on = gtk_toggle_button_get_active (button);

  if (self->is_following || selection == NULL)
    return;
  _weft_gtk_view_take_selection (
      self, button == self->bottom_up ? weft_selection_with_inverted (selection, is_on)
            : is_on ? weft_selection_with_transform (selection, WEFT_TRANSFORM_FOLD_RECURSION, NULL)
                    : weft_selection_without_transform (selection, find_folding (selection)));
}

const char *
_weft_gtk_pages_get_name (WeftGtkPages *self)
{
  return pages[self->current].name;
}

/* A page that is chosen before there is a profile is shown once there is one. */
void
_weft_gtk_pages_show (WeftGtkPages *self, const char *name)
{
  for (guint i = 0; i < G_N_ELEMENTS (pages); i++)
    if (g_strcmp0 (pages[i].name, name) == 0)
      {
        if (_weft_gtk_get_selection (self) == NULL || self->is_offered[i])
          on_switched (self, NULL, i);
        return;
      }
  g_warning ("WeftGtkProfileView has no page named '%s'", name != NULL ? name : "(null)");
}

/* Among those that are offered. It takes the keyboard along. */
void
_weft_gtk_pages_show_nth (WeftGtkPages *self, guint position)
{
  for (guint i = 0, n_offered = 0; i < G_N_ELEMENTS (pages); i++)
    if (self->is_offered[i] && n_offered++ == position)
      {
        _weft_gtk_pages_show (self, pages[i].name);
        gtk_widget_grab_focus (GTK_WIDGET (self->notebook));
        self->owes_focus = TRUE;
        pass_focus_on (self);
      }
}

static void
_weft_gtk_pages_root (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (_weft_gtk_pages_parent_class)->root (widget);
  update_notebook (WEFT_GTK_PAGES (widget));
}

/* A notebook that is taken apart switches to each page that is left. */
static void
_weft_gtk_pages_dispose (GObject *object)
{
  WEFT_GTK_PAGES (object)->is_following = TRUE;

  G_OBJECT_CLASS (_weft_gtk_pages_parent_class)->dispose (object);
}

static void
_weft_gtk_pages_class_init (WeftGtkPagesClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = _weft_gtk_pages_dispose;
  GTK_WIDGET_CLASS (klass)->root = _weft_gtk_pages_root;
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "weft-pages");
  changed_signal = g_signal_new ("page-changed", WEFT_GTK_TYPE_PAGES, G_SIGNAL_RUN_LAST, 0, NULL,
                                 NULL, NULL, G_TYPE_NONE, 0);
}

static GtkToggleButton *
add_switch (WeftGtkPages *self, const char *label, const char *tip)
{
  GtkWidget *button = _weft_gtk_new_toggle (label, tip);

  g_signal_connect_swapped (button, "toggled", G_CALLBACK (on_toggled), self);
  gtk_box_append (GTK_BOX (self->switches), button);
  return GTK_TOGGLE_BUTTON (button);
}

static void
_weft_gtk_pages_init (WeftGtkPages *self)
{
  static const WeftGtkPart part = { .changed = changed };

  self->notebook = g_object_new (GTK_TYPE_NOTEBOOK, "scrollable", TRUE, "show-border", FALSE, NULL);
  for (guint i = 0; i < G_N_ELEMENTS (pages); i++)
    gtk_notebook_append_page (self->notebook, gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0),
                              gtk_label_new (_ (pages[i].title)));
  self->is_offered[SUMMARY_PAGE] = TRUE;
  self->switches = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0);
  gtk_widget_add_css_class (self->switches, "weft-switches");
  self->bottom_up =
      add_switch (self, _ ("_Bottom Up"), _ ("Begin at the functions in which samples were taken"));
  self->folded = add_switch (self, _ ("Fold Rec_ursion"),
                             _ ("Make one frame of a function that calls itself"));
  gtk_notebook_set_action_widget (self->notebook, self->switches, GTK_PACK_END);
  g_signal_connect_object (self->notebook, "switch-page", G_CALLBACK (on_switched), self,
                           G_CONNECT_SWAPPED | G_CONNECT_AFTER);
  _weft_gtk_view_set_up (self, &part, _ ("Views"), self->notebook);
}
