/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-gtk-selection-bar-private.h"

struct _WeftGtkSelectionBar
{
  WeftGtkView parent_instance;

  GtkBox *box;
  GtkDropDown *events;
  GtkLabel *total;
  GtkBox *chips;
  GtkLabel *matched;
  GtkEditable *search;
  GPtrArray *listed_events;
  gboolean is_following; /* the controls are being set from the state */
};

G_DEFINE_FINAL_TYPE (WeftGtkSelectionBar, _weft_gtk_selection_bar, WEFT_GTK_TYPE_VIEW)

#define MAX_CHIP_LETTERS 24

/* A chip's action has one of these, or the index of a transform. */
enum
{
  CHIP_TIME = -1,
  CHIP_TRACKS = -2,
};

typedef struct
{
  WeftGtkQuestion question;
  WeftCost *matches;
} Answer;

static void
compute (gpointer data)
{
  Answer *answer = data;

  weft_selection_get_total (answer->question.selection);
  if (answer->question.pattern != NULL)
    answer->matches =
        weft_selection_sum_matches (answer->question.selection, answer->question.pattern);
}

static void
clear (gpointer data)
{
  g_clear_object (&((Answer *) data)->matches);
}

static char *
describe_total (WeftSelection *selection)
{
  g_autofree char *total = _weft_gtk_format_amount (_weft_gtk_get_unit (selection),
                                                    (double) weft_selection_get_total (selection));
  g_autofree char *samples = _weft_gtk_format_samples (weft_selection_get_n_samples (selection));

  /* Translators: such as "1.5 s in 6,000 samples". */
  return g_strdup_printf (_ ("%s in %s"), total, samples);
}

static void
show (gpointer view, gpointer data)
{
  WeftGtkSelectionBar *self = view;
  const Answer *answer = data;
  gboolean has_event = answer != NULL && _weft_gtk_get_unit (answer->question.selection) != NULL;
  g_autofree char *total = has_event ? describe_total (answer->question.selection) : NULL;
  g_autofree char *share =
      has_event && answer->matches != NULL
          ? _weft_gtk_format_share (weft_cost_get_total_share (answer->matches))
          : NULL;
  g_autofree char *matched = share != NULL ? g_strdup_printf (_ ("%s match"), share) : NULL;

  g_object_set (self->total, "label", total, "visible", total != NULL, NULL);
  g_object_set (self->matched, "label", matched, "visible", matched != NULL, NULL);
}

static void
add_chip (WeftGtkSelectionBar *self, int what, const char *text)
{
  GtkWidget *content = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 4);
  g_autofree char *tip = g_strdup_printf (_ ("Remove “%s” from the Selection"), text);
  GtkWidget *chip = g_object_new (GTK_TYPE_BUTTON, "child", content, "tooltip-text", tip, "valign",
                                  GTK_ALIGN_CENTER, NULL);
  glong length = g_utf8_strlen (text, -1);

  gtk_box_append (
      GTK_BOX (content),
      g_object_new (GTK_TYPE_LABEL, "label", text, "max-width-chars", MAX_CHIP_LETTERS,
                    "width-chars", length > MAX_CHIP_LETTERS ? MAX_CHIP_LETTERS : -1, "ellipsize",
                    length > MAX_CHIP_LETTERS ? PANGO_ELLIPSIZE_MIDDLE : PANGO_ELLIPSIZE_NONE,
                    NULL));
  gtk_box_append (GTK_BOX (content), gtk_image_new_from_icon_name ("window-close-symbolic"));
  gtk_widget_add_css_class (chip, "weft-chip");
  _weft_gtk_set_accessible_name (chip, tip);
  gtk_actionable_set_action_target (GTK_ACTIONABLE (chip), "i", what);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (chip), "selection.widen");
  gtk_box_append (self->chips, chip);
}

static void
add_transform_chip (WeftGtkSelectionBar *self, WeftSelection *selection, guint index)
{
  WeftFunction *function;
  WeftTransform transform = weft_selection_get_transform (selection, index, &function);
  gboolean is_library =
      transform == WEFT_TRANSFORM_FOCUS_LIBRARY || transform == WEFT_TRANSFORM_HIDE_LIBRARY;
  gboolean hides =
      transform == WEFT_TRANSFORM_HIDE_FUNCTION || transform == WEFT_TRANSFORM_HIDE_LIBRARY;
  g_autofree char *name = NULL;
  g_autofree char *text = NULL;

  if (transform == WEFT_TRANSFORM_HIDE_SYSTEM)
    add_chip (self, (int) index, _ ("Hidden: the system"));
  if (function == NULL)
    return;
  name = _weft_gtk_dup_safe (is_library
                                 ? _weft_gtk_get_base_name (weft_function_get_library (function))
                                 : _weft_gtk_get_name (function));
  text = g_strdup_printf (transform == WEFT_TRANSFORM_FOLD_RECURSION  ? _ ("Folded: %s")
                          : transform == WEFT_TRANSFORM_FOCUS_CALLERS ? _ ("Callers: %s")
                          : hides                                     ? _ ("Hidden: %s")
                                                                      : _ ("Focus: %s"),
                          name);
  add_chip (self, (int) index, text);
}

static void
fill_chips (WeftGtkSelectionBar *self, WeftSelection *selection)
{
  guint64 origin = weft_profile_get_origin (weft_selection_get_profile (selection));
  g_autoptr (GPtrArray) tracks = _weft_gtk_list_selected_tracks (selection);
  guint64 begin;
  guint64 end;

  if (weft_selection_get_time_range (selection, &begin, &end))
    {
      g_autofree char *range = _weft_gtk_format_range (begin - origin, end - origin);

      add_chip (self, CHIP_TIME, range);
    }
  if (tracks->len > 0)
    {
      g_autofree char *text = tracks->len == 1
                                  ? _weft_gtk_dup_track_name (tracks->pdata[0])
                                  : g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "%u track",
                                                                  "%u tracks", tracks->len),
                                                     tracks->len);

      add_chip (self, CHIP_TRACKS, text);
    }
  for (guint i = 0; i < weft_selection_get_n_transforms (selection); i++)
    add_transform_chip (self, selection, i);
}

static void
widen (GtkWidget *widget, const char *action, GVariant *parameter)
{
  WeftSelection *selection = _weft_gtk_get_selection (widget);
  int what = g_variant_get_int32 (parameter);

  _weft_gtk_view_take_selection (
      widget, what == CHIP_TIME     ? weft_selection_with_time_range (selection, 0, G_MAXUINT64)
              : what == CHIP_TRACKS ? weft_selection_with_all_tracks (selection)
                                    : weft_selection_without_transform (selection, (guint) what));
}

static void
fill_events (WeftGtkSelectionBar *self, WeftProfile *profile)
{
  g_autoptr (GPtrArray) all =
      _weft_gtk_list_items (profile != NULL ? weft_profile_list_events (profile) : NULL);
  g_autoptr (GtkStringList) names = gtk_string_list_new (NULL);

  g_ptr_array_set_size (self->listed_events, 0);
  for (guint i = 0; i < all->len; i++)
    if (weft_event_get_n_samples (all->pdata[i]) > 0)
      {
        gtk_string_list_take (names, _weft_gtk_dup_safe (_weft_gtk_get_name (all->pdata[i])));
        g_ptr_array_add (self->listed_events, all->pdata[i]);
      }
  gtk_drop_down_set_model (self->events, G_LIST_MODEL (names));
  gtk_widget_set_visible (GTK_WIDGET (self->events), self->listed_events->len > 0);
}

static void
changed (gpointer view, WeftGtkChange changes)
{
  WeftGtkSelectionBar *self = view;
  WeftSelection *selection = _weft_gtk_get_selection (self);
  const char *search = weft_gtk_state_get_search (_weft_gtk_get_state (self));
  guint index;

  self->is_following = TRUE;
  if (changes & WEFT_GTK_CHANGE_PROFILE)
    fill_events (self, weft_gtk_view_get_profile (view));
  if (changes & WEFT_GTK_CHANGE_SELECTION)
    _weft_gtk_empty_box (self->chips);
  if (changes & WEFT_GTK_CHANGE_SELECTION && selection != NULL)
    {
      fill_chips (self, selection);
      if (g_ptr_array_find (self->listed_events, weft_selection_get_event (selection), &index))
        gtk_drop_down_set_selected (self->events, index);
    }
  if (changes & WEFT_GTK_CHANGE_SEARCH &&
      !g_str_equal (gtk_editable_get_text (self->search), search))
    gtk_editable_set_text (self->search, search);
  self->is_following = FALSE;
}

static void
on_event_chosen (WeftGtkSelectionBar *self)
{
  guint index = gtk_drop_down_get_selected (self->events);

  if (!self->is_following && index < self->listed_events->len)
    _weft_gtk_view_take_selection (self,
                                   weft_selection_with_event (_weft_gtk_get_selection (self),
                                                              self->listed_events->pdata[index]));
}

static void
on_search_changed (WeftGtkSelectionBar *self)
{
  if (!self->is_following)
    weft_gtk_state_set_search (_weft_gtk_get_state (self), gtk_editable_get_text (self->search));
}

static void
on_search_stopped (WeftGtkSelectionBar *self)
{
  gtk_editable_set_text (self->search, "");
}

void
_weft_gtk_selection_bar_start_search (WeftGtkSelectionBar *self)
{
  gtk_widget_grab_focus (GTK_WIDGET (self->search));
}

void
_weft_gtk_selection_bar_append (WeftGtkSelectionBar *self, GtkWidget *widget)
{
  gtk_box_append (self->box, widget);
}

static void
_weft_gtk_selection_bar_finalize (GObject *object)
{
  g_ptr_array_unref (WEFT_GTK_SELECTION_BAR (object)->listed_events);

  G_OBJECT_CLASS (_weft_gtk_selection_bar_parent_class)->finalize (object);
}

static void
_weft_gtk_selection_bar_class_init (WeftGtkSelectionBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = _weft_gtk_selection_bar_finalize;
  gtk_widget_class_set_css_name (widget_class, "weft-selection-bar");
  gtk_widget_class_install_action (widget_class, "selection.widen", "i", widen);
  gtk_widget_class_set_template_from_resource (widget_class, "/org/weft/Gtk/selection-bar.ui");
  gtk_widget_class_bind_template_child (widget_class, WeftGtkSelectionBar, box);
  gtk_widget_class_bind_template_child (widget_class, WeftGtkSelectionBar, events);
  gtk_widget_class_bind_template_child (widget_class, WeftGtkSelectionBar, total);
  gtk_widget_class_bind_template_child (widget_class, WeftGtkSelectionBar, chips);
  gtk_widget_class_bind_template_child (widget_class, WeftGtkSelectionBar, matched);
  gtk_widget_class_bind_template_child (widget_class, WeftGtkSelectionBar, search);
  gtk_widget_class_bind_template_callback (widget_class, on_event_chosen);
  gtk_widget_class_bind_template_callback (widget_class, on_search_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_search_stopped);
}

static void
_weft_gtk_selection_bar_init (WeftGtkSelectionBar *self)
{
  static const WeftGtkPart part = { .changed = changed,
                                    .triggers = WEFT_GTK_CHANGE_SELECTION | WEFT_GTK_CHANGE_SEARCH,
                                    .answer_size = sizeof (Answer),
                                    .compute = compute,
                                    .show = show,
                                    .clear = clear };

  self->listed_events = g_ptr_array_new ();
  gtk_widget_init_template (GTK_WIDGET (self));
  _weft_gtk_view_set_up (self, &part, _ ("Selection"), NULL);
}
