/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-gtk-listing-private.h"
#include "weft-gtk-profile-view.h"
#include "weft-gtk-source-private.h"
#include "weft-gtk-source-view.h"
#include "weft-gtk-view-private.h"

/**
 * WeftGtkSourceView:
 *
 * The source code and the instructions of the state's function, with the share of the selection
 * that each line has. Moving to a line in one shows its counterpart in the other.
 *
 * The profile must have been loaded with the job's options `lines` and `addresses`.
 * [property@State:job] says where to look for the files.
 *
 * ## CSS nodes
 *
 * Its node is `weft-source-view`.
 *
 * Since: 1.1
 */
struct _WeftGtkSourceView
{
  WeftGtkView parent_instance;

  GtkLabel *title;
  GtkDropDown *files;
  GtkToggleButton *wants_instructions;
  GtkLabel *warning;
  GtkWidget *listings;
  WeftGtkListing *source;
  WeftGtkListing *code;
  GtkBox *emptiness;

  const struct Answer *shown; /* may be NULL */
  char *path;                 /* of the source that is shown, or NULL */
  gboolean is_filling;
};

G_DEFINE_FINAL_TYPE (WeftGtkSourceView, weft_gtk_source_view, WEFT_GTK_TYPE_VIEW)

typedef struct Answer
{
  WeftGtkQuestion question;
  WeftFunction *function; /* NULL if there are no samples, and then so is the rest */
  WeftAnnotation *annotation;
  GPtrArray *lines;
  GPtrArray *instructions;
  GPtrArray *paths; /* of the sources that were found */
} Answer;

/* Among the lines whose source was found. The function's own line wins over one that was inlined
 * there. It belongs to @annotation, and may be NULL. */
WeftCost *
_weft_gtk_find_hottest_line (WeftAnnotation *annotation, WeftFunction *function)
{
  g_autoptr (GPtrArray) lines = _weft_gtk_list_items (weft_annotation_list_lines (annotation));
  const char *own_name = weft_frame_get_name (weft_function_get_frame (function));
  WeftCost *best = NULL;

  for (guint i = 0; i < lines->len; i++)
    {
      WeftCost *line = lines->pdata[i];
      gboolean is_own = g_str_equal (weft_frame_get_name (weft_cost_get_frame (line)), own_name);

      if (weft_annotation_get_file (annotation, weft_cost_get_source_file (line)) != NULL &&
          (best == NULL || weft_cost_get_total (line) + is_own > weft_cost_get_total (best)))
        best = line;
    }
  return best;
}

static void
compute (gpointer data)
{
  Answer *answer = data;
  WeftGtkQuestion *question = &answer->question;

  answer->function = _weft_gtk_choose_function (question);
  if (answer->function == NULL)
    return;
  if (question->job == NULL)
    question->job = weft_job_new ();
  answer->annotation =
      weft_annotation_new (question->selection, answer->function, question->job, NULL, NULL);
  answer->lines = _weft_gtk_list_items (weft_annotation_list_lines (answer->annotation));
  answer->instructions =
      _weft_gtk_list_items (weft_annotation_list_instructions (answer->annotation));
  answer->paths = g_ptr_array_new ();
  for (guint i = 0; i < answer->lines->len; i++)
    {
      const char *path = weft_cost_get_source_file (answer->lines->pdata[i]);

      if (weft_annotation_get_text (answer->annotation, path) != NULL &&
          !g_ptr_array_find_with_equal_func (answer->paths, path, g_str_equal, NULL))
        g_ptr_array_add (answer->paths, (gpointer) path);
    }
}

static void
clear (gpointer data)
{
  Answer *answer = data;

  g_clear_pointer (&answer->paths, g_ptr_array_unref);
  g_clear_pointer (&answer->lines, g_ptr_array_unref);
  g_clear_pointer (&answer->instructions, g_ptr_array_unref);
  g_clear_object (&answer->annotation);
}

static gboolean
is_in_shown_file (WeftGtkSourceView *self, WeftCost *cost)
{
  return self->path != NULL && g_strcmp0 (weft_cost_get_source_file (cost), self->path) == 0;
}

static void
show_line_costs (WeftGtkSourceView *self)
{
  _weft_gtk_listing_clear_costs (self->source);
  for (guint i = 0; i < self->shown->lines->len; i++)
    {
      WeftCost *line = self->shown->lines->pdata[i];

      if (is_in_shown_file (self, line))
        _weft_gtk_listing_add_cost (self->source, weft_cost_get_line (line),
                                    weft_cost_get_self_share (line),
                                    weft_cost_get_total_share (line));
    }
  _weft_gtk_listing_show_costs (self->source);
}

/* FALSE if the file was not found. */
static gboolean
show_file (WeftGtkSourceView *self, const char *path)
{
  guint index;

  if (path == NULL ||
      !g_ptr_array_find_with_equal_func (self->shown->paths, path, g_str_equal, &index))
    return FALSE;
  if (g_strcmp0 (path, self->path) != 0)
    {
      g_free (self->path);
      self->path = g_strdup (path);
      _weft_gtk_listing_set_text (self->source,
                                  weft_annotation_get_text (self->shown->annotation, path), path);
    }
  show_line_costs (self);
  self->is_filling = TRUE;
  gtk_drop_down_set_selected (self->files, index);
  self->is_filling = FALSE;
  return TRUE;
}

/* Marks the instructions of a line, and goes to the hottest of them. */
static void
on_line_chosen (WeftGtkSourceView *self, guint line)
{
  g_autoptr (GArray) marked = g_array_new (FALSE, FALSE, sizeof (guint));
  guint64 most = 0;
  guint hottest = 0;

  for (guint row = 1; self->shown != NULL && row <= self->shown->instructions->len; row++)
    {
      WeftCost *instruction = self->shown->instructions->pdata[row - 1];

      if (!is_in_shown_file (self, instruction) || weft_cost_get_line (instruction) != line)
        continue;
      g_array_append_val (marked, row);
      hottest = hottest == 0 || weft_cost_get_total (instruction) > most ? row : hottest;
      most = MAX (most, weft_cost_get_total (instruction));
    }
  _weft_gtk_listing_set_marked (self->code, marked);
  if (hottest > 0)
    _weft_gtk_listing_go_to (self->code, hottest);
}

static WeftCost *
get_instruction (WeftGtkSourceView *self, guint row)
{
  return self->shown != NULL && row <= self->shown->instructions->len
             ? self->shown->instructions->pdata[row - 1]
             : NULL;
}

static void
on_instruction_chosen (WeftGtkSourceView *self, guint row)
{
  WeftCost *instruction = get_instruction (self, row);

  if (instruction != NULL && show_file (self, weft_cost_get_source_file (instruction)))
    _weft_gtk_listing_go_to (self->source, weft_cost_get_line (instruction));
}

static void
activate (WeftGtkSourceView *self, const char *path, guint line)
{
  GFile *file = self->shown != NULL && path != NULL
                    ? weft_annotation_get_file (self->shown->annotation, path)
                    : NULL;

  if (file != NULL)
    _weft_gtk_view_activate_line (self, file, line);
}

static void
on_line_activated (WeftGtkSourceView *self, guint line)
{
  activate (self, self->path, line);
}

static void
on_instruction_activated (WeftGtkSourceView *self, guint row)
{
  WeftCost *instruction = get_instruction (self, row);

  if (instruction != NULL)
    activate (self, weft_cost_get_source_file (instruction), weft_cost_get_line (instruction));
}

static void
on_file_chosen (WeftGtkSourceView *self)
{
  guint index = gtk_drop_down_get_selected (self->files);
  WeftCost *hottest = NULL;

  if (self->is_filling || self->shown == NULL || index >= self->shown->paths->len)
    return;
  show_file (self, self->shown->paths->pdata[index]);
  for (guint i = 0; i < self->shown->lines->len; i++)
    {
      WeftCost *line = self->shown->lines->pdata[i];

      if (is_in_shown_file (self, line) &&
          (hottest == NULL || weft_cost_get_total (line) > weft_cost_get_total (hottest)))
        hottest = line;
    }
  _weft_gtk_listing_go_to (self->source, weft_cost_get_line (hottest));
  on_line_chosen (self, weft_cost_get_line (hottest));
}

static void
fill_files (WeftGtkSourceView *self)
{
  g_autoptr (GtkStringList) names = gtk_string_list_new (NULL);

  for (guint i = 0; i < self->shown->paths->len; i++)
    gtk_string_list_take (
        names, _weft_gtk_dup_safe (_weft_gtk_get_base_name (self->shown->paths->pdata[i])));
  self->is_filling = TRUE;
  gtk_drop_down_set_model (self->files, G_LIST_MODEL (names));
  self->is_filling = FALSE;
}

static void
fill_source (WeftGtkSourceView *self, gboolean is_new)
{
  WeftCost *hottest = _weft_gtk_find_hottest_line (self->shown->annotation, self->shown->function);

  fill_files (self);
  if ((!is_new && show_file (self, self->path)) || hottest == NULL)
    return;
  show_file (self, weft_cost_get_source_file (hottest));
  _weft_gtk_listing_go_to (self->source, weft_cost_get_line (hottest));
  on_line_chosen (self, weft_cost_get_line (hottest));
}

static void
fill_code (WeftGtkSourceView *self, gboolean is_new)
{
  const GPtrArray *instructions = self->shown->instructions;
  g_autoptr (GString) text = g_string_new (NULL);
  guint hottest = 0;

  for (guint i = 0; is_new && i < instructions->len; i++)
    {
      g_autofree char *name = _weft_gtk_dup_safe (weft_cost_get_name (instructions->pdata[i]));

      _weft_gtk_append_line (text, g_strdup_printf ("%" G_GINT64_MODIFIER "x  %s",
                                                    weft_cost_get_address (instructions->pdata[i]),
                                                    name));
      if (weft_cost_get_total (instructions->pdata[i]) >
          weft_cost_get_total (instructions->pdata[hottest]))
        hottest = i;
    }
  _weft_gtk_listing_clear_costs (self->code);
  if (is_new)
    {
      _weft_gtk_listing_set_text (self->code, text->str, NULL);
      _weft_gtk_listing_go_to (self->code, hottest + 1);
    }
  for (guint i = 0; i < instructions->len; i++)
    _weft_gtk_listing_add_cost (self->code, i + 1,
                                weft_cost_get_self_share (instructions->pdata[i]),
                                weft_cost_get_total_share (instructions->pdata[i]));
  _weft_gtk_listing_show_costs (self->code);
}

static char *
describe_notices (const Answer *answer)
{
  GPtrArray *notices = weft_annotation_get_notices (answer->annotation);
  GString *text = g_string_new (NULL);

  /* Code from a dozen missing headers would push the listing out. */
  for (guint i = 0; i < MIN (notices->len, 2); i++)
    _weft_gtk_append_line (text,
                           _weft_gtk_dup_sentence (weft_notice_get_message (notices->pdata[i])));
  return g_string_free (text, FALSE);
}

static void
arrange (WeftGtkSourceView *self)
{
  gboolean has_source = self->shown != NULL && self->shown->paths->len > 0;
  gboolean has_code = self->shown != NULL && self->shown->instructions->len > 0;

  gtk_widget_set_visible (self->listings, has_source || has_code);
  gtk_widget_set_visible (GTK_WIDGET (self->emptiness), !has_source && !has_code);
  gtk_widget_set_visible (GTK_WIDGET (self->source), has_source);
  gtk_widget_set_visible (GTK_WIDGET (self->files), has_source);
  gtk_widget_set_visible (GTK_WIDGET (self->wants_instructions), has_source && has_code);
  gtk_widget_set_visible (
      GTK_WIDGET (self->code),
      has_code && (!has_source || gtk_toggle_button_get_active (self->wants_instructions)));
}

static void
explain (WeftGtkSourceView *self, const Answer *answer)
{
  GtkWidget *whole = gtk_widget_get_ancestor (GTK_WIDGET (self), WEFT_GTK_TYPE_PROFILE_VIEW);
  gboolean is_empty = gtk_widget_get_visible (GTK_WIDGET (self->emptiness));
  g_autofree char *notices = self->shown != NULL ? describe_notices (self->shown) : g_strdup ("");
  const char *title = self->shown != NULL ? _ ("No Source") : _ ("No Samples");

  if (whole != NULL && weft_gtk_profile_view_get_loading (WEFT_GTK_PROFILE_VIEW (whole)))
    {
      title = _ ("Finding the Source Lines");
      notices[0] = '\0';
    }
  g_object_set (self->warning, "label", notices, "visible", !is_empty && notices[0] != '\0', NULL);
  _weft_gtk_empty_box (self->emptiness);
  if (answer != NULL && is_empty)
    gtk_box_append (self->emptiness, _weft_gtk_new_placeholder (title, notices));
}

static void
show (gpointer view, gpointer data)
{
  WeftGtkSourceView *self = view;
  const Answer *answer = data;
  const Answer *old = self->shown;
  g_autofree char *name = NULL;

  self->shown = answer != NULL && answer->function != NULL ? answer : NULL;
  name =
      _weft_gtk_dup_safe (self->shown != NULL ? _weft_gtk_get_name (self->shown->function) : NULL);
  gtk_label_set_text (self->title, name);
  arrange (self);
  explain (self, answer);
  if (answer == NULL)
    g_clear_pointer (&self->path, g_free);
  if (self->shown != NULL)
    {
      gboolean is_new = old == NULL || old->function != self->shown->function ||
                        old->instructions->len != self->shown->instructions->len;

      fill_code (self, is_new);
      fill_source (self, is_new);
    }
}

static void
weft_gtk_source_view_dispose (GObject *object)
{
  WEFT_GTK_SOURCE_VIEW (object)->shown = NULL;
  g_clear_pointer (&WEFT_GTK_SOURCE_VIEW (object)->path, g_free);

  G_OBJECT_CLASS (weft_gtk_source_view_parent_class)->dispose (object);
}

static void
weft_gtk_source_view_class_init (WeftGtkSourceViewClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = weft_gtk_source_view_dispose;
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "weft-source-view");
}

static GtkWidget *
make_header (WeftGtkSourceView *self)
{
  GtkWidget *header = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0);

  self->title = _weft_gtk_new_title ();
  self->files = g_object_new (GTK_TYPE_DROP_DOWN, "tooltip-text", _ ("Source File"), NULL);
  self->wants_instructions = GTK_TOGGLE_BUTTON (
      _weft_gtk_new_toggle (_ ("_Instructions"), _ ("Show the machine code beside the source")));
  gtk_toggle_button_set_active (self->wants_instructions, TRUE);
  _weft_gtk_set_accessible_name (self->files, _ ("Source File"));
  gtk_widget_add_css_class (header, "weft-bar");
  gtk_box_append (GTK_BOX (header), GTK_WIDGET (self->title));
  gtk_box_append (GTK_BOX (header), GTK_WIDGET (self->files));
  gtk_box_append (GTK_BOX (header), GTK_WIDGET (self->wants_instructions));
  g_signal_connect_swapped (self->files, "notify::selected", G_CALLBACK (on_file_chosen), self);
  g_signal_connect_swapped (self->wants_instructions, "toggled", G_CALLBACK (arrange), self);
  return header;
}

static void
weft_gtk_source_view_init (WeftGtkSourceView *self)
{
  static const WeftGtkPart part = {
    .triggers = WEFT_GTK_CHANGE_SELECTION | WEFT_GTK_CHANGE_FUNCTION | WEFT_GTK_CHANGE_JOB,
    .answer_size = sizeof (Answer),
    .compute = compute,
    .show = show,
    .clear = clear,
  };
  GtkBox *box = GTK_BOX (gtk_box_new (GTK_ORIENTATION_VERTICAL, 0));

  self->warning = GTK_LABEL (_weft_gtk_new_label (NULL, "weft-warning"));
  self->source = _weft_gtk_listing_new (_ ("Source"), TRUE);
  self->code = _weft_gtk_listing_new (_ ("Instructions"), FALSE);
  self->listings = _weft_gtk_new_split (GTK_WIDGET (self->source), GTK_WIDGET (self->code), 0.58);
  self->emptiness = g_object_new (GTK_TYPE_BOX, "vexpand", TRUE, NULL);
  gtk_box_append (box, make_header (self));
  gtk_box_append (box, GTK_WIDGET (self->warning));
  gtk_box_append (box, self->listings);
  gtk_box_append (box, GTK_WIDGET (self->emptiness));
  _weft_gtk_view_set_up (self, &part, _ ("Source"), box);

  g_signal_connect_swapped (self->source, "line-chosen", G_CALLBACK (on_line_chosen), self);
  g_signal_connect_swapped (self->source, "line-activated", G_CALLBACK (on_line_activated), self);
  g_signal_connect_swapped (self->code, "line-chosen", G_CALLBACK (on_instruction_chosen), self);
  g_signal_connect_swapped (self->code, "line-activated", G_CALLBACK (on_instruction_activated),
                            self);
  show (self, NULL);
}

/**
 * weft_gtk_source_view_new:
 * @state: (nullable): what to show, or %NULL for a state of its own
 *
 * Makes a view of a function's source.
 *
 * Returns: the widget
 *
 * Since: 1.1
 */
GtkWidget *
weft_gtk_source_view_new (WeftGtkState *state)
{
  return g_object_new (WEFT_GTK_TYPE_SOURCE_VIEW, "state", state, NULL);
}
